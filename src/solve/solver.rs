use crate::analysis::{Compiled, Placement};
use crate::diagnostic::Result;
use crate::engine::{Game, Move};

use super::Task;
use crate::meter::Exhausted;

/// A way to solve some puzzles. It looks at the rules, and either takes the puzzle or declines.
pub trait Solver: Send + Sync {
    /// What `--solver` calls it.
    fn name(&self) -> &str;

    /// Tries the task, and gives up soon after its time has run out. An error is a mistake in
    /// the spec, met while evaluating it.
    fn solve(&self, task: &Task) -> Result<Attempt>;
}

/// What came of one solver's try.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Attempt {
    /// The rules are not of a kind that it takes, for this reason.
    Declined(String),
    /// These moves should win. The engine replays them before they are believed.
    Found(Vec<Move>),
    /// These moves should win, and it is proved that no plan costs less.
    Cheapest(Vec<Move>),
    /// These moves should win, and it is proved that no plan is better by the spec's objectives and
    /// ties.
    Best(Vec<Move>),
    /// It is proved that no plan within the limit wins, for this reason.
    Impossible(String),
    /// It took the puzzle and got no answer, for this reason.
    GaveUp(String),
}

impl Attempt {
    pub(super) fn plan(compiled: &Compiled, plan: Vec<Placement>, is_cheapest: bool) -> Self {
        let moves = plan.iter().map(|&placement| compiled.to_move(placement));
        let moves: Vec<_> = compiled.meter.paced(8, moves).collect();
        // With other values in the `var`s than its stencil has, or through a gap, a move may cost something else.
        let costs_as_planned = || {
            let mut game = Game::metered(compiled.puzzle, &compiled.meter);
            let costs = plan.iter().map(|&placement| compiled.stencil(placement).cost);
            moves.iter().zip(costs).all(|(chosen, cost)| {
                game.forget_history();
                game.play(chosen).ok() == Some(cost)
            })
        };
        if is_cheapest
            && (compiled.puzzle.model.vars.is_empty() && compiled.gaps.is_empty()
                || costs_as_planned())
        {
            Self::Cheapest(moves)
        } else {
            Self::Found(moves)
        }
    }
}

pub(super) const BY_COST_ALONE: &str = "it ranks plans by their cost alone";

/// A solver that reads only the compiled form.
pub(super) struct Specialist {
    pub name: &'static str,
    /// Whether it makes plans, which loose stencils cannot be part of.
    pub makes_plans: bool,
    pub method: fn(&Compiled, &Task) -> Result<Attempt, NoAnswer>,
}

/// Why a specialist has no answer.
pub(super) enum NoAnswer {
    Declined(String),
    GaveUp(String),
    Exhausted(Exhausted),
}

impl From<&str> for NoAnswer {
    fn from(why: &str) -> Self {
        Self::Declined(why.into())
    }
}

impl From<String> for NoAnswer {
    fn from(why: String) -> Self {
        Self::Declined(why)
    }
}

impl From<Exhausted> for NoAnswer {
    fn from(what: Exhausted) -> Self {
        Self::Exhausted(what)
    }
}

impl Solver for Specialist {
    fn name(&self) -> &str {
        self.name
    }

    fn solve(&self, task: &Task) -> Result<Attempt> {
        if self.makes_plans && task.is_ranked() {
            return Ok(Attempt::Declined(BY_COST_ALONE.into()));
        }
        let compiled =
            task.compiled().map_err(|refusal| refusal.why.clone()).and_then(|compiled| {
                let gap = compiled.loose_gap().filter(|_| self.makes_plans);
                gap.map_or(Ok(compiled), |gap| Err(gap.reason(&task.puzzle.model)))
            });
        let compiled = compiled.map_err(NoAnswer::from);
        let outcome = compiled.and_then(|compiled| (self.method)(compiled, task));
        // What it read may have been cut short, so after a stop not even a proof counts.
        Ok(match task.meter.is_running().map_err(NoAnswer::from).and(outcome) {
            Ok(attempt) => attempt,
            Err(NoAnswer::Declined(why)) => Attempt::Declined(why),
            Err(NoAnswer::GaveUp(why)) => Attempt::GaveUp(why),
            Err(NoAnswer::Exhausted(what)) => Attempt::GaveUp(format!("{what} in `{}`", self.name)),
        })
    }
}
