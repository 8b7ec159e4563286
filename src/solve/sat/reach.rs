//! Floods over cells that change. Whether one gets to a cell is a variable, which
//! [cuts](super::cuts) hold to the truth; a flood of few steps is written out.

use std::rc::Rc;

use itertools::{Either, Itertools};

use crate::grid::{CellSet, Dir, Geometry};
use crate::meter::Exhausted;

use super::cases::{membership, united};
use super::circuit::Circuit;
use super::gate::{Bounded, Gate, Reach, ReachId};
use super::linear_expr::LinearExpr;
use super::lit::{Lit, Members};

impl Reach {
    /// The cells one step on, or with a `sign` of -1 one step back.
    pub fn steps(
        &self,
        geometry: Geometry,
        index: usize,
        sign: i32,
    ) -> impl Iterator<Item = usize> {
        let Some(graph) = &self.graph else {
            let cell = geometry.cell(index);
            return Either::Left(
                self.dirs.iter().filter_map(move |&dir| geometry.neighbour(cell, dir * sign)),
            );
        };
        Either::Right(
            graph
                .0
                .get(index)
                .into_iter()
                .flat_map(move |it| &it[usize::from(sign < 0)])
                .map(|&it| it as usize),
        )
    }

    /// The cells one step on from a cell, each with whether its gate is open.
    pub fn arcs(&self, geometry: Geometry, index: usize) -> impl Iterator<Item = (usize, Lit)> {
        self.steps(geometry, index, 1).filter_map(move |next| match next < geometry.area() {
            true => Some((next, Lit::TRUE)),
            false => Some((self.steps(geometry, next, 1).next()?, self.through[next])),
        })
    }

    /// The seeds, and all that steps over `open` cells get to.
    pub fn flood(
        &self,
        geometry: Geometry,
        (seeds, sign): (impl IntoIterator<Item = usize>, i32),
        open: impl Fn(usize) -> bool,
    ) -> CellSet {
        let mut pending: Vec<_> = seeds.into_iter().collect();
        let mut reached = CellSet::of(self.through.len(), pending.iter().copied());
        while let Some(index) = pending.pop() {
            let next = self.steps(geometry, index, sign);
            pending.extend(next.filter(|&next| open(next) && reached.insert(next)));
        }
        reached
    }

    /// Its cells, if these literals hold and no others.
    pub fn cells(&self, geometry: Geometry, holds: impl Fn(Lit) -> bool) -> CellSet {
        let seeds = self.seeds.iter().filter(|seed| holds(seed.1)).map(|seed| seed.0 as usize);
        self.flood(geometry, (seeds, 1), |index| holds(self.through[index]))
    }

    /// The literals on which it depends.
    pub fn inputs(&self) -> impl Iterator<Item = Lit> {
        self.seeds.iter().map(|seed| seed.1).chain(self.through.iter().copied())
    }

    /// The work of one flood.
    pub fn work(&self) -> usize {
        self.through.len() * if self.graph.is_some() { 3 } else { 1 + self.dirs.len() }
    }
}

/// Whether steps only ever go forward in reading order, or only back, or along one line.
pub fn is_one_way(dirs: &[Dir]) -> bool {
    matches!(dirs, [a, b] if *a == -*b) || dirs.iter().map(|&dir| dir < Dir::ZERO).all_equal()
}

impl Circuit {
    /// A flood and its cells.
    pub fn flood(&self, id: ReachId) -> (Rc<Reach>, Rc<Members>) {
        (self.floods.keys()[id].clone(), self.floods[id].clone())
    }

    /// Those of its nodes that are cells.
    pub fn reached_cells(&mut self, reach: Reach) -> Members {
        let area = self.geometry.area() as u32;
        self.reach(reach).iter().copied().take_while(|member| member.0 < area).collect()
    }

    pub fn reach(&mut self, reach: Reach) -> Rc<Members> {
        self.owe(reach.through.len() / 8, 0);
        if let Some(cells) = self.one_way_flood(&reach) {
            return cells.into();
        }
        if let Some(cells) = self.floods.get(&reach) {
            return cells.clone();
        }
        let id = self.floods.len();
        let sure = reach.cells(self.geometry, |lit| lit == Lit::TRUE);
        let possible = reach.cells(self.geometry, |lit| lit != Lit::FALSE);
        self.owe(2 * reach.work(), 20 * reach.through.len());
        let member = |index: usize| match sure.contains(index) {
            true => (index as u32, Lit::TRUE),
            false => (index as u32, self.share(Gate::Reached(id, index as u32), 0)),
        };
        let cells = Rc::new(possible.iter().map(member).collect::<Members>());
        self.floods.insert(reach.into(), cells.clone());
        cells
    }

