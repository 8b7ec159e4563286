//! What else is asked of a filled-in puzzle: all its solutions, whether a plan ends with some board,
//! and a cell that is forced. Each gives nothing where `sat` cannot say.

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::engine::{Game, Move, Plan, Position};
use crate::grid::Cell;
use crate::model::View;
use crate::solve::{Attempt, Solutions, Task};

use super::cases::Cases;
use super::circuit::Lit;
use super::filling::{Filling, Way};
use super::order::ordered;
use super::search::Problem;
use super::{Halt, NAME};

/// Whether a plan ends with some board.
pub enum Ending {
    /// No moves make this cell look so.
    Stuck(Cell),
    /// None that wins does. These moves lead to this position, if rules are ignored.
    Lost(Box<Position>, Vec<Move>),
    /// These moves should, and no better ones.
    Won(Vec<Move>),
}

fn problem<'t>(task: &'t Task<'t>) -> Result<Problem<'t>, Halt> {
    Problem::new(task, Filling::of(task)?, u64::MAX)
}

/// Up to `most` solutions.
pub fn list(task: &Task, most: usize) -> Result<Option<Solutions>> {
    let (mut found, mut plans) = (Solutions { solver: NAME, ..Solutions::default() }, Vec::new());
    let outcome = problem(task).and_then(|mut problem| problem.list(most, &mut plans));
    let outcome = task.meter.is_running().map_err(Halt::from).and(outcome);
    found.has_more = plans.len() > most;
    let is_best = matches!(outcome, Ok(Listed::Best));
    match outcome {
        Ok(Listed::Nothing(Attempt::Impossible(proof))) => found.proof = Some(proof),
        Ok(Listed::Nothing(Attempt::Found(faulty))) => {
            return Plan::replay(task.puzzle, faulty, &task.meter).map(|_| None);
        }
        Ok(Listed::Any | Listed::Best) => {}
        Err(Halt::Exhausted(what)) => found.stop = Some(what),
        _ => return Ok(None),
    }
    for moves in plans.into_iter().take(most) {
        let Ok(mut plan) = Plan::replay(task.puzzle, moves, &Default::default())? else {
            return Ok(None);
        };
        plan.optimal = is_best;
        found.plans.push(plan);
    }
    Ok(Some(found))
}

/// What is in a list.
enum Listed {
    Nothing(Attempt),
    Any,
    Best,
}

impl Problem<'_> {
    fn list(&mut self, most: usize, plans: &mut Vec<Vec<Move>>) -> Result<Listed, Halt> {
        let (task, output) = (self.task, &self.task.puzzle.model.output);
        let is_best = !output.is_only_board() || task.is_ranked() || task.wants_cheapest();
        if is_best {
            self.confirm()?;
        }
        let mut search = self.search(&[])?;
        if !search.formula.solve(&[])? {
            drop(search);
            return self.refutation().map(Listed::Nothing);
        } else if is_best {
            search.optimize()?;
        }
        if !output.is_only_board() {
            // Every order is a plan of its own. With few moves, `search` finds them all.
            let cells = search.moves().into_iter().filter(|moves| !moves.is_empty()).collect_vec();
            let orders = cells.iter().permutations(cells.len()).take(most + 1);
            let orders = orders
                .map(|order| order.into_iter().flatten().cloned().collect_vec())
                .collect_vec();
            *plans = Some(orders).filter(|it| it.len() > most).ok_or(Halt::Spent)?;
            return Ok(Listed::Best);
        }
        loop {
            plans.push(search.plan()?);
            if plans.len() > most {
                break;
            }
            let shown = |(index, way): (usize, &(Lit, Way))| {
                let glyph = |place: usize| {
                    search.states[index].0[place].1.shown(task.puzzle, index, output.view())
                };
                let (states, own) = (search.states[index].iter().enumerate(), glyph(way.1.state));
                states.filter(|it| glyph(it.0) == own).map(|it| it.1.0).collect_vec()
            };
            let cells = search.ways().into_iter().enumerate().map(shown).collect_vec();
            let others =
                cells.into_iter().map(|alike| !search.formula.circuit.or(alike)).collect_vec();
            search.formula.require(&others)?;
            if !search.formula.solve(&[])? {
                drop(search);
                self.confirm()?;
                break;
            }
        }
        Ok(if is_best { Listed::Best } else { Listed::Any })
    }
}

/// Whether a plan ends with a board, given whether each cell of it is written with some glyph.
pub fn ending(task: &Task, view: View, is_written: impl Fn(usize, &str) -> bool) -> Option<Ending> {
    let (puzzle, mut filling) = (task.puzzle, Filling::of(task).ok()?);
    let (mut position, mut moves, mut facts) = (puzzle.start.clone(), Vec::new(), Vec::new());
    let (mut is_one_position, mut is_one_way) = (true, true);
    for (index, (cell, states)) in filling.cells.iter().zip(&*filling.encoder.cells).enumerate() {
        let fits = |way: &&(Lit, Way)| {
            is_written(index, &states.0[way.1.state].1.shown(puzzle, index, view))
        };
        let ways = cell.ways.iter().filter(fits).collect_vec();
        let Some((_, first)) = ways.first() else {
            return Some(Ending::Stuck(puzzle.geometry().cell(index)));
        };
        states.0[first.state].1.write(&puzzle.model, &mut position, index);
        moves.push(cell.moves(first));
        facts.push(filling.encoder.circuit.or(ways.iter().map(|way| way.0)));
        is_one_position &= ways.iter().all(|way| way.1.state == first.state);
        is_one_way &= ways.len() == 1;
    }
    let mut end = Game::new(puzzle);
    end.position = position;
    if !(is_one_position && matches!(end.is_won(), Ok(false))) {
        if is_one_way
            && puzzle.allows(moves.iter().map(Vec::len).sum::<usize>() as u64)
            && let Some(plan) = ordered(task, moves.clone()).ok()?
        {
            return Some(Ending::Won(plan));
        }
        if let Some(plan) =
            Problem::new(task, filling, u64::MAX).and_then(|mut it| it.best_with(&facts)).ok()?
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
        if search.formula.solve(&[])? {
            return search.optimize().and_then(|()| search.plan()).map(Some);
        }
        drop(search);
        self.confirm().map(|()| None)
    }

    /// A plan, and whether all others change its first cell as it does.
    fn forced_first(&mut self) -> Result<Option<(Vec<Move>, bool)>, Halt> {
        let task = self.task;
        self.confirm()?;
        let mut search = self.search(&[])?;
        search.formula.propagate()?;
        let is_plain =
            |states: &Cases<_>| states.iter().any(|it| search.formula.fixed(it.0) == Lit::TRUE);
        let is_plain = search.states.iter().map(is_plain).collect_vec();
        if !search.formula.solve(&[])? {
            return Ok(None);
        } else if task.is_ranked() || task.wants_cheapest() {
            search.optimize()?;
        }
        let mut moves = search.moves();
        let ways = search.ways().into_iter().enumerate().filter(|(_, way)| way.1.state > 0);
        let changed = ways.map(|(index, way)| (index, search.states[index].0[way.1.state].0));
        // What follows without search is the easiest to see.
        let mut candidates = changed.sorted_by_key(|it| !is_plain[it.0]).collect_vec();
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
    problem(task).and_then(|mut problem| problem.forced_first()).ok()?
}
