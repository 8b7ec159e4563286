//! Shares the work on one task among the solvers that take it.
//!
//! Each round raises every run's allowance by a quarter, and the run goes on until it has spent that. So
//! whichever run decides the puzzle, the others have by then spent a bounded multiple of its steps.

use std::sync::atomic::Ordering::Relaxed;

use super::Task;
use super::solver::Outcome;
use super::table::Work;
use super::turn::{RETRY_GROWTH, resume};

/// The allowance of the first round, in steps: about a tenth of a millisecond.
const FIRST_ALLOWANCE: u64 = 20_000;
/// A confident solver gets so many times the steps of another. It then loses at most a twelfth of its speed
/// to a search beside it.
pub const CONFIDENT_SHARE: u64 = 12;
/// The steps that tracing the stencils is expected to take, and so many more for each cell.
const TRACING: u64 = 150_000;
const TRACING_PER_CELL: u64 = 20;

/// A solver's work, which can be resumed.
pub(super) struct Run<'t> {
    /// The solver's place in its portfolio.
    pub solver: usize,
    work: Work<'t>,
    reads_stencils: bool,
    is_confident: bool,
    /// All the steps that it has taken.
    spent: u64,
    /// Those steps, each divided by the share that it had at the time.
    charged: u64,
}

pub(super) struct Schedule<'t> {
    task: &'t Task<'t>,
    runs: Vec<Run<'t>>,
    /// The place of the run whose turn it is, and what each may have been charged by the end of this round.
    next: usize,
    allowance: u64,
    /// The allowance at which tracing is next tried.
    tracing: u64,
}

impl<'t> Run<'t> {
    pub fn new(solver: usize, work: Work<'t>, reads_stencils: bool) -> Self {
        Self { solver, work, reads_stencils, is_confident: false, spent: 0, charged: 0 }
    }

    /// Goes on until it has been charged this allowance, or else to its end.
    fn step(&mut self, task: &Task, allowance: Option<u64>) -> Option<Outcome> {
        loop {
            let (share, began) =
                (if self.is_confident { CONFIDENT_SHARE } else { 1 }, task.meter.steps());
            let steps = allowance
                .map_or(u64::MAX, |it| it.saturating_sub(self.charged).saturating_mul(share));
            task.turn.end.store(began.saturating_add(steps), Relaxed);
            task.turn.is_confident.store(self.is_confident, Relaxed);
            let outcome = resume(self.work.as_mut());
            task.turn.end.store(u64::MAX, Relaxed);
            let spent = task.meter.steps() - began;
            (self.spent, self.charged) = (self.spent + spent, self.charged + spent / share);
            self.reads_stencils |= task.turn.needs_stencils.swap(false, Relaxed);
            let is_confident = task.turn.is_confident.load(Relaxed);
            if std::mem::replace(&mut self.is_confident, is_confident) == is_confident
                || outcome.is_some()
            {
                return outcome;
            }
        }
    }
}

impl<'t> Schedule<'t> {
    pub fn new(task: &'t Task<'t>, runs: Vec<Run<'t>>) -> Self {
        let tracing = TRACING + TRACING_PER_CELL * task.puzzle.geometry().area() as u64;
        Self { task, runs, next: 0, allowance: FIRST_ALLOWANCE, tracing }
    }

    /// Whether there are stencils, once they have had their share. Tracing cannot be paused, so while some solver
    /// can do without them it is given up when it takes too long, and tried again in a later round.
    fn trace(&mut self) -> bool {
        if self.task.has_stencils() || self.runs.iter().all(|run| run.reads_stencils) {
            let _ = self.task.planning();
            return true;
        } else if self.allowance < self.tracing {
            return false;
        }
        self.tracing = RETRY_GROWTH.saturating_mul(self.allowance);
        self.task.compile_within(self.allowance)
    }
}

/// Each solver with its outcome, as they end. Once the meter has stopped, the one that has worked most has the
/// last word.
impl Iterator for Schedule<'_> {
    type Item = (usize, Outcome);

    fn next(&mut self) -> Option<Self::Item> {
        while !self.runs.is_empty() {
            if self.task.meter.is_running().is_err() {
                let mut busiest = self.runs.drain(..).max_by_key(|run| run.spent)?;
                return Some((busiest.solver, busiest.step(self.task, None)?));
            } else if self.next == self.runs.len() {
                (self.next, self.allowance) =
                    (0, self.allowance.saturating_add(self.allowance / 4));
            }
            let allowance = (self.runs.len() > 1).then_some(self.allowance);
            if (!self.runs[self.next].reads_stencils || self.trace())
                && let Some(outcome) = self.runs[self.next].step(self.task, allowance)
            {
                let run = self.runs.remove(self.next);
                if self.task.meter.is_running().is_err() {
                    self.runs.retain(|other| other.spent > run.spent);
                }
                return Some((run.solver, outcome));
            }
            self.next += 1;
        }
        None
    }
}
