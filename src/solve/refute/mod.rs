//! `refute`: proofs that there is no plan. It finds no plans.
//!
//! Each proof shows that the compiled part of the goal is out of reach even with more moves
//! allowed, so it stands whatever `once`, `never`, a `var`, a limit or further goals take away.
//!
//! They all have one premise: each move of the rules is a stencil, then perhaps some loose ones, or else
//! changes nothing. Each also allows for the plan of no moves, as its claim says.

mod counts;
mod invariants;
mod parity;
mod regression;

use crate::analysis::{PlanningTask, RelaxedReachability};
use crate::meter::Exhausted;

use super::solver::{NoAnswer, Outcome};
use super::{Attempt, Task};

pub const NAME: &str = "refute";
/// The units of work that the costlier proofs are expected to take.
const COSTLY_PROOFS: usize = 12;

pub async fn solve(task: &Task<'_>) -> Outcome {
    let planning = task.relaxed_stencils()?;
    let mut proof = by_cells(planning, &RelaxedReachability::coarse(planning))
        .or_else(|| parity::refute(planning));
    if proof.is_none() {
        task.defer_for_reachability(COSTLY_PROOFS).await;
        task.begin()?;
        proof = costly_proof(planning)?;
    }
    let failure = || NoAnswer::GaveUp("`refute` found no proof that there is no plan".into());
    proof.map(Attempt::Impossible).ok_or_else(failure)
}

/// These need to know closely what each cell can hold, which is affordable only on a small board.
fn costly_proof(planning: &PlanningTask) -> Result<Option<String>, Exhausted> {
    let reachable = planning.reachable();
    if let RelaxedReachability::Coarse { .. } = reachable {
        return Ok(None);
    }
    match by_cells(planning, reachable)
        .or_else(|| regression::refute_to_fixpoint(planning, reachable))
    {
        None => invariants::refute(planning),
        proof => Ok(proof),
    }
}

fn by_cells(planning: &PlanningTask, reachable: &RelaxedReachability) -> Option<String> {
    counts::stuck_cell(planning, reachable)
        .or_else(|| regression::refute(planning, reachable))
        .or_else(|| counts::refute(planning, reachable))
}
