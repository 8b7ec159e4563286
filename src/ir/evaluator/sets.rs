//! Fixed sets of cells, and sets of those.

use std::ops::ControlFlow;
use std::rc::Rc;

use crate::engine::{Collection, Selection};
use crate::grid::{Cell, CellSet, Gates, Geometry};
use crate::ir::{Expr, Op, Scalars, Undefined, mistyped};

use super::PartialEvaluator;

impl PartialEvaluator<'_> {
    pub(super) fn cells(&mut self, set: &Expr) -> Result<Selection, Undefined> {
        match Rc::unwrap_or_clone(self.members(set)?) {
            Collection::Cells(cells) => self.charge(cells.work()).map(|()| cells),
            _ => mistyped(set),
        }
    }

    pub(super) fn any_cells(&mut self, set: &Expr) -> Result<Selection, Undefined> {
        let (start, geometry) = (&self.puzzle.start, self.puzzle.geometry());
        let listed = |cells: &mut dyn Iterator<Item = Cell>| {
            cells.filter_map(|cell| geometry.index(cell)).collect()
        };
        Ok(match set.op() {
            Op::If(choice) => self.branch(choice).and_then(|it| self.cells(it))?,
            Op::Single(cell) => geometry.index(self.cell(cell)?).into_iter().collect(),
            Op::Union(left, right) => self.cells(left)?.union(self.cells(right)?, geometry.area()),
            Op::Intersection(few, other) | Op::Intersection(other, few)
                if few.is_sparse() && other.is_testable() && !other.may_fail() =>
            {
                let cells = self.cells(few)?;
                match cells {
                    Selection::Few(_) => self.filter(cells.iter(), other)?,
                    Selection::Many(_) => cells.intersection(self.cells(other)?),
                }
            }
            Op::Intersection(left, right) => self.cells(left)?.intersection(self.cells(right)?),
            Op::Complement(set) => {
                Selection::Many(self.cells(set)?.into_set(geometry.area()).complement())
            }
            Op::Kinds(kinds) => Selection::Many(start.board.holding(*kinds)),
            Op::Holding(tile) => {
                let tile = self.tile(tile)?;
                self.charge(geometry.area() / 8)?;
                Selection::Many(start.board.holding_tile(tile))
            }
            Op::Marked { mark, value: None } => {
                Selection::Many(start.marks[mark.index].cells().clone())
            }
            Op::Marked { mark, value: Some(value) } => {
                Selection::Few(start.marks[mark.index].with_value(self.number(value)?).into())
            }
            Op::Spread { set, dirs } => {
                let (cells, dirs) = (self.cells(set)?, self.dirs(dirs)?);
                self.charge(cells.work() * dirs.len())?;
                cells.spread(geometry, &dirs)
            }
            Op::Line { axis, number } => geometry.line(*axis, self.number(number)?).collect(),
            Op::Ray { origin, dir } => {
                listed(&mut geometry.ray(self.cell(origin)?, self.dir(dir)?))
            }
            Op::Between { from, to } => {
                let (from, to) = (self.cell(from)?, self.cell(to)?);
                self.charge((to - from).reduced().1 as usize)?;
                listed(&mut from.between(to))
            }
            Op::Flood { seeds, through, dirs } => {
                let seeds = self.cells(seeds)?.into_set(geometry.area());
                let through = self.cells(through)?.into_set(geometry.area());
                let (dirs, gates) = (self.dirs(dirs.ungated().0)?, self.gates(dirs)?);
                let open = |dir, word: usize, cells: u64| {
                    cells & through.words()[word] & gates.word(dir, word)
                };
                Selection::Many(seeds.flooded(geometry, &dirs, open, |steps| self.charge(steps))?)
            }
            Op::Gather(each) => {
                let mut cells = CellSet::empty(geometry.area());
                let _ = self.each(each, |it| {
                    cells.extend(it.cells(&each.body)?.iter());
                    Ok(ControlFlow::Continue(()))
                })?;
                Selection::Many(cells)
            }
            _ => return Err(Undefined),
        })
    }

    fn gates(&mut self, dirs: &Expr) -> Result<Gates, Undefined> {
        let area = self.puzzle.geometry().area();
        let gates =
            dirs.ungated().1.iter().map(|(dir, set)| Ok((*dir, self.cells(set)?.into_set(area))));
        gates.collect::<Result<_, _>>().map(Gates)
    }

    fn filter(
        &mut self,
        indices: impl Iterator<Item = usize>,
        set: &Expr,
    ) -> Result<Selection, Undefined> {
        let member = |index| Ok(self.has(set, index)?.then_some(index));
        indices.map(member).filter_map(Result::transpose).collect()
    }

    /// Whether a cell is in a set. A cell off the board is in none.
    pub(super) fn contains(&mut self, set: &Expr, cell: Cell) -> Result<bool, Undefined> {
        self.puzzle.geometry().index(cell).map_or(Ok(false), |index| self.has(set, index))
    }

    fn has(&mut self, set: &Expr, index: usize) -> Result<bool, Undefined> {
        let start = &self.puzzle.start;
        self.charge(1)?;
        Ok(match set.op() {
            Op::Kinds(kinds) => kinds.contains(start.board.tiles()[index].kind()),
            Op::Holding(tile) => self.tile(tile)? == start.board.tiles()[index],
            Op::If(choice) => self.branch(choice).and_then(|it| self.has(it, index))?,
            Op::Marked { mark, value: None } => start.marks[mark.index].cells().contains(index),
            Op::Complement(set) => !self.has(set, index)?,
            Op::Union(left, right) => self.has(left, index)? | self.has(right, index)?,
            Op::Intersection(left, right) => self.has(left, index)? & self.has(right, index)?,
            _ => matches!(&*self.members(set)?, Collection::Cells(cells) if cells.contains(index)),
        })
    }

    /// In the order written, and then by their first cells or their marks' values.
    pub(super) fn sets(&mut self, expr: &Expr) -> Result<Vec<Selection>, Undefined> {
        let geometry = self.puzzle.geometry();
        self.charge(geometry.area())?;
        let sets = match expr.op() {
            Op::If(choice) => self.branch(choice).and_then(|it| self.sets(it))?,
            Op::Union(left, right) => [self.sets(left)?, self.sets(right)?].concat(),
            Op::Lines { dirs } => {
                let dirs = self.dirs(dirs)?;
                self.charge(dirs.len() * geometry.area())?;
                dirs.into_iter()
                    .flat_map(|dir| geometry.lines(dir))
                    .map(Selection::from_iter)
                    .collect()
            }
            Op::Blocks { rows, cols } => {
                let mut side = |length| Geometry::block_side(self.number(length)?).ok_or(Undefined);
                geometry
                    .blocks(side(rows)?, side(cols)?)
                    .into_iter()
                    .map(Selection::from_iter)
                    .collect()
            }
            Op::ByValue(mark) => Selection::by_value(&self.puzzle.start.marks[mark.index]),
            Op::ByTile(kinds) => Selection::by_tile(&self.puzzle.start.board, *kinds),
            Op::Regions { set, dirs } => {
                let (set, steps) =
                    (self.cells(set)?.into_set(geometry.area()), self.dirs(dirs.ungated().0)?);
                self.gates(dirs)?.regions(geometry, set, &steps)
            }
            Op::Local(..) if let Collection::Sets(sets) = &*self.members(expr)? => sets.clone(),
            _ => return Err(Undefined),
        };
        Ok(Selection::without_repeats(sets))
    }
}
