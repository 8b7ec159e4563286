//! The ways in which a reading of an answer ends.

use std::ops::Range;

use crate::format::answer::Mismatch;
use crate::model::{Condition, Expr};

/// What ends a reading. Numbers and ranges are places in the answer, unless they are counts.
pub enum Fault<'a> {
    /// The text does not fit the template, where the move with this number should be.
    Unfit(Option<u64>),
    NegativeCount(Range<usize>),
    MissingMoves(u64),
    ExtraMoves(u64),
    LeftOver(usize),
    OverLimit(u64, Range<usize>),
    Illegal(Range<usize>),
    GoalUnmet(&'a Expr<Condition>, usize),
    Mismatch(Mismatch<'a>, usize),
    /// The plan calls for the `solved` line in the first place, and the answer ends at the second.
    OtherForm(usize, usize),
}
