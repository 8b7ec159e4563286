//! Grids in which the place of each character matters: drawn ones, with edges between the cells, and hexagonal ones.

use std::collections::BTreeMap;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::grid::{Cell, Dir, Edge, Geometry, Lattice};
use crate::model::{EdgeStyle, Home, Model};

/// The text of each cell, and of each edge that has any.
#[derive(Clone, PartialEq)]
pub struct Drawing<T> {
    pub geometry: Geometry,
    pub cells: Vec<T>,
    pub edges: BTreeMap<Edge, T>,
}

/// Where things stand in a picture. The first cell starts at line 0 and column 0.
#[derive(Clone, Copy)]
pub struct Layout {
    pub lattice: Lattice,
    /// That of a cell.
    pub width: i32,
    /// Whether there is room for edges, with a line between each row and the next.
    pub has_edges: bool,
}

/// What a character is a part of.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Cell(Cell),
    /// A forward side of a cell, which may be off the board.
    Side(Cell, Dir),
    /// The point below and to the right of a cell.
    Corner(Cell),
    Gap,
}

impl Layout {
    /// From the start of one cell to that of the next. Hexagons need room to be staggered.
    pub fn pitch(self) -> i32 {
        let unit: u32 =
            if self.lattice == Lattice::Hex { 2 << u8::from(self.has_edges) } else { 1 };
        (self.width as u32 + 1).next_multiple_of(unit) as i32
    }

    pub fn lines_per_row(self) -> i32 {
        1 + i32::from(self.has_edges)
    }

    fn stagger(self) -> i32 {
        if self.lattice == Lattice::Hex { self.pitch() / 2 } else { 0 }
    }

    pub fn slot(self, line: i32, column: i32) -> Slot {
        let (row, pitch) = (line.div_euclid(self.lines_per_row()), self.pitch());
        let at = |column: i32| {
            let along = column - row * self.stagger();
            (Cell::new(row + 1, along.div_euclid(pitch) + 1), along.rem_euclid(pitch))
        };
        match (line.rem_euclid(self.lines_per_row()), at(column), self.lattice) {
            (0, (cell, offset), _) if offset < self.width => Slot::Cell(cell),
            (0, (cell, _), _) if self.has_edges => Slot::Side(cell, Dir::RIGHT),
            (0, ..) => Slot::Gap,
            (_, (cell, offset), Lattice::Square) if offset < self.width => {
                Slot::Side(cell, Dir::DOWN)
            }
            (_, (cell, _), Lattice::Square) => Slot::Corner(cell),
            (.., Lattice::Hex) => match at(column - (self.width - 1)) {
                (_, offset) if offset % (pitch / 2) == 0 => Slot::Gap,
                (cell, offset) if offset < pitch / 2 => Slot::Side(cell, Dir::DOWN),
                (cell, _) => Slot::Side(cell + Dir::RIGHT, Dir::DOWN - Dir::RIGHT),
            },
        }
    }

    /// The line and the last column of a cell or, with a forward side, of that side.
    fn place(self, cell: Cell, side: Dir) -> (i32, i32) {
        let (row, pitch) = (cell.row - 1, self.pitch());
        let last = (cell.col - 1) * pitch + row * self.stagger() + self.width - 1;
        let aside = match side {
            Dir::RIGHT => (pitch - self.width + 1) / 2,
            _ => side.rows * (2 * side.cols + 1) * self.stagger() / 2,
        };
        (row * self.lines_per_row() + side.rows, last + aside)
    }
}

/// Whether a spec's pictures have a rim and corners even where no edge on the rim needs them.
pub fn is_framed(model: &Model) -> bool {
    let is_wall = |edge: &crate::model::EdgeMark| edge.glyphs.first().is_some_and(|it| it == "|");
    model.marks.iter().any(|mark| mark.home == Home::Rooms)
        || model
            .edges
            .iter()
            .any(|it| it.style == EdgeStyle::Parting || it.style == EdgeStyle::Plain && is_wall(it))
}

/// How the wall of a room is drawn on a side.
pub fn wall(lattice: Lattice, side: Dir) -> &'static str {
    match (side.rows * side.cols, side.rows, lattice) {
        (_, 0, _) => "|",
        (.., Lattice::Square) => "-",
        (0, ..) => "/",
        _ => "\\",
    }
}

