use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use crate::cli::solving::Solving;
use crate::diagnostic::Result;
use crate::engine::{Puzzle, Verdict};
use crate::solve::{Advice, game::Level};

/// The solvers at work on another thread. Dropping it stops them, without waiting.
pub struct BackgroundSolver {
    verdict: mpsc::Receiver<Result<Advice>>,
    cancel: Arc<AtomicBool>,
}

impl BackgroundSolver {
    pub fn start(puzzle: Puzzle, level: Level, solving: &Solving) -> Self {
        let portfolio = solving.portfolio();
        let mut options = solving.options();
        options.cancel = Arc::default();
        let cancel = options.cancel.clone();
        let (sender, verdict) = mpsc::channel();
        let solve = move || sender.send(portfolio.advise(&puzzle, level, &options));
        // As much stack as the main thread has, for deeply nested rules.
        let _ = std::thread::Builder::new().stack_size(8 << 20).spawn(solve);
        Self { verdict, cancel }
    }

    /// The verdict, once there is one.
    pub fn verdict(&self) -> Option<Result<Advice>> {
        match self.verdict.try_recv() {
            Ok(verdict) => Some(verdict),
            Err(mpsc::TryRecvError::Empty) => None,
            Err(_) => Some(Ok(Advice {
                verdict: Verdict::Undecided("the solver stopped".into()),
                is_forced: None,
            })),
        }
    }
}

impl Drop for BackgroundSolver {
    fn drop(&mut self) {
        self.cancel.store(true, Relaxed);
    }
}
