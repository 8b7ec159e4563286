//! Compiles conditions to branches, and whether one cell is in a set.

use crate::engine::{Evaluator, checked};
use crate::grid::{CellSet, Dir};
use crate::model::{
    Arithmetic, Cells, Choice, Condition, Dirs, Domain, Expr, Node, Scalar, Slot, Type, Typed,
    Value,
};
use crate::program::op::{Branch, Op, Place, Reg, Set};

use super::Compiler;

/// A cell's neighbours are tested one by one if there are no more than this.
const FEW_NEIGHBOURS: usize = 8;

impl Compiler<'_> {
    /// Runs `then` if a test comes out `when`.
    pub(super) fn only_if(
        &mut self,
        when: bool,
        test: impl FnOnce(&mut Self, Branch),
        then: impl FnOnce(&mut Self),
    ) {
        let past = self.asm.label();
        self.scoped(|compiler| test(compiler, Branch { when: !when, to: past }));
        then(self);
        self.asm.place(past);
    }

    /// The branch that an `if` always takes.
    pub(super) fn taken<'e, F>(&mut self, choice: &'e Choice<F>) -> Option<&'e Expr<F>> {
        self.known(&choice.test, |scope| scope.branch(choice))
    }

    /// Runs `inside` on whichever branch an `if` takes.
    pub(super) fn either<F>(
        &mut self,
        choice: &Choice<F>,
        mut inside: impl FnMut(&mut Self, &Expr<F>),
    ) {
        self.if_else(&choice.test, |compiler, holds| {
            inside(compiler, if holds { &choice.then } else { &choice.otherwise })
        })
    }

    pub(super) fn if_else(
        &mut self,
        test: &Expr<Condition>,
        mut inside: impl FnMut(&mut Self, bool),
    ) {
        if let Some(holds) = self.known(test, |scope| scope.truth(test)) {
            return self.scoped(|compiler| inside(compiler, holds));
        }
        let end = self.asm.label();
        self.only_if(
            true,
            |compiler, branch| compiler.branch(test, branch),
            |compiler| {
                compiler.scoped(|compiler| inside(compiler, true));
                compiler.asm.emit(Op::Jump(end));
            },
        );
        self.scoped(|compiler| inside(compiler, false));
        self.asm.place(end);
    }

    /// A test that is `decisive` as soon as one of its parts is: true for "or", false for "and".
    pub(super) fn connect<T>(
        &mut self,
        decisive: bool,
        parts: impl IntoIterator<Item = T>,
        branch: Branch,
        mut test: impl FnMut(&mut Self, T, Branch),
    ) {
        let early = if branch.when == decisive { branch.to } else { self.asm.label() };
        let mut parts = parts.into_iter().peekable();
        if parts.peek().is_none() {
            self.asm.decide(!decisive, branch);
        }
        while let Some(part) = parts.next() {
            let own =
                if parts.peek().is_some() { Branch { when: decisive, to: early } } else { branch };
            self.scoped(|compiler| test(compiler, part, own));
        }
        if branch.when != decisive {
            self.asm.place(early);
        }
    }

    /// 1 if a test holds, and otherwise 0.
    fn as_number(&mut self, test: impl FnOnce(&mut Self, Branch)) -> Reg {
        let [no, yes] = [0, 1].map(|number| self.asm.constant(number));
        let to = self.asm.compute(|to| Op::Copy { to, from: no });
        self.only_if(true, test, |compiler| compiler.asm.emit(Op::Copy { to, from: yes }));
        to
    }

    pub(super) fn truth(&mut self, condition: &Expr<Condition>) -> Reg {
        self.each_is(std::slice::from_ref(condition), true)
    }

    /// Whether each of some conditions is as `wanted`.
    pub(super) fn each_is(&mut self, conditions: &[Expr<Condition>], wanted: bool) -> Reg {
        self.as_number(|compiler, branch| {
            compiler.connect(false, conditions, branch, |compiler, condition, own| {
                compiler.branch(condition, if wanted { own } else { own.negated() })
            })
        })
    }

    pub(super) fn branch(&mut self, expr: &Expr<Condition>, branch: Branch) {
        if let Some(holds) = self.fixed(expr, |scope| scope.truth(expr)) {
            return self.asm.decide(holds == Some(true), branch);
        }
        match expr.form() {
            Condition::Const(holds) => self.asm.decide(*holds, branch),
            Condition::Local(slot) => {
                let (left, right) = (self.local(*slot), self.asm.constant(1));
                self.asm.emit(Op::Equal { left, right, branch });
            }
            Condition::If(choice) => {
                self.either(choice, |compiler, it| compiler.branch(it, branch))
            }
            Condition::Not { condition } => self.branch(condition, branch.negated()),
            Condition::And { left, right } => {
                self.connect(false, [left, right], branch, Self::branch)
            }
            Condition::Or { left, right } => {
                self.connect(true, [left, right], branch, Self::branch)
            }
            Condition::Less { left, right } => {
                let (left, right) = (self.number(left), self.number(right));
                self.asm.emit(Op::Less { left, right, branch });
            }
            Condition::Equal { left: Scalar::Cell(left), right: Scalar::Cell(right) } => {
                let (left, right) = (self.cell(left), self.cell(right));
                self.is_same(left, right, branch);
            }
            Condition::Equal { left, right } => {
                let (left, right) = (self.scalar(left), self.scalar(right));
                self.asm.emit(Op::Equal { left, right, branch });
            }
            Condition::KindIn { tile, kinds } => {
                let code = self.tile(tile);
                self.asm.emit(Op::IsCode { code, codes: self.coding.of_kinds(*kinds), branch });
            }
            Condition::Is { value, domain } => self.is(value, domain, branch),
            Condition::Some { set } => {
                let set = self.cells(set);
                self.is_empty(set, branch.negated());
            }
            Condition::All { slot, domain, body } => self.all(*slot, domain, body, branch),
            Condition::Connected { start, end, through, dirs } => {
                let [start, end, through] = [start, end, through].map(|set| self.cells(set));
                let through = self.or(through, end);
                let reached = self.flood(start, through, dirs);
                let met = self.and(reached, end);
                self.is_empty(met, branch.negated());
            }
            Condition::Matches { grid } => {
                let wrong = self.mismatches(*grid, expr);
                self.is_empty(wrong, branch);
            }
            Condition::Distinct { set } => {
                let set = self.cells(set);
                self.is_distinct(set, branch)
            }
            Condition::OnePiece { set, dirs } => {
                let set = self.cells(set);
                self.is_one_piece(set, dirs, branch)
            }
            Condition::SameList { .. } => self.leave_out(&expr.span, "it compares lists"),
        }
    }

    fn is_distinct(&mut self, set: Set, branch: Branch) {
        self.unless_broken(branch, |compiler, broken| {
            compiler.scan(
                |_| set,
                |compiler, cell| {
                    let tile = compiler.asm.compute(|to| Op::TileAt { to, cell });
                    let alike = compiler.holding(tile, set);
                    let (left, right) = (compiler.asm.constant(1), compiler.size(alike));
                    compiler.asm.emit(Op::Less { left, right, branch: broken.negated() });
                },
            )
        })
    }

    fn is_one_piece(&mut self, set: Set, dirs: &Expr<Dirs>, branch: Branch) {
        self.unless_broken(branch, |compiler, broken| {
            let done = compiler.asm.label();
            compiler.scan(
                |_| set,
                |compiler, first| {
                    let seed = compiler.single(first);
                    let piece = compiler.flood(seed, set, dirs);
                    let rest = compiler.and_not(set, piece);
                    compiler.is_empty(rest, broken);
                    compiler.asm.emit(Op::Jump(done));
                },
            );
            compiler.asm.place(done);
        })
    }

    /// A condition that holds unless one of the tests of `body` fails, and takes the branch given.
    fn unless_broken(&mut self, branch: Branch, body: impl FnOnce(&mut Self, Branch)) {
        let failed = if branch.when { self.asm.label() } else { branch.to };
        body(self, Branch { when: false, to: failed });
        if branch.when {
            self.asm.emit(Op::Jump(branch.to));
            self.asm.place(failed);
        }
    }

    pub(super) fn is_empty(&mut self, set: Set, branch: Branch) {
        match self.asm.set_value(set).map(CellSet::is_empty) {
            Some(is_empty) => self.asm.decide(is_empty, branch),
            None => self.asm.emit(Op::IsEmpty { set, branch }),
        }
    }

    pub(super) fn is_same(&mut self, a: Place, b: Place, branch: Branch) {
        if a.base == b.base {
            return self.asm.decide(self.geometry.shortest(a.step - b.step) == Dir::ZERO, branch);
        }
        let (left, right) = (self.locate(a), self.locate(b));
        self.asm.emit(Op::Equal { left, right, branch });
    }

    pub(super) fn in_range(&mut self, value: Reg, [low, high]: [Reg; 2], branch: Branch) {
        self.connect(
            true,
            [(value, low), (high, value)],
            branch.negated(),
            |compiler, (left, right), branch| compiler.asm.emit(Op::Less { left, right, branch }),
        )
    }

    fn is(&mut self, value: &Scalar, domain: &Domain, branch: Branch) {
        let members = match domain {
            Domain::Cells(set) => {
                let cell = self.cell(checked(Typed::of(value.part())));
                return self.contains(set, cell, branch);
            }
            Domain::Range(range) => {
                let (value, ends) = (self.scalar(value), self.range(range));
                return self.in_range(value, ends, branch);
            }
            Domain::Dirs(dirs) => self.dirs(dirs),
            Domain::Tiles(tiles) => self.tiles(tiles),
            Domain::Sets(_) => checked(None),
        };
        let left = self.scalar(value);
        self.connect(true, members, branch, |compiler, right, branch| {
            compiler.asm.emit(Op::Equal { left, right, branch })
        })
    }

    fn all(&mut self, slot: Slot, domain: &Domain, body: &Expr<Condition>, branch: Branch) {
        let size = body.part().measure().size as usize;
        self.unless_broken(branch, |compiler, broken| {
            compiler.each(slot, domain, size, false, &mut |it| it.branch(body, broken))
        })
    }

    /// The cells whose tiles are not as in a grid.
    fn mismatches(&mut self, grid: usize, expr: &Expr<Condition>) -> Set {
        let contents = self.grid_cells(&expr.span, |puzzle, index| {
            Some(puzzle.grids[grid].as_ref()?[index].into())
        });
        let none = self.and_not(self.board, self.board);
        let wrong = self.asm.compute_set(|to| Op::CopySet { to, from: none });
        for (tile, cells) in contents {
            self.scoped(|compiler| {
                let right = compiler.holding(tile, cells);
                let right = compiler.and_not(cells, right);
                compiler.asm.emit(Op::Or { to: wrong, left: wrong, right });
            });
        }
        wrong
    }

    /// Roughly how many things must change for these conditions to be as `wanted`.
    pub(super) fn shortfalls<'e>(
        &mut self,
        conditions: impl IntoIterator<Item = &'e Expr<Condition>>,
        wanted: bool,
    ) -> Reg {
        conditions.into_iter().fold(self.asm.constant(0), |sum, condition| {
            let own = self.shortfall(condition, wanted);
            self.arithmetic(Arithmetic::Add, sum, own)
        })
    }

    fn shortfall(&mut self, condition: &Expr<Condition>, wanted: bool) -> Reg {
        match (condition.form(), wanted) {
            (Condition::Not { condition }, _) => self.shortfall(condition, !wanted),
            (Condition::And { left, right }, true) | (Condition::Or { left, right }, false) => {
                self.shortfalls([left, right], wanted)
            }
            (Condition::Some { set }, false) => self.count(set),
            (Condition::Equal { left: Scalar::Number(a), right: Scalar::Number(b) }, true) => {
                let (a, b) = (self.number(a), self.number(b));
                let gap = self.arithmetic(Arithmetic::Subtract, a, b);
                self.abs(gap)
            }
            (Condition::Matches { grid }, true) => {
                let wrong = self.mismatches(*grid, condition);
                self.size(wrong)
            }
            _ => self.each_is(std::slice::from_ref(condition), !wanted),
        }
    }

    pub(super) fn contains(&mut self, set: &Expr<Cells>, cell: Place, branch: Branch) {
        if self.may_fail(set.part()) {
            // As for the engine, nothing is evaluated for a cell off the board.
            return self.on_board_and(cell, branch, |compiler, branch| {
                compiler.in_whole(set, cell, branch)
            });
        }
        self.test(set, cell, branch);
    }

    pub(super) fn is_in(&mut self, set: Set, cell: Place, branch: Branch) {
        match self.asm.set_value(set).zip(self.fixed_index(cell)) {
            Some((cells, index)) => {
                self.asm.decide(index.is_some_and(|it| cells.contains(it)), branch)
            }
            None => self.asm.emit(Op::Contains { cell, set, branch }),
        }
    }

    fn in_whole(&mut self, set: &Expr<Cells>, cell: Place, branch: Branch) {
        let within =
            if self.is_wide() && !self.is_fixed(set) { self.single(cell) } else { self.board };
        let set = self.cells_within(set, within);
        self.is_in(set, cell, branch);
    }

    fn on_board_and(
        &mut self,
        cell: Place,
        branch: Branch,
        mut test: impl FnMut(&mut Self, Branch),
    ) {
        self.connect(false, [true, false], branch, |compiler, is_first, branch| {
            if is_first {
                compiler.is_in(compiler.board, cell, branch)
            } else {
                test(compiler, branch)
            }
        })
    }

    /// Tests one cell by itself, where the set's form allows that.
    fn test(&mut self, set: &Expr<Cells>, cell: Place, branch: Branch) {
        let test = |compiler: &mut Self, set, branch| compiler.test(set, cell, branch);
        match set.form() {
            _ if self.is_fixed(set) => self.in_whole(set, cell, branch),
            Cells::Kinds(kinds) => {
                self.asm.emit(Op::Holds { cell, codes: self.coding.of_kinds(*kinds), branch })
            }
            Cells::If(choice) => {
                self.either(choice, |compiler, set| compiler.test(set, cell, branch))
            }
            Cells::Union { left, right } => self.connect(true, [left, right], branch, test),
            Cells::Intersection { left, right } => self.connect(false, [left, right], branch, test),
            Cells::Complement { set } => {
                self.on_board_and(cell, branch, |it, own| it.test(set, cell, own.negated()))
            }
            Cells::Leaders => self.asm.emit(Op::Leads { cell, branch }),
            Cells::Single { cell: only } => self.on_board_and(cell, branch, |compiler, branch| {
                let only = compiler.cell(only);
                compiler.is_same(cell, only, branch);
            }),
            Cells::Holding { tile } => self.on_board_and(cell, branch, |compiler, branch| {
                let (left, right) =
                    (compiler.tile(tile), compiler.asm.compute(|to| Op::TileAt { to, cell }));
                compiler.asm.emit(Op::Equal { left, right, branch });
            }),
            Cells::Line { axis, number } => self.on_board_and(cell, branch, |compiler, branch| {
                let (left, cell) = (compiler.number(number), compiler.locate(cell));
                let right = compiler.coordinate(cell, *axis);
                compiler.asm.emit(Op::Equal { left, right, branch });
            }),
            Cells::Spread { set, dirs }
                if !set.part().any(&|it| it.ty() == Type::Dirs)
                    && let Some(dirs) = self.known(dirs, |scope| scope.dirs(dirs))
                    && dirs.len() <= FEW_NEIGHBOURS =>
            {
                self.on_board_and(cell, branch, |compiler, branch| {
                    compiler.connect(true, &dirs, branch, |compiler, &dir, branch| {
                        let back = compiler.constant(Some(Value::Dir(-dir)));
                        let source = compiler.shift(cell, back);
                        compiler.test(set, source, branch);
                    })
                })
            }
            Cells::Marked { mark, value } => self.is_marked(*mark, value, cell, branch),
            Cells::Local(_) | Cells::Mark(_) => {
                let set = self.cells(set);
                self.is_in(set, cell, branch);
            }
            Cells::Spread { .. }
            | Cells::Ray { .. }
            | Cells::Between { .. }
            | Cells::Region { .. }
            | Cells::Reach { .. }
            | Cells::Body { .. }
            | Cells::Landings(_) => self.in_whole(set, cell, branch),
        }
    }
}