    /// A flood without circles, as plain gates. Along one line it goes each way by itself, since a path
    /// that turns back meets only cells that it has passed. A board that wraps has circles.
    fn one_way_flood(&mut self, reach: &Reach) -> Option<Members> {
        (reach.graph.is_none() && is_one_way(&reach.dirs) && !self.geometry.wrapping)
            .then_some(())?;
        let (back, on) = reach.dirs.split_at(reach.dirs.partition_point(|&dir| dir < Dir::ZERO));
        let mut cells = Members::new();
        for (dirs, is_forward) in [(back, false), (on, true)] {
            let side = Reach { dirs: dirs.into(), ..reach.clone() };
            let mut order: Vec<_> =
                side.cells(self.geometry, |lit| lit != Lit::FALSE).iter().collect();
            if !is_forward {
                order.reverse();
            }
            let mut reached = vec![Lit::FALSE; reach.through.len()];
            for index in order {
                let is_beside = self.or(side.steps(self.geometry, index, -1).map(|it| reached[it]));
                let is_entered = self.and([is_beside, reach.through[index]]);
                reached[index] = self.or([is_entered, membership(&reach.seeds, index as u32)]);
                cells.push((index as u32, reached[index]));
            }
        }
        Some(united(self, cells))
    }

    /// The cells of a flood as long as there are at most `most`, and otherwise more than that: each
    /// step before its end adds a cell to the seeds.
    pub fn small_flood(&mut self, reach: Reach, most: usize) -> Result<Members, Exhausted> {
        if let Some(cells) = self.one_way_flood(&reach) {
            return Ok(cells);
        }
        let (mut earlier, mut last) = (Members::new(), reach.seeds.clone());
        for _ in 0..most {
            earlier = std::mem::take(&mut last);
            last = self.flood_on(&reach, &earlier);
            self.pay(last.len() * reach.dirs.len())?;
        }
        let size = LinearExpr::count(last.iter().map(|member| member.1));
        let is_small = [0, 1].map(|more| !size.at_least(self, most as i128 + more));
        self.owe(0, 4 * reach.through.len() + 16 * last.len());
        self.small_floods.push(Bounded { reach, is_small, last: last.clone(), earlier });
        Ok(last)
    }

    /// Where a flood is after one more step.
    fn flood_on(&mut self, reach: &Reach, cells: &[(u32, Lit)]) -> Members {
        let geometry = self.geometry;
        let steps = cells.iter().flat_map(|&(index, lit)| {
            reach.arcs(geometry, index as usize).map(move |(next, gate)| (next as u32, [lit, gate]))
        });
        let is_open = |step: &(u32, [Lit; 2])| {
            reach.through[step.0 as usize] != Lit::FALSE
                && membership(&reach.seeds, step.0) != Lit::TRUE
        };
        let steps = steps.filter(is_open).map(|(next, lits)| (next, self.and(lits))).collect();
        let mut cells = united(self, steps);
        cells.iter_mut().for_each(|it| it.1 = self.and([it.1, reach.through[it.0 as usize]]));
        cells.extend(&reach.seeds);
        united(self, cells)
    }

    /// Whether the seeds, which are among the cells that may be passed, are in one piece of those.
    pub fn one_piece(&mut self, pieces: Reach) -> Lit {
        let size = pieces.through.len() + pieces.seeds.len();
        if pieces.seeds.len() < 2 {
            Lit::TRUE
        } else {
            self.share(Gate::OnePiece(pieces.into()), size)
        }
    }

    /// Whether a flood from the first of the seeds gets to all of them.
    pub fn all_from_first(&mut self, pieces: &Reach) -> Lit {
        let (mut firsts, mut none_yet) = (Members::new(), Lit::TRUE);
        for &(index, lit) in &pieces.seeds {
            firsts.push((index, self.and([none_yet, lit])));
            none_yet = self.and([none_yet, !lit]);
        }
        let seeds = united(self, firsts);
        let reached = self.reach(Reach { seeds, ..pieces.clone() });
        let each = pieces.seeds.iter().map(|&(at, lit)| self.or([!lit, membership(&reached, at)]));
        let each = each.collect_vec();
        self.and(each)
    }
}
