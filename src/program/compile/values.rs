//! Compiles numbers, cells, directions and tiles.

use std::ops::RangeInclusive;

use crate::engine::{Evaluator, checked};
use crate::grid::{Axis, Cell, Dir, Kind, KindSet};
use crate::model::{
    Arithmetic, Cells, Choice, Domain, Entry, Expr, Node, Number, OneCell, OneDir, OneTile,
    Reading, Scalar, Slot, Value,
};
use crate::program::op::{self, Branch, FARTHEST, Op, Place, Reg, Set};

use super::{Binding, Compiler};

/// A fixed step shorter than this is kept beside a cell's register, and costs no instruction.
const MAX_STEP: u32 = 1 << 26;

/// Beyond so many entries under one name, the engine is quicker.
const MAX_ENTRIES: usize = 512;

impl Compiler<'_> {
    pub(super) fn constant(&mut self, value: Option<Value>) -> Reg {
        let is_near = |dir: Dir| dir.rows.unsigned_abs().max(dir.cols.unsigned_abs()) < FARTHEST;
        let number = value.and_then(|value| match value {
            Value::Number(number) => Some(number),
            Value::Truth(holds) => Some(holds.into()),
            Value::Cell(cell) => is_near(cell - Cell::new(0, 0)).then(|| op::pack_cell(cell)),
            Value::Dir(dir) => is_near(dir).then(|| op::pack(dir)),
            Value::Tile(tile) => self.coding.code(tile.into()).map(i64::from),
        });
        if value.is_some() && number.is_none() {
            self.asm.emit(Op::Fault);
        }
        self.asm.constant(number.unwrap_or(0))
    }

    pub(super) fn scalar(&mut self, scalar: &Scalar) -> Reg {
        match scalar {
            Scalar::Number(number) => self.number(number),
            Scalar::Truth(condition) => self.truth(condition),
            Scalar::Cell(cell) => {
                let place = self.cell(cell);
                self.locate(place)
            }
            Scalar::Dir(dir) => self.dir(dir),
            Scalar::Tile(tile) => self.tile(tile),
        }
    }

    pub(super) fn local(&mut self, slot: Slot) -> Reg {
        if let Binding::Scalar(reg) = self.locals[&slot] { reg } else { checked(None) }
    }

    /// The value of the branch that an `if` takes.
    fn choose<F>(&mut self, choice: &Choice<F>, value: impl Fn(&mut Self, &Expr<F>) -> Reg) -> Reg {
        if let Some(branch) = self.taken(choice) {
            return value(self, branch);
        }
        let to = self.asm.temporary();
        self.either(choice, |compiler, branch| {
            let from = value(compiler, branch);
            compiler.asm.emit(Op::Copy { to, from });
        });
        to
    }

    pub(super) fn arithmetic(&mut self, operator: Arithmetic, left: Reg, right: Reg) -> Reg {
        let operands = self.asm.value(left).zip(self.asm.value(right));
        match operands.and_then(|(left, right)| operator.apply(left, right).ok()) {
            Some(value) => self.asm.constant(value),
            None if operator == Arithmetic::Add && self.asm.value(left) == Some(0) => right,
            None => self.asm.compute(|to| Op::Arithmetic { to, operator, left, right }),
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
            None => self.asm.compute(|to| Op::Coordinate { to, from, axis }),
        }
    }

    /// A copy, if the register is one that effects change.
    pub(super) fn snapshot(&mut self, from: Reg) -> Reg {
        let is_var = (from.0 as usize) < self.puzzle.var_ranges.len();
        if is_var { self.asm.compute(|to| Op::Copy { to, from }) } else { from }
    }

    pub(super) fn number(&mut self, expr: &Expr<Number>) -> Reg {
        if let Some(number) = self.fixed(expr, |scope| scope.number(expr)) {
            return self.constant(number.map(Value::Number));
        }
        match expr.form() {
            Number::Const(_) | Number::Input(_) | Number::Side(_) => unreachable!("it is fixed"),
            Number::Local(slot) => self.local(*slot),
            Number::If(choice) => self.choose(choice, Self::number),
            Number::Entry { entry, reading } => self.entry(entry, *reading, expr),
            Number::Var(var) => Reg(*var as u32),
            Number::Binary { operator, left, right } => {
                let (left, right) = (self.number(left), self.number(right));
                self.arithmetic(*operator, left, right)
            }
            Number::Negate { number } => {
                let number = self.number(number);
                self.negated(number)
            }
            Number::Abs { number } => {
                let number = self.number(number);
                self.abs(number)
            }
            Number::Coordinate { axis, cell } => {
                let cell = self.scalar(&cell.clone().into());
                self.coordinate(cell, *axis)
            }
            Number::Component { axis, dir } => {
                let dir = self.dir(dir);
                self.coordinate(dir, *axis)
            }
            Number::ValueOf { tile } => {
                let tile = self.tile(tile);
                self.asm.compute(|to| Op::ValueOf { to, tile })
            }
            Number::Count { set } => self.count(set),
            Number::Marked { mark, cell } => {
                let cell = self.cell(cell);
                self.asm.compute(|to| Op::MarkValue { to, mark: mark.index, cell })
            }
            Number::Run { origin, dir, set } => self.run(origin, dir, set),
            Number::Fold { operator, slot, domain, body } => {
                self.fold(*operator, *slot, domain, body)
            }
            Number::Extent { axis, set } => {
                let set = self.cells(set);
                self.asm.compute(|to| Op::Extent { to, set, axis: *axis })
            }
        }
    }

    /// Compares the indices with those of each entry in turn.
    fn entry(
        &mut self,
        Entry { input, indices }: &Entry,
        reading: Reading,
        expr: &Expr<Number>,
    ) -> Reg {
        let (puzzle, to, done) = (self.puzzle, self.asm.temporary(), self.asm.label());
        let indices: Vec<_> = indices.iter().map(|index| self.number(index)).collect();
        let entries = puzzle.entries.iter().filter(|(key, _)| key.0 == *input);
        if entries.clone().nth(MAX_ENTRIES).is_some() {
            self.leave_out(&expr.span, "it looks a value up among very many");
        }
        for ((_, key), numbers) in entries.take(MAX_ENTRIES) {
            let Ok(number) = reading.of(numbers) else { continue };
            let branch = Branch { when: false, to: self.asm.label() };
            for (&left, &index) in indices.iter().zip(key) {
                let right = self.asm.constant(index);
                self.asm.emit(Op::Equal { left, right, branch });
            }
            let from = self.asm.constant(number);
            self.asm.emit(Op::Copy { to, from });
            self.asm.emit(Op::Jump(done));
            self.asm.place(branch.to);
        }
        self.asm.emit(Op::Fault);
        self.asm.place(done);
        to
    }

    /// A new register that starts at a number.
    fn counter(&mut self, start: i64) -> Reg {
        let from = self.asm.constant(start);
        self.asm.compute(|to| Op::Copy { to, from })
    }

    fn run(&mut self, origin: &Expr<OneCell>, dir: &Expr<OneDir>, set: &Expr<Cells>) -> Reg {
        let (origin, dir, length, one) =
            (self.cell(origin), self.dir(dir), self.counter(0), self.asm.constant(1));
        let first = self.locate(origin);
        let cell = self.asm.compute(|to| Op::Copy { to, from: first });
        self.repeatedly(|compiler, done| {
            compiler.contains(set, cell.into(), Branch { when: false, to: done });
            compiler.asm.emit(Op::Arithmetic {
                to: length,
                operator: Arithmetic::Add,
                left: length,
                right: one,
            });
            compiler.asm.emit(Op::Locate { to: cell, place: cell.into(), by: dir, wraps: true });
            compiler.asm.emit(Op::Equal {
                left: cell,
                right: first,
                branch: Branch { when: true, to: done },
            });
        });
        length
    }

    fn fold(
        &mut self,
        operator: Arithmetic,
        slot: Slot,
        domain: &Domain,
        body: &Expr<Number>,
    ) -> Reg {
        // If the least or the greatest is still this at the end, the engine says why.
        let unset = if operator == Arithmetic::Min { i64::MAX } else { i64::MIN };
        let result = self.counter(operator.identity().unwrap_or(unset));
        self.each(slot, domain, body.part().measure().size as usize, false, &mut |compiler| {
            let right = compiler.number(body);
            compiler.asm.emit(Op::Arithmetic { to: result, operator, left: result, right });
        });
        if operator.identity().is_none() {
            self.expect_within(result, i64::MIN + 1..=i64::MAX - 1);
        }
        result
    }

    pub(super) fn count(&mut self, set: &Expr<Cells>) -> Reg {
        if let Some(count) = set.kinds().filter(|_| self.is_wide()).and_then(|it| self.tally(it)) {
            return count;
        }
        let set = self.cells(set);
        self.size(set)
    }

    pub(super) fn size(&mut self, set: Set) -> Reg {
        match self.asm.set_value(set).map(|cells| cells.len()) {
            Some(size) => self.asm.constant(size as i64),
            None => self.asm.compute(|to| Op::Count { to, set }),
        }
    }

    /// How many cells hold these kinds, from the counts that the planes of a wide board keep.
    fn tally(&mut self, kinds: KindSet) -> Option<Reg> {
        let (changing, board) = (self.footprint.kinds(), &self.puzzle.start.board);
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

    pub(super) fn cell(&mut self, expr: &Expr<OneCell>) -> Place {
        if let Some(cell) = self.fixed(expr, |scope| scope.cell(expr)) {
            return self.constant(cell.map(Value::Cell)).into();
        }
        match expr.form() {
            OneCell::Input(_) => unreachable!("it is fixed"),
            OneCell::Local(slot) => {
                if let Binding::Cell(place) = self.locals[slot] {
                    place
                } else {
                    checked(None)
                }
            }
            OneCell::If(choice) => match self.taken(choice) {
                Some(branch) => self.cell(branch),
                None => self
                    .choose(choice, |compiler, cell| compiler.scalar(&cell.clone().into()))
                    .into(),
            },
            OneCell::At { row, col } => {
                let (rows, cols) = (self.number(row), self.number(col));
                let cell = self.asm.compute(|to| Op::Pack { to, rows, cols });
                if self.geometry.wrapping { self.settled(cell.into(), true) } else { cell }.into()
            }
            OneCell::Shift { cell, dir } => {
                let (cell, dir) = (self.cell(cell), self.dir(dir));
                self.shift(cell, dir)
            }
        }
    }

    pub(super) fn shift(&mut self, cell: Place, dir: Reg) -> Place {
        let step = self.asm.value(dir).map(|dir| cell.step + op::unpack(dir));
        if let Some(step) = step.filter(|step| step.length() < MAX_STEP) {
            return Place { step, ..cell };
        }
        self.asm.compute(|to| Op::Locate { to, place: cell, by: dir, wraps: true }).into()
    }

    /// A cell in a register of its own.
    pub(super) fn locate(&mut self, place: Place) -> Reg {
        if place.step == Dir::ZERO { place.base } else { self.settled(place, true) }
    }

    pub(super) fn settled(&mut self, place: Place, wraps: bool) -> Reg {
        let by = self.asm.constant(0);
        self.asm.compute(|to| Op::Locate { to, place, by, wraps })
    }

    /// The number of a fixed cell, which is none if it is off the board.
    pub(super) fn fixed_index(&self, place: Place) -> Option<Option<usize>> {
        let step = op::unpack(self.asm.value(place.base)?) + place.step;
        Some(self.geometry.neighbour(Cell::new(0, 0), step))
    }

    pub(super) fn dir(&mut self, expr: &Expr<OneDir>) -> Reg {
        if let Some(dir) = self.fixed(expr, |scope| scope.dir(expr)) {
            return self.constant(dir.map(Value::Dir));
        }
        match expr.form() {
            OneDir::Const(_) => unreachable!("it is fixed"),
            OneDir::Local(slot) => self.local(*slot),
            OneDir::If(choice) => self.choose(choice, Self::dir),
            OneDir::Step { rows, cols } => {
                let (rows, cols) = (self.number(rows), self.number(cols));
                self.asm.compute(|to| Op::Pack { to, rows, cols })
            }
            OneDir::Difference { to, from } => {
                let [to, from] = [to, from].map(|cell| self.scalar(&cell.clone().into()));
                self.combine(Arithmetic::Subtract, to, from)
            }
            OneDir::Sum { left, right } => {
                let (left, right) = (self.dir(left), self.dir(right));
                self.combine(Arithmetic::Add, left, right)
            }
            OneDir::Negate { dir } => {
                let dir = self.dir(dir);
                self.negated(dir)
            }
            OneDir::Scale { dir, operator, by } => {
                let (dir, by) = (self.dir(dir), self.number(by));
                self.scale(dir, *operator, by)
            }
        }
    }

    /// The sum or the difference of two cells or directions.
    pub(super) fn combine(&mut self, operator: Arithmetic, left: Reg, right: Reg) -> Reg {
        let dir = self.arithmetic(operator, left, right);
        self.settled(dir.into(), false)
    }

    pub(super) fn scale(&mut self, dir: Reg, operator: Arithmetic, by: Reg) -> Reg {
        let [rows, cols] = [Axis::Row, Axis::Col].map(|axis| {
            let part = self.coordinate(dir, axis);
            self.arithmetic(operator, part, by)
        });
        self.asm.compute(|to| Op::Pack { to, rows, cols })
    }

    pub(super) fn tile(&mut self, expr: &Expr<OneTile>) -> Reg {
        if let Some(tile) = self.fixed(expr, |scope| scope.tile(expr)) {
            return self.constant(tile.map(Value::Tile));
        }
        match expr.form() {
            OneTile::Const(_) => unreachable!("it is fixed"),
            OneTile::Local(slot) => self.local(*slot),
            OneTile::If(choice) => self.choose(choice, Self::tile),
            OneTile::At { cell } => {
                let cell = self.cell(cell);
                self.asm.compute(|to| Op::TileAt { to, cell })
            }
            OneTile::Member { kind, value } => {
                let value = self.number(value);
                self.member(*kind, value)
            }
        }
    }

    pub(super) fn member(&mut self, kind: Kind, value: Reg) -> Reg {
        let values = self.ask(|scope| scope.values(kind));
        self.expect_within(value, values.unwrap_or(RangeInclusive::new(1, 0)));
        self.asm.compute(|to| Op::Member { to, kind, value })
    }

    /// Faults unless a number is one of these.
    pub(super) fn expect_within(&mut self, number: Reg, values: RangeInclusive<i64>) {
        if self.asm.value(number).is_some_and(|it| values.contains(&it)) {
            return;
        }
        let ends = [values.start(), values.end()].map(|&end| self.asm.constant(end));
        self.only_if(
            false,
            |it, branch| it.in_range(number, ends, branch),
            |it| it.asm.emit(Op::Fault),
        );
    }
}
