//! Single values, and the operations on them that need no board.

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::grid::{Cell, Dir, KindSet, Tile};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Abs,
    Min,
    Max,
    At,
    Step,
    Row,
    Col,
    ValueOf,
    KindIn(KindSet),
    Equal,
    Less,
    Not,
}

/// Why an operator has no result.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Overflow,
    DivisionByZero,
}

/// Rows, columns and steps stay below this, so that adding two cannot overflow.
const FARTHEST: u64 = 1 << 29;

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

impl Operator {
    /// An operator with one operand ignores `b`.
    #[inline]
    pub fn apply(self, a: Value, b: Value) -> Result<Value, Fault> {
        use Value::{Cell as C, Dir as D, Number as N, Tile as T, Truth};
        let number = |result: Option<i64>| result.map(N).ok_or(Fault::Overflow);
        let cell = |row: i32, col: i32| {
            pair(row.into(), col.into()).map(|(row, col)| C(Cell::new(row, col)))
        };
        let dir =
            |rows: i64, cols: i64| pair(rows, cols).map(|(rows, cols)| D(Dir::new(rows, cols)));
        let step = |d: Dir| dir(d.rows.into(), d.cols.into());
        match (self, a, b) {
            (Self::Equal, ..) => Ok(Truth(a == b)),
            (Self::Less, ..) => Ok(Truth(a < b)),
            (Self::Not, ..) => Ok(Truth(a == Truth(false))),
            (Self::Min, ..) => Ok(a.min(b)),
            (Self::Max, ..) => Ok(a.max(b)),
            (Self::Divide | Self::Remainder, _, N(0)) => Err(Fault::DivisionByZero),
            (Self::Add, N(a), N(b)) => number(a.checked_add(b)),
            (Self::Subtract, N(a), N(b)) => number(a.checked_sub(b)),
            (Self::Multiply, N(a), N(b)) => number(a.checked_mul(b)),
            (Self::Divide, N(a), N(b)) => number(a.checked_div(b)),
            (Self::Remainder, N(a), N(b)) => number(a.checked_rem_euclid(b)),
            (Self::Negate, N(a), _) => number(a.checked_neg()),
            (Self::Abs, N(a), _) => number(a.checked_abs()),
            (Self::At, N(row), N(col)) => pair(row, col).map(|(row, col)| C(Cell::new(row, col))),
            (Self::Step, N(rows), N(cols)) => dir(rows, cols),
            (Self::Add, C(c), D(d)) => cell(c.row + d.rows, c.col + d.cols),
            (Self::Subtract, C(c), D(d)) => cell(c.row - d.rows, c.col - d.cols),
            (Self::Subtract, C(a), C(b)) => step(a - b),
            (Self::Add, D(a), D(b)) => step(a + b),
            (Self::Subtract, D(a), D(b)) => step(a - b),
            (Self::Negate, D(d), _) => step(-d),
            (Self::Multiply, D(d), N(n)) => {
                dir(n.saturating_mul(d.rows.into()), n.saturating_mul(d.cols.into()))
            }
            (Self::Divide, D(d), N(n)) => dir(i64::from(d.rows) / n, i64::from(d.cols) / n),
            (Self::Row, C(Cell { row, .. }) | D(Dir { rows: row, .. }), _) => Ok(N(row.into())),
            (Self::Col, C(Cell { col, .. }) | D(Dir { cols: col, .. }), _) => Ok(N(col.into())),
            (Self::ValueOf, T(tile), _) => Ok(N(tile.value())),
            (Self::KindIn(kinds), T(tile), _) => Ok(Truth(kinds.contains(tile.kind()))),
            _ => unreachable!("lowering checks the types of operands"),
        }
    }
}

#[inline]
fn pair(a: i64, b: i64) -> Result<(i32, i32), Fault> {
    let near = a.unsigned_abs() < FARTHEST && b.unsigned_abs() < FARTHEST;
    if near { Ok((a as i32, b as i32)) } else { Err(Fault::Overflow) }
}

impl Fault {
    #[cold]
    pub fn at(self, span: &Span) -> Diagnostic {
        match self {
            Self::Overflow => Diagnostic::error(Code::Overflow, "a result is too large")
                .label(span, "this overflows")
                .help("numbers have 64 bits; rows, columns and steps stay under 500 million"),
            Self::DivisionByZero => Diagnostic::error(Code::DivisionByZero, "division by zero")
                .label(span, "the divisor is 0 here")
                .help("guard it: `if b == 0 then 0 else a / b`"),
        }
    }
}
