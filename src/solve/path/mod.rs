//! `path`: puzzles whose positions are little more than a place, by a shortest-path search over arrays.
//!
//! It takes a few pieces on a large fixed board, with a few `var`s and a few things that they can pick up or
//! switch. `variables` finds those, `ranks` numbers the positions, `compile` turns the rules into closures that run on
//! a `state`, `memo` remembers what they did, and `search` finds the best way to each rank in its `frontier`.

mod compile;
mod frontier;
mod hazard;
mod hub;
mod looks;
mod memo;
mod ranks;
mod sceneries;
mod scenic;
mod search;
mod shortcuts;
mod state;
mod variables;
mod weights;

use crate::engine::Plan;

use super::solver::{NoAnswer, Outcome};
use super::{Attempt, Task};
use hazard::Hazard;
use search::{End, Method, Search};
use variables::Variables;
use weights::Weights;

pub async fn solve(task: &Task<'_>) -> Outcome {
    let variables = Variables::of(task)?;
    let weights = Weights::of(task)?;
    let is_by_length =
        weights.is_monotone() && weights.uniform(task.ir()) > Some(0) && !task.is_ranked();
    if is_by_length && let Some(hazard) = Hazard::of(task, &variables) {
        match search(task, &variables, &weights, Some(hazard)).await? {
            // A plan may end with a move that leaves the hazard's timeline, and only the engine can tell whether that wins.
            Attempt::Cheapest(moves) => {
                if let Ok(Ok(plan)) = Plan::replay(task.puzzle, moves, &task.meter) {
                    return Ok(task.vouch_for(plan));
                }
            }
            proof => return Ok(proof),
        }
    }
    search(task, &variables, &weights, None).await
}

async fn search<'t>(
    task: &'t Task<'t>,
    variables: &'t Variables,
    weights: &'t Weights,
    hazard: Option<Hazard<'t>>,
) -> Outcome {
    let rules = compile::compile(task, variables, weights, hazard)?;
    task.begin()?;
    // Most puzzles need neither, and each makes the search slower.
    let mut method = Method { has_gains: false, counts_length: false };
    loop {
        match Search::new(task, variables, weights, &rules, method)?.run().await? {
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

fn gave_up(why: &str) -> NoAnswer {
    NoAnswer::GaveUp(format!("`path` gave up, since {why}"))
}
