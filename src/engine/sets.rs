//! Evaluates sets of cells: listing the smaller operand, and testing membership in the other.

use crate::diagnostic::Result;
use crate::grid::{Cell, CellSet, Dir, Tile};
use crate::model::{Expr, Op};

use super::Scope;
use super::cells::Cells;
use super::collection::Collection;

impl Scope<'_> {
    /// Whether a cell is in a set. A cell off the board is in none.
    #[inline(always)]
    pub fn contains(&mut self, set: &Expr, cell: Cell) -> Result<bool> {
        let Some(index) = self.geometry().index(cell) else { return Ok(false) };
        match (&set.op, &*set.args) {
            (Op::Intersection, [a, b]) => {
                Ok(self.holds(a, cell, index)? && self.holds(b, cell, index)?)
            }
            _ => self.holds(set, cell, index),
        }
    }

    /// The commonest sets are tested in line.
    #[inline(always)]
    fn holds(&mut self, set: &Expr, cell: Cell, index: usize) -> Result<bool> {
        match set.op {
            Op::Kinds(kinds) => {
                Ok(self.seen_at(cell, index).is_some_and(|tile| kinds.contains(tile.kind())))
            }
            Op::Single => Ok(self.cell(&set.args[0])? == cell),
            _ => self.holds_cell(set, cell, index),
        }
    }

    fn holds_cell(&mut self, set: &Expr, cell: Cell, index: usize) -> Result<bool> {
        self.frame.steps += 1;
        let args = &*set.args;
        Ok(match set.op {
            Op::Union => self.holds(&args[0], cell, index)? || self.holds(&args[1], cell, index)?,
            Op::Intersection => self.contains(set, cell)?,
            Op::Complement => !self.holds(&args[0], cell, index)?,
            Op::Mark(mark) => self.puzzle.marks[mark].contains(index),
            Op::Holding => Some(self.tile(&args[0])?) == self.seen_at(cell, index),
            Op::Row => self.number(&args[0])? == i64::from(cell.row),
            Op::Column => self.number(&args[0])? == i64::from(cell.col),
            Op::Leaders => self.puzzle.shapes.body(&self.position.board, cell).next() == Some(cell),
            Op::Local(slot) if let Collection::Cells(cells) = self.frame.collection(slot) => {
                cells.contains(index)
            }
            Op::Spread if is_cheap(&args[0]) => {
                for dir in self.dirs(&args[1])? {
                    self.charge(1, &set.span)?;
                    if self.contains(&args[0], self.geometry().shift(cell, -dir))? {
                        return Ok(true);
                    }
                }
                false
            }
            _ => self.cells(set)?.contains(index),
        })
    }

    #[inline]
    fn seen_at(&self, cell: Cell, index: usize) -> Option<Tile> {
        if !self.frame.lifted.is_empty() && self.frame.lifted.contains(&cell) {
            self.puzzle.model.blank
        } else {
            Some(self.position.board.tiles()[index])
        }
    }

    pub fn count(&mut self, set: &Expr) -> Result<usize> {
        match set.op {
            Op::Kinds(kinds) => Ok(self.position.board.count(kinds)),
            _ => Ok(self.cells(set)?.len()),
        }
    }

    pub fn cell_set(&mut self, set: &Expr) -> Result<CellSet> {
        Ok(self.cells(set)?.into_set(self.geometry().area()))
    }

    pub fn cells(&mut self, set: &Expr) -> Result<Cells> {
        let args = &*set.args;
        let board = &self.position.board;
        let geometry = self.geometry();
        let listed = |cells: &mut dyn Iterator<Item = Cell>| {
            cells.filter_map(|cell| geometry.index(cell)).collect()
        };
        let cells = match set.op {
            Op::Single => return Ok(geometry.index(self.cell(&args[0])?).into_iter().collect()),
            Op::Kinds(kinds) if self.is_sparse(set) => board.find(kinds).collect(),
            Op::Kinds(kinds) => Cells::Many(board.holding(kinds)),
            Op::Mark(mark) => Cells::Many(self.puzzle.marks[mark].clone()),
            Op::Local(slot) if let Collection::Cells(cells) = self.frame.collection(slot) => {
                cells.clone()
            }
            Op::If => self.branch(set).and_then(|branch| self.cells(branch))?,
            Op::Union => self.cells(&args[0])?.union(self.cells(&args[1])?, geometry.area()),
            Op::Intersection => self.intersection(&args[0], &args[1])?,
            Op::Complement => Cells::Many(self.cell_set(&args[0])?.complement()),
            Op::Spread => self.spread(&args[0], &args[1])?,
            Op::Row => listed(&mut line(self.number(&args[0])?, geometry.cols, Cell::new)),
            Op::Column => listed(&mut line(self.number(&args[0])?, geometry.rows, |col, row| {
                Cell::new(row, col)
            })),
            Op::Ray => listed(&mut geometry.ray(self.cell(&args[0])?, self.dir(&args[1])?)),
            Op::Between => {
                let (a, b) = (self.cell(&args[0])?, self.cell(&args[1])?);
                self.charge((b - a).reduced().1 as usize, &set.span)?;
                listed(&mut a.between(b))
            }
            Op::Body => listed(&mut self.puzzle.shapes.body(board, self.cell(&args[0])?)),
            Op::Landings(verb) => listed(&mut self.landings(verb, args)?.into_iter()),
            Op::Region => self.region(&args[0], &args[1])?,
            Op::Reach => {
                let seeds = self.cell_set(&args[0])?;
                let through = self.cell_set(&args[1])?;
                Cells::Many(self.flood(seeds, &args[2], |index| through.contains(index))?)
            }
            _ => self.filter(0..geometry.area(), set)?,
        };
        let work = if let Cells::Few(list) = &cells { list.len() } else { geometry.area() / 256 };
        self.charge(1 + work, &set.span)?;
        Ok(cells)
    }

    fn intersection(&mut self, a: &Expr, b: &Expr) -> Result<Cells> {
        // The last cell of a pattern is found like this.
        if matches!(a.op, Op::Single) && matches!(b.op, Op::Kinds(_)) {
            let cell = self.cell(&a.args[0])?;
            let is_member = self.contains(b, cell)?;
            return Ok(Cells::Few(
                self.geometry().index(cell).filter(|_| is_member).into_iter().collect(),
            ));
        }
        let (few, other) = if self.is_sparse(a) || !self.is_sparse(b) { (a, b) } else { (b, a) };
        let cells = self.cells(few)?;
        let has_no_bits = matches!(other.op, Op::Holding | Op::Leaders);
        if is_cheap(other) && (has_no_bits || self.is_sparse(few)) {
            return self.filter(cells.iter(), other);
        }
        Ok(cells.intersection(self.cells(other)?))
    }

    /// Whether listing a set costs much less than the board's area.
    fn is_sparse(&self, set: &Expr) -> bool {
        match set.op {
            Op::Single
            | Op::Ray
            | Op::Between
            | Op::Body
            | Op::Landings(_)
            | Op::Row
            | Op::Column => true,
            Op::Kinds(kinds) => self.position.board.count(kinds) * 256 < self.geometry().area(),
            Op::Local(slot) => {
                matches!(self.frame.collection(slot), Collection::Cells(Cells::Few(_)))
            }
            Op::Spread => self.is_sparse(&set.args[0]),
            Op::Union => set.args.iter().all(|arg| self.is_sparse(arg)),
            Op::Intersection => set.args.iter().any(|arg| self.is_sparse(arg)),
            _ => false,
        }
    }

    fn filter(&mut self, indices: impl Iterator<Item = usize>, set: &Expr) -> Result<Cells> {
        let mut kept = smallvec::SmallVec::new();
        for index in indices {
            self.charge(1, &set.span)?;
            if self.contains(set, self.geometry().cell(index))? {
                kept.push(index);
            }
        }
        Ok(Cells::Few(kept))
    }

    fn spread(&mut self, set: &Expr, dirs: &Expr) -> Result<Cells> {
        let cells = self.cells(set)?;
        let dirs = self.dirs(dirs)?;
        let geometry = self.geometry();
        self.charge(cells.len() * dirs.len() / 4, &set.span)?;
        let steps = |index| {
            dirs.iter().filter_map(move |&dir: &Dir| geometry.neighbour(geometry.cell(index), dir))
        };
        let reached = cells.iter().flat_map(steps);
        Ok(if cells.len() < 64 {
            reached.collect()
        } else {
            Cells::Many(CellSet::of(geometry.area(), reached))
        })
    }

    fn region(&mut self, cell: &Expr, dirs: &Expr) -> Result<Cells> {
        let start = self.geometry().index(self.cell(cell)?);
        let tiles = self.position.board.tiles();
        let tile = start.map(|index| tiles[index]);
        Ok(Cells::Many(
            self.flood(CellSet::of(tiles.len(), start), dirs, |index| Some(tiles[index]) == tile)?,
        ))
    }

    pub(super) fn connected(&mut self, args: &[Expr]) -> Result<bool> {
        let start = self.cell_set(&args[0])?;
        let end = self.cell_set(&args[1])?;
        let through = self.cell_set(&args[2])?;
        let through = through.union(&end);
        Ok(!self
            .flood(start, &args[3], |index| through.contains(index))?
            .intersection(&end)
            .is_empty())
    }

    /// The seeds, and all that can be reached from them over cells that are `open`.
    fn flood(
        &mut self,
        mut reached: CellSet,
        steps: &Expr,
        open: impl Fn(usize) -> bool,
    ) -> Result<CellSet> {
        let (dirs, geometry) = (self.dirs(steps)?, self.geometry());
        let mut pending: Vec<_> = reached.iter().map(|index| geometry.cell(index)).collect();
        while let Some(cell) = pending.pop() {
            self.charge(dirs.len().div_ceil(4), &steps.span)?;
            for &dir in &dirs {
                if geometry
                    .neighbour(cell, dir)
                    .is_some_and(|index| open(index) && reached.insert(index))
                {
                    pending.push(geometry.shift(cell, dir));
                }
            }
        }
        Ok(reached)
    }
}

/// Whether one cell can be tested without listing the set.
fn is_cheap(set: &Expr) -> bool {
    match set.op {
        Op::Kinds(_)
        | Op::Mark(_)
        | Op::Holding
        | Op::Single
        | Op::Row
        | Op::Column
        | Op::Leaders
        | Op::Local(_) => true,
        Op::Union | Op::Intersection | Op::Complement => set.args.iter().all(is_cheap),
        Op::Spread => is_cheap(&set.args[0]),
        _ => false,
    }
}

/// The cells of the row or column with this number.
fn line(number: i64, length: i32, cell: fn(i32, i32) -> Cell) -> impl Iterator<Item = Cell> {
    (1..=length).map(move |along| cell(number.clamp(0, i32::MAX.into()) as i32, along))
}
