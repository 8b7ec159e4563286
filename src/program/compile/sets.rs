//! Compiles sets of cells. Each is worked out *within* another, so that on a wide board the
//! smallest operand of an intersection bounds the work on the rest.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::engine::Puzzle;
use crate::grid::{CellSet, Content, Dir};
use crate::ir::{Expr, Loop, Op, mistyped};
use crate::program::Code;
use crate::program::cover::Cover;
use crate::program::op::{self, Branch, Instr, Listing, NOTHING, Place, Reg, Set};
use crate::sorting::Ordered;

use super::{Binding, Compiler};

/// The most different contents of a grid that is compared or restored.
const MAX_GRID_CONTENTS: usize = 1024;

impl Compiler<'_> {
    pub(super) fn cells(&mut self, set: &Expr) -> Set {
        self.cells_within(set, self.board)
    }

    /// A copy, if the register is one that effects change.
    pub(super) fn snapshot_set(&mut self, set: Set) -> Set {
        let is_plane = (set.0 as usize) < self.mark_planes + self.coding.planes;
        if is_plane { self.asm.compute_set(|to| Instr::CopySet { to, from: set }) } else { set }
    }

    pub(super) fn cells_within(&mut self, expr: &Expr, within: Set) -> Set {
        if let Some(cells) = self.fixed.cell_set(expr) {
            let cells = self.asm.constant_set(cells);
            return self.and(within, cells);
        }
        let whole = match expr.op() {
            _ if let Some((_, set)) = self.known.as_ref().filter(|known| known.0 == *expr) => *set,
            Op::Marked { mark, value: None } => self.bearers(*mark),
            Op::Marked { mark, value: Some(value) } => {
                let value = self.scalar(value);
                return self.asm.compute_set(|to| Instr::Marked {
                    to,
                    mark: mark.index,
                    value,
                    within,
                });
            }
            Op::Local(slot, _) if let Some(&Binding::Cells(set)) = self.locals.get(slot) => set,
            // What it stands for has been left to the engine.
            Op::Local(..) => {
                self.asm.emit(Instr::Fault);
                within
            }
            Op::If(choice) if let Some(branch) = self.taken(choice) => {
                return self.cells_within(branch, within);
            }
            Op::If(choice) => {
                let to = self.asm.temporary_set();
                self.either(choice, |compiler, branch| {
                    let set = compiler.cells_within(branch, within);
                    compiler.asm.emit(Instr::CopySet { to, from: set });
                });
                return to;
            }
            Op::Union(left, right) => {
                let (left, right) =
                    (self.cells_within(left, within), self.cells_within(right, within));
                return self.or(left, right);
            }
            Op::Intersection(..) => {
                let factors = expr.factors().into_iter().ordered_by(|it| self.rank(it));
                return factors.fold(within, |within, factor| self.cells_within(factor, within));
            }
            Op::Complement(set) => {
                // On a narrow board it is no quicker to work out less of a set.
                let others =
                    self.cells_within(set, if self.is_wide() { within } else { self.board });
                return self.and_not(within, others);
            }
            Op::Kinds(kinds) => return self.select(self.coding.of_kinds(*kinds), within),
            Op::Holding(tile) => {
                let tile = self.scalar(tile);
                return self.holding(tile, within);
            }
            Op::Spread { set, dirs } => return self.spread_of(set, dirs, within),
            Op::Leaders => return self.list(Listing::Leaders { within }),
            Op::Single(cell) => {
                let cell = self.cell(cell);
                self.single(cell)
            }
            Op::Body(cell) => {
                let cell = self.cell(cell);
                self.asm.compute_set(|to| Instr::Body { to, cell })
            }
            Op::Line { axis, number } => {
                let number = self.scalar(number);
                self.list(Listing::Line { axis: *axis, number })
            }
            Op::Ray { origin, dir } => {
                let (origin, dir) = (self.cell(origin), self.scalar(dir));
                self.list(Listing::Ray { origin, dir })
            }
            Op::Between { from, to } => {
                let (from, to) = (self.cell(from), self.cell(to));
                self.list(Listing::Between { from, to })
            }

            Op::Flood { seeds, through, dirs } => {
                let (seeds, through) = (self.cells(seeds), self.cells(through));
                self.flood(seeds, through, dirs)
            }
            Op::Gather(Loop { slot, domain, body }) => {
                let none = self.and_not(self.board, self.board);
                let to = self.asm.compute_set(|to| Instr::CopySet { to, from: none });
                self.each(*slot, domain, body.size(), false, &mut |compiler| {
                    let right = compiler.cells(body);
                    compiler.asm.emit(Instr::Or { to, left: to, right });
                });
                to
            }
            // Landings are only gone through.
            _ => mistyped(expr),
        };
        self.and(within, whole)
    }

    /// Fixed sets come first, since they fold together; then the smallest.
    pub(super) fn rank(&mut self, set: &Expr) -> usize {
        if self.fixed.is_fixed(set) { 0 } else { self.estimate(set) }
    }

    /// Roughly how many cells a set has, going by the starting board.
    pub(super) fn estimate(&self, set: &Expr) -> usize {
        let (area, side) =
            (self.geometry.area(), self.geometry.rows.max(self.geometry.cols) as usize);
        match set.op() {
            Op::Kinds(kinds) => self.puzzle.start.board.count(*kinds).max(1),
            Op::Marked { mark, .. } => self.puzzle.start.marks[mark.index].cells().len(),
            Op::Single(..) | Op::Body(..) | Op::Local(_, _) => 1,
            Op::Line { .. } | Op::Ray { .. } | Op::Between { .. } | Op::Landings(_) => side,
            Op::If(choice) => self.estimate(&choice.then).max(self.estimate(&choice.otherwise)),
            Op::Union(left, right) => self.estimate(left) + self.estimate(right),
            Op::Intersection(left, right) => self.estimate(left).min(self.estimate(right)),
            Op::Spread { set, dirs } => {
                area.min(self.estimate(set) * dirs.constant_list().map_or(1, <[_]>::len))
            }
            Op::Holding(..) | Op::Flood { .. } => area / 2,
            _ => area,
        }
    }

    pub(super) fn list(&mut self, listing: Listing) -> Set {
        self.asm.compute_set(|to| Instr::List { to, listing: listing.into() })
    }

    pub(super) fn single(&mut self, cell: Place) -> Set {
        self.asm.compute_set(|to| Instr::Single { to, cell })
    }

    fn select(&mut self, codes: Cover, within: Set) -> Set {
        match codes.plane() {
            _ if self.is_void(within) => within,
            Some(plane) => self.and(within, self.plane(plane)),
            None => self.asm.compute_set(|to| Instr::Select { to, codes, within }),
        }
    }

    pub(super) fn holding(&mut self, tile: Reg, within: Set) -> Set {
        match self.asm.value(tile) {
            Some(code) if !self.is_stopped() => {
                self.select(self.coding.of_tile(code as Code), within)
            }
            _ => self.asm.compute_set(|to| Instr::Holding { to, tile, within }),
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
        folded.unwrap_or_else(|| self.asm.compute_set(|to| Instr::And { to, left, right }))
    }

    pub(super) fn or(&mut self, left: Set, right: Set) -> Set {
        if let Some(void) = [left, right].iter().position(|&it| self.is_void(it)) {
            return [right, left][void];
        }
        let folded = self.folded(left, right, CellSet::union);
        folded.unwrap_or_else(|| self.asm.compute_set(|to| Instr::Or { to, left, right }))
    }

    pub(super) fn and_not(&mut self, left: Set, right: Set) -> Set {
        let folded = self.folded(right, left, |right, left| right.complement().intersection(left));
        folded.unwrap_or_else(|| self.asm.compute_set(|to| Instr::AndNot { to, left, right }))
    }

    fn spread_of(&mut self, set: &Expr, dirs: &Expr, within: Set) -> Set {
        let dirs = self.values(dirs);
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
        self.asm.compute_set(|to| Instr::Spread { to, set, shifts, within })
    }

    pub(super) fn flood(&mut self, seeds: Set, through: Set, dirs: &Expr) -> Set {
        let (plain, gates) = dirs.ungated();
        // Steps that are gated must be fixed. If not, they are left to the engine here.
        let values =
            if self.fixed.is_fixed(plain) { self.values(plain) } else { self.values(dirs) };
        let fixed = self.fixed_dirs(&values);
        if let Some(dirs) = fixed.as_ref().filter(|_| gates.is_empty()) {
            let shifts = self.asm.shifts(dirs);
            return self.asm.compute_set(|to| Instr::Flood { to, seeds, through, shifts });
        }
        let gates: Vec<_> = gates.iter().map(|(dir, set)| (*dir, self.cells(set))).collect();
        let [reached, newest] =
            [(); 2].map(|()| self.asm.compute_set(|to| Instr::CopySet { to, from: seeds }));
        let (again, done) = (self.asm.here(), self.asm.label());
        let none = self.and_not(self.board, self.board);
        let next = match fixed {
            Some(dirs) => dirs.into_iter().fold(none, |next, dir| {
                let gate =
                    gates.iter().find(|gate| gate.0 == dir).map_or(self.board, |gate| gate.1);
                let entered = self.spread(newest, &[dir], gate);
                self.or(next, entered)
            }),
            None => self.list(Listing::Spread { set: newest, dirs: values.into() }),
        };
        let next = self.and(next, through);
        self.asm.emit(Instr::AndNot { to: newest, left: next, right: reached });
        self.is_empty(newest, Branch { when: true, to: done });
        self.asm.emit(Instr::Or { to: reached, left: reached, right: newest });
        self.asm.emit(Instr::Loop(again));
        self.asm.place(done);
        reached
    }

    /// Each code in a grid, with its cells.
    pub(super) fn grid_cells(
        &mut self,
        span: Option<&Span>,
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
