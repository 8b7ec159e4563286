//! The instructions that change the position, and taking changes back.

use smallvec::SmallVec;

use crate::grid::mix;
use crate::program::Code;
use crate::program::bits::Bits;
use crate::program::cover::planes;

use crate::program::op::{self, Group, GroupMove, Place, Reg, Set, Source};

use super::Core;

impl<B: Bits> Core<'_, B> {
    /// Flips these bits of a cell's code.
    #[inline(always)]
    fn flip(&mut self, index: usize, bits: Code) {
        self.changes += i64::from(bits != 0);
        if B::IS_WIDE {
            for plane in planes(bits).map(|plane| self.planes.start + plane) {
                self.sets[plane].flip(index);
                self.flips.push(self.program.plane_bits.of(plane, index));
            }
            return;
        }
        // Which planes change is hard to predict, so all are written.
        let cell = [B::none(), B::of(index)];
        for (plane, set) in self.sets[self.planes.start..self.live_planes].iter_mut().enumerate() {
            set.toggle(&cell[bits as usize >> plane & 1]);
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, index: usize, code: Code) {
        self.flip(index, self.code(index) ^ code);
    }

    /// A cell that holds the tile already keeps its place in any body.
    #[inline(never)]
    pub(super) fn put(&mut self, cell: Place, tile: Code) {
        let Some(index) = self.index(cell) else { return };
        let old = self.code(index);
        if !self.program.coding.has_bodies || self.program.coding.loose(old) != tile {
            self.flip(index, old ^ tile);
        }
    }

    #[inline(never)]
    pub(super) fn swap(&mut self, a: Place, b: Place) -> Option<()> {
        let (a, b) = (self.index(a)?, self.index(b)?);
        let difference = self.code(a) ^ self.code(b);
        self.flip(a, difference);
        self.flip(b, difference);
        Some(())
    }

    #[inline(never)]
    pub(super) fn carry(&mut self, from: Place, to: Place, leaving: Reg) -> Option<()> {
        let (from, to) = (self.index(from)?, self.index(to)?);
        if from != to {
            let moved = self.code(from);
            self.flip(from, moved ^ self.number(leaving) as Code);
            self.write(to, moved);
        }
        Some(())
    }

    #[inline(never)]
    pub(super) fn carry_group(&mut self, carry: &GroupMove) -> Option<()> {
        let (geometry, coding) = (self.geometry, &self.program.coding);
        let (body, way): (SmallVec<[_; 8]>, _) = match carry.group {
            Group::Body { from, to } => (
                self.body(self.index(from)?).collect(),
                geometry.cell(self.index(to)?) - self.cell(from),
            ),
            Group::Cells { cells, dir } => (
                self.cells(cells).iter().map(|it| (it, self.code(it))).collect(),
                op::unpack(self.number(dir)),
            ),
        };
        let mut parts = SmallVec::<[(usize, Code); 8]>::new();
        for &(source, code) in &body {
            let target = geometry.neighbour(geometry.cell(source), way)?;
            parts.push((target, code));
            for &(reaction, set) in &carry.triggers {
                let is_blank =
                    Some(coding.content(self.code(target)).tile) == self.program.puzzle.model.blank;
                if !is_blank
                    && self.cells(set).contains(target)
                    && body.iter().all(|part| part.0 != target)
                {
                    self.capture(reaction, target);
                }
            }
        }
        self.steps += 8 * body.len();
        let leaving = self.number(carry.leaving) as Code;
        body.iter().for_each(|&(source, code)| self.flip(source, code ^ leaving));
        parts.iter().for_each(|&(target, code)| self.write(target, code));
        Some(())
    }

    #[inline(never)]
    pub(super) fn rotate(&mut self, cells: Set, dir: Reg) {
        let (cells, dir) = (self.cells(cells), op::unpack(self.number(dir)));
        let next = |index| self.geometry.next_member(index, dir, |it| cells.contains(it));
        let writes: SmallVec<[_; 8]> = cells.iter().map(|it| (next(it), self.code(it))).collect();
        self.steps += 8 * writes.len();
        writes.into_iter().for_each(|(index, code)| self.write(index, code));
    }

    pub(super) fn capture(&mut self, reaction: u32, index: usize) {
        let tile = self.program.coding.loose(self.code(index));
        self.captures.push((reaction, op::pack_cell(self.geometry.cell(index)), tile));
    }

    #[inline(never)]
    pub(super) fn transfer(&mut self, writes: &[(Set, Source)]) {
        for (bit, plane) in (self.planes.start..self.live_planes).enumerate() {
            let (old, mut toggled) = (&self.sets[plane], B::none());
            for &(targets, source) in writes {
                let targets = self.cells(targets);
                toggled.toggle(&targets.and(old));
                match source {
                    Source::Code(code) if self.number(code) >> bit & 1 == 0 => {}
                    Source::Code(_) => toggled.toggle(targets),
                    Source::Cells { cells, distance } => {
                        toggled.toggle(&old.and(self.cells(cells)).shifted(distance))
                    }
                }
                self.steps += if B::IS_WIDE { targets.words().1.len() } else { 1 };
            }
            self.toggle(plane, toggled);
        }
    }

    #[inline(always)]
    pub(super) fn toggle(&mut self, plane: usize, cells: B) {
        self.changes += i64::from(!cells.is_empty());
        self.sets[plane].toggle(&cells);
        if B::IS_WIDE && !cells.is_empty() {
            self.journal.push((plane, cells));
        }
    }

    /// Goes back to the loaded position.
    #[inline(never)]
    pub(super) fn undo(&mut self) {
        if std::mem::take(&mut self.changes) > 0 {
            while B::IS_WIDE
                && let Some(bit) = self.flips.pop()
            {
                let (plane, index) = self.program.plane_bits.plane_and_index(bit);
                self.sets[plane].flip(index);
            }
            while B::IS_WIDE
                && let Some((plane, cells)) = self.journal.pop()
            {
                self.sets[plane].toggle(&cells);
            }
            self.sets
                .iter_mut()
                .zip(&self.loaded_planes)
                .for_each(|(plane, old)| plane.clone_from(old));
            self.numbers.iter_mut().zip(&self.loaded_vars).for_each(|(var, old)| *var = *old);
        }
        self.captures.clear();
        self.last_body.0 = None;
        self.spending = None;
    }

    /// Makes the position as it stands the loaded one.
    #[inline]
    pub(super) fn commit(&mut self) {
        self.loaded_planes
            .iter_mut()
            .zip(&self.sets)
            .for_each(|(old, plane)| old.clone_from(plane));
        self.loaded_vars.iter_mut().zip(&self.numbers).for_each(|(old, var)| *old = *var);
        self.sets[..self.live_planes].iter_mut().for_each(B::trim);
        self.last_body.0 = None;
        self.flips.clear();
        self.journal.clear();
        self.changes = 0;
    }

    /// A hash of the position, which tells it from the others of one move as the engine's does.
    pub(super) fn fingerprint(&mut self) -> i64 {
        let mut hash = self.numbers[..self.loaded_vars.len()]
            .iter()
            .fold(0, |hash, &var| mix(hash ^ var as u64));
        for plane in &mut self.sets[..self.live_planes] {
            plane.trim();
            let (first, words) = plane.words();
            let first = if plane.is_empty() { 0 } else { first as u64 };
            hash = words.iter().fold(mix(hash ^ first), |hash, word| mix(hash ^ word));
            self.steps += words.len();
        }
        hash as i64
    }
}
