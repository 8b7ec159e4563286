//! Grids of known size in which a space is a glyph. Editors drop the spaces at the end of a line,
//! so a short row is padded, and a blank line may be a row.

use crate::diagnostic::Result;

use super::mistake::{bad_row, bad_run};
use super::{Cells, Cursor, GridReader, Size, indentation};

/// Which blank lines are rows of spaces.
#[derive(Clone, Copy, Default)]
pub enum BlankLines {
    /// Those with a space for every cell.
    #[default]
    Full,
    None,
    All,
}

impl BlankLines {
    /// Only the input as a whole can tell which is meant, so it is read with each in turn.
    pub const LIKELIEST_FIRST: [Self; 3] = [Self::Full, Self::None, Self::All];
}

impl GridReader<'_> {
    /// Takes the first layout that fits, or fails as the likeliest did.
    pub(super) fn padded<'a>(&self, cursor: &mut Cursor<'a>, size: Size) -> Result<Cells<'a>> {
        cursor.finish_line();
        let layouts = match cursor.at_line_start() {
            false => [Self::words, Self::one_line, Self::lines],
            true if self.style.inline => [Self::one_line, Self::words, Self::lines],
            true => [Self::lines, Self::one_line, Self::words],
        };
        let start = *cursor;
        let mut attempts = layouts.iter().map(|layout| {
            *cursor = start;
            layout(self, cursor, size)
        });
        let likeliest = attempts.next().expect("there are three layouts");
        likeliest.or_else(|error| attempts.find_map(Result::ok).ok_or(error))
    }

    fn next_row<'a>(&self, cursor: &mut Cursor<'a>, cols: usize) -> Option<&'a str> {
        let is_row = |line: &&str| match self.surroundings.blank_lines {
            _ if !line.trim_start().is_empty() => true,
            BlankLines::Full => line.len() >= cols,
            BlankLines::None => false,
            BlankLines::All => true,
        };
        if !cursor.at_line_start() {
            // The space that parts the grid from the values before it.
            return cursor.line().map(|line| line.strip_prefix([' ', '\t']).unwrap_or(line));
        }
        std::iter::from_fn(|| cursor.line()).find(is_row)
    }

    /// A row on each line. Indentation is as much as the values above have; or else all that the
    /// rows share, if they are too long with it and fill the grid without.
    fn lines<'a>(&self, cursor: &mut Cursor<'a>, size: Size) -> Result<Cells<'a>> {
        let (start, mut ahead) = (*cursor, *cursor);
        let rows = std::iter::from_fn(|| self.next_row(&mut ahead, size.cols)).take(size.rows);
        let shared =
            rows.filter(|row| !row.trim_start().is_empty()).map(indentation).min().unwrap_or(0);
        let literal = self.indented_lines(cursor, size, shared.min(self.surroundings.indent));
        literal.map(|(cells, _)| cells).or_else(|error| {
            *cursor = start;
            match self.indented_lines(cursor, size, shared)? {
                (cells, true) => Ok(cells),
                _ => Err(error),
            }
        })
    }

    /// The cells, and whether some row reaches the last column.
    fn indented_lines<'a>(
        &self,
        cursor: &mut Cursor<'a>,
        size: Size,
        indent: usize,
    ) -> Result<(Cells<'a>, bool)> {
        let (mut cells, mut is_filled) = (Cells::default(), false);
        for row in 0..size.rows {
            let line = self
                .next_row(cursor, size.cols)
                .ok_or_else(|| self.missing_row(&cursor.end(), row, size.rows))?;
            let line = &line[indent.min(indentation(line))..];
            let text = line.trim_end();
            self.push_line(text, &mut cells).map_err(|glyph| self.unknown_glyph(cursor, glyph))?;
            let length = cells.len() - row * size.cols;
            if length > size.cols {
                return Err(bad_row(&cursor.span(text), row, length, size.cols));
            }
            is_filled |= length == size.cols || length + line.len() - text.len() == size.cols;
            self.pad(&mut cells, (row + 1) * size.cols);
        }
        Ok((cells, is_filled))
    }

    /// The whole grid on one line, as one run or with a space after each row.
    fn one_line<'a>(&self, cursor: &mut Cursor<'a>, size: Size) -> Result<Cells<'a>> {
        let line = self
            .next_row(cursor, size.area())
            .ok_or_else(|| self.missing_row(&cursor.end(), 0, size.rows))?;
        let mut cells = Cells::default();
        for text in [line, line.trim_end(), line.trim()] {
            if let Some(cells) =
                self.rows_apart(text, size, 0).or_else(|| self.rows_apart(text, size, 1))
            {
                return Ok(cells);
            }
        }
        self.push_line(line.trim_end(), &mut cells)
            .map_err(|glyph| self.unknown_glyph(cursor, glyph))?;
        let is_trimmed =
            self.style.inline && (size.area() - size.cols + 1..size.area()).contains(&cells.len());
        if !is_trimmed {
            return Err(bad_run(&cursor.span(line.trim_end()), cells.len(), size));
        }
        self.pad(&mut cells, size.area());
        Ok(cells)
    }

    /// The cells, if `text` is exactly the rows with `gap` spaces between each and the next.
    fn rows_apart<'a>(&self, text: &'a str, size: Size, gap: usize) -> Option<Cells<'a>> {
        let mut cells = Cells::default();
        let mut glyphs = self.legend.split(text);
        for row in 0..size.rows {
            for _ in 0..if row > 0 { gap } else { 0 } {
                glyphs.next().filter(|(glyph, _)| *glyph == " ")?;
            }
            for _ in 0..size.cols {
                let (glyph, entry) = glyphs.next()?;
                cells.push(glyph, entry?);
            }
        }
        glyphs.next().is_none().then_some(cells)
    }

    /// Fills up to `length` cells with spaces, where a space is a glyph.
    pub(super) fn pad(&self, cells: &mut Cells, length: usize) {
        if let Some(space) = self.space() {
            cells.pad(length, space);
        }
    }
}
