//! Compiles collections of directions, tiles and numbers, and loops over any domain.

use itertools::Itertools;

use crate::engine::{Collection, Evaluator, checked};
use crate::grid::{Axis, Dir};
use crate::model::{
    Arithmetic, Cells, Dirs, Domain, Expr, Node, OneCell, Range, Slot, Tiles, Type, Value,
};
use crate::program::op::{Branch, NOTHING, Op, Place, Reg, Set};

use super::{Binding, Compiler};

/// A loop is unrolled while all the copies of its body have no more forms than this, which keeps a
/// program within the processor's caches.
const MAX_UNROLLED: usize = 20_000;
const MAX_TURNS: usize = 64;
/// A fixed direction makes every step by it free, so loops over those may take so many times more.
const DIRS_BONUS: usize = 10;
/// The most tiles that are listed.
const MAX_TILES: usize = 4096;
/// The neighbours of one cell are gone through one by one if there are no more than this.
const FEW_NEIGHBOURS: usize = 16;

/// Emits the body of a loop, whose name is bound.
pub type Body<'b, 'p> = &'b mut dyn FnMut(&mut Compiler<'p>);

impl<'p> Compiler<'p> {
    /// Registers in which each direction stands at least once, and perhaps `NOTHING`.
    pub(super) fn dirs(&mut self, expr: &Expr<Dirs>) -> Vec<Reg> {
        if let Some(dirs) = self.fixed(expr, |scope| scope.dirs(expr)) {
            return dirs
                .into_iter()
                .flatten()
                .map(|dir| self.constant(Some(Value::Dir(dir))))
                .collect();
        }
        match expr.form() {
            Dirs::Const(_) => unreachable!("it is fixed"),
            Dirs::Local(slot) => {
                if let Binding::Dirs(dirs) = &self.locals[slot] {
                    dirs.clone()
                } else {
                    checked(None)
                }
            }
            Dirs::If(choice) if let Some(branch) = self.taken(choice) => self.dirs(branch),
            Dirs::If(choice) => {
                let (holds, yes) = (self.truth(&choice.test), self.asm.constant(1));
                let mut side = |dirs, when| {
                    let dirs = self.dirs(dirs);
                    self.sifted(dirs, when, |it, _, branch| {
                        it.asm.emit(Op::Equal { left: holds, right: yes, branch })
                    })
                };
                [side(&choice.then, true), side(&choice.otherwise, false)].concat()
            }
            Dirs::Single { dir } => vec![self.dir(dir)],
            Dirs::Symmetric { dir } => {
                let dir = self.dir(dir);
                self.images(dir)
            }
            Dirs::Union { left, right } => [self.dirs(left), self.dirs(right)].concat(),
            Dirs::Intersection { left, right } | Dirs::Except { left, right } => {
                let (dirs, others) = (self.dirs(left), self.dirs(right));
                self.sifted(
                    dirs,
                    matches!(expr.form(), Dirs::Intersection { .. }),
                    |compiler, left, branch| {
                        compiler.connect(true, &others, branch, |it, &right, branch| {
                            it.asm.emit(Op::Equal { left, right, branch })
                        })
                    },
                )
            }
            Dirs::Negate { dirs } => self.each_changed(dirs, Self::negated),
            Dirs::Shift { dirs, by } => {
                let by = self.dir(by);
                self.each_changed(dirs, |compiler, dir| compiler.combine(Arithmetic::Add, dir, by))
            }
            Dirs::Scale { dirs, operator, by } => {
                let by = self.number(by);
                self.each_changed(dirs, |compiler, dir| compiler.scale(dir, *operator, by))
            }
        }
    }

    fn images(&mut self, dir: Reg) -> Vec<Reg> {
        let [a, b] = [Axis::Row, Axis::Col].map(|axis| {
            let part = self.coordinate(dir, axis);
            [part, self.negated(part)]
        });
        let pairs = a.into_iter().cartesian_product(b).flat_map(|(a, b)| [(a, b), (b, a)]);
        pairs.map(|(rows, cols)| self.asm.compute(|to| Op::Pack { to, rows, cols })).collect()
    }

    /// The directions for which a test comes out `when`, each as `change` leaves it.
    fn kept(
        &mut self,
        dirs: Vec<Reg>,
        when: bool,
        test: impl Fn(&mut Self, Reg, Branch),
        change: impl Fn(&mut Self, Reg) -> Reg,
    ) -> Vec<Reg> {
        let nothing = self.asm.constant(NOTHING);
        let keep = |dir| {
            let to = self.asm.compute(|to| Op::Copy { to, from: nothing });
            self.only_if(
                when,
                |compiler, branch| test(compiler, dir, branch),
                |compiler| {
                    let from = change(compiler, dir);
                    compiler.asm.emit(Op::Copy { to, from });
                },
            );
            to
        };
        dirs.into_iter().map(keep).collect()
    }

