//! The two players of a game. Lowering writes each rule out once for each, so no expression asks who "I" am.

use std::{fmt, ops, str::FromStr};

use crate::diagnostic::Span;
use crate::grid::{Dir, KindSet};

use super::{Condition, Expr, Outcome, Slot};

/// One of the two players of a game.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The player whom `players` names first.
    #[default]
    First,
    /// The other player.
    Second,
}

#[derive(Clone, Debug)]
pub struct Players {
    pub both: [Player; 2],
    /// The place of the `var` that holds the `Turn`. It is the last, and no rule can name it.
    pub turn: usize,
    /// Holds `stuck` while the endings are evaluated.
    pub stuck: Slot,
}

#[derive(Clone, Debug)]
pub struct Player {
    pub name: Span,
    pub kinds: KindSet,
    pub forward: Option<Dir>,
    pub nevers: Vec<Expr<Condition>>,
    /// The `win`, `lose` and `draw` lines, in order.
    pub endings: Vec<(Outcome, Expr<Condition>)>,
}

/// Who moves next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub mover: Side,
    /// Whether that player made the last move too, and it said `again`.
    pub is_begun: bool,
}

/// What a problem asks of the player to move, within so many of that player's turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stipulation {
    /// `#n`: to win against every defence.
    Direct(u16),
    /// `s#n`: to force the other player, who resists, to win.
    Selfmate(u16),
    /// `h#n`: to lose at the other player's last turn, with the help of both.
    Helpmate(u16),
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The other player.
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// An outcome for this player, as it is for `another`.
    pub(crate) fn shares(self, outcome: Outcome, another: Self) -> Outcome {
        match outcome {
            Outcome::Won if self != another => Outcome::Lost,
            Outcome::Lost if self != another => Outcome::Won,
            _ => outcome,
        }
    }
}

impl ops::Index<Side> for Players {
    type Output = Player;

    fn index(&self, side: Side) -> &Player {
        &self.both[side as usize]
    }
}

impl Turn {
    pub const LAST_CODE: i64 = 3;

    pub fn of(mover: Side) -> Self {
        Self { mover, is_begun: false }
    }

    /// Its value as a `var`.
    #[inline]
    pub fn code(self) -> i64 {
        self.mover as i64 + 2 * i64::from(self.is_begun)
    }

    #[inline]
    pub fn from_code(code: i64) -> Self {
        Self { mover: Side::BOTH[code as usize & 1], is_begun: code > 1 }
    }

    /// The order in which each ending is tried: first for the player who has just moved.
    pub fn order(self) -> [Side; 2] {
        let last = if self.is_begun { self.mover } else { self.mover.other() };
        [last, last.other()]
    }
}

impl Stipulation {
    /// The greatest `n`.
    const LONGEST: u16 = 200;

    /// The turns of both players together.
    pub(crate) fn turns(self) -> u32 {
        match self {
            Self::Direct(n) => (2 * u32::from(n)).saturating_sub(1),
            Self::Selfmate(n) | Self::Helpmate(n) => 2 * u32::from(n),
        }
    }

    /// What a solution is.
    pub(crate) fn in_words(self) -> String {
        match self {
            Self::Direct(n) => format!(
                "a first turn with which the player to move wins by their turn {n}, whatever the other does"
            ),
            Self::Selfmate(n) => format!(
                "a first turn with which the player to move forces the other to win by that player's turn {n}"
            ),
            Self::Helpmate(n) => format!(
                "a line of {n} turns for each player, at whose end the player who began it has lost"
            ),
        }
    }

    /// How the game is to end for the player to move.
    pub(crate) fn outcome(self) -> Outcome {
        if let Self::Direct(_) = self { Outcome::Won } else { Outcome::Lost }
    }
}

impl FromStr for Stipulation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let stipulation = text.split_once('#').and_then(|(kind, n)| {
            let n = n.parse().ok().filter(|n| (1..=Self::LONGEST).contains(n))?;
            match kind {
                "" => Some(Self::Direct(n)),
                "s" | "S" => Some(Self::Selfmate(n)),
                "h" | "H" => Some(Self::Helpmate(n)),
                _ => None,
            }
        });
        stipulation
            .ok_or(format!("write `#2`, `s#2` or `h#2`, with a number from 1 to {}", Self::LONGEST))
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Direct(n) => write!(f, "#{n}"),
            Self::Selfmate(n) => write!(f, "s#{n}"),
            Self::Helpmate(n) => write!(f, "h#{n}"),
        }
    }
}

impl Outcome {
    pub(crate) const ALL: [Self; 3] = [Self::Lost, Self::Drawn, Self::Won];

    /// Its keyword in `output`.
    pub(crate) fn word(self) -> &'static str {
        ["lost", "drawn", "won"][self as usize]
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.word())
    }
}
