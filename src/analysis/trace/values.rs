//! Traces numbers, conditions and cells.

use crate::analysis::OFF;
use crate::diagnostic::Span;
use crate::engine::{Collection, Evaluator, Puzzle, checked};
use crate::grid::{Axis, Cell, Dir, Tile};
use crate::model::{
    Arithmetic, Condition, Domain, Expr, MarkId, Number, OneCell, Scalar, Slot, Value, arithmetic,
};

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

impl<'a> Evaluator<'a> for Tracer<'a> {
    type Error = Halt;

    fn puzzle(&self) -> &'a Puzzle {
        self.puzzle
    }

    fn charge(&mut self, steps: usize, _: &Span) -> Traced<()> {
        self.spend(steps)
    }

    fn local(&self, slot: Slot) -> Value {
        checked(if let Term::Known(value) = self.local_term(slot) { Some(value) } else { None })
    }

    fn snapshot(&self, slot: Slot) -> &Collection {
        checked(if let Binding::Members(members) = self.binding(slot) {
            Some(members)
        } else {
            None
        })
    }

    fn number(&mut self, number: &Expr<Number>) -> Traced<i64> {
        let term = self.amount(number)?;
        Ok(checked(self.known(term)?.as_number()))
    }

    fn truth(&mut self, condition: &Expr<Condition>) -> Traced<bool> {
        self.steps += 1;
        Ok(match condition.form() {
            Condition::Const(holds) => *holds,
            Condition::Local(slot) => self.local(*slot) == Value::Truth(true),
            Condition::If(choice) => self.branch(choice).and_then(|it| self.truth(it))?,
            Condition::Not { condition } => !self.truth(condition)?,
            Condition::And { left, right } => self.truth(left)? && self.truth(right)?,
            Condition::Or { left, right } => self.truth(left)? || self.truth(right)?,
            Condition::Less { left, right } => self.compare(Relation::Less, left, right)?,
            Condition::Equal { left: Scalar::Number(left), right: Scalar::Number(right) } => {
                self.compare(Relation::Equal, left, right)?
            }
            Condition::Equal { left, right } => match (self.term(left)?, self.term(right)?) {
                (Term::Near(a), Term::Near(b)) => a == b,
                (a, b) => self.known(a)? == self.known(b)?,
            },
            Condition::KindIn { tile, kinds } => kinds.contains(self.tile(tile)?.kind()),
            Condition::Is { value, domain } => {
                self.term(value).and_then(|it| self.is(it, domain))?
            }
            Condition::Some { set } => self.count(set, 1)? > 0,
            Condition::All { slot, domain, body } => {
                for member in self.candidates(domain)?.ok_or(WHOLE_BOARD)? {
                    self.bind(*slot, Binding::Term(member));
                    if self.is(member, domain)? && !self.truth(body)? {
                        return Ok(false);
                    }
                }
                true
            }
            Condition::Connected { .. }
            | Condition::Matches { .. }
            | Condition::Distinct { .. }
            | Condition::OnePiece { .. }
            | Condition::SameList { .. } => return Err(WHOLE_BOARD),
        })
    }

    fn difference(&mut self, to: &Expr<OneCell>, from: &Expr<OneCell>) -> Traced<Dir> {
        let (to, from) = (self.place(to)?, self.place(from)?);
        self.way(to, from)
    }

    fn tile_at(&mut self, cell: &Expr<OneCell>) -> Traced<Tile> {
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
}

