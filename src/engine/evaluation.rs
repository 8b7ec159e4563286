//! Evaluates expressions whose value is not a set of cells.

use std::ops::RangeInclusive;

use itertools::{Either, Itertools};
use smallvec::{SmallVec, smallvec};

use crate::diagnostic::{Code, Diagnostic, Result, Span, quoted};
use crate::grid::{Cell, Dir, Geometry, Kind, Tile};
use crate::model::{Expr, Members, Op, Operator, Type, Value};

use super::frame::Collection;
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

    /// Whether a value is in a collection.
    #[inline(always)]
    pub fn is(&mut self, value: Value, collection: &Expr) -> Result<bool> {
        match (value, &collection.op) {
            (Value::Cell(cell), _) => self.contains(collection, cell),
            (Value::Dir(dir), Op::Directions(dirs)) => Ok(dirs.contains(&dir)),
            (Value::Number(number), _) => Ok(self.range(collection)?.contains(&number)),
            _ => Ok(self.list(collection)?.contains(&value)),
        }
    }

    pub fn collection(&mut self, expr: &Expr) -> Result<Collection> {
        Ok(match expr.ty {
            Type::Cells => Collection::Cells(self.cells(expr)?),
            Type::Range => Collection::Range(self.range(expr)?),
            _ => Collection::Values(self.list(expr)?),
        })
    }

    pub fn range(&mut self, expr: &Expr) -> Result<RangeInclusive<i64>> {
        match expr.op {
            Op::Range => Ok(self.number(&expr.args[0])?..=self.number(&expr.args[1])?),
            Op::Local(slot) if let Collection::Range(range) = self.frame.collection(slot) => {
                Ok(range.clone())
            }
            _ => self.branch(expr).and_then(|branch| self.range(branch)),
        }
    }

    pub fn dirs(&mut self, expr: &Expr) -> Result<SmallVec<[Dir; 8]>> {
        let dirs = self.list(expr)?.into_iter();
        Ok(dirs
            .filter_map(|value| if let Value::Dir(dir) = value { Some(dir) } else { None })
            .collect())
    }

    /// A set of directions or of tiles, in order.
    fn list(&mut self, expr: &Expr) -> Result<SmallVec<[Value; 8]>> {
        let args = &*expr.args;
        let mut list: SmallVec<_> = match &expr.op {
            Op::Directions(dirs) => return Ok(dirs.iter().copied().map(Value::Dir).collect()),
            Op::Local(slot) => self.frame.collection(*slot).iter(self.geometry()).collect(),
            Op::Single => smallvec![self.value(&args[0])?],
            Op::Symmetric => self.dir(&args[0])?.images().map(Value::Dir).into(),
            Op::Union => self.list(&args[0])?.into_iter().chain(self.list(&args[1])?).collect(),
            Op::Intersection => {
                let other = self.list(&args[1])?;
                self.list(&args[0])?
                    .into_iter()
                    .filter(|value| other.binary_search(value).is_ok())
                    .collect()
            }
            Op::Pure(operator) => {
                let b = args.get(1).map(|arg| self.value(arg)).transpose()?;
                let each =
                    self.list(&args[0])?.into_iter().map(|a| operator.apply(a, b.unwrap_or(a)));
                each.collect::<Result<_, _>>().map_err(|fault| fault.at(&expr.span))?
            }
            Op::Tiles(kinds) => {
                let members = |kind| {
                    Ok(self.values(kind)?.map(move |value| Value::Tile(Tile::new(kind, value))))
                };
                kinds.iter().map(members).flatten_ok().collect::<Result<_>>()?
            }
            _ => self.branch(expr).and_then(|branch| self.list(branch))?,
        };
        self.charge(list.len(), &expr.span)?;
        list.sort_unstable();
        list.dedup();
        Ok(list)
    }

    /// The values of the tiles of a kind.
    pub fn values(&mut self, kind: Kind) -> Result<RangeInclusive<i64>> {
        let range = match &self.puzzle.model.kind(kind).members {
            Members::One(tile) => return Ok(tile.value()..=tile.value()),
            Members::Letters(range) | Members::Numbers(range) => range,
        };
        let values = self.range(range)?;
        if values.is_empty()
            || Tile::VALUES.contains(values.start()) && Tile::VALUES.contains(values.end())
        {
            return Ok(values);
        }
        let error = Diagnostic::error(
            Code::TooLarge,
            format!("a family's values lie within {:?}", Tile::VALUES),
        );
        Err(error
            .label(&range.span, format!("this is {}..{}", values.start(), values.end()))
            .help("use a smaller range"))
    }

    fn member(&mut self, kind: Kind, value: &Expr) -> Result<Tile> {
        let (number, values) = (self.number(value)?, self.values(kind)?);
        if values.contains(&number) {
            return Ok(Tile::new(kind, number));
        }
        let family = quoted(self.puzzle.model.kind(kind).name.text());
        let error =
            Diagnostic::error(Code::OutOfRange, format!("{family} has no tile of value {number}"));
        Err(error.label(&value.span, format!("this is {number}")).help(format!(
            "its values are {}..{}",
            values.start(),
            values.end()
        )))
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
        if self.frame.steps <= STEPS
            || self.frame.steps <= STEPS + STEPS_PER_CELL * self.geometry().area() as u64
        {
            return Ok(());
        }
        let error = Diagnostic::error(Code::TooLarge, "this takes too many steps to evaluate");
        Err(error
            .label(span, "stopped here")
            .help("loop over smaller sets, or use set operators in place of loops"))
    }
}

impl Puzzle {
    pub(super) fn grid(&self, grid: usize, span: &Span) -> Result<&[Tile]> {
        self.grids[grid].as_deref().ok_or_else(|| not_yet_read(span))
    }
}

impl Collection {
    pub fn iter(&self, geometry: Geometry) -> impl Iterator<Item = Value> + '_ {
        match self {
            Self::Cells(cells) => {
                Either::Left(cells.iter().map(move |index| Value::Cell(geometry.cell(index))))
            }
            Self::Range(range) => Either::Right(Either::Left(range.clone().map(Value::Number))),
            Self::Values(values) => Either::Right(Either::Right(values.iter().copied())),
        }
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
