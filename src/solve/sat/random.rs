//! A solution at random, for making puzzles.

use itertools::Itertools;

use crate::engine::Move;
use crate::solve::Task;

use super::Halt;
use super::search::Problem;

/// A way that takes more steps than this to settle is passed over.
const PROBE: u64 = 1_000_000;

/// Each cell in turn goes a way that `pick` chooses, if some solution still allows it. `pick` gives a
/// number below its argument. There are no moves for a puzzle without a solution.
pub fn random_solution(
    task: &Task,
    mut pick: impl FnMut(usize) -> usize,
) -> Result<Option<Vec<Move>>, Halt> {
    let mut problem = Problem::of(task)?;
    let ways = problem.domains.cells.iter().map(|cell| cell.ways.iter().map(|way| way.0));
    let mut cells = ways.map(Itertools::collect_vec).filter(|ways| ways.len() > 1).collect_vec();
    let mut search = problem.search(&[])?;
    if !search.formula.solve(&[])? {
        return Ok(None);
    }
    let (mut plan, mut chosen) = (search.plan()?, Vec::new());
    while !cells.is_empty() {
        let ways = cells.swap_remove(pick(cells.len()));
        chosen.push(ways[pick(ways.len())]);
        let is_allowed = matches!(search.formula.solve_within(&chosen, PROBE), Ok(true));
        task.meter.is_running()?;
        if is_allowed { plan = search.plan()? } else { chosen.truncate(chosen.len() - 1) }
    }
    Ok(Some(plan))
}
