use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use crate::analysis::{
    Criteria, GroundOperator, PlanningTask, Refusal, RelaxedReachability, TileEquivalence, Traces,
    WriteSet,
};
use crate::engine::{Game, Move, Plan, Puzzle};
use crate::ir::Ir;
use crate::meter::{Exhausted, Meter, Reservation};
use crate::program::{Moves, Program};

use super::Options;
use super::turn::Turn;

/// What one move costs a search on a small compiled board.
const STEPS_PER_MOVE: usize = 50;
/// What setting up costs a solver for each cell of the board.
const STEPS_PER_CELL: u64 = 50;

/// One puzzle to solve, with the time that is left for it.
pub struct Task<'p> {
    pub(super) puzzle: &'p Puzzle,
    pub(super) options: &'p Options,
    pub(super) meter: Meter,
    /// Whether solvers are only asked if they take it.
    is_survey: bool,
    /// The stage that a solver has got to, for the soundness test to count.
    pub(super) stage: Mutex<Option<&'static str>>,
    pub(super) turn: Turn,
    /// How many have been looked at.
    pub(super) positions: Arc<AtomicU64>,
    /// A plan that a solver has made with the engine, and that need not be replayed again.
    replayed: Mutex<Option<Plan>>,
    ir: OnceLock<Arc<Ir>>,
    write_set: OnceLock<WriteSet>,
    stencils: Box<dyn Stencils + 'p>,
}

/// The stencils of a task, once they are traced. Behind a trait, the cell that holds them does not make the
/// task's lifetime invariant.
trait Stencils: Send + Sync {
    fn get(&self) -> Option<&Result<PlanningTask<'_>, Refusal>>;

    /// Traces them on some meter. If it is not the task's own and stops, they are not kept.
    fn trace(&self, task: &Task, traces: Option<&mut Traces>, part: Option<&Meter>);

    fn refuse(&self, why: Refusal);
}

impl<'p> Stencils for (&'p Puzzle, OnceLock<Result<PlanningTask<'p>, Refusal>>) {
    fn get(&self) -> Option<&Result<PlanningTask<'_>, Refusal>> {
        self.1.get()
    }

    fn trace(&self, task: &Task, traces: Option<&mut Traces>, part: Option<&Meter>) {
        let (puzzle, meter) = (self.0, part.unwrap_or(&task.meter));
        let price =
            task.is_ranked().then(|| Criteria::new(puzzle, task.options.optimal).price(puzzle));
        let planning =
            PlanningTask::new(puzzle, task.ir(), price.unwrap_or_default(), traces, meter);
        if part.is_none_or(|part| part.is_running().is_ok()) {
            let _ = self.1.set(planning.and_then(|it| it.charged_to(&task.meter)));
        }
    }

    fn refuse(&self, why: Refusal) {
        let _ = self.1.set(Err(why));
    }
}

impl<'p> Task<'p> {
    pub(crate) fn new(puzzle: &'p Puzzle, options: &'p Options) -> Self {
        Self::metered(puzzle, options, options.meter())
    }

    pub(super) fn has_stencils(&self) -> bool {
        self.stencils.get().is_some()
    }

    /// Takes the stencils from those of earlier boards if it can.
    pub(super) fn compile_reusing(&self, traces: &mut Traces) {
        self.stencils.trace(self, Some(traces), None);
    }

    /// Returns whether so many steps were enough to trace the stencils.
    pub(super) fn compile_within(&self, steps: u64) -> bool {
        let part = self.meter.part(steps);
        self.stencils.trace(self, None, Some(&part));
        let _ = self.meter.spend(part.steps() as usize);
        self.has_stencils()
    }

    /// Does without stencils, unless so many steps are enough to trace them.
    pub(super) fn compile_only_within(&self, steps: u64) {
        if !self.compile_within(steps) {
            self.stencils.refuse("it takes too long to compile".to_owned().into());
        }
    }

    pub(super) fn metered(puzzle: &'p Puzzle, options: &'p Options, meter: Meter) -> Self {
        Self {
            puzzle,
            options,
            replayed: Mutex::default(),
            ir: OnceLock::new(),
            write_set: OnceLock::new(),
            stencils: Box::new((puzzle, OnceLock::new())),
            meter,
            is_survey: false,
            stage: Mutex::default(),
            turn: Turn::default(),
            positions: Arc::default(),
        }
    }

    /// The same task with time only to look at the rules.
    pub(super) fn survey(self) -> Self {
        Self { is_survey: true, ..self }
    }

    /// A game at the start, which is charged to the meter.
    pub(super) fn game(&self) -> Game<'p> {
        Game::metered(self.puzzle, &self.meter)
    }

    /// Hands in a plan that the engine has just made, and returns its moves.
    pub(super) fn vouch_for(&self, plan: Plan) -> Vec<Move> {
        let moves = plan.moves().to_vec();
        _ = self.replayed.lock().map(|mut known| *known = Some(plan));
        moves
    }

    /// The plan of these moves, if it has been vouched for.
    pub(super) fn replayed(&self, moves: &[Move]) -> Option<Plan> {
        self.replayed.lock().ok()?.take().filter(|plan| plan.moves() == moves)
    }

    /// The rules in their normal form.
    pub(super) fn ir(&self) -> &Arc<Ir> {
        self.ir.get_or_init(|| Ir::new(self.puzzle, &self.meter).into())
    }

    /// All that moves can change.
    pub(super) fn write_set(&self) -> &WriteSet {
        self.write_set.get_or_init(|| WriteSet::of_puzzle(self.puzzle).0)
    }

    /// The compiled form, or why there is none. It is made when it is first asked for.
    pub(super) fn planning(&self) -> Result<&PlanningTask<'_>, &Refusal> {
        if !self.has_stencils() {
            self.stencils.trace(self, None, None);
        }
        self.stencils.get().expect("it has just been traced").as_ref()
    }

    /// Which rigid bodies are interchangeable.
    pub(super) fn equivalence(&self) -> TileEquivalence {
        self.planning().map_or_else(
            |_| TileEquivalence::unless_breakable(self.puzzle, self.write_set()),
            |planning| planning.alphabet.equivalence.clone(),
        )
    }

    pub(super) fn program(&self) -> Result<Program<'p>, Exhausted> {
        Program::new(self.puzzle, self.ir(), self.equivalence(), Moves::Distinct, &self.meter)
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
        self.meter.own_steps().saturating_add(self.steps_of(work))
    }

    /// The steps in so many units of work.
    pub(super) fn steps_of(&self, work: usize) -> u64 {
        (work as u64).saturating_mul((STEPS_PER_MOVE * self.options.patience) as u64)
    }

    /// Waits until the others have had some milliseconds. Easy puzzles then get their answer from a solver that
    /// proves it cheapest, and not from this one.
    pub(super) async fn defer(&self, work: usize) {
        self.wait_for(self.steps_of(work)).await
    }

    /// The same, and for as long as it takes to find out what each cell can hold.
    pub(super) async fn defer_for_reachability(&self, work: usize) {
        let steps = self.planning().ok().and_then(RelaxedReachability::fine_steps).unwrap_or(0);
        self.wait_for(
            self.steps_of(work) + steps + STEPS_PER_CELL * self.puzzle.geometry().area() as u64,
        )
        .await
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
    pub(super) fn reserve_plan(&self, length: usize) -> Result<Reservation, Exhausted> {
        let beyond = length.saturating_sub(self.puzzle.geometry().area());
        self.meter.reserve(beyond.saturating_mul(size_of::<Move>() + size_of::<GroundOperator>()))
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
