//! What a player is told to do next.

use crate::diagnostic::Result;
use crate::engine::{Plan, Puzzle, Verdict};
use crate::meter::Meter;

use super::game::{self, Level};
use super::{Options, Portfolio, SEARCH, Task, sat};

pub struct Advice {
    pub verdict: Verdict,
    /// Of a puzzle that is filled in: whether the first move's cell is the same in every solution.
    pub is_forced: Option<bool>,
}

impl Portfolio {
    /// Solves a puzzle, by a plan that starts at a forced cell if it can find one. The `level` is for games.
    pub(crate) fn advise(
        &self,
        puzzle: &Puzzle,
        level: Level,
        options: &Options,
    ) -> Result<Advice> {
        if puzzle.model.is_game() {
            return Ok(Advice { verdict: game::advise(puzzle, level, options)?, is_forced: None });
        }
        let (solution, task) = (self.solve(puzzle, options)?, Task::new(puzzle, options));
        if [sat::NAME, SEARCH].contains(&&*solution.solver)
            && matches!(&solution.verdict, Verdict::Solved(plan) if !plan.moves().is_empty())
            && let Some((moves, is_forced)) = sat::hint(&task)
            && let Ok(plan) = Plan::replay(puzzle, moves, &Meter::default())?
        {
            return Ok(Advice { verdict: Verdict::Solved(plan), is_forced: Some(is_forced) });
        }
        Ok(Advice { verdict: solution.verdict, is_forced: None })
    }
}
