//! Draws the board in a rejection.

use std::ops::RangeInclusive;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::engine::Game;
use crate::format::board_text;
use crate::grid::{Cell, Lattice};
use crate::model::View;

const MAX_ROWS: i32 = 16;
const MAX_COLS: i32 = 16;

/// The board with its rows and columns numbered, and with brackets round the `marked` cells. Of a
/// large board it shows the part around the first of them.
pub fn picture(title: &str, game: &Game, marked: &[Cell]) -> String {
    let puzzle = game.puzzle;
    // Edges and hexagons do not fit a table, so a small board of those is drawn as an answer would be.
    let has_edges = !puzzle.model.edges.is_empty();
    if (has_edges || puzzle.model.lattice == Lattice::Hex)
        && puzzle.rows() <= MAX_ROWS
        && puzzle.cols() <= MAX_COLS
    {
        let board =
            board_text(puzzle, &game.position, if has_edges { View::Drawn } else { View::Whole });
        return format!(
            "{title}:{}",
            board.lines().map(|line| format!("\n│ {line}").trim_end().to_owned()).join("")
        );
    }
    let centre = marked.first().copied().unwrap_or(Cell::new(1, 1));
    let rows = window(centre.row, MAX_ROWS, puzzle.rows());
    let cols = window(centre.col, MAX_COLS, puzzle.cols());
    let glyph = |cell| {
        let index = puzzle.geometry().index(cell).unwrap_or_default();
        game.position.shown(&puzzle.model, index, View::Whole)
    };
    let cells = rows.clone().cartesian_product(cols.clone()).map(|(row, col)| Cell::new(row, col));
    let width =
        cells.map(|cell| glyph(cell).width()).fold(cols.end().to_string().len(), usize::max);
    let column = |text: String, is_marked| {
        let pad = width.saturating_sub(text.width());
        let (open, close) = if is_marked { ('[', ']') } else { (' ', ' ') };
        format!("{:pad$}{open}{text}{close}", "")
    };
    let margin = rows.end().to_string().len();
    let line = |name: String, columns: String| format!("\n{name:>margin$} │{}", columns.trim_end());
    let is_whole = (rows.clone().count(), cols.clone().count())
        == (puzzle.rows() as usize, puzzle.cols() as usize);
    let mut text = format!("{title}{}:", if is_whole { "" } else { ", in part" });
    text += &line(String::new(), cols.clone().map(|col| column(col.to_string(), false)).collect());
    for row in rows {
        let cells = cols.clone().map(|col| Cell::new(row, col));
        text += &line(
            row.to_string(),
            cells.map(|cell| column(glyph(cell), marked.contains(&cell))).collect(),
        );
    }
    for (var, value) in puzzle.model.own_vars().iter().zip(&game.position.vars) {
        text += &format!("\n{} = {value}", var.name.text());
    }
    text
}

/// At most `most` of `1..=size`, around `centre`.
fn window(centre: i32, most: i32, size: i32) -> RangeInclusive<i32> {
    let first = (centre - most / 2).min(size - most + 1).max(1);
    first..=size.min(first + most - 1)
}
