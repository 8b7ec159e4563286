use std::ops::RangeInclusive;

use crate::grid::{Cell, Dir, Geometry};

/// The part of a board that is shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    /// The rows above it and the columns to its left.
    skipped: Dir,
    size: Dir,
}

impl Window {
    pub fn whole(geometry: Geometry) -> Self {
        Self { skipped: Dir::ZERO, size: Dir::new(geometry.rows, geometry.cols) }
    }

    /// With at most `side` rows and columns, as near to this first cell as the board allows.
    pub fn at(geometry: Geometry, side: i32, corner: Cell) -> Self {
        let size = Dir::new(side.min(geometry.rows), side.min(geometry.cols));
        let skip = |first: i32, spare: i32| first.clamp(1, spare + 1) - 1;
        let (rows, cols) = (geometry.rows - size.rows, geometry.cols - size.cols);
        Self { skipped: Dir::new(skip(corner.row, rows), skip(corner.col, cols)), size }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.rows().flat_map(move |row| self.cols().map(move |col| Cell::new(row, col)))
    }

    pub fn contains(self, cell: Cell) -> bool {
        self.rows().contains(&cell.row) && self.cols().contains(&cell.col)
    }

    /// Takes at most this size, and scrolls no further than it must to show around `focus`.
    pub fn follow(&mut self, geometry: Geometry, rows: usize, cols: usize, focus: Cell) {
        let along = |skipped: i32, room: usize, all: i32, focus: i32| {
            let size = room.clamp(1, all.max(1) as usize) as i32;
            let margin = ((size - 1) / 2).min(3);
            let skipped = skipped.clamp(focus + margin - size, focus - 1 - margin);
            (skipped.min(all - size).max(0), size)
        };
        let (above, rows) = along(self.skipped.rows, rows, geometry.rows, focus.row);
        let (before, cols) = along(self.skipped.cols, cols, geometry.cols, focus.col);
        *self = Self { skipped: Dir::new(above, before), size: Dir::new(rows, cols) };
    }

    pub fn rows(self) -> RangeInclusive<i32> {
        self.skipped.rows + 1..=self.skipped.rows + self.size.rows
    }

    pub fn cols(self) -> RangeInclusive<i32> {
        self.skipped.cols + 1..=self.skipped.cols + self.size.cols
    }

    /// Which part this is, unless it is the whole board.
    pub fn caption(self, geometry: Geometry) -> Option<String> {
        let part = |noun, skipped: i32, size, all| {
            (size < all).then(|| format!("{noun} {}–{} of {all}", skipped + 1, skipped + size))
        };
        let rows = part("rows", self.skipped.rows, self.size.rows, geometry.rows);
        let cols = part("columns", self.skipped.cols, self.size.cols, geometry.cols);
        [rows, cols].into_iter().flatten().reduce(|rows, cols| format!("{rows}, {cols}"))
    }
}
