//! Traces expressions whose value is not a collection.

use crate::analysis::OFF;
use crate::grid::{Cell, Dir, Tile};
use crate::model::{Expr, Op, Operator, Value};

use super::{Binding, Halt, MAY_FAIL, Traced, Tracer, WHOLE_BOARD};

/// A value that may depend on where the anchor is, or on a `var`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Known(Value),
    /// The cell at this step from the anchor.
    Near(Dir),
    /// So many times the anchor's row, so many times its column, and a constant.
    Linear([i64; 3]),
    /// The value of this `var` before the move, and a constant.
    Var(usize, i64),
}

impl Term {
    fn linear(self) -> Option<[i64; 3]> {
        match self {
            // Small enough that no sum or product overflows here and not in the engine.
            Self::Known(Value::Number(number)) if number.unsigned_abs() < 1 << 20 => {
                Some([0, 0, number])
            }
            Self::Linear(factors) if factors.iter().all(|factor| factor.abs() < 1 << 16) => {
                Some(factors)
            }
            _ => None,
        }
    }

    fn from_linear(factors: [i64; 3]) -> Self {
        if let [0, 0, number] = factors {
            Self::Known(Value::Number(number))
        } else {
            Self::Linear(factors)
        }
    }
}

impl<'a> Tracer<'a> {
    pub(super) fn truth(&mut self, expr: &'a Expr) -> Traced<bool> {
        Ok(self.term(expr)? == Term::Known(Value::Truth(true)))
    }

    pub(super) fn value(&mut self, expr: &'a Expr) -> Traced<Value> {
        self.term(expr).and_then(|term| self.known(term))
    }

    pub(super) fn number(&mut self, expr: &'a Expr) -> Traced<i64> {
        self.value(expr)?.as_number().ok_or(MAY_FAIL)
    }

    pub(super) fn dir(&mut self, expr: &'a Expr) -> Traced<Dir> {
        self.value(expr)?.as_dir().ok_or(MAY_FAIL)
    }

    pub(super) fn tile(&mut self, expr: &'a Expr) -> Traced<Tile> {
        self.value(expr)?.as_tile().ok_or(MAY_FAIL)
    }

    /// The step from the anchor to a cell.
    pub(super) fn offset(&mut self, cell: &'a Expr) -> Traced<Dir> {
        self.term(cell).and_then(|term| self.offset_of(term))
    }

    pub(super) fn offset_of(&self, cell: Term) -> Traced<Dir> {
        match cell {
            Term::Near(offset) => Ok(offset),
            Term::Known(Value::Cell(cell)) => {
                Ok(self.geometry.shortest(cell - self.anchor.ok_or(Halt::NeedsAnchor)?))
            }
            _ => Err(MAY_FAIL),
        }
    }

    pub(super) fn cell_at(&self, offset: Dir) -> Traced<Cell> {
        Ok(self.geometry.shift(self.anchor.ok_or(Halt::NeedsAnchor)?, offset))
    }

    /// The offset one step on.
    pub(super) fn step(&self, offset: Dir, dir: Dir) -> Traced<Dir> {
        let is_near = offset.length().max(dir.length()) < 1 << 24;
        is_near.then(|| self.geometry.shortest(offset + dir)).ok_or(MAY_FAIL)
    }

    pub(super) fn known(&mut self, term: Term) -> Traced<Value> {
        Ok(match term {
            Term::Known(value) => value,
            Term::Var(var, amount) => Value::Number(self.first_value(var) + amount),
            Term::Near(offset) => Value::Cell(self.cell_at(offset)?),
            Term::Linear([rows, cols, constant]) => {
                let anchor = self.cell_at(Dir::ZERO)?;
                Value::Number(
                    rows * i64::from(anchor.row) + cols * i64::from(anchor.col) + constant,
                )
            }
        })
    }

    pub(super) fn term(&mut self, expr: &'a Expr) -> Traced<Term> {
        let args = &*expr.args;
        let number = |number: i64| Term::Known(Value::Number(number));
        Ok(match expr.op {
            Op::Const(value) => Term::Known(value),
            Op::Local(slot) => match self.binding(slot)? {
                Binding::Term(term) => term,
                Binding::Snapshot(..) => return Err(MAY_FAIL),
            },
            Op::Input(_) | Op::Rows | Op::Cols => Term::Known(self.ask(|scope| scope.value(expr))?),
            Op::Pure(operator) => self.pure(operator, args)?,
            Op::If => self.branch(expr).and_then(|branch| self.term(branch))?,
            Op::Count => number(self.count(&args[0], usize::MAX)? as i64),
            Op::Width => number(self.extent(&args[0], |offset| offset.cols)?),
            Op::Height => number(self.extent(&args[0], |offset| offset.rows)?),
            Op::TileAt => Term::Known(Value::Tile(self.tile_at(&args[0])?)),
            Op::Member(kind) => {
                let value = self.number(&args[0])?;
                let exists = self.ask(|scope| scope.values(kind))?.contains(&value);
                exists.then(|| Term::Known(Value::Tile(Tile::new(kind, value)))).ok_or(MAY_FAIL)?
            }
            Op::Var(var) => self.var(var)?,
            _ => Term::Known(Value::Truth(self.condition(expr)?)),
        })
    }

