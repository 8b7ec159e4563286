//! The `grid` statement.

use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::format::cursor::Cursor;
use crate::format::grid::{Cells, Family, GridEnd, GridReader, Laid, Size, Surroundings};
use crate::grid::{Geometry, Lattice};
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
            let reader = self.draft.reader(Some(geometry), layer, style, self.surroundings)?;
            end.style.inline |=
                self.is_collection() && reader.is_whole_grid(start.peek_line(), end.size);
            end.cursor = match reader.is_pictorial().then(|| exact::picture(start, &reader, &end)) {
                Some(Err(error)) => exact::grid(start, &reader, &end)
                    .ok()
                    .filter(|_| !style.drawn && known.is_some())
                    .ok_or(error)?,
                checked => checked.unwrap_or_else(|| exact::grid(start, &reader, &end))?,
            };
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
        GridReader::new(self.draft.open_legend(Layer::Board), style, self.surroundings)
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

    /// With this case's legend, or with an open one while the size is unknown.
    pub fn reader(
        &mut self,
        size: Option<Geometry>,
        layer: Layer,
        style: GridStyle,
        surroundings: Surroundings<'m>,
    ) -> Result<GridReader<'m>> {
        // The cells of a picture of rooms are written as those of the board.
        let glyphs = if style.drawn { Layer::Board } else { layer };
        let legend = match size {
            Some(geometry) => self.legend(geometry, glyphs)?,
            None => self.open_legend(glyphs),
        };
        let rooms = self.model.rooms_in(layer).filter(|_| style.drawn);
        Ok(GridReader { legend, style, surroundings, rooms })
    }

    /// Reads a grid, measuring it unless its size is `known`. A drawn one without edges may be typed as plain rows,
    /// and so may a hexagonal one whose size is known.
    pub fn grid<'a>(
        &mut self,
        cursor: &mut Cursor<'a>,
        layer: Layer,
        style: GridStyle,
        surroundings: Surroundings<'m>,
        known: Option<Geometry>,
    ) -> Result<(Geometry, Cells<'a>)> {
        let (reader, start) = (self.reader(known, layer, style, surroundings)?, *cursor);
        if !reader.is_pictorial() {
            return self.rows(cursor, layer, style, surroundings, known);
        }
        let error = match reader.picture(cursor, known.map(Size::from)) {
            Ok(drawing) => {
                let reader = self.reader(Some(drawing.geometry), layer, style, surroundings)?;
                let cells = reader.pictured(cursor, &drawing, layer)?;
                self.expect_rooms(&cells, &reader, drawing.geometry, &cursor.since(&start))?;
                return Ok((drawing.geometry, cells));
            }
            Err(error) => error,
        };
        *cursor = start;
        let is_rhombus =
            self.model.lattice == Lattice::Square || known.is_some() && !reader.keeps_spaces();
        let rows = (is_rhombus && reader.rooms.is_none())
            .then(|| self.rows(cursor, layer, style, surroundings, known));
        let is_past = |end: &Cursor| {
            error.span().is_none_or(|it| it.range().start <= end.since(&start).range().end)
        };
        let grid = rows
            .and_then(Result::ok)
            .filter(|_| known.is_some() || is_past(cursor))
            .ok_or(error)?;
        if self.model.lattice == Lattice::Hex {
            expect_rhombus(&cursor.since(&start))?;
        }
        Ok(grid)
    }

    fn expect_rooms(
        &mut self,
        cells: &Cells,
        reader: &GridReader,
        geometry: Geometry,
        place: &Span,
    ) -> Result<()> {
        let Some(rooms) = reader.rooms else { return Ok(()) };
        let (values, family) =
            (self.values(Family::Marks(rooms), geometry)?, &self.model.marks[rooms]);
        let numbers = cells.marked.iter().filter_map(|it| match it.1 {
            Laid::Number { mark, value } if mark as usize == rooms => Some(value),
            _ => None,
        });
        numbers
            .into_iter()
            .find(|it| !values.contains(it))
            .map_or(Ok(()), |it| Err(family.no_member(it, place, &values)))
    }

    fn rows<'a>(
        &mut self,
        cursor: &mut Cursor<'a>,
        layer: Layer,
        style: GridStyle,
        surroundings: Surroundings<'m>,
        known: Option<Geometry>,
    ) -> Result<(Geometry, Cells<'a>)> {
        let reader = |legend| GridReader::new(legend, style, surroundings);
        if let Some(geometry) = known {
            return Ok((
                geometry,
                reader(self.legend(geometry, layer)?).sized(cursor, geometry.into())?,
            ));
        }
        let open = reader(self.open_legend(layer));
        let extent = open.measure(*cursor)?;
        let (size, end) = (extent.size, extent.end);
        let geometry = self.model.geometry(size.rows as i32, size.cols as i32);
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

/// Rows of hexagons that lean left or zigzag have other neighbours than a rhombus that leans right.
fn expect_rhombus(rows: &Span) -> Result<()> {
    let text = rows.source.text();
    let start = text[..rows.range().start].rfind('\n').map_or(0, |it| it + 1);
    let skipped = usize::from(!text[start..rows.range().start].trim().is_empty());
    let lines =
        text[start..rows.range().end].lines().skip(skipped).filter(|it| !it.trim().is_empty());
    if lines.map(|it| it.len() - it.trim_start().len()).is_sorted() {
        return Ok(());
    }
    Err(Diagnostic::error(Code::BadRow, "these rows of hexagons do not all lean to the right")
        .label(rows, "a row starts left of the one above it")
        .help("start each row half a cell to the right of the one above, or indent none of them"))
}
