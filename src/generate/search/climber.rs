//! One line of candidates, each a small change from the last that was kept.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::{Game, Puzzle};
use crate::format::{Sheet, Sketch};
use crate::generate::brush::Liberty;
use crate::generate::compose::{Composition, Scale, Style};
use crate::generate::gauge::UNKNOWN;
use crate::generate::{Obstacle, Worker};

use super::Order;
use super::appraisal::{Allowance, Candidate, Demands, Finding, Rank};

/// The steps for solving a case: at first, more for each of its cells, and at most.
const FIRST_ALLOWANCE: u64 = 1_000_000;
const STEPS_PER_CELL: u64 = 2_000;
const LAST_ALLOWANCE: u64 = 100_000_000;
/// The allowance doubles after so many undecided candidates in a row.
const UNDECIDED_RUN: u32 = 6;
/// So many candidates in a row without progress end a line, if it has a plan to improve and if not.
const PATIENCE: usize = 250;
const BLIND_PATIENCE: usize = 40;
/// How often a change is drawn again before the candidate is given up.
const TRIES: usize = 8;
/// Sizes that are free grow by one after so many fruitless starts.
const STARTS_PER_GROWTH: usize = 8;

#[derive(Default)]
struct Toil {
    candidates: u64,
    steps: u64,
}

pub struct Climber<'g> {
    pub worker: Worker<'g>,
    order: &'g Order,
    demands: &'g Demands,
    style: Style<'g>,
    pub liberty: Liberty,
    pub current: Option<Candidate<'g>>,
    pub best: Option<Candidate<'g>>,
    /// The best rank of the line at hand, and the candidates since.
    peak: Option<Rank>,
    pub stale: usize,
    starts: usize,
    /// How many candidates in a row have run out of steps, and whether several ever have.
    undecided: u32,
    has_run_out: bool,
    /// Whether a retreat has come to an end on the line at hand.
    has_retreated: bool,
    /// Of the candidates that retreated from the goal, and of the others.
    retreats: Toil,
    others: Toil,
    pub candidates: usize,
    pub failures: FxHashMap<String, usize>,
}

impl<'g> Climber<'g> {
    pub fn new(worker: Worker<'g>, order: &'g Order, demands: &'g Demands) -> Self {
        Self {
            style: Style::of(order.scale),
            liberty: worker.generator.liberty,
            worker,
            order,
            demands,
            current: None,
            best: None,
            peak: None,
            stale: 0,
            starts: 0,
            undecided: 0,
            has_run_out: false,
            has_retreated: false,
            retreats: Toil::default(),
            others: Toil::default(),
            candidates: 0,
            failures: FxHashMap::default(),
        }
    }

    pub fn is_done(&self) -> bool {
        !self.order.is_hardest && self.best.as_ref().is_some_and(|it| it.rank.gap == 0)
    }

    /// Goes on from another climber's candidate.
    pub fn join(&mut self, other: Candidate<'g>) {
        (self.peak, self.stale, self.current) = (Some(other.rank), 0, Some(other));
    }

    /// Tries one more candidate.
    pub fn step(&mut self) {
        let has_plan = self.current.as_ref().is_some_and(|it| it.length().is_some())
            && self.demands.needs_length;
        let is_stuck = self.stale > if has_plan { PATIENCE } else { BLIND_PATIENCE };
        if is_stuck {
            (self.peak, self.stale, self.has_retreated) = (None, 0, false);
        }
        let is_fresh = self.worker.generator.is_planted()
            || (is_stuck || !has_plan) && self.worker.dice.one_in(4);
        // What is read outside the cases may be what holds one of them back, so now and then nothing is kept.
        let parent = self.current.take().filter(|_| !(is_stuck && is_fresh));
        let tried =
            match parent.as_ref().filter(|it| !is_stuck && !is_fresh && !it.puzzles.is_empty()) {
                Some(parent) => self.vary(parent),
                None => self.start(parent.as_ref(), is_stuck),
            };
        self.current = parent.filter(|_| !is_stuck);
        (self.candidates, self.stale) = (self.candidates + 1, self.stale + 1);
        let obstacle = tried.as_ref().map_or_else(Obstacle::clone, Candidate::obstacle);
        obstacle.0.into_iter().for_each(|name| *self.failures.entry(name).or_default() += 1);
        tried.into_iter().for_each(|candidate| self.consider(candidate));
    }

