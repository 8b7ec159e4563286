//! `flow`: a target grid, and moves that carry a token to a hole next to it.
//!
//! Each cell has two states. Which of them is "token" is found by 2-colouring the graph of moves,
//! so that turning over two equal neighbours is seen to be an exchange as well. The cheapest plan
//! is then a minimum-cost flow from the tokens that must go to the holes that must be filled.

mod exchanges;
pub mod ferry;
mod transport;

use crate::analysis::{GroundOperator, PlanningTask};
use crate::diagnostic::counted;

use super::solver::{NoAnswer, Outcome};
use super::{Attempt, Task};
use crate::meter::Meter;
use exchanges::Exchanges;
use transport::Network;

pub fn solve(task: &Task) -> Outcome {
    let planning = task.plan_stencils()?;
    let exchanges = Exchanges::find(planning)?;
    if !exchanges.seams.is_empty() {
        return Err("the moves form an odd cycle, round which tokens are not conserved".into());
    }
    let mut network = network(planning, &exchanges)?;
    let supply = exchanges.supply();
    if let Some((cell, surplus)) = network.imbalance(&supply) {
        let place = planning.geometry.cell(cell);
        let count = counted(surplus.abs(), "token");
        let fault = if surplus > 0 { "many" } else { "few" };
        return Ok(Attempt::Impossible(format!(
            "each move only carries a token between two cells, \
             and the part of the board around {place} has {count} too {fault}"
        )));
    }
    task.begin()?;
    Ok(match network.route(&supply, &task.meter)? {
        length if length <= task.limit() => {
            let _plan = task.reserve_plan(length as usize)?;
            Attempt::plan(planning, moves(network, exchanges, &task.meter), true)
        }
        length if planning.uniform_cost().is_some() => Attempt::Impossible(format!(
            "it takes at least {}, and the limit is {}",
            counted(length, "move"),
            task.limit()
        )),
        _ => return Err(NoAnswer::GaveUp("the cheapest plan is over the limit".into())),
    })
}

/// Where costs differ, each also counts a fraction of a unit, so that no token strays on free
/// moves.
fn network(planning: &PlanningTask, exchanges: &Exchanges) -> Result<Network, NoAnswer> {
    let area = planning.start.len() as u64;
    let scale = if planning.uniform_cost().is_some() { 0 } else { area };
    if planning.stencils.iter().any(|stencil| stencil.cost.saturating_mul(scale * area) > 1 << 60) {
        return Err("the costs are too large for a board of this size".into());
    }
    planning.meter.spend(8 * exchanges.links.len())?;
    let weight = |operator| (planning.cost(operator) * scale + 1) as i64;
    Ok(Network::new(
        area as usize,
        exchanges.links.iter().map(|link| (link.ends, weight(link.moves[0]))),
    ))
}

/// Sends one token along each path of the flow. The tokens already on a path move up, the last
/// first, which leaves the cells between its ends as they were.
fn moves(mut network: Network, exchanges: Exchanges, meter: &Meter) -> Vec<GroundOperator> {
    let (mut supply, mut plan) = (exchanges.supply(), Vec::new());
    let Exchanges { mut tokens, links, .. } = exchanges;
    while let Some(path) = network.take_path(&mut supply)
        && meter.spend(4 * path.len()).is_ok()
    {
        let legs = path.chunk_by(|_, next| !tokens[next.from]).rev();
        plan.extend(
            legs.flatten().map(|step| links[step.edge].moves[usize::from(step.is_backward)]),
        );
        (tokens[path[0].from], tokens[path[path.len() - 1].to]) = (false, true);
    }
    plan
}
