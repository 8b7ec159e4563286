//! Runs the `example` blocks of a spec.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::{Puzzle, Verdict};
use crate::format::{self, Input};
use crate::model::{Example, Expectation, Model};
use crate::solve::{Options, Portfolio};

/// How an example, or one case of it, came out.
pub enum Trial {
    Passed,
    /// The solvers settled it neither way.
    Undecided(Diagnostic),
    Failed(Diagnostic),
}

/// The cases of an example's input.
pub fn read(model: &Arc<Model>, example: &Example) -> Result<Input> {
    format::read(model, &example.input.source())
}

/// Holds every case to what the example expects, and stops at the first that is not as expected.
pub fn run(example: &Example, cases: &[Puzzle], portfolio: &Portfolio, options: &Options) -> Trial {
    let wants_cheapest = matches!(example.expect, Expectation::SolvedIn(_));
    let options = Options { optimal: options.optimal || wants_cheapest, ..options.clone() };
    if cases.is_empty() {
        let error = Diagnostic::error(Code::FailedExample, "the example's input holds no case");
        return Trial::Failed(error.label(&example.input.span, "here").help("give it a board"));
    }
    for puzzle in cases {
        let subject = match cases.len() {
            1 => format!("example \"{}\"", example.title),
            _ => format!("case {} of example \"{}\"", puzzle.case, example.title),
        };
        let trial = match portfolio.solve(puzzle, &options) {
            Ok(solution) => compare(example, &subject, &solution.verdict),
            Err(error) => Trial::Failed(error),
        };
        if !matches!(trial, Trial::Passed) {
            return trial;
        }
    }
    Trial::Passed
}

fn compare(example: &Example, subject: &str, verdict: &Verdict) -> Trial {
    let report = |finding: &str, help: &str| {
        Diagnostic::error(Code::FailedExample, format!("{subject} {finding}"))
            .label(&example.span, "expected here")
            .help(help)
    };
    let see_plan = "`qimen run --show` on the example's input plays the plan";
    match (verdict, example.expect) {
        (Verdict::Undecided(why), _) => Trial::Undecided(report(
            &format!("is undecided: {why}"),
            "raise `--time-limit`, or give the example a smaller board",
        )),
        (Verdict::Impossible(_), Expectation::Impossible)
        | (Verdict::Solved(_), Expectation::Solved) => Trial::Passed,
        (Verdict::Solved(plan), Expectation::SolvedIn(cost)) if plan.cost() == cost => {
            Trial::Passed
        }
        (Verdict::Solved(plan), Expectation::SolvedIn(cost)) => {
            Trial::Failed(report(&format!("is solved in {}, not {cost}", plan.cost()), see_plan))
        }
        (Verdict::Solved(_), Expectation::Impossible) => {
            Trial::Failed(report("can be solved", see_plan))
        }
        (Verdict::Impossible(proof), _) => Trial::Failed(report(
            &format!("is impossible: {proof}"),
            "`qimen explain` shows how the rules were understood",
        )),
    }
}
