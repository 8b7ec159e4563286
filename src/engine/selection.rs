use itertools::{Either, Itertools};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::grid::{Board, CellSet, Dir, Geometry, KindSet, Marks, Translation};
use crate::sorting::Ordered;

/// An operation on whole sets covers so many cells in one step. So a kind with less than this share
/// of the board is quicker to list.
pub(super) const CELLS_PER_STEP: usize = 256;
/// The neighbours of fewer cells than this are listed, and not put in a set of the board's size.
const FEW_CELLS: usize = 64;

/// The value of a set, by cell number. A few cells are listed, so that a move costs what it
/// touches and not the board's area.
#[derive(Clone, Debug)]
pub enum Selection {
    /// Rising.
    Few(SmallVec<[usize; 8]>),
    Many(CellSet),
}

impl Selection {
    #[inline]
    pub(super) fn listed(mut list: SmallVec<[usize; 8]>) -> Self {
        if !list.is_sorted_by(|a, b| a < b) {
            list.sort_unstable();
            list.dedup();
        }
        Self::Few(list)
    }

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

    /// The steps of one pass over it.
    pub fn work(&self) -> usize {
        match self {
            Self::Few(list) => 1 + list.len(),
            Self::Many(set) => 1 + u64::BITS as usize * set.words().len() / CELLS_PER_STEP,
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Few(list) => size_of_val(&list[..]),
            Self::Many(set) => size_of_val(set.words()),
        }
    }

    /// A set for each value that a mark has, rising.
    pub fn by_value(marks: &Marks) -> Vec<Self> {
        let values = marks.iter().map(|(_, value)| value).ordered().dedup();
        values.map(|value| Self::Few(marks.with_value(value).into())).collect()
    }

    /// A set for each tile of these kinds that a board has, rising.
    pub fn by_tile(board: &Board, kinds: KindSet) -> Vec<Self> {
        let tiles = board.tiles();
        let cells = board.find(kinds).ordered_by(|&index| tiles[index]).collect_vec();
        cells
            .chunk_by(|&a, &b| tiles[a] == tiles[b])
            .map(|alike| alike.iter().copied().collect())
            .collect()
    }

    /// Keeps the first of equal sets.
    pub fn without_repeats(mut sets: Vec<Self>) -> Vec<Self> {
        let mut seen = FxHashSet::default();
        sets.retain(|set| seen.insert(set.iter().collect_vec()));
        sets
    }

    /// The cells one step from its own.
    pub fn spread(self, geometry: Geometry, dirs: &[Dir]) -> Self {
        if self.len() < FEW_CELLS {
            let mut reached = SmallVec::new();
            self.iter().for_each(|index| {
                let cell = geometry.cell(index);
                dirs.iter()
                    .filter_map(|&dir| geometry.neighbour(cell, dir))
                    .for_each(|it| reached.push(it));
            });
            return Self::listed(reached);
        }
        let (cells, mut reached) =
            (self.into_set(geometry.area()), CellSet::empty(geometry.area()));
        for translation in dirs.iter().flat_map(|&dir| Translation::of(geometry, dir)) {
            reached.add_translated(&cells, &translation);
        }
        Self::Many(reached)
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
        Self::listed(indices.into_iter().collect())
    }
}
