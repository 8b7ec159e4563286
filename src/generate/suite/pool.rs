//! Breeds small inputs of every kind, by MAP-Elites (Mouret and Clune, 2015), and tries the rivals on them.
//!
//! A *niche* is a size with an answer, or a kind of move. Each keeps its hardest input, and new candidates are small
//! changes to those. So rare answers and rare moves get as much attention as common ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use crate::diagnostic::counted;
use crate::engine::{Game, Move, Verdict};
use crate::generate::brush::Freedom;
use crate::generate::search::{Allowance, BUDGET, Candidate, Climber, Demands};
use crate::generate::{GeneratedInput, Generator, Order, Rng, Scale, Worker};
use crate::grid::Dir;
use crate::solve::side_by_side;

use super::Brief;
use super::rivals::Rivals;

const BREEDERS: usize = 4;
/// The steps of all breeders together, and the rounds in which they share what they have found.
const POOL_BUDGET: u64 = BUDGET / 2;
const ROUNDS: u64 = 60;
/// It ends sooner once it has found nothing for so many rounds, and for as long as it took until then.
const IDLE_ROUNDS: u64 = 2;
/// Under `--effort`, which is for one input, each breeder may try the candidates of so many.
const INPUTS_PER_BREEDER: usize = 4;
/// What even a candidate costs that comes to nothing.
const STEPS_PER_CANDIDATE: u64 = 1_000;
/// How far sizes may lie above the least.
const MODEST: i64 = 12;
/// One candidate in so many is dealt anew, and one in so many of the rest is built round a detour.
const FRESH_ODDS: usize = 5;
const ENCLOSURE_ODDS: usize = 4;
const MOST_STARTS: usize = 32;
/// Smaller answers each have a niche of their own.
const EXACT_ANSWERS: u128 = 12;
/// A contestant's slip is not quite a rival's, so each rival should fail on several inputs. Where one test holds many
/// cases there is room for more.
const WITNESSES: usize = 2;
const PACKED_WITNESSES: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Niche {
    /// The magnitude of the answer, if there is a plan, and of the board's area.
    Answer(Option<i32>, u32),
    /// An action, with its direction if it has one.
    Move(u32, Option<Dir>),
}

type Hardness = (u64, u64);

#[derive(Default)]
pub struct Found {
    /// The inputs on which rivals fail.
    pub witnesses: Vec<GeneratedInput>,
    /// Those that have held each niche, the hardest last.
    pub elites: BTreeMap<Niche, Vec<Arc<GeneratedInput>>>,
}

type Archive<'g> = BTreeMap<Niche, (Hardness, Arc<Candidate<'g>>)>;

struct Breeder<'g> {
    climber: Climber<'g>,
    /// The steps that have gone into rivals, which get as many as breeding does.
    rival_steps: u64,
}

/// A candidate that is worth keeping, with the rivals that fail on it.
struct Discovery<'g> {
    candidate: Candidate<'g>,
    niches: Vec<(Niche, Hardness)>,
    fooled: Vec<usize>,
}

