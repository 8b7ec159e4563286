//! Candidates that differ a little from the current one.
//!
//! A *retreat* follows a change by listing all that play leads to from there, and takes the position that is
//! farthest from a win. One search thus weighs thousands of puzzles.

use crate::engine::{Game, Puzzle, Verdict};
use crate::generate::Obstacle;
use crate::generate::brush::Freedom;
use crate::generate::compose::Composition;

use super::appraisal::{Allowance, Candidate};
use super::climber::Climber;

/// How often a change is drawn again before the candidate is given up.
const TRIES: usize = 8;
/// One change in so many follows the hints of a broken condition, and one in so many makes some legal moves.
const REPAIR_ODDS: usize = 2;
const PLAY_ODDS: usize = 8;
/// One in so many gets in the way of the plan.
const OBSTRUCTION_ODDS: usize = 2;
/// Even where retreats are cheap, one neighbour in so many is plain, which keeps the cost of those up to date.
const PLAIN_ODDS: usize = 16;
/// A retreat, and the check of what it found, may take so many times the steps of solving.
const RETREAT_FACTOR: u64 = 4;

impl<'g> Climber<'g> {
    pub fn neighbour(&mut self, parent: &Candidate<'g>) -> Result<Candidate<'g>, Obstacle> {
        let cases = (0..parent.findings.len())
            .filter(|&it| parent.rank.gap == 0 || parent.findings[it].gap > 0);
        let case = self.worker.rng.shuffled(cases).first().copied().unwrap_or(0);
        let (before, retreats) = (self.worker.steps, self.is_time_to_retreat());
        let changed = (0..TRIES).find_map(|_| {
            let changed = self.change(parent, case, retreats)?;
            // A retreat from there would only find the parent again.
            (!(retreats && is_one_move(&parent.puzzles[case], changed.puzzles.get(case)?)))
                .then_some(changed)
        });
        let tried = changed.ok_or_else(Obstacle::default).and_then(|changed| {
            let allowance = self.effort.allowance(&changed, Some(parent), self.demands);
            match retreats {
                true => self.retreat(changed, parent, case, allowance),
                false => self.worker.appraise(changed, Some(parent), self.demands, allowance),
            }
        });
        self.retreats.note(retreats, self.worker.steps - before);
        tried
    }

    /// Its first case, with little room but for one odd plan.
    pub fn enclosure(&mut self, parent: &Candidate<'g>) -> Result<Candidate<'g>, Obstacle> {
        let (old, mut sketch) = (&parent.composition, parent.composition.sketch.clone());
        let allowance = self.effort.allowance(old, Some(parent), self.demands);
        self.worker.enclose(old, &mut sketch, 0, allowance.steps).ok_or_else(Obstacle::default)?;
        let enclosed = self.worker.repair(&sketch, self.style)?;
        self.worker.appraise(enclosed, Some(parent), self.demands, allowance)
    }

    /// Retreats get most of the candidates if they have worked on this climb and are cheap, and otherwise their share of the steps.
    fn is_time_to_retreat(&mut self) -> bool {
        let is_cheap = self.climb.has_retreated
            && self.retreats.are_cheap()
            && !self.worker.rng.one_in(PLAIN_ODDS);
        let is_shallow = self.effort.has_run_out && self.demands.most_moves.is_some();
        self.demands.needs_length
            && !is_shallow
            && !self.worker.generator.model.is_game()
            && (is_cheap || self.retreats.are_due())
    }

    fn change(
        &mut self,
        parent: &Candidate<'g>,
        case: usize,
        retreats: bool,
    ) -> Option<Composition<'g>> {
        let (old, worker, repairs) =
            (&parent.composition, &mut self.worker, &parent.findings[case].repairs);
        let mut sketch = old.sketch.clone();
        if !repairs.is_empty() && self.freedom == Freedom::All && worker.rng.one_in(REPAIR_ODDS) {
            worker.apply_repairs(repairs, old, &mut sketch, self.freedom);
        } else if !retreats && worker.rng.one_in(PLAY_ODDS) {
            worker.play_on(old, &mut sketch, case, self.freedom);
        }
        let is_unchanged = sketch == old.sketch;
        if let Some(Verdict::Solved(plan)) = parent.findings[case].verdict.as_deref()
            && is_unchanged
            && self.freedom == Freedom::All
            && worker.rng.one_in(OBSTRUCTION_ODDS)
        {
            worker.obstruct(old, &mut sketch, case, plan);
        }
        // Where one way is shut, another often needs opening.
        let least = i64::from(sketch == old.sketch);
        let strokes = if is_unchanged { worker.rng.skewed(least..=3) } else { 0 };
        (0..strokes)
            .for_each(|_| worker.mutate(old, &mut sketch, old.sheet_of(case), self.freedom));
        let new = match self.freedom {
            Freedom::All => worker.repair(&sketch, self.style).ok(),
            _ => worker.sound(&sketch, self.style),
        };
        // A goal is met most easily by doing away with the piece that it is about.
        let singular = |it: &Composition| {
            Some(it.puzzles.get(case)?.start.board.count(worker.generator.samples.singular))
        };
        new.filter(|new| new.text != old.text && singular(new) == singular(old))
    }

    fn retreat(
        &mut self,
        changed: Composition<'g>,
        parent: &Candidate,
        case: usize,
        allowance: Allowance,
    ) -> Result<Candidate<'g>, Obstacle> {
        let steps = RETREAT_FACTOR * allowance.steps;
        let (farthest, presumed) = self.farthest(changed, parent, case, steps)?;
        let new = self.worker.appraise(
            farthest,
            Some(parent),
            self.demands,
            Allowance { presumed, ..allowance },
        )?;
        // Nothing that is taken on trust is handed out as fitting.
        if presumed.is_some() && self.is_best(&new) && new.rank.gap == 0 {
            return self.worker.appraise(
                new.composition,
                Some(parent),
                self.demands,
                Allowance::of(steps),
            );
        }
        Ok(new)
    }

    /// The start that a retreat finds, with the fewest moves from there if they are all that matters.
    fn farthest(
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
        let Some((distance, is_taken)) =
            self.worker.retreat(&old, &mut sketch, case, least..=most, steps)
        else {
            // Where others could be weighed, so roomy a board is not worth solving.
            return if self.climb.has_retreated {
                Err(Obstacle::default())
            } else {
                Ok((old, None))
            };
        };
        self.climb.has_retreated |= distance > 0;
        // Annealing would never keep one that has lost a quarter of its length.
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
