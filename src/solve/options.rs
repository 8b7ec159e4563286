use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use crate::engine::Puzzle;
use crate::meter::{Limits, Meter};

/// What solving may spend, and what it must deliver.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Accept only a plan that is proved cheapest, even if the spec does not say `optimal`. It has no
    /// effect on a spec with objectives of its own.
    pub optimal: bool,
    /// Accept any plan, whatever the spec says is best.
    pub(crate) any_plan: bool,
    /// Whether the reason for *impossible* is read, and so is worth some work.
    pub(crate) wants_reason: bool,
    /// Whether a line of best play is shown with the outcome of a game, if there is time to find one.
    pub(crate) wants_line: bool,
    /// A unit of work, in moves on a small board. Solvers change their method after so many units. Tests lower
    /// it, to reach every method on tiny boards.
    pub(crate) patience: usize,
    /// For each puzzle; 10 s by default.
    pub time_limit: Option<Duration>,
    /// The same in steps of work, which is the same on every machine.
    pub(crate) step_limit: Option<u64>,
    /// In bytes, for all that solving keeps besides a few copies of the board. By default 4 GB, or
    /// 1 GB where addresses have 32 bits.
    pub memory_limit: usize,
    /// Every core by default. Answers never depend on it.
    pub threads: usize,
    /// Set this from another thread to stop early.
    pub cancel: Arc<AtomicBool>,
    /// How many positions have been looked at, for another thread to show.
    pub progress: Arc<AtomicU64>,
    /// Is told the same, where there is no other thread.
    pub(crate) on_progress: fn(u64),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimal: false,
            any_plan: false,
            wants_reason: true,
            wants_line: false,
            patience: 1000,
            time_limit: Some(Duration::from_secs(10)),
            step_limit: None,
            memory_limit: usize::try_from(4u64 << 30).unwrap_or(1 << 30),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            cancel: Arc::default(),
            progress: Arc::default(),
            on_progress: drop,
        }
    }
}

impl Options {
    /// Whether a plan must be best by something else than its cost.
    pub(super) fn is_ranked(&self, puzzle: &Puzzle) -> bool {
        !self.any_plan && puzzle.model.ranking.is_elaborate()
    }

    /// A meter of these limits, whose time starts now.
    pub(crate) fn meter(&self) -> Meter {
        Meter::new(Limits {
            time: self.time_limit,
            steps: self.step_limit,
            bytes: Some(self.memory_limit),
            cancel: self.cancel.clone(),
        })
    }
}
