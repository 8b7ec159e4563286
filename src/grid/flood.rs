//! Floods that go a word of cells at a time.

use super::cell_set::BLOCK;
use super::{CellSet, Dir, Geometry, Translation};

/// Spreading one word in so many directions is one step of work.
const DIRS_PER_STEP: usize = 4;

impl CellSet {
    /// These cells, and all that steps in `dirs` get to. Given the place of a word and some of its cells,
    /// `open` returns those that may be entered. It stops as soon as `charge` fails.
    pub fn flooded<E>(
        mut self,
        geometry: Geometry,
        dirs: &[Dir],
        open: impl Fn(usize, u64) -> u64,
        mut charge: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        let cols = geometry.cols as usize;
        charge(dirs.len() * (1 + cols / BLOCK))?;
        let ways = dirs.iter().flat_map(|&dir| Translation::of(geometry, dir));
        let ways = Vec::from_iter(ways.map(|way| (way.distance, way.source_columns())));
        // The cells that have been reached and not yet spread, and the words that have any.
        let (mut fresh, all) = (self.words().to_vec(), Self::full(geometry.area()));
        let mut pending = Vec::from_iter((0..fresh.len()).filter(|&word| fresh[word] != 0));
        // A word stays on top until it is at rest, so that its neighbours get many cells at once.
        while let Some(word) = pending.pop() {
            let column = word * BLOCK % cols;
            while let cells @ 1.. = std::mem::take(&mut fresh[word]) {
                charge(ways.len().div_ceil(DIRS_PER_STEP))?;
                for (distance, columns) in &ways {
                    let moved = u128::from(cells & columns.word_from(column)) << (distance & 63);
                    let first = word.wrapping_add_signed(distance >> 6);
                    for (next, cells) in
                        [(first, moved as u64), (first.wrapping_add(1), (moved >> BLOCK) as u64)]
                    {
                        let Some(board) = all.words().get(next).filter(|_| cells != 0) else {
                            continue;
                        };
                        let new = open(next, cells & board & !self.words()[next]);
                        if new != 0 && fresh[next] == 0 && next != word {
                            pending.push(next);
                        }
                        fresh[next] |= new;
                        self.words_mut()[next] |= new;
                    }
                }
            }
        }
        Ok(self)
    }
}
