//! The effects of `input`, which build the board.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::{Execution, Stop};
use crate::model::{Carry, Cells, Effect, Expr, Node, OneCell, Read};

use super::draft::Draft;
use super::reader::Reader;

impl Reader<'_> {
    pub fn build(&mut self, effect: &Effect) -> Result<()> {
        match effect {
            Effect::Becomes { cells, .. }
            | Effect::Cycles { cells, .. }
            | Effect::Mark { cells, .. } => self.expect_on_board(cells)?,
            _ => {}
        }
        self.draft.build(effect)
    }

    /// Writing off the board does nothing, which would hide a slip in the coordinates of an input.
    fn expect_on_board(&mut self, cells: &Expr<Cells>) -> Result<()> {
        let Some(at) = cells.single() else { return Ok(()) };
        if !matches!(at.form(), OneCell::At { .. })
            || !at.reads(&|read| matches!(read, Read::Input(_)))
        {
            return Ok(());
        }
        let cell = self.draft.scope(cells)?.cell(at)?;
        let geometry = self.draft.puzzle.geometry();
        if geometry.contains(cell) {
            return Ok(());
        }
        self.warnings.raise(Code::OffBoard, "the input names a cell off the board", |warning| {
            let help = format!(
                "rows run from 1 to {}, and columns from 1 to {}",
                geometry.rows, geometry.cols
            );
            self.draft
                .blame(warning, &[at.part()])
                .label(&at.span, format!("this is {cell}"))
                .help(help)
        })
    }
}

impl Draft<'_> {
    pub fn build(&mut self, effect: &Effect) -> Result<()> {
        match *effect {
            Effect::Restore { grid, .. } if self.model.grids[grid].layout.is_some() => {
                self.set_board_to_layout(grid)
            }
            _ => self.prepare(effect).and_then(|()| self.execute(effect)),
        }
    }

    /// Makes the board and the variables, if the effect needs them.
    fn prepare(&mut self, effect: &Effect) -> Result<()> {
        match effect {
            Effect::Restore { span, .. } | Effect::Repeat { span, .. } => self.need_board(span)?,
            Effect::Mark { cells, .. } => self.need_board(&cells.span)?,
            Effect::Swap(cell, _) | Effect::Move(Carry { from: cell, .. }) => {
                self.need_board(&cell.span)?
            }
            _ => {}
        }
        let mut parts = Vec::new();
        Effect::walk(std::slice::from_ref(effect), &mut |part| parts.push(part));
        for part in parts {
            part.exprs().into_iter().try_for_each(|expr| self.scope(&expr).map(drop))?;
            if let Effect::Assign { .. } = part {
                self.start_vars()?;
            }
        }
        Ok(())
    }

    fn execute(&mut self, effect: &Effect) -> Result<()> {
        let mut position = std::mem::take(&mut self.puzzle.start);
        let done =
            Execution { puzzle: &self.puzzle, position: &mut position, frame: &mut self.frame }
                .effect(effect);
        position.clear_log();
        self.puzzle.start = position;
        done.map_err(|stop| match stop {
            Stop::Error(error) => self.blame(error, &effect.exprs()),
            Stop::Illegal(_) => self.unbuildable(effect),
        })
    }

    fn unbuildable(&self, effect: &Effect) -> Diagnostic {
        let error = Diagnostic::error(Code::BadValue, "the board cannot be built from this input")
            .help(
                "`swap` and `move` need cells on the board, and a `require` in `repeat` must hold",
            );
        let error = self.blame(error, &effect.exprs());
        effect.span().into_iter().fold(error, |error, span| error.label(span, "this step fails"))
    }
}
