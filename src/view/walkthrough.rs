//! A verdict told move by move, for `qimen run --show`.

use itertools::Itertools;

use crate::diagnostic::Diagnostic;
use crate::engine::{Game, Puzzle, Verdict};
use crate::grid::Cell;

use super::diagram::{Diagram, Emphases, Emphasis};
use super::looks::Looks;
use super::move_summary::MoveSummary;
use super::text::{Line, Style};
use super::words;

/// Of a larger board, only this many rows and columns around each move are shown.
const MAX_SIDE: usize = 50;

/// Hands `emit` the start, then the board after each move, then the verdict.
pub fn walk_through<E: From<Diagnostic>>(
    puzzle: &Puzzle,
    verdict: &Verdict,
    colour: bool,
    mut emit: impl FnMut(&str) -> Result<(), E>,
) -> Result<(), E> {
    let mut paragraph = |lines: Vec<Line>| {
        emit(&format!("\n{}\n", lines.iter().map(|line| line.render(colour)).join("\n")))
    };
    let mut game = Game::new(puzzle);
    let mut diagram = Diagram::new(Looks::new(puzzle));
    paragraph(start(&game, &mut diagram))?;
    let moves = if let Verdict::Solved(plan) = verdict { plan.moves() } else { &[] };
    for (chosen, number) in moves.iter().zip(1..) {
        let summary = MoveSummary::make(&mut game, chosen)?;
        game.forget_history();
        let heading =
            Line::new(format!("{number}. "), Style::BOLD).with(summary.words(), Style::PLAIN);
        paragraph([vec![heading], board(&game, &mut diagram, &summary)].concat())?;
    }
    paragraph(vec![match verdict {
        Verdict::Solved(plan) => Line::new(words::solved(puzzle, plan), Style::GOOD),
        Verdict::Impossible(proof) => Line::new(format!("Impossible: {proof}"), Style::BAD),
        Verdict::Undecided(why) => Line::new(format!("Undecided: {why}"), Style::ACCENT),
    }])?;
    emit("\n")
}

fn start(game: &Game, diagram: &mut Diagram) -> Vec<Line> {
    let title = format!("{}, case {}", words::title(&game.puzzle.model), game.puzzle.case);
    let mover = game.mover().map(|it| format!("{} to move", game.puzzle.model.player(it)));
    let vars = mover.into_iter().chain(words::vars(game)).map(|var| format!(", {var}")).join("");
    let heading = Line::new(title, Style::BOLD).with(vars, Style::PLAIN);
    let legend = (diagram.legend().into_iter())
        .reduce(|line, entry| line.with("   ", Style::PLAIN).then(entry));
    let board = board(game, diagram, &MoveSummary::default());
    let clues = diagram
        .looks
        .clues
        .placed
        .iter()
        .map(|it| it.words())
        .chain(words::listing(&diagram.looks, 80));
    let clues = clues.map(|it| Line::new(it, Style::PLAIN)).collect_vec();
    [heading].into_iter().chain(legend).chain(diagram.with_targets(board)).chain(clues).collect()
}

fn board(game: &Game, diagram: &mut Diagram, summary: &MoveSummary) -> Vec<Line> {
    let geometry = game.puzzle.geometry();
    diagram.window.follow(geometry, MAX_SIDE, MAX_SIDE, summary.focus().unwrap_or(Cell::new(1, 1)));
    // A move that changes nothing, such as a swap of like pieces, still has a place.
    let marked = if summary.changed.is_empty() { &summary.named } else { &summary.changed };
    let emphases: Emphases = marked.iter().map(|&cell| (cell, Emphasis::Changed)).collect();
    let mut lines = diagram.board(&game.position, &emphases);
    lines.extend(diagram.window.caption(geometry).map(|part| Line::new(part, Style::FAINT)));
    lines
}
