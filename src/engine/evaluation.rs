//! Evaluates numbers, conditions and cells on a known board.

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Result, Span, quoted};
use crate::grid::{Axis, Cell, Geometry, Tile};
use crate::model::{
    Arithmetic, Cells, Condition, Domain, Expr, Fault, MarkId, Number, OneCell, OneDir, Scalar,
    Slot, Value, arithmetic,
};

use super::checked;
use super::{Collection, Frame, Indices, Position, Puzzle};

/// An evaluation may take this many steps, and `STEPS_PER_CELL` more for each cell of the board.
const STEPS: u64 = 10_000_000;
const STEPS_PER_CELL: u64 = 16;
/// It may also take one for each pair of cells, up to so many pairs. That allows a flood for each cell of 100×100.
const MOST_PAIRS: u64 = 50_000_000;
/// So many cells are compared with a grid in one step.
const CELLS_MATCHED_PER_STEP: usize = 16;

/// All that an expression can see.
pub struct Scope<'a> {
    pub puzzle: &'a Puzzle,
    pub position: &'a Position,
    pub frame: &'a mut Frame,
}

impl<'a> Scope<'a> {
    /// Counts work, and fails once there has been too much.
    #[inline]
    pub fn charge(&mut self, steps: usize, span: &Span) -> Result<()> {
        self.frame.steps += steps as u64;
        if self.frame.steps <= self.frame.next_payment { Ok(()) } else { self.pay(span) }
    }

    #[inline(always)]
    pub fn local(&self, slot: Slot) -> Value {
        self.frame.value(slot)
    }

    pub fn snapshot(&self, slot: Slot) -> &Collection {
        self.frame.collection(slot)
    }

    #[inline(always)]
    pub fn number(&mut self, number: &Expr<Number>) -> Result<i64> {
        number.constant().map_or_else(|| self.any_number(number), Ok)
    }

    #[inline(always)]
    pub fn truth(&mut self, condition: &Expr<Condition>) -> Result<bool> {
        condition.constant().map_or_else(|| self.any_truth(condition), Ok)
    }

    #[inline]
    pub fn tile_at(&mut self, place: &Expr<OneCell>) -> Result<Tile> {
        let cell = self.cell(place)?;
        self.position.board.tile(cell).ok_or_else(|| off_board(cell, &place.span))
    }

    #[inline]
    pub fn geometry(&self) -> Geometry {
        self.position.board.geometry()
    }

    /// The most steps in one evaluation on a board.
    pub fn most_steps(geometry: Geometry) -> u64 {
        let area = geometry.area() as u64;
        STEPS + STEPS_PER_CELL * area + (area * area / 2).min(MOST_PAIRS)
    }

    #[inline]
    pub fn value(&mut self, scalar: &Scalar) -> Result<Value> {
        match scalar {
            Scalar::Number(number) => self.number(number).map(Value::Number),
            Scalar::Truth(condition) => self.truth(condition).map(Value::Truth),
            Scalar::Cell(cell) => self.cell(cell).map(Value::Cell),
            Scalar::Dir(dir) => self.dir(dir).map(Value::Dir),
            Scalar::Tile(tile) => self.tile(tile).map(Value::Tile),
        }
    }

    pub fn collection(&mut self, domain: &Domain) -> Result<Collection> {
        Ok(match domain {
            Domain::Cells(set) => Collection::Cells(self.cells(set)?),
            Domain::Dirs(dirs) => {
                Collection::Values(self.dirs(dirs)?.into_iter().map(Value::Dir).collect())
            }
            Domain::Tiles(tiles) => {
                Collection::Values(self.tiles(tiles)?.into_iter().map(Value::Tile).collect())
            }
            Domain::Range(range) => Collection::Range(self.range(range)?),
            Domain::Sets(sets) => Collection::Sets(self.sets(sets)?),
        })
    }

    /// Whether a value is in a domain of its type.
    #[inline(always)]
    pub fn is(&mut self, value: Value, domain: &Domain) -> Result<bool> {
        Ok(match domain {
            Domain::Cells(set) => self.contains(set, checked(value.as_cell()))?,
            Domain::Dirs(dirs) if let Some(dirs) = dirs.constant() => {
                dirs.contains(&checked(value.as_dir()))
            }
            Domain::Dirs(dirs) => self.dirs(dirs)?.contains(&checked(value.as_dir())),
            Domain::Tiles(tiles) => self.tiles(tiles)?.contains(&checked(value.as_tile())),
            Domain::Range(range) => self.range(range)?.contains(&checked(value.as_number())),
            Domain::Sets(_) => checked(None),
        })
    }

