//! How wide and free the beam of each round is. Most boards fall to a beam that keeps close to the
//! focus, which also makes the shortest plans. The later rounds start narrower and freer, and widen
//! slowly at first and then fast.

use super::nearest_pieces::GUARDS;

/// The first round. Width shortens a plan more than freedom does.
const TIGHT: Style = Style { width: 46, choice: 4, movers: 3, retreat: 0, leash: 4 };
/// For the later rounds: enough to keep a few ways round an obstacle.
const FIRST_WIDTH: usize = 24;
/// The width grows by the cube of the round over this, so that the brief rounds stay narrow.
const WIDTH_DAMPING: usize = 32;
/// Where the focus stalls, nearly all candidates have been seen before.
const LATER_CHOICE: usize = 100;
/// The guards of the focus, and one to relieve them. Each more adds its moves to every position.
const FIRST_MOVERS: usize = GUARDS + 1;
const ROUNDS_PER_MOVER: usize = 2;
/// Room to step round the focus. It grows to span a board, where a piece needs a long detour.
const FIRST_LEASH: u32 = 3;
const LEASH_PER_ROUND: u32 = 4;

#[derive(Clone, Copy)]
pub struct Style {
    pub width: usize,
    /// How many candidates are kept for each place in the beam.
    pub choice: usize,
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
            choice: LATER_CHOICE,
            movers: FIRST_MOVERS + round / ROUNDS_PER_MOVER,
            retreat: round.pow(2),
            leash: FIRST_LEASH + LEASH_PER_ROUND * round as u32,
        }
    }
}
