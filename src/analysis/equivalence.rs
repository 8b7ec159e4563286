//! Which rigid tiles the rules do not tell apart. Bodies of one shape and of like tiles are
//! interchangeable.

use rustc_hash::FxHashMap;

use crate::engine::Puzzle;
use crate::grid::{Content, KindSet, Tile};
use crate::model::{Cells, Condition, Effect, Expr, Model, Number, OneTile, Part, Read, Scalar};

use super::WriteSet;

#[derive(Clone, Debug, Default)]
pub struct TileEquivalence {
    /// For each rigid tile on the board, the first that is like it.
    typical: FxHashMap<Tile, Tile>,
    /// The first tile with each signature.
    firsts: FxHashMap<Vec<bool>, Tile>,
}

/// The ways in which the rules look at tiles.
#[derive(Default)]
struct Distinctions {
    kind_sets: Vec<KindSet>,
    tiles: Vec<Tile>,
    values: Vec<i64>,
    /// How often a tile's value is read, besides being compared with those.
    other_values: i64,
    tells_all_apart: bool,
}

impl TileEquivalence {
    pub fn new(puzzle: &Puzzle) -> Self {
        let board = &puzzle.start.board;
        let rigid = puzzle.model.rigid_kinds();
        if board.count(rigid) == 0 {
            return Self::default();
        }
        let seen = Distinctions::of(&puzzle.model);
        let Self { mut typical, mut firsts } = Self::default();
        for &tile in
            board.tiles().iter().filter(|tile| rigid.contains(tile.kind()) && !seen.tells_all_apart)
        {
            typical
                .entry(tile)
                .or_insert_with(|| *firsts.entry(seen.signature(tile)).or_insert(tile));
        }
        Self { typical, firsts }
    }

    /// For rules that are not compiled, and so may break a body. The remains of two like bodies
    /// would pass for one whole, so then none are alike.
    pub fn unless_breakable(puzzle: &Puzzle, write_set: &WriteSet) -> Self {
        if !write_set.breaks_bodies || puzzle.shapes.is_empty() {
            Self::new(puzzle)
        } else {
            Self::default()
        }
    }

    /// What a typical tile shares with those like it, on this board or any other.
    pub fn signature(&self, typical: Tile) -> Option<&[bool]> {
        self.firsts.iter().find(|it| *it.1 == typical).map(|it| it.0.as_slice())
    }

    pub fn typical(&self, content: Content) -> Content {
        self.typical.get(&content.tile).map_or(content, |&tile| Content { tile, ..content })
    }
}

impl Distinctions {
    fn of(model: &Model) -> Self {
        let mut seen = Self::default();
        model.visit_rules(&mut |part| seen.note(part));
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
        seen.tells_all_apart |= seen.other_values > 0;
        seen
    }

    fn note(&mut self, part: Part) {
        match (part, part.operands().0) {
            (_, Some(Read::Kinds(kinds))) => self.kind_sets.push(kinds),
            (Part::Tiles(_), _)
            | (_, Some(Read::Grid(_)))
            | (Part::Truth(_) | Part::Sets(_), Some(Read::Tiles)) => self.tells_all_apart = true,
            (Part::Tile(tile), _) => match tile.form() {
                OneTile::Const(tile) => self.tiles.push(*tile),
                OneTile::Member { kind, value } => match value.constant() {
                    Some(value) => self.tiles.push(Tile::new(*kind, value)),
                    None => self.tells_all_apart = true,
                },
                OneTile::Local(_) | OneTile::If(_) | OneTile::At { .. } => {}
            },
            (Part::Cells(set), Some(Read::Tiles)) => {
                self.tells_all_apart |=
                    !matches!(set.form(), Cells::Holding { tile } if is_named(tile));
            }
            (Part::Number(number), _) => self.other_values += i64::from(is_value(number)),
            (Part::Truth(condition), _) => self.note_test(condition.form()),
            (
                Part::Cell(_)
                | Part::Dir(_)
                | Part::Cells(_)
                | Part::Dirs(_)
                | Part::Range(_)
                | Part::Sets(_)
                | Part::List(_)
                | Part::Tuple(_),
                _,
            ) => {}
        }
    }

    fn note_test(&mut self, test: &Condition) {
        if let Condition::KindIn { kinds, .. } = test {
            self.kind_sets.push(*kinds);
        } else if let Condition::Equal { left: Scalar::Tile(a), right: Scalar::Tile(b) } = test {
            self.tells_all_apart |= !is_named(a) && !is_named(b);
        } else if let Condition::Equal { left: Scalar::Number(a), right: Scalar::Number(b) } = test
            && let Some(number) =
                b.constant().filter(|_| is_value(a)).or(a.constant().filter(|_| is_value(b)))
        {
            self.values.push(number);
            self.other_values -= 1;
        }
    }

    /// The answer to every question that the rules can ask of a tile.
    fn signature(&self, tile: Tile) -> Vec<bool> {
        let kinds = self.kind_sets.iter().map(|kinds| kinds.contains(tile.kind()));
        let tiles = self.tiles.iter().map(|&named| named == tile);
        kinds.chain(tiles).chain(self.values.iter().map(|&value| value == tile.value())).collect()
    }
}

fn is_named(tile: &Expr<OneTile>) -> bool {
    matches!(tile.form(), OneTile::Const(_) | OneTile::Member { .. })
}

fn is_value(number: &Expr<Number>) -> bool {
    matches!(number.form(), Number::ValueOf { .. })
}