    pub(super) fn branch(&mut self, choice: &'a Expr) -> Traced<&'a Expr> {
        Ok(&choice.args[if self.truth(&choice.args[0])? { 1 } else { 2 }])
    }

    fn condition(&mut self, expr: &'a Expr) -> Traced<bool> {
        let args = &*expr.args;
        Ok(match expr.op {
            Op::And => self.truth(&args[0])? && self.truth(&args[1])?,
            Op::Or => self.truth(&args[0])? || self.truth(&args[1])?,
            Op::Some => self.count(&args[0], 1)? > 0,
            Op::Is => self.term(&args[0]).and_then(|value| self.is(value, &args[1]))?,
            Op::All(slot) => {
                for member in self.bounded_candidates(&args[0])? {
                    if self.is(member, &args[0])?
                        && !self
                            .with(slot, Binding::Term(member), |tracer| tracer.truth(&args[1]))?
                    {
                        return Ok(false);
                    }
                }
                true
            }
            _ => return Err(WHOLE_BOARD),
        })
    }

    fn tile_at(&mut self, cell: &'a Expr) -> Traced<Tile> {
        let offset = self.offset(cell)?;
        if self.anchor.is_none() && self.world.surrounds(offset) {
            self.assume(offset, self.alphabet.all);
        }
        match self.symbol_at(offset) {
            // Whatever is found in a world that cannot be is thrown away with it.
            OFF if self.world.is_impossible() => Ok(self.alphabet.content(0).tile),
            OFF => Err(self.anchor.map_or(Halt::NeedsAnchor, |_| MAY_FAIL)),
            symbol => Ok(self.alphabet.content(symbol).tile),
        }
    }

    fn pure(&mut self, operator: Operator, args: &'a [Expr]) -> Traced<Term> {
        let a = self.operand(operator, &args[0], args.get(1))?;
        let b = args.get(1).map_or(Ok(a), |second| self.operand(operator, second, args.first()))?;
        self.apply(operator, a, b)
    }

    /// A count that is compared with a constant is followed only until it passes it.
    fn operand(
        &mut self,
        operator: Operator,
        operand: &'a Expr,
        other: Option<&Expr>,
    ) -> Traced<Term> {
        match (operator, &operand.op, other.and_then(Expr::constant)) {
            (Operator::Equal | Operator::Less, Op::Count, Some(Value::Number(bound @ 0..1000))) => {
                Ok(Term::Known(Value::Number(
                    self.count(&operand.args[0], bound as usize + 1)? as i64
                )))
            }
            _ => self.term(operand),
        }
    }

    pub(super) fn apply(&mut self, operator: Operator, a: Term, b: Term) -> Traced<Term> {
        use {Operator::*, Term::*};
        let is_flat = !self.geometry.wrapping;
        Ok(match (operator, a, b) {
            (Add, Near(offset), Known(Value::Dir(dir))) => Near(self.step(offset, dir)?),
            (Subtract, Near(offset), Known(Value::Dir(dir))) => Near(self.step(offset, -dir)?),
            (Subtract, Near(a), Near(b)) if is_flat => Known(Value::Dir(a - b)),
            (Equal, Near(a), Near(b)) => Known(Value::Truth(a == b)),
            (Row, Near(offset), _) if is_flat => Linear([1, 0, offset.rows.into()]),
            (Col, Near(offset), _) if is_flat => Linear([0, 1, offset.cols.into()]),
            (At, Linear([1, 0, rows]), Linear([0, 1, cols]))
                if rows.abs().max(cols.abs()) < 1 << 24 =>
            {
                Near(Dir::new(rows as i32, cols as i32))
            }
            (_, Linear(_), _) | (_, _, Linear(_)) if let Some(term) = linear(operator, a, b) => {
                term
            }
            _ if let Some(term) = self.apply_to_var(operator, a, b) => term,
            _ => match operator.apply(self.known(a)?, self.known(b)?).map_err(|_| MAY_FAIL)? {
                Value::Cell(cell) => Known(Value::Cell(self.geometry.wrap(cell))),
                value => Known(value),
            },
        })
    }
}

/// Arithmetic on rows and columns, in which the anchor often cancels out.
fn linear(operator: Operator, a: Term, b: Term) -> Option<Term> {
    let (a, b) = (a.linear()?, b.linear()?);
    let combined = |times_a: i64, times_b: i64| {
        Term::from_linear(std::array::from_fn(|at| a[at] * times_a + b[at] * times_b))
    };
    Some(match (operator, a, b) {
        (Operator::Add, ..) => combined(1, 1),
        (Operator::Subtract, ..) => combined(1, -1),
        (Operator::Negate, ..) => combined(-1, 0),
        (Operator::Multiply, _, [0, 0, times]) => combined(times, 0),
        (Operator::Multiply, [0, 0, times], _) => combined(0, times),
        (Operator::Equal, ..) if a[..2] == b[..2] => Term::Known(Value::Truth(a[2] == b[2])),
        (Operator::Less, ..) if a[..2] == b[..2] => Term::Known(Value::Truth(a[2] < b[2])),
        (Operator::Min, ..) if a[..2] == b[..2] => Term::from_linear(a.min(b)),
        (Operator::Max, ..) if a[..2] == b[..2] => Term::from_linear(a.max(b)),
        _ => return None,
    })
}
