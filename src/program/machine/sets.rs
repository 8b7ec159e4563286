//! The instructions that work out sets.

use std::convert::Infallible;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::grid::{Axis, Cell, flood};
use crate::program::Code;
use crate::program::bits::Bits;
use crate::program::cover::{Cover, Cube, planes};
use crate::program::op::{self, Listing, NOTHING, Place, Set, Shift};

use super::{Core, Stop};

/// The most cells between two others that are gone through. Further ones are off any board.
const MAX_BETWEEN: i32 = 1 << 20;

impl<B: Bits> Core<'_, B> {
    #[inline(always)]
    pub(super) fn copy_set(&mut self, to: Set, from: Set) {
        if let Ok([to, from]) = self.sets.get_disjoint_mut([to.0 as usize, from.0 as usize]) {
            to.assign(from);
            self.steps += if B::IS_WIDE { to.words().1.len() } else { 0 };
        }
    }

    #[inline(always)]
    pub(super) fn select(&self, codes: &Cover, within: Set) -> B {
        let within = self.cells(within);
        // Plain loops are inlined for certain, where the closures of a `fold` may not be.
        let mut cells = B::none();
        for (place, &cube) in codes.cubes.iter().enumerate() {
            let more = self.in_cube(cube, within);
            cells = if B::IS_WIDE && place == 0 { more } else { cells.or(&more) };
        }
        if codes.is_inverted { within.and_not(&cells) } else { cells }
    }

    /// The planes that must be set come first, since they are the sparse ones.
    #[inline(always)]
    fn in_cube(&self, Cube { cares, bits }: Cube, within: &B) -> B {
        let (mut set, sets) = (planes(bits), &self.sets[self.planes.start..]);
        let first = set.next().map_or_else(|| within.and(within), |plane| within.and(&sets[plane]));
        let cells = set.fold(first, |cells, plane| cells.and(&sets[plane]));
        planes(cares & !bits).fold(cells, |cells, plane| cells.and_not(&sets[plane]))
    }

    #[inline(never)]
    pub(super) fn holding(&self, tile: Code, within: Set) -> B {
        let coding = &self.program.coding;
        if coding.has_bodies {
            let holds = |&index: &usize| coding.loose(self.code(index)) == tile;
            return gathered(self.cells(within).iter().filter(holds));
        }
        self.in_cube(Cube { cares: (1 << self.planes.len()) - 1, bits: tile }, self.cells(within))
    }

    #[inline(always)]
    pub(super) fn spread(&self, set: &B, shifts: &[Shift]) -> B {
        let mut cells = B::none();
        for (place, shift) in shifts.iter().enumerate() {
            let more = set.shifted(shift.distance).and(self.cells(shift.mask));
            cells = if B::IS_WIDE && place == 0 { more } else { cells.or(&more) };
        }
        cells
    }

    #[inline(never)]
    pub(super) fn flood(&mut self, seeds: Set, through: Set, shifts: &[Shift]) -> B {
        if B::IS_WIDE {
            return self.flood_word_by_word(seeds, through, shifts);
        }
        let mut reached = self.cells(seeds).clone();
        loop {
            let more = self.spread(&reached, shifts).and(self.cells(through)).and_not(&reached);
            if more.is_empty() {
                return reached;
            }
            reached.toggle(&more);
            self.steps += shifts.len();
        }
    }

    /// On a wide board, a pass over the set for each step would be quadratic.
    fn flood_word_by_word(&mut self, seeds: Set, through: Set, shifts: &[Shift]) -> B {
        let mut reached = (0..self.geometry.area().div_ceil(64))
            .map(|word| self.cells(seeds).word(word))
            .collect_vec();
        let (distances, mut steps) =
            (shifts.iter().map(|shift| shift.distance).collect_vec(), reached.len());
        let open = |step: usize, word, cells: u64| {
            cells & self.cells(through).word(word) & self.cells(shifts[step].mask).word(word)
        };
        let Ok(()) = flood::<Infallible>(&mut reached, &distances, open, |_| {
            steps += shifts.len();
            Ok(())
        });
        self.steps += steps;
        B::from_words(&reached)
    }

    #[inline(never)]
    pub(super) fn extent(&mut self, set: Set, axis: Axis) -> i64 {
        self.steps += self.cells(set).len();
        let ends =
            self.cells(set).iter().map(|index| self.geometry.cell(index).along(axis)).minmax();
        ends.into_option().map_or(0, |(low, high)| i64::from(high - low + 1))
    }

    #[inline(never)]
    pub(super) fn list(&mut self, listing: &Listing) -> Result<B, Stop> {
        let geometry = self.geometry;
        let listed = |cells: &mut dyn Iterator<Item = Cell>| {
            gathered(cells.filter_map(|it| geometry.index(it)))
        };
        let cells: B = match *listing {
            Listing::Line { axis, number } => gathered(geometry.line(axis, self.number(number))),
            Listing::Ray { origin, dir } => {
                listed(&mut geometry.ray(self.cell(origin), op::unpack(self.number(dir))))
            }
            Listing::Between { from, to } => {
                let (from, to) = (self.cell(from), self.cell(to));
                let steps = (to - from).reduced().1;
                (steps < MAX_BETWEEN).then_some(()).ok_or(Stop::Fault)?;
                self.steps += steps as usize;
                listed(&mut from.between(to))
            }

            Listing::Leaders { within } => {
                gathered(self.cells(within).iter().filter(|&it| self.leads(it)))
            }
            Listing::Spread { set, ref dirs } => {
                let dirs = dirs.iter().map(|&dir| self.number(dir)).filter(|&dir| dir != NOTHING);
                let steps = dirs.flat_map(|dir| {
                    self.cells(set).iter().map(move |index| (index, op::unpack(dir)))
                });
                gathered(
                    steps.filter_map(|(index, dir)| geometry.neighbour(geometry.cell(index), dir)),
                )
            }
        };
        self.steps += 2 * cells.len();
        Ok(cells)
    }

    /// The cells of the body at a cell, less any that it has lost, in the order of its parts.
    #[inline]
    pub(super) fn body(&self, index: usize) -> impl Iterator<Item = (usize, Code)> {
        let (cell, code) = (self.geometry.cell(index), self.code(index));
        let (own, fellows) = self.program.coding.fellows(code);
        let others = fellows.iter().filter_map(move |&(step, code)| {
            let other = self.geometry.neighbour(cell, step - own)?;
            (other == index || self.code(other) == code).then_some((other, code))
        });
        others.chain(fellows.is_empty().then_some((index, code)))
    }

    /// Rules tend to ask for one body several times over, so the last is kept.
    #[inline(never)]
    pub(super) fn body_at(&mut self, cell: Place) -> B {
        let Some(index) = self.index(cell) else { return B::none() };
        if self.last_body.0 != Some(self.changes) || !self.last_body.1.contains(index) {
            let mut cells = B::none();
            self.body(index).for_each(|(index, _)| cells.flip(index));
            self.last_body = (Some(self.changes), cells);
            self.steps += 8;
        }
        self.last_body.1.clone()
    }

    #[inline(never)]
    pub(super) fn leads(&self, index: usize) -> bool {
        self.body(index).next().is_some_and(|(first, _)| first == index)
    }
}

pub fn gathered<B: Bits>(indices: impl Iterator<Item = usize>) -> B {
    let mut indices: SmallVec<[usize; 16]> = indices.collect();
    // A wide set grows quickly only at its end.
    if B::IS_WIDE {
        indices.sort_unstable();
    }
    let mut set = B::none();
    for index in indices {
        if !set.contains(index) {
            set.flip(index);
        }
    }
    set
}