    fn sifted(
        &mut self,
        dirs: Vec<Reg>,
        when: bool,
        test: impl Fn(&mut Self, Reg, Branch),
    ) -> Vec<Reg> {
        self.kept(dirs, when, test, |_, dir| dir)
    }

    fn each_changed(
        &mut self,
        dirs: &Expr<Dirs>,
        change: impl Fn(&mut Self, Reg) -> Reg,
    ) -> Vec<Reg> {
        let (dirs, right) = (self.dirs(dirs), self.asm.constant(NOTHING));
        self.kept(
            dirs,
            false,
            |it, left, branch| it.asm.emit(Op::Equal { left, right, branch }),
            change,
        )
    }

    /// In order.
    pub(super) fn tiles(&mut self, expr: &Expr<Tiles>) -> Vec<Reg> {
        let Some(tiles) =
            self.known(expr, |scope| scope.tiles(expr)).filter(|it| it.len() <= MAX_TILES)
        else {
            self.leave_out(&expr.span, "these tiles are very many, or depend on the position");
            return Vec::new();
        };
        tiles.into_iter().map(|tile| self.constant(Some(Value::Tile(tile)))).collect()
    }

    pub(super) fn range(&mut self, expr: &Expr<Range>) -> [Reg; 2] {
        if let Some(range) = self.fixed(expr, |scope| scope.range(expr)) {
            let (low, high) = range.map_or((1, 0), |range| range.into_inner());
            return [low, high].map(|end| self.asm.constant(end));
        }
        match expr.form() {
            Range::Local(slot) => {
                if let Binding::Range(low, high) = self.locals[slot] {
                    [low, high]
                } else {
                    checked(None)
                }
            }
            Range::Ends { low, high } => [low, high].map(|end| {
                let end = self.number(end);
                self.snapshot(end)
            }),
            Range::If(choice) => {
                let ends = [(); 2].map(|()| self.asm.temporary());
                self.either(choice, |compiler, branch| {
                    for (to, from) in ends.into_iter().zip(compiler.range(branch)) {
                        compiler.asm.emit(Op::Copy { to, from });
                    }
                });
                ends
            }
        }
    }

    /// Runs `body`, of so many forms, for each member of a domain in order. If it `writes`, the
    /// domain is worked out before the first turn.
    pub(super) fn each(
        &mut self,
        slot: Slot,
        domain: &Domain,
        size: usize,
        writes: bool,
        body: Body<'_, 'p>,
    ) {
        self.scoped(|compiler| match compiler.few_members(domain, size) {
            Some(members) => compiler.unroll(members, |compiler, member| {
                compiler.bind_fixed(slot, member);
                body(compiler);
            }),
            None => compiler.each_at_run_time(slot, domain, size, writes, body),
        });
        self.locals.remove(&slot);
    }

    pub(super) fn can_unroll(&self, turns: usize, size: usize) -> bool {
        turns <= 1 || self.copies * turns * size <= MAX_UNROLLED
    }

    /// The members of a fixed domain, if the loop is worth unrolling.
    pub(super) fn few_members(&mut self, domain: &Domain, size: usize) -> Option<Vec<Value>> {
        (domain.ty() != Type::Sets).then_some(())?;
        let members = self.known(domain, |scope| scope.collection(domain))?;
        let members = members.iter(self.geometry).take(MAX_TURNS + 1).collect_vec();
        let size = if let Domain::Dirs(_) = domain { size / DIRS_BONUS + 1 } else { size };
        (members.len() <= MAX_TURNS && self.can_unroll(members.len(), size)).then_some(members)
    }

    pub(super) fn unroll<T>(&mut self, members: Vec<T>, mut body: impl FnMut(&mut Self, T)) {
        let outer = self.copies;
        self.copies *= members.len();
        for member in members {
            if !self.is_stopped() {
                self.scoped(|compiler| body(compiler, member));
            }
        }
        self.copies = outer;
    }

    fn each_at_run_time(
        &mut self,
        slot: Slot,
        domain: &Domain,
        size: usize,
        writes: bool,
        body: Body<'_, 'p>,
    ) {
        let mut turn = |compiler: &mut Self, binding| {
            compiler.locals.insert(slot, binding);
            compiler.scoped(&mut *body);
        };
        match domain {
            Domain::Cells(set) => {
                self.each_cell(set, size, writes, &mut |it, cell| turn(it, Binding::Cell(cell)))
            }
            Domain::Range(range) => {
                let ends = self.range(range);
                self.count_through(ends, |compiler, number| {
                    turn(compiler, Binding::Scalar(number))
                });
            }
            Domain::Dirs(dirs) => {
                let (dirs, least) = (self.dirs(dirs).into(), self.asm.constant(i64::MIN));
                let to = self.asm.compute(|to| Op::Copy { to, from: least });
                self.repeatedly(|compiler, done| {
                    compiler.asm.emit(Op::NextDir { to, dirs, done });
                    turn(compiler, Binding::Scalar(to));
                });
            }
            Domain::Sets(sets) => match self.known(sets, |scope| scope.sets(sets)) {
                Some(sets) if self.can_unroll(sets.len(), size) => {
                    self.unroll(sets, |compiler, set| {
                        compiler.frame.bind_collection(slot, Collection::Cells(set));
                        body(compiler);
                    })
                }
                _ => self.leave_out(&sets.span, "it goes through sets that change, or very many"),
            },
            Domain::Tiles(tiles) => {
                let tiles = self.tiles(tiles);
                let (ends, to) = (
                    [1, tiles.len() as i64].map(|end| self.asm.constant(end)),
                    self.asm.temporary(),
                );
                self.count_through(ends, |compiler, place| {
                    compiler.asm.emit(Op::Pick { to, options: tiles.into(), place });
                    turn(compiler, Binding::Scalar(to));
                });
            }
        }
    }

