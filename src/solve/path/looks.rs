//! A cell's *look* is all that the rules can tell of it: its tile at the start, its marks and the fixed sets that it is in.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::engine::Puzzle;
use crate::grid::{Cell, CellSet, Geometry, Marks};

use super::variables::Variables;

/// The look of what is off the board.
const OUTSIDE: u8 = 0;
/// Looks without the values of marks are of use if fewer than one in so many cells has each mark.
const SPARSE: usize = 16;

/// Numbers the looks of a board.
pub struct Looks {
    geometry: Geometry,
    by_cell: Vec<u8>,
    /// Each look is an earlier one with one more property: the number of its source, and a value.
    numbers: FxHashMap<(u8, usize, i64), u8>,
    /// What is added to a look for its twin, if there are twins.
    twin: u8,
    /// Whether they tell the values of marks. If not, the memo cannot learn from rules that read one.
    pub is_exact: bool,
}

impl Looks {
    /// It fails where there are too many for a byte, even if the values of marks are left out. With `has_twins`, each has a twin for when a hazard takes the cell.
    pub fn new(
        puzzle: &Puzzle,
        variables: &Variables,
        sets: &[CellSet],
        has_twins: bool,
    ) -> Option<Self> {
        let attempt = |is_exact| Self::with(puzzle, variables, sets, has_twins, is_exact);
        let is_sparse =
            |marks: &Arc<Marks>| marks.cells().len() < puzzle.geometry().area() / SPARSE;
        attempt(true)
            .or_else(|| puzzle.start.marks.iter().all(is_sparse).then(|| attempt(false))?)
    }

    fn with(
        puzzle: &Puzzle,
        variables: &Variables,
        sets: &[CellSet],
        has_twins: bool,
        is_exact: bool,
    ) -> Option<Self> {
        let (start, geometry) = (&puzzle.start, puzzle.geometry());
        let by_cell = vec![OUTSIDE; geometry.area()];
        let mut looks =
            Self { geometry, by_cell, numbers: FxHashMap::default(), twin: 0, is_exact };
        let tiles = start.board.tiles().iter().map(|&it| variables.scenery(it).to_bits().into());
        looks.refine(tiles.enumerate())?;
        let told = |(index, value)| (index, if is_exact { value } else { 0 });
        start.marks.iter().try_for_each(|marks| looks.refine(marks.iter().map(told)))?;
        sets.iter().try_for_each(|set| looks.refine(set.iter().map(|index| (index, 0))))?;
        looks.twin = if has_twins { looks.numbers.len() as u8 } else { 0 };
        (looks.count() <= 1 << u8::BITS).then_some(looks)
    }

    pub fn turn_to_twins(&mut self, cells: &[u32]) {
        cells.iter().for_each(|&index| self.by_cell[index as usize] += self.twin);
    }

    /// Tells these cells apart from the others, and from each other by their values.
    fn refine(&mut self, mut values: impl Iterator<Item = (usize, i64)>) -> Option<()> {
        let source = self.numbers.len();
        // Most boards have few keys, and this cache finds those sooner than the hash table does.
        let mut recent = [None; 64];
        values.try_for_each(|(index, value)| {
            let look = &mut self.by_cell[index];
            let slot = &mut recent[(value ^ value >> 5 ^ i64::from(*look) << 2) as usize % 64];
            if slot.is_none_or(|(known, _)| known != (*look, value)) {
                let next = u8::try_from(self.numbers.len() + 1).ok()?;
                *slot = Some((
                    (*look, value),
                    *self.numbers.entry((*look, source, value)).or_insert(next),
                ));
            }
            slot.map(|it| *look = it.1)
        })
    }

    /// Every look is below this.
    pub fn count(&self) -> usize {
        self.numbers.len() + usize::from(self.twin) + 1
    }

    /// The look of a cell, which has this number if it is on the board.
    #[inline(always)]
    pub fn numbered(&self, cell: Cell, index: u32) -> u8 {
        if self.geometry.contains(cell) { self.by_cell[index as usize] } else { OUTSIDE }
    }

    pub fn at(&self, cell: Cell) -> usize {
        self.geometry.index(cell).map_or(OUTSIDE, |index| self.by_cell[index]).into()
    }
}
