//! Forgets a [trail](crate::solve::path::trail), and checks that one which is left behind is never seen.

use crate::engine::Puzzle;
use crate::program::unpack_cell;
use crate::solve::path::order::Orders;
use crate::solve::path::ranks::Rank;
use crate::solve::path::trail::Trail;

use super::{LOST_MARKS, State};

/// The numbers of the marks that moves change, each with its bit in the register of lost marks.
fn bits(puzzle: &Puzzle) -> impl Iterator<Item = (usize, i64)> {
    let changing = puzzle.model.marks.iter().enumerate().filter(|it| it.1.changes);
    changing.map(|it| it.0).zip((0..i64::BITS - 1).map(|bit| 1 << bit))
}

pub fn all_marks(puzzle: &Puzzle) -> i64 {
    bits(puzzle).map(|it| it.1).sum()
}

impl State<'_> {
    /// Notes that the rules read a packed cell.
    #[inline(always)]
    pub fn watch(&mut self, cell: i64) {
        if self.trail == Some(Trail::Behind) {
            self.require_ahead(cell);
        }
    }

    #[inline(never)]
    fn require_ahead(&mut self, cell: i64) {
        match *self.loaded.pieces.cells() {
            [piece] => self.orders.allow(unpack_cell(cell) - self.geometry.cell(piece as usize)),
            _ => self.orders = Orders::NONE,
        }
    }

    /// Notes the way in which the anchor goes to each successor of a position.
    pub fn note_steps(&mut self, from: Rank) {
        let cell = |rank| self.geometry.cell(self.anchor(rank) as usize);
        let mut orders = self.orders;
        self.successors.iter().for_each(|&(to, _)| orders.allow(cell(to) - cell(from)));
        self.orders = orders;
    }

    /// Takes the trail out of the position that a move has made.
    #[inline(never)]
    pub(super) fn forget(&mut self, trail: Trail) {
        if let Trail::Trodden(kinds) = trail {
            let kinds = kinds | self.variables.underfoot();
            self.changes_scenery = self.log.iter().any(|(_, old)| !kinds.contains(old.kind()));
            return;
        }
        (self.changes_scenery, self.registers[LOST_MARKS]) = (false, 0);
        match *self.pieces.cells() {
            [] => {}
            [piece] => {
                let changed =
                    self.log.iter().map(|it| it.0).chain(self.lost_marks.iter().map(|it| it.1));
                let here = self.geometry.cell(piece as usize);
                changed
                    .for_each(|index| self.orders.allow(here - self.geometry.cell(index as usize)));
                let is_lost = |mark| {
                    self.lost_marks.contains(&(mark, piece))
                        && self.puzzle.start.marks[mark].get(piece as usize).is_some()
                };
                self.registers[LOST_MARKS] =
                    bits(self.puzzle).filter(|it| is_lost(it.0)).map(|it| it.1).sum();
            }
            _ => self.orders = Orders::NONE,
        }
    }

    #[inline(never)]
    pub(super) fn list_lost_marks(&mut self) {
        self.lost_marks.clear();
        if let [piece] = *self.pieces.cells() {
            let lost = bits(self.puzzle).filter(|it| self.registers[LOST_MARKS] & it.1 != 0);
            self.lost_marks.extend(lost.map(|(mark, _)| (mark, piece)));
        }
    }
}
