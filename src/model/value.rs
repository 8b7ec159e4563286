use crate::grid::{Axis, Cell, Dir, Tile};

use super::Type;

/// The value of an expression that is no collection; also an argument of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A whole number.
    Number(i64),
    /// Whether a condition holds.
    Truth(bool),
    /// A cell, which may be off the board.
    Cell(Cell),
    /// A direction.
    Dir(Dir),
    /// A tile.
    Tile(Tile),
}

impl Value {
    /// The number, if it is one.
    pub fn as_number(self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// The cell, if it is one.
    pub fn as_cell(self) -> Option<Cell> {
        if let Self::Cell(cell) = self { Some(cell) } else { None }
    }

    /// The direction, if it is one.
    pub fn as_dir(self) -> Option<Dir> {
        if let Self::Dir(dir) = self { Some(dir) } else { None }
    }

    /// The tile, if it is one.
    pub fn as_tile(self) -> Option<Tile> {
        if let Self::Tile(tile) = self { Some(tile) } else { None }
    }

    /// The row or the column of a cell or a direction.
    pub(crate) fn along(self, axis: Axis) -> Option<i64> {
        let of_cell = self.as_cell().map(|cell| cell.along(axis));
        of_cell.or_else(|| self.as_dir().map(|dir| dir.along(axis))).map(i64::from)
    }

    pub(crate) fn ty(self) -> Type {
        match self {
            Self::Number(_) => Type::Number,
            Self::Truth(_) => Type::Truth,
            Self::Cell(_) => Type::Cell,
            Self::Dir(_) => Type::Dir,
            Self::Tile(_) => Type::Tile,
        }
    }
}
