use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::engine::Puzzle;

/// What solving may spend, and what it must deliver.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Accept only a plan that is proved cheapest, even if the spec does not say `optimal`.
    pub optimal: bool,
    /// For each puzzle; 10 s by default.
    pub time_limit: Option<Duration>,
    /// In bytes, for the positions that a search keeps; 4 GB by default.
    pub memory_limit: usize,
    /// Every core by default. Answers never depend on it.
    pub threads: usize,
    /// Set this from another thread to stop early.
    pub cancel: Arc<AtomicBool>,
    /// How many positions have been looked at, for another thread to show.
    pub progress: Arc<AtomicU64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimal: false,
            time_limit: Some(Duration::from_secs(10)),
            memory_limit: 4 << 30,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            cancel: Arc::default(),
            progress: Arc::default(),
        }
    }
}

/// One puzzle to solve, with the time that is left for it.
pub struct Task<'p> {
    pub(super) puzzle: &'p Puzzle,
    pub(super) options: &'p Options,
    deadline: Option<Instant>,
}

impl<'p> Task<'p> {
    pub(super) fn new(puzzle: &'p Puzzle, options: &'p Options) -> Self {
        let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { puzzle, options, deadline }
    }

    /// The puzzle to solve.
    pub fn puzzle(&self) -> &'p Puzzle {
        self.puzzle
    }

    /// Whether only a cheapest plan will do.
    pub fn wants_cheapest(&self) -> bool {
        self.options.optimal || self.puzzle.model.optimal
    }

    /// Whether the time has run out, or solving was cancelled.
    pub fn is_over(&self) -> bool {
        self.options.cancel.load(Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
