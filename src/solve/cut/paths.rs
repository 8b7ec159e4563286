//! The paths of one forbidden connection. A path is listed as the cells that must be open for it.

use itertools::Itertools;

use crate::analysis::{PlanningTask, Region, RelaxedReachability, Separation, Symbol};
use crate::engine::Selection;
use crate::grid::{Cell, CellSet, Dir, Geometry};
use crate::meter::Meter;

#[derive(Clone)]
pub struct Paths<'c> {
    geometry: Geometry,
    meter: &'c Meter,
    separation: &'c Separation,
    /// The cells with which a path may begin, and those with which it may end.
    firsts: CellSet,
    lasts: CellSet,
    /// Whether there is a path of no cells, which nothing can close.
    is_joined: bool,
    /// The cells that a path may cross on the board at hand.
    open: CellSet,
    /// The cells from which no step, forward or back, reaches an edge.
    inland: CellSet,
}

/// The cells at one end of a connection.
struct End {
    /// Those that are members whatever they hold, and those that are just while a path may cross them.
    sure: CellSet,
    if_open: CellSet,
}

impl End {
    /// Unless a move can change it in some other way.
    fn new(
        region: &Region,
        through: &Region,
        reachable: &RelaxedReachability,
        area: usize,
    ) -> Option<Self> {
        let mut end = Self { sure: CellSet::empty(area), if_open: CellSet::empty(area) };
        let symbols = region.symbols();
        let cells =
            symbols.iter().fold(CellSet::empty(area), |all, it| all.union(region.cells(it)));
        for index in reachable.holders(symbols).into_iter().filter(|&index| cells.contains(index)) {
            let members =
                |region: &Region| reachable.at(index).filter(|it| region.contains(index, it));
            match members(region) {
                own if own.is_empty() => continue,
                own if own == reachable.at(index) => end.sure.insert(index),
                own if own == members(through) => end.if_open.insert(index),
                _ => return None,
            };
        }
        Some(end)
    }

    /// Its sure cells, and those one step forward from them or with `sign` -1 back.
    fn beside(&self, geometry: Geometry, dirs: &[Dir], sign: i32) -> CellSet {
        let dirs = dirs.iter().map(|&dir| dir * sign).chain([Dir::ZERO]).collect_vec();
        Selection::Many(self.sure.clone()).spread(geometry, &dirs).into_set(geometry.area())
    }
}

impl<'c> Paths<'c> {
    /// Unless a move can change which cells are the ends.
    pub fn new(
        planning: &'c PlanningTask,
        separation: &'c Separation,
        reachable: &RelaxedReachability,
    ) -> Option<Self> {
        let (geometry, area) = (planning.geometry, planning.start.len());
        let Separation { start, end, through, dirs } = separation;
        let [start, end] =
            [End::new(start, through, reachable, area)?, End::new(end, through, reachable, area)?];
        let (after, before) = (start.beside(geometry, dirs, 1), end.beside(geometry, dirs, -1));
        let is_joined = !after.clone().intersection(&end.sure).is_empty();
        let (firsts, lasts) = (after.union(&start.if_open), before.union(&end.if_open));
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
        let open = CellSet::of(area, separation.through.members(&planning.start));
        Some(Self {
            geometry,
            meter: &planning.meter,
            separation,
            firsts,
            lasts,
            is_joined,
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
        if self.is_joined {
            return Some(Vec::new());
        }
        let mut unseen = self.open.clone();
        avoided.iter().for_each(|&index| unseen.remove(index));
        let firsts = self.firsts.clone().intersection(&unseen);
        firsts.iter().for_each(|index| unseen.remove(index));
        // Each cell, and the place in this list of the one before it.
        let mut reached: Vec<(u32, u32)> =
            firsts.iter().map(|index| (index as u32, u32::MAX)).collect();
        let mut place = 0;
        while let index = reached.get(place)?.0 as usize
            && !self.lasts.contains(index)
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
        Some(back.map(|cell| cell.0 as usize).collect_vec().into_iter().rev().collect())
    }

    /// The cells of a path that every path crosses: those that nothing before them leads past.
    pub fn bottlenecks(&self, path: &[usize]) -> CellSet {
        let area = self.geometry.area();
        let on_path = CellSet::of(area, path.iter().copied());
        let mut seen = self.firsts.clone();
        let mut found = CellSet::empty(area);
        // `ahead` counts the cells of the path that have been met and not yet passed.
        let open = self.firsts.iter().filter(|&index| self.open.contains(index));
        let (met, mut pending): (Vec<_>, Vec<_>) = open.partition(|&index| on_path.contains(index));
        let mut ahead = met.len();
        for &next_on_path in path {
            while let Some(index) = pending.pop() {
                if self.lasts.contains(index) {
                    return found;
                }
                self.steps(index, 1, |next| match seen.insert(next) {
                    true if on_path.contains(next) => ahead += 1,
                    true if self.open.contains(next) => pending.push(next),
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
        let [near_start, near_end] = [(&self.firsts, 1), (&self.lasts, -1)].map(|(seeds, sign)| {
            let mut near = seeds.clone();
            let mut pending = seeds.iter().filter(|&index| self.open.contains(index)).collect_vec();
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
