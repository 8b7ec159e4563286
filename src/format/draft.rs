//! A puzzle while its input is being read. Its board appears when something first needs it.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Result, Source, Span};
use crate::engine::{Execution, Frame, Puzzle, Scope, Stop};
use crate::grid::{Board, CellSet, Geometry, Kind, Shapes, Tile};
use crate::model::{Effect, Expr, GridStyle, Members, Model, Op};

use super::cursor::Cursor;
use super::grid::GridReader;
use super::legend::{Entry, Legend};

#[derive(Clone)]
pub struct Draft<'m> {
    model: &'m Model,
    pub puzzle: Puzzle,
    pub frame: Frame,
    /// Where each value of the input was read, and where the board was.
    pub places: Vec<Option<Span>>,
    pub board_place: Option<Span>,
}

impl<'m> Draft<'m> {
    pub fn new(model: &'m Arc<Model>) -> Self {
        let places = vec![None; model.inputs.len()];
        Self {
            model,
            puzzle: Puzzle::unread(model.clone()),
            frame: Frame::default(),
            places,
            board_place: None,
        }
    }

    fn has_board(&self) -> bool {
        self.puzzle.geometry().rows > 0
    }

    fn bare_scope(&mut self) -> Scope<'_> {
        Scope { puzzle: &self.puzzle, position: &self.puzzle.start, frame: &mut self.frame }
    }

    /// A scope with all that `expr` needs.
    pub fn scope(&mut self, expr: &Expr) -> Result<Scope<'_>> {
        use Op::*;
        if expr.mentions(&|op| {
            !matches!(op, Const(_) | Local(_) | Input(_) | Var(_) | Pure(_) | If | And | Or | Range)
        }) {
            self.need_board(&expr.span)?;
        }
        if expr.mentions(&|op| matches!(op, Var(_))) {
            self.start_vars()?;
        }
        Ok(self.bare_scope())
    }

    /// Points an error at the places in the input where the values in `expr` were read.
    pub fn blame(&self, mut error: Diagnostic, exprs: &[&Expr]) -> Diagnostic {
        for (input, place) in self.places.iter().enumerate() {
            if let Some(place) = place
                .as_ref()
                .filter(|_| exprs.iter().any(|expr| expr.mentions(&|op| *op == Op::Input(input))))
            {
                error =
                    error.label(place, format!("this is `{}`", self.model.inputs[input].text()));
            }
        }
        error
    }

    /// The size that the `board` line gives, or that an earlier grid had.
    pub fn geometry(&mut self) -> Result<Option<Geometry>> {
        let Some(size) = self.model.size.as_ref().filter(|_| !self.has_board()) else {
            return Ok(self.has_board().then(|| self.puzzle.geometry()));
        };
        let (rows, cols) =
            (self.bare_scope().number(&size.rows)?, self.bare_scope().number(&size.cols)?);
        let error = if rows < 1 || cols < 1 {
            Diagnostic::error(Code::BadSize, format!("a board cannot be {rows} by {cols}"))
                .help("it needs at least one row and one column")
        } else if rows.saturating_mul(cols) > Geometry::MAX_CELLS as i64 {
            too_many_cells(rows, cols)
        } else {
            return Ok(Some(Geometry {
                rows: rows as i32,
                cols: cols as i32,
                wrapping: size.wrapping,
            }));
        };
        Err(self
            .blame(error, &[&size.rows, &size.cols])
            .label(&size.rows.span.to(&size.cols.span), "the board's size"))
    }

    /// Makes sure of a board, a blank one if none has been read.
    pub fn need_board(&mut self, user: &Span) -> Result<()> {
        if self.has_board() {
            return Ok(());
        }
        let Some(geometry) = self.geometry()? else {
            let error = Diagnostic::error(Code::BadSize, "the board has no size yet")
                .label(user, "this needs the board");
            return Err(error.help("read a `grid` first, or add a line `board ROWS by COLS`"));
        };
        self.create_board(geometry)
    }

    fn create_board(&mut self, geometry: Geometry) -> Result<()> {
        let first = match self.model.blank {
            Some(blank) => blank,
            None => Tile::new(
                Kind(0),
                *self.sized_scope(geometry, |scope| scope.values(Kind(0)))?.start(),
            ),
        };
        self.install(geometry, vec![first; geometry.area()]);
        self.read_layouts()
    }

    fn install(&mut self, geometry: Geometry, tiles: Vec<Tile>) {
        self.puzzle.start.board = Board::new(geometry, self.model.kinds.len(), tiles);
        self.puzzle.marks.resize(self.model.marks.len(), CellSet::empty(geometry.area()));
    }

    /// Evaluates what needs the board's size, and nothing that is on it.
    fn sized_scope<T>(&mut self, geometry: Geometry, inside: impl FnOnce(&mut Scope) -> T) -> T {
        let mut position = crate::engine::Position::default();
        position.board = Board::new(geometry, 0, Vec::new());
        inside(&mut Scope { puzzle: &self.puzzle, position: &position, frame: &mut self.frame })
    }

    /// Until the size is known, a family whose range depends on it takes any number.
    pub fn legend(&mut self, geometry: Option<Geometry>) -> Result<Legend<'m>> {
        let mut numbers = Vec::new();
        for kind in self.model.all_kinds().iter() {
            let Members::Numbers(range) = &self.model.kind(kind).members else { continue };
            let is_open =
                geometry.is_none() && range.mentions(&|op| matches!(op, Op::Rows | Op::Cols));
            let values = if is_open {
                Tile::VALUES
            } else {
                self.sized_scope(geometry.unwrap_or_default(), |scope| scope.values(kind))?
            };
            numbers.push((kind, values));
        }
        Ok(Legend::new(self.model, numbers))
    }

    fn cells(&mut self, cursor: &mut Cursor, style: GridStyle) -> Result<(Geometry, Vec<Entry>)> {
        let (known, start) = (self.geometry()?, *cursor);
        let mut reader = GridReader { cursor, legend: &self.legend(known)?, style };
        if let Some(geometry) = known {
            return Ok((geometry, reader.sized(geometry.rows as usize, geometry.cols as usize)?));
        }
        let (cols, mut cells) = reader.measured()?;
        let geometry =
            Geometry { rows: (cells.len() / cols) as i32, cols: cols as i32, wrapping: false };
        if cells.iter().any(|entry| entry.glyph.is_none()) {
            // Only now can numbers be held to their families' ranges.
            cells =
                GridReader { cursor: &mut { start }, legend: &self.legend(Some(geometry))?, style }
                    .measured()?
                    .1;
        }
        Ok((geometry, cells))
    }

    /// Reads the board, or the named grid.
    pub fn read_grid(
        &mut self,
        cursor: &mut Cursor,
        grid: Option<usize>,
        style: GridStyle,
    ) -> Result<()> {
        let (start, had_board) = (*cursor, self.has_board());
        let (geometry, cells) = self.cells(cursor, style)?;
        let tiles = cells.iter().map(|entry| entry.tile);
        if let Some(grid) = grid {
            self.puzzle.grids[grid] = Some(tiles.collect());
            return if had_board { Ok(()) } else { self.create_board(geometry) };
        }
        self.install(geometry, tiles.collect());
        self.board_place = Some(cursor.since(&start));
        for (index, entry) in cells.iter().enumerate().filter(|_| !self.model.marks.is_empty()) {
            for &mark in
                entry.glyph.iter().flat_map(|&glyph| &self.model.glyphs[usize::from(glyph)].marks)
            {
                self.puzzle.marks[mark].insert(index);
            }
        }
        if had_board { Ok(()) } else { self.read_layouts() }
    }

    fn read_layouts(&mut self) -> Result<()> {
        (0..self.model.grids.len()).try_for_each(|grid| self.read_layout(grid, Some(grid)))
    }

    /// Reads a layout, if `grid` is one, as the board or as the grid `into`.
    fn read_layout(&mut self, grid: usize, into: Option<usize>) -> Result<()> {
        let named = &self.model.grids[grid];
        let Some(layout) = &named.layout else { return Ok(()) };
        let source = Source::new(format!("layout {}", named.name.text()), layout.value.as_str());
        let mut cursor = Cursor::new(&source);
        let has_numbers =
            self.model.kinds.iter().any(|kind| matches!(kind.members, Members::Numbers(_)));
        let style =
            GridStyle { spaced: has_numbers && layout.value.trim().contains(' '), inline: false };
        let read = self
            .read_grid(&mut cursor, into, style)
            .and_then(|()| super::input::expect_end(&mut cursor));
        read.map_err(|error| error.label(&named.name, "in this layout"))
    }

    /// Runs an effect of `input`.
    pub fn build(&mut self, effect: &Effect) -> Result<()> {
        match effect {
            Effect::Restore { grid, .. } if self.model.grids[*grid].layout.is_some() => {
                return self.read_layout(*grid, None);
            }
            Effect::Restore { span, .. } | Effect::Repeat { span, .. } => self.need_board(span)?,
            _ => effect.exprs().into_iter().try_for_each(|expr| self.scope(expr).map(drop))?,
        }
        let mut assigns = false;
        Effect::walk(std::slice::from_ref(effect), &mut |effect| {
            assigns |= matches!(effect, Effect::Assign { .. })
        });
        if assigns {
            self.start_vars()?;
        }
        if let Effect::Swap(cell, _) | Effect::Move { from: cell, .. } = effect {
            self.need_board(&cell.span)?;
        }
        let mut position = std::mem::take(&mut self.puzzle.start);
        let done =
            Execution { puzzle: &self.puzzle, position: &mut position, frame: &mut self.frame }
                .effect(effect);
        position.clear_log();
        self.puzzle.start = position;
        done.map_err(|stop| match stop {
            Stop::Error(error) => error,
            Stop::Illegal(_) => {
                let error = self.blame(Diagnostic::error(Code::BadValue, "the board cannot be built from this input"), &effect.exprs());
                let error = effect.exprs().first().into_iter().fold(error, |error, expr| error.label(&expr.span, "this step fails"));
                error.help("`swap` and `move` need cells on the board, and a `require` in `repeat` must hold")
            }
        })
    }

    fn start_vars(&mut self) -> Result<()> {
        for var in &self.model.vars[self.puzzle.start.vars.len()..] {
            if var.start.reads_position()
                || var
                    .start
                    .mentions(&|op| matches!(op, Op::Mark(_) | Op::Rows | Op::Cols | Op::Count))
            {
                self.need_board(&var.start.span)?;
            }
            let value = self.bare_scope().number(&var.start)?;
            self.puzzle.start.vars.push(value);
        }
        Ok(())
    }

    /// Completes the puzzle once its case has been read. `place` is where that was.
    pub fn finish(&mut self, place: &Span) -> Result<()> {
        self.need_board(place)?;
        self.start_vars()?;
        self.puzzle.shapes =
            Shapes::assemble(&mut self.puzzle.start.board, self.model.rigid_kinds());
        for (index, var) in self.model.vars.iter().enumerate() {
            let (range, value) =
                (self.bare_scope().range(&var.range)?, self.puzzle.start.vars[index]);
            if !range.contains(&value) {
                let error = Diagnostic::error(
                    Code::OutOfRange,
                    format!("`{}` starts at {value}, out of its range", var.name.text()),
                );
                return Err(error
                    .label(&var.range.span, format!("this is {}..{}", range.start(), range.end()))
                    .help("widen the range"));
            }
            self.puzzle.var_ranges.push(range);
        }
        if let Some(limit) = &self.model.limit {
            let moves = self.bare_scope().number(limit)?;
            let error = || {
                Diagnostic::error(Code::OutOfRange, format!("the limit is {moves} moves"))
                    .label(&limit.span, "here")
            };
            self.puzzle.limit =
                Some(moves.try_into().map_err(|_| error().help("a limit is 0 or more"))?);
        }
        Ok(())
    }
}

/// The mistakes in a spec's layouts that show without any input.
pub fn check_layouts(model: &Arc<Model>) -> Vec<Diagnostic> {
    let mistake = |grid| Draft::new(model).read_layout(grid, None).err();
    let mistakes = (0..model.grids.len()).filter_map(mistake);
    mistakes.filter(|mistake| mistake.kind() != Code::NotYetRead).collect()
}

pub fn too_many_cells(rows: i64, cols: i64) -> Diagnostic {
    Diagnostic::error(Code::TooLarge, format!("a board of {rows} by {cols} is too large"))
        .help(format!("a board has at most {} cells", Geometry::MAX_CELLS))
}
