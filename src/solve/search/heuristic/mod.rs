//! Lower bounds on the cost still to pay, and dead ends, all derived from the stencils.

mod assignment;
mod databases;
mod distances;
mod hauling;
mod pattern;

use itertools::Itertools;

use crate::analysis::{Compiled, Layout, Placement, Region, Stencil, SymbolSet, Tally};
use crate::solve::Task;
use crate::solve::task::Exhausted;

use super::scorecard::Scorecard;
use super::space::{Estimate, Study};
use databases::Databases;
use distances::Distances;

pub struct Heuristic {
    /// For symbols of which no move carries two, so that their distances add.
    distances: Vec<Distances>,
    databases: Option<Databases>,
    /// The symbols whose cells a `Layout` must list.
    pub listed: SymbolSet,
    /// The most faults that one move mends, and the most by which one changes each tally.
    best_repair: u64,
    best_steps: Vec<u64>,
    least_cost: u64,
    /// For each stencil, whether it leaves every estimate as it is.
    is_idle: Vec<bool>,
}

impl Heuristic {
    pub fn new(compiled: &Compiled) -> Self {
        let distances = Distances::additive(compiled);
        let listed: SymbolSet = distances.iter().map(|distances| distances.symbol).collect();
        let goal = &compiled.goal;
        let most = |reach: &dyn Fn(&Stencil) -> u64| {
            compiled.stencils.iter().map(reach).max().unwrap_or(0).max(1)
        };
        let offenders = goal.forbidden.symbols();
        let best_repair = most(&|stencil| {
            stencil.writes().filter(|touch| !(touch.changed() & offenders).is_empty()).count()
                as u64
        });
        let best_step = |tally: &Tally| {
            most(&|stencil| {
                tally
                    .terms
                    .iter()
                    .map(|(weight, region)| weight.unsigned_abs() * swing(stencil, region))
                    .sum()
            })
        };
        // Where the goal is to bring pieces home, their distances are the whole estimate.
        let is_placement = goal.tallies.is_empty() && !distances.is_empty();
        let is_idle = |stencil: &Stencil| {
            is_placement && stencil.writes().all(|touch| (touch.changed() & listed).is_empty())
        };
        Self {
            databases: None,
            best_repair,
            best_steps: goal.tallies.iter().map(best_step).collect(),
            least_cost: compiled.stencils.iter().map(|stencil| stencil.cost).min().unwrap_or(0),
            is_idle: compiled.stencils.iter().map(is_idle).collect_vec(),
            distances,
            listed,
        }
    }

    /// With pattern databases too, if the puzzle has any.
    pub fn studied(
        compiled: &Compiled,
        depth: Study,
        task: &Task,
    ) -> Result<Option<Self>, Exhausted> {
        let plain = Self::new(compiled);
        Ok(Databases::new(compiled, plain.listed, depth, task)?.map(|databases| Self {
            listed: plain.listed.with(databases.agent()),
            is_idle: vec![false; compiled.stencils.len()],
            databases: Some(databases),
            ..plain
        }))
    }

    /// Where the databases cover every piece, in how many ways the pieces can stand.
    pub fn arrangements(&self) -> Option<u64> {
        self.databases
            .as_ref()
            .filter(|databases| databases.is_additive())
            .map(|databases| databases.arrangements(self.listed.len()))
    }

    fn is_additive(&self) -> bool {
        self.databases.as_ref().is_some_and(Databases::is_additive)
    }

    #[inline]
    pub fn ignores(&self, placement: Placement) -> bool {
        self.is_idle[placement.stencil()]
    }

    #[inline]
    pub fn of_bound(&self, bound: u64) -> Estimate {
        Estimate { bound, guess: bound / self.least_cost.max(1) }
    }

    #[inline]
    pub fn estimate(&self, layout: &Layout, goal: &Scorecard) -> Option<Estimate> {
        let mut travel =
            self.databases.as_ref().map_or(Some(0), |databases| databases.moves(layout))?
                * self.least_cost;
        if !self.is_additive() {
            travel = travel.max(
                self.distances
                    .iter()
                    .map(|distances| distances.bound(layout))
                    .sum::<Option<u64>>()?,
            );
        }
        if !self.distances.is_empty() && self.best_steps.is_empty() {
            return Some(self.of_bound(travel));
        }
        let steps = goal.gaps().zip(&self.best_steps).map(|(gap, step)| gap.div_ceil(*step));
        let moves = steps.fold((goal.faults as u64).div_ceil(self.best_repair), u64::max);
        let guess = travel / self.least_cost.max(1) + goal.faults as u64 + goal.gaps().sum::<u64>();
        Some(Estimate { bound: travel.max(moves.saturating_mul(self.least_cost)), guess })
    }
}

/// The most by which a stencil changes the size of a region.
fn swing(stencil: &Stencil, region: &Region) -> u64 {
    let Some(members) = region.whole_symbols() else { return stencil.writes().count() as u64 };
    let gain = stencil.gain(members);
    gain.start().unsigned_abs().max(gain.end().unsigned_abs())
}
