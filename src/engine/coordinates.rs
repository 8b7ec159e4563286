use crate::grid::{Cell, Geometry};

use super::Puzzle;

/// How rows, columns and cells are named to people: as the puzzle's answers name them.
#[derive(Clone, Copy)]
pub struct Coordinates {
    geometry: Geometry,
    pub is_chess: bool,
}

impl Coordinates {
    pub fn of(puzzle: &Puzzle) -> Self {
        Self { geometry: puzzle.geometry(), is_chess: puzzle.model.spells_chess() }
    }

    pub fn cell(self, cell: Cell) -> String {
        if self.is_chess && self.geometry.contains(cell) {
            self.geometry.chess_name(cell)
        } else {
            cell.to_string()
        }
    }

    pub fn row(self, row: i32) -> String {
        if self.is_chess { self.cell(Cell::new(row, 1)).replace('a', "") } else { row.to_string() }
    }

    pub fn col(self, col: i32) -> String {
        if self.is_chess {
            self.cell(Cell::new(1, col)).replace(char::is_numeric, "")
        } else {
            col.to_string()
        }
    }

    /// Whether the board is chequered and this is a dark square, as a1 is.
    pub fn is_dark(self, cell: Cell) -> bool {
        self.is_chess && (self.geometry.rows - cell.row + cell.col) % 2 != 0
    }
}
