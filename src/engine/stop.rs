use crate::diagnostic::{Diagnostic, Span};
use crate::grid::Cell;

/// Why a move is not legal.
#[derive(Clone, Debug)]
pub enum Illegal {
    /// There is no such action, or it takes other arguments.
    Malformed,
    /// It is the other player's move.
    OutOfTurn,
    GameOver,
    /// The argument in this place is outside its parameter's domain.
    Argument(usize),
    /// The action's `if`, or the middle of its pattern, does not hold.
    Guard,
    /// A `once` action has already been made with these arguments.
    Spent,
    Required(Span),
    /// A `swap` or a `move` reaches this cell off the board.
    OffBoard(Cell, Span),
    /// This `var` would end at this value, out of its range.
    OutOfRange(usize, i64),
    Never(Span),
}

/// Why a move was not made.
#[derive(Debug)]
pub enum Stop {
    Illegal(Box<Illegal>),
    /// The spec has a mistake, which is never taken for an illegal move.
    Error(Diagnostic),
}

impl From<Illegal> for Stop {
    fn from(illegal: Illegal) -> Self {
        Self::Illegal(Box::new(illegal))
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}
