//! What a search of a game sets out to prove, and what it comes back with.

use crate::model::{Outcome, Side, Stipulation};

pub type Turns = u32;

/// No limit, or never.
pub const FOREVER: Turns = Turns::MAX;

/// An end that is at least so good for one player. Endless play meets no goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Goal {
    /// Who plays for it, against the other. If nobody is named, both do.
    pub seeker: Option<Side>,
    pub gainer: Side,
    pub outcome: Outcome,
    /// With just that outcome, the least value of the gainer's objective.
    pub score: Option<i128>,
}

/// The turns that it takes to reach a goal. A turn counts from its first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    AtMost(Turns),
    AtLeast(Turns),
}

/// That a goal can be reached within some turns, or that it cannot.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub goal: Goal,
    pub turns: Turns,
    pub is_met: bool,
}

impl Goal {
    pub fn win(side: Side) -> Self {
        Self { seeker: Some(side), gainer: side, outcome: Outcome::Won, score: None }
    }

    pub fn is_sought_by(self, side: Side) -> bool {
        self.seeker.is_none_or(|seeker| seeker == side)
    }

    /// The outcome and the score are the first player's.
    #[inline]
    pub fn is_met(self, outcome: Outcome, score: impl FnOnce() -> i64) -> bool {
        let (outcome, sign) =
            (Side::First.shares(outcome, self.gainer), 1 - 2 * self.gainer as i128);
        outcome > self.outcome
            || outcome == self.outcome
                && self.score.is_none_or(|least| sign * i128::from(score()) >= least)
    }
}

impl Bound {
    pub const NEVER: Self = Self::AtLeast(FOREVER);

    pub fn at_end(is_met: bool) -> Self {
        if is_met { Self::AtMost(0) } else { Self::NEVER }
    }

    pub fn is_met(self) -> bool {
        matches!(self, Self::AtMost(_))
    }

    pub fn plus(self, more: Turns) -> Self {
        match self {
            Self::AtMost(turns) => Self::AtMost(turns + more),
            Self::AtLeast(turns) => Self::AtLeast(turns.saturating_add(more)),
        }
    }

    /// What two moves come to, if neither is what the mover wants.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::AtMost(a), Self::AtMost(b)) => Self::AtMost(a.max(b)),
            (Self::AtLeast(a), Self::AtLeast(b)) => Self::AtLeast(a.min(b)),
            _ => unreachable!("a mover wants the goal either met or missed"),
        }
    }
}

impl Claim {
    /// What a stipulation asks of a player who has yet to begin the turn.
    pub fn of(stipulation: Stipulation, mover: Side) -> Self {
        let seeker = Some(mover).filter(|_| !matches!(stipulation, Stipulation::Helpmate(_)));
        let gainer = if stipulation.outcome() == Outcome::Won { mover } else { mover.other() };
        Self {
            goal: Goal { seeker, ..Goal::win(gainer) },
            turns: stipulation.turns(),
            is_met: true,
        }
    }

    pub fn never(goal: Goal) -> Self {
        Self { goal, turns: FOREVER, is_met: false }
    }

    /// This, and that fewer turns would not do.
    pub fn and_no_sooner(self) -> Vec<Self> {
        [self].into_iter().chain(Self { is_met: false, ..self }.after(1)).collect()
    }

    /// Whether a move of this player might spoil it. Every move of the other keeps it true.
    pub fn is_up_to(self, side: Side) -> bool {
        self.goal.is_sought_by(side) == self.is_met
    }

    /// What is left of it after some turns, unless they are more than it speaks of.
    pub fn after(self, spent: Turns) -> Option<Self> {
        let turns = if self.turns == FOREVER { FOREVER } else { self.turns.checked_sub(spent)? };
        Some(Self { turns, ..self })
    }
}
