//! The one meter of time and memory that compiling, evaluating and every solver are charged to.
//!
//! Work is counted in steps of some nanoseconds each, and the clock is read once in many steps.
//! What all solvers build on charges the meter by itself: the engine, the tracer, the matcher and
//! the list of placements. Once time is up the meter stays stopped, those lists end early, and
//! whatever is then worked out from them is thrown away.

mod reservation;

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

pub use reservation::Reservation;

/// The steps between two looks at the clock: at most about a millisecond.
pub const STEPS_PER_LOOK: u64 = 1 << 14;

/// What may be spent. The default is everything.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    /// A limit on time that is the same on every machine, for tests.
    pub steps: Option<u64>,
    pub bytes: Option<usize>,
    pub cancel: Arc<AtomicBool>,
}

/// What a solver ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Time,
    Memory,
    Interrupted,
}

impl fmt::Display for Exhausted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "out of time",
            Self::Memory => "out of memory",
            Self::Interrupted => "interrupted",
        })
    }
}

/// Its clones share one account.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<Account>);

#[derive(Debug, Default)]
struct Account {
    limits: Limits,
    deadline: Option<Instant>,
    lanes: [Lane; LANES],
    bytes: AtomicUsize,
    stop: OnceLock<Exhausted>,
}

/// The steps of some threads, in a cache line of their own so that the others do not slow them.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Lane {
    steps: AtomicU64,
    next_look: AtomicU64,
}

const LANES: usize = 8;

thread_local! {
static LANE: Cell<usize> = const { Cell::new(0) };
}

/// Tells the threads that work side by side apart.
pub fn take_lane(thread: usize) {
    LANE.set(thread);
}

impl Meter {
    pub fn new(limits: Limits) -> Self {
        let deadline = limits.time.and_then(|time| Instant::now().checked_add(time));
        Self(Arc::new(Account { limits, deadline, ..Account::default() }))
    }

    /// A new meter with the time that is left on this one, and a little more.
    pub fn extended(&self, grace: Duration) -> Self {
        let left = self.0.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        // A solver may hand in its best plan when it is cancelled.
        let is_cancelled = self.0.limits.cancel.load(Relaxed);
        Self::new(Limits {
            time: if is_cancelled { Some(grace) } else { left.map(|left| left + grace) },
            cancel: if is_cancelled { Arc::default() } else { self.0.limits.cancel.clone() },
            ..Limits::default()
        })
    }

    /// A new meter with what is left on this one, and at most so many steps.
    pub fn part(&self, steps: u64) -> Self {
        let Limits { steps: most, cancel, .. } = &self.0.limits;
        Self::new(Limits {
            time: self.0.deadline.map(|end| end.saturating_duration_since(Instant::now())),
            steps: Some(most.map_or(steps, |most| steps.min(most.saturating_sub(self.steps())))),
            bytes: Some(self.room()),
            cancel: cancel.clone(),
        })
    }

    /// Charges for work, and says whether to stop.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Exhausted> {
        // Threads in one lane may lose each other's steps, which only puts a look off a little.
        let lane = self.lane();
        let spent = lane.steps.load(Relaxed) + steps as u64;
        lane.steps.store(spent, Relaxed);
        if spent < lane.next_look.load(Relaxed) { Ok(()) } else { self.look() }
    }

    #[inline]
    fn lane(&self) -> &Lane {
        &self.0.lanes[LANE.get() % LANES]
    }

    /// Reads the clock now.
    #[cold]
    pub fn look(&self) -> Result<(), Exhausted> {
        let Account { limits, deadline, stop, .. } = &*self.0;
        if limits.cancel.load(Relaxed) {
            stop.get_or_init(|| Exhausted::Interrupted);
        } else if deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || limits.steps.is_some_and(|most| self.steps() > most)
        {
            stop.get_or_init(|| Exhausted::Time);
        }
        let left = limits.steps.map_or(STEPS_PER_LOOK, |most| most.saturating_sub(self.steps()));
        let Lane { steps, next_look } = self.lane();
        next_look.store(
            if stop.get().is_none() { steps.load(Relaxed) + left.min(STEPS_PER_LOOK) } else { 0 },
            Relaxed,
        );
        self.is_running()
    }

    /// Stops for good, where no method could do without what there is no room for.
    pub fn run_out_of_memory(&self) {
        self.0.stop.get_or_init(|| Exhausted::Memory);
        let _ = self.look();
    }

    /// Fails if it has told anyone to stop. Only then can work have been cut short.
    pub fn is_running(&self) -> Result<(), Exhausted> {
        self.0.stop.get().map_or(Ok(()), |&what| Err(what))
    }

    /// Charges so many steps for each item, and ends when the meter stops.
    #[inline]
    pub fn paced<I: IntoIterator>(
        &self,
        steps: usize,
        items: I,
    ) -> impl Iterator<Item = I::Item> + use<'_, I> {
        items.into_iter().take_while(move |_| self.spend(steps).is_ok())
    }

    /// Those of this thread, whatever the others do meanwhile.
    #[inline]
    pub fn own_steps(&self) -> u64 {
        self.lane().steps.load(Relaxed)
    }

    pub fn steps(&self) -> u64 {
        self.0.lanes.iter().map(|lane| lane.steps.load(Relaxed)).sum()
    }

    /// Charges for memory, before it is taken and until the result is dropped.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Exhausted> {
        let mut memory = Reservation::new(self);
        memory.set(bytes).map(|()| memory)
    }

    /// The bytes that may still be held.
    pub fn room(&self) -> usize {
        self.0.limits.bytes.unwrap_or(usize::MAX).saturating_sub(self.0.bytes.load(Relaxed))
    }
}
