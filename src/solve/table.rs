//! The built-in solvers.

use std::pin::Pin;

use crate::engine::Puzzle;

use super::search::Effort::{self, Brief, Slight, Thorough};
use super::solver::Outcome;
use super::{Attempt, Options, Task, cut, flow, linear, path, push, refute, sat, search, sweep};

/// A solver at work on one task.
pub type Work<'t> = Pin<Box<dyn Future<Output = Outcome> + 't>>;

#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub name: &'static str,
    pub start: for<'t> fn(&'t Task<'t>) -> Work<'t>,
    pub reads_stencils: bool,
    /// How much work goes into shortening its plans.
    pub shortening: Option<Effort>,
    /// What it makes of several cases at once, if it can share work between them.
    pub solve_together: Option<Together>,
}

pub type Together = fn(&[Puzzle], &Options) -> Vec<Option<Attempt>>;

const fn on_stencils(
    name: &'static str,
    start: for<'t> fn(&'t Task<'t>) -> Work<'t>,
    shortening: Effort,
) -> BuiltIn {
    BuiltIn {
        name,
        start,
        reads_stencils: true,
        shortening: Some(shortening),
        solve_together: None,
    }
}

/// In each round they take their turns in this order.
pub const SOLVERS: [BuiltIn; 10] = [
    BuiltIn {
        reads_stencils: false,
        ..on_stencils(path::NAME, |task| Box::pin(path::solve(task)), Brief)
    },
    BuiltIn {
        name: sat::NAME,
        start: |task| Box::pin(sat::solve(task)),
        reads_stencils: false,
        shortening: None,
        solve_together: Some(sat::solve_together),
    },
    on_stencils(refute::NAME, |task| Box::pin(refute::solve(task)), Slight),
    on_stencils("flow", |task| Box::pin(async { flow::solve(task) }), Brief),
    on_stencils("cut", |task| Box::pin(cut::solve(task)), Brief),
    on_stencils("linear", |task| Box::pin(async { linear::solve(task) }), Brief),
    on_stencils("sweep", |task| Box::pin(sweep::solve(task)), Slight),
    BuiltIn {
        reads_stencils: false,
        solve_together: Some(search::solve_together),
        ..on_stencils(search::SEARCH, |task| Box::pin(search::solve(task)), Thorough)
    },
    on_stencils("ferry", |task| Box::pin(flow::ferry::solve(task)), Brief),
    on_stencils("push", |task| Box::pin(push::solve(task)), Thorough),
];
