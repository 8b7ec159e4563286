//! `search`: any puzzle, by looking at its positions. Running out of them is a proof.
//!
//! A `Space` gives positions as packed keys: from stencils where those are all of the moves, and
//! otherwise from a program. `strategy` chooses the order in which they are looked at.

mod backward;
mod best_first;
mod census;
mod codec;
mod deepening;
mod farthest;
mod field;
mod heuristic;
mod key_set;
mod macro_moves;
mod masks;
mod mechanism;
mod neighbourhood;
mod node_table;
mod novelty;
mod program_space;
mod race;
mod ranked;
mod residue;
mod scorecard;
mod shortening;
mod space;
mod stencil_space;
mod strategy;

use crate::diagnostic::Result;
use crate::engine::Puzzle;
use crate::program::Halt;

use super::{Attempt, Options, Solver, Task};
pub use farthest::farthest;
pub use mechanism::{Mechanism, mechanism};
use mechanism::{Purpose, Spaces, with_space};
pub use ranked::list;
pub use shortening::{Effort, shorten};

pub const SEARCH: &str = "search";
/// The largest board that is worth a glance. Setting up for a larger one takes too long.
const MAX_GLANCED_CELLS: usize = 400;

pub enum Search {
    /// A few milliseconds, so that no specialist spends all the time on an easy puzzle.
    Glance,
    /// A* for a moment, with all that a quick study finds.
    Opening,
    Full,
}

impl Solver for Search {
    fn name(&self) -> &str {
        SEARCH
    }

    fn solve(&self, task: &Task) -> Result<Attempt> {
        let is_small = task.puzzle.geometry().area() <= MAX_GLANCED_CELLS;
        if matches!(self, Self::Glance)
            && !task.is_ranked()
            && !(is_small && task.compiled().is_ok_and(|it| it.loose_gap().is_none()))
        {
            return Ok(Attempt::Declined("a glance is for small puzzles that compile".into()));
        }
        let solved = task.begin().map_err(Halt::from).and_then(|()| {
            if task.is_ranked() {
                return ranked::solve(task, self);
            }
            with_space(task, Purpose::Solve, |space| match space {
                Spaces::Stencils(space) => strategy::solve(*space, task, self),
                Spaces::Program(space) => strategy::solve(space.guided(), task, self),
            })
        });
        match solved {
            Ok(attempt) => Ok(attempt),
            Err(Halt::Error(error)) => Err(error),
            Err(Halt::Exhausted(what)) => Ok(strategy::unstarted(what)),
            Err(Halt::Outgrown(_)) => unreachable!("a search starts again with wider keys"),
        }
    }
}

/// Tells `report` how many positions are first reached at each depth, for as long as it says to go
/// on.
pub fn count(
    puzzle: &Puzzle,
    options: &Options,
    mut report: impl FnMut(usize) -> bool,
) -> Result<(), Halt> {
    let (task, mut reported) = (Task::new(puzzle, options), 0);
    let counted = with_space(&task, Purpose::Count, |space| {
        let mut depths = 0;
        // After a new start, the first depths are known.
        let report = |count| {
            depths += 1;
            depths <= reported || {
                reported = depths;
                report(count)
            }
        };
        match space {
            Spaces::Stencils(space) => census::count(*space, &task, report),
            Spaces::Program(space) => census::count(*space, &task, report),
        }
    });
    task.meter.is_running().map_err(Halt::from).and(counted)
}
