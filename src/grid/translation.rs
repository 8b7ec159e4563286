use std::ops::Range;

use itertools::iproduct;

use super::cell_set::BLOCK;
use super::{CellSet, Dir, Geometry};

/// A rectangle of cells to which a step leads, all by the same difference in cell numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Translation {
    pub distance: isize,
    /// Counted from 0.
    rows: Range<i32>,
    cols: Range<i32>,
    board_cols: i32,
}

impl Translation {
    /// Those that make up a step: at most one, or four on a wrapping board.
    pub fn of(geometry: Geometry, dir: Dir) -> impl Iterator<Item = Self> {
        let ways = move |step: i32, size: i32| {
            let step = if geometry.wrapping { step.rem_euclid(size) } else { step };
            let steps = [step, step - size].into_iter().take(1 + usize::from(geometry.wrapping));
            let targets = steps.map(move |step| (step, step.max(0)..size + step.min(0)));
            targets.filter(|(_, targets)| !targets.is_empty())
        };
        let pairs = iproduct!(ways(dir.rows, geometry.rows), ways(dir.cols, geometry.cols));
        pairs.map(move |((down, rows), (right, cols))| {
            let distance = (down * geometry.cols + right) as isize;
            Self { distance, rows, cols, board_cols: geometry.cols }
        })
    }

    /// The cells in the columns that it leads to, over enough rows that a word can start in any column.
    pub(super) fn target_columns(&self) -> CellSet {
        let (width, first) = (self.board_cols as usize, self.cols.start as usize);
        let rows = BLOCK.div_ceil(width) + 1;
        let mut cells = CellSet::empty(rows * width);
        (0..rows).for_each(|row| {
            cells.set_run(row * width + first..row * width + first + self.cols.len(), true)
        });
        cells
    }

    /// The numbers of the cells that it leads to, row by row.
    pub fn targets(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        let firsts = self.rows.clone().map(|row| row * self.board_cols);
        firsts.map(|first| (first + self.cols.start) as usize..(first + self.cols.end) as usize)
    }
}
