//! Mends a sketch until the conditions that need no solving hold.

use crate::format::Sketch;
use crate::model::Layer;
use crate::sorting::Order as _;

use super::bounds::Role;
use super::brush::{Brush, Freedom};
use super::compose::{Composition, Style};
use super::fit::layer_of;
use super::violation::{Change, Repair};
use super::{Obstacle, Worker};

/// The steps that may go by without any progress, and the fewest tries in them.
const PATIENCE: u64 = 500_000;
const FEWEST_TRIES: usize = 8;
/// The steps for one repair, however well it goes.
const MOST_STEPS: u64 = 200_000_000;

impl<'g> Worker<'g> {
    pub fn compose(
        &mut self,
        sketch: &Sketch,
        style: Style<'g>,
    ) -> Result<Composition<'g>, Obstacle> {
        let composition = self.generator.compose(sketch, style, &mut self.rng);
        self.steps += composition.as_ref().map_or(PATIENCE / 100, Composition::steps);
        Ok(composition?)
    }

    /// A composition that breaks nothing, without any repair.
    pub fn sound(&mut self, sketch: &Sketch, style: Style<'g>) -> Option<Composition<'g>> {
        self.compose(sketch, style).ok().filter(|it| it.gap == 0)
    }

    pub fn repair(
        &mut self,
        sketch: &Sketch,
        style: Style<'g>,
    ) -> Result<Composition<'g>, Obstacle> {
        let mut best = self.compose(sketch, style)?;
        let (mut since, mut tries, end) =
            (self.steps, 0, self.steps + MOST_STEPS + 64 * best.steps());
        while best.gap > 0 {
            if self.steps - since > PATIENCE && tries >= FEWEST_TRIES
                || self.steps > end
                || self.generator.is_cancelled()
            {
                return Err(best.obstacle());
            }
            let mut sketch = best.sketch.clone();
            self.apply_repairs(&best.repairs, &best, &mut sketch, self.generator.freedom);
            tries += 1;
            if let Some(next) = self.compose(&sketch, style).ok().filter(|it| it.gap <= best.gap) {
                if next.gap < best.gap {
                    (since, tries) = (self.steps, 0);
                }
                best = next;
            }
        }
        Ok(best)
    }

    /// Grants some of the repairs, in part. Several may ask for the same thing, or for opposite things.
    pub fn apply_repairs(
        &mut self,
        repairs: &[Repair],
        old: &Composition,
        sketch: &mut Sketch,
        freedom: Freedom,
    ) {
        let roles = &self.generator.bounds.roles;
        let is_size = |it: &&Repair| matches!(&it.change, Change::Value { key, .. } if matches!(roles[key.0], Role::Size | Role::Cases));
        let is_idle = |it: &&Repair| {
            !matches!(it.change, Change::Value { .. })
                && old.sketch.sheets.iter().all(|it| it.grids.is_empty())
        };
        let keeps_sizes = self.rng.below(8) > 0;
        let mut chosen = self
            .rng
            .shuffled(repairs.iter().filter(|it| !(is_idle(it) || keeps_sizes && is_size(it))));
        if chosen.is_empty() || self.rng.one_in(8) {
            let sheet = self.rng.pick(repairs).map_or(0, |it| it.sheet);
            return self.mutate(old, sketch, sheet, freedom);
        }
        let is_whole = self.rng.one_in(2);
        if !is_whole {
            chosen.truncate(self.rng.skewed(1..=chosen.len() as i64) as usize);
        }
        // Cells that must lose what they hold are the best to be given something else.
        chosen.order_by(|it| matches!(it.change, Change::Cells { is_wanted: true, .. }));
        let mut cleared = Vec::new();
        for hint in chosen {
            self.grant_one(hint, old, sketch, is_whole, &mut cleared);
        }
    }

    fn grant_one(
        &mut self,
        hint: &Repair,
        old: &Composition,
        sketch: &mut Sketch,
        is_whole: bool,
        cleared: &mut Vec<usize>,
    ) {
        let Change::Cells { fit, is_wanted, amount } = &hint.change else {
            return self.generator.assign(hint, sketch);
        };
        let sheet = if sketch.sheets[hint.sheet].grids.is_empty() { 0 } else { hint.sheet };
        let grids = sketch.sheets[sheet].grids.iter_mut().zip(&old.legends[sheet]);
        let grids = self.rng.shuffled(grids.filter(|it| !matches!(it.0.layer, Layer::Named(_))));
        let Some((grid, legend)) = grids.into_iter().next() else { return };
        self.steps += 20 * grid.squares.len() as u64;
        cleared.retain(|&index| index < grid.squares.len());
        let amount = if is_whole { *amount } else { self.rng.skewed(1..=*amount as i64) as usize };
        let mut brush = Brush::new(self.generator, grid, legend, Freedom::All, &mut self.rng);
        let changed =
            brush.apply_repairs(fit, *is_wanted, amount, if *is_wanted { cleared } else { &[] });
        if *is_wanted {
            cleared.retain(|it| !changed.contains(it))
        } else {
            cleared.extend(changed)
        }
    }
}

impl super::Generator<'_> {
    /// Grants a repair for one value or one cell.
    pub(super) fn assign(&self, Repair { sheet, change }: &Repair, sketch: &mut Sketch) {
        let sheet = &mut sketch.sheets[*sheet];
        match *change {
            Change::Value { ref key, to: Some(ref to) } => {
                drop(sheet.values.insert(key.clone(), to.clone()))
            }
            Change::Value { ref key, to: None } => drop(sheet.values.remove(key)),
            Change::Member { index, family, value } => {
                let grid =
                    sheet.grids.iter_mut().find(|it| it.layer == layer_of(family, self.model));
                grid.into_iter()
                    .for_each(|it| it.squares[index] = it.squares[index].with(family, value));
            }
            Change::Cells { .. } => {}
        }
    }
}
