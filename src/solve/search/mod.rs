//! `search`: any puzzle, by looking at its positions. Running out of them is a proof.
//!
//! A `Space` gives positions as packed keys, from stencils where the rules compile and from the
//! engine where they do not. `strategy` chooses the order in which they are looked at.

mod best_first;
mod census;
mod codec;
mod deepening;
mod engine_space;
mod field;
mod heuristic;
mod key_set;
mod masks;
mod scorecard;
mod space;
mod stencil_space;
mod strategy;
mod strolls;

use crate::diagnostic::Result;
use crate::engine::Puzzle;

use super::{Attempt, Options, Solver, Task};
use engine_space::EngineSpace;
pub use space::Halt;
use stencil_space::StencilSpace;

/// The largest board that is worth a glance. Setting up for a larger one takes too long.
const MAX_GLANCED_CELLS: usize = 400;

pub enum Search {
    /// A few milliseconds, so that no specialist spends all the time on an easy puzzle.
    Glance,
    Full,
}

impl Solver for Search {
    fn name(&self) -> &str {
        "search"
    }

    fn solve(&self, task: &Task) -> Result<Attempt> {
        let is_small = task.puzzle.geometry().area() <= MAX_GLANCED_CELLS;
        if matches!(self, Self::Glance) && !(is_small && task.compiled().is_ok()) {
            return Ok(Attempt::Declined("a glance is for small puzzles that compile".into()));
        }
        if let Err(what) = task.begin() {
            return Ok(strategy::unstarted(what));
        }
        match StencilSpace::new(task) {
            Err(what) => Ok(strategy::unstarted(what)),
            Ok(Some(space)) => strategy::solve(space, task, self),
            Ok(None) => strategy::solve(EngineSpace::new(task), task, self),
        }
    }
}

/// Tells `report` how many positions are first reached at each depth, for as long as it says to go
/// on.
pub fn count(
    puzzle: &Puzzle,
    options: &Options,
    report: impl FnMut(usize) -> bool,
) -> Result<(), Halt> {
    let task = Task::new(puzzle, options);
    let counted = match StencilSpace::new(&task)? {
        Some(space) => census::count(space, &task, report),
        None => census::count(EngineSpace::new(&task), &task, report),
    };
    task.meter.is_running().map_err(Halt::from).and(counted)
}
