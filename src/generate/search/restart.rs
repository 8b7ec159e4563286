//! Candidates that owe nothing to the earlier ones, but for the cases that are worth keeping.

use itertools::Itertools;

use crate::format::{Sheet, Sketch};
use crate::generate::Obstacle;
use crate::generate::brush::Freedom;
use crate::generate::compose::{Composition, Scale, Shape};

use super::appraisal::{Candidate, Finding};
use super::climber::Climber;
use super::effort::SolvingEffort;

/// Sizes that are free grow by one after so many fruitless starts.
const STARTS_PER_GROWTH: usize = 8;
/// One start in so many imitates another sample than the first.
const OTHER_SAMPLE_ODDS: usize = 3;
/// One start in so many makes the less promising choice, so that no kind of input is out of reach.
const EXCEPTION_ODDS: usize = 4;

impl<'g> Climber<'g> {
    /// If plans `may_grow`, a case of the parent is kept although its plan does not fit yet.
    pub fn restart(
        &mut self,
        parent: Option<&Candidate>,
        may_grow: bool,
    ) -> Result<Candidate<'g>, Obstacle> {
        self.choose_style();
        self.starts += 1;
        if self.worker.generator.is_planted()
            && let Some(planted) = self.worker.set(self.style)?
        {
            return self.worker.appraise(planted, None, self.demands, SolvingEffort::UTMOST);
        }
        let kept = parent
            .and_then(|it| good_cases(it, may_grow))
            .filter(|_| self.style.scale != Scale::Same);
        let parent = parent.filter(|_| kept.is_some());
        let composition = self.deal(&kept.unwrap_or_default())?;
        let allowance = self.effort.allowance(&composition, None, self.demands);
        self.worker.appraise(composition, parent, self.demands, allowance)
    }

    fn choose_style(&mut self) {
        let (generator, rng) = (self.worker.generator, &mut self.worker.rng);
        let sketches = &generator.samples.sketches;
        let is_free = self.freedom == Freedom::All && (self.starts > 0 || self.order.is_varied);
        // Once plans are found, longer ones are likeliest on boards like the most typical one.
        let is_lengthening =
            self.demands.needs_length && self.best.as_ref().is_some_and(|it| it.length().is_some());
        let is_other = is_free && !is_lengthening && rng.one_in(OTHER_SAMPLE_ODDS);
        self.style.sample = if is_other { rng.pick(sketches) } else { sketches.first() };
        self.style.is_varied =
            is_free && !generator.is_planted() && rng.one_in(EXCEPTION_ODDS) == is_lengthening;
        let may_wind = self.demands.needs_length && is_free && self.starts % 2 == 1;
        self.style.shape =
            self.order.shape.or_else(|| rng.pick(&Shape::WINDING).copied().filter(|_| may_wind));
        let growth = rng.skewed(0..=(self.starts / STARTS_PER_GROWTH) as i64);
        self.style.scale = match self.order.scale {
            Scale::Usual { .. } if !self.order.is_hardest || self.best.is_none() => {
                Scale::Usual { growth }
            }
            Scale::Small { most } => Scale::Small { most: most + growth },
            // The sizes that are read first may leave no room for the rest.
            Scale::Full if self.best.is_none() && self.starts > STARTS_PER_GROWTH => {
                Scale::Small { most: rng.skewed(0..=self.starts as i64) }
            }
            scale => scale,
        };
    }

    fn deal(&mut self, kept: &Sketch) -> Result<Composition<'g>, Obstacle> {
        let composition = self.worker.repair(kept, self.style)?;
        if self.style.scale == Scale::Same {
            // A puzzle that is known to be good may be the only way to others, and the hardest is no easier.
            let is_kept = match self.starts {
                1 => self.order.is_hardest,
                _ => self.demands.needs_solving() && self.worker.rng.one_in(EXCEPTION_ODDS),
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
            if is_new
                && self.order.is_solvable.unwrap_or_else(|| !self.worker.rng.one_in(EXCEPTION_ODDS))
            {
                self.worker.plant_targets(&composition, &mut sketch, case);
            }
        }
        let planted =
            (sketch != composition.sketch).then(|| self.worker.sound(&sketch, self.style));
        Ok(planted.flatten().unwrap_or(composition))
    }
}

/// Its sketch with the other cases left blank, if it has both kinds.
fn good_cases(parent: &Candidate, may_grow: bool) -> Option<Sketch> {
    let is_bad = |it: &Finding| it.gap > 0 && !(may_grow && it.plan.is_some());
    let bad = parent.findings.iter().positions(is_bad).collect_vec();
    let mut sketch = parent.composition.sketch.clone();
    bad.iter()
        .for_each(|&case| sketch.sheets[parent.composition.sheet_of(case)] = Sheet::default());
    (1..parent.findings.len()).contains(&bad.len()).then_some(sketch)
}
