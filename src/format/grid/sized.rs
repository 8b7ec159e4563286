//! Grids of known size, word by word. A row never goes on past the end of its line, and never
//! borrows cells from the next row.

use crate::diagnostic::Result;

use super::legend::RecentWords;
use super::mistake::{bad_row, bad_run};
use super::{Cells, Cursor, GridReader, Size};

impl GridReader<'_> {
    pub(super) fn words<'a>(&self, cursor: &mut Cursor<'a>, size: Size) -> Result<Cells<'a>> {
        let mut cells = Cells::default();
        // A header alone must not be able to claim memory.
        cells.tiles.reserve(size.area().min(cursor.rest().len()));
        let (mut is_boxed, mut recent) = (false, RecentWords::default());
        while cells.len() < size.area() {
            cursor.skip_space();
            let (start, row) = (*cursor, cells.len() / size.cols);
            let Some(word) = cursor.word_on_line() else {
                return Err(self.missing_row(&cursor.end(), row, size.rows));
            };
            let is_apart = self.legend.word(word).is_some()
                && (size.cols == 1 || self.style.spaced || cursor.clone().word_on_line().is_some());
            let read = match is_apart {
                true => {
                    self.cells_apart(start, size, &mut cells, &mut recent).map(|end| *cursor = end)
                }
                false => self.run(cursor, word, size, &mut cells),
            };
            if let Err(error) = read {
                cells.truncate(row * size.cols);
                *cursor = start;
                if self.pass_frame_line(cursor, size) {
                    is_boxed |= row == 0;
                    continue;
                }
                self.whole_line(cursor, size, &mut cells).unwrap_or(Err(error))?;
            }
        }
        let mut below = *cursor;
        below.finish_line();
        if is_boxed && self.pass_frame_line(&mut below, size) {
            *cursor = below;
        }
        Ok(cells)
    }

    fn pass_frame_line(&self, cursor: &mut Cursor, size: Size) -> bool {
        let is_frame =
            cursor.indentation().is_some() && self.is_frame_line(cursor.peek_line(), size.cols);
        is_frame && cursor.line().is_some()
    }

    /// Appends a row written as one word, or the whole grid written so.
    fn run<'a>(
        &self,
        cursor: &Cursor,
        word: &'a str,
        size: Size,
        cells: &mut Cells<'a>,
    ) -> Result<()> {
        let before = cells.len();
        let read = cells.push_run(word, &self.legend);
        let length = cells.len() - before;
        match read {
            Ok(()) if length == size.cols || before == 0 && length == size.area() => Ok(()),
            _ if self.style.spaced => Err(self.unknown_glyph(cursor, word)),
            Err(glyph) => Err(self.unknown_glyph(cursor, glyph)),
            // Nearer to a whole grid than to a row.
            Ok(()) if before == 0 && size.rows > 2 && 2 * length > size.area() + size.cols => {
                Err(bad_run(&cursor.span(word), length, size))
            }
            Ok(()) => Err(bad_row(&cursor.span(word), before / size.cols, length, size.cols)),
        }
    }

    /// Appends a row with spaces between its cells, and returns where it ends.
    fn cells_apart<'a>(
        &self,
        start: Cursor<'a>,
        size: Size,
        cells: &mut Cells<'a>,
        recent: &mut RecentWords,
    ) -> Result<Cursor<'a>> {
        let (mut cursor, row) = (start, cells.len() / size.cols);
        let uneven = |end: Cursor, length| bad_row(&end.since(&start), row, length, size.cols);
        for length in 0..size.cols {
            let end = cursor;
            let word = cursor.word_on_line().ok_or_else(|| uneven(end, length))?;
            match recent.entry(word, &self.legend) {
                Some(entry) => cells.push(word, entry),
                // The next row, as one word.
                None if !self.style.spaced && self.width(word).is_some() => {
                    return Err(uneven(end, length));
                }
                None => return Err(self.unknown_glyph(&cursor, word)),
            }
        }
        if size.rows > 1 && start.indentation().is_some() {
            let mut end = cursor;
            let spare = std::iter::from_fn(|| self.legend.word(end.word_on_line()?));
            let spare = spare.take(size.cols).count();
            if (1..size.cols).contains(&spare) {
                return Err(uneven(end, size.cols + spare));
            }
        }
        Ok(cursor)
    }

    /// A last look at a row that starts its line: it may be in groups, as `123 456|789`, or be
    /// the start of whatever comes after the grid. `None` if the line tells nothing more.
    fn whole_line<'a>(
        &self,
        cursor: &mut Cursor<'a>,
        size: Size,
        cells: &mut Cells<'a>,
    ) -> Option<Result<()>> {
        cursor.indentation()?;
        let (line, before) = (cursor.line()?.trim_end(), cells.len());
        let row = before / size.cols;
        let has_row_shape = line.chars().count() == size.cols && !line.contains(' ');
        if row > 0 && self.survey(line).known == 0 && !has_row_shape {
            return Some(Err(self.missing_row(&cursor.span(line), row, size.rows)));
        }
        self.push_framed(line, cells)?;
        match cells.len() - before {
            length if length == size.cols => Some(Ok(())),
            length if length <= size.cols + 1 && !self.is_apart(line) => {
                Some(Err(bad_row(&cursor.span(line), row, length, size.cols)))
            }
            _ => None,
        }
    }
}