impl Generator<'_> {
    pub(super) fn explore(&self, rivals: &mut Rivals, brief: &Brief, rng: &mut Rng) -> Found {
        let orders: [_; BREEDERS] = std::array::from_fn(|place| self.breeding_order(place));
        let workers = [(); BREEDERS].map(|()| Worker::new(self, rng.fork()));
        let demands = orders.iter().map(|order| Demands::new(&workers[0], order)).collect_vec();
        let climbers = workers
            .into_iter()
            .zip(orders.iter().zip(&demands))
            .map(|(worker, (order, demands))| Climber::new(worker, order, demands));
        let mut breeders =
            climbers.map(|climber| Breeder { climber, rival_steps: 0 }).collect_vec();
        let wanted = if self.cases_per_test() > 1 { PACKED_WITNESSES } else { WITNESSES };
        let (mut archive, mut found) = (Archive::new(), Found::default());
        let mut last_find = 0;
        let most =
            brief.usual.effort.map_or(usize::MAX, |it| it.saturating_mul(INPUTS_PER_BREEDER));
        for round in (1..=ROUNDS).take_while(|_| !self.is_cancelled()) {
            if round > last_find + IDLE_ROUNDS.max(last_find) {
                break;
            }
            let live = rivals.all.iter().positions(|it| it.failures < wanted).collect_vec();
            (brief.progress)(&format!(
                "{} of the rules left to tell apart",
                counted(rivals.survivors().len(), "wrong version")
            ));
            let end = POOL_BUDGET / BREEDERS as u64 * round / ROUNDS;
            let batches = side_by_side(
                &mut breeders,
                self.options.threads,
                |it| it.breed(&archive, rivals, &live, end, most),
                |_| false,
            );
            for Discovery { candidate, niches, fooled } in batches.into_iter().flatten() {
                let (input, candidate) = (Arc::new(self.input_of(&candidate)), Arc::new(candidate));
                let is_new = found.witnesses.iter().all(|it| it.text != input.text);
                if is_new && fooled.iter().any(|&it| rivals.all[it].failures < wanted) {
                    fooled.iter().for_each(|&it| rivals.all[it].failures += 1);
                    found.witnesses.push(GeneratedInput::clone(&input));
                    last_find = round;
                }
                for (niche, hardness) in niches {
                    let old = archive.get(&niche).map(|it| it.0);
                    if old < Some(hardness) {
                        found.elites.entry(niche).or_default().push(input.clone());
                        last_find = round;
                    }
                    if old <= Some(hardness) {
                        archive.insert(niche, (hardness, candidate.clone()));
                    }
                }
            }
        }
        if wanted == WITNESSES {
            found.witnesses = self.fewest(found.witnesses, rivals);
        }
        found
    }

    /// Those that are needed to fail each rival as often. The later ones were found for the rivals that are harder to fail.
    fn fewest(&self, mut witnesses: Vec<GeneratedInput>, rivals: &Rivals) -> Vec<GeneratedInput> {
        let mut wanted = rivals.all.iter().map(|it| it.failures.min(WITNESSES)).collect_vec();
        witnesses.reverse();
        witnesses.retain(|input| {
            let open = wanted
                .iter_mut()
                .enumerate()
                .filter(|(rival, left)| **left > 0 && rivals.fails(*rival, input, self).0);
            open.map(|(_, left)| *left -= 1).count() > 0
        });
        witnesses
    }

    /// Where any plan will do, half the breeders go by cheapest plans, which tell more but may be out of reach.
    fn breeding_order(&self, place: usize) -> Order {
        let usual = self.order();
        let scale = match usual.scale {
            Scale::Full if place > 0 => Scale::Modest { most: MODEST },
            Scale::Full => Scale::Usual { growth: 0 },
            scale => scale,
        };
        let needs_length = place.is_multiple_of(2) || self.wants_best();
        Order { scale, is_varied: true, needs_answer: true, needs_length, ..usual }
    }
}