    fn consider(&mut self, new: Candidate<'g>) {
        let has_run_out = new.findings.iter().any(|it| it.is_out_of_steps);
        self.undecided = if has_run_out { self.undecided + 1 } else { 0 };
        self.has_run_out |= self.undecided > 1;
        if self.order.excluded.contains(&new.composition.text) {
            *self.failures.entry("an input unlike the others".into()).or_default() += 1;
            self.current.get_or_insert(new);
            return;
        }
        if self.peak.is_none_or(|peak| new.rank < peak) {
            (self.peak, self.stale) = (Some(new.rank), 0);
        }
        if self.best.as_ref().is_none_or(|best| new.rank < best.rank) {
            self.best = Some(new.clone());
        }
        let old = self.current.as_ref().map(|it| (it.rank, it.length()));
        if old
            .is_none_or(|(rank, length)| new.rank <= rank || self.tolerates(new.rank, rank, length))
        {
            self.current = Some(new);
        }
    }

    /// Whether to keep a worse candidate, as annealing does, to get off a local peak.
    fn tolerates(&mut self, new: Rank, old: Rank, length: Option<u64>) -> bool {
        let loss = if new.gap == old.gap { new.ease.abs_diff(old.ease) } else { new.gap - old.gap };
        let unit = 1 + length.unwrap_or(0) / 16;
        new.gap < UNKNOWN
            && new.remoteness == 0
            && loss <= 8 * unit
            && (0..loss.div_ceil(unit)).all(|_| self.worker.dice.one_in(16))
    }

    fn allowance(&self, composition: &Composition, parent: Option<&Candidate>) -> Allowance {
        let area = composition.puzzles.iter().map(|it| it.geometry().area()).max().unwrap_or(0);
        let first = FIRST_ALLOWANCE + STEPS_PER_CELL * area as u64;
        let decided =
            parent.into_iter().flat_map(|it| &it.findings).filter(|it| it.is_solvable.is_some());
        let earned = decided.map(|it| 3 * it.steps).max().unwrap_or(0);
        // Without a length to find, a candidate is as good as the next, and must only be given time.
        let doublings =
            self.undecided / UNDECIDED_RUN + if self.demands.needs_length { 0 } else { 3 };
        let steps = (first << doublings.min(8)).max(earned).min(LAST_ALLOWANCE.max(8 * first));
        Allowance { steps, is_shallow: self.has_run_out, presumed: None }
    }

