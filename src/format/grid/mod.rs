//! Reads one grid, however people have laid it out.
//!
//! A grid of known size is read word by word (`sized`), or line by line where a space is a glyph
//! (`padded`). One of unknown size is `measured` first. `prose` tells rows from titles, and
//! `notation` tells titles from levels that are written in another way. `frames` and `one_line` tell
//! cells from what is drawn or noted beside them. A drawn or a hexagonal grid is a `picture`.

mod cells;
mod drawing;
mod frames;
mod glyphs;
mod legend;
mod margins;
mod measured;
mod mistake;
mod notation;
mod one_line;
mod padded;
mod picture;
mod prose;
mod sized;

use crate::diagnostic::Result;
use crate::grid::Geometry;
use crate::model::{GridStyle, Model};

use super::cursor::Cursor;

pub use cells::Cells;
pub use drawing::{Drawing, is_framed, sign_of};
pub use glyphs::{Glyphs, Laid};
pub use legend::{Family, Legend};
pub use mistake::too_many_cells;
pub use padded::BlankLines;
pub use prose::Stray;

use glyphs::Entry;

pub struct GridReader<'g> {
    pub legend: Legend<'g>,
    pub style: GridStyle,
    pub surroundings: Surroundings<'g>,
    /// The mark that numbers the rooms of a drawn grid.
    pub rooms: Option<usize>,
}

/// What the rest of the input says about how its grids are laid out.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'m> {
    pub blank_lines: BlankLines,
    /// How far the last line of values was indented.
    pub indent: usize,
    /// The line that ends the cases, which is never a row.
    pub closing: Option<&'m str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub rows: usize,
    pub cols: usize,
}

/// Where a grid stopped, and what it was like.
#[derive(Clone, Copy)]
pub struct GridEnd<'a> {
    pub cursor: Cursor<'a>,
    pub size: Size,
    pub style: GridStyle,
    /// Its size was not known beforehand.
    pub is_measured: bool,
}

impl<'a> GridEnd<'a> {
    /// The rest of the grid's last line, or else the next line that holds anything.
    pub fn text_after(&self) -> &'a str {
        let mut cursor = self.cursor;
        cursor.skip_space();
        cursor.peek_line().trim_end()
    }
}

impl Size {
    pub fn area(self) -> usize {
        self.rows * self.cols
    }
}

impl From<Geometry> for Size {
    fn from(geometry: Geometry) -> Self {
        Self { rows: geometry.rows as usize, cols: geometry.cols as usize }
    }
}

impl<'g> GridReader<'g> {
    pub fn new(legend: Legend<'g>, style: GridStyle, surroundings: Surroundings<'g>) -> Self {
        Self { legend, style, surroundings, rooms: None }
    }

    fn model(&self) -> &'g Model {
        self.legend.glyphs.model
    }

    /// The tile whose glyph is a space, if the spaces in a row are cells.
    fn space(&self) -> Option<Entry> {
        self.legend.glyphs.bytes[usize::from(b' ')].filter(|_| !self.style.spaced)
    }

    pub fn keeps_spaces(&self) -> bool {
        self.space().is_some()
    }

    /// Whether the words of a line are single cells, and not runs of them.
    pub fn is_apart(&self, line: &str) -> bool {
        self.style.spaced
            || self.legend.has_long_numbers() && line.split_whitespace().nth(1).is_some()
    }

    /// Reads a grid whose size is known.
    pub fn sized<'a>(&self, cursor: &mut Cursor<'a>, size: Size) -> Result<Cells<'a>> {
        if self.keeps_spaces() { self.padded(cursor, size) } else { self.words(cursor, size) }
    }

    /// Whether a character is a cell by itself.
    fn is_glyph(&self, sign: char) -> bool {
        self.legend.word(sign.encode_utf8(&mut [0; 4])).is_some()
    }

    /// How many cells a line has, if it is made only of glyphs.
    pub fn width(&self, line: &str) -> Option<usize> {
        let mut cells = Cells::default();
        self.push_line(line, &mut cells).ok().map(|()| cells.len())
    }

    /// Appends the cells of a line. Fails with the first glyph that is unknown.
    fn push_line<'a>(&self, line: &'a str, cells: &mut Cells<'a>) -> Result<(), &'a str> {
        if self.keeps_spaces() {
            return cells.push_run(line, &self.legend);
        }
        let is_apart = self.is_apart(line);
        for word in line.split_whitespace() {
            match is_apart {
                _ if cells.is_over_limit() => break,
                true => cells.push(word, self.legend.word(word).ok_or(word)?),
                false => cells.push_run(word, &self.legend)?,
            }
        }
        Ok(())
    }
}

/// How many spaces and tabs a line starts with.
fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
