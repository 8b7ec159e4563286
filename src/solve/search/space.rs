use crate::engine::{Game, Move};
use crate::meter::Exhausted;
pub use crate::program::{Halt, Successors};
use crate::solve::Task;

/// The positions of a puzzle, each packed into a key of a fixed number of words. One position at
/// a time is loaded; its successors are known by their places in the last expansion.
pub trait Space: Clone + Send {
    fn words(&self) -> usize;

    /// Loads the starting position, and returns its key.
    fn start(&mut self) -> Vec<u64>;
    fn load(&mut self, key: &[u64]);
    fn is_won(&mut self) -> Result<bool, Halt>;
    fn expand(&mut self, successors: &mut Successors) -> Result<(), Halt>;

    /// Goes to one of some successors that were asked for with their moves, and adds those to `plan`.
    /// The position then loaded is the true
    /// one, even where its key stands for several.
    fn follow(&mut self, successors: &Successors, place: usize, plan: &mut Vec<Move>);

    /// Makes the last move of a game that was in the loaded position, and returns the new key.
    fn mirror(&mut self, game: &Game) -> Result<Vec<u64>, Halt>;

    /// How far the loaded position is from the goal, unless it is hopeless.
    fn estimate(&mut self) -> Option<Estimate>;

    /// The same for a successor, given the bound for the position that was expanded. This and the
    /// next may leave the successor loaded.
    fn estimate_after(&mut self, place: usize, key: &[u64], bound: u64) -> Option<Estimate>;

    /// How many moves a successor has.
    fn mobility_after(&mut self, place: usize, key: &[u64]) -> Result<u64, Halt>;

    /// Appends the keys of the successors of these positions.
    fn spread(&mut self, keys: &[u64], successors: &mut Successors) -> Result<(), Halt> {
        spread_by_expanding(self, keys, successors)
    }

    /// Roughly how long one move takes, where a small compiled board takes 1.
    fn effort(&self) -> usize;

    fn traits(&self) -> Traits;

    /// Works out better estimates and pruning, which a short search would not repay. Returns
    /// whether it found any; if so, keys from before mean nothing.
    fn precompute(&mut self, depth: Precomputation, task: &Task) -> Result<bool, Exhausted>;
}

pub fn spread_by_expanding(
    space: &mut impl Space,
    keys: &[u64],
    successors: &mut Successors,
) -> Result<(), Halt> {
    keys.chunks_exact(space.words()).try_for_each(|key| {
        space.load(key);
        space.expand(successors)
    })
}

/// The moves that lead from the start through these positions, the cheapest each time.
pub fn retrace<'k>(
    space: &mut impl Space,
    path: impl ExactSizeIterator<Item = &'k [u64]>,
) -> Result<Vec<Move>, Halt> {
    let mut plan = Vec::with_capacity(path.len());
    let mut successors = Successors::with_moves();
    space.start();
    for next in path {
        successors.clear();
        space.expand(&mut successors)?;
        let ways =
            successors.keys.chunks_exact(next.len()).enumerate().filter(|(_, key)| *key == next);
        if let Some((place, _)) = ways.min_by_key(|&(place, _)| successors.costs[place]) {
            space.follow(&successors, place, &mut plan);
        }
    }
    Ok(plan)
}

/// How much a precomputation may cost: milliseconds, or seconds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precomputation {
    Quick,
    Thorough,
}

/// What is known of a space as a whole.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// The cost of every move, if it is one number above 0.
    pub step_cost: Option<u64>,
    /// Every way to a position has the same number of moves.
    pub is_graded: bool,
    /// Its keys are those of a `Codec`.
    pub has_stencils: bool,
    /// If its estimates are good enough to search without remembering positions, roughly how many
    /// positions there are.
    pub arrangements: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// No way to the goal costs less.
    pub bound: u64,
    /// How much is still wrong, in moves: a guess that may be too high.
    pub guess: u64,
}

/// Mixes a key into 64 bits, the high ones as good as the low.
#[inline]
pub fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0, |hash, &word| crate::solve::mix(hash ^ word))
}
