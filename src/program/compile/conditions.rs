//! Compiles conditions to branches, and whether one cell is in a set.

use crate::grid::{CellSet, Dir};
use crate::ir::{Choice, Expr, Loop, Op, mistyped};
use crate::model::{Arithmetic, Type, Value};
use crate::program::op::{Branch, Instr, Place, Reg, Set};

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
    pub(super) fn taken<'e>(&mut self, choice: &'e Choice) -> Option<&'e Expr> {
        Some(if self.fixed.holds(&choice.test)? { &choice.then } else { &choice.otherwise })
    }

    /// Runs `inside` on whichever branch an `if` takes.
    pub(super) fn either(&mut self, choice: &Choice, mut inside: impl FnMut(&mut Self, &Expr)) {
        self.if_else(&choice.test, |compiler, holds| {
            inside(compiler, if holds { &choice.then } else { &choice.otherwise })
        })
    }

    pub(super) fn if_else(&mut self, test: &Expr, mut inside: impl FnMut(&mut Self, bool)) {
        if let Some(holds) = self.fixed.holds(test) {
            return self.scoped(|compiler| inside(compiler, holds));
        }
        let end = self.asm.label();
        self.only_if(
            true,
            |compiler, branch| compiler.branch(test, branch),
            |compiler| {
                compiler.scoped(|compiler| inside(compiler, true));
                compiler.asm.emit(Instr::Jump(end));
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
        let to = self.asm.compute(|to| Instr::Copy { to, from: no });
        self.only_if(true, test, |compiler| compiler.asm.emit(Instr::Copy { to, from: yes }));
        to
    }

    /// Whether each of some conditions is as `wanted`.
    pub(super) fn each_is(&mut self, conditions: &[Expr], wanted: bool) -> Reg {
        self.as_number(|compiler, branch| {
            compiler.connect(false, conditions, branch, |compiler, condition, own| {
                compiler.branch(condition, if wanted { own } else { own.negated() })
            })
        })
    }

    pub(super) fn branch(&mut self, expr: &Expr, branch: Branch) {
        if let Some(holds) = self.fixed.holds(expr) {
            return self.asm.decide(holds, branch);
        }
        match expr.op() {
            Op::Local(..) | Op::Fault(_) => {
                let (left, right) = (self.scalar(expr), self.asm.constant(1));
                self.asm.emit(Instr::Equal { left, right, branch });
            }
            Op::If(choice) => self.either(choice, |compiler, it| compiler.branch(it, branch)),
            Op::Not(condition) => self.branch(condition, branch.negated()),
            Op::And(left, right) => self.connect(false, [left, right], branch, Self::branch),
            Op::Less(left, right) => {
                let (left, right) = (self.scalar(left), self.scalar(right));
                self.asm.emit(Instr::Less { left, right, branch });
            }
            Op::Equal(left, right) => self.is_equal(left, right, expr, branch),
            Op::KindIn { tile, kinds } => {
                let code = self.scalar(tile);
                self.asm.emit(Instr::IsCode { code, codes: self.coding.of_kinds(*kinds), branch });
            }
            Op::Is { value, domain } => self.is(value, domain, branch),
            Op::Some(set) => {
                let set = self.cells(set);
                self.is_empty(set, branch.negated());
            }
            Op::All(Loop { slot, domain, body }) => {
                self.unless_broken(branch, |compiler, broken| {
                    compiler
                        .each(*slot, domain, body.size(), false, &mut |it| it.branch(body, broken))
                })
            }
            Op::Matches { grid } => {
                let wrong = self.mismatches(*grid, expr);
                self.is_empty(wrong, branch);
            }
            Op::Distinct(set) => {
                let set = self.cells(set);
                self.is_distinct(set, branch)
            }
            Op::JoinedEdges(_) => {
                self.leave_out(expr.span(), "it asks whether edges are connected")
            }
            Op::OnePiece { set, dirs } => {
                let set = self.cells(set);
                self.is_one_piece(set, dirs, branch)
            }
            _ => mistyped(expr),
        }
    }

    fn is_equal(&mut self, left: &Expr, right: &Expr, whole: &Expr, branch: Branch) {
        match left.ty() {
            Type::List => self.leave_out(whole.span(), "it compares lists"),
            Type::Cell => {
                let (left, right) = (self.cell(left), self.cell(right));
                self.is_same(left, right, branch);
            }
            _ => {
                let (left, right) = (self.scalar(left), self.scalar(right));
                self.asm.emit(Instr::Equal { left, right, branch });
            }
        }
    }

    fn is_distinct(&mut self, set: Set, branch: Branch) {
        self.unless_broken(branch, |compiler, broken| {
            compiler.scan(
                |_| set,
                |compiler, cell| {
                    let tile = compiler.asm.compute(|to| Instr::TileAt { to, cell });
                    let alike = compiler.holding(tile, set);
                    let (left, right) = (compiler.asm.constant(1), compiler.size(alike));
                    compiler.asm.emit(Instr::Less { left, right, branch: broken.negated() });
                },
            )
        })
    }

    fn is_one_piece(&mut self, set: Set, dirs: &Expr, branch: Branch) {
        self.unless_broken(branch, |compiler, broken| {
            let done = compiler.asm.label();
            compiler.scan(
                |_| set,
                |compiler, first| {
                    let seed = compiler.single(first);
                    let piece = compiler.flood(seed, set, dirs);
                    let rest = compiler.and_not(set, piece);
                    compiler.is_empty(rest, broken);
                    compiler.asm.emit(Instr::Jump(done));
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
            self.asm.emit(Instr::Jump(branch.to));
            self.asm.place(failed);
        }
    }

    pub(super) fn is_empty(&mut self, set: Set, branch: Branch) {
        match self.asm.set_value(set).map(CellSet::is_empty) {
            Some(is_empty) => self.asm.decide(is_empty, branch),
            None => self.asm.emit(Instr::IsEmpty { set, branch }),
        }
    }

    pub(super) fn is_same(&mut self, a: Place, b: Place, branch: Branch) {
        if a.base == b.base {
            return self.asm.decide(self.geometry.shortest(a.step - b.step) == Dir::ZERO, branch);
        }
        let (left, right) = (self.locate(a), self.locate(b));
        self.asm.emit(Instr::Equal { left, right, branch });
    }

    fn is(&mut self, value: &Expr, domain: &Expr, branch: Branch) {
        if domain.ty() == Type::Cells {
            let cell = self.cell(value);
            return self.contains(domain, cell, branch);
        }
        let value = self.scalar(value);
        if let Op::Range { low, high } = domain.op() {
            let beyond = [(value, self.scalar(low)), (self.scalar(high), value)];
            return self.connect(
                true,
                beyond,
                branch.negated(),
                |compiler, (left, right), branch| {
                    compiler.asm.emit(Instr::Less { left, right, branch })
                },
            );
        }
        let members = self.values(domain);
        self.connect(true, members, branch, |compiler, right, branch| {
            compiler.asm.emit(Instr::Equal { left: value, right, branch })
        })
    }

    /// The cells whose tiles are not as in a grid.
    fn mismatches(&mut self, grid: usize, expr: &Expr) -> Set {
        let contents = self.grid_cells(expr.span(), |puzzle, index| {
            Some(puzzle.grids[grid].as_ref()?[index].into())
        });
        let none = self.and_not(self.board, self.board);
        let wrong = self.asm.compute_set(|to| Instr::CopySet { to, from: none });
        for (tile, cells) in contents {
            self.scoped(|compiler| {
                let right = compiler.holding(tile, cells);
                let right = compiler.and_not(cells, right);
                compiler.asm.emit(Instr::Or { to: wrong, left: wrong, right });
            });
        }
        wrong
    }

    /// Roughly how many things must change for these conditions to be as `wanted`.
    pub(super) fn shortfalls<'e>(
        &mut self,
        conditions: impl IntoIterator<Item = &'e Expr>,
        wanted: bool,
    ) -> Reg {
        conditions.into_iter().fold(self.asm.constant(0), |sum, condition| {
            let own = self.shortfall(condition, wanted);
            self.arithmetic(Arithmetic::Add, sum, own)
        })
    }

    fn shortfall(&mut self, condition: &Expr, wanted: bool) -> Reg {
        match (condition.op(), wanted) {
            (Op::Not(condition), _) => self.shortfall(condition, !wanted),
            (Op::And(left, right), true) => self.shortfalls([left, right], wanted),
            (Op::Some(set), false) => self.count(set),
            (Op::Equal(a, b), true) if a.ty() == Type::Number => {
                let (a, b) = (self.scalar(a), self.scalar(b));
                let gap = self.arithmetic(Arithmetic::Subtract, a, b);
                self.abs(gap)
            }
            (Op::Matches { grid }, true) => {
                let wrong = self.mismatches(*grid, condition);
                self.size(wrong)
            }
            _ => self.each_is(std::slice::from_ref(condition), !wanted),
        }
    }

    pub(super) fn contains(&mut self, set: &Expr, cell: Place, branch: Branch) {
        if self.fixed.may_fail(set) {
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
            None => self.asm.emit(Instr::Contains { cell, set, branch }),
        }
    }

    fn in_whole(&mut self, set: &Expr, cell: Place, branch: Branch) {
        let within = if self.is_wide() && !self.fixed.is_fixed(set) {
            self.single(cell)
        } else {
            self.board
        };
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
    fn test(&mut self, set: &Expr, cell: Place, branch: Branch) {
        let test = |compiler: &mut Self, set, branch| compiler.test(set, cell, branch);
        match set.op() {
            _ if self.fixed.is_fixed(set) => self.in_whole(set, cell, branch),
            Op::Kinds(kinds) => {
                self.asm.emit(Instr::Holds { cell, codes: self.coding.of_kinds(*kinds), branch })
            }
            Op::If(choice) => self.either(choice, |compiler, set| compiler.test(set, cell, branch)),
            Op::Union(left, right) => self.connect(true, [left, right], branch, test),
            Op::Intersection(left, right) => self.connect(false, [left, right], branch, test),
            Op::Complement(set) => {
                self.on_board_and(cell, branch, |it, own| it.test(set, cell, own.negated()))
            }
            Op::Leaders => self.asm.emit(Instr::Leads { cell, branch }),
            Op::Single(only) => self.on_board_and(cell, branch, |compiler, branch| {
                let only = compiler.cell(only);
                compiler.is_same(cell, only, branch);
            }),
            Op::Holding(tile) => self.on_board_and(cell, branch, |compiler, branch| {
                let (left, right) =
                    (compiler.scalar(tile), compiler.asm.compute(|to| Instr::TileAt { to, cell }));
                compiler.asm.emit(Instr::Equal { left, right, branch });
            }),
            Op::Line { axis, number } => self.on_board_and(cell, branch, |compiler, branch| {
                let (left, cell) = (compiler.scalar(number), compiler.locate(cell));
                let right = compiler.coordinate(cell, *axis);
                compiler.asm.emit(Instr::Equal { left, right, branch });
            }),
            Op::Spread { set, dirs }
                if !set.any(&|it| it.ty() == Type::Dirs)
                    && let Some(dirs) = self.fixed.dir_list(dirs)
                    && dirs.len() <= FEW_NEIGHBOURS =>
            {
                self.on_board_and(cell, branch, |compiler, branch| {
                    compiler.connect(true, &dirs, branch, |compiler, &dir, branch| {
                        let back = compiler.constant(Value::Dir(-dir));
                        let source = compiler.shift(cell, back);
                        compiler.test(set, source, branch);
                    })
                })
            }
            Op::Marked { mark, value: Some(value) } => self.is_marked(*mark, value, cell, branch),
            Op::Local(..) | Op::Marked { .. } => {
                let set = self.cells(set);
                self.is_in(set, cell, branch);
            }
            _ => self.in_whole(set, cell, branch),
        }
    }
}
