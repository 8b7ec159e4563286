//! Reads one grid, however people have laid it out.

use crate::diagnostic::{Code, Diagnostic, Result, counted, quoted};
use crate::grid::Geometry;
use crate::model::GridStyle;

use super::cursor::Cursor;
use super::legend::{Entry, Legend};

pub struct GridReader<'r, 'a> {
    pub cursor: &'r mut Cursor<'a>,
    pub legend: &'r Legend<'r>,
    pub style: GridStyle,
}

impl<'a> GridReader<'_, 'a> {
    /// Whether spaces in a row are cells.
    fn keeps_spaces(&self) -> bool {
        self.legend.space().is_some() && !self.style.spaced
    }

    /// Reads a grid whose size is known.
    pub fn sized(&mut self, rows: usize, cols: usize) -> Result<Vec<Entry>> {
        let mut cells = Vec::new();
        self.cursor.finish_line();
        while cells.len() < rows * cols {
            let (row, before) = (cells.len() / cols, cells.len());
            let text = if self.keeps_spaces() {
                self.padded_row(cols, &mut cells)?
            } else {
                self.row(rows, cols, &mut cells)?
            };
            let Some(text) = text else { return Err(self.missing_row(row, rows)) };
            let length = cells.len() - before;
            if length != cols && (row > 0 || length != rows * cols) {
                return Err(self.bad_row(text, row, length, cols));
            }
        }
        Ok(cells)
    }

    /// Appends the next row, or the whole grid if it comes as one run.
    fn row(&mut self, rows: usize, cols: usize, cells: &mut Vec<Entry>) -> Result<Option<&'a str>> {
        let (before, start) = (cells.len(), *self.cursor);
        let Some(word) = self.cursor.word() else { return Ok(None) };
        self.append(word, cells)?;
        // A word of one cell starts a line of cells with spaces between.
        let is_spaced = cells.len() - before == 1 && cols > 1;
        while is_spaced
            && cells.len() < rows * cols
            && let Some(word) = self.cursor.word_on_line()
        {
            self.append(word, cells)?;
        }
        Ok(Some(start.rest()[..self.cursor.offset() - start.offset()].trim_start()))
    }

    /// Appends a line in which spaces are cells. Editors drop those at its end, or add some.
    fn padded_row(&mut self, cols: usize, cells: &mut Vec<Entry>) -> Result<Option<&'a str>> {
        let (Some(line), Some(space)) = (self.cursor.line(), self.legend.space()) else {
            return Ok(None);
        };
        let before = cells.len();
        self.append(line.trim_end(), cells)?;
        cells.resize(cells.len().max(before + cols), space);
        Ok(Some(line))
    }

    /// Reads a grid of unknown size, and returns its width too.
    pub fn measured(&mut self) -> Result<(usize, Vec<Entry>)> {
        self.cursor.finish_line();
        while self.cursor.peek_line().trim().is_empty() && self.cursor.line().is_some() {}
        let lines = if self.style.inline { self.inline_rows() } else { self.lines() };
        let mut rows = Vec::new();
        for line in lines {
            let mut row = Vec::new();
            self.append_line(line, &mut row)?;
            rows.push((line, row));
        }
        let Some((_, first)) = rows.first() else { return Err(self.missing_row(0, 0)) };
        let space = self.legend.space().filter(|_| self.keeps_spaces());
        let cols = rows
            .iter()
            .filter(|_| space.is_some())
            .fold(first.len(), |cols, (_, row)| cols.max(row.len()));
        if rows.len() * cols > Geometry::MAX_CELLS {
            return Err(super::draft::too_many_cells(rows.len() as i64, cols as i64)
                .label(&self.cursor.span(rows[0].0), "it starts here"));
        }
        let mut cells = Vec::with_capacity(rows.len() * cols);
        for (index, (line, row)) in rows.into_iter().enumerate() {
            cells.extend(&row);
            match space {
                Some(space) => cells.resize((index + 1) * cols, space),
                None if row.len() != cols => {
                    return Err(self.bad_row(line.trim(), index, row.len(), cols));
                }
                None => {}
            }
        }
        Ok((cols, cells))
    }

    fn inline_rows(&mut self) -> Vec<&'a str> {
        let line = self.cursor.line().into_iter();
        if self.keeps_spaces() || self.style.spaced {
            line.collect()
        } else {
            line.flat_map(str::split_whitespace).collect()
        }
    }

    /// The next line, and those after it that look like rows.
    fn lines(&mut self) -> Vec<&'a str> {
        let mut lines = Vec::from_iter(self.cursor.line());
        while self.looks_like_row(self.cursor.peek_line()) {
            lines.extend(self.cursor.line());
        }
        lines
    }

    /// Passes over the lines that could not start a grid.
    pub fn skip(&mut self) {
        self.cursor.finish_line();
        while !self.looks_like_row(self.cursor.peek_line()) && self.cursor.line().is_some() {}
    }

    /// Whether a line is made of glyphs, or so nearly that the rest must be slips of the hand.
    fn looks_like_row(&self, line: &'a str) -> bool {
        let Err(_) = self.append_line(line, &mut Vec::new()) else {
            return !line.trim().is_empty();
        };
        let known: Vec<bool> = match self.style.spaced {
            true => line.split_whitespace().map(|word| self.legend.word(word).is_some()).collect(),
            false => line
                .split_whitespace()
                .flat_map(str::chars)
                .map(|c| self.legend.word(c.encode_utf8(&mut [0; 4])).is_some())
                .collect(),
        };
        known.first() == Some(&true)
            && known.iter().filter(|&&known| known).count() * 3 >= known.len() * 2
    }

    fn append_line(&self, line: &'a str, cells: &mut Vec<Entry>) -> Result<()> {
        if self.keeps_spaces() {
            return self.append(line.trim_end(), cells);
        }
        line.split_whitespace().try_for_each(|word| self.append(word, cells))
    }

    fn append(&self, text: &'a str, cells: &mut Vec<Entry>) -> Result<()> {
        let read = match self.style.spaced {
            true => self.legend.word(text).map(|entry| cells.push(entry)).ok_or(text),
            false => self.legend.run(text, cells),
        };
        read.map_err(|glyph| {
            Diagnostic::error(Code::UnknownGlyph, format!("unknown glyph {}", quoted(glyph)))
                .label(&self.cursor.span(glyph), "no tile is written like this")
                .help(format!("the glyphs are {}", self.legend.describe()))
        })
    }

    fn bad_row(&self, text: &str, row: usize, length: usize, cols: usize) -> Diagnostic {
        let how = if length < cols { "short" } else { "long" };
        Diagnostic::error(Code::BadRow, format!("row {} is too {how}", row + 1))
            .label(&self.cursor.span(text), counted(length, "cell"))
            .help(format!("every row of this grid has {}", counted(cols, "cell")))
    }

    fn missing_row(&self, row: usize, rows: usize) -> Diagnostic {
        let message = if row == 0 {
            "the grid is missing".into()
        } else {
            format!("the grid has only {row} of its {rows} rows")
        };
        Diagnostic::error(Code::MissingInput, message)
            .label(&self.cursor.end(), format!("expected row {}", row + 1))
            .help(format!("rows are made of {}", self.legend.describe()))
    }
}
