//! The walk that the partial evaluator, the tracer and the SAT encoder share. Cells, directions, tiles and
//! lists of those mean the same whether the board is known or not.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::engine::{Collection, Indices, Puzzle, checked};
use crate::grid::{Cell, Dir, Tile};
use crate::model::{Slot, Type, Value, arithmetic};

use super::{Choice, Expr, Op, mistyped};

/// The engine would report a mistake in the spec here.
pub struct Undefined;

pub trait Scalars<'p> {
    type Error: From<Undefined>;

    fn puzzle(&self) -> &'p Puzzle;

    /// Counts work, and fails once there has been too much.
    fn charge(&mut self, steps: usize) -> Result<(), Self::Error>;

    /// The value of a local name for a single value.
    fn local(&self, slot: Slot) -> Value;

    fn number(&mut self, number: &Expr) -> Result<i64, Self::Error>;

    fn truth(&mut self, condition: &Expr) -> Result<bool, Self::Error>;

    fn tile_at(&mut self, cell: &Expr) -> Result<Tile, Self::Error>;

    fn difference(&mut self, to: &Expr, from: &Expr) -> Result<Dir, Self::Error> {
        Ok(self.cell(to)? - self.cell(from)?)
    }

    /// The branch that an `if` takes.
    fn branch<'e>(&mut self, choice: &'e Choice) -> Result<&'e Expr, Self::Error> {
        Ok(if self.truth(&choice.test)? { &choice.then } else { &choice.otherwise })
    }

    fn scalar(&mut self, expr: &Expr) -> Result<Value, Self::Error> {
        let value = match expr.op() {
            Op::Const(value) => *value,
            _ if expr.ty() == Type::Number => Value::Number(self.number(expr)?),
            _ if expr.ty() == Type::Truth => Value::Truth(self.truth(expr)?),
            Op::Local(slot, _) => self.local(*slot),
            Op::If(choice) => self.branch(choice).and_then(|it| self.scalar(it))?,
            Op::Fault(_) => return Err(Undefined.into()),
            Op::At { row, col } => {
                let cell = defined(arithmetic::at(self.number(row)?, self.number(col)?))?;
                Value::Cell(self.puzzle().geometry().wrap(cell))
            }
            Op::Shift { cell, dir } => {
                let cell = defined(arithmetic::shift(self.cell(cell)?, self.dir(dir)?))?;
                Value::Cell(self.puzzle().geometry().wrap(cell))
            }
            Op::Step { rows, cols } => {
                Value::Dir(defined(arithmetic::step(self.number(rows)?, self.number(cols)?))?)
            }
            Op::Difference { to, from } => {
                Value::Dir(defined(arithmetic::near(self.difference(to, from)?))?)
            }
            Op::Sum(left, right) => {
                Value::Dir(defined(arithmetic::near(self.dir(left)? + self.dir(right)?))?)
            }
            Op::Scale { dir, operator, by } => {
                Value::Dir(defined(operator.scale(self.dir(dir)?, self.number(by)?))?)
            }
            Op::TileAt(cell) => Value::Tile(self.tile_at(cell)?),
            Op::Member { kind, value } => Value::Tile(Tile::new(*kind, self.number(value)?)),
            _ => mistyped(expr),
        };
        Ok(value)
    }

    #[inline]
    fn cell(&mut self, cell: &Expr) -> Result<Cell, Self::Error> {
        Ok(checked(self.scalar(cell)?.as_cell()))
    }

    #[inline]
    fn dir(&mut self, dir: &Expr) -> Result<Dir, Self::Error> {
        Ok(checked(self.scalar(dir)?.as_dir()))
    }

    #[inline]
    fn tile(&mut self, tile: &Expr) -> Result<Tile, Self::Error> {
        Ok(checked(self.scalar(tile)?.as_tile()))
    }

    /// Directions or tiles, rising.
    fn list(&mut self, list: &Expr) -> Result<SmallVec<[Value; 8]>, Self::Error> {
        let mut values = SmallVec::new();
        match list.op() {
            Op::ConstList(_, constants) => values.extend_from_slice(constants),
            Op::GuardedList(_, items) => {
                for (guard, value) in items {
                    if self.truth(guard)? {
                        values.push(self.scalar(value)?);
                    }
                }
                values.sort_unstable();
                values.dedup();
            }
            _ => return Err(Undefined.into()),
        }
        self.charge(values.len() / 4).map(|()| values)
    }

    /// In reading order.
    fn dirs(&mut self, dirs: &Expr) -> Result<SmallVec<[Dir; 8]>, Self::Error> {
        Ok(self.list(dirs)?.into_iter().filter_map(Value::as_dir).collect())
    }

    fn range(&mut self, range: &Expr) -> Result<RangeInclusive<i64>, Self::Error> {
        let Op::Range { low, high } = range.op() else { mistyped(range) };
        Ok(self.number(low)?..=self.number(high)?)
    }

    /// The members of a domain that has no cells in it.
    fn plain_members(&mut self, domain: &Expr) -> Result<Collection, Self::Error> {
        Ok(match domain.ty() {
            Type::Range => Collection::Range(self.range(domain)?),
            _ => Collection::Values(self.list(domain)?),
        })
    }

    /// Whether a value is in such a domain.
    fn is_among(&mut self, value: Value, domain: &Expr) -> Result<bool, Self::Error> {
        Ok(match (value, domain.constant_list()) {
            (Value::Number(number), _) => self.range(domain)?.contains(&number),
            (_, Some(values)) => values.binary_search(&value).is_ok(),
            _ => self.list(domain)?.contains(&value),
        })
    }

    /// The numbers that were read for an entry of the input.
    fn entry(&mut self, input: usize, indices: &[Expr]) -> Result<&'p [i64], Self::Error> {
        let indices = indices.iter().map(|index| self.number(index));
        let key = (input, indices.collect::<Result<Indices, _>>()?);
        Ok(self.puzzle().entries.get(&key).ok_or(Undefined)?)
    }

    fn entry_number(&mut self, entry: &Expr) -> Result<i64, Self::Error> {
        let Op::Entry { input, indices, reading: Some(reading) } = entry.op() else {
            mistyped(entry)
        };
        Ok(defined(reading.of(self.entry(*input, indices)?))?)
    }
}

pub(super) fn defined<T, E>(result: Result<T, E>) -> Result<T, Undefined> {
    result.map_err(|_| Undefined)
}
