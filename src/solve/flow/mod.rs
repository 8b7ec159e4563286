//! `flow`: a target grid, and moves that carry a token to a hole next to it.
//!
//! Each cell has two states. Which of them is "token" is found by 2-colouring the graph of moves,
//! so that turning over two equal neighbours is seen to be an exchange as well. The cheapest plan
//! is then a minimum-cost flow from the tokens that must go to the holes that must be filled.

mod exchanges;
mod transport;

use crate::analysis::{Compiled, Placement};
use crate::diagnostic::counted;

use super::solver::Setback;
use super::{Attempt, Task};
use exchanges::Exchanges;
use transport::Network;

pub fn solve(compiled: &Compiled, task: &Task) -> Result<Attempt, Setback> {
    let Exchanges { mut tokens, wanted, links } = Exchanges::find(compiled)?;
    let mut supply: Vec<i32> = tokens
        .iter()
        .zip(&wanted)
        .map(|(&has, &wants)| i32::from(has) - i32::from(wants))
        .collect();
    // A cost counts for more than any number of moves, so that no token strays on free moves.
    let is_uniform = compiled.uniform_cost().is_some();
    let weight = |placement| {
        if is_uniform {
            1
        } else {
            compiled.stencil(placement).cost as i64 * tokens.len() as i64 + 1
        }
    };
    let mut network =
        Network::new(tokens.len(), links.iter().map(|link| (link.ends, weight(link.moves[0]))));
    if let Some((cell, surplus)) = network.imbalance(&supply) {
        let (place, count) = (compiled.geometry.cell(cell), counted(surplus.abs(), "token"));
        return Ok(Attempt::Impossible(format!(
            "each move only carries a token between two cells, and the part of the board around {place} has {count} too {}",
            if surplus > 0 { "many" } else { "few" }
        )));
    }
    let length = network.route(&supply, task)?;
    if length > task.limit() {
        return Ok(if is_uniform {
            Attempt::over_limit(length, task)
        } else {
            Attempt::GaveUp("the cheapest plan is over the limit".into())
        });
    }
    if length as usize * size_of::<crate::engine::Move>() > task.options.memory_limit {
        return Err(super::task::Exhausted::Memory.into());
    }
    let mut plan: Vec<Placement> = Vec::with_capacity(length as usize);
    while let Some(path) = network.take_path(&mut supply) {
        // The tokens already on the path move up, the last first, which leaves the cells between as they were.
        let mut end = path.len();
        for start in (0..path.len()).rev().filter(|&at| tokens[path[at].from]) {
            plan.extend(
                path[start..end]
                    .iter()
                    .map(|step| links[step.edge].moves[usize::from(step.is_backward)]),
            );
            end = start;
        }
        (tokens[path[0].from], tokens[path[path.len() - 1].to]) = (false, true);
    }
    Ok(Attempt::plan(compiled, plan, true))
}
