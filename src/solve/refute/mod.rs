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

use crate::analysis::{Compiled, Possible};

use super::solver::NoAnswer;
use super::{Attempt, Task};

/// The proofs that cost little, to be tried before any other solver.
pub fn quickly(compiled: &Compiled, _: &Task) -> Result<Attempt, NoAnswer> {
    let possible = Possible::coarse(compiled);
    conclude(by_cells(compiled, &possible).or_else(|| parity::refute(compiled)))
}

/// The proofs that are worth their cost only once the specialists have failed.
pub fn thoroughly(compiled: &Compiled, task: &Task) -> Result<Attempt, NoAnswer> {
    if let Possible::Coarse { .. } = compiled.possible() {
        return conclude(None);
    }
    task.begin()?;
    let possible = compiled.possible();
    match by_cells(compiled, possible)
        .or_else(|| regression::refute_to_fixpoint(compiled, possible))
    {
        Some(proof) => conclude(Some(proof)),
        None => conclude(invariants::refute(compiled)?),
    }
}

fn by_cells(compiled: &Compiled, possible: &Possible) -> Option<String> {
    counts::stuck_cell(compiled, possible)
        .or_else(|| regression::refute(compiled, possible))
        .or_else(|| counts::refute(compiled, possible))
}

fn conclude(proof: Option<String>) -> Result<Attempt, NoAnswer> {
    let failure = || NoAnswer::GaveUp("`refute` found no proof that there is no plan".into());
    proof.map(Attempt::Impossible).ok_or_else(failure)
}
