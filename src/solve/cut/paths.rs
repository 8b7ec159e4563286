//! The paths of one forbidden connection. A path is listed without its two ends.

use crate::analysis::{Compiled, Possible, Region, Separation, Symbol};
use crate::grid::{Cell, CellSet, Dir, Geometry};

pub struct Paths<'c> {
    geometry: Geometry,
    separation: &'c Separation,
    starts: CellSet,
    ends: CellSet,
    /// The cells that a path may cross on the board at hand.
    open: CellSet,
    /// The cells from which no step, forward or back, reaches an edge.
    inland: CellSet,
}

/// A cell that a flood has reached, and the place in the flood's list of the one before it.
type Reached = (u32, u32);

impl<'c> Paths<'c> {
    /// Unless a move can change which cells are the ends.
    pub fn new(
        compiled: &Compiled,
        separation: &'c Separation,
        possible: &Possible,
    ) -> Option<Self> {
        let (geometry, area) = (compiled.geometry, compiled.start.len());
        let fixed = |region: &Region| {
            let symbols = region.symbols();
            let can_be_member = |&index: &usize| {
                (possible.at(index) & symbols).iter().any(|symbol| region.contains(index, symbol))
            };
            let cells = CellSet::of(
                area,
                (0..area)
                    .filter(|&index| !(possible.at(index) & symbols).is_empty())
                    .filter(can_be_member),
            );
            let is_fixed = cells.iter().all(|index| {
                possible.at(index).iter().all(|symbol| region.contains(index, symbol))
            });
            is_fixed.then_some(cells)
        };
        let margin = |along: fn(&Dir) -> i32| {
            separation.dirs.iter().map(|dir| along(dir).abs()).max().unwrap_or(0)
        };
        let (rows, cols) = (margin(|dir| dir.rows), margin(|dir| dir.cols));
        let mut inland = CellSet::empty(area);
        for first in (1 + rows..=geometry.rows - rows)
            .filter_map(|row| geometry.index(Cell::new(row, 1 + cols)))
        {
            inland.extend((first..).take((geometry.cols - 2 * cols).max(0) as usize));
        }
        let open = CellSet::of(area, separation.through.members(&compiled.start));
        Some(Self {
            geometry,
            separation,
            starts: fixed(&separation.start)?,
            ends: fixed(&separation.end)?,
            open,
            inland,
        })
    }

    /// Whether a path may cross the cell while it holds this symbol.
    pub fn admits(&self, index: usize, symbol: Symbol) -> bool {
        self.separation.through.contains(index, symbol)
    }

    pub fn write(&mut self, index: usize, symbol: Symbol) {
        self.open.remove(index);
        if self.admits(index, symbol) {
            self.open.insert(index);
        }
    }

    /// Floods breadth first from `seeds`, forward or with `sign` -1 back. Each cell next to the
    /// flood that is not yet `seen` is shown to `enter`, which lets it in or not, or with `None`
    /// lets it in and stops the flood.
    fn flood(
        &self,
        seeds: impl Iterator<Item = usize>,
        sign: i32,
        seen: &mut CellSet,
        mut enter: impl FnMut(usize) -> Option<bool>,
    ) -> Vec<Reached> {
        let (geometry, dirs) = (self.geometry, &self.separation.dirs);
        let mut reached: Vec<Reached> = seeds.map(|index| (index as u32, u32::MAX)).collect();
        let mut done = 0;
        while let Some(&(index, _)) = reached.get(done) {
            let (index, is_inland) = (index as usize, self.inland.contains(index as usize));
            for &dir in dirs {
                let next = match is_inland {
                    true => Some(index.wrapping_add_signed(
                        (sign * (dir.rows * geometry.cols + dir.cols)) as isize,
                    )),
                    false => geometry.neighbour(geometry.cell(index), dir * sign),
                };
                let Some(next) = next.filter(|&next| seen.insert(next)) else { continue };
                let verdict = enter(next);
                if verdict != Some(false) {
                    reached.push((next as u32, done as u32));
                }
                if verdict.is_none() {
                    return reached;
                }
            }
            done += 1;
        }
        reached
    }

    /// A shortest path that keeps off `avoided`.
    pub fn shortest(&self, avoided: &[usize]) -> Option<Vec<usize>> {
        if self.starts.iter().any(|index| self.ends.contains(index)) {
            return Some(Vec::new());
        }
        let mut seen = self.starts.clone();
        seen.extend(avoided.iter().copied().filter(|&index| !self.ends.contains(index)));
        let reached = self.flood(self.starts.iter(), 1, &mut seen, |index| {
            (!self.ends.contains(index)).then(|| self.open.contains(index))
        });
        let end = reached.last().filter(|last| self.ends.contains(last.0 as usize))?;
        let back = std::iter::successors(Some(end), |cell| reached.get(cell.1 as usize));
        let mut path: Vec<usize> =
            back.skip(1).filter(|cell| cell.1 != u32::MAX).map(|cell| cell.0 as usize).collect();
        path.reverse();
        Some(path)
    }

    /// The cells of a path that every path crosses: those that nothing before them leads past.
    pub fn bottlenecks(&self, path: &[usize]) -> CellSet {
        let area = self.geometry.area();
        let on_path = CellSet::of(area, path.iter().copied());
        let (mut seen, mut found) = (self.starts.clone(), CellSet::empty(area));
        // How many cells of the path have been met and not yet passed, unless an end has been.
        let mut ahead = Some(0);
        let mut explore = |seeds: &mut dyn Iterator<Item = usize>, passed: usize| {
            ahead = ahead.map(|ahead: usize| ahead - passed);
            self.flood(seeds, 1, &mut seen, |index| {
                ahead = ahead
                    .filter(|_| !self.ends.contains(index))
                    .map(|ahead| ahead + usize::from(on_path.contains(index)));
                ahead.map(|_| self.open.contains(index) && !on_path.contains(index))
            });
            ahead
        };
        let mut met = explore(&mut self.starts.iter(), 0);
        for &index in path {
            let Some(count) = met else { break };
            found.extend((count == 1).then_some(index));
            met = explore(&mut std::iter::once(index), 1);
        }
        found
    }

    /// While there is no path: the cells of which opening one would make a path.
    pub fn gaps(&self) -> CellSet {
        let [near_start, near_end] = [(&self.starts, 1), (&self.ends, -1)].map(|(seeds, sign)| {
            let mut near = seeds.clone();
            self.flood(seeds.iter(), sign, &mut near, |index| Some(self.open.contains(index)));
            near
        });
        near_start.intersection(&near_end)
    }
}
