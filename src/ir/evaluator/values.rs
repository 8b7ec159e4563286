//! Fixed numbers and conditions.

use std::ops::ControlFlow;

use itertools::Itertools;

use crate::engine::{Puzzle, checked};
use crate::grid::Tile;
use crate::ir::scalars::defined;
use crate::ir::{Expr, Loop, Op, Scalars, Undefined};
use crate::model::{Slot, Type, Value};

use super::{Known, PartialEvaluator};

impl<'p> Scalars<'p> for PartialEvaluator<'p> {
    type Error = Undefined;

    fn puzzle(&self) -> &'p Puzzle {
        self.puzzle
    }

    #[inline]
    fn charge(&mut self, steps: usize) -> Result<(), Undefined> {
        self.steps += steps as u64;
        defined(self.meter.spend(steps))?;
        if self.steps <= self.last_step { Ok(()) } else { Err(Undefined) }
    }

    fn local(&self, slot: Slot) -> Value {
        checked(self.bound(slot))
    }

    fn number(&mut self, number: &Expr) -> Result<i64, Undefined> {
        Ok(checked(self.single_value(number)?.as_number()))
    }

    fn truth(&mut self, condition: &Expr) -> Result<bool, Undefined> {
        Ok(self.single_value(condition)? == Value::Truth(true))
    }

    fn tile_at(&mut self, cell: &Expr) -> Result<Tile, Undefined> {
        self.puzzle.start.board.tile(self.cell(cell)?).ok_or(Undefined)
    }
}

impl PartialEvaluator<'_> {
    fn single_value(&mut self, expr: &Expr) -> Result<Value, Undefined> {
        match expr.constant().map_or_else(|| self.known(expr), |it| Ok(Known::Value(it)))? {
            Known::Value(value) => Ok(value),
            Known::Members(_) => Err(Undefined),
        }
    }

    /// What is seldom fixed, such as a `Run`, is left to the back ends.
    pub(super) fn any_number(&mut self, expr: &Expr) -> Result<i64, Undefined> {
        let start = &self.puzzle.start;
        match expr.op() {
            Op::Const(value) => Ok(checked(value.as_number())),
            Op::If(choice) => self.branch(choice).and_then(|it| self.number(it)),
            Op::Var(var) => Ok(start.vars[*var]),
            Op::Arithmetic { operator, left, right } => {
                defined(operator.apply(self.number(left)?, self.number(right)?))
            }
            Op::Abs(number) => self.number(number)?.checked_abs().ok_or(Undefined),
            Op::Coordinate { axis, of } => Ok(checked(self.scalar(of)?.along(*axis))),
            Op::ValueOf(tile) => Ok(self.tile(tile)?.value()),
            Op::MarkValue { mark, cell } => {
                let index = self.puzzle.geometry().index(self.cell(cell)?);
                index.and_then(|index| start.marks[mark.index].get(index)).ok_or(Undefined)
            }
            Op::Entry { .. } => self.entry_number(expr),
            Op::Count(set) => Ok(self.cells(set)?.len() as i64),
            Op::Extent { axis, set } => {
                let (geometry, cells) = (self.puzzle.geometry(), self.cells(set)?);
                let ends = cells.iter().map(|index| geometry.cell(index).along(*axis)).minmax();
                Ok(ends.into_option().map_or(0, |(low, high)| i64::from(high - low + 1)))
            }
            Op::Fold(operator, each) => {
                let mut result = operator.identity();
                self.each(each, |evaluator| {
                    result = Some(defined(operator.fold(result, evaluator.number(&each.body)?))?);
                    Ok(ControlFlow::Continue(()))
                })
                .and(result.ok_or(Undefined))
            }
            _ => Err(Undefined),
        }
    }

    pub(super) fn any_truth(&mut self, expr: &Expr) -> Result<bool, Undefined> {
        Ok(match expr.op() {
            Op::Const(value) => *value == Value::Truth(true),
            Op::If(choice) => self.branch(choice).and_then(|it| self.truth(it))?,
            Op::Not(condition) => !self.truth(condition)?,
            Op::And(left, right) => self.truth(left)? && self.truth(right)?,
            Op::Less(left, right) => self.number(left)? < self.number(right)?,
            Op::Equal(left, right) if left.ty() != Type::List => {
                self.scalar(left)? == self.scalar(right)?
            }
            Op::KindIn { tile, kinds } => kinds.contains(self.tile(tile)?.kind()),
            Op::Is { value, domain } => match self.scalar(value)? {
                Value::Cell(cell) => self.contains(domain, cell)?,
                value => self.is_among(value, domain)?,
            },
            Op::Some(set) => self.cells(set)?.len() > 0,
            Op::All(each) => {
                let turn = |evaluator: &mut Self| match evaluator.truth(&each.body)? {
                    true => Ok(ControlFlow::Continue(())),
                    false => Ok(ControlFlow::Break(())),
                };
                self.each(each, turn)?.is_continue()
            }
            _ => return Err(Undefined),
        })
    }

    pub(super) fn each(
        &mut self,
        Loop { slot, domain, .. }: &Loop,
        mut turn: impl FnMut(&mut Self) -> Result<ControlFlow<()>, Undefined>,
    ) -> Result<ControlFlow<()>, Undefined> {
        let members = self.members(domain)?;
        let mut turns = members.iter(self.puzzle.geometry()).map(|member| {
            self.bind_member(*slot, &members, member);
            self.charge(1).and_then(|()| turn(self))
        });
        let end = turns.find(|it| !matches!(it, Ok(ControlFlow::Continue(()))));
        self.unbind(*slot);
        end.unwrap_or(Ok(ControlFlow::Continue(())))
    }
}
