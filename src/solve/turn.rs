//! How a solver shares the work with the others.
//!
//! A solver is an `async fn`, for the sake of pausing alone: at each `await` on its task it may hand control
//! back to the portfolio, which resumes it there in a later round. Nothing waits for input or for a thread.
//! Work is counted in the meter's steps, so no answer depends on the clock.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::task::{Context, Poll, Waker};

use super::Task;

/// Work that cannot be paused is tried again with so many times the steps, which wastes at most a third.
pub(super) const RETRY_GROWTH: u64 = 4;

/// The turn of the solver that is at work. Outside a portfolio it never ends.
pub(super) struct Turn {
    /// The meter's steps at which it ends.
    pub end: AtomicU64,
    /// What the solver has last said of its chances.
    pub is_confident: AtomicBool,
    /// Whether it has paused until there are stencils.
    pub needs_stencils: AtomicBool,
}

impl Default for Turn {
    fn default() -> Self {
        Self { end: u64::MAX.into(), is_confident: false.into(), needs_stencils: false.into() }
    }
}

impl Task<'_> {
    /// The steps that are left of this turn.
    #[inline]
    pub(super) fn steps_left(&self) -> u64 {
        self.turn.end.load(Relaxed).saturating_sub(self.meter.steps())
    }

    /// What this thread's steps will be when the turn ends.
    pub(super) fn turn_end(&self) -> u64 {
        self.meter.own_steps().saturating_add(self.steps_left())
    }

    /// Waits for the next turn, if this one is over.
    pub(super) async fn pause(&self) {
        self.wait_for(1).await
    }

    /// Waits for a turn of so many steps, before work that cannot be paused. What a solver does not use
    /// is saved up for it, and once it is the only one left it need not wait.
    pub(super) async fn wait_for(&self, steps: u64) {
        poll_fn(|_| if self.steps_left() >= steps { Poll::Ready(()) } else { Poll::Pending }).await
    }

    /// Does work that cannot be paused, and starts it again with more steps each time that it gives nothing.
    /// It is told this thread's steps at which to stop.
    pub(super) async fn with_restarts<T>(
        &self,
        mut steps: u64,
        mut work: impl FnMut(u64) -> Option<T>,
    ) -> T {
        loop {
            steps = steps.max(self.steps_left());
            if let Some(result) = work(self.meter.own_steps().saturating_add(steps)) {
                return result;
            }
            steps = steps.saturating_mul(RETRY_GROWTH);
            self.wait_for(steps).await;
        }
    }

    /// Lets this turn last for at least so many more steps. The others make up for them afterwards.
    pub(super) fn extend_turn(&self, steps: u64) {
        self.turn.end.fetch_max(self.meter.steps().saturating_add(steps), Relaxed);
    }

    /// Says whether the puzzle is just of the solver's kind. If so, it gets a larger share of the work.
    pub(super) async fn set_confident(&self, is_confident: bool) {
        if self.turn.is_confident.swap(is_confident, Relaxed) != is_confident {
            self.hand_back().await;
        }
    }

    /// Waits until the stencils have been traced, which is paid for apart from any solver.
    pub(super) async fn wait_for_stencils(&self) {
        if !self.has_stencils() {
            self.turn.needs_stencils.store(true, Relaxed);
            self.hand_back().await;
        }
    }

    /// Pauses once, so that the portfolio works the turn out anew.
    async fn hand_back(&self) {
        let mut is_back = self.turn.end.load(Relaxed) == u64::MAX;
        poll_fn(
            |_| if std::mem::replace(&mut is_back, true) { Poll::Ready(()) } else { Poll::Pending },
        )
        .await
    }
}

/// Resumes work, and returns its result unless it pauses again.
pub(super) fn resume<F: Future + ?Sized>(work: std::pin::Pin<&mut F>) -> Option<F::Output> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

/// Does work to its end, outside a portfolio.
pub(super) fn finish<T>(work: impl Future<Output = T>) -> T {
    resume(pin!(work)).expect("only a portfolio ends turns")
}
