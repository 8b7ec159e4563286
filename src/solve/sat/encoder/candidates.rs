//! Lists the sets of cells that meet the premises about regions, where those are rectangles or small.

use itertools::iproduct;

use crate::grid::{Dir, Geometry, Lattice};
use crate::meter::Exhausted;
use crate::solve::sat::circuit::Circuit;
use crate::solve::sat::gate::Reach;
use crate::solve::sat::lit::Lit;

use super::premises::{Bound, Premises};

/// The most cells in all the candidates, and the most sets that are grown to find small ones.
const MAX_CELLS: usize = 4_000_000;
const MAX_GROWN: usize = 2_000_000;
/// Larger regions have too many shapes.
const SMALL: i64 = 8;

/// Each is rising. There are none if they would be too many.
pub fn candidates(
    premises: &Premises,
    steps: &Reach,
    circuit: &Circuit,
) -> Result<Option<Vec<Vec<usize>>>, Exhausted> {
    let geometry = circuit.geometry;
    let barred = Bound::new(
        steps.through[..geometry.area()].iter().map(|&it| (it == Lit::FALSE).into()).collect(),
        0..=0,
    );
    let bounds: Vec<_> = premises.bounds.iter().chain([&barred]).collect();
    let mut list = List { bounds: &bounds, circuit, found: Vec::new(), cells: 0, grown: 0 };
    let is_listed = match premises.most_cells().filter(|&most| most <= SMALL) {
        _ if premises.are_rectangles
            && geometry.lattice == Lattice::Square
            && !geometry.wrapping =>
        {
            list.rectangles(geometry)?
        }
        Some(_) => list.small_sets(steps)?,
        None => false,
    };
    Ok(is_listed.then_some(list.found))
}

struct List<'l> {
    bounds: &'l [&'l Bound],
    circuit: &'l Circuit,
    found: Vec<Vec<usize>>,
    cells: usize,
    grown: usize,
}

impl List<'_> {
    /// Keeps a set if its sums are right, and returns whether a larger one may still be.
    fn offer(
        &mut self,
        sums: impl Iterator<Item = i64> + Clone,
        cells: impl FnOnce() -> Vec<usize>,
    ) -> bool {
        let mut pairs = self.bounds.iter().zip(sums);
        if pairs.clone().all(|(bound, sum)| bound.range.contains(&sum)) {
            self.found.push(cells());
            self.cells += self.found[self.found.len() - 1].len();
        }
        self.cells <= MAX_CELLS
            && !pairs.any(|(bound, sum)| bound.is_rising && sum > *bound.range.end())
    }

    fn rectangles(&mut self, geometry: Geometry) -> Result<bool, Exhausted> {
        let (rows, cols) = (geometry.rows as usize, geometry.cols as usize);
        let tables: Vec<_> =
            self.bounds.iter().map(|it| summed_areas(&it.weights, rows, cols)).collect();
        for first in geometry.cells().map(|cell| Dir::new(cell.row - 1, cell.col - 1)) {
            let (top, left, mut end) = (first.rows as usize, first.cols as usize, cols);
            for bottom in top + 1..=rows {
                self.circuit.spend(self.bounds.len() * (end - left))?;
                let grows = |&right: &usize| {
                    let sums = tables.iter().map(|it| {
                        it[bottom][right] - it[bottom][left] - it[top][right] + it[top][left]
                    });
                    self.offer(sums, || {
                        iproduct!(top..bottom, left..right)
                            .map(|(row, col)| row * cols + col)
                            .collect()
                    })
                };
                end = (left + 1..=end).take_while(grows).last().unwrap_or(left);
            }
        }
        Ok(self.cells <= MAX_CELLS)
    }

    /// Grows each connected set once, from its first cell (Redelmeier, 1981).
    fn small_sets(&mut self, steps: &Reach) -> Result<bool, Exhausted> {
        let mut is_met = vec![false; self.circuit.geometry.area()];
        for first in 0..is_met.len() {
            is_met[first] = true;
            self.grow(steps, &mut Vec::new(), vec![first], &mut is_met)?;
        }
        Ok(self.cells <= MAX_CELLS && self.grown <= MAX_GROWN)
    }

    fn grow(
        &mut self,
        steps: &Reach,
        set: &mut Vec<usize>,
        mut untried: Vec<usize>,
        is_met: &mut [bool],
    ) -> Result<(), Exhausted> {
        while let Some(cell) = untried.pop().filter(|_| self.grown <= MAX_GROWN) {
            set.push(cell);
            self.grown += 1;
            self.circuit.spend(8 + set.len())?;
            let sums =
                self.bounds.iter().map(|bound| set.iter().map(|&it| bound.weights[it]).sum());
            if self.offer(sums, || crate::sorting::Ordered::ordered(set.iter().copied()).collect())
            {
                let next = steps.arcs(self.circuit.geometry, cell).map(|arc| arc.0);
                let new: Vec<_> =
                    next.filter(|&it| !std::mem::replace(&mut is_met[it], true)).collect();
                self.grow(steps, set, [&untried[..], &new].concat(), is_met)?;
                new.into_iter().for_each(|it| is_met[it] = false);
            }
            set.pop();
        }
        Ok(())
    }
}

/// For each corner, the sum of the weights above it and to its left.
fn summed_areas(weights: &[i64], rows: usize, cols: usize) -> Vec<Vec<i64>> {
    let mut sums = vec![vec![0; cols + 1]; rows + 1];
    for (row, col) in iproduct!(0..rows, 0..cols) {
        sums[row + 1][col + 1] =
            weights[row * cols + col] + sums[row][col + 1] + sums[row + 1][col] - sums[row][col];
    }
    sums
}
