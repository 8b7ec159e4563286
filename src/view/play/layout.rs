use std::ops::Range;

use crate::grid::Cell;
use crate::view::diagram::Diagram;

/// Where things were last drawn, to tell what a click means.
#[derive(Default)]
pub struct Layout {
    pub board_top: usize,
    pub list_top: usize,
    pub list_left: usize,
    /// The places of the choices on show.
    pub listed: Range<usize>,
}

impl Layout {
    pub fn cell_at(&self, diagram: &Diagram, line: usize, column: usize) -> Option<Cell> {
        diagram.cell_at(line.checked_sub(self.board_top)?, column)
    }

    pub fn choice_at(&self, line: usize, column: usize) -> Option<usize> {
        let place = self.listed.clone().nth(line.checked_sub(self.list_top)?);
        place.filter(|_| column >= self.list_left)
    }
}
