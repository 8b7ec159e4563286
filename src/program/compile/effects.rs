//! Compiles effects.

use itertools::Itertools;

use crate::engine::Puzzle;
use crate::grid::{CellSet, KindSet, Translation};
use crate::ir::{Effect, Expr, Load, Transport};
use crate::model::{Slot, Type};
use crate::program::op::{
    self, Branch, CycleCheck, Group, GroupMove, Instr, Place, Reg, Set, Source,
};

use super::{Binding, Compiler};

/// On a larger board, swaps of fixed cells are not worth sets of their own.
const MAX_PERMUTED_CELLS: usize = 4096;

impl Compiler<'_> {
    pub(super) fn block(&mut self, effects: &[Effect]) {
        self.scoped(|compiler| {
            for effect in effects {
                // What a `let` takes lasts to the end of the block.
                match effect {
                    Effect::Let(_) => compiler.effect(effect),
                    _ => compiler.scoped(|compiler| compiler.effect(effect)),
                }
            }
        })
    }

    fn effect(&mut self, effect: &Effect) {
        let illegal = self.illegal;
        match effect {
            Effect::Becomes { cells, tile } => self.becomes(cells, tile),
            Effect::Cycles { cells, tiles } => self.cycles(cells, tiles),
            Effect::Swap(a, b) => self.swap(a, b),
            Effect::Move(transport) => self.transport(transport),
            Effect::Rotate { cells, dir } => self.rotate(cells, dir),
            Effect::Mark { cells, mark, value } => self.mark(cells, *mark, value.as_ref()),
            Effect::Repeat(body) => {
                // A pass too many would make its captures twice.
                let captures =
                    |it: &Effect| matches!(it, Effect::Move(it) if !it.triggers.is_empty());
                let cycle_check = if Effect::any(body, captures) {
                    CycleCheck::Always
                } else {
                    CycleCheck::Later
                };
                if !self.settle(body) {
                    self.repeat(cycle_check, |compiler| compiler.block(body));
                }
            }
            Effect::Assign { var, value } => {
                let value = self.scalar(value);
                self.asm.emit(Instr::Assign { var: Reg(*var as u32), value });
            }
            Effect::Restore { grid, span } => {
                let cells = self
                    .grid_cells(Some(span), |puzzle: &Puzzle, index| puzzle.restored(*grid, index));
                let writes = cells.into_iter().map(|(code, cells)| (cells, Source::Code(code)));
                self.asm.emit(Instr::Transfer(writes.collect()));
            }
            Effect::Let(bindings) => {
                bindings.iter().for_each(|(slot, value)| self.remember(*slot, value))
            }
            Effect::If { condition, then, otherwise }
                if otherwise.is_empty() && !self.fixed.is_fixed(condition) =>
            {
                self.only_if(true, |it, branch| it.branch(condition, branch), |it| it.block(then))
            }
            Effect::If { condition, then, otherwise } => self
                .if_else(condition, |compiler, holds| {
                    compiler.block(if holds { then } else { otherwise })
                }),
            Effect::For { slot, domain, body } => {
                self.each(*slot, domain, Effect::size(body), true, &mut |it| it.block(body))
            }
            Effect::Pass(pass) => self.pass(pass),
            Effect::Require(condition) => {
                self.branch(condition, Branch { when: false, to: illegal })
            }
            Effect::OnCapture { reaction, to, captured, body } => {
                let zero = self.asm.constant(0);
                let cursor = self.asm.compute(|to| Instr::Copy { to, from: zero });
                let [cell, tile] = [(); 2].map(|()| self.asm.temporary());
                self.bind(*to, Binding::Cell(cell.into()));
                self.bind(*captured, Binding::Scalar(tile));
                self.repeatedly(|compiler, done| {
                    compiler.asm.emit(Instr::NextCapture {
                        cell,
                        tile,
                        cursor,
                        reaction: *reaction as u32,
                        done,
                    });
                    compiler.block(body);
                });
            }
        }
    }

    pub(super) fn repeat(&mut self, cycle_check: CycleCheck, pass: impl FnOnce(&mut Self)) {
        let state = [(); 3].map(|()| self.asm.temporary());
        self.asm.emit(Instr::Repeat { state, cycle_check });
        let start = self.asm.here();
        pass(self);
        self.asm.emit(Instr::Again { state, start });
    }

    fn remember(&mut self, slot: Slot, value: &Expr) {
        self.locals.remove(&slot);
        if self.fixed.bind_if_fixed(slot, value) {
            return;
        }
        let binding = match value.ty() {
            Type::Sets => return self.leave_out(value.span(), "it keeps sets that change"),
            Type::Cell => Binding::Cell(self.cell(value)),
            Type::Cells => {
                let set = self.cells(value);
                Binding::Cells(self.snapshot_set(set))
            }
            _ => {
                let value = self.scalar(value);
                Binding::Scalar(self.snapshot(value))
            }
        };
        self.bind(slot, binding);
    }

    fn becomes(&mut self, cells: &Expr, tile: &Expr) {
        let tile = self.scalar(tile);
        if let Some(cell) = cells.single() {
            let cell = self.cell(cell);
            return self.asm.emit(Instr::Put { cell, tile });
        }
        let cells = self.cells(cells);
        let write = self.fill(cells, tile);
        if !self.is_void(write.0) {
            self.asm.emit(Instr::Transfer([write].into()));
        }
    }

    /// A cell that holds the tile already keeps its place in any body.
    fn fill(&mut self, mut cells: Set, tile: Reg) -> (Set, Source) {
        if self.coding.has_bodies {
            let kept = self.holding(tile, cells);
            cells = self.and_not(cells, kept);
        }
        (self.snapshot_set(cells), Source::Code(tile))
    }

    fn cycles(&mut self, cells: &Expr, tiles: &[Expr]) {
        let tiles: Vec<_> = tiles.iter().map(|tile| self.scalar(tile)).collect();
        let (mut left, mut writes) = (self.cells(cells), Vec::new());
        for (&old, &new) in tiles.iter().zip(tiles.iter().cycle().skip(1)) {
            let turning = self.holding(old, left);
            writes.push(self.fill(turning, new));
            left = self.and_not(left, turning);
        }
        self.asm.emit(Instr::Transfer(writes.into()));
    }

    fn swap(&mut self, a: &Expr, b: &Expr) {
        let (a, b) = (self.cell(a), self.cell(b));
        match self.fixed_index(a).flatten().zip(self.fixed_index(b).flatten()) {
            Some((a, b)) if self.geometry.area() <= MAX_PERMUTED_CELLS => {
                self.asm.permute([(a, b), (b, a)])
            }
            _ => self.asm.emit(Instr::Swap { a, b, illegal: self.illegal }),
        }
    }

    fn rotate(&mut self, cells: &Expr, dir: &Expr) {
        let (cells, dir, geometry) = (self.cells(cells), self.scalar(dir), self.geometry);
        let fixed = self.asm.set_value(cells).cloned().zip(self.asm.value(dir));
        match fixed.filter(|_| geometry.area() <= MAX_PERMUTED_CELLS) {
            Some((cells, dir)) => {
                let next =
                    |cell| geometry.next_member(cell, op::unpack(dir), |it| cells.contains(it));
                self.asm.permute(cells.iter().map(|cell| (next(cell), cell)))
            }
            None => self.asm.emit(Instr::Rotate { cells, dir }),
        }
    }

    fn transport(&mut self, Transport { load, leaving, triggers }: &Transport) {
        let leaving = self.scalar(leaving);
        match load {
            Load::Body { from, to } => {
                let (from, to) = (self.cell(from), self.cell(to));
                self.carry(from, to, leaving, triggers)
            }
            Load::Cells { cells, dir } => {
                let (cells, dir) = (self.cells(cells), self.scalar(dir));
                self.shift_cells(cells, dir, leaving, triggers)
            }
        }
    }

    fn shift_cells(&mut self, cells: Set, dir: Reg, leaving: Reg, triggers: &[(usize, Expr)]) {
        let step = self.asm.value(dir).map(op::unpack).filter(|_| triggers.is_empty());
        let Some((step, Ok(way))) =
            step.map(|it| (it, Translation::of(self.geometry, it).exactly_one().map_err(drop)))
        else {
            return self.carry_group(Group::Cells { cells, dir }, leaving, triggers);
        };
        let (cells, mut staying) = (self.snapshot_set(cells), CellSet::empty(self.geometry.area()));
        staying
            .extend(way.targets().flatten().map(|index| index.wrapping_add_signed(-way.distance)));
        let staying = self.asm.constant_set(staying);
        let falling = self.and_not(cells, staying);
        self.is_empty(falling, Branch { when: false, to: self.illegal });
        let targets = self.spread(cells, &[step], self.board);
        let left = self.and_not(cells, targets);
        let moved = Source::Cells { cells, distance: way.distance };
        self.asm.emit(Instr::Transfer([(targets, moved), (left, Source::Code(leaving))].into()));
    }

    fn carry_group(&mut self, group: Group, leaving: Reg, triggers: &[(usize, Expr)]) {
        let triggers =
            triggers.iter().map(|(reaction, set)| (*reaction as u32, self.cells(set))).collect();
        self.asm.emit(Instr::CarryGroup(
            GroupMove { group, leaving, triggers, illegal: self.illegal }.into(),
        ));
    }

    fn carry(&mut self, from: Place, to: Place, leaving: Reg, triggers: &[(usize, Expr)]) {
        if self.coding.has_bodies {
            return self.carry_group(Group::Body { from, to }, leaving, triggers);
        }
        let blank: KindSet = self.puzzle.model.blank.iter().map(|tile| tile.kind()).collect();
        for (reaction, set) in triggers {
            let spared = Branch { when: true, to: self.asm.label() };
            self.asm.emit(Instr::Holds {
                cell: to,
                codes: self.coding.of_kinds(blank),
                branch: spared,
            });
            self.is_same(from, to, spared);
            self.contains(set, to, spared.negated());
            self.asm.emit(Instr::Capture { cell: to, reaction: *reaction as u32 });
            self.asm.place(spared.to);
        }
        self.asm.emit(Instr::Carry { from, to, leaving, illegal: self.illegal });
    }
}
