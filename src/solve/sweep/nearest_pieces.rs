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
        let is_moved =
            || edits.iter().any(|edit| edit.old == self.symbol || edit.new == self.symbol);
        if focus != self.focus || self.cells.len() > GUARDS && is_moved() {
            return self.nearest(edits, ranking, focus);
        }
        // Every piece is a guard, or none has moved.
        edits.iter().fold(self.guards, |guards, edit| {
            let sign = i32::from(edit.new == self.symbol) - i32::from(edit.old == self.symbol);
            if sign == 0 {
                guards
            } else {
                self.with(guards, sign, edit.index, ranking.distance(edit.index, focus))
            }
        })
    }

    /// With one guard more, or for a sign of -1, one fewer.
    #[inline]
    fn with(&self, guards: Guards, sign: i32, index: u32, distance: u32) -> Guards {
        let signature = mix(u64::from(index) << Symbol::BITS | u64::from(self.symbol));
        Guards {
            distance: guards.distance.saturating_add_signed(sign * distance as i32),
            signature: guards.signature.wrapping_add(signature.wrapping_mul(sign as u64)),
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
        let keys = nearest.into_iter().filter(|&key| key != u32::MAX);
        keys.fold(Guards::default(), |guards, key| {
            self.with(guards, 1, key % (1 << CELL_BITS), key >> CELL_BITS)
        })
    }
}
