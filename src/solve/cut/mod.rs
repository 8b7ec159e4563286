//! `cut`: moves that change one cell each, and a goal that forbids connections.
//!
//! While a forbidden path is open, every plan changes a cell on it. So it branches on the cells of
//! a shortest one, with a growing budget. The last change is not tried cell by cell: it must be at
//! a cell that every open path goes through, and must open no other.

mod paths;
mod search;

use crate::analysis::{CellEffect, PlanningTask, RelaxedReachability, Stencil};
use crate::diagnostic::counted;

use super::solver::{NoAnswer, Outcome};
use super::{Attempt, Task};
use paths::Paths;
use search::Search;

/// The most changes that are tried.
const MAX_DEPTH: u64 = 16;
/// The units of work of its first try.
const FIRST_TRY: usize = 100;

pub async fn solve(task: &Task<'_>) -> Outcome {
    let planning = task.plan_stencils()?;
    let paths = paths(planning)?;
    task.set_confident(true).await;
    let deepen =
        |until| match deepen(planning, task, Search::new(planning, task, paths.clone(), until)) {
            Err(NoAnswer::Exhausted(_)) if task.begin().is_ok() => None,
            outcome => Some(outcome),
        };
    task.with_restarts(task.steps_of(FIRST_TRY).max(1), deepen).await
}

/// Allows one more change at a time.
fn deepen(planning: &PlanningTask, task: &Task, mut search: Search) -> Outcome {
    let is_uniform = planning.uniform_cost().is_some();
    let (mut best, mut budget) = (None, 0);
    let is_exhaustive = loop {
        match search.plan_within(budget)? {
            Some(plan) if is_uniform || !task.wants_cheapest() => {
                return Ok(Attempt::plan(planning, plan, is_uniform));
            }
            Some(plan) => {
                let is_free = !search.undercut(&plan);
                best = Some(plan);
                if is_free {
                    break true;
                }
            }
            None if !search.needs_more || budget == task.limit() => break true,
            None if budget == MAX_DEPTH => break false,
            None => budget += 1,
        }
    };
    Ok(match best {
        Some(plan) => Attempt::plan(planning, plan, is_exhaustive),
        None if !is_exhaustive => {
            return Err(NoAnswer::GaveUp(format!("no plan has {MAX_DEPTH} moves or fewer")));
        }
        None => {
            let has_demands = !planning.goal.forbidden.symbols().is_empty();
            let fault = if has_demands {
                "a cell is wrong or a forbidden path is open"
            } else {
                "a forbidden path is open"
            };
            let changes =
                if search.needs_more { counted(budget, "change") } else { "changes".into() };
            Attempt::Impossible(format!("{fault} after any {changes}"))
        }
    })
}

/// The paths of each forbidden connection, if the puzzle is one of cutting them.
fn paths<'c>(planning: &'c PlanningTask) -> Result<Vec<Paths<'c>>, &'static str> {
    if planning.goal.separations.is_empty() {
        return Err("the goal is not that one fixed set of cells is cut off from another");
    }
    let (reachable, unsettled) = (RelaxedReachability::coarse(planning), planning.unsettled());
    // A test for what never changes, such as a wall, comes out the same at any time.
    let is_timeless = |effect: &CellEffect| {
        effect.map.is_identity()
            && [Default::default(), unsettled].contains(&(effect.allowed & unsettled))
    };
    let is_local = |stencil: &Stencil| {
        stencil.effects.iter().filter(|effect| !is_timeless(effect)).count() == 1
            && stencil.writes().count() == 1
    };
    if !planning.stencils.iter().all(is_local) {
        return Err("some move does not involve exactly one cell");
    }
    let paths = planning
        .meter
        .paced(planning.start.len(), &planning.goal.separations)
        .map(|it| Paths::new(planning, it, &reachable));
    paths.collect::<Option<_>>().ok_or("a move can change the ends of a forbidden connection")
}
