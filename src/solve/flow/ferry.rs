//! `ferry`: the puzzles that `flow` declines for their odd cycles.
//!
//! A move on a *seam* makes two tokens or removes two. Spare tokens, or holes, are carried to the
//! seams in pairs until the numbers are right, and a flow does the rest. The plan is not cheapest.

use crate::analysis::{GroundOperator, PlanningTask};
use crate::solve::solver::{NoAnswer, Outcome};
use crate::solve::{Attempt, Task};

use super::exchanges::{Exchanges, Link};
use super::transport::Network;

struct Ferry {
    exchanges: Exchanges,
    network: Network,
    /// A seam that ends at each cell, if any does.
    seams: Vec<Option<Link>>,
    plan: Vec<GroundOperator>,
}

/// The units of work that it leaves to the others first, if a cheaper plan from them would be welcome.
const DEFERRAL: usize = 35;

pub async fn solve(task: &Task<'_>) -> Outcome {
    let planning = task.plan_stencils()?;
    if !task.options.any_plan && !task.wants_cheapest() {
        task.defer(DEFERRAL).await;
    }
    let mut ferry = Ferry::new(planning)?;
    while let supply = ferry.exchanges.supply()
        && let Some((cell, surplus)) = ferry.network.imbalance(&supply)
    {
        task.begin()?;
        task.meter.spend(16 * supply.len())?;
        task.reserve_plan(ferry.plan.len())?;
        task.note(1);
        let spare = ferry.nearest(cell, |cell| supply[cell] == surplus.signum());
        let seam = spare.and_then(|spare| {
            ferry.seams[ferry.nearest(spare, |cell| ferry.seams[cell].is_some())?]
        });
        let Some(seam) = seam.filter(|_| surplus % 2 == 0) else {
            let place = planning.geometry.cell(cell);
            return Ok(Attempt::Impossible(format!(
                "no moves give the part of the board around {place} the number of tokens that it needs"
            )));
        };
        ferry.cross(seam, surplus > 0);
    }
    let Ferry { exchanges, mut network, mut plan, .. } = ferry;
    task.begin()?;
    let length = network.route(&exchanges.supply(), &task.meter)?;
    let _plan = task.reserve_plan(plan.len() + length as usize)?;
    plan.extend(super::moves(network, exchanges, &task.meter));
    Ok(Attempt::plan(planning, plan, false))
}

impl Ferry {
    fn new(planning: &PlanningTask) -> Result<Self, NoAnswer> {
        let exchanges = Exchanges::find(planning)?;
        if exchanges.seams.is_empty() {
            return Err(
                "the cells can be given two colours that every move joins, so `flow` does better"
                    .into(),
            );
        }
        let mut seams = vec![None; planning.start.len()];
        for &seam in &exchanges.seams {
            seam.ends.into_iter().for_each(|end| seams[end] = Some(seam));
        }
        let network = super::network(planning, &exchanges)?;
        Ok(Self { exchanges, network, seams, plan: Vec::new() })
    }

    fn nearest(&self, start: usize, is_end: impl Fn(usize) -> bool) -> Option<usize> {
        Some(self.network.path(start, is_end)?.last().map_or(start, |step| step.to))
    }

    /// Brings a token, or a hole, to each end of a seam, and makes its move.
    fn cross(&mut self, seam: Link, token: bool) {
        for (end, other) in [(seam.ends[0], seam.ends[1]), (seam.ends[1], seam.ends[0])] {
            let is_source = |cell| cell != other && self.exchanges.tokens[cell] == token;
            let path = self.network.path(end, is_source).unwrap_or_default();
            // If the other end is on the way and served, what it holds goes on and is replaced.
            let is_served = self.exchanges.tokens[other] == token;
            for leg in path.split_inclusive(|step| is_served && step.to == other) {
                leg.iter().rev().for_each(|step| self.make(self.exchanges.links[step.edge]));
            }
        }
        self.make(seam);
    }

    fn make(&mut self, Link { ends, moves }: Link) {
        let tokens = &mut self.exchanges.tokens;
        self.plan.push(moves[usize::from(!tokens[ends[0]])]);
        ends.into_iter().for_each(|end| tokens[end] ^= true);
    }
}
