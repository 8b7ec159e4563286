//! Hill climbing over inputs: each candidate is a small change from the last that was kept.
//!
//! A candidate comes from `restart`, which deals a new input, or from `neighbour`, which changes the current one.
//! A *climb* lasts until many candidates in a row have brought no progress.

use rustc_hash::FxHashMap;

use crate::generate::brush::Freedom;
use crate::generate::compose::Style;
use crate::generate::violation::UNKNOWN;
use crate::generate::{Obstacle, Worker};

use super::Order;
use super::appraisal::{Candidate, Demands, Rank};
use super::effort::{RetreatShare, SolvingEffort};

/// So many candidates in a row without progress end a climb. With no plan to lengthen there is little to guide
/// it, so it ends sooner.
const PATIENCE: usize = 250;
const BLIND_PATIENCE: usize = 40;
/// A climb towards a long plan begins from the best of so many starts.
const FIRST_STARTS: usize = 4;
/// Without such a plan, one candidate in so many is a new start, since that is as likely to have one as a neighbour is.
const RESTART_ODDS: usize = 4;
/// A worse candidate is kept one time in so many for each unit that it loses, and never if it loses more units than
/// `MOST_LOSS`. A unit is one move for each `MOVES_PER_UNIT` of the plan, since long plans vary more.
const ANNEALING_ODDS: usize = 16;
const MOST_LOSS: u64 = 8;
const MOVES_PER_UNIT: u64 = 16;

pub struct Climber<'g> {
    pub worker: Worker<'g>,
    pub order: &'g Order,
    pub demands: &'g Demands,
    pub style: Style<'g>,
    pub freedom: Freedom,
    pub current: Option<Candidate<'g>>,
    pub best: Option<Candidate<'g>>,
    pub climb: Climb,
    pub effort: SolvingEffort,
    pub retreats: RetreatShare,
    pub starts: usize,
    pub candidates: usize,
    /// How often each condition has been broken.
    pub failures: FxHashMap<String, usize>,
}

#[derive(Default)]
pub struct Climb {
    /// Its best rank, and the candidates since.
    peak: Option<Rank>,
    pub stale: usize,
    /// Whether a retreat has got to its end on these boards.
    pub has_retreated: bool,
}

impl<'g> Climber<'g> {
    pub fn new(worker: Worker<'g>, order: &'g Order, demands: &'g Demands) -> Self {
        Self {
            style: Style::of(order.scale),
            freedom: worker.generator.freedom,
            worker,
            order,
            demands,
            current: None,
            best: None,
            climb: Climb::default(),
            effort: SolvingEffort::new(order.allowance),
            retreats: RetreatShare::default(),
            starts: 0,
            candidates: 0,
            failures: FxHashMap::default(),
        }
    }

    pub fn is_done(&self) -> bool {
        !self.order.is_hardest && self.best.as_ref().is_some_and(|it| it.rank.gap == 0)
    }

    /// Goes on from another climber's candidate.
    pub fn join(&mut self, other: Candidate<'g>) {
        (self.climb.peak, self.climb.stale, self.current) = (Some(other.rank), 0, Some(other));
    }

    /// Tries one more candidate.
    pub fn step(&mut self) {
        let tried = self.propose();
        (self.candidates, self.climb.stale) = (self.candidates + 1, self.climb.stale + 1);
        let obstacle = tried.as_ref().map_or_else(Obstacle::clone, Candidate::obstacle);
        obstacle.0.into_iter().for_each(|name| *self.failures.entry(name).or_default() += 1);
        tried.into_iter().for_each(|candidate| self.consider(candidate));
    }

    fn propose(&mut self) -> Result<Candidate<'g>, Obstacle> {
        let parent = self.current.take();
        let has_plan =
            self.demands.needs_length && parent.as_ref().is_some_and(|it| it.length().is_some());
        if self.climb.stale > if has_plan { PATIENCE } else { BLIND_PATIENCE } {
            self.climb = Climb::default();
            // What is read outside the cases may be what holds one of them back, so now and then nothing is kept.
            let kept = parent.filter(|_| !self.draws_restart());
            return self.restart(kept.as_ref(), false);
        }
        let is_early =
            (self.demands.needs_length || self.order.is_hardest) && self.starts < FIRST_STARTS;
        let restarts =
            is_early || self.worker.generator.is_planted() || !has_plan && self.draws_restart();
        let tried = match &parent {
            Some(parent) if !restarts && !parent.puzzles.is_empty() => self.neighbour(parent),
            _ => self.restart(parent.as_ref(), self.demands.needs_length),
        };
        self.current = parent;
        tried
    }

    fn draws_restart(&mut self) -> bool {
        self.worker.generator.is_planted() || self.worker.rng.one_in(RESTART_ODDS)
    }

    fn consider(&mut self, new: Candidate<'g>) {
        self.effort.note(&new);
        if self.order.excluded.contains(&new.composition.text) {
            *self.failures.entry("an input unlike the others".into()).or_default() += 1;
            self.current.get_or_insert(new);
            return;
        }
        if self.climb.peak.is_none_or(|peak| new.rank < peak) {
            (self.climb.peak, self.climb.stale) = (Some(new.rank), 0);
        }
        if self.is_best(&new) {
            self.best = Some(new.clone());
        }
        let old = self.current.as_ref().map(|it| (it.rank, it.length()));
        if old
            .is_none_or(|(rank, length)| new.rank <= rank || self.tolerates(new.rank, rank, length))
        {
            self.current = Some(new);
        }
    }

    pub fn is_best(&self, new: &Candidate) -> bool {
        self.best.as_ref().is_none_or(|best| new.rank < best.rank)
    }

    /// Whether to keep a worse candidate, as simulated annealing does, to get off a local peak.
    fn tolerates(&mut self, new: Rank, old: Rank, length: Option<u64>) -> bool {
        let loss = if new.gap == old.gap { new.ease.abs_diff(old.ease) } else { new.gap - old.gap };
        let units = loss.div_ceil(1 + length.unwrap_or(0) / MOVES_PER_UNIT);
        new.gap < UNKNOWN
            && new.remoteness == 0
            && units <= MOST_LOSS
            && (0..units).all(|_| self.worker.rng.one_in(ANNEALING_ODDS))
    }
}
