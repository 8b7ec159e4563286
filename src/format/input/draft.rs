//! A puzzle while its input is being read. Its board appears when something first needs it.

use std::{ops::RangeInclusive, sync::Arc};

use smallvec::SmallVec;

use crate::diagnostic::{Code, Diagnostic, Result, Span, quoted};
use crate::engine::{Frame, Game, Indices, Position, Puzzle, Scope};
use crate::format::grid::{Cells, Family, Glyphs, Laid, Legend, too_many_cells};
use crate::grid::{Board, Cell, Geometry, Kind, Marks, Tile};
use crate::model::{
    Entry, Expr, Home, Layer, Members, Model, Node, Notation, Number, Part, Range, Read, Side,
    Slot, Turn, Value,
};

#[derive(Clone)]
pub struct Draft<'m> {
    pub model: &'m Model,
    pub glyphs: &'m Glyphs<'m>,
    pub puzzle: Puzzle,
    pub frame: Frame,
    /// Where each value of the input was read.
    pub places: Vec<Option<Span>>,
    /// Where the first grid was read.
    pub board_place: Option<Span>,
    /// The player to move, if a FEN has named one.
    pub mover: Option<Side>,
}

impl<'m> Draft<'m> {
    pub fn new(model: &'m Arc<Model>, glyphs: &'m Glyphs<'m>) -> Self {
        let mut frame = Frame::default();
        frame.bind(Slot::CASE, Value::Number(1));
        Self {
            model,
            glyphs,
            puzzle: Puzzle::unread(model.clone()),
            frame,
            places: vec![None; model.inputs.len()],
            board_place: None,
            mover: None,
        }
    }

    pub fn begin_case(&mut self, case: usize) {
        self.puzzle.case = case;
        self.frame.bind(Slot::CASE, Value::Number(case as i64));
    }

    pub fn indices(&mut self, entry: &Entry) -> Result<Indices> {
        entry.indices.iter().map(|index| self.scope(index)?.number(index)).collect()
    }

    /// `numbers` are a number, a cell's row and column, or a list.
    pub fn set_value(
        &mut self,
        input: usize,
        indices: Indices,
        notation: Notation,
        numbers: &[i64],
    ) {
        let Puzzle { inputs, entries, .. } = &mut self.puzzle;
        match (notation, numbers) {
            (Notation::Number | Notation::Word, &[number]) if indices.is_empty() => {
                inputs[input] = Some(Value::Number(number))
            }
            (Notation::Chess, &[row, col]) if indices.is_empty() => {
                inputs[input] = Some(Value::Cell(Cell::new(row as i32, col as i32)))
            }
            _ => drop(Arc::make_mut(entries).insert((input, indices), numbers.into())),
        }
    }

    /// Takes in a grid that has been read or made up.
    pub fn set_grid(&mut self, layer: Layer, geometry: Geometry, cells: Cells) -> Result<()> {
        if layer == Layer::Board {
            return self.set_board(geometry, cells);
        }
        if !self.has_board() {
            self.set_blank_board(geometry)?;
        }
        match layer {
            Layer::Named(grid) => self.puzzle.grids[grid] = Some(cells.tiles.into()),
            _ => self.lay(&cells.marked, layer),
        }
        Ok(())
    }

    pub fn has_board(&self) -> bool {
        self.puzzle.geometry().rows > 0
    }

