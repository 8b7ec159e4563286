//! How wide and free the beam of each round is. Most boards fall to a beam that keeps close to the
//! focus, which also makes the shortest plans. The later rounds start narrower and freer, and widen
//! slowly at first and then fast.

use super::nearest_pieces::GUARDS;

/// The first round. Width shortens a plan more than freedom does.
const TIGHT: Style = Style { width: 72, catch_up: Some(3), movers: 3, retreat: 0, leash: 3 };
/// For the later rounds: enough to keep a few ways round an obstacle.
const FIRST_WIDTH: usize = 24;
/// The width grows by the cube of the round over this, so that the brief rounds stay narrow.
const WIDTH_DAMPING: usize = 32;
/// The guards of the focus, and one to relieve them. Each more adds its moves to every position.
const FIRST_MOVERS: usize = GUARDS + 1;
const ROUNDS_PER_MOVER: usize = 2;
/// Room to step round the focus. It grows to span a board, where a piece needs a long detour.
const FIRST_LEASH: u32 = 3;
const LEASH_PER_ROUND: u32 = 4;

#[derive(Clone, Copy)]
pub struct Style {
    pub width: usize,
    /// If given, no position is kept whose focus is behind the best one's, unless by one rank and
    /// with guards so many steps nearer. The beam is then wide only where the lead is in doubt.
    pub catch_up: Option<u64>,
    /// How many pieces of each kind, nearest the focus, may move.
    pub movers: usize,
    /// By how many ranks one move may set the focus back.
    pub retreat: usize,
    /// A lone piece may move away from the focus only to within this many steps of it.
    pub leash: u32,
}

impl Style {
    pub fn of_round(round: usize) -> Self {
        if round == 0 {
            return TIGHT;
        }
        Self {
            width: FIRST_WIDTH + round.pow(3) / WIDTH_DAMPING,
            catch_up: None,
            movers: FIRST_MOVERS + round / ROUNDS_PER_MOVER,
            retreat: round.pow(2),
            leash: FIRST_LEASH + LEASH_PER_ROUND * round as u32,
        }
    }
}
