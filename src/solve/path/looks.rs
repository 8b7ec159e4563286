//! A cell's *look* is all that the rules can tell of it: its tile at the start, its marks and the fixed sets that it is in.

use rustc_hash::FxHashMap;

use crate::engine::Puzzle;
use crate::grid::{Cell, CellSet, Geometry};

use super::variables::Variables;

/// The look of what is off the board, and that of all cells for whose own there is no number left.
const OUTSIDE: u8 = 0;
const OTHER: u8 = u8::MAX;

/// Numbers the looks of a board.
pub struct Looks {
    geometry: Geometry,
    by_cell: Vec<u8>,
    /// Each look is an earlier one with one more property: the number of its source, and a value.
    numbers: FxHashMap<(u8, usize, i64), u8>,
    /// What is added to a look for its twin, if there are twins.
    twin: u8,
}

impl Looks {
    pub fn new(puzzle: &Puzzle, variables: &Variables, sets: &[CellSet]) -> Self {
        let (start, geometry) = (&puzzle.start, puzzle.geometry());
        let by_cell = vec![OUTSIDE; geometry.area()];
        let mut looks = Self { geometry, by_cell, numbers: FxHashMap::default(), twin: 0 };
        let tiles = start.board.tiles().iter().map(|&it| variables.scenery(it).to_bits().into());
        looks.refine(tiles.enumerate());
        start.marks.iter().for_each(|marks| looks.refine(marks.iter()));
        sets.iter().for_each(|set| looks.refine(set.iter().map(|index| (index, 0))));
        looks
    }

    /// Gives each look a twin, for when a hazard takes the cell. It fails if there is no room for them.
    pub fn with_twins(mut self) -> Option<Self> {
        self.twin = self.numbers.len() as u8;
        (self.count() <= OTHER.into()).then_some(self)
    }

    pub fn turn_to_twins(&mut self, cells: &[u32]) {
        cells.iter().for_each(|&index| self.by_cell[index as usize] += self.twin);
    }

    /// Tells these cells apart from the others, and from each other by their values.
    fn refine(&mut self, values: impl Iterator<Item = (usize, i64)>) {
        let source = self.numbers.len();
        values.for_each(|(index, value)| {
            let (look, next) = (&mut self.by_cell[index], self.numbers.len() as u8 + 1);
            let key = (*look, source, value);
            *look = match self.numbers.get(&key) {
                Some(&known) => known,
                None if next == OTHER => OTHER,
                None => *self.numbers.entry(key).or_insert(next),
            };
        });
    }

    /// Every look is below this.
    pub fn count(&self) -> usize {
        self.numbers.len() + usize::from(self.twin) + 2
    }

    #[inline(always)]
    pub fn at(&self, cell: Cell) -> usize {
        self.geometry.index(cell).map_or(OUTSIDE, |index| self.by_cell[index]).into()
    }

    /// The look of a cell, unless unlike cells share it.
    pub fn exactly_at(&self, cell: Cell) -> Option<usize> {
        Some(self.at(cell)).filter(|&look| look != usize::from(OTHER))
    }
}
