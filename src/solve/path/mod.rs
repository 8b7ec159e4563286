//! `path`: puzzles whose positions are little more than a place, by a shortest-path search over arrays.
//!
//! It takes a few pieces on a large fixed board, with a few `var`s and a few things that they can pick up or
//! switch. `variables` finds those, `ranks` numbers the positions, `compile` turns the rules into closures that run on
//! a `state`, and `search` fills in the best score of each rank.

mod compile;
mod hub;
mod ranks;
mod search;
mod state;
mod variables;
mod weights;

use crate::engine::Puzzle;
use crate::model::{Action, Verb};

use super::solver::{NoAnswer, Outcome};
use super::{Attempt, Task};
use search::{End, Method, Search};
use variables::Variables;
use weights::Weights;

/// On a larger board, its arrays no longer fit the processor's caches.
const CACHED_CELLS: usize = 500_000;

pub async fn solve(task: &Task<'_>) -> Outcome {
    let variables = Variables::of(task)?;
    if is_vast_maze(task) {
        return Err("on so large a board, a table of distances is quicker for plain leaps".into());
    }
    let weights = Weights::of(task)?;
    let rules = compile::compile(task, &variables, &weights)?;
    task.begin()?;
    // Most puzzles need neither, and each makes the search slower.
    let mut method = Method { has_gains: false, counts_length: false };
    loop {
        match Search::new(task, &variables, &weights, &rules, method)?.run().await? {
            End::Won(plan) if !task.puzzle.allows(plan.len() as u64) => method.counts_length = true,
            End::Won(plan) if task.is_ranked() => return Ok(Attempt::Best(plan)),
            End::Won(plan) => return Ok(Attempt::Cheapest(plan)),
            End::Exhausted { positions, met_limit } => {
                return Ok(Attempt::Impossible(task.exhaustion_proof(positions, met_limit)));
            }
            End::MetGain => {
                method = Method { has_gains: true, counts_length: task.puzzle.limit.is_some() }
            }
        }
    }
}

/// Whether a lone piece just leaps about, so that stencils tell its exact distance from the goal.
fn is_vast_maze(task: &Task) -> bool {
    let (Puzzle { model, start, .. }, writes) = (task.puzzle, task.write_set());
    let is_leap = |action: &Action| {
        action.landings().is_some_and(|it| it.verb == Verb::Leap)
            && action.effects.len() == 1
            && action.guard.constant().is_some()
    };
    let pieces = writes.kinds().without(model.blank.iter().map(|it| it.kind()).collect());
    task.puzzle.geometry().area() > CACHED_CELLS
        && start.board.count(pieces) == 1
        && model.has_uniform_cost()
        && model.actions.iter().all(is_leap)
        && !task.is_ranked()
}

fn gave_up(why: &str) -> NoAnswer {
    NoAnswer::GaveUp(format!("`path` gave up, since {why}"))
}
