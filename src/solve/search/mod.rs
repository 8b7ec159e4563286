//! `search`: any puzzle, by looking at its positions. Running out of them is a proof.
//!
//! A `Space` gives positions as packed keys: from stencils where those are all of the moves, and
//! otherwise from a program. `strategy` chooses the order in which they are looked at.

mod backward;
mod best_first;
mod codec;
mod farthest;
mod goal_counters;
mod heuristic;
mod ida_star;
mod key_set;
mod layered_bfs;
mod macro_moves;
mod masks;
mod mechanism;
mod neighbourhood;
mod node_table;
mod novelty;
mod program_space;
mod race;
mod ranked;
mod regions;
mod residual;
mod shortening;
mod simulation;
mod space;
mod stencil_space;
mod strategy;
mod together;

use crate::engine::Puzzle;
use crate::program::Halt;

use super::solver::{NoAnswer, Outcome};
use super::turn::finish;
use super::{Attempt, Options, Task};
pub use farthest::farthest;
pub use mechanism::{Mechanism, mechanism};
use mechanism::{Purpose, Spaces, with_space};
pub use ranked::list;
pub use shortening::{Effort, shorten};
pub use together::solve_together;

pub const SEARCH: &str = "search";
/// The units of work that setting up is expected to take.
const SETUP: usize = 1;
/// Stencils that take more steps than this to trace are too many to make a count quicker.
const TRACING_FOR_COUNT: u64 = 1_000_000;

pub async fn solve(task: &Task<'_>) -> Outcome {
    let searched = async {
        if let Some(attempt) = simulation::simulate(task).await? {
            return Ok(attempt);
        } else if let Some(attempt) = regions::clear(task).await? {
            return Ok(attempt);
        }
        task.wait_for_stencils().await;
        task.defer_for_reachability(SETUP).await;
        task.begin()?;
        if task.is_ranked() {
            return ranked::solve(task).await;
        }
        let solve = async |space: Spaces<'_>| match space {
            Spaces::Stencils(space) => strategy::solve(*space, task).await,
            Spaces::Program(space) => strategy::solve(space.guided(), task).await,
        };
        with_space(task, Purpose::Solve, solve).await
    };
    match searched.await {
        Ok(Attempt::GaveUp(why)) => Err(NoAnswer::GaveUp(why)),
        Err(Halt::Exhausted(what)) => {
            Err(NoAnswer::GaveUp(format!("{what} before the search could start")))
        }
        outcome => Ok(outcome?),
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
    // Only stencils can tell which rigid bodies count as alike.
    if puzzle.model.rigid_kinds().is_empty() {
        task.compile_only_within(TRACING_FOR_COUNT);
    }
    let counted = with_space(&task, Purpose::Count, async |space: Spaces<'_>| {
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
            Spaces::Stencils(space) => layered_bfs::count(*space, &task, report),
            Spaces::Program(space) => layered_bfs::count(*space, &task, report),
        }
    });
    let counted = finish(counted);
    task.meter.is_running().map_err(Halt::from).and(counted)
}
