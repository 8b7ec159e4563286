//! Lower bounds on the cost still to pay, and dead ends, nearly all derived from the stencils.

mod abstraction;
mod assignment;
mod databases;
mod destinations;
mod distances;
mod flooding;
mod goal_count;
mod pattern_database;
mod permutation_pdb;
mod piece_group;
mod tour;

use itertools::Itertools;

use crate::analysis::{GroundOperator, Layout, PlanningTask, Stencil, SymbolSet};
use crate::meter::Exhausted;
use crate::solve::Task;

use super::goal_counters::GoalCounters;
use super::space::{Estimate, Precomputation};
use databases::Databases;
use destinations::Destinations;
use distances::Distances;
pub use flooding::{Flooding, recoloured};
use goal_count::GoalCount;
use permutation_pdb::PermutationPdb;
use tour::Tour;

pub struct Heuristic {
    /// For symbols of which no move carries two, so that their distances add.
    distances: Vec<Distances>,
    databases: Option<Databases>,
    destinations: Option<Destinations>,
    tour: Option<Tour>,
    /// The symbols whose cells a `Layout` must list.
    pub listed: SymbolSet,
    /// None where the goal is only to bring pieces home: their distances then say it all.
    goal_count: Option<GoalCount>,
    permutation_pdb: Option<PermutationPdb>,
    /// Of the stencils that are moves.
    least_cost: u64,
    /// For each stencil, whether it leaves every estimate as it is.
    is_idle: Vec<bool>,
    /// The work of one estimate.
    pub steps: usize,
}

impl Heuristic {
    pub fn new(planning: &PlanningTask) -> Self {
        let distances = Distances::additive(planning);
        let listed: SymbolSet = distances.iter().map(|distances| distances.symbol).collect();
        let destinations = Destinations::new(planning);
        let tour = Tour::new(planning);
        let is_placement = planning.goal.constraints.is_empty()
            && !distances.is_empty()
            && destinations.is_none()
            && tour.is_none();
        let is_idle = |stencil: &Stencil| {
            is_placement && stencil.writes().all(|effect| (effect.changed() & listed).is_empty())
        };
        let permutation_pdb = planning.loose_gap().and_then(|_| PermutationPdb::new(planning));
        let steps = distances
            .iter()
            .map(|it| it.steps(planning))
            .chain(permutation_pdb.as_ref().map(PermutationPdb::steps))
            .chain(destinations.as_ref().map(Destinations::steps))
            .chain(tour.as_ref().map(Tour::steps));
        let costs = planning
            .stencils
            .iter()
            .filter(|stencil| !stencil.is_loose)
            .map(|stencil| stencil.cost);
        Self {
            databases: None,
            steps: steps.sum(),
            permutation_pdb,
            goal_count: (!is_placement).then(|| GoalCount::new(planning)),
            least_cost: costs.min().unwrap_or(0),
            is_idle: planning.stencils.iter().map(is_idle).collect(),
            distances,
            listed: listed
                | destinations.as_ref().map(Destinations::symbols).unwrap_or_default()
                | tour.iter().map(|it| it.visitor).collect(),
            destinations,
            tour,
        }
    }

    /// With pattern databases too, if the puzzle has any.
    pub fn precomputed(
        planning: &PlanningTask,
        depth: Precomputation,
        task: &Task,
    ) -> Result<Option<Self>, Exhausted> {
        let mut plain = Self::new(planning);
        if let Some(permutation_pdb) = &mut plain.permutation_pdb {
            let listed = permutation_pdb.precompute(planning, depth)?;
            return Ok(
                (!listed.is_empty()).then(|| Self { listed: plain.listed | listed, ..plain })
            );
        }
        Ok(Databases::new(
            planning,
            plain.distances.iter().map(|it| it.symbol).collect(),
            depth,
            task,
        )?
        .map(|databases| Self {
            listed: plain.listed.with(databases.agent()),
            is_idle: vec![false; planning.stencils.len()],
            steps: plain.steps + databases.steps(),
            databases: Some(databases),
            ..plain
        }))
    }

    /// Whether every bound is 0.
    pub fn is_blind(&self) -> bool {
        self.distances.is_empty()
            && self.permutation_pdb.is_none()
            && self.destinations.is_none()
            && self.tour.is_none()
            && self.goal_count.as_ref().is_none_or(GoalCount::is_blind)
    }

    /// What it goes by, in words.
    pub fn sources(&self, planning: &PlanningTask) -> Vec<String> {
        let pieces = self.distances.iter().map(|it| {
            planning.puzzle.model.kind(planning.alphabet.content(it.symbol).tile.kind()).name.text()
        });
        let distances = pieces.unique().map(|name| format!("how far each {name} is from home"));
        let mends =
            self.goal_count.as_ref().is_some_and(|it| !it.is_blind()) && self.least_cost > 0;
        let permutation_pdb =
            self.permutation_pdb.as_ref().map(|_| "how the moves permute the cells".to_owned());
        distances
            .chain(mends.then(|| "how many cells are still wrong".into()))
            .chain(permutation_pdb)
            .chain(
                self.destinations
                    .iter()
                    .map(|_| "the nearest place where the goal can be met".into()),
            )
            .chain(
                self.tour
                    .iter()
                    .map(|_| "the shortest tour of the cells that must be visited".into()),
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
    pub fn ignores(&self, operator: GroundOperator) -> bool {
        self.is_idle[operator.stencil()]
    }

    #[inline]
    pub fn of_bound(&self, bound: u64) -> Estimate {
        Estimate { bound, guess: bound / self.least_cost.max(1) }
    }

    #[inline]
    pub fn estimate(&self, layout: &Layout, goal: &GoalCounters) -> Option<Estimate> {
        if let Some(permutation_pdb) = &self.permutation_pdb {
            return permutation_pdb
                .bound(layout)
                .map(|(bound, wrong)| Estimate { bound, guess: bound.saturating_add(wrong) });
        }
        let travel = self.travel(layout)?;
        let Some(goal_count) = &self.goal_count else { return Some(self.of_bound(travel)) };
        Some(Estimate {
            bound: travel.max(goal_count.fewest_moves(goal).saturating_mul(self.least_cost)),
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
        let tour = self.tour.as_ref().map_or(Some(0), |it| it.bound(layout));
        Some(alone?.max(moves * self.least_cost).max(anywhere?).max(tour?))
    }
}
