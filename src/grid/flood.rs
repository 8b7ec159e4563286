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
    /// These cells, and all that steps in `dirs` get to. Given a direction, the place of a word and some of its
    /// cells, `open` returns those that may be entered by that step.
    pub fn flooded<E>(
        mut self,
        geometry: Geometry,
        dirs: &[Dir],
        open: impl Fn(Dir, usize, u64) -> u64,
        mut charge: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (cols, area) = (geometry.cols as usize, geometry.area());
        charge(dirs.len() * (1 + cols / BLOCK))?;
        let steps =
            dirs.iter().flat_map(|&dir| Translation::of(geometry, dir).map(move |it| (dir, it)));
        let (distances, steps): (Vec<_>, Vec<_>) =
            steps.map(|(dir, step)| (step.distance, (dir, step.target_columns()))).unzip();
        let open = |step: usize, word: usize, cells: u64| {
            let on_board = u64::MAX >> BLOCK.saturating_sub(area - word * BLOCK);
            let (dir, columns) = &steps[step];
            open(*dir, word, cells & on_board & columns.word_from(word * BLOCK % cols))
        };
        flood(self.words_mut(), &distances, open, charge).map(|()| self)
    }
}

/// The cells that steps in some directions may enter. Steps in any other direction are free.
#[derive(Default)]
pub struct Gates(pub Vec<(Dir, CellSet)>);

impl Gates {
    /// Those of a word of cells that a step may enter.
    #[inline]
    pub fn word(&self, dir: Dir, place: usize) -> u64 {
        self.0.iter().find(|gate| gate.0 == dir).map_or(u64::MAX, |gate| gate.1.words()[place])
    }

    /// The pieces into which these steps part a set, in the order of their first cells. Each step must have its opposite.
    pub fn regions<R: FromIterator<usize>>(
        &self,
        geometry: Geometry,
        mut set: CellSet,
        dirs: &[Dir],
    ) -> Vec<R> {
        let gate = |dir| self.0.iter().find(|gate| gate.0 == dir).map(|gate| &gate.1);
        let steps = Vec::from_iter(dirs.iter().map(|&dir| (dir, gate(dir))));
        let (mut regions, mut region) = (Vec::new(), Vec::new());
        for first in set.clone().iter() {
            region.clear();
            region.extend(set.take(first).then_some(first));
            let mut done = 0;
            while let Some(cell) = region.get(done).map(|&index| geometry.cell(index)) {
                done += 1;
                for &(dir, gate) in &steps {
                    if let Some(next) = geometry.neighbour(cell, dir)
                        && gate.is_none_or(|it| it.contains(next))
                        && set.take(next)
                    {
                        region.push(next);
                    }
                }
            }
            regions.extend((done > 0).then(|| region.iter().copied().collect()));
        }
        regions
    }
}
