//! What is said about a grid that cannot be read.

use crate::diagnostic::{Code, Diagnostic, Span, counted, quoted};
use crate::grid::Geometry;

use super::{Cells, Cursor, GridEnd, GridReader, Size, Stray};

impl GridReader<'_> {
    pub fn unknown_glyph(&self, cursor: &Cursor, glyph: &str) -> Diagnostic {
        // A look-alike or an invisible character is told by its code point.
        let name = match glyph.parse::<char>() {
            Ok('\t') => "(a tab)".into(),
            Ok(odd) if !odd.is_ascii_graphic() => {
                format!("{} (U+{:04X})", quoted(glyph), u32::from(odd))
            }
            _ => quoted(glyph),
        };
        Diagnostic::error(Code::UnknownGlyph, format!("unknown glyph {name}"))
            .label(&cursor.span(glyph), "no tile is written like this")
            .help(format!("the glyphs are {}", self.legend.describe()))
    }

    /// The first unknown glyph of a line that was meant as a row.
    pub fn damaged_row(&self, cursor: &Cursor, line: &str) -> Diagnostic {
        let mut cells = Cells::default();
        let unknown = self.push_line(line.trim(), &mut cells).err();
        self.unknown_glyph(cursor, unknown.or(cells.recased).unwrap_or(line))
    }

    /// `row` counts from 0.
    pub(super) fn missing_row(&self, place: &Span, row: usize, rows: usize) -> Diagnostic {
        let message = match row {
            0 => "a grid is missing".into(),
            _ => format!("the grid has only {row} of its {rows} rows"),
        };
        Diagnostic::error(Code::MissingInput, message)
            .label(place, format!("expected row {}", row + 1))
            .help(match self.style.drawn {
                true => "a drawn grid has a line for edges between each row and the next, even if that is empty".into(),
                false => format!("rows are made of {}", self.legend.describe()),
            })
    }

    /// What is wrong with the text after a grid, if it was meant as more of that grid.
    pub fn overrun(&self, grid: &GridEnd) -> Option<Diagnostic> {
        let GridEnd { cursor, size, .. } = grid;
        let text = grid.text_after();
        let is_same_line = !cursor.at_line_start() && cursor.clone().word_on_line().is_some();
        let place = &cursor.span(text);
        let adjoins = grid.is_measured && !self.style.inline && cursor.peek_line().trim() == text;
        let Some(width) = self.width(text).filter(|_| self.is_row(text)) else {
            let is_damaged = adjoins && self.stray(text, true, false) == Stray::DamagedRow;
            return is_damaged.then(|| self.damaged_row(cursor, text));
        };
        if grid.is_measured {
            let why = if self.style.inline {
                "this grid is all on one line"
            } else {
                "a blank line ends a grid whose size the spec does not give"
            };
            let error = Diagnostic::error(Code::LeftOver, "there are more rows after the grid");
            Some(error.label(place, "this is not part of it").help(why))
        } else if is_same_line && width < size.cols {
            Some(bad_row(place, size.rows - 1, size.cols + width, size.cols))
        } else if width == size.cols || width < size.cols && self.keeps_spaces() {
            let error = Diagnostic::error(Code::LeftOver, "the grid has an extra row")
                .label(place, format!("this would be row {}", size.rows + 1))
                .help(format!("this grid has {}", counted(size.rows, "row")));
            Some(error)
        } else {
            None
        }
    }
}

/// `row` counts from 0.
pub fn bad_row(place: &Span, row: usize, length: usize, cols: usize) -> Diagnostic {
    let how = if length < cols { "short" } else { "long" };
    Diagnostic::error(Code::BadRow, format!("row {} is too {how}", row + 1))
        .label(place, cell_count(length))
        .help(format!("every row of this grid has {}", counted(cols, "cell")))
}

/// A whole grid on one line, with too few cells or too many.
pub fn bad_run(place: &Span, length: usize, size: Size) -> Diagnostic {
    let Size { rows, cols } = size;
    let how = if length < size.area() { "short" } else { "long" };
    Diagnostic::error(Code::BadRow, format!("the grid is too {how}"))
        .label(place, cell_count(length))
        .help(format!("a grid of {rows} by {cols} has {}", counted(size.area(), "cell")))
}

fn cell_count(length: usize) -> String {
    match length > Geometry::MAX_CELLS / 2 {
        true => "millions of cells".into(),
        false => counted(length, "cell"),
    }
}

pub fn too_many_cells(what: &str) -> Diagnostic {
    Diagnostic::error(Code::TooLarge, format!("{what} is too large"))
        .help(format!("a board has at most {} cells", Geometry::MAX_CELLS))
}
