//! What has been tried from cheaper positions, and so need not be tried again. Each entry is for the positions that
//! differ only in the cell of their lone piece, and is known by their rank less that cell.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use crate::grid::CellSet;
use crate::model::ActionId;

use super::ranks::Rank;

const BYTES_PER_ENTRY: usize = 128;

pub type MarkValues = SmallVec<[Option<i64>; 2]>;

#[derive(Default)]
pub struct Shortcuts {
    /// They hold only while positions are taken cheapest first.
    pub are_on: bool,
    /// Each [hub](super::hub) with the values of its marks.
    hubs: FxHashSet<(Rank, ActionId, MarkValues)>,
    /// By a slide and its packed direction: the cells that it has passed.
    tracks: IndexMap<(Rank, ActionId, i64), CellSet, FxBuildHasher>,
}

impl Shortcuts {
    /// Returns whether the hub is new.
    pub fn enter_hub(&mut self, rank: Rank, action: ActionId, values: MarkValues) -> bool {
        self.hubs.insert((rank, action, values))
    }

    /// The number of a slide's track.
    #[inline]
    pub fn track(&mut self, key: (Rank, ActionId, i64), area: usize) -> usize {
        let entry = self.tracks.entry(key);
        let number = entry.index();
        entry.or_insert_with(|| CellSet::empty(area));
        number
    }

    /// Returns whether the cell is new to the track.
    #[inline]
    pub fn pass(&mut self, track: usize, index: usize) -> bool {
        self.tracks[track].insert(index)
    }

    pub fn bytes(&self, area: usize) -> usize {
        BYTES_PER_ENTRY * self.hubs.len() + (BYTES_PER_ENTRY + area / 8) * self.tracks.len()
    }
}
