//! From models to a verdict.

use crate::solve::Attempt;

use super::Halt;
use super::search::Problem;

/// Where any plan will do, making it cheaper gets so many times the steps that finding it took, within these bounds.
/// It gets the least where the answer does not even show the plan.
const POLISH_PER_STEP: u64 = 10;
const LEAST_POLISH: u64 = 100_000;
const MOST_POLISH: u64 = 20_000_000;

impl Problem<'_> {
    pub async fn attempt(&mut self) -> Result<Attempt, Halt> {
        let task = self.task;
        let mut search = self.search(&[])?;
        if !search.is_satisfiable().await? {
            drop(search);
            return self.refutation().await;
        }
        if task.is_ranked() || task.wants_cheapest() {
            search.optimize().await?;
            let plan = search.plan()?;
            drop(search);
            self.confirm().await?;
            return Ok(if task.is_ranked() {
                Attempt::Best(plan)
            } else {
                Attempt::Cheapest(plan)
            });
        }
        let mut plan = search.plan()?;
        let earned = if task.puzzle.model.output.is_only_board() {
            0
        } else {
            POLISH_PER_STEP * task.steps()
        };
        let steps = earned.clamp(LEAST_POLISH, MOST_POLISH);
        // With a plan in hand there is no reason to let the others go on.
        task.extend_turn(u64::MAX);
        let is_cheapest = !task.options.any_plan && search.polish(&mut plan, steps).await;
        drop(search);
        self.end_turn_at(task.meter.own_steps() + steps);
        let is_proved = is_cheapest && self.confirm().await.is_ok();
        Ok(if is_proved { Attempt::Cheapest(plan) } else { Attempt::Found(plan) })
    }

    /// What it means that there is no model. That is a proof only if every plan has one, and if the
    /// encoder has put junk in place of no value that the engine would have failed to work out.
    pub async fn refutation(&mut self) -> Result<Attempt, Halt> {
        // A mistake in the spec must not pass for a proof. The replay reports it.
        if let Some(plan) = self.faulty_plan().await? {
            return Ok(Attempt::Found(plan));
        }
        self.confirm().await?;
        Ok(Attempt::Impossible(self.unsat_core()))
    }
}
