//! The paths of one forbidden connection. A path is listed without its two ends.

use crate::analysis::{Compiled, Possible, Region, Separation, Symbol};
use crate::grid::{Cell, CellSet, Dir, Geometry};

pub struct Paths<'c> {
    geometry: Geometry,
    separation: &'c Separation,
    starts: CellSet,
    ends: CellSet,
}

impl<'c> Paths<'c> {
    /// Unless a move can change which cells are the ends.
    pub fn new(
        compiled: &Compiled,
        separation: &'c Separation,
        possible: &Possible,
    ) -> Option<Self> {
        let fixed = |region: &Region| {
            let members = |symbol| {
                region
                    .cells(symbol)
                    .iter()
                    .filter(move |&index| possible.at(index).contains(symbol))
            };
            let cells = CellSet::of(compiled.start.len(), compiled.live.iter().flat_map(members));
            let is_fixed = cells.iter().all(|index| {
                possible.at(index).iter().all(|symbol| region.contains(index, symbol))
            });
            is_fixed.then_some(cells)
        };
        Some(Self {
            geometry: compiled.geometry,
            separation,
            starts: fixed(&separation.start)?,
            ends: fixed(&separation.end)?,
        })
    }

    /// Whether a path may cross the cell while it holds this symbol.
    #[inline]
    pub fn is_open(&self, index: usize, symbol: Symbol) -> bool {
        self.separation.through.contains(index, symbol)
    }

    /// Spreads breadth first from `seeds` over the cells that `enter` admits. It is told each cell
    /// next to one reached, with that one's place in the returned list, and stops all with `None`.
    fn spread(
        &self,
        seeds: impl Iterator<Item = usize>,
        sign: i32,
        mut enter: impl FnMut(usize, usize) -> Option<bool>,
    ) -> Vec<Cell> {
        let dirs: Vec<Dir> = self.separation.dirs.iter().map(|&dir| dir * sign).collect();
        let mut reached: Vec<Cell> = seeds.map(|index| self.geometry.cell(index)).collect();
        let mut done = 0;
        while let Some(&cell) = reached.get(done) {
            for &dir in &dirs {
                match self
                    .geometry
                    .neighbour(cell, dir)
                    .map_or(Some(false), |index| enter(index, done))
                {
                    Some(true) => reached.push(self.geometry.shift(cell, dir)),
                    Some(false) => {}
                    None => return reached,
                }
            }
            done += 1;
        }
        reached
    }

    /// A shortest path that keeps off `avoided`.
    pub fn shortest(&self, board: &[Symbol], avoided: &[usize]) -> Option<Vec<usize>> {
        if !self.starts.clone().intersection(&self.ends).is_empty() {
            return Some(Vec::new());
        }
        let mut seen =
            self.starts.clone().union(&CellSet::of(board.len(), avoided.iter().copied()));
        let (seeds, mut last) = (self.starts.len(), None);
        let mut parents = vec![0; seeds];
        let reached = self.spread(self.starts.iter(), 1, |index, parent| {
            if self.ends.contains(index) {
                last = Some(parent);
                return None;
            }
            let enters = self.is_open(index, board[index]) && seen.insert(index);
            parents.extend(enters.then_some(parent as u32));
            Some(enters)
        });
        let places = std::iter::successors(Some(last?), |&place| Some(parents[place] as usize))
            .take_while(|&place| place >= seeds);
        let mut path: Vec<usize> =
            places.filter_map(|place| self.geometry.index(reached[place])).collect();
        path.reverse();
        Some(path)
    }

    /// The cells of a path that every path crosses: those that nothing before them leads past.
    pub fn bottlenecks(&self, board: &[Symbol], path: &[usize]) -> CellSet {
        let mut places = vec![0; board.len()];
        path.iter().zip(1..).for_each(|(&index, place)| places[index] = place);
        let (mut seen, mut found, mut furthest) =
            (self.starts.clone(), CellSet::empty(board.len()), 0);
        let mut explore = |seeds: &mut dyn Iterator<Item = usize>| {
            self.spread(seeds, 1, |index, _| {
                furthest =
                    furthest.max(if self.ends.contains(index) { u32::MAX } else { places[index] });
                (furthest < u32::MAX).then(|| {
                    places[index] == 0 && self.is_open(index, board[index]) && seen.insert(index)
                })
            });
            furthest
        };
        let mut reach = explore(&mut self.starts.iter());
        for (&index, place) in path.iter().zip(1..) {
            match reach {
                u32::MAX => break,
                _ if reach == place => drop(found.insert(index)),
                _ => {}
            }
            reach = explore(&mut std::iter::once(index));
        }
        found
    }

    /// While there is no path: tells whether opening one cell would make one.
    pub fn gaps(&self, board: &[Symbol]) -> impl Fn(usize) -> bool + use<> {
        let [near_start, near_end] = [(&self.starts, 1), (&self.ends, -1)].map(|(seeds, sign)| {
            let mut near = seeds.clone();
            self.spread(seeds.iter(), sign, |index, _| {
                Some(near.insert(index) && self.is_open(index, board[index]))
            });
            near
        });
        move |index| near_start.contains(index) && near_end.contains(index)
    }
}
