//! The paths of one forbidden connection. A path is listed without its two ends.

use itertools::Itertools;

use crate::analysis::{Compiled, Possible, Region, Separation, Symbol};
use crate::grid::{Cell, CellSet, Dir, Geometry};
use crate::meter::Meter;

pub struct Paths<'c> {
    geometry: Geometry,
    meter: &'c Meter,
    separation: &'c Separation,
    starts: CellSet,
    ends: CellSet,
    /// The cells that a path may cross on the board at hand.
    open: CellSet,
    /// The cells from which no step, forward or back, reaches an edge.
    inland: CellSet,
}

impl<'c> Paths<'c> {
    /// Unless a move can change which cells are the ends.
    pub fn new(
        compiled: &'c Compiled,
        separation: &'c Separation,
        possible: &Possible,
    ) -> Option<Self> {
        let (geometry, area) = (compiled.geometry, compiled.start.len());
        let fixed = |region: &Region| {
            let symbols = region.symbols();
            let can_be_member = |&index: &usize| {
                (possible.at(index) & symbols).iter().any(|symbol| region.contains(index, symbol))
            };
            let cells =
                CellSet::of(area, possible.holders(symbols).into_iter().filter(can_be_member));
            let is_fixed = cells.iter().all(|index| {
                possible.at(index).iter().all(|symbol| region.contains(index, symbol))
            });
            is_fixed.then_some(cells)
        };
        let margin = |along: fn(&Dir) -> i32| {
            separation.dirs.iter().map(|dir| along(dir).abs()).max().unwrap_or(0)
        };
        let rows = margin(|dir| dir.rows);
        let cols = margin(|dir| dir.cols);
        let mut inland = CellSet::empty(area);
        for first in (1 + rows..=geometry.rows - rows)
            .filter_map(|row| geometry.index(Cell::new(row, 1 + cols)))
        {
            inland.extend((first..).take((geometry.cols - 2 * cols).max(0) as usize));
        }
        let open = CellSet::of(area, separation.through.members(&compiled.start));
        Some(Self {
            geometry,
            meter: &compiled.meter,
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

    /// Shows `visit` each cell one step forward from this one, or with `sign` -1 back.
    #[inline]
    fn steps(&self, index: usize, sign: i32, mut visit: impl FnMut(usize)) {
        let geometry = self.geometry;
        let dirs = self.separation.dirs.iter().map(|&dir| dir * sign);
        if self.meter.spend(dirs.len()).is_err() {
            // With no steps, every search of the board soon ends.
        } else if self.inland.contains(index) {
            dirs.for_each(|dir| {
                visit(index.wrapping_add_signed((dir.rows * geometry.cols + dir.cols) as isize))
            });
        } else {
            dirs.filter_map(|dir| geometry.neighbour(geometry.cell(index), dir)).for_each(visit);
        }
    }

    /// A shortest path that keeps off `avoided`.
    pub fn shortest(&self, avoided: &[usize]) -> Option<Vec<usize>> {
        let mut unseen = self.open.clone().union(&self.ends);
        avoided
            .iter()
            .filter(|&&index| !self.ends.contains(index))
            .for_each(|&index| unseen.remove(index));
        self.starts.iter().for_each(|index| unseen.remove(index));
        // Each cell, and the place in this list of the one before it.
        let mut reached: Vec<(u32, u32)> =
            self.starts.iter().map(|index| (index as u32, u32::MAX)).collect();
        let mut place = 0;
        while let index = reached.get(place)?.0 as usize
            && !self.ends.contains(index)
        {
            self.steps(index, 1, |next| {
                if unseen.contains(next) {
                    unseen.remove(next);
                    reached.push((next as u32, place as u32));
                }
            });
            place += 1;
        }
        let back = std::iter::successors(reached.get(place), |cell| reached.get(cell.1 as usize));
        let inner = back.skip(1).filter(|cell| cell.1 != u32::MAX);
        Some(inner.map(|cell| cell.0 as usize).collect_vec().into_iter().rev().collect())
    }

    /// The cells of a path that every path crosses: those that nothing before them leads past.
    pub fn bottlenecks(&self, path: &[usize]) -> CellSet {
        let area = self.geometry.area();
        let on_path = CellSet::of(area, path.iter().copied());
        let mut seen = self.starts.clone();
        let mut found = CellSet::empty(area);
        // `ahead` counts the cells of the path that have been met and not yet passed.
        let mut pending = self.starts.iter().collect_vec();
        let mut ahead = 0;
        for &next_on_path in path {
            while let Some(index) = pending.pop() {
                if self.ends.contains(index) {
                    return found;
                }
                self.steps(index, 1, |next| match seen.insert(next) {
                    true if on_path.contains(next) => ahead += 1,
                    true if self.open.contains(next) || self.ends.contains(next) => {
                        pending.push(next)
                    }
                    _ => {}
                });
            }
            found.extend((ahead == 1).then_some(next_on_path));
            ahead -= 1;
            pending.push(next_on_path);
        }
        found
    }

    /// While there is no path: the cells of which opening one would make a path.
    pub fn gaps(&self) -> CellSet {
        let [near_start, near_end] = [(&self.starts, 1), (&self.ends, -1)].map(|(seeds, sign)| {
            let mut near = seeds.clone();
            let mut pending = seeds.iter().collect_vec();
            while let Some(index) = pending.pop() {
                self.steps(index, sign, |next| {
                    if near.insert(next) && self.open.contains(next) {
                        pending.push(next);
                    }
                });
            }
            near
        });
        near_start.intersection(&near_end)
    }
}
