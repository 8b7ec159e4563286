//! The stages of a search for a plan. Each is dearer to start than the last, and is entered only once the earlier
//! ones have spent about as much without an answer.
//!
//! | Stage | Ends the search if |
//! | --- | --- |
//! | Forced moves | no position offers a choice |
//! | Descent | the lower bound is exact |
//! | A* | the puzzle is tiny |
//! | Descent by the guess, if there is no bound | each move puts one thing right, and few are traps |
//! | A* with small databases, symmetries and macro moves | it is small |
//! | A race of greedy searches, unless the plan must be cheapest | any of them finds a plan |
//! | A* or IDA* with large databases | there is time |

use crate::analysis::PlanningTask;
use crate::diagnostic::counted;
use crate::engine::Move;
use crate::meter::Exhausted;
use crate::solve::{Attempt, Task};

use super::best_first::{BestFirst, Order, Outcome};
use super::ida_star::IdaStar;
use super::race::Race;
use super::space::{Estimate, Halt, Precomputation, Space, Successors, hash};

/// So many descents may be tried, while each gets nearly to the goal.
const DESCENTS: u64 = 16;
/// Each gets so many tries at its last quarter, where it has few moves to choose from and so takes little work.
const ENDINGS: u64 = 4;
/// A descent by the guess is for plans too long for a blind A*, and compares so many moves.
const LEAST_DIVE: u64 = 12;
const SAMPLED_MOVES: usize = 8;
/// So many moves are listed at first.
const FIRST_MOVES: usize = 4 * SAMPLED_MOVES;
/// The units of work for the first A*: about what the small databases take to build, and more where symmetries are
/// looked for too.
const FIRST_A_STAR: usize = 3;
const FIRST_A_STAR_ON_STENCILS: usize = 35;
/// The same for the second: about one round of a race.
const SECOND_A_STAR: usize = 200;
/// While few new positions turn up, A* is likely to run out of them soon, and goes on up to so many times as long.
const NARROW_EXTENSIONS: usize = 4;
/// The rounds of a race for a plan that must be cheapest. It counts only if it meets the lower bound.
const ROUNDS_FOR_CHEAPEST: usize = 60;
/// With more positions than this, in units of `Options::patience`, A* would soon fill the memory.
const VAST: u64 = 50_000;

/// A search in progress, and what it has shown so far.
struct Stages<'t, S> {
    space: S,
    task: &'t Task<'t>,
    positions: usize,
    /// No plan costs less.
    bound: u64,
    /// Whether it went on without remembering positions, for want of memory.
    has_filled_memory: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Bound,
    Guess,
}

impl Measure {
    fn of(self, estimate: Estimate) -> u64 {
        if self == Self::Bound { estimate.bound } else { estimate.guess }
    }
}

enum Descent {
    Won(Vec<Move>),
    /// It got three quarters of the way.
    Nearly,
    Stuck,
}

/// Where a descent stood after three quarters of the way.
struct Checkpoint {
    key: Vec<u64>,
    plan: Vec<Move>,
    left: u64,
}

pub async fn solve(space: impl Space, task: &Task<'_>) -> Result<Attempt, Halt> {
    let mut stages = Stages { space, task, positions: 0, bound: 0, has_filled_memory: false };
    let outcome = stages.run().await;
    // An evaluation that the meter stops ends in an error, and a database is cut short.
    match task.meter.is_running().map_err(Halt::from).and(outcome) {
        Err(Halt::Exhausted(what)) if stages.positions > 0 => {
            Ok(Attempt::GaveUp(stages.progress(what)))
        }
        other => other,
    }
}

