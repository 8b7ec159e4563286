//! Sums of rows and columns. Rules may use them and still be alike everywhere, as `at(y + 1, x)` and `a.row < b.row` are.

use crate::grid::{Axis, Cell, CellSet, Dir};
use crate::ir::{Expr, Op};
use crate::model::{Arithmetic, Type};
use crate::program::{pack_cell, unpack};
use crate::solve::path::state::FIRST_VAR;

use super::code::Code;
use super::{Compiled, Compiler};

/// By how much a number grows when the whole position is moved down one row, and right one column.
pub type Drift = Dir;

pub const STILL: Drift = Dir::new(0, 0);

pub fn drift_along(axis: Axis) -> Drift {
    if axis == Axis::Row { Dir::new(1, 0) } else { Dir::new(0, 1) }
}

impl<'t> Compiler<'t> {
    /// The code and the drift of a number. Any part of it whose drift is unknown anchors the rules.
    pub(super) fn drifting(&mut self, expr: &'t Expr) -> Compiled<(Code<'t>, Drift)> {
        if self.fixed.value(expr).is_some() {
            return Ok((self.value(expr)?, STILL));
        }
        self.grow()?;
        Ok(match expr.op() {
            Op::Var(var) => (Code::Sum(FIRST_VAR + var, 0), self.drift_of_var(*var)),
            Op::Local(slot, Type::Number) => {
                (self.local(*slot)?, self.drifts.get(slot).copied().unwrap_or(STILL))
            }
            Op::Coordinate { axis, of } => {
                let drift = if of.ty() == Type::Cell { drift_along(*axis) } else { STILL };
                (self.value(of)?.map(|it| Some(unpack(it).along(*axis).into())), drift)
            }
            Op::Arithmetic {
                operator: sign @ (Arithmetic::Add | Arithmetic::Subtract),
                left,
                right,
            } => {
                let ((left, a), (right, b)) = (self.drifting(left)?, self.drifting(right)?);
                let drift = if *sign == Arithmetic::Add { a + b } else { a - b };
                (left.zip(right, |a, b| sign.apply(a, b).ok()), drift)
            }
            _ => (self.value(expr)?, STILL),
        })
    }

    /// A number that anchors the rules unless it has this drift.
    pub(super) fn with_drift(&mut self, expr: &'t Expr, expected: Drift) -> Compiled<Code<'t>> {
        let (code, drift) = self.drifting(expr)?;
        if drift != expected {
            self.anchor();
        }
        Ok(code)
    }

    pub(super) fn drift_of_var(&self, var: usize) -> Drift {
        let axes = self.variables.cursor.iter().flatten().zip([Axis::Row, Axis::Col]);
        axes.filter(|it| *it.0 == var).fold(STILL, |_, it| drift_along(it.1))
    }

    /// Whether two values are equal, or in some order.
    pub(super) fn comparison(
        &mut self,
        [left, right]: [&'t Expr; 2],
        holds: impl Fn(i64, i64) -> bool + 't,
    ) -> Compiled<Code<'t>> {
        let (mut left, mut right) = (self.drifting(left)?, self.drifting(right)?);
        match (left.0.constant(), right.0.constant()) {
            _ if left.1 == right.1 => {}
            (_, Some(line)) => left.0 = self.beside_line(left.0, left.1, line),
            (Some(line), _) => right.0 = self.beside_line(right.0, right.1, line),
            _ => self.anchor(),
        }
        Ok(left.0.zip(right.0, move |a, b| Some(holds(a, b).into())))
    }

    /// A row or a column that is compared with a constant. It reads a cell in it, whose look tells how they compare.
    fn beside_line(&mut self, number: Code<'t>, drift: Drift, line: i64) -> Code<'t> {
        let geometry = self.task.puzzle.geometry();
        let axis = [Axis::Row, Axis::Col].into_iter().find(|&it| drift_along(it) == drift);
        // Off the board there is only one look, so that must be all on one side of the line.
        let Some(axis) = axis.filter(|&it| (1..=geometry.side(it).into()).contains(&line)) else {
            self.anchor();
            return number;
        };
        for lines in [1..line, line..line + 1] {
            let cells = lines.flat_map(|line| geometry.line(axis, line));
            self.tell_apart(|| CellSet::of(geometry.area(), cells));
        }
        Code::new(move |state| {
            let number = number.value(state);
            if let Some(anchor) = state.traced_anchor() {
                match i32::try_from(number).ok().filter(|it| it.unsigned_abs() < 1 << 30) {
                    Some(row) if axis == Axis::Row => state.read(pack_cell(Cell { row, ..anchor })),
                    Some(col) => state.read(pack_cell(Cell { col, ..anchor })),
                    None => state.trace = None,
                }
            }
            number
        })
    }
}
