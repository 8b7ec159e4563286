//! A position in which a search makes moves and takes them back, as the solvers of games and perft do.
//!
//! Where it can, the `Machine` runs the rules. It compiles each rule anew for each cell, direction and tile that
//! it meets, so that all that is left to run is a few operations on bit planes. Where it cannot, the engine does.

mod compile;
mod machine;
mod node;
mod planes;
mod referee;
mod run;

use crate::diagnostic::Diagnostic;
use crate::engine::{Move, Puzzle};
use crate::ir::Ir;
use crate::meter::{Exhausted, Meter};
use crate::model::{Outcome, Turn};

use machine::Machine;
pub use referee::Referee;

/// The number of a move. It means the same move in every position of one arena.
pub type Ply = u32;

/// A hash of a position. Among a billion positions, the odds that two share 96 of its bits are below one in 10^11.
pub type Key = u128;

/// A random key for each number, by SplitMix64.
pub fn salt(seed: u64) -> Key {
    let half = |offset: u64| {
        let bits = seed.wrapping_add(offset).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Key::from(bits ^ bits >> 31)
    };
    half(0x5851_f42d_4c95_7f2d) << 64 | half(0x2545_f491_4f6c_dd1d)
}

/// Why a search stopped without an answer.
#[derive(Debug)]
pub enum Halt {
    Exhausted(Exhausted),
    /// A mistake in the spec.
    Error(Diagnostic),
    /// The machine has met what only the engine can do or report.
    Fault,
}

impl From<Exhausted> for Halt {
    fn from(what: Exhausted) -> Self {
        Self::Exhausted(what)
    }
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

/// Its methods do not fail. What they have given counts only if `check` then passes.
pub trait Arena {
    /// With one player, it is always the first player's.
    fn turn(&self) -> Turn;
    fn key(&self) -> Key;
    /// Appends the moves that pass their domains and guards. Some may yet be illegal.
    fn offers(&mut self, offers: &mut Vec<Ply>);
    /// Makes one of the `offers` if it is legal, and returns whether it was.
    fn make(&mut self, offer: Ply) -> bool;
    fn undo(&mut self);
    /// Whether any offer is legal.
    fn has_move(&mut self) -> bool;
    /// How the game has ended for the first player, if the player to move is stuck or else if they are not.
    fn outcome_if(&mut self, is_stuck: bool) -> Option<Outcome>;
    /// The value of the objective, which the first player raises.
    fn score(&mut self) -> i64;
    fn chosen(&self, ply: Ply) -> &Move;
    /// Charges the meter for the work so far, and says whether to go on.
    fn check(&mut self) -> Result<(), Halt>;

    /// The same if that player is stuck, for a caller who knows that otherwise it has not ended.
    fn outcome_if_stuck(&mut self) -> Outcome {
        self.outcome_if(true).unwrap_or(Outcome::Drawn)
    }

    fn is_legal(&mut self, offer: Ply) -> bool {
        self.make(offer).then(|| self.undo()).is_some()
    }

    /// How the game has ended for the first player.
    fn outcome(&mut self) -> Option<Outcome> {
        let is_stuck = !self.has_move();
        self.outcome_if(is_stuck)
    }
}

/// Does some work in the machine or, if that cannot run these rules, all over again in the engine.
pub fn with_arena<T>(
    puzzle: &Puzzle,
    meter: &Meter,
    mut work: impl FnMut(&mut dyn Arena) -> Result<T, Halt>,
) -> Result<T, Halt> {
    let mut checked = |arena: &mut dyn Arena| {
        let result = work(arena);
        // A fault may have misled the work into any other error.
        arena.check().and(result)
    };
    let ir = Ir::new(puzzle, meter);
    match machine(puzzle, &ir, meter).map_or(Err(Halt::Fault), |mut it| checked(&mut *it)) {
        Err(Halt::Fault) => checked(&mut Referee::new(puzzle, meter)),
        result => result,
    }
}

/// There is none for a board of more than 384 cells, for rigid bodies, under `once`, or for very many tiles.
pub fn machine<'a>(puzzle: &'a Puzzle, ir: &'a Ir, meter: &Meter) -> Option<Box<dyn Arena + 'a>> {
    Some(match puzzle.geometry().area().div_ceil(64) {
        1 => Box::new(Machine::<1>::new(puzzle, ir, meter)?),
        2 => Box::new(Machine::<2>::new(puzzle, ir, meter)?),
        3..=6 => Box::new(Machine::<6>::new(puzzle, ir, meter)?),
        _ => return None,
    })
}