impl<S: Space> Stages<'_, S> {
    async fn run(&mut self) -> Result<Attempt, Halt> {
        self.task.enter("forced moves");
        if let Some(attempt) = self.follow_forced_moves().await? {
            return Ok(attempt);
        }
        self.task.enter("descent");
        if let Some(plan) = self.descend_repeatedly(Measure::Bound).await? {
            return Ok(Attempt::Cheapest(plan));
        }
        self.task.enter("first A*");
        self.positions = 0;
        let mut a_star = self.new_a_star()?;
        let work =
            if self.space.traits().has_stencils { FIRST_A_STAR_ON_STENCILS } else { FIRST_A_STAR };
        if let Some(attempt) = self.advance(&mut a_star, work).await? {
            return Ok(attempt);
        }
        let start = self.estimate_at_start();
        if !self.task.wants_cheapest() && start.bound <= 1 && start.guess >= LEAST_DIVE {
            self.task.enter("dive");
            if let Some(plan) = self.descend_repeatedly(Measure::Guess).await? {
                return Ok(Attempt::Found(plan));
            }
        }
        self.task.enter("informed A*");
        let plain_space = self.space.clone();
        self.precompute(Precomputation::Quick, &mut a_star)?;
        if let Some(attempt) = self.second_a_star(&mut a_star).await? {
            return Ok(attempt);
        }
        // Where every win is equally deep, any plan is likely to meet the bound.
        if !self.task.wants_cheapest() || self.space.traits().is_graded {
            match self.race(a_star, plain_space).await? {
                Ok(attempt) => return Ok(attempt),
                Err(unfinished) => a_star = unfinished,
            }
        }
        self.task.enter("last A*");
        self.precompute(Precomputation::Thorough, &mut a_star)?;
        self.conclude(a_star).await
    }

    /// Why there is no answer, and how far the search has got.
    fn progress(&self, what: Exhausted) -> String {
        let what = match what {
            Exhausted::Time if self.has_filled_memory => {
                format!("{}, and then {what}", Exhausted::Memory)
            }
            _ => what.to_string(),
        };
        let bound = (self.bound > 0).then(|| format!("; no plan costs less than {}", self.bound));
        format!("{what} after {}{}", counted(self.positions, "position"), bound.unwrap_or_default())
    }

    /// Plays on for as long as there is just one move, and stores no position. Brent's method finds a circle.
    async fn follow_forced_moves(&mut self) -> Result<Option<Attempt>, Halt> {
        let (task, space) = (self.task, &mut self.space);
        let (mut plan, mut successors, mut checkpoint) =
            (Vec::new(), Successors::with_moves(), space.start());
        loop {
            if space.is_won()? {
                return Ok(Some(Attempt::Cheapest(plan)));
            }
            task.pause().await;
            task.meter.spend(space.words())?;
            task.reserve_plan(plan.len())?;
            task.note(1);
            self.positions += 1;
            successors.clear();
            space.expand(&mut successors)?;
            let met_limit = !successors.costs.is_empty() && plan.len() as u64 >= task.limit();
            if successors.costs.is_empty() || met_limit || successors.keys == checkpoint {
                return Ok(Some(Attempt::Impossible(exhausted(task, self.positions, met_limit))));
            } else if successors.costs.len() > 1 {
                return Ok(None);
            } else if plan.len().is_power_of_two() {
                checkpoint.clone_from(&successors.keys);
            }
            space.follow(&successors, 0, &mut plan);
        }
    }

    /// The first attempt takes the first move that will do each time, and later ones scatter their choices.
    async fn descend_repeatedly(&mut self, measure: Measure) -> Result<Option<Vec<Move>>, Halt> {
        let may_retry = measure == Measure::Guess || self.space.traits().is_graded;
        let mut checkpoint = None;
        for attempt in 0..DESCENTS * ENDINGS {
            checkpoint.take_if(|_| attempt % ENDINGS == 0);
            match self.descend(measure, attempt, &mut checkpoint)? {
                Descent::Won(plan) => return Ok(Some(plan)),
                Descent::Nearly if may_retry => self.task.pause().await,
                _ => break,
            }
        }
        Ok(None)
    }

    /// Makes only moves that lower the bound by their whole cost, or else the guess by 1. Where the bound is exact, as it
    /// is for a lone piece, that reaches the goal by a cheapest plan and stores no position.
    fn descend(
        &mut self,
        measure: Measure,
        attempt: u64,
        checkpoint: &mut Option<Checkpoint>,
    ) -> Result<Descent, Halt> {
        let (mut plan, mut successors) = (Vec::new(), Successors::with_moves());
        let estimate = self.estimate_at_start();
        let (first, mut left) = (measure.of(estimate), measure.of(estimate));
        self.bound = self.bound.max(estimate.bound);
        let mut here = self.space.start();
        if let Some(checkpoint) = checkpoint {
            (here, plan, left) = (checkpoint.key.clone(), checkpoint.plan.clone(), checkpoint.left);
            self.space.load(&here);
        }
        while left > 0 && (plan.len() as u64) < self.task.limit() {
            self.task.meter.spend(self.space.words())?;
            self.positions += 1;
            self.task.note(1);
            self.task.reserve_plan(plan.len())?;
            let scatter = if attempt == 0 { 0 } else { hash(&[attempt, left]) as usize };
            let Some((place, after)) =
                self.find_step(measure, left, &here, &mut successors, scatter)?
            else {
                return Ok(if 4 * left <= first { Descent::Nearly } else { Descent::Stuck });
            };
            left = after;
            self.space.follow(&successors, place, &mut plan);
            let words = here.len();
            here.copy_from_slice(&successors.keys[place * words..][..words]);
            if checkpoint.is_none() && 4 * left <= first {
                *checkpoint = Some(Checkpoint { key: here.clone(), plan: plan.clone(), left });
            }
        }
        Ok(if left == 0 && self.space.is_won()? { Descent::Won(plan) } else { Descent::Stuck })
    }

    /// Expands the loaded position, and steps down from it. To take the first move that will do, it need seldom list them all.
    fn find_step(
        &mut self,
        measure: Measure,
        left: u64,
        here: &[u64],
        successors: &mut Successors,
        first: usize,
    ) -> Result<Option<(usize, u64)>, Halt> {
        successors.enough = (first == 0).then_some(FIRST_MOVES);
        loop {
            successors.clear();
            self.space.expand(successors)?;
            let step = self.step_down(measure, left, successors, first);
            if step.is_some() || successors.enough.take() != Some(successors.costs.len()) {
                return Ok(step);
            }
            self.space.load(here);
        }
    }

    /// The place of a successor to descend to, looking from some place on, and what is left there.
    fn step_down(
        &mut self,
        measure: Measure,
        left: u64,
        successors: &Successors,
        first: usize,
    ) -> Option<(usize, u64)> {
        let (words, count) = (self.space.words(), successors.costs.len());
        let mut onward =
            (0..count).map(|turn| (first % count + turn) % count).filter_map(|place| {
                let key = &successors.keys[place * words..][..words];
                let bound = if measure == Measure::Bound { left } else { 0 };
                Some((place, measure.of(self.space.estimate_after(place, key, bound)?)))
            });
        if measure == Measure::Bound {
            return onward
                .find(|&(place, after)| after < left && after + successors.costs[place] == left);
        }
        // Where some moves put more right than others, a search finds a shorter plan.
        let best = onward.filter(|it| it.1 < left).take(SAMPLED_MOVES).min_by_key(|it| it.1);
        best.filter(|it| it.1 + 1 == left)
    }

    fn new_a_star(&mut self) -> Result<BestFirst, Halt> {
        BestFirst::new(&[Order::Cheapest], &mut self.space, &self.task.meter)
    }

    /// Better estimates change the keys, so A* then starts again. Those for which there is no room are done without.
    fn precompute(&mut self, depth: Precomputation, a_star: &mut BestFirst) -> Result<(), Halt> {
        if unless_full(self.space.precompute(depth, self.task).map_err(Halt::from))? {
            *a_star = self.new_a_star()?;
        }
        Ok(())
    }

    /// Lets A* do so many units of work, over as many turns as that takes.
    async fn advance(
        &mut self,
        a_star: &mut BestFirst,
        work: usize,
    ) -> Result<Option<Attempt>, Halt> {
        let (task, mut steps) = (self.task, self.task.steps_of(work));
        while steps > 0 {
            task.pause().await;
            let began = task.meter.own_steps();
            let outcome =
                a_star.run(&mut self.space, task, task.turn_end().min(began.saturating_add(steps)));
            steps = steps.saturating_sub(task.meter.own_steps() - began);
            task.note(std::mem::take(&mut a_star.looked_at));
            (self.positions, self.bound) =
                (self.positions.max(a_star.positions()), self.bound.max(a_star.bound()));
            match outcome? {
                Outcome::Paused => {}
                outcome => return Ok(self.attempt(outcome, a_star)),
            }
        }
        Ok(None)
    }

    async fn second_a_star(&mut self, a_star: &mut BestFirst) -> Result<Option<Attempt>, Halt> {
        for _ in 0..NARROW_EXTENSIONS {
            let attempt = unless_full(self.advance(a_star, SECOND_A_STAR).await)?;
            if attempt.is_some() || self.space.traits().is_graded || !a_star.is_narrow() {
                return Ok(attempt);
            }
        }
        Ok(None)
    }

    /// An answer, or else A* as far as it has got. The search from both ends needs a space without precomputation.
    async fn race(
        &mut self,
        a_star: BestFirst,
        plain_space: S,
    ) -> Result<Result<Attempt, BestFirst>, Halt> {
        let (task, wants_cheapest) = (self.task, self.task.wants_cheapest());
        task.enter("race");
        let reversed = task
            .planning()
            .ok()
            .filter(|_| plain_space.traits().has_stencils)
            .and_then(PlanningTask::reversed);
        let mut race = Race::new(a_star, &self.space, task)?;
        if let Some(reversed) = &reversed {
            unless_full(race.add_both_ends(plain_space, reversed, task))?;
        }
        let ended =
            race.run(task, if wants_cheapest { ROUNDS_FOR_CHEAPEST } else { usize::MAX }).await;
        (self.positions, self.bound) =
            (self.positions.max(race.positions), self.bound.max(race.exact().bound()));
        Ok(match ended?.and_then(|(outcome, rival)| self.attempt(outcome, race.search(rival))) {
            Some(attempt) if !(wants_cheapest && matches!(attempt, Attempt::Found(_))) => {
                Ok(attempt)
            }
            _ => Err(race.into_exact()),
        })
    }

    /// A* to the end, or IDA* where that would not fit in memory.
    async fn conclude(&mut self, mut a_star: BestFirst) -> Result<Attempt, Halt> {
        let (traits, options) = (self.space.traits(), self.task.options);
        let is_vast = traits.step_cost.is_some()
            && traits.arrangements > Some(VAST * options.patience as u64);
        let attempt = if is_vast { Ok(None) } else { self.advance(&mut a_star, usize::MAX).await };
        drop(a_star);
        match (attempt, traits.step_cost) {
            (Ok(Some(attempt)), _) => Ok(attempt),
            (Ok(None), Some(step_cost)) => self.deepen(step_cost).await,
            // Without a clock, IDA* might never end where there is no plan.
            (Err(Halt::Exhausted(Exhausted::Memory)), Some(step_cost))
                if options.time_limit.is_some() && self.estimate_at_start().bound > 1 =>
            {
                self.has_filled_memory = true;
                self.deepen(step_cost).await
            }
            (other, _) => Err(other.err().unwrap_or(Exhausted::Memory.into())),
        }
    }

    fn estimate_at_start(&mut self) -> Estimate {
        self.space.start();
        self.space.estimate().unwrap_or_default()
    }

    fn attempt(&self, outcome: Outcome, search: &BestFirst) -> Option<Attempt> {
        match outcome {
            Outcome::Won(moves) => {
                let cost = self.space.traits().step_cost.map(|cost| cost * moves.len() as u64);
                let is_cheapest = search.is_exact() || cost == Some(self.bound);
                Some(if is_cheapest { Attempt::Cheapest(moves) } else { Attempt::Found(moves) })
            }
            Outcome::Exhausted { is_proof: true } => Some(Attempt::Impossible(exhausted(
                self.task,
                search.positions(),
                search.met_limit,
            ))),
            Outcome::Exhausted { is_proof: false } | Outcome::Paused => None,
        }
    }

    async fn deepen(&mut self, step_cost: u64) -> Result<Attempt, Halt> {
        self.task.enter("IDA*");
        let mut search = IdaStar::new(self.bound);
        let outcome = search.run(&mut self.space, self.task, step_cost).await;
        (self.positions, self.bound) = (self.positions + search.positions, search.bound);
        Ok(outcome?.map_or_else(
            || Attempt::Impossible(exhausted(self.task, self.positions, search.bound < u64::MAX)),
            Attempt::Cheapest,
        ))
    }
}

/// The proof that a search has, once no position is left.
pub fn exhausted(task: &Task, positions: usize, met_limit: bool) -> String {
    match positions {
        0 => {
            "the pieces cannot all get to where the goal needs them, even with nothing in their way"
                .into()
        }
        _ => task.exhaustion_proof(positions, met_limit),
    }
}

/// For a stage that later ones can do without: running out of memory is as if it found nothing.
pub fn unless_full<T: Default>(outcome: Result<T, Halt>) -> Result<T, Halt> {
    match outcome {
        Err(Halt::Exhausted(Exhausted::Memory)) => Ok(T::default()),
        other => other,
    }
}
