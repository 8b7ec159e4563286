//! Lower bounds on the cost still to pay, and dead ends, all derived from the stencils.

mod abstraction;
mod assignment;
mod databases;
mod destinations;
mod distances;
mod pattern_database;
mod piece_group;
mod repairs;
mod shuffles;

use itertools::Itertools;

use crate::analysis::{Compiled, Layout, Placement, Stencil, SymbolSet};
use crate::meter::Exhausted;
use crate::solve::Task;

use super::scorecard::Scorecard;
use super::space::{Estimate, Study};
use databases::Databases;
use destinations::Destinations;
use distances::Distances;
use repairs::Repairs;
use shuffles::Shuffles;

pub struct Heuristic {
    /// For symbols of which no move carries two, so that their distances add.
    distances: Vec<Distances>,
    databases: Option<Databases>,
    destinations: Option<Destinations>,
    /// The symbols whose cells a `Layout` must list.
    pub listed: SymbolSet,
    /// None where the goal is only to bring pieces home: their distances then say it all.
    repairs: Option<Repairs>,
    shuffles: Option<Shuffles>,
    /// Of the stencils that are moves.
    least_cost: u64,
    /// For each stencil, whether it leaves every estimate as it is.
    is_idle: Vec<bool>,
    /// The work of one estimate.
    pub steps: usize,
}

impl Heuristic {
    pub fn new(compiled: &Compiled) -> Self {
        let distances = Distances::additive(compiled);
        let listed: SymbolSet = distances.iter().map(|distances| distances.symbol).collect();
        let destinations = Destinations::new(compiled);
        let is_placement =
            compiled.goal.tallies.is_empty() && !distances.is_empty() && destinations.is_none();
        let is_idle = |stencil: &Stencil| {
            is_placement && stencil.writes().all(|touch| (touch.changed() & listed).is_empty())
        };
        let shuffles = compiled.loose_gap().and_then(|_| Shuffles::new(compiled));
        let steps = distances
            .iter()
            .map(|it| it.steps(compiled))
            .chain(shuffles.as_ref().map(Shuffles::steps))
            .chain(destinations.as_ref().map(Destinations::steps));
        let costs = compiled
            .stencils
            .iter()
            .filter(|stencil| !stencil.is_loose)
            .map(|stencil| stencil.cost);
        Self {
            databases: None,
            steps: steps.sum(),
            shuffles,
            repairs: (!is_placement).then(|| Repairs::new(compiled)),
            least_cost: costs.min().unwrap_or(0),
            is_idle: compiled.stencils.iter().map(is_idle).collect(),
            distances,
            listed: listed | destinations.as_ref().map(Destinations::symbols).unwrap_or_default(),
            destinations,
        }
    }

    /// With pattern databases too, if the puzzle has any.
    pub fn studied(
        compiled: &Compiled,
        depth: Study,
        task: &Task,
    ) -> Result<Option<Self>, Exhausted> {
        let mut plain = Self::new(compiled);
        if let Some(shuffles) = &mut plain.shuffles {
            let listed = shuffles.study(compiled, depth)?;
            return Ok(
                (!listed.is_empty()).then(|| Self { listed: plain.listed | listed, ..plain })
            );
        }
        Ok(Databases::new(
            compiled,
            plain.distances.iter().map(|it| it.symbol).collect(),
            depth,
            task,
        )?
        .map(|databases| Self {
            listed: plain.listed.with(databases.agent()),
            is_idle: vec![false; compiled.stencils.len()],
            steps: plain.steps + databases.steps(),
            databases: Some(databases),
            ..plain
        }))
    }

    /// Whether every bound is 0.
    pub fn is_blind(&self) -> bool {
        self.distances.is_empty()
            && self.shuffles.is_none()
            && self.destinations.is_none()
            && self.repairs.as_ref().is_none_or(Repairs::is_blind)
    }

    /// What it goes by, in words.
    pub fn sources(&self, compiled: &Compiled) -> Vec<String> {
        let pieces = self.distances.iter().map(|it| {
            compiled.puzzle.model.kind(compiled.alphabet.content(it.symbol).tile.kind()).name.text()
        });
        let distances = pieces.unique().map(|name| format!("how far each {name} is from home"));
        let mends = self.repairs.as_ref().is_some_and(|it| !it.is_blind()) && self.least_cost > 0;
        let shuffles = self.shuffles.as_ref().map(|_| "how the moves permute the cells".to_owned());
        distances
            .chain(mends.then(|| "how much one move can mend".into()))
            .chain(shuffles)
            .chain(
                self.destinations
                    .iter()
                    .map(|_| "the nearest place where the goal can be met".into()),
            )
            .collect()
    }

    /// Where the databases cover every piece, in how many ways the pieces can stand.
    pub fn arrangements(&self) -> Option<u64> {
        self.databases
            .as_ref()
            .filter(|databases| databases.is_additive())
            .map(|databases| databases.arrangements(self.distances.len() + 1))
    }

    fn is_additive(&self) -> bool {
        self.databases.as_ref().is_some_and(Databases::is_additive)
    }

    /// Whether a move leaves the estimate as it is.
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
        if let Some(shuffles) = &self.shuffles {
            return shuffles
                .bound(layout)
                .map(|(bound, wrong)| Estimate { bound, guess: bound.saturating_add(wrong) });
        }
        let travel = self.travel(layout)?;
        let Some(repairs) = &self.repairs else { return Some(self.of_bound(travel)) };
        Some(Estimate {
            bound: travel.max(repairs.fewest_moves(goal).saturating_mul(self.least_cost)),
            guess: self.of_bound(travel).guess + goal.faults as u64 + goal.gaps().sum::<u64>(),
        })
    }

    /// The least that bringing the pieces home costs, unless it cannot be done.
    #[inline]
    fn travel(&self, layout: &Layout) -> Option<u64> {
        let moves = self.databases.as_ref().map_or(Some(0), |databases| databases.moves(layout))?;
        let distances = if self.is_additive() { &[] } else { self.distances.as_slice() };
        let alone: Option<u64> = distances.iter().map(|distances| distances.bound(layout)).sum();
        let anywhere = self.destinations.as_ref().map_or(Some(0), |it| it.bound(layout));
        Some(alone?.max(moves * self.least_cost).max(anywhere?))
    }
}
