use crate::analysis::Counter;
use crate::grid::Dir;
use crate::model::{Arithmetic, Value};

/// Small enough that no sum or product of terms overflows here and not in the engine.
const MAX_CONSTANT: u64 = 1 << 20;
const MAX_FACTOR: u64 = 1 << 16;

/// A value that may depend on where the anchor is, or on a `var`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Known(Value),
    /// The cell at this step from the anchor.
    Near(Dir),
    /// So many times the anchor's row, so many times its column, and a constant.
    Linear([i64; 3]),
    /// The value of this `var` before the move, and a constant.
    Var(usize, i64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Equal,
    Less,
}

impl Relation {
    pub fn holds(self, a: i64, b: i64) -> bool {
        if self == Self::Equal { a == b } else { a < b }
    }
}

impl Term {
    pub fn number(number: i64) -> Self {
        Self::Known(Value::Number(number))
    }

    /// The number, if it is known and small enough to add to a `var`.
    pub fn increment(self) -> Option<i64> {
        let Self::Known(Value::Number(number)) = self else { return None };
        (number.unsigned_abs() < Counter::MAX).then_some(number)
    }

    fn linear(self) -> Option<[i64; 3]> {
        match self {
            Self::Known(Value::Number(number)) if number.unsigned_abs() < MAX_CONSTANT => {
                Some([0, 0, number])
            }
            Self::Linear(factors) if factors.iter().all(|it| it.unsigned_abs() < MAX_FACTOR) => {
                Some(factors)
            }
            _ => None,
        }
    }

    /// The result, if it needs neither the anchor, which often cancels out, nor a `var`'s value.
    pub fn apply(operator: Arithmetic, a: Self, b: Self) -> Option<Self> {
        use Arithmetic::{Add, Max, Min, Multiply, Subtract};
        match (operator, a, b) {
            (Add, Self::Var(var, amount), other) | (Add, other, Self::Var(var, amount)) => {
                return Some(Self::Var(var, amount + other.increment()?));
            }
            (Subtract, Self::Var(var, amount), other) => {
                return Some(Self::Var(var, amount - other.increment()?));
            }
            _ => {}
        }
        let (a, b) = (a.linear()?, b.linear()?);
        let combined = |times_a: i64, times_b: i64| {
            std::array::from_fn(|at| a[at] * times_a + b[at] * times_b)
        };
        let factors = match (operator, a, b) {
            (Add, ..) => combined(1, 1),
            (Subtract, ..) => combined(1, -1),
            (Multiply, _, [0, 0, times]) => combined(times, 0),
            (Multiply, [0, 0, times], _) => combined(0, times),
            (Min, ..) if a[..2] == b[..2] => a.min(b),
            (Max, ..) if a[..2] == b[..2] => a.max(b),
            _ => return None,
        };
        Some(if let [0, 0, number] = factors {
            Self::number(number)
        } else {
            Self::Linear(factors)
        })
    }

    /// Whether a relation holds, if the anchor cancels out.
    pub fn relate(relation: Relation, a: Self, b: Self) -> Option<bool> {
        let (a, b) = (a.linear()?, b.linear()?);
        (a[..2] == b[..2]).then(|| relation.holds(a[2], b[2]))
    }
}
