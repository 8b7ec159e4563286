//! Finds the plan behind a last position, for the judge.
//!
//! | Claim | Reason |
//! | --- | --- |
//! | `Stuck` | Every state that a plan can give a cell has a way, and none of this cell's looks so. |
//! | `Lost` | The board means one position, which does not win; or no model shows it, given `confirm`. |
//! | `Won` | Each cell has just one unbeaten way to its glyph, or the moves are those of a best model. |

use itertools::Itertools;

use crate::engine::{Game, Move, Position};
use crate::grid::{Cell, Site};
use crate::model::View;
use crate::solve::Task;
use crate::solve::turn::finish;

use super::Halt;
use super::domains::CellDomains;
use super::lit::Lit;
use super::order::ordered;
use super::pareto_front::Way;
use super::search::Problem;

/// Whether a plan ends with some board.
pub enum Ending {
    /// No moves make this cell look so.
    Stuck(Cell),
    /// None that wins does. These moves lead to this position, if rules are ignored.
    Lost(Box<Position>, Vec<Move>),
    /// These moves should, and no better ones.
    Won(Vec<Move>),
}

/// Whether a plan ends with a board, given whether each cell of it is written with some glyph.
/// It gives nothing if `sat` cannot say.
pub fn ending(task: &Task, view: View, is_written: impl Fn(Site, &str) -> bool) -> Option<Ending> {
    let (puzzle, mut domains) = (task.puzzle, CellDomains::of(task, u64::MAX).ok()?);
    let (mut position, mut moves, mut facts) = (puzzle.start.clone(), Vec::new(), Vec::new());
    let (mut is_one_position, mut is_one_way) = (true, true);
    for (index, (cell, states)) in domains.cells.iter().zip(&*domains.encoder.cells).enumerate() {
        let site = puzzle.geometry().site(index);
        // An edge that no move changes is compared with the rest of the answer's text.
        let fits = |way: &&(Lit, Way)| {
            site.side.is_some() && states.len() == 1
                || is_written(site, &states.0[way.1.state].1.shown(puzzle, index, view))
        };
        let ways = cell.ways.iter().filter(fits).collect_vec();
        let Some((_, first)) = ways.first() else {
            return Some(Ending::Stuck(puzzle.geometry().cell(site.index)));
        };
        states.0[first.state].1.write(&puzzle.model, &mut position, index);
        moves.push(cell.moves(first));
        facts.push(domains.encoder.circuit.or(ways.iter().map(|way| way.0)));
        is_one_position &= ways.iter().all(|way| way.1.state == first.state);
        is_one_way &= ways.len() == 1;
    }
    let mut end = Game::new(puzzle);
    end.position = position;
    if !(is_one_position && matches!(end.is_won(), Ok(false))) {
        if is_one_way
            && puzzle.model.ranking.ties.is_none()
            && puzzle.allows(moves.iter().map(Vec::len).sum::<usize>() as u64)
            && let Some(plan) = ordered(task, moves.clone()).ok()?
        {
            return Some(Ending::Won(plan));
        }
        if let Some(plan) =
            Problem::new(task, domains).and_then(|mut it| it.best_with(&facts)).ok()?
        {
            return Some(Ending::Won(plan));
        }
    }
    Some(Ending::Lost(end.position.into(), moves.concat()))
}

impl Problem<'_> {
    /// A best plan of which some facts hold, unless it is proved that there is none.
    fn best_with(&mut self, facts: &[Lit]) -> Result<Option<Vec<Move>>, Halt> {
        let mut search = self.search(facts)?;
        let plan = search
            .formula
            .solve(&[])?
            .then(|| finish(search.optimize()).and_then(|()| search.plan()));
        drop(search);
        finish(self.confirm()).and(plan.transpose())
    }
}
