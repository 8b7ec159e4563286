use crate::diagnostic::Diagnostic;
use crate::engine::Move;
use crate::meter::Exhausted;
use crate::solve::Task;

/// The positions of a puzzle, each packed into a key of a fixed number of words. One position at
/// a time is loaded; its successors are known by their places in the last expansion.
pub trait Space: Sized + Send {
    fn words(&self) -> usize;

    /// Loads the starting position, and returns its key.
    fn start(&mut self) -> Vec<u64>;
    fn load(&mut self, key: &[u64]);
    fn is_won(&mut self) -> Result<bool, Halt>;
    fn expand(&mut self, successors: &mut Successors) -> Result<(), Halt>;

    /// Goes to a successor, and adds the moves to `plan`. The position then loaded is the true
    /// one, even where its key stands for several.
    fn follow(&mut self, successor: usize, plan: &mut Vec<Move>);

    /// How far the loaded position is from the goal, unless it is hopeless.
    fn estimate(&mut self) -> Option<Estimate>;

    /// The same for a successor, given the bound for the loaded position.
    fn estimate_after(&mut self, successor: usize, bound: u64) -> Option<Estimate>;

    /// How many moves a successor has, if that is cheap to tell.
    fn mobility_after(&mut self, _successor: usize) -> Result<u64, Halt> {
        Ok(0)
    }

    /// Appends the keys of the successors of these positions.
    fn spread(&mut self, keys: &[u64], successors: &mut Successors) -> Result<(), Halt> {
        spread_by_expanding(self, keys, successors)
    }

    /// Roughly how long one move takes, where a small compiled board takes 1.
    fn effort(&self) -> usize;

    fn traits(&self) -> Traits {
        Traits::default()
    }

    /// Works out better estimates and pruning, which a short search would not repay. Returns
    /// whether it found any; if so, keys from before mean nothing.
    fn study(&mut self, _depth: Study, _task: &Task) -> Result<bool, Exhausted> {
        Ok(false)
    }

    /// A copy for another thread, if keys mean the same in both.
    fn fork(&self) -> Option<Self> {
        None
    }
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
    let mut successors = Successors::default();
    space.start();
    for next in path {
        successors.clear();
        space.expand(&mut successors)?;
        let ways =
            successors.keys.chunks_exact(next.len()).enumerate().filter(|(_, key)| *key == next);
        if let Some((place, _)) = ways.min_by_key(|&(place, _)| successors.costs[place]) {
            space.follow(place, &mut plan);
        }
    }
    Ok(plan)
}

/// How much a study may cost: milliseconds, or seconds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Study {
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
    /// If its estimates are good enough to search without remembering positions, roughly how many
    /// positions there are.
    pub arrangements: Option<u64>,
}

/// The positions that some moves lead to.
#[derive(Default)]
pub struct Successors {
    pub keys: Vec<u64>,
    pub costs: Vec<u64>,
}

impl Successors {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.costs.clear();
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// No way to the goal costs less.
    pub bound: u64,
    /// How much is still wrong, in moves: a guess that may be too high.
    pub guess: u64,
}

/// Why a search stopped without an answer.
#[derive(Debug)]
pub enum Halt {
    Exhausted(Exhausted),
    /// A mistake in the spec.
    Error(Diagnostic),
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

/// Mixes a key into 64 bits, the high ones as good as the low.
#[inline]
pub fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0, |hash, &word| crate::solve::mix(hash ^ word))
}
