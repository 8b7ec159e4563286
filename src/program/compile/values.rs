//! Compiles numbers, cells, directions and tiles.

use crate::grid::{Axis, Cell, Dir, KindSet};
use crate::ir::{Choice, Expr, Loop, Op, mistyped};
use crate::model::{Arithmetic, Reading, Type, Value};
use crate::program::op::{self, Branch, FARTHEST, Instr, Place, Reg, Set};

use super::{Binding, Compiler};

/// A fixed step shorter than this is kept beside a cell's register, and costs no instruction.
const MAX_STEP: u32 = 1 << 26;

/// Beyond so many entries under one name, the engine is quicker.
const MAX_ENTRIES: usize = 512;

impl Compiler<'_> {
    pub(super) fn constant(&mut self, value: Value) -> Reg {
        let is_near = |dir: Dir| dir.rows.unsigned_abs().max(dir.cols.unsigned_abs()) < FARTHEST;
        let number = match value {
            Value::Number(number) => Some(number),
            Value::Truth(holds) => Some(holds.into()),
            Value::Cell(cell) => is_near(cell - Cell::new(0, 0)).then(|| op::pack_cell(cell)),
            Value::Dir(dir) => is_near(dir).then(|| op::pack(dir)),
            Value::Tile(tile) => self.coding.code(tile.into()).map(i64::from),
        };
        match number {
            Some(number) => self.asm.constant(number),
            None => self.fault(),
        }
    }

    /// A register that stands in for a value which the program never gets to.
    fn fault(&mut self) -> Reg {
        self.asm.emit(Instr::Fault);
        self.asm.constant(0)
    }

    /// Any single value, in a register of its own.
    pub(super) fn scalar(&mut self, expr: &Expr) -> Reg {
        if let Some(value) = self.fixed.value(expr) {
            return self.constant(value);
        }
        match expr.op() {
            Op::Fault(_) => self.fault(),
            Op::Local(slot, _) => match self.locals.get(slot) {
                Some(&Binding::Scalar(reg)) => reg,
                Some(&Binding::Cell(place)) => self.locate(place),
                _ => self.fault(),
            },
            Op::If(choice) => self.choose(choice),
            _ if expr.ty() == Type::Truth => self.each_is(std::slice::from_ref(expr), true),
            _ if expr.ty() == Type::Number => self.number(expr),
            Op::Shift { .. } => {
                let place = self.cell(expr);
                self.locate(place)
            }
            Op::At { row: rows, col: cols } | Op::Step { rows, cols } => {
                let (rows, cols) = (self.scalar(rows), self.scalar(cols));
                let packed = self.asm.compute(|to| Instr::Pack { to, rows, cols });
                let wraps = self.geometry.wrapping && expr.ty() == Type::Cell;
                if wraps { self.settled(packed.into(), true) } else { packed }
            }
            Op::Difference { to, from } => self.combine(Arithmetic::Subtract, to, from),
            Op::Sum(left, right) => self.combine(Arithmetic::Add, left, right),
            Op::Scale { dir, operator, by } => self.scale(dir, *operator, by),
            Op::TileAt(cell) => {
                let cell = self.cell(cell);
                self.asm.compute(|to| Instr::TileAt { to, cell })
            }
            Op::Member { kind, value } => {
                let value = self.scalar(value);
                self.asm.compute(|to| Instr::Member { to, kind: *kind, value })
            }
            _ => mistyped(expr),
        }
    }

    /// The value of the branch that an `if` takes.
    fn choose(&mut self, choice: &Choice) -> Reg {
        if let Some(branch) = self.taken(choice) {
            return self.scalar(branch);
        }
        let to = self.asm.temporary();
        self.either(choice, |compiler, branch| {
            let from = compiler.scalar(branch);
            compiler.asm.emit(Instr::Copy { to, from });
        });
        to
    }

    pub(super) fn arithmetic(&mut self, operator: Arithmetic, left: Reg, right: Reg) -> Reg {
        let operands = self.asm.value(left).zip(self.asm.value(right));
        match operands.and_then(|(left, right)| operator.apply(left, right).ok()) {
            Some(value) => self.asm.constant(value),
            None if operator == Arithmetic::Add && self.asm.value(left) == Some(0) => right,
            None => self.asm.compute(|to| Instr::Arithmetic { to, operator, left, right }),
        }
    }

    pub(super) fn negated(&mut self, number: Reg) -> Reg {
        let zero = self.asm.constant(0);
        self.arithmetic(Arithmetic::Subtract, zero, number)
    }

    pub(super) fn abs(&mut self, number: Reg) -> Reg {
        let opposite = self.negated(number);
        self.arithmetic(Arithmetic::Max, number, opposite)
    }

    pub(super) fn coordinate(&mut self, from: Reg, axis: Axis) -> Reg {
        match self.asm.value(from) {
            Some(packed) => self.asm.constant(op::unpack(packed).along(axis).into()),
            None => self.asm.compute(|to| Instr::Coordinate { to, from, axis }),
        }
    }

    /// A copy, if the register is one that effects change.
    pub(super) fn snapshot(&mut self, from: Reg) -> Reg {
        let is_var = (from.0 as usize) < self.puzzle.var_ranges.len();
        if is_var { self.asm.compute(|to| Instr::Copy { to, from }) } else { from }
    }

    fn number(&mut self, expr: &Expr) -> Reg {
        match expr.op() {
            Op::Var(var) => Reg(*var as u32),
            Op::Entry { input, indices, reading: Some(reading) } => {
                self.entry(*input, indices, *reading, expr)
            }
            Op::Arithmetic { operator, left, right } => {
                let (left, right) = (self.scalar(left), self.scalar(right));
                self.arithmetic(*operator, left, right)
            }
            Op::Abs(number) => {
                let number = self.scalar(number);
                self.abs(number)
            }
            Op::Coordinate { axis, of } => {
                let packed = self.scalar(of);
                self.coordinate(packed, *axis)
            }
            Op::ValueOf(tile) => {
                let tile = self.scalar(tile);
                self.asm.compute(|to| Instr::ValueOf { to, tile })
            }
            Op::MarkValue { mark, cell } => {
                let cell = self.cell(cell);
                self.asm.compute(|to| Instr::MarkValue { to, mark: mark.index, cell })
            }
            Op::Count(set) => self.count(set),
            Op::Extent { axis, set } => {
                let set = self.cells(set);
                self.asm.compute(|to| Instr::Extent { to, set, axis: *axis })
            }
            Op::Run { origin, dir, set } => self.run(origin, dir, set),
            Op::Fold(operator, each) => self.fold(*operator, each),
            _ => mistyped(expr),
        }
    }

    /// Compares the indices with those of each entry in turn.
    fn entry(&mut self, input: usize, indices: &[Expr], reading: Reading, expr: &Expr) -> Reg {
        let (puzzle, to, done) = (self.puzzle, self.asm.temporary(), self.asm.label());
        let indices: Vec<_> = indices.iter().map(|index| self.scalar(index)).collect();
        let entries = puzzle.entries.iter().filter(|(key, _)| key.0 == input);
        if entries.clone().nth(MAX_ENTRIES).is_some() {
            self.leave_out(expr.span(), "it looks a value up among very many");
        }
        for ((_, key), numbers) in entries.take(MAX_ENTRIES) {
            let Ok(number) = reading.of(numbers) else { continue };
            let branch = Branch { when: false, to: self.asm.label() };
            for (&left, &index) in indices.iter().zip(key) {
                let right = self.asm.constant(index);
                self.asm.emit(Instr::Equal { left, right, branch });
            }
            let from = self.asm.constant(number);
            self.asm.emit(Instr::Copy { to, from });
            self.asm.emit(Instr::Jump(done));
            self.asm.place(branch.to);
        }
        self.asm.emit(Instr::Fault);
        self.asm.place(done);
        to
    }

    /// A new register that starts at a number.
    fn counter(&mut self, start: i64) -> Reg {
        let from = self.asm.constant(start);
        self.asm.compute(|to| Instr::Copy { to, from })
    }

    fn run(&mut self, origin: &Expr, dir: &Expr, set: &Expr) -> Reg {
        let (origin, dir, length, one) =
            (self.cell(origin), self.scalar(dir), self.counter(0), self.asm.constant(1));
        let first = self.locate(origin);
        let cell = self.asm.compute(|to| Instr::Copy { to, from: first });
        self.repeatedly(|compiler, done| {
            compiler.contains(set, cell.into(), Branch { when: false, to: done });
            compiler.asm.emit(Instr::Arithmetic {
                to: length,
                operator: Arithmetic::Add,
                left: length,
                right: one,
            });
            compiler.asm.emit(Instr::Locate { to: cell, place: cell.into(), by: dir, wraps: true });
            compiler.asm.emit(Instr::Equal {
                left: cell,
                right: first,
                branch: Branch { when: true, to: done },
            });
        });
        length
    }

    fn fold(&mut self, operator: Arithmetic, Loop { slot, domain, body }: &Loop) -> Reg {
        let unset = if operator == Arithmetic::Min { i64::MAX } else { i64::MIN };
        let result = self.counter(operator.identity().unwrap_or(unset));
        self.each(*slot, domain, body.size(), false, &mut |compiler| {
            let right = compiler.scalar(body);
            compiler.asm.emit(Instr::Arithmetic { to: result, operator, left: result, right });
        });
        if operator.identity().is_none() {
            // If the least or the greatest is still unset, the engine says why.
            let right = self.asm.constant(unset);
            let is_unset =
                |it: &mut Self, branch| it.asm.emit(Instr::Equal { left: result, right, branch });
            self.only_if(true, is_unset, |it| it.asm.emit(Instr::Fault));
        }
        result
    }

    pub(super) fn count(&mut self, set: &Expr) -> Reg {
        if let Some(count) =
            set.kinds().filter(|_| self.is_wide()).and_then(|it| self.kept_count(it))
        {
            return count;
        }
        if self.is_wide() && set.factors().into_iter().any(|it| self.neighbours(it).is_some()) {
            // On a wide board, a few cells are tested more quickly than a set of them is made.
            let (to, right) = (self.counter(0), self.asm.constant(1));
            let add = || Instr::Arithmetic { to, operator: Arithmetic::Add, left: to, right };
            self.scoped(|it| it.each_cell(set, 1, false, &mut |it, _| it.asm.emit(add())));
            return to;
        }
        let set = self.cells(set);
        self.size(set)
    }

    pub(super) fn size(&mut self, set: Set) -> Reg {
        match self.asm.set_value(set).map(|cells| cells.len()) {
            Some(size) => self.asm.constant(size as i64),
            None => self.asm.compute(|to| Instr::Count { to, set }),
        }
    }

    /// How many cells hold these kinds, from the counts that the planes of a wide board keep.
    fn kept_count(&mut self, kinds: KindSet) -> Option<Reg> {
        let (changing, board) = (self.write_set.kinds(), &self.puzzle.start.board);
        let planes = |kinds: KindSet| {
            let plane = |kind| self.coding.of_kinds(KindSet::of(kind)).plane();
            kinds.iter().map(plane).collect::<Option<Vec<_>>>()
        };
        let (planes, operator, rest) = match planes(kinds & changing) {
            Some(own) => (own, Arithmetic::Add, kinds.without(changing)),
            None => (planes(changing.without(kinds))?, Arithmetic::Subtract, kinds | changing),
        };
        let rest = self.asm.constant(board.count(rest) as i64);
        Some(planes.into_iter().fold(rest, |total, plane| {
            let count = self.size(self.plane(plane));
            self.arithmetic(operator, total, count)
        }))
    }

    /// A cell, which may be a fixed step from the one in a register.
    pub(super) fn cell(&mut self, expr: &Expr) -> Place {
        match expr.op() {
            _ if self.fixed.value(expr).is_some() => self.scalar(expr).into(),
            Op::Local(slot, _) if let Some(&Binding::Cell(place)) = self.locals.get(slot) => place,
            Op::If(choice) if let Some(branch) = self.taken(choice) => self.cell(branch),
            Op::Shift { cell, dir } => {
                let (cell, dir) = (self.cell(cell), self.scalar(dir));
                self.shift(cell, dir)
            }
            _ => self.scalar(expr).into(),
        }
    }

    pub(super) fn shift(&mut self, cell: Place, dir: Reg) -> Place {
        let step = self.asm.value(dir).map(|dir| cell.step + op::unpack(dir));
        if let Some(step) = step.filter(|step| step.length() < MAX_STEP) {
            return Place { step, ..cell };
        }
        self.asm.compute(|to| Instr::Locate { to, place: cell, by: dir, wraps: true }).into()
    }

    /// A cell in a register of its own.
    pub(super) fn locate(&mut self, place: Place) -> Reg {
        if place.step == Dir::ZERO { place.base } else { self.settled(place, true) }
    }

    pub(super) fn settled(&mut self, place: Place, wraps: bool) -> Reg {
        let by = self.asm.constant(0);
        self.asm.compute(|to| Instr::Locate { to, place, by, wraps })
    }

    /// The number of a fixed cell, which is none if it is off the board.
    pub(super) fn fixed_index(&self, place: Place) -> Option<Option<usize>> {
        let step = op::unpack(self.asm.value(place.base)?) + place.step;
        Some(self.geometry.neighbour(Cell::new(0, 0), step))
    }

    /// The sum or the difference of two cells or directions.
    fn combine(&mut self, operator: Arithmetic, left: &Expr, right: &Expr) -> Reg {
        let (left, right) = (self.scalar(left), self.scalar(right));
        let dir = self.arithmetic(operator, left, right);
        self.settled(dir.into(), false)
    }

    fn scale(&mut self, dir: &Expr, operator: Arithmetic, by: &Expr) -> Reg {
        let (dir, by) = (self.scalar(dir), self.scalar(by));
        if operator == Arithmetic::Multiply && self.asm.value(by) == Some(-1) {
            return self.negated(dir);
        }
        let [rows, cols] = [Axis::Row, Axis::Col].map(|axis| {
            let part = self.coordinate(dir, axis);
            self.arithmetic(operator, part, by)
        });
        self.asm.compute(|to| Instr::Pack { to, rows, cols })
    }
}