impl<'g> Breeder<'g> {
    /// Goes on until it has taken so many steps in all, or tried so many candidates.
    fn breed(
        &mut self,
        archive: &Archive<'g>,
        rivals: &Rivals,
        live: &[usize],
        end: u64,
        most: usize,
    ) -> Vec<Discovery<'g>> {
        let (generator, mut discoveries, mut live) =
            (self.climber.worker.generator, Vec::new(), live.to_vec());
        let mut parents = archive.clone();
        while self.climber.worker.steps + self.rival_steps < end
            && self.climber.candidates < most
            && !generator.is_cancelled()
        {
            let Some(candidate) = self.candidate(&parents) else { continue };
            let mut niches = niches(&candidate);
            niches
                .retain(|(niche, hardness)| parents.get(niche).is_none_or(|it| it.0 <= *hardness));
            let fooled = self.try_rivals(&generator.input_of(&candidate), rivals, &live);
            live.retain(|it| !fooled.contains(it));
            if !niches.is_empty() || !fooled.is_empty() {
                let shared = Arc::new(candidate.clone());
                parents.extend(
                    niches.iter().map(|&(niche, hardness)| (niche, (hardness, shared.clone()))),
                );
                discoveries.push(Discovery { candidate, niches, fooled });
            }
        }
        discoveries
    }

    /// One that fits, with a verdict for each case.
    fn candidate(&mut self, parents: &Archive<'g>) -> Option<Candidate<'g>> {
        let climber = &mut self.climber;
        climber.worker.steps += STEPS_PER_CANDIDATE;
        climber.candidates += 1;
        let rng = &mut climber.worker.rng;
        // Of two parents the cheaper is taken, since small inputs give the most candidates for the work.
        let drawn = [(); 2].map(|()| parents.values().nth(rng.below(parents.len())));
        let parent = drawn
            .into_iter()
            .flatten()
            .min_by_key(|it| it.1.findings[0].steps)
            .filter(|_| !rng.one_in(FRESH_ODDS));
        // A climber lets sizes grow with its starts, and here they are to stay small.
        climber.starts %= MOST_STARTS;
        let mut new = match parent {
            Some((_, parent))
                if climber.freedom == Freedom::All && climber.worker.rng.one_in(ENCLOSURE_ODDS) =>
            {
                climber.enclosure(parent)
            }
            Some((_, parent)) => climber.neighbour(parent),
            None => climber.restart(None, false),
        }
        .ok()?;
        if new.rank.gap == 0 && new.findings.iter().any(|it| it.verdict.is_none()) {
            let Allowance { steps, .. } =
                climber.effort.allowance(&new.composition, None, climber.demands);
            new = climber
                .worker
                .appraise(new.composition, None, climber.demands, Allowance::of(4 * steps))
                .ok()?;
        }
        let is_decided =
            !new.findings.is_empty() && new.findings.iter().all(|it| it.verdict.is_some());
        (new.rank.gap == 0 && is_decided).then_some(new)
    }

    /// An input that fools one is tried on all, so that few tests are needed.
    fn try_rivals(
        &mut self,
        input: &GeneratedInput,
        rivals: &Rivals,
        live: &[usize],
    ) -> Vec<usize> {
        let mut fooled = Vec::new();
        for rival in self.climber.worker.rng.shuffled(live.iter().copied()) {
            if fooled.is_empty() && self.rival_steps > self.climber.worker.steps {
                break;
            }
            let (fails, steps) = rivals.fails(rival, input, self.climber.worker.generator);
            self.rival_steps += steps;
            fooled.extend(fails.then_some(rival));
        }
        fooled
    }
}

/// Those of its first case.
fn niches(candidate: &Candidate) -> Vec<(Niche, Hardness)> {
    let (puzzle, finding) = (&candidate.puzzles[0], &candidate.findings[0]);
    let size = puzzle.geometry().area().max(1).ilog2();
    let Some(Verdict::Solved(plan)) = finding.verdict.as_deref() else {
        return vec![(Niche::Answer(None, size), (0, finding.positions))];
    };
    let score = || {
        Game::after(puzzle, plan.moves())
            .and_then(|(mut game, record)| game.score(&record, false))
            .ok()
    };
    let best = puzzle
        .model
        .ranking
        .is_elaborate()
        .then(score)
        .flatten()
        .and_then(|it| it.lines.first().copied());
    let sign = if finding.is_solvable == Some(true) { 1 } else { -1 };
    let answer = Niche::Answer(Some(sign * magnitude(best.unwrap_or(plan.cost().into()))), size);
    let kind =
        |chosen: &Move| Niche::Move(chosen.action.0, chosen.args.iter().find_map(|it| it.as_dir()));
    let moves = plan.moves().iter().map(kind).sorted().dedup_with_count();
    let moves = moves.map(|(count, niche)| (niche, (count as u64, 0)));
    moves.chain([(answer, (plan.moves().len() as u64, finding.positions))]).collect()
}

/// It grows by two each time that a large number doubles.
fn magnitude(number: i128) -> i32 {
    let size = number.unsigned_abs();
    let own = if size < EXACT_ANSWERS {
        size as u32
    } else {
        EXACT_ANSWERS as u32 + size.saturating_mul(size).ilog2()
    };
    number.signum() as i32 * own as i32
}
