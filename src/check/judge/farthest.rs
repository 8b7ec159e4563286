//! The choice of the fault to report.

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Puzzle;

use super::fault::Fault;
use super::rejection::{Place, too_many_readings};

/// Why some readings were not followed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    TooManyReadings,
    OutOfTime,
}

/// Of all the readings that fail, the one that got farthest is likely the one that was meant.
#[derive(Default)]
pub struct Rejections {
    /// By its place, then wrong before malformed, then by its case.
    farthest: Option<((usize, bool, usize), Diagnostic)>,
    doubt: Option<(Doubt, usize)>,
}

impl Rejections {
    pub fn add<'a>(&mut self, fault: Fault<'a>, place: &mut Place<'_, 'a>) -> Result<()> {
        let (at, is_wrong) = match &fault {
            Fault::Unfit(_) => (place.scanner.stuck(), false),
            Fault::NegativeCount(range) => (range.start, false),
            Fault::MissingMoves(_) | Fault::ExtraMoves(_) => (place.at, false),
            Fault::LeftOver(at) => (*at, false),
            Fault::OverLimit(_, range) | Fault::Illegal(range) => (range.end, true),
            Fault::GoalUnmet(_, at) | Fault::Mismatch(_, at) | Fault::OtherForm(_, at) => {
                (*at, true)
            }
        };
        let rank = (place.scanner.text.skip_space(at), is_wrong, place.game.puzzle.case);
        if self.farthest.as_ref().is_none_or(|(farthest, _)| rank > *farthest) {
            self.farthest = Some((rank, place.explain(fault)?));
        }
        Ok(())
    }

    pub fn doubt(&mut self, puzzle: &Puzzle, doubt: Doubt) {
        self.doubt = self.doubt.max(Some((doubt, puzzle.case)));
    }

    pub fn is_partial(&self) -> bool {
        self.doubt.is_some()
    }

    /// Why no reading is left. Text that fits no template would have ended the others too.
    pub fn farthest(self) -> Diagnostic {
        match (self.farthest, self.doubt) {
            (Some((_, why)), None)
            | (Some(((_, false, _), why)), Some((Doubt::TooManyReadings, _))) => why,
            (_, doubt) => too_many_readings(doubt.map_or(1, |(_, case)| case)),
        }
    }
}