    /// A loop that `body` leaves by the label that it is given.
    pub(super) fn repeatedly(&mut self, body: impl FnOnce(&mut Self, super::Label)) {
        let (again, done) = (self.asm.here(), self.asm.label());
        self.scoped(|compiler| body(compiler, done));
        self.asm.emit(Op::Loop(again));
        self.asm.place(done);
    }

    pub(super) fn count_through(
        &mut self,
        [low, high]: [Reg; 2],
        body: impl FnOnce(&mut Self, Reg),
    ) {
        let (number, one) =
            (self.asm.compute(|to| Op::Copy { to, from: low }), self.asm.constant(1));
        self.repeatedly(|compiler, done| {
            compiler.asm.emit(Op::Less {
                left: high,
                right: number,
                branch: Branch { when: true, to: done },
            });
            body(compiler, number);
            compiler.asm.emit(Op::Arithmetic {
                to: number,
                operator: Arithmetic::Add,
                left: number,
                right: one,
            });
        });
    }

    fn each_cell(
        &mut self,
        set: &Expr<Cells>,
        size: usize,
        writes: bool,
        body: &mut dyn FnMut(&mut Self, Place),
    ) {
        if let Cells::Landings(piece) = set.form() {
            return self.each_landing(piece, body);
        }
        let mut factors = set.factors();
        let near =
            factors.iter().enumerate().find_map(|(place, it)| Some((place, self.neighbours(it)?)));
        let is_usable =
            |steps: &[Dir]| steps.len() == 1 || !writes && self.can_unroll(steps.len(), size);
        let near = near.filter(|(_, (_, steps))| is_usable(steps));
        let first = near.as_ref().map(|near| near.0);
        let Some((place, (origin, steps))) = near.filter(|_| {
            !(0..factors.len()).any(|it| Some(it) != first && self.may_fail(factors[it].part()))
        }) else {
            let set = self.cells(set);
            let set = if writes { self.snapshot_set(set) } else { set };
            return self.scan(|_| set, body);
        };
        let origin = self.cell(origin);
        let is_itself = factors.remove(place).single().is_some();
        let visit = |compiler: &mut Self, step| {
            let step = compiler.constant(Some(Value::Dir(step)));
            let cell = compiler.shift(origin, step);
            let is_member = |compiler: &mut Self, branch| match factors.is_empty() {
                true => compiler.is_in(compiler.board, cell, branch),
                false => compiler.connect(false, &factors, branch, |it, set, branch| {
                    it.contains(set, cell, branch)
                }),
            };
            compiler.only_if(true, is_member, |compiler| body(compiler, cell));
        };
        let has_origin = |it: &mut Self, branch| {
            if is_itself { it.asm.decide(true, branch) } else { it.is_in(it.board, origin, branch) }
        };
        self.only_if(true, has_origin, |compiler| compiler.unroll(steps, visit));
    }

    /// A cell and a few steps from it, in reading order, if that is what a set is.
    fn neighbours<'e>(&mut self, set: &'e Expr<Cells>) -> Option<(&'e Expr<OneCell>, Vec<Dir>)> {
        let Cells::Spread { set, dirs } = set.form() else {
            return Some((set.single()?, vec![Dir::ZERO]));
        };
        let (origin, dirs) = (set.single()?, self.known(dirs, |scope| scope.dirs(dirs))?);
        let most = if self.geometry.wrapping { 1 } else { FEW_NEIGHBOURS };
        (dirs.len() <= most).then(|| (origin, dirs.into_vec()))
    }

    /// Goes through a set in reading order. `set` gives it anew for each turn.
    pub(super) fn scan(
        &mut self,
        set: impl FnOnce(&mut Self) -> Set,
        body: impl FnOnce(&mut Self, Place),
    ) {
        let zero = self.asm.constant(0);
        let cursor = self.asm.compute(|to| Op::Copy { to, from: zero });
        self.repeatedly(|compiler, done| {
            let set = set(compiler);
            let cell = compiler.asm.compute(|to| Op::NextCell { to, cursor, set, done });
            body(compiler, cell.into());
        });
    }
}
