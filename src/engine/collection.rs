use std::ops::RangeInclusive;

use itertools::Either;
use smallvec::SmallVec;

use crate::grid::Geometry;
use crate::model::Value;

use super::Selection;

/// The members of a domain, or the snapshot of one.
#[derive(Clone, Debug)]
pub enum Collection {
    Cells(Selection),
    Range(RangeInclusive<i64>),
    /// Directions or tiles, in order.
    Values(SmallVec<[Value; 8]>),
    Sets(Vec<Selection>),
}

impl Collection {
    /// What it keeps on the heap.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Cells(cells) => cells.bytes(),
            Self::Range(_) => 0,
            Self::Values(values) => size_of_val(&values[..]),
            Self::Sets(sets) => sets.iter().map(|set| size_of::<Selection>() + set.bytes()).sum(),
        }
    }

    /// A set is no value, so its place stands for it. `Frame::bind_member` takes either.
    pub fn iter(&self, geometry: Geometry) -> impl Iterator<Item = Value> + '_ {
        match self {
            Self::Cells(cells) => {
                Either::Left(cells.iter().map(move |index| Value::Cell(geometry.cell(index))))
            }
            Self::Range(range) => Either::Right(Either::Left(range.clone().map(Value::Number))),
            Self::Sets(sets) => {
                Either::Right(Either::Left((0..=sets.len() as i64 - 1).map(Value::Number)))
            }
            Self::Values(values) => Either::Right(Either::Right(values.iter().copied())),
        }
    }
}
