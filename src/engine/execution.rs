//! Runs effects.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::grid::{Cell, Content, Dir, Tile};
use crate::model::{
    Any, Carry, Cells, Effect, Expr, Node, Number, OneCell, OneDir, OneTile, Pass, Shift, Slot,
    Value,
};

use super::incremental::influence;
use super::selection::CELLS_PER_STEP;
use super::{Frame, Illegal, Position, Puzzle, Scope, Selection, Stop, fingerprint};

/// All that an effect can see and change.
pub struct Execution<'a> {
    pub puzzle: &'a Puzzle,
    pub position: &'a mut Position,
    pub frame: &'a mut Frame,
}

impl Execution<'_> {
    #[inline]
    fn scope(&mut self) -> Scope<'_> {
        Scope { puzzle: self.puzzle, position: self.position, frame: self.frame }
    }

    #[inline]
    pub fn block(&mut self, effects: &[Effect]) -> Result<(), Stop> {
        effects.iter().try_for_each(|effect| self.effect(effect))
    }

    fn block_with(&mut self, bindings: &[(Slot, Value)], effects: &[Effect]) -> Result<(), Stop> {
        bindings.iter().for_each(|&(slot, value)| self.frame.bind(slot, value));
        self.block(effects)
    }

    pub fn effect(&mut self, effect: &Effect) -> Result<(), Stop> {
        match effect {
            Effect::Becomes { cells, tile } => {
                let (is_constant, tile) = (tile.constant().is_some(), self.scope().tile(tile)?);
                if is_constant
                    && self.position.board.journal.is_on()
                    && let Some(steps) = influence(cells)
                {
                    self.write_incrementally(cells, &steps, tile)?;
                } else {
                    self.write_each(cells, |_| Some(tile))?;
                }
            }
            Effect::Cycles { cells, tiles } => self.cycle(cells, tiles)?,
            Effect::Swap(a, b) => {
                let (a, b) = (self.on_board(a)?.1, self.on_board(b)?.1);
                let contents = [a, b].map(|index| self.position.board.content(index));
                self.position.write(a, contents[1]);
                self.position.write(b, contents[0]);
            }
            Effect::Move(carry) => self.carry(carry)?,
            Effect::Shift(shift) => self.shift(shift)?,
            Effect::Rotate { cells, dir } => self.rotate(cells, dir)?,
            Effect::Mark { cells, mark, value } => self.mark(cells, mark.index, value.as_ref())?,
            Effect::Repeat { body, span } => self.repeat(body, span)?,
            Effect::Assign { var, value } => {
                let value = self.scope().number(value)?;
                self.position.assign(*var, value);
            }
            Effect::Restore { grid, span } => self.restore(*grid, span)?,
            Effect::Let { slot, value: Any::Domain(value) } => {
                let collection = self.scope().collection(value)?;
                self.frame.bind_collection(*slot, collection);
            }
            Effect::Let { slot, value: Any::Scalar(value) } => {
                let value = self.scope().value(value)?;
                self.frame.bind(*slot, value);
            }
            Effect::Let { value: Any::List(_) | Any::Tuple(_), .. } => super::checked(None),
            Effect::If { condition, then, otherwise } => {
                let holds = self.scope().truth(condition)?;
                self.block(if holds { then } else { otherwise })?;
            }
            Effect::For { slot, domain, body } => {
                let members = self.scope().collection(domain)?;
                for member in members.iter(self.position.board.geometry()) {
                    self.scope().charge(1, domain.span())?;
                    self.frame.bind_member(*slot, &members, member);
                    self.block(body)?;
                }
            }
            Effect::Pass(pass) => {
                for dir in self.scope().dirs(&pass.pattern.along)? {
                    self.frame.bind(pass.pattern.dir, Value::Dir(dir));
                    self.scan(pass)?;
                }
            }
            Effect::Require(condition) if self.scope().truth(condition)? => {}
            Effect::Require(condition) => {
                return Err(Illegal::Required(condition.span.clone()).into());
            }
            Effect::OnCapture { reaction, to, captured, body } => {
                for at in 0..self.frame.captures.len() {
                    let (triggered, cell, tile) = self.frame.captures[at];
                    if triggered == *reaction {
                        self.block_with(
                            &[(*to, Value::Cell(cell)), (*captured, Value::Tile(tile))],
                            body,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    fn scan(&mut self, Pass { pattern, starts: cells, body }: &Pass) -> Result<(), Stop> {
        let (geometry, mut first) = (self.position.board.geometry(), 0);
        let kinds = cells.kinds().unwrap_or(self.puzzle.model.all_kinds());
        self.scope().charge(1 + geometry.area() / CELLS_PER_STEP, &cells.span)?;
        while let Some(index) = self.position.board.next_holding(kinds, first) {
            self.scope().charge(1, &cells.span)?;
            let cell = geometry.cell(index);
            if self.scope().contains(cells, cell)? {
                self.block_with(&[(pattern.from, Value::Cell(cell))], body)?;
            }
            first = index + 1;
        }
        Ok(())
    }

    fn cycle(&mut self, cells: &Expr<Cells>, tiles: &[Expr<OneTile>]) -> Result<(), Diagnostic> {
        let tiles = tiles.iter().map(|tile| self.scope().tile(tile));
        let tiles: SmallVec<[_; 8]> = tiles.collect::<Result<_, _>>()?;
        self.write_each(cells, |old| {
            let place = tiles.iter().position(|&tile| tile == old)?;
            Some(tiles[(place + 1) % tiles.len()])
        })
    }

    #[inline]
    fn write_each(
        &mut self,
        set: &Expr<Cells>,
        new: impl Fn(Tile) -> Option<Tile>,
    ) -> Result<(), Diagnostic> {
        let write = |position: &mut Position, index: usize| {
            new(position.board.tiles()[index])
                .into_iter()
                .for_each(|tile| position.fill(index, tile))
        };
        if let Some(only) = set.single() {
            let cell = self.scope().cell(only)?;
            self.position
                .board
                .geometry()
                .index(cell)
                .into_iter()
                .for_each(|index| write(self.position, index));
        } else {
            let cells = self.scope().cells(set)?;
            self.scope().charge(cells.len(), &set.span)?;
            cells.iter().for_each(|index| write(self.position, index));
        }
        Ok(())
    }

    fn restore(&mut self, grid: usize, span: &Span) -> Result<(), Diagnostic> {
        let puzzle = self.puzzle;
        let tiles = puzzle.grid(grid, span)?;
        self.scope().charge(tiles.len(), span)?;
        for index in 0..tiles.len() {
            puzzle.restored(grid, index).into_iter().for_each(|it| self.position.write(index, it));
        }
        Ok(())
    }

    fn on_board(&mut self, expr: &Expr<OneCell>) -> Result<(Cell, usize), Stop> {
        let cell = self.scope().cell(expr)?;
        Ok((cell, self.index(cell, &expr.span)?))
    }

    fn index(&self, cell: Cell, rule: &Span) -> Result<usize, Illegal> {
        self.position
            .board
            .geometry()
            .index(cell)
            .ok_or_else(|| Illegal::OffBoard(cell, rule.clone()))
    }

    /// Moves the whole body at `from`.
    fn carry(&mut self, Carry { from, to, leaving, triggers }: &Carry) -> Result<(), Stop> {
        let start = self.on_board(from)?.0;
        let end = self.on_board(to)?.0;
        let leaving = self.scope().tile(leaving)?;
        let (board, geometry) = (&self.position.board, self.position.board.geometry());
        let body = self.puzzle.shapes.body(board, start).filter_map(|cell| geometry.index(cell));
        self.transfer(&body.collect(), end - start, leaving, triggers, &to.span)
    }

    fn shift(&mut self, Shift { cells, dir, leaving, triggers }: &Shift) -> Result<(), Stop> {
        let mut scope = self.scope();
        let (group, step, leaving) = (scope.cells(cells)?, scope.dir(dir)?, scope.tile(leaving)?);
        scope.charge(group.len(), &cells.span)?;
        self.transfer(&group, step, leaving, triggers, &cells.span)
    }

    /// Moves the tiles of a group all at once. `rule` is blamed if one leaves the board.
    #[inline]
    fn transfer(
        &mut self,
        group: &Selection,
        step: Dir,
        leaving: Tile,
        triggers: &[(usize, Expr<Cells>)],
        rule: &Span,
    ) -> Result<(), Stop> {
        let geometry = self.position.board.geometry();
        let mut parts = SmallVec::<[(usize, usize, Content); 4]>::new();
        for source in group.iter() {
            let landing = geometry.shift(geometry.cell(source), step);
            let target = self.index(landing, rule)?;
            parts.push((source, target, self.position.board.content(source)));
            let tile = self.position.board.tiles()[target];
            if Some(tile) == self.puzzle.model.blank || group.contains(target) {
                continue;
            }
            for (reaction, set) in triggers {
                if self.scope().contains(set, landing)? {
                    self.frame.captures.push((*reaction, landing, tile));
                }
            }
        }
        parts.iter().for_each(|&(source, ..)| self.position.write(source, leaving.into()));
        parts.iter().for_each(|&(_, target, content)| self.position.write(target, content));
        Ok(())
    }

    fn rotate(&mut self, cells: &Expr<Cells>, dir: &Expr<OneDir>) -> Result<(), Diagnostic> {
        let (group, dir) = (self.scope().cells(cells)?, self.scope().dir(dir)?);
        self.scope().charge(group.len(), &cells.span)?;
        let board = &self.position.board;
        let next = |index| board.geometry().next_member(index, dir, |it| group.contains(it));
        let writes: SmallVec<[_; 8]> =
            group.iter().map(|it| (next(it), board.content(it))).collect();
        writes.into_iter().for_each(|(index, content)| self.position.write(index, content));
        Ok(())
    }

    fn mark(
        &mut self,
        cells: &Expr<Cells>,
        mark: usize,
        value: Option<&Expr<Number>>,
    ) -> Result<(), Diagnostic> {
        let mut scope = self.scope();
        let value = value.map(|value| scope.member(mark, value)).transpose()?;
        let group = scope.cells(cells)?;
        scope.charge(group.len(), &cells.span)?;
        group.iter().for_each(|index| self.position.mark(mark, index, value));
        Ok(())
    }

    /// Positions are told apart by a 64-bit hash of their net changes since the first pass.
    fn repeat(&mut self, body: &[Effect], span: &Span) -> Result<(), Stop> {
        let (mut state, mut seen) = (0, FxHashSet::default());
        while seen.insert(state) {
            let start = self.position.log().len();
            self.block(body)?;
            self.scope().charge(8, span)?;
            let change = fingerprint(&self.position.log()[start..]);
            if change == 0 {
                return Ok(());
            }
            state ^= change;
        }
        let error = Diagnostic::error(Code::EndlessRepeat, "this `repeat` never ends");
        Err(error
            .label(span, "it comes back to an earlier position")
            .help("make each pass bring the board nearer to rest")
            .into())
    }
}
