//! Floods that go a word of cells at a time.

use super::cell_set::{BLOCK, moved};
use super::{CellSet, Dir, Geometry, Translation};

/// Spreading one word in so many directions is one step of work.
const DIRS_PER_STEP: usize = 4;

/// Adds to the words of a set all that steps get to. Each step adds its distance to a cell's number.
///
/// `open` is given a step's place among the `distances`, the place of a word, and cells of that word that the step
/// leads to. It returns those that may be entered. The flood stops as soon as `charge` fails.
#[inline]
pub fn flood<E>(
    reached: &mut [u64],
    distances: &[isize],
    open: impl Fn(usize, usize, u64) -> u64,
    mut charge: impl FnMut(usize) -> Result<(), E>,
) -> Result<(), E> {
    // The cells that have been reached and not yet spread, and the words that have any.
    let mut fresh = reached.to_vec();
    let mut pending = Vec::from_iter((0..fresh.len()).filter(|&word| fresh[word] != 0));
    // A word stays on top until it is at rest, so that its neighbours get many cells at once.
    while let Some(word) = pending.pop() {
        while let cells @ 1.. = std::mem::take(&mut fresh[word]) {
            charge(distances.len().div_ceil(DIRS_PER_STEP))?;
            for (step, distance) in distances.iter().enumerate() {
                for (next, cells) in moved(word, cells, *distance) {
                    let Some(known) = reached.get_mut(next).filter(|known| cells & !**known != 0)
                    else {
                        continue;
                    };
                    let new = open(step, next, cells & !*known);
                    if new != 0 && fresh[next] == 0 && next != word {
                        pending.push(next);
                    }
                    fresh[next] |= new;
                    *known |= new;
                }
            }
        }
    }
    Ok(())
}

impl CellSet {
    /// These cells, and all that steps in `dirs` get to. Given the place of a word and some of its cells,
    /// `open` returns those that may be entered.
    pub fn flooded<E>(
        mut self,
        geometry: Geometry,
        dirs: &[Dir],
        open: impl Fn(usize, u64) -> u64,
        mut charge: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (cols, area) = (geometry.cols as usize, geometry.area());
        charge(dirs.len() * (1 + cols / BLOCK))?;
        let steps = dirs.iter().flat_map(|&dir| Translation::of(geometry, dir));
        let (distances, columns): (Vec<_>, Vec<_>) =
            steps.map(|step| (step.distance, step.target_columns())).unzip();
        let open = |step: usize, word: usize, cells: u64| {
            let on_board = u64::MAX >> BLOCK.saturating_sub(area - word * BLOCK);
            open(word, cells & on_board & columns[step].word_from(word * BLOCK % cols))
        };
        flood(self.words_mut(), &distances, open, charge).map(|()| self)
    }
}
