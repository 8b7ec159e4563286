//! Looks for an input that fits, with the solver as the judge.
//!
//! A few climbers work side by side, in rounds. Each has random numbers of its own and counts its work in steps, so
//! neither the threads nor the clock change what is found.

mod appraisal;
mod climber;
mod effort;
mod neighbour;
mod restart;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use crate::diagnostic::counted;
use crate::engine::Puzzle;
use crate::format::Sketch;
use crate::solve::side_by_side;
use crate::sorting::Ordered;

use super::brush::Freedom;
use super::compose::{Scale, Shape};
use super::{Generator, Rng, Worker};
pub use appraisal::{Allowance, Candidate, Demands, Finding};
pub use climber::Climber;

const CLIMBERS: usize = 4;
/// The steps of each climber in a round.
const ROUND: u64 = 20_000_000;
/// The steps of all climbers together: some twenty seconds on two cores.
pub const BUDGET: u64 = 3_000_000_000;
/// The candidates for the hardest input, unless the user says.
const EFFORT: usize = 3_000;
/// Unless the user gives the effort, the search ends once so many candidates have all broken conditions that need no solving.
const HOPELESS: usize = 400;

/// The last climber joins the first once it has had so many candidates without progress.
const STALE_CLIMB: usize = 100;

/// What is wanted of one input, beside the conditions of the query.
#[derive(Clone)]
pub struct Order {
    pub scale: Scale,
    pub shape: Option<Shape>,
    /// Whether proportions may stray from the start.
    pub is_varied: bool,
    pub is_solvable: Option<bool>,
    /// Whether its stipulation must have just one solution, and no shorter one.
    pub is_sound: bool,
    /// Whether the solver must be able to answer it.
    pub needs_answer: bool,
    /// Whether to climb towards a long plan or, without one, a wide search.
    pub is_hardest: bool,
    /// Whether its plan must be a cheapest one, so that its length means something.
    pub needs_length: bool,
    /// The steps that solving a case may take in any event.
    pub allowance: u64,
    /// The most candidates, and the most steps.
    pub effort: Option<usize>,
    pub budget: u64,
    /// Whether it goes on to that many candidates whatever they cost.
    pub is_patient: bool,
    /// The texts that it must differ from.
    pub excluded: FxHashSet<String>,
}

/// An input that `validate` accepts, but for `unique` if it does not fit.
#[derive(Clone)]
pub struct GeneratedInput {
    pub text: String,
    pub sketch: Sketch,
    pub puzzles: Vec<Puzzle>,
    /// What solving has shown of each case.
    pub findings: Vec<Finding>,
    /// The conditions that it breaks, by name. Only a search that is cancelled gives such an input.
    pub unmet: Vec<String>,
    /// Whether walls had to move, though they were to stay.
    pub has_new_scenery: bool,
}

/// How far a search has got.
#[derive(Clone, Debug, Default)]
pub struct Status {
    pub candidates: usize,
    /// The moves that the best so far needs, if that matters.
    pub length: Option<u64>,
    /// What failed most often, and how often.
    pub obstacle: Option<(String, usize)>,
}

impl Status {
    /// Why nothing was found.
    pub fn shortfall(&self) -> String {
        let mut why =
            format!("found no input that fits, among {}", counted(self.candidates, "candidate"));
        if let Some((name, count)) = &self.obstacle {
            why += &format!("\nwhat failed most often, {}: {name}", counted(*count, "time"));
        }
        if let Some(length) = self.length {
            why += &format!("\nthe nearest takes {}", counted(length, "move"));
        }
        why
    }
}

impl Order {
    /// The hardest input keeps to the usual size, or it would only be the largest.
    pub fn hardest(self) -> Self {
        let scale =
            if self.scale == Scale::Same { Scale::Same } else { Scale::Usual { growth: 0 } };
        Self { is_hardest: true, needs_length: true, scale, ..self }
    }
}