    fn any_number(&mut self, expr: &Expr<Number>) -> Result<i64> {
        self.frame.steps += 1;
        let unread = || not_yet_read(&expr.span);
        let number = match expr.form() {
            Number::Const(number) => Ok(*number),
            Number::Local(slot) => Ok(checked(self.local(*slot).as_number())),
            Number::If(choice) => return self.branch(choice).and_then(|it| self.number(it)),
            Number::Input(input) => {
                Ok(checked(self.puzzle.inputs[*input].ok_or_else(unread)?.as_number()))
            }
            Number::Entry { entry, reading } => reading.of(self.entry(entry, &expr.span)?),
            Number::Var(var) => Ok(*self.position.vars.get(*var).ok_or_else(unread)?),
            Number::Side(axis) => Ok(self.geometry().side(*axis).into()),
            Number::Binary { operator, left, right } => {
                operator.apply(self.number(left)?, self.number(right)?)
            }
            Number::Negate { number } => Arithmetic::Subtract.apply(0, self.number(number)?),
            Number::Abs { number } => self.number(number)?.checked_abs().ok_or(Fault::Overflow),
            Number::Coordinate { axis, cell } => Ok(self.cell(cell)?.along(*axis).into()),
            Number::Component { axis, dir } => Ok(self.dir(dir)?.along(*axis).into()),
            Number::ValueOf { tile } => Ok(self.tile(tile)?.value()),
            Number::Count { set } => Ok(self.count(set)? as i64),
            Number::Extent { axis, set } => Ok(self.extent(set, *axis)?),
            Number::Marked { mark, cell } => Ok(self.mark_value(*mark, cell, &expr.span)?),
            Number::Run { origin, dir, set } => Ok(self.run(origin, dir, set)?),
            Number::Fold { operator, slot, domain, body } => {
                self.fold(*operator, *slot, domain, body, &expr.span)?.ok_or(Fault::NoMembers)
            }
        };
        number.map_err(|fault| fault.at(&expr.span))
    }

    fn mark_value(&mut self, mark: MarkId, cell: &Expr<OneCell>, span: &Span) -> Result<i64> {
        let cell = self.cell(cell)?;
        let value =
            self.geometry().index(cell).and_then(|it| self.position.marks[mark.index].get(it));
        value.ok_or_else(|| self.puzzle.model.marks[mark.index].missing(cell, span))
    }

    fn run(
        &mut self,
        origin: &Expr<OneCell>,
        dir: &Expr<OneDir>,
        set: &Expr<Cells>,
    ) -> Result<i64> {
        let (origin, dir, mut length) = (self.cell(origin)?, self.dir(dir)?, 0);
        for cell in [origin].into_iter().chain(self.geometry().ray(origin, dir)) {
            self.charge(1, &set.span)?;
            if !self.contains(set, cell)? {
                break;
            }
            length += 1;
        }
        Ok(length)
    }

    fn fold(
        &mut self,
        operator: Arithmetic,
        slot: Slot,
        domain: &Domain,
        body: &Expr<Number>,
        span: &Span,
    ) -> Result<Option<i64>> {
        let mut result = operator.identity();
        let members = self.collection(domain)?;
        for member in members.iter(self.geometry()) {
            self.charge(1, &body.span)?;
            self.frame.bind_member(slot, &members, member);
            result =
                Some(operator.fold(result, self.number(body)?).map_err(|fault| fault.at(span))?);
        }
        Ok(result)
    }

    fn any_truth(&mut self, expr: &Expr<Condition>) -> Result<bool> {
        self.frame.steps += 1;
        Ok(match expr.form() {
            Condition::Const(holds) => *holds,
            Condition::Local(slot) => self.local(*slot) == Value::Truth(true),
            Condition::If(choice) => self.branch(choice).and_then(|it| self.truth(it))?,
            Condition::Not { condition } => !self.truth(condition)?,
            Condition::And { left, right } => self.truth(left)? && self.truth(right)?,
            Condition::Or { left, right } => self.truth(left)? || self.truth(right)?,
            Condition::Less { left, right } => self.number(left)? < self.number(right)?,
            Condition::Equal { left: Scalar::Number(left), right: Scalar::Number(right) } => {
                self.number(left)? == self.number(right)?
            }
            Condition::Equal { left, right } => self.value(left)? == self.value(right)?,
            Condition::KindIn { tile, kinds } => kinds.contains(self.tile(tile)?.kind()),
            Condition::Is { value, domain } => {
                self.value(value).and_then(|it| self.is(it, domain))?
            }
            Condition::Some { set } => self.count(set)? > 0,
            Condition::All { slot, domain, body } => self.all(*slot, domain, body, &expr.span)?,
            Condition::Connected { start, end, through, dirs } => {
                self.connected([start, end, through], dirs)?
            }
            Condition::Matches { grid } => {
                self.charge(self.geometry().area() / CELLS_MATCHED_PER_STEP, &expr.span)?;
                self.grid(*grid, &expr.span)? == self.position.board.tiles()
            }
            Condition::Distinct { set } => self.repeats(set)?.is_empty(),
            Condition::OnePiece { set, dirs } => self.strays(set, dirs)?.is_empty(),
            Condition::JoinedEdges { planes } => self.stray_edges(planes)?.is_empty(),
            Condition::SameList { left, right } => self.list(left)? == self.list(right)?,
        })
    }

