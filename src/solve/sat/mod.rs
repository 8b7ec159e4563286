//! Puzzles that are filled in, by a SAT solver.
//!
//! Where each move changes one cell and order does not matter, a plan is a last position. `filling`
//! finds the states that each cell can have, `encoder` turns the `rules` into a `circuit` over
//! them, and `formula` hands that to the solver.

mod amount;
mod cases;
mod circuit;
mod clash;
mod conflicts;
mod crossings;
mod cuts;
mod encoder;
mod facts;
mod filling;
mod formula;
mod optimum;
mod order;
mod questions;
mod reach;
mod rules;
mod runs;
mod search;
mod sum;

use crate::diagnostic::{Diagnostic, Result};
use crate::meter::Exhausted;
use crate::model::{Cells, Condition, Fault, Node, Part};

use super::{Attempt, Solver, Task};
use amount::Unwieldy;
use filling::Filling;
pub use questions::{Ending, ending, hint, list};
use search::Problem;

pub const NAME: &str = "sat";

/// The units of work for a puzzle that other solvers may do better: at first, and once they have
/// had their short turns.
const BRIEF: usize = 1_000;
const PATIENT: usize = 20_000;
/// The steps for making a plan cheaper where any will do, and where the answer does not even show it.
const POLISH: u64 = 20_000_000;
const GLOSS: u64 = 100_000;

/// Its turns in the portfolio.
#[derive(Clone, Copy, PartialEq)]
pub enum Sat {
    First,
    /// In place of the first, for a goal that is all about paths: `cut` may be quicker.
    Second,
    Last,
}

/// Why the work stops.
pub enum Halt {
    /// The engine would report a mistake in the spec here.
    Fault,
    Declined(&'static str),
    Exhausted(Exhausted),
    /// The turn is over.
    Spent,
}

impl From<Diagnostic> for Halt {
    fn from(_: Diagnostic) -> Self {
        Self::Fault
    }
}

impl From<Fault> for Halt {
    fn from(_: Fault) -> Self {
        Self::Fault
    }
}

impl From<&'static str> for Halt {
    fn from(why: &'static str) -> Self {
        Self::Declined(why)
    }
}

impl From<Unwieldy> for Halt {
    fn from(_: Unwieldy) -> Self {
        Self::Declined("a number that depends on the board has too many values")
    }
}

impl From<Exhausted> for Halt {
    fn from(what: Exhausted) -> Self {
        Self::Exhausted(what)
    }
}

impl Solver for Sat {
    fn name(&self) -> &str {
        NAME
    }

    fn solve(&self, task: &Task) -> Result<Attempt> {
        let outcome = self.attempt(task);
        Ok(match task.meter.is_running().map_err(Halt::from).and(outcome) {
            Ok(attempt) => attempt,
            Err(Halt::Declined(why)) => Attempt::Declined(why.into()),
            Err(Halt::Fault) => Attempt::Declined("the rules may fail to evaluate".into()),
            Err(Halt::Exhausted(what)) => Attempt::GaveUp(format!("{what} in `{NAME}`")),
            Err(Halt::Spent) => Attempt::GaveUp(format!("`{NAME}` found no answer in its turn")),
        })
    }
}

impl Sat {
    fn attempt(self, task: &Task) -> Result<Attempt, Halt> {
        filling::check_form(task.puzzle)?;
        if self == if is_about_paths(task) { Self::First } else { Self::Second } {
            return Err("this is not its turn".into());
        }
        let filling = Filling::of(task)?;
        let is_exact = !filling.has_guards() && task.puzzle.model.nevers.is_empty();
        let is_for_cut = || task.compiled().is_ok_and(|it| !it.goal.separations.is_empty());
        let until = match self {
            Self::Second if is_for_cut() => task.after(BRIEF),
            _ if is_exact => u64::MAX,
            Self::First | Self::Second => task.after(BRIEF),
            Self::Last => task.after(PATIENT),
        };
        let mut problem = Problem::new(task, filling, until)?;
        task.begin()?;
        problem.attempt()
    }
}

/// Whether every part of the goal speaks of some path.
fn is_about_paths(task: &Task) -> bool {
    let is_path = |part: Part| match part {
        Part::Truth(condition) => matches!(condition.form(), Condition::Connected { .. }),
        Part::Cells(set) => matches!(set.form(), Cells::Reach { .. }),
        _ => false,
    };
    let mut parts = task.puzzle.model.goals.iter().flat_map(|goal| goal.conjuncts()).peekable();
    parts.peek().is_some() && parts.all(|part| part.part().any(&is_path))
}

impl Problem<'_> {
    fn attempt(&mut self) -> Result<Attempt, Halt> {
        let task = self.task;
        let mut search = self.search(&[])?;
        if !search.formula.solve(&[])? {
            drop(search);
            return self.refutation();
        }
        if task.is_ranked() || task.wants_cheapest() {
            search.optimize()?;
            let plan = search.plan()?;
            drop(search);
            self.confirm()?;
            return Ok(if task.is_ranked() {
                Attempt::Best(plan)
            } else {
                Attempt::Cheapest(plan)
            });
        }
        let mut plan = search.plan()?;
        let steps = if task.puzzle.model.output.is_only_board() { GLOSS } else { POLISH };
        let is_cheapest = !task.options.any_plan && search.polish(&mut plan, steps);
        drop(search);
        self.budget.until = task.meter.own_steps() + steps;
        let is_proved = is_cheapest
            && (steps == POLISH || !self.filling.has_guards())
            && self.confirm().is_ok();
        Ok(if is_proved { Attempt::Cheapest(plan) } else { Attempt::Found(plan) })
    }

    /// What it means that there is no model.
    fn refutation(&mut self) -> Result<Attempt, Halt> {
        // A mistake in the spec must not pass for a proof. The replay reports it.
        if let Some(plan) = self.faulty_plan()? {
            return Ok(Attempt::Found(plan));
        }
        self.confirm()?;
        Ok(Attempt::Impossible(self.clash()))
    }
}
