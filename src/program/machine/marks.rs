//! The instructions that read and change marks.

use crate::program::bits::Bits;
use crate::program::op::Set;

use super::Core;
use super::sets::gathered;

impl<B: Bits> Core<'_, B> {
    /// The value of a mark, if a cell has it.
    #[inline]
    pub(super) fn mark_at(&self, mark: usize, index: usize) -> Option<i64> {
        let own = &self.program.marks[mark];
        let mut bits = self.sets[own.planes.clone()].iter().map(|plane| plane.contains(index));
        bits.next().unwrap_or(true).then_some(())?;
        let Some(values) = &own.values else {
            return self.program.puzzle.start.marks[mark].get(index);
        };
        Some(values.start().wrapping_add(bits.rfold(0, |place, bit| place << 1 | i64::from(bit))))
    }

    #[inline(never)]
    pub(super) fn marked(&mut self, mark: usize, value: i64, within: Set) -> B {
        let own = &self.program.marks[mark];
        let Some(values) = &own.values else {
            let cells = self.program.puzzle.start.marks[mark].with_value(value);
            self.steps += cells.len();
            let is_left = |&index: &usize| {
                self.cells(within).contains(index) && self.mark_at(mark, index).is_some()
            };
            return gathered(cells.iter().copied().filter(is_left));
        };
        let (bits, planes) =
            (own.bits(Some(value)), self.sets[own.planes.clone()].iter().enumerate());
        let all = if values.contains(&value) { self.cells(within).clone() } else { B::none() };
        planes.fold(
            all,
            |cells, (bit, plane)| {
                if bits >> bit & 1 == 1 { cells.and(plane) } else { cells.and_not(plane) }
            },
        )
    }

    #[inline(never)]
    pub(super) fn mark(&mut self, cells: &B, mark: usize, value: Option<i64>) {
        let own = &self.program.marks[mark];
        for (bit, plane) in own.planes.clone().enumerate() {
            let (old, is_set) = (&self.sets[plane], own.bits(value) >> bit & 1 == 1);
            self.toggle(plane, if is_set { cells.and_not(old) } else { cells.and(old) });
            self.steps += cells.words().1.len();
        }
    }
}
