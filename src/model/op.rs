use std::sync::Arc;

use crate::grid::{Dir, Kind, KindSet};

use super::{Operator, Value, Verb};

/// An operation. Comments give its arguments.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Const(Value),
    Local(Slot),
    Input(usize),
    Var(usize),
    Rows,
    Cols,
    /// Needs no board. With a set of directions first, it applies to each.
    Pure(Operator),
    /// Condition, then, else.
    If,
    And,
    Or,
    /// Value, collection.
    Is,
    /// Cells.
    Some,
    /// Domain, condition.
    All(Slot),
    /// Start, end, through, directions.
    Connected,
    Matches(usize),
    /// Cells.
    Count,
    /// Cells.
    Width,
    /// Cells.
    Height,
    /// Cell.
    TileAt,
    /// The tile of a family with a given value.
    Member(Kind),

    /// A collection of one cell or direction.
    Single,
    Union,
    Intersection,
    /// The directions of one set that are not in another.
    Except,
    Complement,
    Kinds(KindSet),
    Mark(usize),
    /// The cells that hold a given tile.
    Holding,
    /// Cells, directions.
    Spread,
    /// Number.
    Row,
    /// Number.
    Column,
    /// Cell, direction.
    Ray,
    /// Cell, cell.
    Between,
    /// Cell, directions.
    Region,
    /// Seeds, through, directions.
    Reach,
    /// Cell.
    Body,
    /// The first cell of each body, and every cell in none.
    Leaders,
    /// Where a piece can stop: from, direction, most steps, through, onto.
    Landings(Verb),

    /// In reading order.
    Directions(Arc<[Dir]>),
    /// Direction.
    Symmetric,
    Tiles(KindSet),
    /// Lowest, highest.
    Range,
}

impl Op {
    /// Whether it looks at something that a move can change.
    pub fn reads_position(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Var(_)
                | Matches(_)
                | TileAt
                | Kinds(_)
                | Holding
                | Region
                | Body
                | Leaders
                | Landings(_)
        )
    }
}

/// A parameter or another local name. Each binding in a model has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub u32);

impl Slot {
    /// The values that `output` templates may use.
    pub const LENGTH: Self = Self(0);
    pub const COST: Self = Self(1);
    pub const CASE: Self = Self(2);
}
