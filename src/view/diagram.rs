//! A board as lines of text.
//!
//! Each cell is its symbol between two margins. The margins hold the brackets that point a cell
//! out, so nothing is told by colour alone.

use rustc_hash::FxHashMap;

use crate::engine::Position;
use crate::grid::{Cell, Tile};
use crate::model::Colour;

use super::coordinates::Coordinates;
use super::looks::{Appearance, Looks, Shape, Thing};
use super::text::{GAP, Line, Style, beside, centre};
use super::window::Window;

/// Why a cell is pointed out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Emphasis {
    Changed,
    Clash,
    Reachable,
    Hinted,
    Held,
    Cursor,
}

pub type Emphases = FxHashMap<Cell, Emphasis>;

impl Emphasis {
    fn brackets(self) -> (&'static str, &'static str, Style) {
        match self {
            Self::Changed => ("*", "*", Style::ACCENT),
            Self::Clash => ("?", "?", Style::BAD),
            Self::Reachable => ("(", ")", Style::GOOD),
            Self::Hinted => ("!", "!", Style::BAD),
            Self::Held => ("<", ">", Style::ACCENT),
            Self::Cursor => ("[", "]", Style::BOLD),
        }
    }
}

/// Draws the boards of one puzzle.
pub struct Diagram<'p> {
    pub looks: Looks<'p>,
    coordinates: Coordinates,
    pub window: Window,
    /// What a player has noted in open cells, as one sign for each.
    pub signs: FxHashMap<Cell, &'static str>,
}

impl<'p> Diagram<'p> {
    pub fn new(looks: Looks<'p>) -> Self {
        Self {
            coordinates: Coordinates::of(looks.puzzle),
            looks,
            window: Window::default(),
            signs: FxHashMap::default(),
        }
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

    /// Each symbol with its name.
    pub fn legend(&self) -> Vec<Line> {
        let entry = |(name, ends): (&str, Vec<Thing>)| {
            let looks = ends.into_iter().map(|thing| self.looks.of(thing));
            let symbols = looks.map(|look| Line::new(self.symbol(&look), style(&look)));
            let symbols = symbols.reduce(|first, last| first.with("…", Style::PLAIN).then(last))?;
            Some(symbols.with(format!(" {name}"), Style::PLAIN))
        };
        self.looks.legend().into_iter().filter_map(entry).collect()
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
        let mut look = mark.take_if(|_| is_bare).unwrap_or_else(|| self.looks.tile(tiles[index]));
        self.signs.get(&cell).into_iter().for_each(|&sign| look.symbol = sign.into());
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
