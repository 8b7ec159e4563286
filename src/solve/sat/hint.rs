//! Finds a cell that is the same in every solution.
//!
//! Claim: a cell that is called forced ends in the same state in every right plan. Reason: each has a
//! model, given `confirm`, and no model has the cell in another state.

use itertools::Itertools;

use crate::engine::Move;
use crate::solve::Task;
use crate::solve::turn::finish;
use crate::sorting::Ordered;

use super::Halt;
use super::lit::{Cases, Lit};
use super::order::ordered;
use super::search::Problem;

impl Problem<'_> {
    /// A plan, and whether all others change its first cell as it does.
    fn forced_first(&mut self) -> Result<Option<(Vec<Move>, bool)>, Halt> {
        let task = self.task;
        finish(self.confirm())?;
        let mut search = self.search(&[])?;
        search.formula.propagate()?;
        let is_plain =
            |states: &Cases<_>| states.iter().any(|it| search.formula.fixed(it.0) == Lit::TRUE);
        let is_plain = search.states.iter().map(is_plain).collect_vec();
        if !search.formula.solve(&[])? {
            return Ok(None);
        } else if task.is_ranked() || task.wants_cheapest() {
            finish(search.optimize())?;
        }
        let mut moves = search.moves();
        let ways = search.ways().into_iter().enumerate().filter(|(_, way)| way.1.state > 0);
        let changed = ways.map(|(index, way)| (index, search.states[index].0[way.1.state].0));
        // What follows without search is the easiest to see.
        let mut candidates = changed.ordered_by(|it| !is_plain[it.0]).collect_vec();
        while let Some(&(_, lit)) = candidates.first()
            && search.formula.solve(&[!lit])?
        {
            candidates.retain(|it| search.formula.holds(it.1));
        }
        let forced = candidates.first().map(|&(index, _)| moves[index].clone());
        candidates.first().into_iter().for_each(|&(index, _)| moves[..=index].rotate_right(1));
        Ok(ordered(task, moves)?.map(|plan| {
            let is_forced = forced.is_some_and(|forced| plan.starts_with(&forced));
            (plan, is_forced)
        }))
    }
}

/// A plan, and whether its first move is at a cell that is the same in every solution.
pub fn hint(task: &Task) -> Option<(Vec<Move>, bool)> {
    Problem::of(task).and_then(|mut problem| problem.forced_first()).ok()?
}