    fn bare_scope(&mut self) -> Scope<'_> {
        self.puzzle.scope(&mut self.frame)
    }

    /// A scope with all that `expr` needs.
    pub fn scope(&mut self, expr: &impl Node) -> Result<Scope<'_>> {
        if !self.has_board() && expr.reads(&Read::needs_board) {
            self.need_board(expr.span())?;
        }
        if !self.model.vars.is_empty() && expr.reads(&|read| matches!(read, Read::Var(_))) {
            self.start_vars()?;
        }
        Ok(self.bare_scope())
    }

    /// Points an error at the places in the input where the values in `exprs` were read.
    pub fn blame(&self, error: Diagnostic, exprs: &[Part]) -> Diagnostic {
        let is_used =
            |input| exprs.iter().any(|expr| expr.reads(&|read| read == Read::Input(input)));
        let places = self.places.iter().zip(&self.model.inputs).enumerate();
        places.fold(error, |error, (input, (place, name))| match place {
            Some(place) if is_used(input) => {
                error.label(place, format!("this is `{}`", name.text()))
            }
            _ => error,
        })
    }

    /// The size that the `board` line gives, or that an earlier grid had.
    pub fn geometry(&mut self) -> Result<Option<Geometry>> {
        let Some(size) = self.model.size.as_ref().filter(|_| !self.has_board()) else {
            return Ok(self.has_board().then(|| self.puzzle.geometry()));
        };
        let rows = self.bare_scope().number(&size.rows)?;
        let cols = self.bare_scope().number(&size.cols)?;
        let error = if rows < 1 || cols < 1 {
            Diagnostic::error(Code::BadSize, format!("a board cannot be {rows} by {cols}"))
                .help("it needs at least one row and one column")
        } else if rows.saturating_mul(cols) > Geometry::MAX_CELLS as i64 {
            too_many_cells(&format!("a board of {rows} by {cols}"))
        } else {
            return Ok(Some(self.model.geometry(rows as i32, cols as i32)));
        };
        let error = self.blame(error, &[size.rows.part(), size.cols.part()]);
        Err(error.label(&size.rows.span.to(&size.cols.span), "the board's size"))
    }

    /// Makes sure of a board, a blank one if none has been read.
    pub fn need_board(&mut self, user: &Span) -> Result<()> {
        if self.has_board() {
            return Ok(());
        }
        let geometry = self.geometry()?.ok_or_else(|| {
            Diagnostic::error(Code::BadSize, "the board has no size yet")
                .label(user, "this needs the board")
                .help("read a `grid` first, or add a line `board ROWS by COLS`")
        })?;
        self.set_blank_board(geometry)
    }

    /// Where no tile is `blank`, the first stands in.
    pub fn set_blank_board(&mut self, geometry: Geometry) -> Result<()> {
        let blank = match self.model.blank {
            Some(blank) => blank,
            None => Tile::new(Kind(0), *self.values(Family::Tiles(Kind(0)), geometry)?.start()),
        };
        self.set_board(geometry, Cells { tiles: vec![blank; geometry.area()], ..Cells::default() })
    }

    pub fn set_board(&mut self, geometry: Geometry, cells: Cells) -> Result<()> {
        let is_first = !self.has_board();
        self.puzzle.start.board = Board::new(geometry, self.model.kinds.len(), cells.tiles);
        self.puzzle
            .start
            .marks
            .resize_with(self.model.marks.len(), || Marks::none(geometry.area()).into());
        self.lay(&cells.marked, Layer::Board);
        if is_first { self.read_layouts() } else { Ok(()) }
    }

    /// Lays the marks that a grid gives.
    pub fn lay(&mut self, marked: &[(u32, Laid)], layer: Layer) {
        let mut marks: Vec<_> = self.puzzle.start.marks.iter_mut().map(Arc::make_mut).collect();
        let glyphs = &self.glyphs.of_layer(layer).all;
        for &(index, laid) in marked {
            let mut lay = |mark: usize, value| marks[mark].set(index as usize, Some(value));
            match laid {
                Laid::Glyph(glyph) => {
                    glyphs[glyph as usize].marks.iter().for_each(|it| lay(it.mark, it.value))
                }
                Laid::Number { mark, value } => lay(mark as usize, value),
                Laid::Pattern(place, values) => {
                    let pattern = &self.model.glyph_patterns[usize::from(place)];
                    pattern.glyph.marks.iter().for_each(|it| lay(it.mark, it.value));
                    let filled =
                        pattern.holes.iter().zip(values).filter(|it| it.1 != Laid::EMPTY_HOLE);
                    filled.for_each(|(hole, value)| lay(hole.1, value.into()));
                }
                Laid::Nothing => {}
            }
        }
    }

    /// The values of a family, on a board of this size that may not exist yet.
    pub fn values(&mut self, family: Family, geometry: Geometry) -> Result<RangeInclusive<i64>> {
        let mut position = Position::default();
        position.board = Board::new(geometry, 0, Vec::new());
        let mut scope = Scope { puzzle: &self.puzzle, position: &position, frame: &mut self.frame };
        match family {
            Family::Tiles(kind) => scope.values(kind),
            Family::Marks(mark) => {
                self.model.marks[mark].range.as_ref().map_or(Ok(0..=0), |it| scope.range(it))
            }
        }
    }

    /// The families that a grid writes as numbers.
    fn number_families(&self, layer: Layer) -> SmallVec<[(Family, &'m Expr<Range>); 2]> {
        let model = self.model;
        if let Layer::Mark(mark) = layer {
            return model.marks[mark]
                .numbers()
                .map(|range| (Family::Marks(mark), range))
                .into_iter()
                .collect();
        }
        let tiles = model.all_kinds().iter().filter_map(|kind| match &model.kind(kind).members {
            Members::Numbers(range) => Some((Family::Tiles(kind), range)),
            _ => None,
        });
        tiles
            .chain(model.numbered_marks().map(|(mark, range)| (Family::Marks(mark), range)))
            .collect()
    }

    /// The families that stand in the holes of a grid's glyphs.
    fn hole_families(
        &self,
        layer: Layer,
    ) -> impl Iterator<Item = (usize, &'m Expr<Range>)> + use<'m> {
        let marks = self.model.marks.iter().enumerate();
        let marks =
            marks.filter(move |it| it.1.home == Home::Hole && !matches!(layer, Layer::Mark(_)));
        marks.filter_map(|(index, mark)| Some((index, mark.range.as_ref()?)))
    }

    pub fn legend(&mut self, geometry: Geometry, layer: Layer) -> Result<Legend<'m>> {
        let families = self.number_families(layer).into_iter();
        let numbers = families.map(|(family, _)| Ok((family, self.values(family, geometry)?)));
        let (numbers, holes) = (numbers.collect::<Result<_>>()?, self.hole_families(layer));
        let holes = holes.map(|(mark, _)| Ok((mark, self.values(Family::Marks(mark), geometry)?)));
        Ok(Legend {
            numbers,
            holes: holes.collect::<Result<_>>()?,
            glyphs: self.glyphs.of_layer(layer),
        })
    }

    /// A legend in which a family takes any number, if its range depends on the case.
    pub fn open_legend(&mut self, layer: Layer) -> Legend<'m> {
        let (numbers, holes) = (self.number_families(layer), self.hole_families(layer));
        let mut open = |family, range: &Expr<Range>| {
            let is_open = range.reads(&|read| matches!(read, Read::Size | Read::Input(_)));
            let values = self.values(family, Geometry::default()).ok().filter(|_| !is_open);
            values.unwrap_or(if let Family::Tiles(_) = family {
                Tile::VALUES
            } else {
                i64::MIN..=i64::MAX
            })
        };
        let numbers =
            numbers.into_iter().map(|(family, range)| (family, open(family, range))).collect();
        let holes = holes.map(|(mark, range)| (mark, open(Family::Marks(mark), range))).collect();
        Legend { numbers, holes, glyphs: self.glyphs.of_layer(layer) }
    }

    pub fn start_vars(&mut self) -> Result<()> {
        for var in &self.model.vars[self.puzzle.start.vars.len()..] {
            if var.start.reads(&Read::needs_board) {
                self.need_board(&var.start.span)?;
            }
            let value = self.bare_scope().number(&var.start)?;
            self.puzzle.start.vars.push(value);
        }
        Ok(())
    }

    /// Completes the puzzle once its case has been read. `place` is where that was.
    pub fn finish(mut self, place: &Span) -> Result<Puzzle> {
        self.need_board(place)?;
        self.start_vars()?;
        self.puzzle.assemble_bodies();
        self.bound_vars()?;
        self.puzzle.limit = self.model.limit.as_ref().map(|limit| self.limit(limit)).transpose()?;
        self.start_game(place)?;
        Ok(self.puzzle)
    }

    /// Lets the case start where some moves have led.
    pub fn start_at(&mut self, mut game: Game) {
        game.forget_history();
        (self.puzzle.shapes, self.puzzle.start, self.mover) =
            (game.puzzle.shapes.clone(), game.position, None);
    }

    fn start_game(&mut self, place: &Span) -> Result<()> {
        let (model, Some(players)) = (self.model, &self.model.players) else { return Ok(()) };
        self.puzzle.stipulation = model.asked.or(self.puzzle.stipulation);
        self.mover
            .into_iter()
            .for_each(|side| self.puzzle.start.vars[players.turn] = Turn::of(side).code());
        let mut game = Game::new(&self.puzzle);
        let waiting = game.turn().filter(|it| !it.is_begun).map(|it| it.mover.other());
        let Some((never, side)) = game.never_broken_by(waiting)?.zip(waiting) else {
            return Ok(());
        };
        let message = format!(
            "{} has just moved, and yet {} holds for them",
            model.player(side),
            quoted(never.span.text())
        );
        Err(Diagnostic::error(Code::BadValue, message)
            .label(self.board_place.as_ref().unwrap_or(place), "no move can have led here")
            .label(&never.span, "this is never allowed")
            .help(format!("change the position, or let {} be the one to move", model.player(side))))
    }

    fn bound_vars(&mut self) -> Result<()> {
        for (index, var) in self.model.vars.iter().enumerate() {
            let range = self.bare_scope().range(&var.range)?;
            let value = self.puzzle.start.vars[index];
            if !range.contains(&value) {
                let message = format!("`{}` starts at {value}, out of its range", var.name.text());
                let error = self.blame(
                    Diagnostic::error(Code::OutOfRange, message),
                    &[var.start.part(), var.range.part()],
                );
                return Err(error
                    .label(&var.range.span, format!("this is {}..{}", range.start(), range.end()))
                    .help("a `var` must start within its range"));
            }
            self.puzzle.var_ranges.push(range);
        }
        Ok(())
    }

    fn limit(&mut self, limit: &Expr<Number>) -> Result<u64> {
        let moves = self.bare_scope().number(limit)?;
        moves.try_into().map_err(|_| {
            let error = Diagnostic::error(Code::OutOfRange, format!("the limit is {moves} moves"));
            self.blame(error, &[limit.part()])
                .label(&limit.span, "the limit")
                .help("a limit is 0 or more")
        })
    }
}
