//! A board as lines of text.
//!
//! Each cell is its symbol between two margins. The margins hold the brackets that point a cell
//! out, so nothing is told by colour alone.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::Position;
use crate::grid::{Cell, Dir, Geometry, Tile};
use crate::model::Colour;

use super::coordinates::Coordinates;
use super::looks::{Appearance, Looks, Shape, extreme_marks, extreme_tiles};
use super::text::{GAP, Line, Style, beside, centre};

/// Why a cell is pointed out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    Changed,
    Reachable,
    Hinted,
    Held,
    Cursor,
}

pub type Emphases = FxHashMap<Cell, Emphasis>;

/// The part of a board that is shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    /// The rows above it and the columns to its left.
    skipped: Dir,
    size: Dir,
}

impl Emphasis {
    fn brackets(self) -> (&'static str, &'static str, Style) {
        match self {
            Self::Changed => ("*", "*", Style::ACCENT),
            Self::Reachable => ("(", ")", Style::GOOD),
            Self::Hinted => ("!", "!", Style::BAD),
            Self::Held => ("<", ">", Style::ACCENT),
            Self::Cursor => ("[", "]", Style::BOLD),
        }
    }
}

impl Window {
    /// Takes at most this size, and scrolls no further than it must to show around `focus`.
    pub fn follow(&mut self, geometry: Geometry, rows: usize, cols: usize, focus: Cell) {
        let along = |skipped: i32, room: usize, all: i32, focus: i32| {
            let size = room.clamp(1, all.max(1) as usize) as i32;
            let margin = ((size - 1) / 2).min(3);
            let skipped = skipped.clamp(focus + margin - size, focus - 1 - margin);
            (skipped.min(all - size).max(0), size)
        };
        let (above, rows) = along(self.skipped.rows, rows, geometry.rows, focus.row);
        let (before, cols) = along(self.skipped.cols, cols, geometry.cols, focus.col);
        *self = Self { skipped: Dir::new(above, before), size: Dir::new(rows, cols) };
    }

    fn rows(self) -> impl Iterator<Item = i32> {
        self.skipped.rows + 1..=self.skipped.rows + self.size.rows
    }

    fn cols(self) -> impl Iterator<Item = i32> {
        self.skipped.cols + 1..=self.skipped.cols + self.size.cols
    }

    /// Which part this is, unless it is the whole board.
    pub fn caption(self, geometry: Geometry) -> Option<String> {
        let part = |noun, skipped: i32, size, all| {
            (size < all).then(|| format!("{noun} {}–{} of {all}", skipped + 1, skipped + size))
        };
        let rows = part("rows", self.skipped.rows, self.size.rows, geometry.rows);
        let cols = part("columns", self.skipped.cols, self.size.cols, geometry.cols);
        [rows, cols].into_iter().flatten().reduce(|rows, cols| format!("{rows}, {cols}"))
    }
}

/// Draws the boards of one puzzle.
pub struct Diagram<'p> {
    looks: Looks<'p>,
    coordinates: Coordinates,
    pub window: Window,
}

impl<'p> Diagram<'p> {
    pub fn new(looks: Looks<'p>) -> Self {
        Self { coordinates: Coordinates::of(looks.puzzle), looks, window: Window::default() }
    }

    fn cell_width(&self) -> usize {
        self.looks.width + 2
    }

    /// The columns that the row numbers take.
    fn gutter(&self) -> usize {
        self.looks.puzzle.geometry().rows.to_string().len() + 2
    }

    /// How many cells across fit in `width` columns, with the targets beside them.
    pub fn cols_within(&self, width: usize) -> usize {
        let each = (width + GAP) / (1 + self.looks.targets().len());
        each.saturating_sub(GAP + self.gutter()) / self.cell_width()
    }

    /// The cell that is drawn in this line and column, both from 0.
    pub fn cell_at(&self, line: usize, column: usize) -> Option<Cell> {
        let row = self.window.rows().nth(line.checked_sub(1)?)?;
        let col = self.window.cols().nth(column.checked_sub(self.gutter())? / self.cell_width())?;
        Some(Cell::new(row, col))
    }

    /// The column numbers, then each row.
    pub fn board(&self, position: &Position, emphases: &Emphases) -> Vec<Line> {
        self.grid(position.board.tiles(), position, emphases)
    }

    /// Some tiles, on the marks of a position.
    fn grid(&self, tiles: &[Tile], under: &Position, emphases: &Emphases) -> Vec<Line> {
        let gutter = self.gutter();
        let rows = self.window.rows().map(|row| {
            let number =
                Line::new(format!("{:>1$} ", self.coordinates.row(row), gutter - 1), Style::FAINT);
            let cells = self.window.cols().map(|col| Cell::new(row, col));
            cells.fold(number, |line, cell| {
                line.then(self.cell(tiles, under, cell, emphases.get(&cell)))
            })
        });
        [Line::new(self.column_numbers(), Style::FAINT)].into_iter().chain(rows).collect()
    }

