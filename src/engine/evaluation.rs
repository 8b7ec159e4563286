//! Evaluates expressions that have a single value.

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Result, Span, quoted};
use crate::grid::{Cell, Dir, Geometry, Kind, Tile};
use crate::model::{Expr, Op, Operator, Value};

use super::{Frame, Position, Puzzle};

/// An evaluation may take this many steps, and `STEPS_PER_CELL` more for each cell of the board.
const STEPS: u64 = 10_000_000;
const STEPS_PER_CELL: u64 = 16;

/// All that an expression can see.
pub struct Scope<'a> {
    pub puzzle: &'a Puzzle,
    pub position: &'a Position,
    pub frame: &'a mut Frame,
}

/// Defines evaluators for the types that lowering has already checked.
macro_rules! typed {
    ($($name:ident: $variant:ident -> $ty:ty),*) => {$(
        #[inline(always)]
        pub fn $name(&mut self, expr: &Expr) -> Result<$ty> {
            match expr.op {
                Op::Const(Value::$variant(value)) => Ok(value),
                Op::Local(slot) if let Value::$variant(value) = self.frame.value(slot) => Ok(value),
                _ => match self.compute(expr)? {
                    Value::$variant(value) => Ok(value),
                    _ => unreachable!("lowering checks types"),
                },
            }
        }
    )*};
}

impl<'a> Scope<'a> {
    typed!(number: Number -> i64, truth: Truth -> bool);
    typed!(any_cell: Cell -> Cell, dir: Dir -> Dir, tile: Tile -> Tile);

    /// Most of the cells that moves work out are `cell + dir`, which is given a short cut.
    #[inline(always)]
    pub fn cell(&mut self, expr: &Expr) -> Result<Cell> {
        if let (Op::Pure(Operator::Add), [from, step]) = (&expr.op, &*expr.args)
            && let (&Op::Local(from), &Op::Local(step)) = (&from.op, &step.op)
            && let (Value::Cell(from), Value::Dir(step)) =
                (self.frame.value(from), self.frame.value(step))
            && self.geometry().contains(from + step)
        {
            return Ok(from + step);
        }
        self.any_cell(expr)
    }

    #[inline]
    pub fn geometry(&self) -> Geometry {
        self.position.board.geometry()
    }

    #[inline]
    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        match expr.op {
            Op::Const(value) => Ok(value),
            Op::Local(slot) => Ok(self.frame.value(slot)),
            _ => self.compute(expr),
        }
    }

    fn compute(&mut self, expr: &Expr) -> Result<Value> {
        self.frame.steps += 1;
        let args = &*expr.args;
        Ok(match expr.op {
            Op::Pure(operator) => {
                let a = self.value(&args[0])?;
                let b = args.get(1).map_or(Ok(a), |arg| self.value(arg))?;
                match operator.apply(a, b).map_err(|fault| fault.at(&expr.span))? {
                    Value::Cell(cell) => Value::Cell(self.geometry().wrap(cell)),
                    value => value,
                }
            }
            Op::Input(input) => {
                self.puzzle.inputs[input].ok_or_else(|| not_yet_read(&expr.span))?
            }
            Op::Var(var) => {
                Value::Number(*self.position.vars.get(var).ok_or_else(|| not_yet_read(&expr.span))?)
            }
            Op::Rows => Value::Number(self.geometry().rows.into()),
            Op::Cols => Value::Number(self.geometry().cols.into()),
            Op::If => {
                let branch = self.branch(expr)?;
                self.value(branch)?
            }
            Op::Count => Value::Number(self.count(&args[0])? as i64),
            Op::Width => Value::Number(self.extent(&args[0], |cell| cell.col)?),
            Op::Height => Value::Number(self.extent(&args[0], |cell| cell.row)?),
            Op::TileAt => {
                let cell = self.cell(&args[0])?;
                Value::Tile(
                    self.position.board.tile(cell).ok_or_else(|| off_board(cell, &args[0].span))?,
                )
            }
            Op::Member(kind) => Value::Tile(self.member(kind, &args[0])?),
            _ => Value::Truth(self.condition(expr)?),
        })
    }

    fn condition(&mut self, expr: &Expr) -> Result<bool> {
        let args = &*expr.args;
        Ok(match expr.op {
            Op::And => self.truth(&args[0])? && self.truth(&args[1])?,
            Op::Or => self.truth(&args[0])? || self.truth(&args[1])?,
            Op::Some => self.count(&args[0])? > 0,
            Op::Is => {
                let value = self.value(&args[0])?;
                self.is(value, &args[1])?
            }
            Op::All(slot) => {
                for member in self.collection(&args[0])?.iter(self.geometry()) {
                    self.charge(1, &expr.span)?;
                    let depth = self.frame.depth();
                    self.frame.bind(slot, member);
                    let holds = self.truth(&args[1])?;
                    self.frame.unwind(depth);
                    if !holds {
                        return Ok(false);
                    }
                }
                true
            }
            Op::Connected => self.connected(args)?,
            Op::Matches(grid) => {
                self.charge(self.geometry().area() / 16, &expr.span)?;
                self.grid(grid, &expr.span)? == self.position.board.tiles()
            }
            _ => unreachable!("lowering checks types"),
        })
    }

    /// The branch that an `if` takes.
    pub(super) fn branch<'e>(&mut self, choice: &'e Expr) -> Result<&'e Expr> {
        Ok(&choice.args[if self.truth(&choice.args[0])? { 1 } else { 2 }])
    }

    pub fn grid(&self, grid: usize, span: &Span) -> Result<&'a [Tile]> {
        self.puzzle.grid(grid, span)
    }

    fn member(&mut self, kind: Kind, value: &Expr) -> Result<Tile> {
        let (number, values) = (self.number(value)?, self.values(kind)?);
        if values.contains(&number) {
            return Ok(Tile::new(kind, number));
        }
        Err(self.puzzle.model.kind(kind).no_member(number, &value.span, &values))
    }

    fn extent(&mut self, set: &Expr, coordinate: fn(Cell) -> i32) -> Result<i64> {
        let geometry = self.geometry();
        let ends = self
            .cells(set)?
            .iter()
            .map(|index| coordinate(geometry.cell(index)))
            .minmax()
            .into_option();
        Ok(ends.map_or(0, |(low, high)| i64::from(high - low + 1)))
    }

    /// Counts work, and fails once there has been too much.
    #[inline]
    pub fn charge(&mut self, steps: usize, span: &Span) -> Result<()> {
        self.frame.steps += steps as u64;
        if self.frame.steps <= self.frame.next_payment { Ok(()) } else { self.pay(span) }
    }

    #[cold]
    fn pay(&mut self, span: &Span) -> Result<()> {
        let message = match self.frame.pay(STEPS + STEPS_PER_CELL * self.geometry().area() as u64) {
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
