//! Compiles lists of directions and tiles, and loops over any domain.

use std::rc::Rc;

use crate::engine::Collection;
use crate::grid::Dir;
use crate::ir::{Expr, Op};
use crate::model::{Arithmetic, Slot, Type, Value};
use crate::program::op::{Branch, Instr, NOTHING, Place, Reg, Set};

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
    /// Registers in which each direction or tile of a list stands at least once, and perhaps `NOTHING`.
    pub(super) fn values(&mut self, list: &Expr) -> Vec<Reg> {
        match (self.fixed.collection(list).as_deref(), list.op()) {
            (Some(Collection::Values(values)), _)
                if list.ty() == Type::Dirs || values.len() <= MAX_TILES =>
            {
                values.iter().map(|&value| self.constant(value)).collect()
            }
            (_, Op::GuardedList(Type::Dirs, items)) => {
                items.iter().map(|(guard, dir)| self.guarded(guard, dir)).collect()
            }
            _ => {
                self.leave_out(list.span(), "these tiles are very many, or depend on the position");
                Vec::new()
            }
        }
    }

    fn guarded(&mut self, guard: &Expr, value: &Expr) -> Reg {
        if self.fixed.holds(guard) == Some(true) {
            return self.scalar(value);
        }
        let from = self.asm.constant(NOTHING);
        let to = self.asm.compute(|to| Instr::Copy { to, from });
        self.only_if(
            true,
            |compiler, branch| compiler.branch(guard, branch),
            |compiler| {
                let from = compiler.scalar(value);
                compiler.asm.emit(Instr::Copy { to, from });
            },
        );
        to
    }

    /// Runs `body`, of so many forms, for each member of a domain in order. If it `writes`, the
    /// domain is worked out before the first turn.
    pub(super) fn each(
        &mut self,
        slot: Slot,
        domain: &Expr,
        size: usize,
        writes: bool,
        body: Body<'_, 'p>,
    ) {
        self.scoped(|compiler| match compiler.few_members(domain, size) {
            Some(members) => {
                compiler.locals.remove(&slot);
                compiler.unroll(members.iter(compiler.geometry).collect(), |compiler, member| {
                    compiler.fixed.bind_member(slot, &members, member);
                    body(compiler);
                })
            }
            None => compiler.each_at_run_time(slot, domain, size, writes, body),
        });
        self.locals.remove(&slot);
        self.fixed.unbind(slot);
    }

    pub(super) fn can_unroll(&self, turns: usize, size: usize) -> bool {
        turns <= 1 || self.copies * turns * size <= MAX_UNROLLED
    }

    /// The members of a fixed domain, if the loop is worth unrolling. Sets cannot be gone through otherwise.
    pub(super) fn few_members(&mut self, domain: &Expr, size: usize) -> Option<Rc<Collection>> {
        let members = self.fixed.collection(domain)?;
        let (most, size) = match domain.ty() {
            Type::Sets => (MAX_UNROLLED, size),
            Type::Dirs => (MAX_TURNS, size / DIRS_BONUS + 1),
            _ => (MAX_TURNS, size),
        };
        let turns = members.iter(self.geometry).take(most + 1).count();
        (turns <= most && self.can_unroll(turns, size)).then_some(members)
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
        domain: &Expr,
        size: usize,
        writes: bool,
        body: Body<'_, 'p>,
    ) {
        let mut turn = |compiler: &mut Self, binding| {
            compiler.bind(slot, binding);
            compiler.scoped(&mut *body);
        };
        match (domain.op(), domain.ty()) {
            (_, Type::Cells) => {
                self.each_cell(domain, size, writes, &mut |it, cell| turn(it, Binding::Cell(cell)))
            }
            (Op::Range { low, high }, _) => {
                let ends = [low, high].map(|end| {
                    let end = self.scalar(end);
                    self.snapshot(end)
                });
                self.count_through(ends, |compiler, number| {
                    turn(compiler, Binding::Scalar(number))
                });
            }
            (_, Type::Dirs) => {
                let (dirs, least) = (self.values(domain).into(), self.asm.constant(i64::MIN));
                let to = self.asm.compute(|to| Instr::Copy { to, from: least });
                self.repeatedly(|compiler, done| {
                    compiler.asm.emit(Instr::NextDir { to, dirs, done });
                    turn(compiler, Binding::Scalar(to));
                });
            }
            (_, Type::Tiles) => {
                let (tiles, to) = (self.values(domain), self.asm.temporary());
                let ends = [1, tiles.len() as i64].map(|end| self.asm.constant(end));
                self.count_through(ends, |compiler, place| {
                    compiler.asm.emit(Instr::Pick { to, options: tiles.into(), place });
                    turn(compiler, Binding::Scalar(to));
                });
            }
            _ => self.leave_out(domain.span(), "it goes through sets that change, or very many"),
        }
    }

    /// A loop that `body` leaves by the label that it is given.
    pub(super) fn repeatedly(&mut self, body: impl FnOnce(&mut Self, super::Label)) {
        let (again, done) = (self.asm.here(), self.asm.label());
        self.scoped(|compiler| body(compiler, done));
        self.asm.emit(Instr::Loop(again));
        self.asm.place(done);
    }

    pub(super) fn count_through(
        &mut self,
        [low, high]: [Reg; 2],
        body: impl FnOnce(&mut Self, Reg),
    ) {
        let (number, one) =
            (self.asm.compute(|to| Instr::Copy { to, from: low }), self.asm.constant(1));
        self.repeatedly(|compiler, done| {
            compiler.asm.emit(Instr::Less {
                left: high,
                right: number,
                branch: Branch { when: true, to: done },
            });
            body(compiler, number);
            compiler.asm.emit(Instr::Arithmetic {
                to: number,
                operator: Arithmetic::Add,
                left: number,
                right: one,
            });
        });
    }

    pub(super) fn each_cell(
        &mut self,
        set: &Expr,
        size: usize,
        writes: bool,
        body: &mut dyn FnMut(&mut Self, Place),
    ) {
        if let Op::Landings(piece) = set.op() {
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
            !(0..factors.len()).any(|it| Some(it) != first && self.fixed.may_fail(factors[it]))
        }) else {
            let set = self.cells(set);
            let set = if writes { self.snapshot_set(set) } else { set };
            return self.scan(|_| set, body);
        };
        let origin = self.cell(origin);
        let is_itself = factors.remove(place).single().is_some();
        let visit = |compiler: &mut Self, step| {
            let step = compiler.constant(Value::Dir(step));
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
    pub(super) fn neighbours<'e>(&mut self, set: &'e Expr) -> Option<(&'e Expr, Vec<Dir>)> {
        let Op::Spread { set, dirs } = set.op() else {
            return Some((set.single()?, vec![Dir::ZERO]));
        };
        let (origin, dirs) = (set.single()?, self.fixed.dir_list(dirs)?);
        let most = if self.geometry.wrapping { 1 } else { FEW_NEIGHBOURS };
        (dirs.len() <= most).then_some((origin, dirs))
    }

    /// Goes through a set in reading order. `set` gives it anew for each turn.
    pub(super) fn scan(
        &mut self,
        set: impl FnOnce(&mut Self) -> Set,
        body: impl FnOnce(&mut Self, Place),
    ) {
        let zero = self.asm.constant(0);
        let cursor = self.asm.compute(|to| Instr::Copy { to, from: zero });
        self.repeatedly(|compiler, done| {
            let set = set(compiler);
            let cell = compiler.asm.compute(|to| Instr::NextCell { to, cursor, set, done });
            body(compiler, cell.into());
        });
    }
}
