//! What the solvers make of a puzzle.

use crate::diagnostic::counted;
use crate::engine::{Puzzle, Verdict};
use crate::solve::{SLOW_TO_SET_UP, Solution};
use crate::view::words;

use super::outline::Outline;

/// A line for each solver, from its name and its reason to decline the board called `subject`.
pub fn survey(subject: &str, replies: &[(&str, Option<String>)]) -> String {
    let mut page = Outline::default();
    let mut lines = Outline::default();
    for (solver, objection) in replies {
        lines.say(match objection {
            Some(why) if why == SLOW_TO_SET_UP => format!("`{solver}` {why}."),
            Some(why) => format!("`{solver}` declines: {why}."),
            None => format!("`{solver}` takes it."),
        });
    }
    page.section(format!("Solvers, on {subject}"), lines);
    page.to_string()
}

/// Why a solver that took a puzzle has left it to others, unless the verdict says so.
pub fn given_up(Solution { verdict, given_up, .. }: &Solution) -> String {
    let mut lines = Outline::default();
    let is_new = |why: &&String| !matches!(verdict, Verdict::Undecided(last) if last == *why);
    given_up.iter().filter(is_new).for_each(|why| lines.say(format!("{why}.")));
    lines.to_string()
}

pub fn verdict(puzzle: &Puzzle, Solution { verdict, solver, .. }: &Solution) -> String {
    let (mut line, case) = (Outline::default(), puzzle.case);
    line.say(match verdict {
        Verdict::Solved(_) if let Some(asked) = puzzle.stipulation() => {
            format!("Case {case} has a solution of {asked}, as `{solver}` proves.")
        }
        Verdict::Solved(plan) if plan.outcome().is_some() => {
            format!("Case {case} is solved by `{solver}`. {}", words::solved(puzzle, plan))
        }
        Verdict::Solved(plan) => {
            let length = plan.moves().len();
            let is_length = plan.cost() == length as u64;
            let cost =
                if is_length { String::new() } else { format!(" that cost {}", plan.cost()) };
            let best = if plan.is_optimal() { "no plan is" } else { "another plan may be" };
            let moves = counted(length, "move");
            let better = if puzzle.model.ranking.is_elaborate() { "better" } else { "cheaper" };
            format!("Case {case} is solved by `{solver}` in {moves}{cost}; {best} {better}.")
        }
        Verdict::Impossible(proof) => {
            format!("Case {case} is impossible, as `{solver}` proves: {proof}.")
        }
        Verdict::Undecided(why) => format!("Case {case} is undecided: {why}."),
    });
    line.to_string()
}
