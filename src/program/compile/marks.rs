//! Compiles what reads or changes a mark that is not fixed.

use crate::ir::Expr;
use crate::model::MarkId;
use crate::program::op::{Branch, Instr, Place, Set};

use super::Compiler;

impl Compiler<'_> {
    /// The cells that have a mark.
    pub(super) fn bearers(&mut self, mark: MarkId) -> Set {
        if mark.changes {
            Set(self.marks[mark.index].planes.start as u32)
        } else {
            self.asm.constant_set(self.puzzle.start.marks[mark.index].cells().clone())
        }
    }

    /// Whether a cell has a mark with this value.
    pub(super) fn is_marked(&mut self, mark: MarkId, value: &Expr, cell: Place, branch: Branch) {
        self.connect(false, [true, false], branch, |compiler, is_first, branch| {
            if is_first {
                let bearers = compiler.bearers(mark);
                return compiler.is_in(bearers, cell, branch);
            }
            let left = compiler.scalar(value);
            let right = compiler.asm.compute(|to| Instr::MarkValue { to, mark: mark.index, cell });
            compiler.asm.emit(Instr::Equal { left, right, branch });
        })
    }

    pub(super) fn mark(&mut self, cells: &Expr, mark: MarkId, value: Option<&Expr>) {
        let value = value.map(|value| self.scalar(value));

        let cells = self.cells(cells);
        let cells = self.snapshot_set(cells);
        self.asm.emit(Instr::Mark { cells, mark: mark.index, value });
    }
}