    /// A candidate that owes nothing to the earlier ones, but for the cases of its `parent` that are worth keeping.
    fn start(
        &mut self,
        parent: Option<&Candidate>,
        is_stuck: bool,
    ) -> Result<Candidate<'g>, Obstacle> {
        let (generator, dice) = (self.worker.generator, &mut self.worker.dice);
        let sketches = &generator.precedents.sketches;
        let is_free = self.liberty == Liberty::All && (self.starts > 0 || self.order.is_varied);
        // Once plans are found, longer ones are likeliest on boards like the most typical one.
        let is_lengthening =
            self.demands.needs_length && self.best.as_ref().is_some_and(|it| it.length().is_some());
        let is_other = is_free && !is_lengthening && dice.one_in(3);
        self.style.precedent = if is_other { dice.pick(sketches) } else { sketches.first() };
        self.style.is_varied =
            is_free && !generator.is_planted() && dice.one_in(4) == is_lengthening;
        let growth = dice.skewed(0..=(self.starts / STARTS_PER_GROWTH) as i64);
        self.style.scale = match self.order.scale {
            Scale::Usual { .. } if !self.order.is_hardest || self.best.is_none() => {
                Scale::Usual { growth }
            }
            Scale::Small { most } => Scale::Small { most: most + growth },
            // The sizes that are read first may leave no room for the rest.
            Scale::Full if self.best.is_none() && self.starts > STARTS_PER_GROWTH => {
                Scale::Small { most: dice.skewed(0..=self.starts as i64) }
            }
            scale => scale,
        };
        self.starts += 1;
        if generator.is_planted()
            && let Some(planted) = self.worker.plant(self.style)?
        {
            return self.worker.appraise(
                planted,
                None,
                self.demands,
                Allowance::of(LAST_ALLOWANCE),
            );
        }
        let kept = parent
            .and_then(|it| self.good_cases(it, is_stuck))
            .filter(|_| self.style.scale != Scale::Same);
        let parent = parent.filter(|_| kept.is_some());
        let composition = self.deal(&kept.unwrap_or_default())?;
        let allowance = self.allowance(&composition, None);
        self.worker.appraise(composition, parent, self.demands, allowance)
    }

    /// Its sketch with the other cases left blank, if it has both kinds.
    fn good_cases(&self, parent: &Candidate, is_stuck: bool) -> Option<Sketch> {
        let may_grow = self.demands.needs_length && !is_stuck;
        let is_bad = |it: &Finding| it.gap > 0 && !(may_grow && it.plan.is_some());
        let bad = parent.findings.iter().positions(is_bad).collect_vec();
        let mut sketch = parent.composition.sketch.clone();
        bad.iter()
            .for_each(|&case| sketch.sheets[parent.composition.sheet_of(case)] = Sheet::default());
        (1..parent.findings.len()).contains(&bad.len()).then_some(sketch)
    }

    fn deal(&mut self, kept: &Sketch) -> Result<Composition<'g>, Obstacle> {
        let composition = self.worker.repair(kept, self.style)?;
        if self.style.scale == Scale::Same {
            // A puzzle that is known to be good may be the only way to others, and the hardest is no easier.
            let is_kept = match self.starts {
                1 => self.order.is_hardest,
                _ => self.demands.needs_solving() && self.worker.dice.one_in(4),
            };
            return Ok(if is_kept {
                composition
            } else {
                self.worker.stir(composition, self.style)
            });
        }
        let mut sketch = composition.sketch.clone();
        for case in 0..composition.puzzles.len() {
            let is_new = kept
                .sheets
                .get(composition.sheet_of(case))
                .is_none_or(|it| *it == Sheet::default());
            if is_new && self.order.is_solvable.unwrap_or_else(|| self.worker.dice.below(4) > 0) {
                self.worker.plant_targets(&composition, &mut sketch, case);
            }
        }
        let planted =
            (sketch != composition.sketch).then(|| self.worker.sound(&sketch, self.style));
        Ok(planted.flatten().unwrap_or(composition))
    }

    fn vary(&mut self, parent: &Candidate<'g>) -> Result<Candidate<'g>, Obstacle> {
        let cases = (0..parent.findings.len())
            .filter(|&it| parent.rank.gap == 0 || parent.findings[it].gap > 0);
        let case = self.worker.dice.shuffled(cases).first().copied().unwrap_or(0);
        let (before, retreats) = (self.worker.steps, self.is_time_to_retreat());
        let changed = (0..TRIES).find_map(|_| {
            let changed = self.change(parent, case, retreats)?;
            // A retreat from there would only find the parent again.
            (!(retreats && is_one_move(&parent.puzzles[case], changed.puzzles.get(case)?)))
                .then_some(changed)
        });
        let tried = changed.ok_or_else(Obstacle::default).and_then(|changed| {
            let allowance = self.allowance(&changed, Some(parent));
            let (changed, presumed) = if retreats {
                self.retreat(changed, parent, case, allowance.steps)?
            } else {
                (changed, None)
            };
            let new = self.worker.appraise(
                changed,
                Some(parent),
                self.demands,
                Allowance { presumed, ..allowance },
            )?;
            // Nothing that is taken on trust is handed out as fitting.
            let is_best = self.best.as_ref().is_none_or(|best| new.rank < best.rank);
            match presumed.is_some() && is_best && new.rank.gap == 0 {
                true => self.worker.appraise(
                    new.composition,
                    Some(parent),
                    self.demands,
                    Allowance::of(4 * allowance.steps),
                ),
                false => Ok(new),
            }
        });
        let toil = if retreats { &mut self.retreats } else { &mut self.others };
        (toil.candidates, toil.steps) =
            (toil.candidates + 1, toil.steps + self.worker.steps - before);
        tried
    }

    /// A retreat weighs all the positions that play leads to. It gets most of the candidates if it has
    /// worked on this line and costs no more than a few solutions, and otherwise a third of the time.
    fn is_time_to_retreat(&mut self) -> bool {
        let mean = |toil: &Toil| toil.steps / toil.candidates.max(1);
        let is_cheap = self.has_retreated
            && mean(&self.retreats) <= 16 * mean(&self.others)
            && !self.worker.dice.one_in(16);
        let is_shallow = self.has_run_out && self.demands.most_moves.is_some();
        self.demands.needs_length
            && !is_shallow
            && (is_cheap || 2 * self.retreats.steps < self.others.steps)
    }

    fn change(
        &mut self,
        parent: &Candidate<'g>,
        case: usize,
        retreats: bool,
    ) -> Option<Composition<'g>> {
        let (old, worker, wishes) =
            (&parent.composition, &mut self.worker, &parent.findings[case].wishes);
        let mut sketch = old.sketch.clone();
        if !wishes.is_empty() && self.liberty == Liberty::All && worker.dice.one_in(2) {
            worker.grant(wishes, old, &mut sketch, self.liberty);
        } else if !retreats && worker.dice.one_in(8) {
            worker.play_on(old, &mut sketch, case, self.liberty);
        }
        let strokes = if sketch == old.sketch { worker.dice.skewed(1..=3) } else { 0 };
        (0..strokes)
            .for_each(|_| worker.mutate(old, &mut sketch, old.sheet_of(case), self.liberty));
        let new = match self.liberty {
            Liberty::All => worker.repair(&sketch, self.style).ok(),
            _ => worker.sound(&sketch, self.style),
        };
        // A goal is met most easily by doing away with the piece that it is about.
        let singular = |it: &Composition| {
            Some(it.puzzles.get(case)?.start.board.count(worker.generator.precedents.singular))
        };
        new.filter(|new| new.text != old.text && singular(new) == singular(old))
    }

    /// With the fewest moves from there, if they are all that matters.
    fn retreat(
        &mut self,
        old: Composition<'g>,
        parent: &Candidate,
        case: usize,
        steps: u64,
    ) -> Result<(Composition<'g>, Option<u64>), Obstacle> {
        let length = parent.findings[case].plan.as_ref().map(|it| it.length);
        let most = length
            .filter(|_| !self.order.is_hardest)
            .map_or(u64::MAX, |it| it + parent.findings[case].gap);
        let mut sketch = old.sketch.clone();
        // A change that brings the start much nearer to a win seldom leads anywhere farther from one.
        let least = length.unwrap_or(0).min(most) * 3 / 5;
        let found = self.worker.retreat(&old, &mut sketch, case, least..=most, 4 * steps);
        let Some((distance, is_taken)) = found else {
            // Where others could be weighed, so roomy a board is not worth solving.
            return if self.has_retreated { Err(Obstacle::default()) } else { Ok((old, None)) };
        };
        self.has_retreated |= distance > 0;
        if length.is_some_and(|it| distance + it.div_ceil(4) < it) {
            return Err(Obstacle::default());
        }
        let new = is_taken.then(|| self.worker.sound(&sketch, self.style)).flatten();
        let is_known = self.demands.is_by_length && distance > 0 && old.puzzles.len() == 1;
        Ok(new.map_or((old, None), |new| (new, is_known.then_some(distance))))
    }
}

fn is_one_move(from: &Puzzle, to: &Puzzle) -> bool {
    let mut is_reached = false;
    let _ = Game::new(from)
        .each_move(|game, _, _| is_reached |= game.board().tiles() == to.start.board.tiles());
    is_reached
}
