//! The lines of a board in a terminal. They need a gap between two rows or columns, which is left only where one may lie.

use rustc_hash::FxHashSet;

use crate::grid::{Axis, Cell, Dir, Geometry, Lattice};

use super::ink::Pigment;
use super::lines::{self, Lines, Source};
use super::looks::Looks;
use super::text::{Line, Style, centre};
use super::window::Window;

/// By the arms that it has: 1 up, 2 right, 4 down and 8 left.
const JUNCTIONS: [char; 16] =
    [' ', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼'];

/// A row or a column, or the gap after it.
#[derive(Clone, Copy)]
pub struct Track {
    pub line: i32,
    pub is_gap: bool,
}

pub struct Ruling {
    geometry: Geometry,
    /// The rows and the columns that have a gap after them. Line 0 is before the first.
    gaps: [FxHashSet<i32>; 2],
}

impl Ruling {
    pub fn new(looks: &Looks) -> Self {
        let (puzzle, geometry) = (looks.puzzle, looks.puzzle.geometry());
        let (may_change, mut gaps) =
            (Lines::may_change(&puzzle.model), <[FxHashSet<i32>; 2]>::default());
        for (cell, lines) in Lines::of(puzzle, &puzzle.start).0 {
            for side in lines.iter().map(|it| it.side) {
                let first = cell.min(cell + side);
                gaps[usize::from(side.rows == 0)].insert(if side.rows == 0 {
                    first.col
                } else {
                    first.row
                });
            }
        }
        gaps[0].extend((0..=geometry.rows).filter(|_| may_change));
        gaps[1]
            .extend((0..=geometry.cols).filter(|_| may_change || geometry.lattice == Lattice::Hex));
        Self { geometry, gaps }
    }

    fn gaps(&self, axis: Axis) -> &FxHashSet<i32> {
        &self.gaps[usize::from(axis == Axis::Col)]
    }

    pub fn tracks(&self, axis: Axis, window: Window) -> impl Iterator<Item = Track> {
        let lines = if axis == Axis::Row { window.rows() } else { window.cols() };
        let all = (lines.start() - 1..=*lines.end())
            .flat_map(|line| [false, true].map(|is_gap| Track { line, is_gap }));
        all.skip(1).filter(move |it| !it.is_gap || self.gaps(axis).contains(&it.line))
    }

    /// How many lines of this size fit in some room, wherever the window is.
    pub fn within(&self, axis: Axis, room: usize, size: usize) -> usize {
        let gaps = self.gaps(axis).len();
        (room.saturating_sub(gaps) / size)
            .max(room.saturating_sub(1) / (size + 1))
            .min(self.geometry.side(axis) as usize)
    }
}

/// What is drawn where a row and a column cross, one of which at least is a gap.
pub fn between(looks: &Looks, lines: &Lines, [row, col]: [Track; 2], width: usize) -> Line {
    let (model, cell) = (&looks.puzzle.model, Cell::new(row.line, col.line));
    let side = |side: Dir, width: usize| match lines.between(cell, side) {
        Some(line) => {
            let style = if let Pigment::Own(colour) = line.pigment(model) {
                Style::vivid(colour)
            } else {
                Style::PLAIN
            };
            let sign = sign(looks, line);
            Line::new(
                if "─┄".contains(&sign) {
                    sign.repeat(width)
                } else {
                    centre(&sign, width, " ")
                },
                style,
            )
        }
        None => Line::new(" ".repeat(width), Style::PLAIN),
    };
    match (row.is_gap, col.is_gap, model.lattice) {
        (false, ..) => side(Dir::RIGHT, 1),
        (_, false, Lattice::Square) => side(Dir::DOWN, width),
        (_, false, Lattice::Hex) => side(Dir::new(1, -1), 1)
            .with(" ".repeat(width - 2), Style::PLAIN)
            .then(side(Dir::DOWN, 1)),
        (.., Lattice::Hex) => Line::new(" ", Style::PLAIN),
        _ => {
            let arms = [
                (cell, Dir::RIGHT),
                (cell + Dir::RIGHT, Dir::DOWN),
                (cell + Dir::DOWN, Dir::RIGHT),
                (cell, Dir::DOWN),
            ];
            let is_arm = |line: lines::Line| !line.is_linking(model) && line.sign(model).is_none();
            match arms.iter().rev().fold(0, |all, &(cell, side)| {
                2 * all + usize::from(lines.between(cell, side).is_some_and(is_arm))
            }) {
                0 if looks.is_dotted => Line::new("·", Style::FAINT),
                arms => Line::new(JUNCTIONS[arms].to_string(), Style::PLAIN),
            }
        }
    }
}

/// One letter for a line.
fn sign(looks: &Looks, line: lines::Line) -> String {
    let (model, is_linking) = (&looks.puzzle.model, line.is_linking(&looks.puzzle.model));
    let is_upright = (line.side.rows == 0) != is_linking;
    let pick = |signs: [&str; 2]| signs[usize::from(is_upright)].to_owned();
    match line.source {
        _ if let Some(sign) = line.sign(model) => sign.chars().take(1).collect(),
        Source::Edge(place, value)
            if model.lattice == Lattice::Square
                && (value == 2 || model.edges[place].is_double()) =>
        {
            pick(["═", "║"])
        }
        Source::Edge(_, value @ 2..) => value.min(9).to_string(),
        _ if model.lattice == Lattice::Hex && line.side.rows != 0 => {
            if (line.side.cols == 0) != is_linking { "/" } else { "\\" }.into()
        }
        _ if line.is_dashed(model) => pick(["┄", "┆"]),
        _ => pick(["─", "│"]),
    }
}
