//! That a cell's number is the size of its region, as in Fillomino. Clauses would take a flood for each cell and each
//! number, so the solver's partial assignments are checked instead, as in cspuz_core's graph division.
//!
//! Claim: each conflict holds in every such position. Reason: a region of n cells has no n + 1 joined cells; and if it
//! has a cell of an area of fewer than n, it also has one that is next to that area.

use std::rc::Rc;

use batsat::{Lit as Variable, Theory, TheoryArg, lbool};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::grid::{Dir, Geometry, Tile};

use super::lit::{Cases, Lit};

pub struct Division {
    /// Where this holds, so does the constraint.
    pub whole: Lit,
    /// For each cell: its tile, and whether its value is a size.
    pub tiles: Vec<Cases<Tile>>,
    pub sized: Rc<[Lit]>,
    pub dirs: Vec<Dir>,
}

/// The cells that may hold one tile, in the solver's own variables.
struct Class {
    size: i64,
    holds: Vec<Variable>,
    /// Whether the constraint applies at each cell.
    applies: Rc<[[Variable; 2]]>,
    neighbours: Rc<[Vec<usize>]>,
}

#[derive(Default)]
pub struct Divisions {
    classes: Vec<Class>,
    /// The classes that each variable bears on.
    watchers: FxHashMap<batsat::Var, Vec<usize>>,
    /// How much of the trail has been checked, and how much had been at each level.
    checked: usize,
    levels: Vec<usize>,
    /// For each cell, the last search that met it.
    met: Vec<u64>,
    searches: u64,
}

impl Divisions {
    pub fn add(
        &mut self,
        division: &Division,
        geometry: Geometry,
        mut variable: impl FnMut(Lit) -> Variable,
    ) {
        let around =
            |cell| division.dirs.iter().filter_map(|&dir| geometry.neighbour(cell, dir)).collect();
        let neighbours: Rc<[_]> = geometry.cells().map(around).collect();
        let applies: Rc<[_]> =
            division.sized.iter().map(|&it| [it, division.whole].map(&mut variable)).collect();
        for tile in division.tiles.iter().flat_map(Cases::iter).map(|case| case.1).unique() {
            let holds =
                division.tiles.iter().map(|cases| variable(cases.when(&tile))).collect_vec();
            for var in holds.iter().map(|it| it.var()).unique() {
                self.watchers.entry(var).or_default().push(self.classes.len());
            }
            self.classes.push(Class {
                size: tile.value(),
                holds,
                applies: applies.clone(),
                neighbours: neighbours.clone(),
            });
        }
        self.met = vec![0; geometry.area()];
    }

    fn check(&mut self, class: usize, solver: &mut TheoryArg) {
        let (Class { size, holds, applies, neighbours }, earlier) =
            (&self.classes[class], self.searches);
        let value = |it: Variable| solver.value(it.var()) ^ !it.sign();
        let mut area = Vec::new();
        for first in (0..holds.len()).filter(|&it| value(holds[it]) == lbool::TRUE) {
            if self.met[first] > earlier
                || applies[first].iter().any(|&it| value(it) != lbool::TRUE)
            {
                continue;
            }
            // First the cells that do hold the tile, of which there may be too many; then those that may.
            let mut flood =
                |passes: &dyn Fn(lbool) -> bool, most: i64, mark: u64, met: &mut [u64]| {
                    let mut done = 0;
                    area.clear();
                    area.push(first);
                    let old = std::mem::replace(&mut met[first], mark);
                    let mut before = vec![old];
                    while let Some(&cell) = area.get(done).filter(|_| (area.len() as i64) < most) {
                        done += 1;
                        for &next in neighbours[cell].iter().filter(|&&it| passes(value(holds[it])))
                        {
                            if met[next] != mark {
                                before.push(std::mem::replace(&mut met[next], mark));
                                area.push(next);
                            }
                        }
                    }
                    (area.clone(), before)
                };
            self.searches += 2;
            let (sure, _) =
                flood(&|it| it == lbool::TRUE, size + 1, self.searches - 1, &mut self.met);
            let (possible, before) =
                flood(&|it| it != lbool::FALSE, *size, self.searches, &mut self.met);
            possible.iter().zip(before).for_each(|(&cell, old)| self.met[cell] = old);
            let reasons = if sure.len() as i64 > *size {
                sure.iter().take((size + 1).max(1) as usize).map(|&it| !holds[it]).collect_vec()
            } else if (possible.len() as i64) < *size {
                let fence = possible.iter().flat_map(|&it| &neighbours[it]).map(|&it| holds[it]);
                fence.filter(|&it| value(it) == lbool::FALSE).chain([!holds[first]]).collect_vec()
            } else {
                continue;
            };
            let clause = reasons.into_iter().chain(applies[first].map(|it| !it)).collect_vec();
            return solver.raise_conflict(&clause, true);
        }
    }
}

impl Theory for Divisions {
    fn final_check(&mut self, solver: &mut TheoryArg) {
        (0..self.classes.len()).for_each(|class| self.check(class, solver));
    }

    fn partial_check(&mut self, solver: &mut TheoryArg) {
        if self.classes.is_empty() {
            return;
        }
        let news = solver.model().get(self.checked..).unwrap_or_default().iter();
        let mut classes =
            news.filter_map(|it| self.watchers.get(&it.var())).flatten().copied().collect_vec();
        classes.sort_unstable();
        classes.dedup();
        self.checked = solver.model().len();
        for class in classes {
            if solver.is_ok() {
                self.check(class, solver);
            }
        }
    }

    fn create_level(&mut self) {
        self.levels.push(self.checked);
    }

    fn pop_levels(&mut self, count: usize) {
        self.checked =
            self.levels.drain(self.levels.len() - count..).next().unwrap_or(self.checked);
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, _: Variable) -> &[Variable] {
        unreachable!("it only raises conflicts")
    }
}
