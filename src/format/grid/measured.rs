//! Grids of unknown size. They are measured before they are read, since the range of a family of
//! numbers may depend on the size.

use itertools::Either;

use crate::diagnostic::{Diagnostic, Result};
use crate::grid::Geometry;

use super::margins::Margins;
use super::mistake::bad_row;
use super::{Cells, Cursor, GridReader, Size, too_many_cells};

/// Where a grid of unknown size lies in the text.
#[derive(Clone, Copy)]
pub struct Extent<'a> {
    pub size: Size,
    pub end: Cursor<'a>,
    /// Its lines.
    text: &'a str,
    /// Each word is a row.
    is_one_line: bool,
    /// How much space before each row is not part of it.
    margin: usize,
}

impl GridReader<'_> {
    pub fn measure<'a>(&self, mut cursor: Cursor<'a>) -> Result<Extent<'a>> {
        cursor.skip_blank_lines();
        let (start, mut scratch) = (cursor, Cells::default());
        let first = cursor.line().filter(|line| !line.trim_start().is_empty());
        let first = first.ok_or_else(|| self.missing_row(&cursor.end(), 0, 0))?;
        self.push_line(first.trim(), &mut scratch)
            .map_err(|glyph| self.unknown_glyph(&cursor, glyph))?;

        let mut size = Size { rows: 1, cols: scratch.len() };
        let mut margins = self.space().map(|space| Margins::new(self, space.tile));
        let mut line = first;
        loop {
            if let Some(margins) = &mut margins {
                margins.add(line, &scratch.tiles);
                size.cols = margins.cols();
            }
            line = cursor.peek_line();
            let is_over = self.style.inline || size.area() > Geometry::MAX_CELLS;
            if is_over || !self.is_row_using(line, &mut scratch) {
                break;
            }
            cursor.line();
            size.rows += 1;
        }

        let is_one_line = size.rows == 1 && self.has_rows_as_words(first, size.cols);
        if is_one_line {
            let cols = first.split_whitespace().next().and_then(|word| self.width(word));
            size = Size { rows: first.split_whitespace().count(), cols: cols.unwrap_or(1) };
        }
        if size.area() > Geometry::MAX_CELLS {
            return Err(too_many_cells("this grid").label(&cursor.span(first), "it starts here"));
        }
        let margin = margins.map_or(0, |margins| margins.margin());
        let text = &start.rest()[..cursor.offset() - start.offset()];
        Ok(Extent { size, end: cursor, text, is_one_line, margin })
    }

    /// Reads the grid that was measured.
    pub fn measured<'a>(&self, extent: Extent<'a>) -> Result<Cells<'a>> {
        let Extent { size, end: cursor, text, .. } = extent;
        let mut cells = Cells::default();
        let rows = match extent.is_one_line {
            true => Either::Left(text.split_whitespace()),
            false => Either::Right(text.lines()),
        };
        for (row, line) in rows.enumerate() {
            let line = line[extent.margin..].trim_end();
            self.push_line(line, &mut cells).map_err(|glyph| self.unknown_glyph(&cursor, glyph))?;
            self.pad(&mut cells, (row + 1) * size.cols);
            let length = cells.len() - row * size.cols;
            if length != size.cols {
                return Err(self.ragged(extent, line.trim_start(), row, length));
            }
        }
        Ok(cells)
    }

    /// Blames the first row if the next two agree with each other and not with it.
    fn ragged(&self, extent: Extent, line: &str, row: usize, length: usize) -> Diagnostic {
        let mut lines = extent.text.lines();
        match (lines.next(), lines.nth(1)) {
            (Some(first), Some(third)) if row == 1 && self.width(third) == Some(length) => {
                bad_row(&extent.end.span(first.trim()), 0, extent.size.cols, length)
            }
            _ => bad_row(&extent.end.span(line), row, length, extent.size.cols),
        }
    }

    /// Whether a grid's only line, of so many cells, is several rows with spaces between.
    fn has_rows_as_words(&self, line: &str, cells: usize) -> bool {
        !self.keeps_spaces() && (2..cells).contains(&line.split_whitespace().count())
    }
}
