//! How a climber spends its steps.

use crate::generate::compose::Composition;

use super::appraisal::{Allowance, Candidate, Demands};

/// The steps for solving a case: at first, more for each of its cells, and at most.
const FIRST_ALLOWANCE: u64 = 1_000_000;
const STEPS_PER_CELL: u64 = 2_000;
const LAST_ALLOWANCE: u64 = 100_000_000;
/// The allowance doubles after so many undecided candidates in a row, up to so many times.
const UNDECIDED_RUN: u32 = 6;
const MOST_DOUBLINGS: u32 = 8;
/// Without a length to find, a candidate is as good as the next, and starts with so many doublings.
const PATIENT_DOUBLINGS: u32 = 3;
/// A neighbour may take so many times the steps of its parent.
const NEIGHBOUR_FACTOR: u64 = 3;
/// A retreat is cheap if it takes at most the steps of so many other candidates.
const CHEAP_RETREAT: u64 = 16;

/// What solving a candidate may take, which grows while candidates run out of steps.
#[derive(Default)]
pub struct SolvingEffort {
    least: u64,
    /// How many in a row have run out, and whether several ever have.
    undecided: u32,
    pub has_run_out: bool,
}

/// The work that has gone into retreats, and into other neighbours.
#[derive(Default)]
pub struct RetreatShare {
    retreats: Spent,
    others: Spent,
}

#[derive(Default)]
struct Spent {
    candidates: u64,
    steps: u64,
}

impl SolvingEffort {
    pub const UTMOST: Allowance = Allowance::of(LAST_ALLOWANCE);

    pub fn new(least: u64) -> Self {
        Self { least, ..Self::default() }
    }

    pub fn note(&mut self, candidate: &Candidate) {
        let has_run_out = candidate.findings.iter().any(|it| it.is_out_of_steps);
        self.undecided = if has_run_out { self.undecided + 1 } else { 0 };
        self.has_run_out |= self.undecided > 1;
    }

    pub fn allowance(
        &self,
        composition: &Composition,
        parent: Option<&Candidate>,
        demands: &Demands,
    ) -> Allowance {
        let area = composition.puzzles.iter().map(|it| it.geometry().area()).max().unwrap_or(0);
        let first = FIRST_ALLOWANCE + STEPS_PER_CELL * area as u64;
        let decided =
            parent.into_iter().flat_map(|it| &it.findings).filter(|it| it.is_solvable.is_some());
        let earned = decided.map(|it| NEIGHBOUR_FACTOR * it.steps).max().unwrap_or(0);
        let doublings = self.undecided / UNDECIDED_RUN
            + if demands.needs_length { 0 } else { PATIENT_DOUBLINGS };
        let most = LAST_ALLOWANCE.max(first << PATIENT_DOUBLINGS);
        let steps = (first << doublings.min(MOST_DOUBLINGS)).max(earned).min(most).max(self.least);
        Allowance { steps, is_shallow: self.has_run_out, presumed: None }
    }
}

impl RetreatShare {
    pub fn note(&mut self, is_retreat: bool, steps: u64) {
        let spent = if is_retreat { &mut self.retreats } else { &mut self.others };
        (spent.candidates, spent.steps) = (spent.candidates + 1, spent.steps + steps);
    }

    pub fn are_cheap(&self) -> bool {
        let mean = |spent: &Spent| spent.steps / spent.candidates.max(1);
        mean(&self.retreats) <= CHEAP_RETREAT * mean(&self.others)
    }

    /// Whether retreats have had less than a third of the steps.
    pub fn are_due(&self) -> bool {
        2 * self.retreats.steps < self.others.steps
    }
}
