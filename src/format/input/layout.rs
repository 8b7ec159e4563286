//! The grids that a spec itself holds. They are read with each case, whose input may set the size
//! of the board and the ranges of the families.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::{Position, Puzzle};
use crate::format::cursor::Cursor;
use crate::format::grid::{BlankLines, Cells, Glyphs, GridEnd, GridReader, Surroundings};
use crate::grid::Geometry;
use crate::model::{Effect, GridStyle, Layer, Model, Read};
use crate::syntax::ast::Text;

use super::draft::Draft;
use super::reader::expect_end;

/// The mistakes in a spec's layouts that show without any input.
pub fn check_layouts(model: &Arc<Model>) -> Vec<Diagnostic> {
    let glyphs = Glyphs::new(model);
    let mistake = |grid: usize| {
        let mut draft = Draft::new(model, &glyphs);
        let layout = model.grids[grid].layout.as_ref()?;
        let geometry = draft.geometry().ok().flatten();
        let error = draft.layout(grid, layout, geometry).err()?;
        if error.kind() != Code::NotYetRead {
            return Some(error);
        }
        // The range of a family waits for the input, but the other glyphs and the shape do not.
        let reader = draft.layout_reader(layout);
        let source = layout.source();
        let mut cursor = Cursor::new(&source);
        let read = match geometry {
            _ if reader.is_pictorial() => {
                return reader.picture(&mut cursor, geometry.map(Into::into)).err();
            }
            Some(geometry) => reader.sized(&mut cursor, geometry.into()),
            None => reader.measure(cursor).and_then(|extent| reader.measured(extent)),
        };
        read.err()
    };
    (0..model.grids.len()).filter_map(mistake).collect()
}

/// The tiles and marks that a grid in a spec shows, at the size of a puzzle's board.
pub fn read_position(puzzle: &Puzzle, grid: &Text) -> Result<Position> {
    let glyphs = Glyphs::new(&puzzle.model);
    let mut draft = Draft { puzzle: puzzle.clone(), ..Draft::new(&puzzle.model, &glyphs) };
    draft.puzzle.start.marks.clear();
    let (geometry, cells) = draft.layout_at(grid, Some(puzzle.geometry()))?;
    draft.set_board(geometry, cells)?;
    Ok(draft.puzzle.start)
}

impl<'m> Draft<'m> {
    /// Runs `board = layout`, which also lays the layout's marks.
    pub fn set_board_to_layout(&mut self, grid: usize) -> Result<()> {
        let Some(layout) = &self.model.grids[grid].layout else { return Ok(()) };
        let geometry = self.geometry()?;
        let (geometry, cells) = self.layout(grid, layout, geometry)?;
        self.set_board(geometry, cells)
    }

    /// That of the first layout, if there is one.
    pub fn layout_size(&mut self) -> Option<Geometry> {
        let layout = self.model.grids.iter().find_map(|grid| grid.layout.as_ref())?;
        Some(self.layout_at(layout, None).ok()?.0)
    }

    /// Reads the layouts at the board's size. One that no rule uses may be meant for another size.
    pub fn read_layouts(&mut self) -> Result<()> {
        for (grid, named) in self.model.grids.iter().enumerate() {
            let Some(layout) = &named.layout else { continue };
            match self.layout(grid, layout, Some(self.puzzle.geometry())) {
                Ok((_, cells)) => self.puzzle.grids[grid] = Some(cells.tiles.into()),
                Err(error) if error.kind() == Code::BadSize && !is_in_rules(self.model, grid) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn layout(
        &mut self,
        grid: usize,
        layout: &'m Text,
        known: Option<Geometry>,
    ) -> Result<(Geometry, Cells<'m>)> {
        self.layout_at(layout, known).map_err(|error| match (known, self.layout_at(layout, None)) {
            (Some(board), Ok((own, _))) if (own.rows, own.cols) != (board.rows, board.cols) => {
                self.misfit(grid, own, board)
            }
            _ => error,
        })
    }

    fn layout_at(
        &mut self,
        layout: &'m Text,
        known: Option<Geometry>,
    ) -> Result<(Geometry, Cells<'m>)> {
        let reader = self.layout_reader(layout);
        let source = layout.source();
        let mut cursor = Cursor::new(&source);
        let (geometry, cells) =
            self.grid(&mut cursor, Layer::Board, reader.style, reader.surroundings, known)?;
        if let Some(glyph) = cells.recased {
            return Err(reader.unknown_glyph(&cursor, glyph));
        }
        let end = GridEnd {
            cursor,
            size: geometry.into(),
            style: reader.style,
            is_measured: known.is_none(),
        };
        expect_end(&mut cursor).map_err(|error| reader.overrun(&end).unwrap_or(error))?;
        Ok((geometry, Cells { tiles: cells.tiles, marked: cells.marked, recased: None }))
    }

    /// A layout may be spaced as the input's grids are, and every line of it is a row.
    fn layout_reader(&mut self, layout: &Text) -> GridReader<'m> {
        let spaced = self.model.is_spaced() && layout.value.trim().contains(' ');
        let surroundings = Surroundings { blank_lines: BlankLines::All, ..Surroundings::default() };
        let drawn = !self.model.edges.is_empty() && self.model.is_drawn();
        GridReader::new(
            self.open_legend(Layer::Board),
            GridStyle { spaced, drawn, ..GridStyle::default() },
            surroundings,
        )
    }

    fn misfit(&self, grid: usize, own: Geometry, board: Geometry) -> Diagnostic {
        let name = &self.model.grids[grid].name;
        let message = format!(
            "the board is {} by {}, but the layout `{}` is not",
            board.rows,
            board.cols,
            name.text()
        );
        let mut error =
            Diagnostic::error(Code::BadSize, message).help("a layout has the size of the board");
        if let Some(place) = &self.board_place {
            error = error.label(place, "the board starts here");
        }
        error.label(name, format!("this is {} by {}", own.rows, own.cols))
    }
}

fn is_in_rules(model: &Model, grid: usize) -> bool {
    let restores =
        |effect: &Effect| matches!(*effect, Effect::Restore { grid: it, .. } if it == grid);
    let mut is_matched = false;
    model.visit_rules(&mut |part| is_matched |= part.operands().0 == Some(Read::Grid(grid)));
    is_matched || model.actions.iter().any(|action| Effect::any(&action.effects, restores))
}
