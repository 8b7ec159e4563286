use itertools::Either;
use smallvec::SmallVec;

use crate::grid::CellSet;

/// The value of a set, by cell number. A few cells are listed, so that a move costs what it
/// touches and not the board's area.
#[derive(Clone, Debug)]
pub enum Selection {
    /// Rising.
    Few(SmallVec<[usize; 8]>),
    Many(CellSet),
}

impl Selection {
    pub fn contains(&self, index: usize) -> bool {
        match self {
            Self::Few(list) => list.binary_search(&index).is_ok(),
            Self::Many(set) => set.contains(index),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Few(list) => list.len(),
            Self::Many(set) => set.len(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        match self {
            Self::Few(list) => Either::Left(list.iter().copied()),
            Self::Many(set) => Either::Right(set.iter()),
        }
    }

    pub fn into_set(self, area: usize) -> CellSet {
        match self {
            Self::Few(list) => CellSet::of(area, list),
            Self::Many(set) => set,
        }
    }

    pub fn union(self, other: Self, area: usize) -> Self {
        match (self, other) {
            (Self::Few(a), Self::Few(b)) => a.into_iter().chain(b).collect(),
            (a, b) => Self::Many(a.into_set(area).union(&b.into_set(area))),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        match (self, other) {
            (Self::Many(a), Self::Many(b)) => Self::Many(a.intersection(&b)),
            (Self::Few(list), other) | (other, Self::Few(list)) => {
                Self::Few(list.into_iter().filter(|&index| other.contains(index)).collect())
            }
        }
    }
}

impl FromIterator<usize> for Selection {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut list: SmallVec<_> = indices.into_iter().collect();
        if list.len() > 1 {
            list.sort_unstable();
            list.dedup();
        }
        Self::Few(list)
    }
}