    /// Numbers that would run together are thinned out to every fifth.
    fn column_numbers(&self) -> String {
        let width = self.cell_width();
        let is_tight = self.window.cols().any(|col| self.coordinates.col(col).len() >= width);
        let mut text = String::new();
        for (place, col) in self.window.cols().enumerate() {
            if !is_tight || col % 5 == 0 {
                let start = self.gutter() + place * width;
                text = format!("{text:start$}{}", centre(&self.coordinates.col(col), width, " "));
            }
        }
        text
    }

    /// A board with each grid that it must match beside it, named below.
    pub fn with_targets(&self, board: Vec<Line>) -> Vec<Line> {
        self.looks.targets().into_iter().fold(board, |lines, (name, tiles)| {
            let mut target = self.grid(tiles, &self.looks.puzzle.start, &Emphases::default());
            target.push(Line::new(" ".repeat(self.gutter() + 1) + name, Style::FAINT));
            beside(lines, target)
        })
    }

    /// Each symbol with its name; of a family, the first and the last.
    pub fn legend(&self) -> Vec<Line> {
        let model = &self.looks.puzzle.model;
        let tiles = extreme_tiles(self.looks.puzzle).into_iter().sorted_by_key(|tile| tile.kind());
        let tiles = tiles.collect_vec();
        let kinds = tiles.chunk_by(|a, b| a.kind() == b.kind()).map(|kind| {
            let ends = [kind[0], kind[kind.len() - 1]].map(|tile| self.looks.tile(tile));
            self.entry(&ends, model.kind(kind[0].kind()).name.text())
        });
        let marks = model.marks.iter().enumerate();
        let marks = marks.map(|(mark, it)| {
            let members = extreme_marks(self.looks.puzzle, mark);
            let ends = members.first().into_iter().chain(members.last());
            self.entry(&ends.map(|&member| self.looks.mark(member)).collect_vec(), it.name.text())
        });
        kinds.chain(marks).flatten().collect()
    }

    /// None for the bare board, or for what is drawn as its own name.
    fn entry(&self, looks: &[Appearance], name: &str) -> Option<Line> {
        let is_news = |look: &&Appearance| {
            !matches!(look.shape, Shape::Ground | Shape::Void) && look.symbol != name
        };
        let looks = looks.iter().filter(is_news).dedup_by(|a, b| a.symbol == b.symbol);
        let symbols = looks.map(|look| Line::new(self.symbol(look), style(look)));
        let symbols = symbols.reduce(|first, last| first.with("…", Style::PLAIN).then(last))?;
        Some(symbols.with(format!(" {name}"), Style::PLAIN))
    }

    fn cell(
        &self,
        tiles: &[Tile],
        under: &Position,
        cell: Cell,
        emphasis: Option<&Emphasis>,
    ) -> Line {
        let puzzle = self.looks.puzzle;
        let Some(index) = puzzle.geometry().index(cell) else { return Line::default() };
        let mut mark = under.marks_at(index).first().map(|&mark| self.looks.mark(mark));
        let is_bare = puzzle.model.blank == Some(tiles[index]);
        let look = mark.take_if(|_| is_bare).unwrap_or_else(|| self.looks.tile(tiles[index]));
        let inner = style(&look);
        let (left, right, mut outer) = match (emphasis, mark) {
            // The last move must not hide that it has reached a mark.
            (Some(Emphasis::Changed), Some(mark)) => ("*", "_", style(&mark)),
            (Some(emphasis), _) => emphasis.brackets(),
            (None, Some(mark)) => ("_", "_", style(&mark)),
            (None, None) => (filler(&look), filler(&look), inner),
        };
        if inner.paper.is_some() && outer != inner {
            outer = Style { paper: inner.paper, ..Style::vivid(look.contrast()) };
        }
        Line::new(left, outer).with(self.symbol(&look), inner).with(right, outer)
    }

    fn symbol(&self, look: &Appearance) -> String {
        centre(&look.symbol, self.looks.width, filler(look))
    }
}

fn filler(look: &Appearance) -> &str {
    if look.shape == Shape::Fill { &look.symbol } else { " " }
}

fn style(look: &Appearance) -> Style {
    let on = |paper, ink| Style { paper: Some(paper), ..Style::vivid(ink) };
    match look.shape {
        Shape::Ground | Shape::Void => Style::FAINT,
        Shape::Fill => on(look.colour, look.colour),
        Shape::Body => on(look.colour, look.contrast()),
        _ if !look.is_faint() => Style::vivid(look.colour),
        // The terminal's own background may be just as dark, or just as light.
        _ if look.brightness() < 128 => on(Colour(0xa8, 0xa8, 0xa8), look.colour),
        _ => on(Colour(0x76, 0x76, 0x76), look.colour),
    }
}
