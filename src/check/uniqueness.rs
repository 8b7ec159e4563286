//! Whether a puzzle has exactly one solution.

use itertools::Itertools;

use crate::diagnostic::{Result, counted};
use crate::engine::{Game, Plan, Puzzle};
use crate::format::Writer;
use crate::meter::Exhausted;
use crate::solve::{Options, Solutions, solutions};
use crate::sorting::Ordered;

use super::judge::picture;

/// The most cells that are named.
const NAMED: usize = 8;

pub enum Uniqueness {
    One,
    /// Words that follow the puzzle's name, and help.
    Lacking(String, String),
    Undecided(Exhausted),
}

pub fn uniqueness(puzzle: &Puzzle, options: &Options) -> Result<Uniqueness> {
    let Solutions { plans, has_more, stop, proof, .. } = solutions(puzzle, options, 2)?;
    let lacking = |finding: &str, help: &str| Uniqueness::Lacking(finding.into(), help.into());
    Ok(match (&plans[..], stop) {
        ([one, other, ..], _) if puzzle.model.output.is_only_board() => {
            two_boards(puzzle, [one, other])?
        }
        ([_, _, ..], _) => {
            let answer = |plan: &Plan| Writer::new(puzzle).solved(plan.moves(), &plan.record);
            let answers: Vec<_> = plans.iter().map(answer).try_collect()?;
            let is_reordered =
                plans.iter().map(|it| it.moves().iter().ordered().collect_vec()).all_equal();
            let advice = if is_reordered {
                "\nto count boards and not orders, write `output { solved \"{board}\" }`"
            } else {
                ""
            };
            lacking(
                "has more than one solution",
                &format!("one is:\n{}{}", answers.join("another is:\n").trim_end(), advice),
            )
        }
        _ if has_more => {
            lacking("has endless solutions", "some moves that cost nothing go round in a circle")
        }
        (_, Some(what)) => Uniqueness::Undecided(what),
        ([], None) => lacking("has no solution", &proof.unwrap_or_default()),
        ([_], None) => Uniqueness::One,
    })
}

fn two_boards(puzzle: &Puzzle, plans: [&Plan; 2]) -> Result<Uniqueness> {
    let [one, other] = plans.map(|plan| Game::after(puzzle, plan.moves()).map(|it| it.0));
    let (games, model, geometry) = ([one?, other?], &puzzle.model, puzzle.geometry());
    let differs = |&index: &usize| {
        let (view, sides) = (model.output.view(), model.lattice.sides().iter());
        let shown = |game: &Game| {
            let edges = sides
                .clone()
                .map(|&side| model.shown_side(side, &game.position.marks_at(index), view));
            (game.position.shown(model, index, view), edges.collect_vec())
        };
        shown(&games[0]) != shown(&games[1])
    };
    let cells =
        (0..geometry.area()).filter(differs).map(|index| geometry.cell(index)).collect_vec();
    let more = if cells.len() > NAMED { ", …" } else { "" };
    let (count, named) = (counted(cells.len(), "cell"), cells.iter().take(NAMED).join(", "));
    let pictures = [picture("one is", &games[0], &cells), picture("another is", &games[1], &cells)];
    let finding = format!("has more than one solution; two differ in {count}: {named}{more}");
    Ok(Uniqueness::Lacking(finding, pictures.join("\n")))
}
