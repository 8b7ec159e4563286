//! Searches for plans that are best by objectives and ties.
//!
//! `best` finds the best score, by a label-correcting search that is A* wherever moves can only
//! worsen a plan. `first` then finds the first plan with that score, and `listing` all of them.

mod best;
mod first;
mod labels;
mod listing;

use smallvec::SmallVec;

use crate::analysis::{Criteria, Criterion};
use crate::diagnostic::{Code, Diagnostic, Span, counted};
use crate::engine::Move;
use crate::program::{Moves, Program};
use crate::solve::{Attempt, Task};

use super::mechanism::with_program;
use super::node_table::NONE;
use super::program_space::ProgramSpace;
use super::space::{Halt, Precomputation, Space, Successors};
use super::strategy::{exhausted, unless_full};
use labels::{FINITE, Label, Labels, Standing};
pub use listing::list;

/// The work, in units of `Options::patience`, after which each precomputation is made.
const PRECOMPUTATIONS: [(usize, Precomputation); 2] =
    [(3, Precomputation::Quick), (200, Precomputation::Thorough)];

/// The lines of a `Score`.
type Lines = SmallVec<[i128; 2]>;
type Metrics = SmallVec<[u64; 4]>;

struct Ranked<'t> {
    task: &'t Task<'t>,
    criteria: &'t Criteria,
    space: ProgramSpace<'t>,
    labels: Labels<'t>,
    /// Those of the label that was expanded last.
    successors: Successors,
    /// The best so far.
    score: Option<Lines>,
    /// The most that one move adds to the line that is bounded.
    dearest: u64,
    met_limit: bool,
    work: usize,
    precomputations: &'static [(usize, Precomputation)],
}

/// A move from the label that was expanded last.
struct Step {
    label: u32,
    place: u32,
}

pub async fn solve(task: &Task<'_>) -> Result<Attempt, Halt> {
    let criteria = Criteria::new(task.puzzle, task.options.optimal);
    let program =
        Program::new(task.puzzle, task.ir(), task.equivalence(), Moves::All, &task.meter)?;
    with_program(task, &program, async |space: ProgramSpace<'_>| {
        let mut search = Ranked::new(task, &criteria, space.guided());
        let plan =
            search.decide().await.and_then(|places| places.map(|it| search.moves(&it)).transpose());
        let positions = search.labels.all.len();
        match task.meter.is_running().map_err(Halt::from).and(plan) {
            Ok(Some(moves)) => Ok(Attempt::Best(moves)),
            Ok(None) => Ok(Attempt::Impossible(exhausted(task, positions, search.met_limit))),
            Err(Halt::Exhausted(what)) if positions > 0 => {
                let found = if search.score.is_some() {
                    "; the best plan so far is not proved best"
                } else {
                    ""
                };
                Ok(Attempt::GaveUp(format!(
                    "{what} after {}{found}",
                    counted(positions, "position")
                )))
            }
            Err(halt) => Err(halt),
        }
    })
    .await
}

impl<'t> Ranked<'t> {
    fn new(task: &'t Task<'t>, criteria: &'t Criteria, space: ProgramSpace<'t>) -> Self {
        let model = &task.puzzle.model;
        let price = |id| {
            let cost = model.action(id).cost.constant().map_or(u64::MAX, |cost| cost as u64);
            task.planning().map_or(u64::MAX, |planning| planning.price.of(id, cost))
        };
        let sizes = [space.words(), model.metrics.len()];
        Self {
            task,
            criteria,
            space,
            labels: Labels::new(criteria, task.puzzle.limit.is_some(), sizes, &task.meter),
            successors: Successors::default(),
            score: None,
            dearest: model.action_ids().map(price).fold(1, u64::max),
            met_limit: false,
            work: 0,
            precomputations: &PRECOMPUTATIONS,
        }
    }

    /// A best plan, as the place of each move among the successors.
    async fn decide(&mut self) -> Result<Option<Vec<u32>>, Halt> {
        self.task.enter("ranked");
        let last = self.best().await?;
        match &self.task.puzzle.model.ranking.ties {
            Some(ties) if last.is_some() => self.first(ties).await,
            _ => Ok(last.map(|last| self.labels.places(last))),
        }
    }

