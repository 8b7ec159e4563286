//! The operations on numbers, cells and directions that can fail.

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::grid::{Cell, Dir};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

/// Why an operation has no result.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Overflow,
    DivisionByZero,
    NoMembers,
}

/// Rows, columns and steps stay below this, so that adding two cannot overflow.
const FARTHEST: u64 = 1 << 29;

impl Arithmetic {
    #[inline]
    pub fn apply(self, left: i64, right: i64) -> Result<i64, Fault> {
        let result = match self {
            Self::Divide | Self::Remainder if right == 0 => return Err(Fault::DivisionByZero),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            Self::Remainder => left.checked_rem_euclid(right),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
        };
        result.ok_or(Fault::Overflow)
    }

    /// What a fold gives over nothing. Of the least and the greatest there is none.
    pub fn identity(self) -> Option<i64> {
        match self {
            Self::Add => Some(0),
            Self::Multiply => Some(1),
            _ => None,
        }
    }

    /// Takes one more number into a fold.
    #[inline]
    pub fn fold(self, so_far: Option<i64>, next: i64) -> Result<i64, Fault> {
        so_far.map_or(Ok(next), |so_far| self.apply(so_far, next))
    }

    /// Applies to both parts of a direction.
    #[inline]
    pub fn scale(self, dir: Dir, by: i64) -> Result<Dir, Fault> {
        step(self.apply(dir.rows.into(), by)?, self.apply(dir.cols.into(), by)?)
    }
}

#[inline]
pub fn step(rows: i64, cols: i64) -> Result<Dir, Fault> {
    let is_near = rows.unsigned_abs() < FARTHEST && cols.unsigned_abs() < FARTHEST;
    if is_near { Ok(Dir::new(rows as i32, cols as i32)) } else { Err(Fault::Overflow) }
}

#[inline]
pub fn at(row: i64, col: i64) -> Result<Cell, Fault> {
    step(row, col).map(|step| Cell::new(step.rows, step.cols))
}

/// The direction, unless it is too long.
#[inline]
pub fn near(dir: Dir) -> Result<Dir, Fault> {
    step(dir.rows.into(), dir.cols.into())
}

#[inline]
pub fn shift(cell: Cell, dir: Dir) -> Result<Cell, Fault> {
    let Cell { row, col } = cell + dir;
    at(row.into(), col.into())
}

impl Fault {
    #[cold]
    pub fn at(self, span: &Span) -> Diagnostic {
        match self {
            Self::Overflow => Diagnostic::error(Code::Overflow, "a result is too large")
                .label(span, "this overflows")
                .help("numbers have 64 bits; rows, columns and steps stay under 500 million"),
            Self::NoMembers => Diagnostic::error(Code::NoValue, "the `min` or `max` of nothing")
                .label(span, "its domain is empty here")
                .help("guard it: `if some Box then max b in Box: b.row else 0`"),
            Self::DivisionByZero => Diagnostic::error(Code::DivisionByZero, "division by zero")
                .label(span, "the divisor is 0 here")
                .help("guard it: `if b == 0 then 0 else a / b`"),
        }
    }
}
