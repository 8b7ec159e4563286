//! Compiles actions: loops over their parameters, around their effects.

use crate::engine::{Evaluator, MAX_MOVES, checked};
use crate::model::{
    Action, ActionId, Cells, Effect, Expr, Node, OneTile, Parameter, Part, Rewrite, Slot, Value,
};
use crate::program::Moves;
use crate::program::op::{Op, Place, Reg};

use super::effects::size;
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
        for (id, action) in self.puzzle.model.action_ids().zip(&self.puzzle.model.actions) {
            if action.least_candidates() > MAX_MOVES {
                self.leave_out(&action.span, "it may have too many moves");
                continue;
            }
            let current = Current {
                id,
                action,
                size: size(&action.effects) + action.guard.part().measure().size as usize,
            };
            let pattern = action
                .pattern
                .as_ref()
                .filter(|it| Self::is_uniform(it) && self.estimate(&it.before[0]) > FEW_STARTS);
            match pattern.and_then(|it| {
                Some((it, self.few_members(&action.parameters[1].domain, current.size)?))
            }) {
                Some((pattern, dirs)) => {
                    self.unroll(dirs, |compiler, dir| compiler.each_match(current, pattern, dir))
                }
                None => self.scoped(|compiler| compiler.parameters(current, 0)),
            }
        }
        self.asm.constant(0)
    }

    fn each_match(&mut self, current: Current, pattern: &Rewrite, dir: Value) {
        self.bind_fixed(pattern.dir, dir);
        let starts = self.matches(pattern, checked(dir.as_dir()));
        self.scan(
            |_| starts,
            |compiler, from| {
                compiler.locals.insert(pattern.from, Binding::Cell(from));
                compiler.parameters(current, 2);
            },
        );
    }

    fn parameters(&mut self, current: Current, bound: usize) {
        let Some(parameter) = current.action.parameters.get(bound) else {
            return self.make(current);
        };
        if let Some(set) = parameter.domain.cells()
            && let Some(region) = self.sole_region(current.action, parameter)
        {
            return self
                .each_region(parameter.slot, set, region, |it| it.parameters(current, bound + 1));
        }
        let Parameter { slot, domain, .. } = parameter;
        self.each(*slot, domain, current.size, false, &mut |it| it.parameters(current, bound + 1));
    }

    fn make(&mut self, Current { id, action, .. }: Current) {
        let attempt = |compiler: &mut Self| {
            let cost = compiler.number(&action.cost);
            let cost = compiler.snapshot(cost);
            let numbers =
                action.ties.iter().filter(|_| compiler.listed == Moves::All).collect::<Vec<_>>();
            let tie = |number| {
                let number = compiler.number(number);
                compiler.snapshot(number)
            };
            let ties = numbers.into_iter().map(tie).collect();
            let args: Box<[_]> =
                action.parameters.iter().map(|it| compiler.argument(it.slot)).collect();
            let illegal = compiler.asm.label();
            compiler.illegal = illegal;
            if let Some(action) = action.once {
                compiler.asm.emit(Op::Spend { action, args: args.clone(), illegal });
            }
            compiler.block(&action.effects);
            compiler.asm.emit(Op::Emit { action: id, args, cost, ties });
            compiler.asm.place(illegal);
            compiler.asm.emit(Op::Undo);
        };
        if self.known(&action.guard, |scope| scope.truth(&action.guard)) != Some(false) {
            self.only_if(true, |compiler, branch| compiler.branch(&action.guard, branch), attempt);
        }
    }

    fn argument(&mut self, slot: Slot) -> Place {
        match self.locals.get(&slot) {
            Some(&Binding::Cell(place)) => place,
            Some(_) => self.local(slot).into(),
            None => {
                let value = self.ask(|scope| Ok(scope.local(slot)));
                self.constant(value).into()
            }
        }
    }

    /// The `region` of a parameter, if nothing else about the cell but its tile bears on the move.
    /// Then all cells of one region give the same position.
    fn sole_region<'a>(
        &mut self,
        action: &'a Action,
        parameter: &Parameter,
    ) -> Option<&'a Expr<Cells>> {
        let (slot, mut regions, mut uses) = (parameter.slot, Vec::new(), 0);
        action.visit(&mut |part| uses += usize::from(part.as_local() == Some(slot)));
        // After the first write it is another region.
        let writes = action
            .effects
            .iter()
            .position(|it| !matches!(it, Effect::Let { .. } | Effect::Require(_)));
        let (before, rest) = action.effects.split_at(writes.unwrap_or(action.effects.len()));
        let first = rest.first().filter(|it| !matches!(it, Effect::Pass(_)));
        let domains = action.parameters.iter().map(|it| it.domain.part());
        let early = before.iter().chain(first).flat_map(Effect::exprs);
        for expr in domains.chain([action.guard.part(), action.cost.part()]).chain(early) {
            expr.visit(&mut |part| match part {
                Part::Cells(set) if matches!(set.form(), Cells::Region { cell, .. } if cell.as_local() == Some(slot)) => regions.push(set),
                Part::Tile(tile) if matches!(tile.form(), OneTile::At { cell } if cell.as_local() == Some(slot)) => uses -= 1,
                _ => {}
            });
        }
        let region = *regions
            .first()
            .filter(|&first| regions.len() == uses && regions.iter().all(|it| it == first))?;
        let Cells::Region { dirs, .. } = region.form() else { return None };
        let dirs =
            dirs.constant().filter(|_| action.once.is_none() && self.listed == Moves::Distinct)?;
        dirs.iter().all(|&dir| dirs.contains(&-dir)).then_some(region)
    }

    /// Goes through one cell of each region that meets a set.
    fn each_region(
        &mut self,
        slot: Slot,
        set: &Expr<Cells>,
        region: &Expr<Cells>,
        body: impl FnOnce(&mut Self),
    ) {
        let set = self.cells(set);
        let left = self.asm.compute_set(|to| Op::CopySet { to, from: set });
        self.scan(
            |_| left,
            |compiler, cell| {
                compiler.locals.insert(slot, Binding::Cell(cell));
                let cells = compiler.cells(region);
                compiler.asm.emit(Op::AndNot { to: left, left, right: cells });
                let outer = compiler.known.replace((region.clone(), cells));
                body(compiler);
                compiler.known = outer;
            },
        );
    }
}
