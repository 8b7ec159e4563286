//! Lists solutions, by ruling out each board that has been found.
//!
//! Claim: when no model is left, every board that is wanted has been listed. Reason: each has a model,
//! given `confirm`, and a clause rules out only the models that show a board already found. Each plan is
//! replayed, and if one fails the list is left to `search`.

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::engine::{Move, Plan};
use crate::meter::Reservation;
use crate::solve::turn::finish;
use crate::solve::{Attempt, Solutions, Task};

use super::lit::Cases;
use super::search::{Problem, Search};
use super::{Halt, NAME};

struct Listing<'t> {
    task: &'t Task<'t>,
    most: usize,
    is_best: bool,
    found: Solutions,
    memory: Reservation,
}

/// Up to `most` solutions, unless `sat` cannot list them.
pub fn list(task: &Task, most: usize) -> Result<Option<Solutions>> {
    let is_best =
        !task.puzzle.model.output.is_only_board() || task.is_ranked() || task.wants_cheapest();
    let found = Solutions { solver: NAME, ..Solutions::default() };
    let mut listing = Listing { task, most, is_best, found, memory: Reservation::new(&task.meter) };
    let outcome = Problem::of(task).and_then(|problem| listing.run(problem));
    let found = listing.found;
    Ok(match task.meter.is_running().map_err(Halt::from).and(outcome) {
        Ok(None) => Some(found),
        Ok(Some(Attempt::Impossible(proof))) => Some(Solutions { proof: Some(proof), ..found }),
        Ok(Some(Attempt::Found(faulty))) => {
            Plan::replay(task.puzzle, faulty, &task.meter).map(|_| None)?
        }
        // A search may need less room than the formula does.
        Err(Halt::Exhausted(_)) if found.plans.is_empty() && task.meter.is_running().is_ok() => {
            None
        }
        Err(Halt::Exhausted(what)) => Some(Solutions { stop: Some(what), ..found }),
        Ok(Some(_)) | Err(_) => None,
    })
}

impl Listing<'_> {
    /// If there is no solution, it returns what that means.
    fn run(&mut self, mut problem: Problem) -> Result<Option<Attempt>, Halt> {
        if self.is_best {
            finish(problem.confirm())?;
        }
        let mut search = problem.search(&[])?;
        if !search.formula.solve(&[])? {
            drop(search);
            return finish(problem.refutation()).map(Some);
        } else if self.is_best {
            finish(search.optimize())?;
        }
        if self.task.puzzle.model.output.is_only_board() {
            self.boards(search)?
        } else {
            self.orders(search)?
        }
        if !self.is_best && !self.found.has_more {
            finish(problem.confirm())?;
        }
        Ok(None)
    }

    fn boards(&mut self, mut search: Search) -> Result<(), Halt> {
        let (puzzle, cells) = (self.task.puzzle, search.states);
        while self.add(search.plan()?)? {
            let mut others = Vec::new();
            for (index, states) in cells.iter().enumerate().filter(|(_, states)| states.len() > 1) {
                let shown = states
                    .iter()
                    .map(|(lit, it)| (*lit, it.shown(puzzle, index, puzzle.model.output.view())));
                let shown = Cases(shown.collect());
                let own = shown.iter().find(|case| search.formula.holds(case.0));
                others.push(
                    shown.test(search.formula.circuit, |glyph| {
                        own.is_none_or(|own| own.1 != *glyph)
                    }),
                );
            }
            search.formula.require(&others)?;
            if !search.formula.solve(&[])? {
                break;
            }
        }
        Ok(())
    }

    /// Every order of the moves is a plan of its own, so one board may give all that are wanted.
    /// If it does not, the moves are few, and a search finds the rest.
    fn orders(&mut self, search: Search) -> Result<(), Halt> {
        let cells = search.moves().into_iter().filter(|moves| !moves.is_empty()).collect_vec();
        for order in cells.iter().permutations(cells.len()) {
            if !self.add(order.into_iter().flatten().cloned().collect())? {
                return Ok(());
            }
        }
        Err(Halt::Spent)
    }

    /// Returns whether more are wanted.
    fn add(&mut self, moves: Vec<Move>) -> Result<bool, Halt> {
        let mut plan = Plan::replay(self.task.puzzle, moves, &self.task.meter)
            .or(Err(Halt::Fault))?
            .or(Err(Halt::Spent))?;
        plan.optimal = self.is_best;
        self.found.add(plan, self.most, &mut self.memory)?;
        Ok(!self.found.has_more)
    }
}