    fn all(
        &mut self,
        slot: Slot,
        domain: &Domain,
        body: &Expr<Condition>,
        span: &Span,
    ) -> Result<bool> {
        let members = self.collection(domain)?;
        for member in members.iter(self.geometry()) {
            self.charge(1, span)?;
            self.frame.bind_member(slot, &members, member);
            if !self.truth(body)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Most of the cells that moves work out are a name, or one step from it.
    #[inline(always)]
    pub fn cell(&mut self, expr: &Expr<OneCell>) -> Result<Cell> {
        if let OneCell::Local(slot) = expr.form() {
            return Ok(checked(self.local(*slot).as_cell()));
        }
        self.any_cell(expr)
    }

    fn any_cell(&mut self, expr: &Expr<OneCell>) -> Result<Cell> {
        self.frame.steps += 1;
        let cell = match expr.form() {
            OneCell::Local(_) => return self.cell(expr),
            OneCell::If(choice) => return self.branch(choice).and_then(|it| self.cell(it)),
            OneCell::Input(input) => {
                let value = self.puzzle.inputs[*input].ok_or_else(|| not_yet_read(&expr.span))?;
                return Ok(checked(value.as_cell()));
            }
            OneCell::At { row, col } => arithmetic::at(self.number(row)?, self.number(col)?),
            OneCell::Shift { cell, dir } => arithmetic::shift(self.cell(cell)?, self.dir(dir)?),
        };
        Ok(self.geometry().wrap(cell.map_err(|fault| fault.at(&expr.span))?))
    }

    pub fn grid(&self, grid: usize, span: &Span) -> Result<&'a [Tile]> {
        self.puzzle.grid(grid, span)
    }

    fn extent(&mut self, set: &Expr<Cells>, axis: Axis) -> Result<i64> {
        let (geometry, cells) = (self.geometry(), self.cells(set)?);
        self.charge(cells.len() / 4, &set.span)?;
        let ends = cells.iter().map(|index| geometry.cell(index).along(axis)).minmax();
        Ok(ends.into_option().map_or(0, |(low, high)| i64::from(high - low + 1)))
    }

    #[cold]
    pub(super) fn pay(&mut self, span: &Span) -> Result<()> {
        let message = match self.frame.pay(Self::most_steps(self.geometry())) {
            Ok(true) => return Ok(()),
            Ok(false) => "this takes too many steps to evaluate".into(),
            // Whoever gave the meter sees that it has stopped, and reports that instead.
            Err(what) => what.to_string(),
        };
        Err(Diagnostic::error(Code::TooLarge, message)
            .label(span, "stopped here")
            .help("loop over smaller sets, or use set operators in place of loops"))
    }
}

impl Puzzle {
    pub(super) fn entry(&self, input: usize, indices: Indices, span: &Span) -> Result<&[i64]> {
        let key = (input, indices);
        self.entries.get(&key).map(Vec::as_slice).ok_or_else(|| {
            if key.1.is_empty() {
                return not_yet_read(span);
            }
            let name = self.model.input_name(input, &key.1);
            Diagnostic::error(Code::NotYetRead, format!("{} has not been read", quoted(&name)))
                .label(span, "it is needed here")
                .help("read it in `input`, or keep to the indices that are read there")
        })
    }

    pub(super) fn grid(&self, grid: usize, span: &Span) -> Result<&[Tile]> {
        self.grids[grid].as_deref().ok_or_else(|| not_yet_read(span))
    }
}

#[cold]
fn not_yet_read(span: &Span) -> Diagnostic {
    Diagnostic::error(
        Code::NotYetRead,
        format!("{} needs something that has not been read", quoted(span.text())),
    )
    .label(span, "it has no value yet")
    .help("in `input`, read it before this is needed")
}

#[cold]
fn off_board(cell: Cell, span: &Span) -> Diagnostic {
    Diagnostic::error(Code::OffBoard, format!("{cell} is off the board, and holds no tile"))
        .label(span, format!("this is {cell}"))
        .help(format!(
            "ask first: `{} is cells and …`",
            if span.text().len() < 30 { span.text() } else { "cell" }
        ))
}
