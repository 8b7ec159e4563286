use std::ops::Range;

use crate::engine::{Move, Score};
use crate::format::answer::Field;
use crate::model::Outcome;

/// One reading of the answer to one case.
pub struct Statement {
    pub start: usize,
    /// Where the next case starts.
    pub end: usize,
    pub claim: Claim,
    /// Of a game: that which is claimed.
    pub outcome: Option<Outcome>,
}

pub enum Claim {
    /// Moves that win. They are kept only on request, and in a game.
    Plan {
        score: Score,
        moves: Vec<Move>,
    },
    Impossible,
    /// A `solved` line that has no moves, and its holes.
    Summary(usize, Vec<Field>),
}

impl Claim {
    /// What sorts the best plan first, and other claims last.
    pub fn rank(&self) -> (bool, Option<&Score>) {
        if let Self::Plan { score, .. } = self { (false, Some(score)) } else { (true, None) }
    }
}

impl Statement {
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}
