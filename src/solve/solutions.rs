//! All the solutions of a puzzle: the winning boards where the answer shows only the board, and
//! otherwise the best plans.

use std::sync::atomic::Ordering::Relaxed;

use crate::diagnostic::Result;
use crate::engine::{Plan, Puzzle, Verdict};
use crate::meter::{Exhausted, Reservation};

use super::{Options, Portfolio, Task, game, refute, sat, search};

#[derive(Default)]
pub struct Solutions {
    pub plans: Vec<Plan>,
    pub solver: &'static str,
    pub positions: u64,
    /// Of a puzzle without any.
    pub proof: Option<String>,
    /// Whether it is proved that there are others.
    pub has_more: bool,
    /// Why that is not known.
    pub stop: Option<Exhausted>,
}

impl Solutions {
    /// Adds a plan and charges for it, unless there are `most` already.
    pub(super) fn add(
        &mut self,
        plan: Plan,
        most: usize,
        memory: &mut Reservation,
    ) -> Result<(), Exhausted> {
        self.has_more = self.plans.len() == most;
        if !self.has_more {
            memory.add(2 * size_of::<Plan>() + plan.bytes())?;
            self.plans.push(plan);
        }
        Ok(())
    }
}

/// Up to `most` solutions. With no objective, the best plans are the cheapest.
pub fn solutions(puzzle: &Puzzle, options: &Options, most: usize) -> Result<Solutions> {
    solutions_of(&Task::new(puzzle, options), most)
}

pub fn solutions_of(task: &Task, most: usize) -> Result<Solutions> {
    let found = if task.puzzle.model.is_game() {
        game::solutions(task, Some(most))?
    } else if let Some(found) = sat::list(task, most)? {
        found
    } else {
        Solutions { solver: search::SEARCH, ..searched(task, most)? }
    };
    Ok(Solutions { positions: task.positions.load(Relaxed), ..found })
}

fn searched(task: &Task, most: usize) -> Result<Solutions> {
    let refuter = Portfolio::default().only(refute::NAME).unwrap_or_default();
    match refuter.solve_task(task)?.verdict {
        Verdict::Impossible(proof) => Ok(Solutions { proof: Some(proof), ..Solutions::default() }),
        _ => search::list(task, most),
    }
}