impl Generator<'_> {
    /// The order that is placed when the user asks for nothing more than the query.
    pub fn order(&self) -> Order {
        let scale = match () {
            _ if self.freedom < Freedom::All => Scale::Same,
            _ if self.is_verdict_free() => Scale::Full,
            _ => Scale::Usual { growth: 0 },
        };
        Order {
            scale,
            is_varied: false,
            is_solvable: None,
            is_sound: false,
            needs_answer: false,
            is_hardest: false,
            needs_length: false,
            allowance: 0,
            shape: None,
            effort: None,
            budget: BUDGET,
            is_patient: false,
            excluded: FxHashSet::default(),
        }
    }

    /// The same order for a sound problem, if a stipulation is asked and the query does not say what solving is to find.
    pub fn composed(&self, order: Order) -> Order {
        let like = self.samples.sketches.first().filter(|_| self.freedom < Freedom::All);
        let is_stipulated = self.model.asked.is_some()
            || like.iter().flat_map(|it| &it.sheets).any(|it| it.play.stipulation.is_some());
        match is_stipulated && self.solved.is_empty() {
            true if order.scale == Scale::Full => {
                Order { is_sound: true, scale: Scale::Usual { growth: 0 }, ..order }
            }
            is_sound => Order { is_sound, ..order },
        }
    }

    /// `report` hears of the progress after each round.
    pub fn find(
        &self,
        order: &Order,
        rng: &mut Rng,
        report: &dyn Fn(&Status),
    ) -> Result<GeneratedInput, Status> {
        let workers = [(); CLIMBERS].map(|()| Worker::new(self, rng.fork()));
        let demands = Demands::new(&workers[0], order);
        let mut climbers = workers.map(|worker| Climber::new(worker, order, &demands));
        let effort = order.effort.or(order.is_hardest.then_some(EFFORT)).unwrap_or(usize::MAX);
        climbers[0].step();
        loop {
            let winner = climbers.iter().find(|it| it.is_done());
            let best = winner.or(climbers
                .iter()
                .filter(|it| it.best.is_some())
                .min_by_key(|it| it.best.as_ref().map(|it| it.rank)));
            let best = best.and_then(|it| Some((it.best.as_ref()?, it.freedom)));
            let status = status(&climbers, best.map(|it| it.0).filter(|_| demands.needs_length));
            let steps: u64 = climbers.iter().map(|it| it.worker.steps).sum();
            let is_spent = status.candidates
                >= if best.is_some() || order.is_patient { effort } else { effort.min(HOPELESS) }
                || steps >= order.budget && !order.is_patient;
            match best {
                Some((best, _))
                    if winner.is_some()
                        || self.is_cancelled()
                        || is_spent && best.rank.gap == 0 =>
                {
                    return Ok(self.input_of(best));
                }
                _ if is_spent || self.is_cancelled() => return Err(status),
                _ => report(&status),
            }
            if steps > order.budget / 8 && best.is_none_or(|it| it.0.rank.gap > 0) {
                climbers.iter_mut().for_each(|it| it.freedom = it.freedom.max(Freedom::Scenery));
            }
            self.round(&mut climbers, effort - status.candidates, order.budget);
        }
    }

    /// At most so many candidates in all.
    fn round(&self, climbers: &mut [Climber; CLIMBERS], candidates: usize, budget: u64) {
        let turn = |(place, climber): (usize, &mut Climber)| {
            let end = climber.worker.steps + ROUND.min(budget / 16);
            for _ in (place..candidates.min(HOPELESS)).step_by(CLIMBERS) {
                if climber.is_done() || climber.worker.steps >= end || self.is_cancelled() {
                    break;
                }
                climber.step();
            }
            climber.is_done()
        };
        side_by_side(climbers.iter_mut().enumerate(), self.options.threads, turn, |is_done| {
            *is_done
        });
        // Go with the winners: the last gives up its line for that of the first.
        let rank = |&place: &usize| climbers[place].current.as_ref().map(|it| it.rank);
        let ranked = (0..CLIMBERS).filter(|it| rank(it).is_some()).ordered_by(rank).collect_vec();
        if let [first, .., last] = ranked[..]
            && climbers[last].climb.stale > STALE_CLIMB
            && let Some(lead) = climbers[first].current.clone().filter(|it| it.length().is_some())
        {
            climbers[last].join(lead);
        }
    }

    pub(super) fn input_of(&self, candidate: &Candidate) -> GeneratedInput {
        let sketch = &candidate.composition.sketch;
        let scenery = |sketch: &Sketch| {
            let squares = sketch.sheets.iter().flat_map(|it| &it.grids).flat_map(|it| &it.squares);
            let is_wall = |kind| {
                self.samples.scenery.contains(kind)
                    && self.model.blank.is_none_or(|it| it.kind() != kind)
            };
            squares.map(|it| is_wall(it.tile.kind())).collect_vec()
        };
        let like =
            self.samples.sketches.first().filter(|_| self.freedom < Freedom::All).map(scenery);
        GeneratedInput {
            text: candidate.composition.text.clone(),
            has_new_scenery: like
                .is_some_and(|like| like.contains(&true) && like != scenery(sketch)),
            sketch: sketch.clone(),
            puzzles: candidate.puzzles.clone(),
            findings: candidate.findings.clone(),
            unmet: candidate.obstacle().0,
        }
    }
}

fn status(climbers: &[Climber], best: Option<&Candidate>) -> Status {
    let mut failures = FxHashMap::<&String, usize>::default();
    for (name, count) in climbers.iter().flat_map(|it| &it.failures) {
        *failures.entry(name).or_default() += count;
    }
    Status {
        candidates: climbers.iter().map(|it| it.candidates).sum(),
        length: best.and_then(Candidate::length),
        obstacle: failures
            .into_iter()
            .max_by_key(|&(name, count)| (count, name))
            .map(|(name, count)| (name.clone(), count)),
    }
}
