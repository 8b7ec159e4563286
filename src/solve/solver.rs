use crate::diagnostic::Result;
use crate::engine::Move;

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
    /// It is proved that no plan within the limit wins, for this reason.
    Impossible(String),
    /// It took the puzzle and got no answer, for this reason.
    GaveUp(String),
}
