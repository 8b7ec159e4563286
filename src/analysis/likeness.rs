//! Which rigid tiles the rules do not tell apart. Bodies of one shape and of like tiles are
//! interchangeable.

use rustc_hash::FxHashMap;

use crate::engine::Puzzle;
use crate::grid::{Content, KindSet, Tile};
use crate::model::{Effect, Expr, Model, Op, Operator, Type, Value};

/// Maps each rigid tile on the board to the first that is like it.
#[derive(Clone, Debug, Default)]
pub struct Likeness(FxHashMap<Tile, Tile>);

/// The ways in which the rules look at tiles.
#[derive(Default)]
struct Distinctions {
    kind_sets: Vec<KindSet>,
    tiles: Vec<Tile>,
    values: Vec<i64>,
    tells_all_apart: bool,
}

impl Likeness {
    pub fn new(puzzle: &Puzzle) -> Self {
        let board = &puzzle.start.board;
        let rigid = puzzle.model.rigid_kinds();
        if board.count(rigid) == 0 {
            return Self::default();
        }
        let seen = Distinctions::of(&puzzle.model);
        let mut firsts = FxHashMap::default();
        let mut likeness = Self::default();
        for &tile in
            board.tiles().iter().filter(|tile| rigid.contains(tile.kind()) && !seen.tells_all_apart)
        {
            likeness
                .0
                .entry(tile)
                .or_insert_with(|| *firsts.entry(seen.signature(tile)).or_insert(tile));
        }
        likeness
    }

    /// For rules that are not compiled, and so may break a body. The remains of two like bodies
    /// would pass for one whole, so then none are alike.
    pub fn unless_breakable(puzzle: &Puzzle) -> Self {
        let rigid = puzzle.model.rigid_kinds();
        let spares = |set: &Expr| matches!(set.op, Op::Kinds(kinds) if (kinds & rigid).is_empty());
        let mut is_safe = true;
        for action in &puzzle.model.actions {
            let lands_softly =
                |domain: &Expr| matches!(domain.op, Op::Landings(_)) && spares(&domain.args[4]);
            let mut is_piece = action.parameters.last().is_some_and(|to| lands_softly(&to.domain));
            Effect::walk(&action.effects, &mut |effect| {
                is_safe &= match effect {
                    Effect::Move { .. } => std::mem::take(&mut is_piece),
                    Effect::Becomes { cells, .. } | Effect::Cycles { cells, .. } => {
                        spares(cells)
                            || cells.op == Op::Intersection && cells.args.iter().any(spares)
                    }
                    other => !matches!(other, Effect::Swap(..) | Effect::Restore { .. }),
                };
            });
        }
        if is_safe || puzzle.shapes.is_empty() { Self::new(puzzle) } else { Self::default() }
    }

    pub fn typical(&self, content: Content) -> Content {
        self.0.get(&content.tile).map_or(content, |&tile| Content { tile, ..content })
    }
}

impl Distinctions {
    fn of(model: &Model) -> Self {
        let mut seen = Self::default();
        let mut compared_values = 0;
        let mut all_values = 0;
        model.visit_rules(&mut |expr| match (&expr.op, &*expr.args) {
            (Op::Kinds(kinds) | Op::Pure(Operator::KindIn(kinds)), _) => {
                seen.kind_sets.push(*kinds)
            }
            (Op::Const(Value::Tile(tile)), _) => seen.tiles.push(*tile),
            (Op::Member(kind), [value]) => match value.constant() {
                Some(Value::Number(value)) => seen.tiles.push(Tile::new(*kind, value)),
                _ => seen.tells_all_apart = true,
            },
            (Op::Pure(Operator::ValueOf), _) => all_values += 1,
            (Op::Pure(Operator::Equal), [a, b]) if a.ty == Type::Tile => {
                seen.tells_all_apart |= !is_named(a) && !is_named(b)
            }
            (Op::Pure(Operator::Equal), [a, b]) => {
                for (value, other) in [(a, b), (b, a)] {
                    if let (Op::Pure(Operator::ValueOf), Some(Value::Number(number))) =
                        (&value.op, other.constant())
                    {
                        seen.values.push(number);
                        compared_values += 1;
                    }
                }
            }
            (Op::Holding, [tile]) => seen.tells_all_apart |= !is_named(tile),
            (Op::Matches(_) | Op::Region | Op::Tiles(_), _) => seen.tells_all_apart = true,
            _ => {}
        });
        // Writing a tile over its equal is no change, so tiles that are copied about matter too.
        for action in &model.actions {
            Effect::walk(&action.effects, &mut |effect| {
                use Effect::{Becomes, Cycles, Restore};
                seen.tells_all_apart |= match effect {
                    Becomes { tile, .. } => !is_named(tile),
                    Cycles { tiles, .. } => !tiles.iter().all(is_named),
                    other => matches!(other, Restore { .. }),
                };
            });
        }
        seen.tells_all_apart |= all_values > compared_values;
        seen
    }

    /// The answer to every question that the rules can ask of a tile.
    fn signature(&self, tile: Tile) -> Vec<bool> {
        let kinds = self.kind_sets.iter().map(|kinds| kinds.contains(tile.kind()));
        let tiles = self.tiles.iter().map(|&named| named == tile);
        kinds.chain(tiles).chain(self.values.iter().map(|&value| value == tile.value())).collect()
    }
}

fn is_named(tile: &Expr) -> bool {
    matches!(tile.op, Op::Const(_) | Op::Member(_))
}
