//! When `sat` works, and for how long. It goes on to the end unless a search may do better: where
//! plans are short, the order of moves may matter, or the formula is vast.

use std::sync::atomic::Ordering::Relaxed;

use crate::diagnostic::Result;
use crate::meter::Exhausted;
use crate::model::{Cells, Condition, Node, Part};
use crate::solve::search::Search;
use crate::solve::{Attempt, Solver, Task};

use super::filling::{Filling, check_form};
use super::search::Problem;
use super::{Halt, NAME};

/// Units of work: for writing the formula in a first turn, and for a short turn and a long one.
const WRITING: usize = 3_000;
const BRIEF: usize = 500;
const PATIENT: usize = 3_000;
/// A search soon looks at so many sets of moves.
const FEW_PLANS: u64 = 2_000_000;

/// Its turns in the portfolio.
#[derive(Clone, Copy, PartialEq)]
pub enum Sat {
    First,
    /// In place of the first, for a goal about paths: `cut` may be quicker.
    Second,
    Last,
}

/// A short search before the last turn, if an earlier one was too short.
pub struct Opening;

impl Solver for Opening {
    fn name(&self) -> &str {
        Search::Opening.name()
    }

    fn solve(&self, task: &Task) -> Result<Attempt> {
        match task.is_postponed.load(Relaxed) && !task.is_ranked() {
            true => Search::Opening.solve(task),
            false => Ok(Attempt::Declined(format!("`{NAME}` does not wait for it"))),
        }
    }
}

impl Solver for Sat {
    fn name(&self) -> &str {
        NAME
    }

    fn solve(&self, task: &Task) -> Result<Attempt> {
        Ok(match self.attempt(task).map_err(|halt| (halt, task.meter.is_running())) {
            Ok(attempt) => attempt,
            Err((_, Err(what)) | (Halt::Exhausted(what @ Exhausted::Memory), _)) => {
                Attempt::GaveUp(format!("{what} in `{NAME}`"))
            }
            Err((Halt::Declined(why), _)) => Attempt::Declined(why.into()),
            Err((Halt::Fault, _)) => Attempt::Declined("the rules may fail to evaluate".into()),
            Err((Halt::Spent | Halt::Exhausted(_), _)) => {
                task.is_postponed.store(true, Relaxed);
                Attempt::GaveUp(format!("`{NAME}` found no answer in its turn"))
            }
        })
    }
}

impl Sat {
    fn attempt(self, task: &Task) -> Result<Attempt, Halt> {
        check_form(task)?;
        if self == if is_about_paths(task) { Self::First } else { Self::Second } {
            return Err("this is not its turn".into());
        }
        let writing = task.after(if self == Self::Last { PATIENT } else { WRITING });
        let mut filling = Filling::of(task, writing)?;
        let work = self.work(task, &filling);
        let until = work.map_or(u64::MAX, |work| task.after(work));
        filling.encoder.circuit.until = if self == Self::Last { until } else { until.min(writing) };
        let mut problem = Problem::new(task, filling, until)?;
        task.begin()?;
        if self == Self::Last
            && problem.filling.has_guards()
            && !has_few_plans(task, &problem.filling)
        {
            // With this proved, it is no worse off than without any guards.
            problem.confirm()?;
            problem.end_turn_at(u64::MAX);
        }
        problem.attempt()
    }

    /// The units of work for this turn, if it has an end.
    fn work(self, task: &Task, filling: &Filling) -> Option<usize> {
        let is_for_cut = || task.compiled().is_ok_and(|it| !it.goal.separations.is_empty());
        match self {
            _ if has_few_plans(task, filling) => Some(BRIEF),
            Self::Second if is_for_cut() => Some(BRIEF),
            _ if !filling.has_guards() => None,
            Self::First | Self::Second => Some(2 * BRIEF),
            Self::Last => Some(PATIENT),
        }
    }
}

/// Whether the `limit` leaves few ways to choose among the moves.
fn has_few_plans(task: &Task, filling: &Filling) -> bool {
    let moves: usize = filling.cells.iter().map(|cell| cell.edges.len()).sum();
    let grow = |sets: u64, size| {
        Some(sets * (moves as u64 + 1 - size) / size).filter(|&it| it <= FEW_PLANS)
    };
    task.puzzle.limit.is_some_and(|limit| (1..=limit.min(moves as u64)).try_fold(1, grow).is_some())
}

/// Whether the goal asks if one set is connected to another, or every part of it has a `reach`.
fn is_about_paths(task: &Task) -> bool {
    let is_path = |part: Part| matches!(part, Part::Truth(it) if matches!(it.form(), Condition::Connected { .. }));
    let is_reach =
        |part: Part| matches!(part, Part::Cells(it) if matches!(it.form(), Cells::Reach { .. }));
    let parts: Vec<_> = task.puzzle.model.goals.iter().flat_map(|goal| goal.conjuncts()).collect();
    parts.iter().any(|it| it.part().any(&is_path))
        || !parts.is_empty() && parts.iter().all(|it| it.part().any(&is_reach))
}
