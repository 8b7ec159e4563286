//! Lower bounds on the cost still to pay, and dead ends, all derived from the stencils.

mod assignment;
mod distances;
mod hauling;
mod patterns;

use itertools::Itertools;

use crate::analysis::{Compiled, Layout, Placement, Stencil, SymbolSet};
use crate::solve::Task;
use crate::solve::task::Exhausted;

use super::scorecard::Scorecard;
use super::space::Estimate;
use distances::Distances;
use patterns::Patterns;

pub struct Heuristic {
    /// For symbols of which no move carries two, so that their distances add.
    distances: Vec<Distances>,
    patterns: Patterns,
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
        let best_step = |tally: &crate::analysis::Tally| {
            most(&|stencil| {
                tally
                    .terms
                    .iter()
                    .map(|(weight, region)| {
                        weight.unsigned_abs() * swing(stencil, region, compiled)
                    })
                    .sum()
            })
        };
        // Where the goal is to bring pieces home, their distances are the whole estimate.
        let is_placement = goal.tallies.is_empty() && !distances.is_empty();
        let is_idle = |stencil: &Stencil| {
            is_placement && stencil.writes().all(|touch| (touch.changed() & listed).is_empty())
        };
        Self {
            patterns: Patterns::default(),
            best_repair,
            best_steps: goal.tallies.iter().map(best_step).collect(),
            least_cost: compiled.stencils.iter().map(|stencil| stencil.cost).min().unwrap_or(0),
            is_idle: compiled.stencils.iter().map(is_idle).collect_vec(),
            distances,
            listed,
        }
    }

    /// With pattern databases too, if the puzzle has any.
    pub fn studied(compiled: &Compiled, task: &Task) -> Result<Option<Self>, Exhausted> {
        let plain = Self::new(compiled);
        let patterns = Patterns::new(compiled, plain.listed, task)?;
        Ok(patterns.map(|patterns| Self {
            listed: plain.listed | patterns.listed,
            patterns,
            ..plain
        }))
    }

    pub fn has_patterns(&self) -> bool {
        self.patterns.is_additive()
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
        let travel = match self.patterns.bound(layout)? {
            Some(moves) => moves * self.least_cost,
            None => self
                .distances
                .iter()
                .map(|distances| distances.bound(layout))
                .sum::<Option<u64>>()?,
        };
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
fn swing(stencil: &Stencil, region: &crate::analysis::Region, compiled: &Compiled) -> u64 {
    let members = region.symbols();
    if members.iter().any(|symbol| region.cells(symbol).len() < compiled.start.len()) {
        return stencil.writes().count() as u64;
    }
    let gain = stencil.gain(members);
    gain.start().unsigned_abs().max(gain.end().unsigned_abs())
}
