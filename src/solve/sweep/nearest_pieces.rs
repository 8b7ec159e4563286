use crate::analysis::{Edit, Layout, Symbol};
use crate::solve::mix;

use super::Ranking;

/// How many pieces of each kind count as guards of the focus: one for each of its sides.
pub const GUARDS: usize = 4;
/// A piece's key is its distance above its cell, so that both sort together. No board that a beam
/// takes has more cells than these bits hold.
const CELL_BITS: u32 = 16;

/// The pieces of one kind that are nearest the focus, in the position being expanded.
pub struct NearestPieces {
    symbol: Symbol,
    cells: Vec<u32>,
    /// The rank of the focus, and its guards.
    focus: usize,
    guards: Guards,
}

#[derive(Clone, Copy, Default)]
pub struct Guards {
    /// The sum of their distances to the focus.
    pub distance: u32,
    /// A hash of where they stand.
    pub signature: u64,
}

impl NearestPieces {
    pub fn new(symbol: Symbol) -> Self {
        Self { symbol, cells: Vec::new(), focus: 0, guards: Guards::default() }
    }

    /// Picks at most `size` pieces, and hides the others from the matcher: among hundreds of
    /// pieces, the swaps alone would swamp the beam.
    pub fn pick(&mut self, layout: &mut Layout, ranking: &Ranking, focus: usize, size: usize) {
        layout.cells(self.symbol).clone_into(&mut self.cells);
        if self.cells.len() > size {
            self.cells
                .select_nth_unstable_by_key(size, |&index| (ranking.distance(index, focus), index));
            self.cells.truncate(size);
            layout.narrow(self.symbol, |index| self.cells.contains(index));
        }
        (self.focus, self.guards) = (focus, self.nearest(&[], ranking, focus));
    }

    #[inline]
    pub fn guards_after(&self, edits: &[Edit], ranking: &Ranking, focus: usize) -> Guards {
        let is_moved = edits.iter().any(|edit| edit.old == self.symbol || edit.new == self.symbol);
        if is_moved || focus != self.focus {
            self.nearest(edits, ranking, focus)
        } else {
            self.guards
        }
    }

    #[inline]
    fn nearest(&self, edits: &[Edit], ranking: &Ranking, focus: usize) -> Guards {
        let mut nearest = [u32::MAX; GUARDS];
        let mut offer = |index: u32| {
            let mut key = ranking.distance(index, focus) << CELL_BITS | index;
            for kept in &mut nearest {
                (*kept, key) = (key.min(*kept), key.max(*kept));
            }
        };
        self.cells
            .iter()
            .filter(|&&index| edits.iter().all(|edit| edit.index != index))
            .for_each(|&index| offer(index));
        edits.iter().filter(|edit| edit.new == self.symbol).for_each(|edit| offer(edit.index));
        let [a, b, c, d] = nearest.map(u64::from);
        Guards {
            distance: nearest
                .iter()
                .map(|&key| if key == u32::MAX { 0 } else { key >> CELL_BITS })
                .sum(),
            signature: mix(mix(a << 32 | b) ^ (c << 32 | d) ^ u64::from(self.symbol) << 8)
                .rotate_left(self.symbol.into()),
        }
    }
}
