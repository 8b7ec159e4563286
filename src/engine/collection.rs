//! Evaluates what can be gone through: ranges, and sets of cells, of directions and of tiles.

use std::ops::RangeInclusive;

use itertools::{Either, Itertools};
use smallvec::{SmallVec, smallvec};

use crate::diagnostic::Result;
use crate::grid::{Dir, Geometry, Kind, Tile};
use crate::model::{Expr, Op, Type, Value};

use super::Scope;
use super::cells::Cells;

/// The members of a domain, or the snapshot of one.
#[derive(Clone, Debug)]
pub enum Collection {
    Cells(Cells),
    Range(RangeInclusive<i64>),
    Values(SmallVec<[Value; 8]>),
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

impl Scope<'_> {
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
        Ok(self.list(expr)?.into_iter().filter_map(Value::as_dir).collect())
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
            Op::Intersection | Op::Except => {
                let (other, keeps_shared) = (self.list(&args[1])?, expr.op == Op::Intersection);
                self.list(&args[0])?
                    .into_iter()
                    .filter(|value| other.binary_search(value).is_ok() == keeps_shared)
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
        self.puzzle.model.kind(kind).values(|range| self.range(range))
    }
}
