//! Compiles where a piece can stop, step by step as `engine::landings` goes.

use crate::grid::CellSet;
use crate::ir::{Expr, Landings, Op};
use crate::model::Verb;
use crate::program::op::{Branch, Instr, Listing, NOTHING, Place, Reg, Set};

use super::Compiler;

/// A piece on its way.
struct Walk {
    /// Where its first cell has got to.
    cell: Place,
    body: Option<Body>,
}

/// A piece that may have several cells.
struct Body {
    /// Where they have got to, and how many there should be.
    cells: Set,
    size: Reg,
    /// The cells that count as blank to it.
    lifted: Set,
}

impl Compiler<'_> {
    pub(super) fn each_landing(
        &mut self,
        piece: &Landings,
        stop: &mut dyn FnMut(&mut Self, Place),
    ) {
        let (from, dir, within) =
            (self.cell(&piece.from), self.scalar(&piece.dir), self.scalar(&piece.within));
        let body = self.coding.has_bodies.then(|| self.lift(from));
        if piece.verb != Verb::Leap {
            let base = self.settled(from, true);
            return self.slide(piece, Walk { cell: base.into(), body }, [dir, within], stop);
        }
        let walk = Walk { cell: self.shift(from, dir), body };
        self.advance_body(&walk, dir);
        self.only_if(
            true,
            |it, branch| it.fits(&walk, &piece.onto, branch),
            |it| stop(it, walk.cell),
        );
    }

    fn lift(&mut self, cell: Place) -> Body {
        let cells = self.asm.compute_set(|to| Instr::Body { to, cell });
        let (size, one) = (self.size(cells), self.asm.constant(1));
        let lifted = self.asm.compute_set(|to| Instr::AndNot { to, left: cells, right: cells });
        let is_large =
            |it: &mut Self, branch| it.asm.emit(Instr::Less { left: one, right: size, branch });
        self.only_if(true, is_large, |it| it.asm.emit(Instr::CopySet { to: lifted, from: cells }));
        Body { cells, size, lifted }
    }

    fn advance_body(&mut self, walk: &Walk, dir: Reg) {
        let Some(Body { cells, .. }) = walk.body else { return };
        let moved = match self.fixed_dirs(&[dir]) {
            Some(dirs) => self.spread(cells, &dirs, self.board),
            None => self.list(Listing::Spread { set: cells, dirs: [dir].into() }),
        };
        self.asm.emit(Instr::CopySet { to: cells, from: moved });
    }

    fn slide(
        &mut self,
        piece: &Landings,
        walk: Walk,
        [dir, within]: [Reg; 2],
        stop: &mut dyn FnMut(&mut Self, Place),
    ) {
        let [nothing, no, yes] = [NOTHING, 0, 1].map(|number| self.asm.constant(number));
        let (at, is_hop) = (walk.cell.base, piece.verb == Verb::Hop);
        let [origin, last, must_hop] =
            [at, nothing, yes].map(|from| self.asm.compute(|to| Instr::Copy { to, from }));
        let (blocked, never_stops) = (self.asm.label(), self.asm.label());
        let within = self.snapshot(within);
        self.count_through([yes, within], |compiler, _| {
            compiler.asm.emit(Instr::Locate { to: at, place: walk.cell, by: dir, wraps: true });
            compiler.advance_body(&walk, dir);
            compiler.asm.emit(Instr::Equal {
                left: at,
                right: origin,
                branch: Branch { when: true, to: never_stops },
            });
            let has_hopped = |it: &mut Self, branch| match is_hop {
                true => it.asm.emit(Instr::Equal { left: must_hop, right: no, branch }),
                false => it.asm.decide(true, branch),
            };
            compiler.only_if(true, has_hopped, |compiler| {
                compiler.only_if(
                    true,
                    |it, branch| it.fits(&walk, &piece.onto, branch),
                    |it| match piece.verb {
                        Verb::Glide => it.asm.emit(Instr::Copy { to: last, from: at }),
                        _ => stop(it, walk.cell),
                    },
                )
            });
            compiler.only_if(
                false,
                |it, branch| it.fits(&walk, &piece.through, branch),
                |compiler| {
                    has_hopped(compiler, Branch { when: true, to: blocked });
                    compiler.is_whole(&walk, compiler.board, Branch { when: false, to: blocked });
                    compiler.asm.emit(Instr::Copy { to: must_hop, from: no });
                },
            );
        });
        self.asm.place(blocked);
        if piece.verb == Verb::Glide {
            self.asm.emit(Instr::Equal {
                left: last,
                right: nothing,
                branch: Branch { when: true, to: never_stops },
            });
            stop(self, last.into());
        }
        self.asm.place(never_stops);
    }

    /// Whether all of the piece is in a set.
    fn fits(&mut self, walk: &Walk, set: &Expr, branch: Branch) {
        let Some(Body { cells, lifted, .. }) = walk.body else {
            return self.contains(set, walk.cell, branch);
        };
        let (own, others) = (self.and(cells, lifted), self.and_not(cells, lifted));
        let (own, others) = (self.if_blank(set, own), self.cells_within(set, others));
        let inside = self.or(own, others);
        self.is_whole(walk, inside, branch);
    }

    fn is_whole(&mut self, walk: &Walk, set: Set, branch: Branch) {
        let Some(Body { cells, size, .. }) = walk.body else {
            return self.is_in(set, walk.cell, branch);
        };
        let inside = self.and(cells, set);
        let left = self.size(inside);
        self.asm.emit(Instr::Equal { left, right: size, branch });
    }

    /// The cells of `within` that would be in a set if they were blank.
    fn if_blank(&mut self, set: &Expr, within: Set) -> Set {
        let blank = self.puzzle.model.blank;
        let none = self.asm.constant_set(CellSet::empty(self.geometry.area()));
        match set.op() {
            Op::Kinds(kinds) => {
                if blank.is_some_and(|it| kinds.contains(it.kind())) {
                    within
                } else {
                    none
                }
            }
            Op::Union(left, right) => {
                let (left, right) = (self.if_blank(left, within), self.if_blank(right, within));
                self.or(left, right)
            }
            Op::Intersection(left, right) => {
                let within = self.if_blank(left, within);
                self.if_blank(right, within)
            }
            Op::Complement(set) => {
                let others = self.if_blank(set, within);
                self.and_not(within, others)
            }
            _ => {
                if set.any(&|it| {
                    matches!(it.op(), Op::Kinds(_) | Op::Holding(_) | Op::TileAt(_))
                        && it.reads_position()
                }) {
                    self.leave_out(set.span(), "a moving body counts as blank to it");
                }
                self.cells_within(set, within)
            }
        }
    }
}
