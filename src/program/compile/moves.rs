//! Compiles actions: loops over their parameters, around their effects.

use crate::engine::checked;
use crate::ir::{Action, Effect, Expr, Op, Parameter, Pattern};
use crate::model::{ActionId, Slot, Value};
use crate::program::Moves;
use crate::program::op::{Instr, Place, Reg};

use super::{Binding, Compiler};

/// A pattern whose first set has no more cells than this is tried from each of them.
const FEW_STARTS: usize = 4;

/// The action at hand.
#[derive(Clone, Copy)]
struct Current<'a> {
    id: ActionId,
    action: &'a Action,
    /// How many forms it has.
    size: usize,
}

impl Compiler<'_> {
    pub(super) fn moves(&mut self) -> Reg {
        for id in self.puzzle.model.action_ids() {
            let action = self.ir.action(id);
            let size =
                Effect::size(&action.effects) + action.guards.iter().map(Expr::size).sum::<usize>();
            let current = Current { id, action, size };
            let pattern =
                action.pattern.as_ref().filter(|it| self.estimate(&it.before[0]) > FEW_STARTS);
            if action.has_too_many_moves {
                self.leave_out(
                    Some(&self.puzzle.model.action(id).span),
                    "it may have too many moves",
                );
            } else if let Some(pattern) = pattern
                && let Some(dirs) = self.few_members(&action.parameters[1].domain, size)
            {
                let dirs = dirs.iter(self.geometry).collect();
                self.unroll(dirs, |compiler, dir| compiler.each_match(current, pattern, dir));
            } else {
                self.scoped(|compiler| compiler.parameters(current, 0));
            }
        }
        self.asm.constant(0)
    }

    fn each_match(&mut self, current: Current, pattern: &Pattern, dir: Value) {
        self.bind_fixed(pattern.dir, dir);
        let starts = self.matches(pattern, checked(dir.as_dir()));
        let starts = self.cells_within(&current.action.parameters[0].domain, starts);
        self.scan(
            |_| starts,
            |compiler, from| {
                compiler.bind(pattern.from, Binding::Cell(from));
                compiler.parameters(current, 2);
            },
        );
    }

    fn parameters(&mut self, current: Current, bound: usize) {
        let Some(parameter) = current.action.parameters.get(bound) else {
            return self.make(current);
        };
        let Parameter { slot, domain, .. } = parameter;
        if let Some(region) = self.sole_region(current.action, *slot) {
            return self.each_region(*slot, domain, region, |it| it.parameters(current, bound + 1));
        }
        self.each(*slot, domain, current.size, false, &mut |it| it.parameters(current, bound + 1));
    }

    fn make(&mut self, Current { id, action, .. }: Current) {
        let attempt = |compiler: &mut Self| {
            let cost = compiler.scalar(&action.cost);
            let cost = compiler.snapshot(cost);
            let numbers =
                action.ties.iter().filter(|_| compiler.listed == Moves::All).collect::<Vec<_>>();
            let tie = |number| {
                let number = compiler.scalar(number);
                compiler.snapshot(number)
            };
            let ties = numbers.into_iter().map(tie).collect();
            let args: Box<[_]> =
                action.parameters.iter().map(|it| compiler.argument(it.slot)).collect();
            let illegal = compiler.asm.label();
            compiler.illegal = illegal;
            if let Some(action) = action.once {
                compiler.asm.emit(Instr::Spend { action, args: args.clone(), illegal });
            }
            compiler.block(&action.effects);
            compiler.asm.emit(Instr::Emit { action: id, args, cost, ties });
            compiler.asm.place(illegal);
            compiler.asm.emit(Instr::Undo);
        };
        if !action.guards.iter().map_while(|guard| self.fixed.holds(guard)).any(|holds| !holds) {
            let passes =
                |it: &mut Self, branch| it.connect(false, &action.guards, branch, Self::branch);
            self.only_if(true, passes, attempt);
        }
    }

    fn argument(&mut self, slot: Slot) -> Place {
        match self.locals.get(&slot) {
            Some(&Binding::Cell(place)) => place,
            Some(&Binding::Scalar(reg)) => reg.into(),
            _ => self.constant(checked(self.fixed.bound(slot))).into(),
        }
    }

    /// The region of the cell in a slot, if nothing else about that cell but its tile bears on the move.
    /// Then all cells of one region give the same position.
    fn sole_region<'a>(&self, action: &'a Action, slot: Slot) -> Option<&'a Expr> {
        (action.once.is_none() && self.listed == Moves::Distinct).then_some(())?;
        // After the first write it is another region.
        let reads = action
            .effects
            .iter()
            .take_while(|it| matches!(it, Effect::Let(_) | Effect::Require(_)));
        let first =
            action.effects.get(reads.clone().count()).filter(|it| !matches!(it, Effect::Pass(_)));
        let early = Vec::from_iter(action.head().chain(reads.chain(first).flat_map(Effect::exprs)));
        let uses = |exprs: &[&Expr]| exprs.iter().filter(|it| it.uses(slot)).count();
        let mut region = None;
        early.iter().for_each(|it| {
            it.visit(&mut |it| region = region.or(is_region(it, slot).then_some(it)))
        });
        let region = region.filter(|_| uses(&early) == uses(&action.exprs()))?;
        early.iter().all(|it| goes_by_region(it, slot, region)).then_some(region)
    }

    /// Goes through one cell of each region that meets a set.
    fn each_region(&mut self, slot: Slot, set: &Expr, region: &Expr, body: impl FnOnce(&mut Self)) {
        let set = self.cells(set);
        let left = self.asm.compute_set(|to| Instr::CopySet { to, from: set });
        self.scan(
            |_| left,
            |compiler, cell| {
                compiler.bind(slot, Binding::Cell(cell));
                let cells = compiler.cells(region);
                compiler.asm.emit(Instr::AndNot { to: left, left, right: cells });
                let outer = compiler.known.replace((region.clone(), cells));
                body(compiler);
                compiler.known = outer;
            },
        );
    }
}

/// Whether a set is all the cells like the one in a slot that it is joined to, by steps that go both ways.
fn is_region(set: &Expr, slot: Slot) -> bool {
    let Op::Flood { seeds, through, dirs } = set.op() else { return false };
    let is_own = |cell: &Expr| cell.is_local(slot);
    let is_two_way = |dirs: &[Value]| {
        dirs.iter().all(|it| it.as_dir().is_some_and(|dir| dirs.contains(&Value::Dir(-dir))))
    };
    seeds.single().is_some_and(is_own)
        && matches!(through.op(), Op::Holding(tile) if matches!(tile.op(), Op::TileAt(cell) if is_own(cell)))
        && dirs.constant_list().is_some_and(is_two_way)
}

/// Whether an expression reads the cell in a slot only through its tile and this region.
fn goes_by_region(expr: &Expr, slot: Slot, region: &Expr) -> bool {
    match expr.op() {
        _ if expr == region || !expr.uses(slot) => true,
        Op::TileAt(cell) if cell.is_local(slot) => true,
        Op::Is { value, domain }
            if value.is_local(slot) && matches!(domain.op(), Op::Kinds(_) | Op::Holding(_)) =>
        {
            goes_by_region(domain, slot, region)
        }
        Op::Local(..) => false,
        _ => expr.operands().iter().all(|operand| goes_by_region(operand, slot, region)),
    }
}