impl Tracer<'_> {
    fn local_term(&self, slot: Slot) -> Term {
        checked(if let Binding::Term(term) = self.binding(slot) { Some(*term) } else { None })
    }

    pub(super) fn term(&mut self, scalar: &Scalar) -> Traced<Term> {
        Ok(match scalar {
            Scalar::Number(number) => self.amount(number)?,
            Scalar::Cell(cell) => self.place(cell)?,
            Scalar::Truth(condition) => Term::Known(Value::Truth(self.truth(condition)?)),
            Scalar::Dir(dir) => Term::Known(Value::Dir(self.dir(dir)?)),
            Scalar::Tile(tile) => Term::Known(Value::Tile(self.tile(tile)?)),
        })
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

    fn known_number(&mut self, term: Term) -> Traced<i64> {
        Ok(checked(self.known(term)?.as_number()))
    }

    fn known_cell(&mut self, term: Term) -> Traced<Cell> {
        Ok(checked(self.known(term)?.as_cell()))
    }

    /// A number, which may depend on the anchor or on a `var`.
    pub(super) fn amount(&mut self, expr: &Expr<Number>) -> Traced<Term> {
        self.steps += 1;
        Ok(match expr.form() {
            Number::Const(number) => Term::number(*number),
            Number::Local(slot) => self.local_term(*slot),
            Number::If(choice) => self.branch(choice).and_then(|it| self.amount(it))?,
            Number::Input(input) => Term::Known(self.puzzle.inputs[*input].ok_or(MAY_FAIL)?),
            Number::Entry { entry, reading } => {
                Term::number(self.entry_number(entry, *reading, &expr.span)?)
            }
            Number::Var(var) => self.var(*var)?,
            Number::Side(axis) => Term::number(self.geometry.side(*axis).into()),
            Number::Binary { operator, left, right } => {
                let (left, right) = (self.amount(left)?, self.amount(right)?);
                self.apply(*operator, left, right)?
            }
            Number::Negate { number } => self
                .amount(number)
                .and_then(|it| self.apply(Arithmetic::Subtract, Term::number(0), it))?,
            Number::Abs { number } => {
                Term::number(self.number(number)?.checked_abs().ok_or(MAY_FAIL)?)
            }
            Number::Coordinate { axis, cell } => {
                self.place(cell).and_then(|it| self.coordinate(it, *axis))?
            }
            Number::Component { axis, dir } => Term::number(self.dir(dir)?.along(*axis).into()),
            Number::ValueOf { tile } => Term::number(self.tile(tile)?.value()),
            Number::Count { set } => Term::number(self.count(set, usize::MAX)? as i64),
            Number::Extent { axis, set } => Term::number(self.extent(set, *axis)?),
            Number::Marked { mark, cell } => Term::number(self.mark_value(*mark, cell)?),
            Number::Run { origin, dir, set } => {
                let (origin, dir) = (self.offset(origin)?, self.dir(dir)?);
                let (line, mut length) = ([vec![origin], self.ray(origin, dir)?].concat(), 0);
                while length < line.len() && self.contains(set, line[length])? {
                    length += 1;
                }
                if length > LONGEST_RUN {
                    return Err(LONG_RUN);
                }
                Term::number(length as i64)
            }
            Number::Fold { operator, slot, domain, body } => {
                Term::number(self.fold(*operator, *slot, domain, body)?)
            }
        })
    }

    fn mark_value(&mut self, mark: MarkId, cell: &Expr<OneCell>) -> Traced<i64> {
        if mark.changes || self.geometry.area() > MAX_VALUED_CELLS {
            return Err(MARK_VALUE);
        }
        let cell = self.place(cell).and_then(|it| self.known_cell(it))?;
        let marks = &self.puzzle.start.marks[mark.index];
        self.geometry.index(cell).and_then(|index| marks.get(index)).ok_or(MARK_VALUE)
    }

    fn fold(
        &mut self,
        operator: Arithmetic,
        slot: Slot,
        domain: &Domain,
        body: &Expr<Number>,
    ) -> Traced<i64> {
        let mut result = operator.identity();
        for member in self.candidates(domain)?.ok_or(WHOLE_BOARD)? {
            self.bind(slot, Binding::Term(member));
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
            _ => Term::number(self.known_cell(cell)?.along(axis).into()),
        })
    }

    fn compare(
        &mut self,
        relation: Relation,
        left: &Expr<Number>,
        right: &Expr<Number>,
    ) -> Traced<bool> {
        let mut operand =
            |own: &Expr<Number>, other: &Expr<Number>| match (own.form(), other.constant()) {
                (Number::Count { set }, Some(bound @ 0..SMALL_COUNT)) => {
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
    pub(super) fn place(&mut self, expr: &Expr<OneCell>) -> Traced<Term> {
        let cell = match expr.form() {
            OneCell::Local(slot) => return Ok(self.local_term(*slot)),
            OneCell::If(choice) => return self.branch(choice).and_then(|it| self.place(it)),
            OneCell::Input(input) => {
                return self.puzzle.inputs[*input].map(Term::Known).ok_or(MAY_FAIL);
            }
            OneCell::At { row, col } => match (self.amount(row)?, self.amount(col)?) {
                (Term::Linear([1, 0, rows]), Term::Linear([0, 1, cols]))
                    if rows.abs().max(cols.abs()) < i64::from(FARTHEST) =>
                {
                    return Ok(Term::Near(Dir::new(rows as i32, cols as i32)));
                }
                (row, col) => arithmetic::at(self.known_number(row)?, self.known_number(col)?),
            },
            OneCell::Shift { cell, dir } => match (self.place(cell)?, self.dir(dir)?) {
                (Term::Near(offset), dir) => return self.step(offset, dir).map(Term::Near),
                (cell, dir) => arithmetic::shift(self.known_cell(cell)?, dir),
            },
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
    pub(super) fn offset(&mut self, cell: &Expr<OneCell>) -> Traced<Dir> {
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
