//! `sweep`: a goal that some tiles vanish, on boards far too large to search.
//!
//! It clears the cells in a fixed order, such as along diagonals into a corner. The *focus* is the
//! first target in that order, and a beam search prefers positions whose focus is furthest along
//! and whose pieces stand near it. It proves nothing, but for the shortest wins.

mod beam;
mod nearest_pieces;
mod ranking;
mod roles;
mod short_win;
mod style;

use itertools::Itertools;

use crate::analysis::{GroundOperator, PlanningTask};
use crate::engine::{Move, Stop};

use super::solver::{NoAnswer, Outcome};
use super::{Attempt, Task};
use beam::Beam;
use ranking::Ranking;
use roles::Roles;
use style::Style;

/// The first few rounds win nearly every board that can be won.
const NARROW_ROUNDS: usize = 4;
/// The last beam holds some 600 positions.
const ROUNDS: usize = 28;
/// On a board of so few cells, a wider beam would be a search of every position that proves nothing.
const SMALL_BOARD: usize = 16;
/// The units of work that it leaves to the others before its wide beams, at its own share.
const DEFERRAL: usize = 400;
/// The units of work for the moves that follow the clearing.
const COMPLETION: usize = 100;

pub async fn solve(task: &Task<'_>) -> Outcome {
    let planning = task.plan_stencils()?;
    let roles = Roles::new(planning)?;
    let rounds = rounds(planning, roles)?;
    let matcher = roles.matcher(planning)?;
    if roles.zone.is_none() {
        task.begin()?;
        if let Some(plan) = short_win::find(planning, &matcher, roles, task)? {
            return Ok(Attempt::plan(planning, plan, planning.uniform_cost().is_some()));
        }
    }
    if task.wants_cheapest() {
        return Err("it cannot prove a long plan cheapest".into());
    }
    task.begin()?;
    task.set_confident(true).await;
    // Each round takes the next ranking, and a wider and freer beam.
    let corners = || Ranking::toward_corners(planning, roles);
    let later = std::iter::repeat_with(corners)
        .flatten()
        .skip(1)
        .interleave(Ranking::from_clearings(planning, roles.targets));
    let rankings = corners().into_iter().take(1).chain(later).enumerate();
    for (round, ranking) in rankings.take(rounds.end).skip(rounds.start) {
        match round {
            NARROW_ROUNDS => task.defer(DEFERRAL).await,
            _ => task.pause().await,
        }
        if let Some(plan) =
            Beam::new(planning, &matcher, roles, &ranking, Style::of_round(round)).run(task)?
            && let Some(moves) = completed(planning, &plan, task)
        {
            return Ok(Attempt::Found(moves));
        }
    }
    Err(NoAnswer::GaveUp("`sweep` found no plan".into()))
}

/// Narrow beams suit a board that is cleared whole, and wide ones pay only where targets multiply.
fn rounds(planning: &PlanningTask, roles: Roles) -> Result<std::ops::Range<usize>, &'static str> {
    let multiply =
        !(roles.targets & planning.growing).is_empty() && planning.start.len() > SMALL_BOARD;
    match (roles.zone, multiply) {
        (None, false) => Ok(0..NARROW_ROUNDS),
        (None, true) => Ok(0..ROUNDS),
        (Some(_), true) => Ok(NARROW_ROUNDS..ROUNDS),
        (Some(_), false) => Err("the board is small, or its targets never multiply"),
    }
}

/// A plan that clears the board, and then a few moves for whatever else the goal asks. A mistake in
/// the spec is left for the replay to report.
fn completed(planning: &PlanningTask, plan: &[GroundOperator], task: &Task) -> Option<Vec<Move>> {
    let moves = plan.iter().map(|&operator| planning.to_move(operator)).collect_vec();
    let mut game = task.game();
    match moves.iter().try_for_each(|chosen| game.make(chosen).map(drop)) {
        Err(Stop::Illegal(_)) => None,
        Ok(()) if matches!(game.is_won(), Ok(false)) => {
            let rest = task.solve_sequel(&game.remainder(moves.len()), COMPLETION)?;
            Some([moves, rest].concat())
        }
        _ => Some(moves),
    }
}
