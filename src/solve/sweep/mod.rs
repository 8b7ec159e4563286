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

use crate::analysis::{Compiled, Matcher, Placement};
use crate::engine::{Move, Stop};

use super::search::Search;
use super::solver::NoAnswer;
use super::{Attempt, Solver, Task};
use beam::Beam;
use ranking::Ranking;
use roles::Roles;
use style::Style;

/// The rounds of the brief turn, which are few because other solvers wait for it.
const BRIEF_ROUNDS: usize = 4;
/// The rounds of both turns. The last beam holds some 600 positions; then `search` is due.
const ROUNDS: usize = 28;
/// On a board of so few cells `search` is quick, and proves what it finds.
const SEARCHABLE_CELLS: usize = 16;

/// The first few tries, which win nearly every board that can be won.
pub fn briefly(compiled: &Compiled, task: &Task) -> Result<Attempt, NoAnswer> {
    let roles = Roles::new(compiled)?;
    if roles.zone.is_some() {
        return Err("the goal leaves targets on part of the board".into());
    }
    task.begin()?;
    let matcher = roles.matcher(compiled)?;
    if let Some(plan) = short_win::find(compiled, &matcher, roles, task)? {
        return Ok(Attempt::plan(compiled, plan, compiled.uniform_cost().is_some()));
    }
    rounds(compiled, &matcher, roles, 0..BRIEF_ROUNDS, task)
}

/// Ever wider beams, for targets that multiply. Others are left to `search`.
pub fn doggedly(compiled: &Compiled, task: &Task) -> Result<Attempt, NoAnswer> {
    let roles = Roles::new(compiled)?;
    if (roles.targets & compiled.growing).is_empty() || compiled.start.len() <= SEARCHABLE_CELLS {
        return Err("the board is small, or its targets never multiply".into());
    }
    rounds(compiled, &roles.matcher(compiled)?, roles, BRIEF_ROUNDS..ROUNDS, task)
}

/// Each round takes the next ranking, and a wider and freer beam.
fn rounds(
    compiled: &Compiled,
    matcher: &Matcher,
    roles: Roles,
    rounds: std::ops::Range<usize>,
    task: &Task,
) -> Result<Attempt, NoAnswer> {
    if task.wants_cheapest() {
        return Err("it cannot prove a long plan cheapest".into());
    }
    task.begin()?;
    let corners = || Ranking::toward_corners(compiled, roles);
    let later = std::iter::repeat_with(corners)
        .flatten()
        .skip(1)
        .interleave(Ranking::from_clearings(compiled, roles.targets));
    for (round, ranking) in
        corners().into_iter().take(1).chain(later).enumerate().take(rounds.end).skip(rounds.start)
    {
        let style = Style::of_round(round);
        if let Some(plan) = Beam::new(compiled, matcher, roles, &ranking, style).run(task)?
            && let Some(moves) = completed(compiled, &plan, task)
        {
            return Ok(Attempt::Found(moves));
        }
    }
    Err(NoAnswer::GaveUp("`sweep` found no plan".into()))
}

/// A plan that clears the board, and then a few moves for whatever else the goal asks. A mistake in
/// the spec is left for the replay to report.
fn completed(compiled: &Compiled, plan: &[Placement], task: &Task) -> Option<Vec<Move>> {
    let moves = plan.iter().map(|&placement| compiled.to_move(placement)).collect_vec();
    let mut game = task.game();
    match moves.iter().try_for_each(|chosen| game.make(chosen).map(drop)) {
        Err(Stop::Illegal(_)) => None,
        Ok(()) if matches!(game.is_won(), Ok(false)) => {
            match Search::Glance.solve(&task.sequel(&game.remainder(moves.len()))).ok()? {
                Attempt::Cheapest(rest) | Attempt::Found(rest) => Some([moves, rest].concat()),
                _ => None,
            }
        }
        _ => Some(moves),
    }
}
