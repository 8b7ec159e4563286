//! The `grid` statement.

use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::format::cursor::Cursor;
use crate::format::grid::{Cells, GridEnd, GridReader, Laid, Surroundings};
use crate::grid::Geometry;
use crate::model::{GridStyle, Layer, Node};

use super::draft::Draft;
use super::reader::Reader;
use super::warnings::Strictness;
use super::{Grid, Square, exact};

impl<'m> Reader<'m> {
    pub fn grid(&mut self, layer: Layer, style: GridStyle) -> Result<()> {
        let (start, known) = (self.cursor, self.draft.geometry()?);
        let read = self.draft.grid(&mut self.cursor, layer, style, self.surroundings, known);
        let (geometry, cells) = read.map_err(|error| self.explain_size(error))?;
        if let Some(glyph) = cells.recased {
            self.warnings.raise(
                Code::OtherCase,
                "some letters are in the other case",
                |warning| {
                    warning
                        .label(&start.span(glyph), "read as the same letter in the spec's case")
                        .help("write the glyphs as the spec does")
                },
            )?;
        }
        let mut end = GridEnd {
            cursor: self.cursor,
            size: geometry.into(),
            style,
            is_measured: known.is_none(),
        };
        if self.warnings.strictness == Strictness::Exact && !self.is_in_line {
            let reader = GridReader {
                legend: self.draft.legend(geometry, layer)?,
                style,
                surroundings: self.surroundings,
            };
            end.style.inline |=
                self.is_collection() && reader.is_whole_grid(start.peek_line(), end.size);
            end.cursor = exact::grid(start, &reader, &end)?;
            self.cursor = exact::after_grid(&end);
        }
        self.last_grid = Some(end);
        if layer == Layer::Board || self.draft.board_place.is_none() {
            self.draft.board_place = Some(self.cursor.since(&start));
        }
        // A loop that keeps reading is bounded by the size of the input.
        self.draft.frame.rest();
        self.draft.set_grid(layer, geometry, cells)?;
        if let Some(sketch) = &mut self.sketch {
            sketch.sheet(self.sheet).grids.push(self.draft.sketch(layer));
        }
        Ok(())
    }

    pub fn grid_reader(&mut self, style: GridStyle) -> GridReader<'m> {
        GridReader {
            legend: self.draft.open_legend(Layer::Board),
            style,
            surroundings: self.surroundings,
        }
    }

    /// Adds to an error about the shape of a grid where its size came from.
    fn explain_size(&self, error: Diagnostic) -> Diagnostic {
        let follows_measured = self
            .last_grid
            .is_some_and(|grid| grid.is_measured && !grid.style.inline && grid.cursor.is_done());
        match (error.kind(), &self.draft.model.size) {
            (Code::BadRow, Some(size)) => self.draft.blame(error, &[size.cols.part()]),
            (Code::MissingInput, Some(size)) => self.draft.blame(error, &[size.rows.part()]),
            (Code::MissingInput, None) if follows_measured => {
                error.help("leave a blank line between two grids")
            }
            _ => error,
        }
    }

    /// A stray row is found only when something else is wanted in its place. This looks back at
    /// the last grid, to say what the text was meant as.
    pub fn explain_overrun(&mut self, error: Diagnostic) -> Diagnostic {
        let (Some(grid), Some(place)) = (self.last_grid, error.span()) else { return error };
        let reader = self.grid_reader(grid.style);
        let text = grid.text_after();
        let after = grid.cursor.span(text);
        let starts_it =
            |span: &Span| span.source == after.source && span.range().start == after.range().start;
        if matches!(error.kind(), Code::LeftOver | Code::BadValue) && starts_it(place) {
            return reader.overrun(&grid).unwrap_or(error);
        }
        // A damaged row cuts a grid short, and the rest may not suit a layout or a `require`.
        let cause = reader.overrun(&grid).filter(|cause| cause.kind() == Code::UnknownGlyph);
        if let Some(cause) = cause.filter(|_| self.cursor.offset() == grid.cursor.offset()) {
            return cause;
        }
        let was_value = self.draft.places.iter().flatten().any(|value| *value == after);
        match was_value && grid.size.cols > 1 && reader.width(text) == Some(grid.size.cols) {
            true => error.label(&after, "read as a number; is it an extra row of the grid above?"),
            false => error,
        }
    }
}

impl<'m> Draft<'m> {
    /// The grid of this layer that was just read.
    fn sketch(&self, layer: Layer) -> Grid {
        let mut grid = Grid::of(layer, self.model, &self.puzzle.start);
        if let Layer::Named(name) = layer {
            let tiles = self.puzzle.grids[name].iter().flat_map(|tiles| tiles.iter());
            grid.squares = tiles.map(|&tile| tile.into()).collect();
        }
        grid
    }

    /// Takes in a grid as if it had been read.
    pub fn set_sketched(&mut self, Grid { layer, geometry, squares }: &Grid) -> Result<()> {
        let laid = |(square, index): (&'_ Square, u32)| {
            let marks = square.marks.clone().into_iter();
            marks.map(move |it| (index, Laid::Number { mark: it.mark as u32, value: it.value }))
        };
        let marked = squares.iter().zip(0..).flat_map(laid).collect();
        let tiles = squares.iter().map(|square| square.tile).collect();
        self.set_grid(*layer, *geometry, Cells { tiles, marked, recased: None })
    }

    /// Reads a grid with this case's legend, measuring it unless its size is `known`.
    pub fn grid<'a>(
        &mut self,
        cursor: &mut Cursor<'a>,
        layer: Layer,
        style: GridStyle,
        surroundings: Surroundings<'m>,
        known: Option<Geometry>,
    ) -> Result<(Geometry, Cells<'a>)> {
        let reader = |legend| GridReader { legend, style, surroundings };
        if let Some(geometry) = known {
            return Ok((
                geometry,
                reader(self.legend(geometry, layer)?).sized(cursor, geometry.into())?,
            ));
        }
        let open = reader(self.open_legend(layer));
        let extent = open.measure(*cursor)?;
        let (size, end) = (extent.size, extent.end);
        let geometry = Geometry { rows: size.rows as i32, cols: size.cols as i32, wrapping: false };
        *cursor = end;
        let cells = reader(self.legend(geometry, layer)?).measured(extent).map_err(|error| {
            // A damaged row cuts the grid short, and may thereby narrow the range of a family.
            let overrun = open.overrun(&GridEnd { cursor: end, size, style, is_measured: true });
            overrun
                .filter(|cause| [cause.kind(), error.kind()] == [Code::UnknownGlyph; 2])
                .unwrap_or(error)
        })?;
        Ok((geometry, cells))
    }
}
