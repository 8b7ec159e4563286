use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use crate::analysis::{Compiled, Criteria, Footprint, Likeness, Placement, Refusal, Traces};
use crate::engine::{Game, Move, Puzzle};
use crate::ir::Ir;
use crate::meter::{Exhausted, Held, Limits, Meter};
use crate::program::{Moves, Program};

/// What one move costs a search on a small compiled board.
const STEPS_PER_MOVE: usize = 50;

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
    fn is_ranked(&self, puzzle: &Puzzle) -> bool {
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

/// One puzzle to solve, with the time that is left for it.
pub struct Task<'p> {
    pub(super) puzzle: &'p Puzzle,
    pub(super) options: &'p Options,
    pub(super) meter: Meter,
    /// Whether solvers are only asked if they take it.
    is_survey: bool,
    /// The stage that a solver has got to, for the soundness test to count.
    pub(super) stage: Mutex<Option<&'static str>>,
    /// Whether `sat` took it, and its turn was too short.
    pub(super) is_postponed: AtomicBool,
    /// How many have been looked at.
    pub(super) positions: Arc<AtomicU64>,
    ir: OnceLock<Arc<Ir>>,
    compiled: Option<Result<Compiled<'p>, Refusal>>,
}

impl<'p> Task<'p> {
    pub(super) fn new(puzzle: &'p Puzzle, options: &'p Options) -> Self {
        let mut task = Self::uncompiled(puzzle, options);
        task.compile();
        task
    }

    /// For solvers that read no stencils, which may take longer to make than they need in all.
    pub(crate) fn uncompiled(puzzle: &'p Puzzle, options: &'p Options) -> Self {
        Self::metered(puzzle, options, options.meter())
    }

    pub(super) fn compile(&mut self) {
        self.compile_reusing(None);
    }

    pub(super) fn compile_reusing(&mut self, traces: Option<&mut Traces>) {
        let ir = &self.ir().clone();
        let Self { puzzle, options, meter, compiled, .. } = self;
        let price = || Criteria::new(puzzle, options.optimal).price(puzzle);
        compiled.get_or_insert_with(|| {
            let price = options.is_ranked(puzzle).then(price).unwrap_or_default();
            Compiled::new(puzzle, ir, price, traces, meter)
        });
    }

    fn metered(puzzle: &'p Puzzle, options: &'p Options, meter: Meter) -> Self {
        Self {
            puzzle,
            options,
            ir: OnceLock::new(),
            compiled: None,
            meter,
            is_survey: false,
            stage: Mutex::default(),
            is_postponed: AtomicBool::default(),
            positions: Arc::default(),
        }
    }

    /// Another puzzle, to be solved with what is left of this one's time and memory.
    pub(super) fn sequel<'q>(&self, puzzle: &'q Puzzle) -> Task<'q>
    where
        'p: 'q,
    {
        let mut task = Task::metered(puzzle, self.options, self.meter.clone());
        task.positions = self.positions.clone();
        task.compile();
        task
    }

    /// The same task with time only to look at the rules.
    pub(super) fn survey(self) -> Self {
        Self { is_survey: true, ..self }
    }

    /// A game at the start, which is charged to the meter.
    pub(super) fn game(&self) -> Game<'p> {
        Game::metered(self.puzzle, &self.meter)
    }

    /// The rules in their normal form.
    pub(super) fn ir(&self) -> &Arc<Ir> {
        self.ir.get_or_init(|| Ir::new(self.puzzle, &self.meter).into())
    }

    /// The compiled form, or why there is none.
    pub(super) fn compiled(&self) -> Result<&Compiled<'p>, &Refusal> {
        self.compiled.as_ref().expect("a task is compiled for those that read stencils").as_ref()
    }

    /// Which rigid bodies are interchangeable.
    pub(super) fn likeness(&self) -> Likeness {
        self.compiled().map_or_else(
            |_| Likeness::unless_breakable(self.puzzle, &Footprint::of_puzzle(self.puzzle).0),
            |compiled| compiled.alphabet.likeness.clone(),
        )
    }

    pub(super) fn program(&self) -> Result<Program<'p>, Exhausted> {
        Program::new(self.puzzle, self.ir(), self.likeness(), Moves::Distinct, &self.meter)
    }

    /// The most moves that a plan may have.
    pub(super) fn limit(&self) -> u64 {
        self.puzzle.limit.unwrap_or(u64::MAX)
    }

    /// Says whether to go on, now that a solver has taken the puzzle.
    pub(super) fn begin(&self) -> Result<(), Exhausted> {
        if self.is_survey { Err(Exhausted::Time) } else { self.meter.look() }
    }

    /// What this thread's steps will be after so many more units of work.
    pub(super) fn after(&self, work: usize) -> u64 {
        self.meter
            .own_steps()
            .saturating_add(work.saturating_mul(STEPS_PER_MOVE * self.options.patience) as u64)
    }

    pub(super) fn enter(&self, stage: &'static str) {
        self.stage.lock().into_iter().for_each(|mut current| *current = Some(stage));
    }

    /// Notes that so many more positions have been looked at.
    pub(super) fn note(&self, positions: usize) {
        let before = self.options.progress.fetch_add(positions as u64, Relaxed);
        (self.options.on_progress)(before + positions as u64);
        self.positions.fetch_add(positions as u64, Relaxed);
    }

    /// Room for a plan of so many moves. The board's allowance covers one for each cell.
    pub(super) fn hold_plan(&self, length: usize) -> Result<Held, Exhausted> {
        let beyond = length.saturating_sub(self.puzzle.geometry().area());
        self.meter.hold(beyond.saturating_mul(size_of::<Move>() + size_of::<Placement>()))
    }

    /// The work so far. On one thread it is the same on every machine.
    pub(crate) fn steps(&self) -> u64 {
        self.meter.steps()
    }

    /// The puzzle to solve.
    pub fn puzzle(&self) -> &'p Puzzle {
        self.puzzle
    }

    /// Whether only a cheapest plan will do.
    pub fn wants_cheapest(&self) -> bool {
        let ranking = &self.puzzle.model.ranking;
        !self.options.any_plan
            && !ranking.is_elaborate()
            && (self.options.optimal || ranking.is_cheapest)
    }

    /// Whether only a plan will do that is best by the spec's `minimize`, `maximize` and `ties by`
    /// lines, and those ask for something else than a cheapest plan.
    pub fn is_ranked(&self) -> bool {
        self.options.is_ranked(self.puzzle)
    }

    /// Whether the time has run out, or solving was cancelled.
    pub fn is_over(&self) -> bool {
        self.begin().is_err()
    }
}
