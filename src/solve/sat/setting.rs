//! What a setter asks of a puzzle that is filled in: a solution at random, and the cells that are left in doubt.

use itertools::Itertools;

use crate::engine::{Move, Position};
use crate::grid::CellSet;
use crate::solve::Task;

use super::domains::{CellDomains, Narrowing};
use super::encoder::{State, sizes_regions};
use super::lit::{Cases, Lit};
use super::order::ordered;
use super::search::{Problem, Search};
use super::{Halt, ORDER_MATTERS};

/// A way that takes more steps than this to settle is passed over.
const PROBE: u64 = 500_000;

/// What it takes to solve a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difficulty {
    /// Drawing the consequences of the rules, one at a time.
    Propagation = 1,
    /// Also trying one value for one cell, and ruling it out if its consequences clash.
    Trials = 2,
    Search = 3,
}

impl Difficulty {
    pub const ALL: [Self; 3] = [Self::Propagation, Self::Trials, Self::Search];
}

/// Each `open` cell in turn goes a way that `pick` chooses, if some solution still allows it. `pick` gives a
/// number below its argument. There are no moves for a puzzle without a solution.
pub fn random_solution(
    task: &Task,
    open: Option<CellSet>,
    mut pick: impl FnMut(usize) -> usize,
) -> Result<Option<Vec<Move>>, Halt> {
    // Where numbers are the sizes of regions, one that is chosen freely would be far too large.
    let is_sized = task.ir().goals.iter().any(|it| sizes_regions(it).is_some());
    let greatest_tile = is_sized.then(|| task.puzzle.rows().max(task.puzzle.cols()).into());
    let narrowing = Narrowing { greatest_tile, cells: open };
    let mut problem = Problem::new(task, CellDomains::within(task, u64::MAX, &narrowing)?)?;
    let ways = problem.domains.cells.iter().map(|cell| cell.ways.iter().map(|way| way.0));
    let mut cells = ways.map(Itertools::collect_vec).filter(|ways| ways.len() > 1).collect_vec();
    let mut search = problem.search(&[])?;
    if !search.formula.solve(&[])? {
        return Ok(None);
    }
    let own = |search: &Search| (search.moves(), search.ways().iter().map(|it| it.0).collect_vec());
    let (mut last, mut chosen) = (own(&search), Vec::new());
    while !cells.is_empty() && task.meter.is_running().is_ok() {
        let ways = cells.swap_remove(pick(cells.len()));
        chosen.push(ways[pick(ways.len())]);
        if !last.1.contains(&chosen[chosen.len() - 1]) {
            match search.formula.solve_within(&chosen, PROBE) {
                Ok(true) => last = own(&search),
                _ => chosen.truncate(chosen.len() - 1),
            }
        }
    }
    // When the steps are spent, the last model serves.
    let ordered = ordered(&Task::new(task.puzzle, task.options), last.0)?;
    Ok(Some(ordered.ok_or(ORDER_MATTERS)?))
}

/// Moves that meet all but a few of the demands of the rules, and the number of those few.
pub fn near_solution(task: &Task) -> Result<(Vec<Move>, usize), Halt> {
    let mut problem = Problem::of(task)?;
    let all = problem.demands.iter().map(|it| it.lit).collect_vec();
    let (mut search, mut kept, mut moves) = (problem.search_for(&[])?, Vec::new(), Vec::new());
    // A run of demands that cannot all be added is halved.
    let mut runs = vec![&all[..]];
    while let Some(run) = runs.pop() {
        let tried = [&kept[..], run].concat();
        if matches!(search.formula.solve_within(&tried, PROBE / 2), Ok(true)) {
            (kept, moves) = (tried, search.moves());
        } else if run.len() > 1 {
            runs.extend([&run[run.len() / 2..], &run[..run.len() / 2]]);
        }
        task.meter.is_running()?;
    }
    Ok((moves.concat(), all.len() - kept.len()))
}

/// The cells that a solver of some skill cannot settle. With a search, they are those in which some other solution
/// differs from the `ending` of a known one.
pub fn doubts(
    task: &Task,
    narrowing: &Narrowing,
    ending: &Position,
    skill: Difficulty,
) -> Result<Vec<usize>, Halt> {
    let mut problem = Problem::new(task, CellDomains::within(task, u64::MAX, narrowing)?)?;
    let (puzzle, mut search) = (task.puzzle, problem.search(&[])?);
    let (ended, view) = (puzzle.starting_at(ending.clone()), puzzle.model.output.view());
    let sites = search.states.iter().enumerate().filter(|(_, states)| states.len() > 1);
    let others = sites.map(|(site, states)| {
        let known = State::at_start(&ended, site).shown(puzzle, site, view);
        let shown =
            Cases(states.iter().map(|(lit, it)| (*lit, it.shown(puzzle, site, view))).collect());
        (puzzle.geometry().site(site).index, shown.test(search.formula.circuit, |it| *it != known))
    });
    let mut others = others.collect_vec();
    let lits = others.iter().map(|it| it.1).collect_vec();
    search.formula.watch(lits.iter().copied());
    if skill == Difficulty::Search {
        search.formula.require(&lits)?;
        let has_rival = search.formula.solve(&[])?;
        others.retain(|it| has_rival && search.formula.holds(it.1));
    } else {
        deduce(&mut search, skill)?;
        others.retain(|it| search.formula.fixed(it.1) != Lit::FALSE);
    }
    Ok(others.into_iter().map(|it| it.0).unique().collect())
}

fn deduce(search: &mut Search, skill: Difficulty) -> Result<(), Halt> {
    search.formula.propagate()?;
    let mut open =
        search.cells.iter().flat_map(|cell| cell.ways.iter().map(|way| way.0)).collect_vec();
    let mut before = usize::MAX;
    while skill == Difficulty::Trials && open.len() < before {
        before = open.len();
        open.iter().try_for_each(|&lit| search.formula.try_out(lit))?;
        open.retain(|&lit| search.formula.fixed(lit).constant().is_none());
    }
    Ok(())
}
