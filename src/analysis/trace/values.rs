//! Traces numbers, conditions and cells.

use crate::analysis::OFF;
use crate::engine::{Puzzle, checked};
use crate::grid::{Axis, Cell, Dir, Tile};
use crate::ir::{Expr, Loop, Op, Scalars, mistyped};
use crate::model::{Arithmetic, MarkId, Slot, Type, Value, arithmetic};

use super::term::{Relation, Term};
use super::{Binding, Halt, MAY_FAIL, Traced, Tracer, WHOLE_BOARD};

/// Offsets stay below this, so that no sum of two overflows where the engine's would not.
const FARTHEST: u32 = 1 << 24;
/// A count that is compared with a constant below this is followed only until it passes it.
const SMALL_COUNT: i64 = 1000;
/// Each value of a mark makes stencils of its own, as does each length of a run.
const MAX_VALUED_CELLS: usize = 256;
const LONGEST_RUN: usize = 40;
const MARK_VALUE: Halt = Halt::Unsupported("reads the value of a mark");
const LONG_RUN: Halt = Halt::Unsupported("has a run that may be very long");

impl<'a> Scalars<'a> for Tracer<'a> {
    type Error = Halt;

    fn puzzle(&self) -> &'a Puzzle {
        self.puzzle
    }

    fn charge(&mut self, steps: usize) -> Traced<()> {
        self.spend(steps)
    }

    fn local(&self, slot: Slot) -> Value {
        checked(if let Term::Known(value) = self.local_term(slot) { Some(value) } else { None })
    }

    fn number(&mut self, number: &Expr) -> Traced<i64> {
        self.amount(number).and_then(|term| self.known_number(term))
    }

    fn truth(&mut self, condition: &Expr) -> Traced<bool> {
        self.steps += 1;
        Ok(match condition.op() {
            Op::Const(value) => *value == Value::Truth(true),
            Op::Local(slot, _) => self.local(*slot) == Value::Truth(true),
            Op::Fault(_) => return Err(MAY_FAIL),
            Op::If(choice) => self.branch(choice).and_then(|it| self.truth(it))?,
            Op::Not(condition) => !self.truth(condition)?,
            Op::And(left, right) => self.truth(left)? && self.truth(right)?,
            Op::Less(left, right) => self.compare(Relation::Less, left, right)?,
            Op::Equal(left, right) if left.ty() == Type::Number => {
                self.compare(Relation::Equal, left, right)?
            }
            Op::Equal(left, right) if left.ty() != Type::List => {
                match (self.term(left)?, self.term(right)?) {
                    (Term::Near(a), Term::Near(b)) => a == b,
                    (a, b) => self.known(a)? == self.known(b)?,
                }
            }
            Op::KindIn { tile, kinds } => kinds.contains(self.tile(tile)?.kind()),
            Op::Is { value, domain } => self.term(value).and_then(|it| self.is(it, domain))?,
            Op::Some(set) => self.count(set, 1)? > 0,
            Op::All(Loop { slot, domain, body }) => {
                for member in self.candidates(domain)?.ok_or(WHOLE_BOARD)? {
                    self.bind(*slot, Binding::Term(member));
                    if self.is(member, domain)? && !self.truth(body)? {
                        return Ok(false);
                    }
                }
                true
            }
            _ => return Err(WHOLE_BOARD),
        })
    }

    fn difference(&mut self, to: &Expr, from: &Expr) -> Traced<Dir> {
        let (to, from) = (self.place(to)?, self.place(from)?);
        self.way(to, from)
    }

    fn tile_at(&mut self, cell: &Expr) -> Traced<Tile> {
        let offset = self.offset(cell)?;
        if self.anchor.is_none() && self.state.surrounds(offset) {
            self.assume(offset, self.alphabet.all);
        }
        match self.symbol_at(offset) {
            // Whatever is found in a state that cannot be is thrown away with it.
            OFF if self.state.is_impossible() => Ok(self.alphabet.content(0).tile),
            OFF => Err(self.anchor.map_or(Halt::NeedsAnchor, |_| MAY_FAIL)),
            symbol => Ok(self.alphabet.content(symbol).tile),
        }
    }
}