impl<T: AsRef<str>> Drawing<T> {
    /// Draws a wall wherever the rooms on the two sides differ, unless something else is there.
    pub fn add_walls(
        &mut self,
        room: impl Fn(usize) -> Option<i64>,
        text: impl Fn(&'static str) -> T,
    ) {
        let geometry = self.geometry;
        for edge in geometry.edges() {
            let [a, b] = edge.cells(geometry).map(|cell| geometry.index(cell).and_then(&room));
            if a != b {
                self.edges.entry(edge).or_insert_with(|| text(wall(geometry.lattice, edge.side)));
            }
        }
    }

    /// Whether another has the same cells and edges, however wide they are drawn.
    pub fn is_like(&self, other: &Drawing<&str>) -> bool {
        let edges = self.edges.iter().map(|(edge, text)| (edge, sign_of(text.as_ref())));
        self.cells.iter().map(|it| it.as_ref().trim()).eq(other.cells.iter().copied())
            && edges.eq(other.edges.iter().map(|(edge, text)| (edge, sign_of(text))))
    }

    /// Its lines, without spaces at their ends.
    pub fn text(&self, has_edges: bool, is_framed: bool) -> String {
        let Geometry { rows, cols, lattice, .. } = self.geometry;
        let width = self.cells.iter().map(|it| it.as_ref().width()).max().unwrap_or(1).max(1);
        let layout = Layout { lattice, width: width as i32, has_edges };
        let is_rim = |edge: &Edge| !self.geometry.contains(edge.cell + edge.side);
        let is_framed = lattice == Lattice::Square && (is_framed || self.edges.keys().any(is_rim));
        let mut pieces = Vec::new();
        for cell in (0..=rows).cartesian_product(0..=cols + 1).map(|(row, col)| Cell::new(row, col))
        {
            let own = self.geometry.index(cell).map(|index| self.cells[index].as_ref().to_owned());
            pieces.extend(own.map(|text| (layout.place(cell, Dir::ZERO), text)));
            for &side in lattice.forward_sides() {
                let Some(glyph) = self.side(cell, side) else { continue };
                let is_stroke =
                    side == Dir::DOWN && lattice == Lattice::Square && "-=_─".contains(glyph);
                pieces.push((
                    layout.place(cell, side),
                    glyph.repeat(if is_stroke { width } else { 1 }),
                ));
            }
            let (line, column) = layout.place(cell, Dir::DOWN);
            pieces
                .extend((is_framed && cell.col <= cols).then(|| ((line, column + 1), "+".into())));
        }
        typeset(pieces)
    }

    /// What is on a side of a cell that may be off the board.
    fn side(&self, cell: Cell, side: Dir) -> Option<&str> {
        let ends = [(cell, side), (cell + side, -side)];
        let (cell, side) = ends.into_iter().find(|end| self.geometry.contains(end.0))?;
        self.edges.get(&self.geometry.edge(cell, side)?).map(T::as_ref)
    }
}

/// Lines from pieces of text, each with its line and its last column. Those that are only space set no margin.
fn typeset(mut pieces: Vec<((i32, i32), String)>) -> String {
    pieces.retain(|piece| !piece.1.trim().is_empty());
    pieces.sort_unstable();
    let start = |((_, last), text): &((i32, i32), String)| last + 1 - text.width() as i32;
    let margin = pieces.iter().map(start).min().unwrap_or(0);
    let (mut text, mut line, mut column) =
        (String::new(), pieces.first().map_or(0, |it| it.0.0), margin);
    for piece in &pieces {
        if piece.0.0 > line {
            text += &"\n".repeat((piece.0.0 - line) as usize);
            (line, column) = (piece.0.0, margin);
        }
        text.extend(
            [&" ".repeat((start(piece) - column).max(0) as usize), &piece.1].map(String::as_str),
        );
        column = piece.0.1 + 1;
    }
    text
}

/// The one sign that the text of an edge repeats. Lines for drawing boxes pass for their plain likenesses.
pub fn sign_of(text: &str) -> Option<char> {
    Some(match text.chars().all_equal_value().ok()? {
        '│' | '┃' => '|',
        '─' | '━' => '-',
        sign => sign,
    })
}
