use crate::analysis::{GroundOperator, PlanningTask};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::engine::{Game, Move};
use crate::meter::Exhausted;
use crate::program::Halt;

use super::Task;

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
    pub(super) fn plan(
        planning: &PlanningTask,
        plan: Vec<GroundOperator>,
        is_cheapest: bool,
    ) -> Self {
        let moves = plan.iter().map(|&operator| planning.to_move(operator));
        let moves: Vec<_> = planning.meter.paced(8, moves).collect();
        // With other values in the `var`s than its stencil has, or through a gap, a move may cost something else.
        let costs_as_planned = || {
            let mut game = Game::metered(planning.puzzle, &planning.meter);
            let costs = plan.iter().map(|&operator| planning.stencil(operator).cost);
            moves.iter().zip(costs).all(|(chosen, cost)| {
                game.forget_history();
                game.play(chosen).ok() == Some(cost)
            })
        };
        if is_cheapest
            && (planning.puzzle.model.vars.is_empty() && planning.gaps.is_empty()
                || costs_as_planned())
        {
            Self::Cheapest(moves)
        } else {
            Self::Found(moves)
        }
    }
}

/// What a built-in solver ends with.
pub(super) type Outcome = Result<Attempt, NoAnswer>;

/// Why a built-in solver has no answer.
pub(super) enum NoAnswer {
    Declined(String),
    GaveUp(String),
    Exhausted(Exhausted),
    /// A mistake in the spec.
    Error(Diagnostic),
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

impl From<Halt> for NoAnswer {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Exhausted(what) => Self::Exhausted(what),
            Halt::Error(error) => Self::Error(error),
            Halt::Outgrown(_) => unreachable!("a search starts again with wider keys"),
        }
    }
}

impl Task<'_> {
    /// Why there is no plan, for a solver that has looked at every position.
    pub(super) fn exhaustion_proof(&self, positions: usize, met_limit: bool) -> String {
        let within = if met_limit {
            format!(" within {}", counted(self.limit(), "move"))
        } else {
            String::new()
        };
        format!(
            "every line of play{within} has been followed, through {}, and none wins",
            counted(positions, "position")
        )
    }

    /// For a solver that knows of no other objective than a plan's cost.
    pub(super) fn check_is_by_cost(&self) -> Result<(), NoAnswer> {
        if self.is_ranked() { Err("it can rank plans only by their cost".into()) } else { Ok(()) }
    }

    /// The stencils, for a solver that only proves.
    pub(super) fn relaxed_stencils(&self) -> Result<&PlanningTask<'_>, NoAnswer> {
        Ok(self.planning().map_err(|refusal| refusal.why.clone())?)
    }

    /// The stencils, for a solver that makes plans of them. Loose ones cannot be part of a plan.
    pub(super) fn plan_stencils(&self) -> Result<&PlanningTask<'_>, NoAnswer> {
        let planning = self.check_is_by_cost().and_then(|()| self.relaxed_stencils())?;
        planning.loose_gap().map_or(Ok(planning), |gap| Err(gap.reason(&self.puzzle.model).into()))
    }
}
