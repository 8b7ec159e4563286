//! A board as lines of text.
//!
//! Each cell is its symbol between two margins. The margins hold the brackets that point a cell
//! out, so nothing is told by colour alone.

use rustc_hash::FxHashMap;

use crate::engine::Position;
use crate::grid::{Axis, Cell, Dir, Lattice, Tile};
use crate::model::Colour;

use super::lines::Lines;
use super::looks::{Appearance, Looks, Shape, Thing};
use super::ruling::{Ruling, Track};
use super::text::{GAP, Line, Style, beside, centre};
use super::window::Window;
use crate::engine::Coordinates;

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
    ruling: Ruling,
    pub window: Window,
    /// What a player has noted in open cells, as one sign for each.
    pub signs: FxHashMap<Cell, &'static str>,
}

impl<'p> Diagram<'p> {
    pub fn new(looks: Looks<'p>) -> Self {
        Self {
            coordinates: Coordinates::of(looks.puzzle),
            ruling: Ruling::new(&looks),
            looks,
            window: Window::default(),
            signs: FxHashMap::default(),
        }
    }

    fn cell_width(&self) -> usize {
        // With the gap after it, a hexagon must have an even width.
        (self.looks.width + 2) | usize::from(self.looks.lattice() == Lattice::Hex)
    }

    /// The columns that the row numbers take.
    fn gutter(&self) -> usize {
        self.looks.puzzle.geometry().rows.to_string().len() + 2
    }

    /// How many cells across fit in `width` columns, with the targets beside them.
    pub fn cols_within(&self, width: usize) -> usize {
        let each = (width + GAP) / (1 + self.looks.targets().len());
        let room =
            each.saturating_sub(GAP + self.gutter() + self.indent(*self.window.rows().end()));
        self.ruling.within(Axis::Col, room, self.cell_width())
    }

    pub fn rows_within(&self, height: usize) -> usize {
        self.ruling.within(Axis::Row, height, 1)
    }

    /// Each row of hexagons starts half a cell after the one above.
    fn indent(&self, row: i32) -> usize {
        let steps = (row - self.window.rows().start()).max(0) as usize;
        if self.looks.lattice() == Lattice::Hex { steps * (self.cell_width() + 1) / 2 } else { 0 }
    }

    fn width(&self, track: Track) -> usize {
        if track.is_gap { 1 } else { self.cell_width() }
    }

    /// Each track across, with the column where it starts.
    fn columns(&self) -> impl Iterator<Item = (Track, usize)> {
        self.ruling.tracks(Axis::Col, self.window).scan(self.gutter(), |end, track| {
            *end += self.width(track);
            Some((track, *end - self.width(track)))
        })
    }

    /// The cell that is drawn in this line and column, both from 0; or the side of one.
    pub fn site_at(&self, line: usize, column: usize) -> Option<(Cell, Option<Dir>)> {
        let row = self.ruling.tracks(Axis::Row, self.window).nth(line.checked_sub(1)?)?;
        let column = column.checked_sub(self.indent(row.line))?;
        let (col, start) = self
            .columns()
            .find(|&(it, start)| (start..start + self.width(it)).contains(&column))?;
        let is_left =
            self.looks.lattice() == Lattice::Hex && 2 * (column - start) < self.cell_width();
        let side = match (row.is_gap, col.is_gap) {
            (false, false) => None,
            (false, true) => Some(Dir::RIGHT),
            (true, false) => Some(Dir::new(1, -i32::from(is_left))),
            (true, true) => return None,
        };
        Some((Cell::new(row.line, col.line), side))
    }

    /// The column numbers, then each row.
    pub fn board(&self, position: &Position, emphases: &Emphases) -> Vec<Line> {
        self.grid(position.board.tiles(), position, emphases)
    }

    /// Some tiles, on the marks of a position.
    fn grid(&self, tiles: &[Tile], under: &Position, emphases: &Emphases) -> Vec<Line> {
        let (gutter, lines) = (self.gutter(), Lines::of(self.looks.puzzle, under));
        let rows = self.ruling.tracks(Axis::Row, self.window).map(|row| {
            let name = if row.is_gap { String::new() } else { self.coordinates.row(row.line) };
            let number = Line::new(
                format!("{name:>0$} ", gutter - 1) + &" ".repeat(self.indent(row.line)),
                Style::FAINT,
            );
            self.columns().fold(number, |line, (col, _)| {
                let cell = Cell::new(row.line, col.line);
                line.then(match row.is_gap || col.is_gap {
                    true => {
                        super::ruling::between(&self.looks, &lines, [row, col], self.width(col))
                    }
                    false => self.cell(tiles, under, cell, emphases.get(&cell)),
                })
            })
        });
        [Line::new(self.column_numbers(), Style::FAINT)].into_iter().chain(rows).collect()
    }

    /// Numbers that would run together are thinned out to every fifth.
    fn column_numbers(&self) -> String {
        let width = self.cell_width();
        let is_tight = self.window.cols().any(|col| self.coordinates.col(col).len() >= width);
        let mut text = String::new();
        for (Track { line: col, is_gap }, start) in self.columns() {
            if !is_gap && (!is_tight || col % 5 == 0) {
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
        let entry = |(name, ends): (String, Vec<Thing>)| {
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
        let holes = self.looks.with_holes(under, index);
        let marking =
            self.looks.marks_in(under, index).pop().map(|it| it.0).filter(|_| holes.is_none());
        let mut mark = marking.map(|it| self.looks.mark(it));
        let is_bare = puzzle.model.blank == Some(tiles[index]);
        let mut look = mark.take_if(|_| is_bare).unwrap_or_else(|| self.looks.tile(tiles[index]));
        // Colour over the whole cell leaves room for the value of a mark.
        let has_value = marking.is_some_and(|it| puzzle.model.marks[it.mark].range.is_some());
        if let Some(symbol) =
            holes.or(mark.take_if(|_| has_value && look.shape == Shape::Fill).map(|it| it.symbol))
        {
            look = Appearance { symbol, shape: Shape::Body, ..look };
        }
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
        _ if look.colour.brightness() < 128 => on(Colour(0xa8, 0xa8, 0xa8), look.colour),
        _ => on(Colour(0x76, 0x76, 0x76), look.colour),
    }
}
