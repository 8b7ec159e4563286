//! Compiles sets of cells. Each is worked out *within* another, so that on a wide board the
//! smallest operand of an intersection bounds the work on the rest.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::engine::{Puzzle, checked};
use crate::grid::{CellSet, Content, Dir};
use crate::model::{Cells, Dirs, Expr};
use crate::program::Code;
use crate::program::cover::Cover;
use crate::program::op::{self, Branch, Listing, NOTHING, Op, Place, Reg, Set};
use crate::sorting::Ordered;

use super::{Binding, Compiler};

/// The most different contents of a grid that is compared or restored.
const MAX_GRID_CONTENTS: usize = 1024;

impl Compiler<'_> {
    pub(super) fn cells(&mut self, set: &Expr<Cells>) -> Set {
        self.cells_within(set, self.board)
    }

    /// A copy, if the register is one that effects change.
    pub(super) fn snapshot_set(&mut self, set: Set) -> Set {
        let is_plane = (set.0 as usize) < self.mark_planes + self.coding.planes;
        if is_plane { self.asm.compute_set(|to| Op::CopySet { to, from: set }) } else { set }
    }

    pub(super) fn cells_within(&mut self, expr: &Expr<Cells>, within: Set) -> Set {
        if let Some(cells) = self.fixed(expr, |scope| scope.cell_set(expr)) {
            let cells =
                self.asm.constant_set(cells.unwrap_or(CellSet::empty(self.geometry.area())));
            return self.and(within, cells);
        }
        let whole = match expr.form() {
            _ if let Some((_, set)) = self.known.as_ref().filter(|known| known.0 == *expr) => *set,
            Cells::Mark(mark) => self.bearers(*mark),
            Cells::Marked { mark, value } => {
                let value = self.number(value);
                return self.asm.compute_set(|to| Op::Marked {
                    to,
                    mark: mark.index,
                    value,
                    within,
                });
            }
            Cells::Local(slot) => {
                if let Binding::Cells(set) = self.locals[slot] {
                    set
                } else {
                    checked(None)
                }
            }
            Cells::If(choice) if let Some(branch) = self.taken(choice) => {
                return self.cells_within(branch, within);
            }
            Cells::If(choice) => {
                let to = self.asm.temporary_set();
                self.either(choice, |compiler, branch| {
                    let set = compiler.cells_within(branch, within);
                    compiler.asm.emit(Op::CopySet { to, from: set });
                });
                return to;
            }
            Cells::Union { left, right } => {
                let (left, right) =
                    (self.cells_within(left, within), self.cells_within(right, within));
                return self.or(left, right);
            }
            Cells::Intersection { .. } => {
                let factors = expr.factors().into_iter().ordered_by(|it| self.rank(it));
                return factors.fold(within, |within, factor| self.cells_within(factor, within));
            }
            Cells::Complement { set } => {
                // On a narrow board it is no quicker to work out less of a set.
                let others =
                    self.cells_within(set, if self.is_wide() { within } else { self.board });
                return self.and_not(within, others);
            }
            Cells::Kinds(kinds) => return self.select(self.coding.of_kinds(*kinds), within),
            Cells::Holding { tile } => {
                let tile = self.tile(tile);
                return self.holding(tile, within);
            }
            Cells::Spread { set, dirs } => return self.spread_of(set, dirs, within),
            Cells::Leaders if self.coding.has_bodies => {
                return self.list(Listing::Leaders { within });
            }
            Cells::Leaders => return within,
            Cells::Single { cell } | Cells::Body { cell } => {
                let (is_body, cell) =
                    (self.coding.has_bodies && expr.single().is_none(), self.cell(cell));
                if is_body {
                    self.asm.compute_set(|to| Op::Body { to, cell })
                } else {
                    self.single(cell)
                }
            }
            Cells::Line { axis, number } => {
                let number = self.number(number);
                self.list(Listing::Line { axis: *axis, number })
            }
            Cells::Ray { origin, dir } => {
                let (origin, dir) = (self.cell(origin), self.dir(dir));
                self.list(Listing::Ray { origin, dir })
            }
            Cells::Between { from, to } => {
                let (from, to) = (self.cell(from), self.cell(to));
                self.list(Listing::Between { from, to })
            }
            Cells::Region { cell, dirs } => {
                let cell = self.cell(cell);
                self.region(cell, dirs)
            }
            Cells::Reach { seeds, through, dirs } => {
                let (seeds, through) = (self.cells(seeds), self.cells(through));
                self.flood(seeds, through, dirs)
            }
            Cells::Landings(_) => unreachable!("landings are only gone through"),
        };
        self.and(within, whole)
    }

    /// Fixed sets come first, since they fold together; then the smallest.
    pub(super) fn rank(&self, set: &Expr<Cells>) -> usize {
        if self.is_fixed(set) { 0 } else { self.estimate(set) }
    }

    /// Roughly how many cells a set has, going by the starting board.
    pub(super) fn estimate(&self, set: &Expr<Cells>) -> usize {
        let (area, side) =
            (self.geometry.area(), self.geometry.rows.max(self.geometry.cols) as usize);
        match set.form() {
            Cells::Kinds(kinds) => self.puzzle.start.board.count(*kinds).max(1),
            Cells::Mark(mark) | Cells::Marked { mark, .. } => {
                self.puzzle.start.marks[mark.index].cells().len()
            }
            Cells::Single { .. } | Cells::Body { .. } | Cells::Local(_) => 1,
            Cells::Line { .. } | Cells::Ray { .. } | Cells::Between { .. } | Cells::Landings(_) => {
                side
            }
            Cells::If(choice) => self.estimate(&choice.then).max(self.estimate(&choice.otherwise)),
            Cells::Union { left, right } => self.estimate(left) + self.estimate(right),
            Cells::Intersection { left, right } => self.estimate(left).min(self.estimate(right)),
            Cells::Spread { set, dirs } => {
                area.min(self.estimate(set) * dirs.constant().map_or(1, <[_]>::len))
            }
            Cells::Holding { .. } | Cells::Region { .. } | Cells::Reach { .. } => area / 2,
            Cells::Complement { .. } | Cells::Leaders => area,
        }
    }

    pub(super) fn list(&mut self, listing: Listing) -> Set {
        self.asm.compute_set(|to| Op::List { to, listing: listing.into() })
    }

    pub(super) fn single(&mut self, cell: Place) -> Set {
        self.asm.compute_set(|to| Op::Single { to, cell })
    }

    fn select(&mut self, codes: Cover, within: Set) -> Set {
        match codes.plane() {
            _ if self.is_void(within) => within,
            Some(plane) => self.and(within, self.plane(plane)),
            None => self.asm.compute_set(|to| Op::Select { to, codes, within }),
        }
    }

    pub(super) fn holding(&mut self, tile: Reg, within: Set) -> Set {
        match self.asm.value(tile) {
            Some(code) if !self.is_stopped() => {
                self.select(self.coding.of_tile(code as Code), within)
            }
            _ => self.asm.compute_set(|to| Op::Holding { to, tile, within }),
        }
    }

    pub(super) fn is_void(&self, set: Set) -> bool {
        self.asm.set_value(set).is_some_and(CellSet::is_empty)
    }

    /// What two constant sets come to.
    fn folded(
        &mut self,
        a: Set,
        b: Set,
        join: impl FnOnce(CellSet, &CellSet) -> CellSet,
    ) -> Option<Set> {
        let (a, b) = self.asm.set_value(a).zip(self.asm.set_value(b))?;
        Some(self.asm.constant_set(join(a.clone(), b)))
    }

    pub(super) fn and(&mut self, left: Set, right: Set) -> Set {
        if left == self.board || self.is_void(right) {
            return right;
        } else if right == self.board || self.is_void(left) {
            return left;
        }
        let folded = self.folded(left, right, CellSet::intersection);
        folded.unwrap_or_else(|| self.asm.compute_set(|to| Op::And { to, left, right }))
    }

    pub(super) fn or(&mut self, left: Set, right: Set) -> Set {
        if let Some(void) = [left, right].iter().position(|&it| self.is_void(it)) {
            return [right, left][void];
        }
        let folded = self.folded(left, right, CellSet::union);
        folded.unwrap_or_else(|| self.asm.compute_set(|to| Op::Or { to, left, right }))
    }

    pub(super) fn and_not(&mut self, left: Set, right: Set) -> Set {
        let folded = self.folded(right, left, |right, left| right.complement().intersection(left));
        folded.unwrap_or_else(|| self.asm.compute_set(|to| Op::AndNot { to, left, right }))
    }

    fn spread_of(&mut self, set: &Expr<Cells>, dirs: &Expr<Dirs>, within: Set) -> Set {
        let dirs = self.dirs(dirs);
        let Some(fixed) = self.fixed_dirs(&dirs) else {
            let set = self.cells(set);
            let spread = self.list(Listing::Spread { set, dirs: dirs.into() });
            return self.and(within, spread);
        };
        let sources = self.sources(&fixed, within);
        let set = self.cells_within(set, sources);
        self.spread(set, &fixed, within)
    }

    /// Cells among which are all from which a step leads into `within`.
    pub(super) fn sources(&mut self, dirs: &[Dir], within: Set) -> Set {
        if !self.is_wide() || self.asm.set_value(within).is_some() {
            return self.board;
        }
        self.spread(within, &dirs.iter().map(|&dir| -dir).collect_vec(), self.board)
    }

    pub(super) fn fixed_dirs(&self, dirs: &[Reg]) -> Option<Vec<Dir>> {
        let packed: Vec<_> = dirs.iter().map(|&dir| self.asm.value(dir)).collect::<Option<_>>()?;
        Some(packed.into_iter().filter(|&dir| dir != NOTHING).map(op::unpack).collect())
    }

    pub(super) fn spread(&mut self, set: Set, dirs: &[Dir], within: Set) -> Set {
        if dirs == [Dir::ZERO] || self.is_void(set) || self.is_void(within) {
            return self.and(within, set);
        }
        let shifts = self.asm.shifts(dirs);
        self.asm.compute_set(|to| Op::Spread { to, set, shifts, within })
    }

    pub(super) fn region(&mut self, cell: Place, dirs: &Expr<Dirs>) -> Set {
        let (seed, tile) = (self.single(cell), self.asm.temporary());
        self.only_if(
            true,
            |it, branch| it.is_in(it.board, cell, branch),
            |it| it.asm.emit(Op::TileAt { to: tile, cell }),
        );
        let alike = self.holding(tile, self.board);
        self.flood(seed, alike, dirs)
    }

    pub(super) fn flood(&mut self, seeds: Set, through: Set, dirs: &Expr<Dirs>) -> Set {
        let dirs = self.dirs(dirs);
        if let Some(dirs) = self.fixed_dirs(&dirs) {
            let shifts = self.asm.shifts(&dirs);
            return self.asm.compute_set(|to| Op::Flood { to, seeds, through, shifts });
        }
        let [reached, newest] =
            [(); 2].map(|()| self.asm.compute_set(|to| Op::CopySet { to, from: seeds }));
        let (again, done) = (self.asm.here(), self.asm.label());
        let next = self.list(Listing::Spread { set: newest, dirs: dirs.into() });
        let next = self.and(next, through);
        self.asm.emit(Op::AndNot { to: newest, left: next, right: reached });
        self.is_empty(newest, Branch { when: true, to: done });
        self.asm.emit(Op::Or { to: reached, left: reached, right: newest });
        self.asm.emit(Op::Loop(again));
        self.asm.place(done);
        reached
    }

    /// Each code in a grid, with its cells.
    pub(super) fn grid_cells(
        &mut self,
        span: &Span,
        content: impl Fn(&Puzzle, usize) -> Option<Content>,
    ) -> Vec<(Reg, Set)> {
        let (area, mut cells) = (self.geometry.area(), FxHashMap::default());
        for index in self.meter.paced(4, 0..area) {
            let code = content(self.puzzle, index).and_then(|it| self.coding.code(it));
            let Some(code) = code.filter(|_| cells.len() < MAX_GRID_CONTENTS) else {
                self.leave_out(span, "its grid has too many different tiles, or has not been read");
                return Vec::new();
            };
            cells.entry(code).or_insert_with(Vec::new).push(index);
        }
        let registers = |(code, cells): (Code, _)| {
            (self.asm.constant(code.into()), self.asm.constant_set(CellSet::of(area, cells)))
        };
        cells.into_iter().ordered_by(|it| it.0).map(registers).collect()
    }
}
