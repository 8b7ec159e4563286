//! From models to a verdict.

use crate::solve::Attempt;

use super::Halt;
use super::search::Problem;

/// The steps for making a plan cheaper where any will do, and where the answer does not even show it.
const POLISH: u64 = 20_000_000;
const GLOSS: u64 = 100_000;

impl Problem<'_> {
    pub fn attempt(&mut self) -> Result<Attempt, Halt> {
        let task = self.task;
        let mut search = self.search(&[])?;
        if !search.formula.solve(&[])? {
            drop(search);
            return self.refutation();
        }
        if task.is_ranked() || task.wants_cheapest() {
            search.optimize()?;
            let plan = search.plan()?;
            drop(search);
            self.confirm()?;
            return Ok(if task.is_ranked() {
                Attempt::Best(plan)
            } else {
                Attempt::Cheapest(plan)
            });
        }
        let mut plan = search.plan()?;
        let steps = if task.puzzle.model.output.is_only_board() { GLOSS } else { POLISH };
        let is_cheapest = !task.options.any_plan && search.polish(&mut plan, steps);
        drop(search);
        self.end_turn_at(task.meter.own_steps() + steps);
        let is_proved = is_cheapest && self.confirm().is_ok();
        Ok(if is_proved { Attempt::Cheapest(plan) } else { Attempt::Found(plan) })
    }

    /// What it means that there is no model. That is a proof only if every plan has one, and if the
    /// encoder has put junk in place of no value that the engine would have failed to work out.
    pub fn refutation(&mut self) -> Result<Attempt, Halt> {
        // A mistake in the spec must not pass for a proof. The replay reports it.
        if let Some(plan) = self.faulty_plan()? {
            return Ok(Attempt::Found(plan));
        }
        self.confirm()?;
        Ok(Attempt::Impossible(self.clash()))
    }
}
