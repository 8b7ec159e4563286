use std::ops::Range;

use crate::engine::Move;
use crate::format::answer::Field;

/// One reading of the answer to one case.
pub struct Statement {
    pub start: usize,
    /// Where the next case starts.
    pub end: usize,
    pub claim: Claim,
}

pub enum Claim {
    /// Moves that win. They are kept only on request.
    Plan {
        cost: u64,
        moves: Vec<Move>,
    },
    Impossible,
    /// The holes of a `solved` that has no moves.
    Summary(Vec<Field>),
}

impl Claim {
    pub fn cost(&self) -> Option<u64> {
        if let Self::Plan { cost, .. } = self { Some(*cost) } else { None }
    }
}

impl Statement {
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}