impl Tracer<'_> {
    fn local_term(&self, slot: Slot) -> Term {
        checked(if let Binding::Term(term) = self.binding(slot) { Some(*term) } else { None })
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Traced<Term> {
        match expr.ty() {
            Type::Number => self.amount(expr),
            Type::Cell => self.place(expr),
            _ => self.scalar(expr).map(Term::Known),
        }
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

    pub(super) fn known_number(&mut self, term: Term) -> Traced<i64> {
        Ok(checked(self.known(term)?.as_number()))
    }

    fn known_cell(&mut self, term: Term) -> Traced<Cell> {
        Ok(checked(self.known(term)?.as_cell()))
    }

    /// A number, which may depend on the anchor or on a `var`.
    pub(super) fn amount(&mut self, expr: &Expr) -> Traced<Term> {
        self.steps += 1;
        Ok(match expr.op() {
            Op::Const(value) => Term::Known(*value),
            Op::Local(slot, _) => self.local_term(*slot),
            Op::Fault(_) => return Err(MAY_FAIL),
            Op::If(choice) => self.branch(choice).and_then(|it| self.amount(it))?,
            Op::Entry { .. } => Term::number(self.entry_number(expr)?),
            Op::Var(var) => self.var(*var)?,
            Op::Arithmetic { operator, left, right } => {
                let (left, right) = (self.amount(left)?, self.amount(right)?);
                self.apply(*operator, left, right)?
            }
            Op::Abs(number) => Term::number(self.number(number)?.checked_abs().ok_or(MAY_FAIL)?),
            Op::Coordinate { axis, of } => {
                self.term(of).and_then(|it| self.coordinate(it, *axis))?
            }
            Op::ValueOf(tile) => Term::number(self.tile(tile)?.value()),
            Op::Count(set) => Term::number(self.count(set, usize::MAX)? as i64),
            Op::Extent { axis, set } => Term::number(self.extent(set, *axis)?),
            Op::MarkValue { mark, cell } => Term::number(self.mark_value(*mark, cell)?),
            Op::Run { origin, dir, set } => Term::number(self.run(origin, dir, set)?),
            Op::Fold(operator, each) => Term::number(self.fold(*operator, each)?),
            _ => mistyped(expr),
        })
    }

    fn run(&mut self, origin: &Expr, dir: &Expr, set: &Expr) -> Traced<i64> {
        let (origin, dir) = (self.offset(origin)?, self.dir(dir)?);
        let (line, mut length) = ([vec![origin], self.ray(origin, dir)?].concat(), 0);
        while length < line.len() && self.contains(set, line[length])? {
            length += 1;
        }
        if length <= LONGEST_RUN { Ok(length as i64) } else { Err(LONG_RUN) }
    }

    fn mark_value(&mut self, mark: MarkId, cell: &Expr) -> Traced<i64> {
        if mark.changes || self.geometry.area() > MAX_VALUED_CELLS {
            return Err(MARK_VALUE);
        }
        let cell = self.place(cell).and_then(|it| self.known_cell(it))?;
        let marks = &self.puzzle.start.marks[mark.index];
        self.geometry.index(cell).and_then(|index| marks.get(index)).ok_or(MARK_VALUE)
    }

    fn fold(&mut self, operator: Arithmetic, Loop { slot, domain, body }: &Loop) -> Traced<i64> {
        let mut result = operator.identity();
        for member in self.candidates(domain)?.ok_or(WHOLE_BOARD)? {
            self.bind(*slot, Binding::Term(member));
            if self.is(member, domain)? {
                result = Some(operator.fold(result, self.number(body)?).map_err(|_| MAY_FAIL)?);
            }
        }
        result.ok_or(Halt::Unsupported("may take the `min` or `max` of nothing"))
    }

    fn apply(&mut self, operator: Arithmetic, a: Term, b: Term) -> Traced<Term> {
        if let Some(term) = Term::apply(operator, a, b) {
            return Ok(term);
        }
        let (a, b) = (self.known_number(a)?, self.known_number(b)?);
        operator.apply(a, b).map(Term::number).map_err(|_| MAY_FAIL)
    }

    pub(super) fn coordinate(&mut self, cell: Term, axis: Axis) -> Traced<Term> {
        Ok(match cell {
            Term::Near(offset) if !self.geometry.wrapping => {
                let is_row = i64::from(axis == Axis::Row);
                Term::Linear([is_row, 1 - is_row, offset.along(axis).into()])
            }
            _ => Term::number(checked(self.known(cell)?.along(axis))),
        })
    }

    fn compare(&mut self, relation: Relation, left: &Expr, right: &Expr) -> Traced<bool> {
        let mut operand = |own: &Expr, other: &Expr| match (own.op(), other.constant_number()) {
            (Op::Count(set), Some(bound @ 0..SMALL_COUNT)) => {
                Ok(Term::number(self.count(set, bound as usize + 1)? as i64))
            }
            _ => self.amount(own),
        };
        let (a, b) = (operand(left, right)?, operand(right, left)?);
        self.relate(relation, a, b)
    }

    pub(super) fn relate(&mut self, relation: Relation, a: Term, b: Term) -> Traced<bool> {
        match Term::relate(relation, a, b).or_else(|| self.relate_var(relation, a, b)) {
            Some(holds) => Ok(holds),
            None => Ok(relation.holds(self.known_number(a)?, self.known_number(b)?)),
        }
    }

    /// A cell, which may depend on the anchor.
    pub(super) fn place(&mut self, expr: &Expr) -> Traced<Term> {
        let cell = match expr.op() {
            Op::Local(slot, _) => return Ok(self.local_term(*slot)),
            Op::If(choice) => return self.branch(choice).and_then(|it| self.place(it)),

            Op::At { row, col } => match (self.amount(row)?, self.amount(col)?) {
                (Term::Linear([1, 0, rows]), Term::Linear([0, 1, cols]))
                    if rows.abs().max(cols.abs()) < i64::from(FARTHEST) =>
                {
                    return Ok(Term::Near(Dir::new(rows as i32, cols as i32)));
                }
                (row, col) => arithmetic::at(self.known_number(row)?, self.known_number(col)?),
            },
            Op::Shift { cell, dir } => match (self.place(cell)?, self.dir(dir)?) {
                (Term::Near(offset), dir) => return self.step(offset, dir).map(Term::Near),
                (cell, dir) => arithmetic::shift(self.known_cell(cell)?, dir),
            },
            _ => return self.scalar(expr).map(Term::Known),
        };
        Ok(Term::Known(Value::Cell(self.geometry.wrap(cell.map_err(|_| MAY_FAIL)?))))
    }

    /// The step to one cell from another, which never goes round an edge.
    pub(super) fn way(&mut self, to: Term, from: Term) -> Traced<Dir> {
        match (to, from) {
            (Term::Near(to), Term::Near(from)) if !self.geometry.wrapping => Ok(to - from),
            _ => Ok(self.known_cell(to)? - self.known_cell(from)?),
        }
    }

    /// The step from the anchor to a cell.
    pub(super) fn offset(&mut self, cell: &Expr) -> Traced<Dir> {
        self.place(cell).and_then(|term| self.offset_of(term))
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
        let is_near = offset.length().max(dir.length()) < FARTHEST;
        is_near.then(|| self.geometry.shortest(offset + dir)).ok_or(MAY_FAIL)
    }
}
