//! From the `Model` to the normal form.

mod collections;
mod distances;
mod effects;
mod values;

use rustc_hash::FxHashMap;

use crate::engine::Puzzle;
use crate::meter::Meter;
use crate::model::{self, Node, Part, Slot, Type, Typed};

use super::builder::Builder;
use super::{Expr, Ir, Op, Player};

struct Lowering<'p> {
    ir: Builder<'p>,
    /// What some names of `let` effects stand for.
    aliases: FxHashMap<Slot, Expr>,
    /// How many slots there are, with those that lowering has added.
    slots: u32,
}

pub fn lower(puzzle: &Puzzle, meter: &Meter) -> Ir {
    let model = &*puzzle.model;
    let (ir, slots) = (Builder::new(puzzle, meter), model.locals.len() as u32);
    let mut lowering = Lowering { ir, aliases: FxHashMap::default(), slots };
    Ir {
        actions: model.actions.iter().map(|action| lowering.action(action)).collect(),
        goals: lowering.exprs(&model.goals),
        nevers: lowering.exprs(&model.nevers),
        objectives: model.ranking.objectives.iter().map(|it| lowering.expr(&it.value)).collect(),
        players: model
            .players
            .iter()
            .flat_map(|it| &it.both)
            .map(|it| Player {
                nevers: lowering.exprs(&it.nevers),
                endings: it.endings.iter().map(|it| lowering.expr(&it.1)).collect(),
            })
            .collect(),
        nodes: lowering.ir.into_nodes(),
    }
}

impl<'p> Lowering<'p> {
    fn exprs(&mut self, exprs: &'p [impl Node]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &'p impl Node) -> Expr {
        self.part(expr.part())
    }

    fn part(&mut self, part: Part<'p>) -> Expr {
        let outer = self.ir.span.replace(part.span());
        let expr = match part {
            Part::Number(number) => self.number(number.form()),
            Part::Truth(condition) => self.condition(condition.form()),
            Part::Cell(cell) => self.cell(cell.form()),
            Part::Dir(dir) => self.dir(dir.form()),
            Part::Tile(tile) => self.tile(tile.form()),
            Part::List(list) => self.list(list.form()),
            Part::Cells(set) => self.cells(set.form()),
            Part::Dirs(dirs) => self.dirs(dirs.form()),
            Part::Tiles(tiles) => self.tiles(tiles),
            Part::Range(range) => self.range(range.form()),
            Part::Sets(sets) => self.sets(sets.form()),
            Part::Tuple(_) => unreachable!("lowering writes tuples out"),
        };
        self.ir.span = outer;
        expr
    }

    fn local(&mut self, slot: Slot, ty: Type) -> Expr {
        self.aliases.get(&slot).cloned().unwrap_or_else(|| self.ir.make(Op::Local(slot, ty)))
    }

    /// Binds a slot to the members of a domain.
    fn bind(&mut self, slot: Slot, domain: &'p impl Node) -> Expr {
        if domain.ty() == Type::Cells {
            self.ir.on_board.insert(slot);
        }
        self.expr(domain)
    }

    /// A branch that is never taken is not lowered, and so not folded.
    fn choice<F: Typed>(&mut self, choice: &'p model::Choice<F>) -> Expr {
        let test = self.expr(&choice.test);
        if test.constant().is_some() {
            return self.expr(if test.is_always(true) { &choice.then } else { &choice.otherwise });
        }
        let (then, otherwise) = (self.expr(&choice.then), self.expr(&choice.otherwise));
        match (then.op(), otherwise.op()) {
            (Op::Range { low, high }, Op::Range { low: other_low, high: other_high }) => {
                let low = self.ir.choice(test.clone(), low.clone(), other_low.clone());
                let high = self.ir.choice(test, high.clone(), other_high.clone());
                self.ir.make(Op::Range { low, high })
            }
            _ if matches!(F::TYPE, Type::Dirs | Type::Tiles) => {
                self.either_list(test, then, otherwise)
            }
            _ => self.ir.choice(test, then, otherwise),
        }
    }
}