    /// Loads a label's position, and returns the score of a plan that wins there.
    fn visit(&mut self, id: u32) -> Result<Option<Lines>, Halt> {
        if let Some((&(work, depth), later)) = self.precomputations.split_first()
            && self.work >= work * self.task.options.patience
        {
            self.precomputations = later;
            unless_full(self.space.precompute(depth, self.task).map_err(Halt::from))?;
        }
        self.space.load(self.labels.key(id));
        if !self.space.is_won()? {
            return Ok(None);
        }
        let (ranking, metrics) = (&self.task.puzzle.model.ranking, self.labels.metrics(id));
        let endless = self.labels.all[id as usize].endless;
        let lines =
            self.criteria.lines.iter().enumerate().map(|(place, line)| match line.rest.start() {
                _ if endless != FINITE && place >= endless.into() => Ok(i128::MIN),
                rest if rest == line.rest.end() => Ok(rest + line.weigh(metrics)),
                _ => Ok(ranking.objectives[place].sign()
                    * i128::from(self.space.objective(place, metrics)?)),
            });
        lines.collect::<Result<_, _>>().map(Some)
    }

    /// No plan that goes on from these metrics has a lower score.
    fn floor(&self, metrics: &[u64], bound: u32) -> Lines {
        let mut to_come = if self.criteria.bounded().is_some() { bound.into() } else { 0 };
        let floor = |line: &Criterion| match line.is_monotone() {
            true => line.rest.start() + line.weigh(metrics) + std::mem::take(&mut to_come),
            false => i128::MIN,
        };
        self.criteria.lines.iter().map(floor).collect()
    }

    /// The moves from a label that has just been visited, but for those that lead to no best plan.
    /// Unless it `keeps_equals`, it drops those that can only equal another.
    fn steps(
        &mut self,
        parent: u32,
        keeps_equals: bool,
        bytes: usize,
        steps: &mut Vec<Step>,
    ) -> Result<(), Halt> {
        steps.clear();
        if self.labels.length(parent) >= self.task.limit() {
            self.met_limit = true;
            return Ok(());
        }
        self.successors.clear();
        self.space.expand(&mut self.successors)?;
        let count = self.successors.costs.len();
        let work = (1 + count) * self.space.effort();
        self.work += work;

        self.task.note(count);
        self.labels.reserve(count, bytes)?;
        for place in 0..count as u32 {
            self.task.meter.spend(8 + self.space.words())?;
            steps.extend(self.step(parent, place, keeps_equals)?);
        }
        Ok(())
    }

    fn step(&mut self, parent: u32, place: u32, keeps_equals: bool) -> Result<Option<Step>, Halt> {
        let (words, action, cost) = (
            self.space.words(),
            self.notes(place)[0] as u32,
            self.successors.costs[place as usize],
        );
        let key = &self.successors.keys[place as usize * words..][..words];
        let metrics = self.task.puzzle.model.metrics.iter().zip(self.labels.metrics(parent));
        let metrics: Metrics =
            metrics.map(|(metric, sum)| sum + metric.gain(action, cost)).collect();
        let (older, endless) =
            (self.labels.latest(key, &metrics), self.labels.all[parent as usize].endless);
        match self.labels.standing(older, &metrics, endless) {
            Standing::Same(label) if keeps_equals => return Ok(Some(Step { label, place })),
            Standing::Longer if keeps_equals => {}
            Standing::New => {}
            _ => return Ok(None),
        }
        let Some(estimate) = self.space.estimate_after(0, key, 0) else { return Ok(None) };
        let bound = estimate.bound.min(u32::MAX.into()) as u32;
        if metrics[0] + u64::from(bound).div_ceil(self.dearest) > self.task.limit() {
            self.met_limit = true;
            return Ok(None);
        } else if self.score.as_ref().is_some_and(|score| self.floor(&metrics, bound) > *score) {
            return Ok(None);
        }
        let mut label = Label { parent, place, older, bound, endless, is_closed: false };
        if older != NONE && self.task.puzzle.limit.is_none() && self.criteria.may_reward_circles() {
            label.endless = self.labels.circle(&label, &metrics).unwrap_or(endless).min(endless);
        }
        let label = self.labels.add(key, &metrics, label, &self.task.meter)?;
        Ok(Some(Step { label, place }))
    }

    /// A successor's action, and then its numbers of `ties by`.
    fn notes(&self, place: u32) -> &[i64] {
        let each = self.successors.notes.len() / self.successors.costs.len();
        &self.successors.notes[place as usize * each..][..each]
    }

    fn moves(&mut self, places: &[u32]) -> Result<Vec<Move>, Halt> {
        let _memory = self.task.reserve_plan(places.len())?;
        let (mut plan, mut successors) = (Vec::new(), Successors::with_moves());
        self.space.start();
        for &place in places {
            successors.clear();
            self.space.expand(&mut successors)?;
            self.space.follow(&successors, place as usize, &mut plan);
        }
        Ok(plan)
    }
}

fn unbounded(message: &str, line: &Span, label: &str) -> Halt {
    let help =
        "add a `limit`, or an earlier line that bounds the length, such as `minimize length`";
    Diagnostic::error(Code::Unbounded, message).label(line, label).help(help).into()
}
