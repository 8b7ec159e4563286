//! Cases that differ only in which cells are filled in already, as in a collection of puzzles of one size.
//!
//! One formula is written, for the board on which each cell that differs is blank. A case is then that formula
//! with its given tiles assumed. No case is called
//! impossible here: whatever gets no plan is left to be solved by itself.

use itertools::Itertools;

use crate::engine::Puzzle;
use crate::solve::{Attempt, Options, Task};

use super::Halt;
use super::domains::CellDomains;
use super::lit::Lit;
use super::search::{Problem, Search};

/// Fewer cases do not repay the larger formula.
const FEWEST_CASES: usize = 8;
/// The steps for writing the formula and for solving, for each case.
const STEPS_PER_CASE: u64 = 3_000_000;

/// An attempt for each case, or none at all.
pub fn solve_together(puzzles: &[Puzzle], options: &Options) -> Vec<Option<Attempt>> {
    let Some(template) = template(puzzles) else { return Vec::new() };
    let (task, mut attempts) = (Task::new(&template, options), Vec::new());
    // Such an answer is a board alone, so it does not matter which plan leads to it.
    if template.model.output.is_only_board() && !task.is_ranked() && !task.wants_cheapest() {
        let _ = solve_each(&task, puzzles, &mut attempts);
    }
    attempts
}

/// The board that all the cases can be reached from, if nothing but its tiles bears on their plans.
fn template(puzzles: &[Puzzle]) -> Option<Puzzle> {
    let first = puzzles.first().filter(|_| puzzles.len() >= FEWEST_CASES)?;
    let model = &first.model;
    let has_history = first.limit.is_some()
        || !model.vars.is_empty()
        || model.actions.iter().any(|it| it.once.is_some());
    let is_alike =
        puzzles.iter().all(|other| other.limit.is_none() && other.differs_only_in_tiles(first));
    let blank = model.blank.filter(|_| is_alike && !has_history && model.nevers.is_empty())?;
    let mut template = first.clone();
    for (index, tile) in first.start.board.tiles().iter().enumerate() {
        if puzzles.iter().any(|other| other.start.board.tiles()[index] != *tile) {
            template.start.board.set(index, blank.into());
        }
    }
    Some(template)
}

fn solve_each(
    task: &Task,
    puzzles: &[Puzzle],
    attempts: &mut Vec<Option<Attempt>>,
) -> Result<(), Halt> {
    let domains = CellDomains::of(task, STEPS_PER_CASE * puzzles.len() as u64)?;
    if domains.has_guards() {
        return Ok(());
    }
    let mut problem = Problem::new(task, domains)?;
    problem.budget.is_series = true;
    let mut search = problem.search(&[])?;
    for puzzle in puzzles {
        attempts.push(search.attempt_from(task.puzzle, puzzle));
        task.meter.is_running()?;
    }
    Ok(())
}

impl Search<'_> {
    /// A plan for a case of the template.
    ///
    /// Claim: it is cheapest if each cell's way costs no more than any that a model may take there. Reason: no move
    /// has a guard or changes a given cell. So a plan of the case, after the moves that fill in the given cells, is
    /// one of the template, and has a model.
    fn attempt_from(&mut self, template: &Puzzle, puzzle: &Puzzle) -> Option<Attempt> {
        let [own, blank] = [puzzle, template].map(|it| it.start.board.tiles());
        let given = |index: usize| {
            let (states, edges) = (&self.states[index].0, &self.cells[index].edges);
            let state = states
                .iter()
                .position(|it| it.1.tile == own[index] && it.1.marks == states[0].1.marks)?;
            edges.iter().all(|edge| edge.from != state).then_some(states[state].0)
        };
        let givens = (0..own.len()).filter(|&index| own[index] != blank[index]).map(given);
        let givens: Vec<_> = givens.collect::<Option<_>>()?;
        self.formula.solve_within(&givens, STEPS_PER_CASE).ok()?.then_some(())?;
        let ways = self.ways();
        let open = (0..ways.len()).filter(|&site| own.get(site) == blank.get(site));
        let open = open.map(|index| (&self.cells[index], &ways[index].1)).collect_vec();
        let is_cheapest = open.iter().all(|(cell, way)| {
            let mut cheaper = cell.ways.iter().filter(|other| other.1.cost() < way.cost());
            cheaper.all(|other| self.formula.fixed(other.0) == Lit::FALSE)
        });
        let plan = open.iter().flat_map(|(cell, way)| cell.moves(way)).collect();
        Some(if is_cheapest { Attempt::Cheapest(plan) } else { Attempt::Found(plan) })
    }
}
