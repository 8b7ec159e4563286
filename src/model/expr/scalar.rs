//! The forms that have a single value.

use crate::grid::{Axis, Dir, Kind, KindSet, Tile};
use crate::model::{Arithmetic, Fault, MarkId, Slot};

use super::{Cells, Choice, Dirs, Domain, Expr, Scalar};

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Const(i64),
    Local(Slot),
    If(Choice<Self>),
    Input(usize),
    Entry {
        entry: Entry,
        reading: Reading,
    },
    Var(usize),
    /// `rows` or `cols`.
    Side(Axis),
    Binary {
        operator: Arithmetic,
        left: Expr<Self>,
        right: Expr<Self>,
    },
    Negate {
        number: Expr<Self>,
    },
    Abs {
        number: Expr<Self>,
    },
    /// `cell.row` or `cell.col`.
    Coordinate {
        axis: Axis,
        cell: Expr<OneCell>,
    },
    /// `dir.row` or `dir.col`.
    Component {
        axis: Axis,
        dir: Expr<OneDir>,
    },
    ValueOf {
        tile: Expr<OneTile>,
    },
    Count {
        set: Expr<Cells>,
    },
    /// `cell.Mark`.
    Marked {
        mark: MarkId,
        cell: Expr<OneCell>,
    },
    /// How many cells in a line, from `origin` on, are in the set.
    Run {
        origin: Expr<OneCell>,
        dir: Expr<OneDir>,
        set: Expr<Cells>,
    },
    /// The sum, the product, the least or the greatest of `body` over a domain.
    Fold {
        operator: Arithmetic,
        slot: Slot,
        domain: Domain,
        body: Expr<Self>,
    },
    /// `set.height` or `set.width`.
    Extent {
        axis: Axis,
        set: Expr<Cells>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Const(bool),
    Local(Slot),
    If(Choice<Self>),
    Not {
        condition: Expr<Self>,
    },
    And {
        left: Expr<Self>,
        right: Expr<Self>,
    },
    Or {
        left: Expr<Self>,
        right: Expr<Self>,
    },
    Less {
        left: Expr<Number>,
        right: Expr<Number>,
    },
    /// Both sides have one type.
    Equal {
        left: Scalar,
        right: Scalar,
    },
    KindIn {
        tile: Expr<OneTile>,
        kinds: KindSet,
    },
    /// The value has the type of the domain's members.
    Is {
        value: Scalar,
        domain: Domain,
    },
    Some {
        set: Expr<Cells>,
    },
    All {
        slot: Slot,
        domain: Domain,
        body: Expr<Self>,
    },
    Connected {
        start: Expr<Cells>,
        end: Expr<Cells>,
        through: Expr<Cells>,
        dirs: Expr<Dirs>,
    },
    Matches {
        grid: usize,
    },
    Distinct {
        set: Expr<Cells>,
    },
    /// `connected(set, dirs)`. The directions come with their opposites.
    OnePiece {
        set: Expr<Cells>,
        dirs: Expr<Dirs>,
    },
    /// `connected(edges)`: a plane for each side, with the cells of which that side is in the set.
    JoinedEdges {
        planes: Vec<Expr<Cells>>,
    },
    SameList {
        left: Expr<List>,
        right: Expr<List>,
    },
}

/// What the input gives under one name for some indices, as `side(r)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Its place in `Model::inputs`.
    pub input: usize,
    pub indices: Vec<Expr<Number>>,
}

/// Which number is taken from those of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    /// Its only one, or a cell's row or column.
    Place(usize),
    /// Of a list.
    Count,
    Sum,
}

impl Reading {
    pub fn of(self, numbers: &[i64]) -> Result<i64, Fault> {
        match self {
            Self::Place(place) => Ok(numbers[place]),
            Self::Count => Ok(numbers.len() as i64),
            Self::Sum => numbers.iter().try_fold(0, |sum, &it| Arithmetic::Add.apply(sum, it)),
        }
    }
}

/// Numbers in order. No name is ever bound to one.
#[derive(Clone, Debug, PartialEq)]
pub enum List {
    Local(Slot),
    If(Choice<Self>),
    Entry(Entry),
    Runs {
        set: Expr<Cells>,
    },
    /// Numbers that are the same for sets of one shape.
    Shape {
        set: Expr<Cells>,
    },
}

/// No cell is constant, since only a board says where one wraps to.
#[derive(Clone, Debug, PartialEq)]
pub enum OneCell {
    Local(Slot),
    If(Choice<Self>),
    Input(usize),
    At { row: Expr<Number>, col: Expr<Number> },
    Shift { cell: Expr<Self>, dir: Expr<OneDir> },
}

#[derive(Clone, Debug, PartialEq)]
pub enum OneDir {
    Const(Dir),
    Local(Slot),
    If(Choice<Self>),
    Step {
        rows: Expr<Number>,
        cols: Expr<Number>,
    },
    /// `to - from`.
    Difference {
        to: Expr<OneCell>,
        from: Expr<OneCell>,
    },
    Sum {
        left: Expr<Self>,
        right: Expr<Self>,
    },
    Negate {
        dir: Expr<Self>,
    },
    /// Multiplies or divides.
    Scale {
        dir: Expr<Self>,
        operator: Arithmetic,
        by: Expr<Number>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum OneTile {
    Const(Tile),
    Local(Slot),
    If(Choice<Self>),
    At { cell: Expr<OneCell> },
    Member { kind: Kind, value: Expr<Number> },
}

impl Expr<Number> {
    pub fn constant(&self) -> Option<i64> {
        if let Number::Const(number) = *self.form() { Some(number) } else { None }
    }
}

impl Expr<OneDir> {
    pub fn constant(&self) -> Option<Dir> {
        if let OneDir::Const(dir) = *self.form() { Some(dir) } else { None }
    }
}

impl Expr<OneTile> {
    pub fn constant(&self) -> Option<Tile> {
        if let OneTile::Const(tile) = *self.form() { Some(tile) } else { None }
    }
}

impl Expr<Condition> {
    pub fn constant(&self) -> Option<bool> {
        if let Condition::Const(holds) = *self.form() { Some(holds) } else { None }
    }

    pub fn negated(self) -> Self {
        let span = self.span.clone();
        match self.form() {
            Condition::Not { condition } if super::Node::part(&self).written().is_none() => {
                condition.clone().at(&span)
            }
            _ => Self::new(Condition::Not { condition: self }, &span),
        }
    }

    pub fn and(self, other: Self) -> Self {
        let span = self.span.to(&other.span);
        match (self.constant(), other.constant()) {
            (Some(true), _) => other,
            (_, Some(true)) => self,
            _ => Self::new(Condition::And { left: self, right: other }, &span),
        }
    }

    /// The conditions that must all hold for this one to.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self.form() {
            Condition::And { left, right } => [left.conjuncts(), right.conjuncts()].concat(),
            Condition::Const(true) => Vec::new(),
            _ => vec![self],
        }
    }

    /// The cell and the set, if it is `cell is set`.
    pub fn membership(&self) -> Option<(&Expr<OneCell>, &Expr<Cells>)> {
        match self.form() {
            Condition::Is { value: Scalar::Cell(cell), domain: Domain::Cells(set) } => {
                Some((cell, set))
            }
            _ => None,
        }
    }
}
