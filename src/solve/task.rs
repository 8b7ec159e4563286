use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::analysis::{Compiled, Deadline, Likeness};
use crate::engine::Puzzle;

/// What solving may spend, and what it must deliver.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Accept only a plan that is proved cheapest, even if the spec does not say `optimal`.
    pub optimal: bool,
    /// Accept any plan, even if the spec says `optimal`.
    pub(crate) any_plan: bool,
    /// The moves that `search` counts as a unit of work before it changes its method. Tests lower
    /// it, to reach every method on tiny boards.
    pub(crate) patience: usize,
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
            any_plan: false,
            patience: 1000,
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
    deadline: Deadline,
    compiled: Result<Compiled<'p>, String>,
}

impl<'p> Task<'p> {
    pub(super) fn new(puzzle: &'p Puzzle, options: &'p Options) -> Self {
        let deadline = Deadline::after(options.time_limit);
        Self { puzzle, options, deadline, compiled: Compiled::new(puzzle, deadline) }
    }

    /// Another puzzle, to be solved in the time that is left of this one's.
    pub(super) fn sequel<'q>(&self, puzzle: &'q Puzzle) -> Task<'q>
    where
        'p: 'q,
    {
        let Self { options, deadline, .. } = *self;
        Task { puzzle, options, deadline, compiled: Compiled::new(puzzle, deadline) }
    }

    /// The same task with no time left.
    pub(super) fn expired(self) -> Self {
        Self { deadline: Deadline::after(Some(Duration::ZERO)), ..self }
    }

    /// The compiled form, or why there is none.
    pub(super) fn compiled(&self) -> Result<&Compiled<'p>, String> {
        self.compiled.as_ref().map_err(Clone::clone)
    }

    /// Which rigid bodies are interchangeable.
    pub(super) fn likeness(&self) -> Likeness {
        self.compiled().map_or_else(
            |_| Likeness::unless_breakable(self.puzzle),
            |compiled| compiled.alphabet.likeness.clone(),
        )
    }

    /// The most moves that a plan may have.
    pub(super) fn limit(&self) -> u64 {
        self.puzzle.limit.unwrap_or(u64::MAX)
    }

    /// Notes that so many more positions have been looked at, and says whether to stop.
    pub(super) fn tick(&self, positions: usize) -> Result<(), Exhausted> {
        self.options.progress.fetch_add(positions as u64, Relaxed);
        match self.is_over() {
            true if self.options.cancel.load(Relaxed) => Err(Exhausted::Interrupted),
            true => Err(Exhausted::Time),
            false => Ok(()),
        }
    }

    /// The puzzle to solve.
    pub fn puzzle(&self) -> &'p Puzzle {
        self.puzzle
    }

    /// Whether only a cheapest plan will do.
    pub fn wants_cheapest(&self) -> bool {
        !self.options.any_plan && (self.options.optimal || self.puzzle.model.optimal)
    }

    /// Whether the time has run out, or solving was cancelled.
    pub fn is_over(&self) -> bool {
        self.options.cancel.load(Relaxed) || self.deadline.has_passed()
    }
}

/// What a solver ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Exhausted {
    #[strum(to_string = "out of time")]
    Time,
    #[strum(to_string = "out of memory")]
    Memory,
    #[strum(to_string = "interrupted")]
    Interrupted,
}
