//! `path`: puzzles whose positions are little more than a place, by a shortest-path search over arrays.
//!
//! It takes a few pieces on a large fixed board, with a few `var`s and a few things that they can pick up or
//! switch. `variables` finds those, `ranks` numbers the positions, `compile` turns the rules into closures that run on
//! a `state`, `memo` remembers what they did, and `search` finds the best way to each rank in its `frontier`.
//! `hazard`, `trail` and `resources` each say when some positions need not be told apart or looked at.

mod compile;
mod frontier;
mod hazard;
mod hub;
mod looks;
mod memo;
mod order;
mod ranks;
mod resources;
mod sceneries;
mod scenic;
mod search;
mod shortcuts;
mod state;
mod trail;
mod variables;
mod weights;

use crate::engine::{Move, Plan};

use super::solver::{NoAnswer, Outcome};
use super::{Attempt, Task};
use hazard::Hazard;
use order::Orders;
use search::{End, Method, Search};
use trail::Trail;
use variables::{CHANGING_MARKS, Variables};
use weights::Weights;

pub const NAME: &str = "path";

/// What the search leaves out of its positions.
#[derive(Clone, Copy, Default)]
struct Abstraction<'t> {
    hazard: Option<Hazard<'t>>,
    trail: Option<Trail>,
}

pub async fn solve(task: &Task<'_>) -> Outcome {
    let variables = Variables::of(task)?;
    let weights = Weights::of(task)?;
    let is_by_length =
        weights.is_monotone() && weights.uniform(task.ir()) > Some(0) && !task.is_ranked();
    let hazard = is_by_length.then(|| Hazard::of(task, &variables)).flatten();
    let trail = Trail::is_left(task, &variables)
        .then(|| Trail::trodden(task, &variables, &weights).unwrap_or(Trail::Behind));
    if hazard.is_some() || trail.is_some() {
        match search(task, &variables, &weights, Abstraction { hazard, trail }).await {
            // A plan may end with a move that leads astray, and only the engine can tell whether that wins.
            Ok(Attempt::Cheapest(moves) | Attempt::Best(moves)) => {
                if let Ok(Ok(plan)) = Plan::replay(task.puzzle, moves, &task.meter) {
                    return Ok(best(task, task.vouch_for(plan)));
                }
            }
            Err(NoAnswer::GaveUp(_)) if trail.is_some() && !variables.loses_marks => {}
            other => return other,
        }
    }
    (!variables.loses_marks).then_some(()).ok_or(CHANGING_MARKS)?;
    search(task, &variables, &weights, Abstraction::default()).await
}

async fn search<'t>(
    task: &'t Task<'t>,
    variables: &'t Variables,
    weights: &'t Weights,
    abstraction: Abstraction<'t>,
) -> Outcome {
    let rules = compile::compile(task, variables, weights, abstraction)?;
    task.begin()?;
    // Most puzzles need neither, and each makes the search slower.
    let mut method = Method { has_gains: false, counts_length: false, orders: Orders::ALL };
    loop {
        match Search::new(task, variables, weights, &rules, method)?.run().await? {
            End::Won(plan) if !task.puzzle.allows(plan.len() as u64) => method.counts_length = true,
            End::Won(plan) => return Ok(best(task, plan)),
            End::Exhausted { positions, met_limit } => {
                return Ok(Attempt::Impossible(task.exhaustion_proof(positions, met_limit)));
            }
            End::MetGain => {
                (method.has_gains, method.counts_length) = (true, task.puzzle.limit.is_some())
            }
            End::WentBack(orders) => method.orders = orders,
        }
    }
}

fn best(task: &Task, plan: Vec<Move>) -> Attempt {
    if task.is_ranked() { Attempt::Best(plan) } else { Attempt::Cheapest(plan) }
}

fn gave_up(why: &str) -> NoAnswer {
    NoAnswer::GaveUp(format!("`path` gave up, since {why}"))
}
