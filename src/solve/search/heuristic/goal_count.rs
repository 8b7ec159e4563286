//! A bound from how much is wrong, and the most that one move can put right.

use crate::analysis::{LinearConstraint, PlanningTask, Region, Stencil};
use crate::solve::search::goal_counters::GoalCounters;

const ANY: u64 = u64::MAX;

pub struct GoalCount {
    /// The most faults that one move mends, and the most by which one changes each constraint. Through a
    /// loose stencil, or where there is nothing to mend, that is `ANY`.
    faults: u64,
    constraints: Vec<u64>,
}

impl GoalCount {
    pub fn new(planning: &PlanningTask) -> Self {
        let most = |reach: &dyn Fn(&Stencil) -> u64| {
            let each = planning.stencils.iter().map(|it| (reach(it), it.is_loose));
            each.map(|(reach, is_loose)| if is_loose && reach > 0 { ANY } else { reach })
                .fold(1, u64::max)
        };
        let offenders = planning.goal.forbidden.symbols();
        let mended = |stencil: &Stencil| {
            stencil.writes().filter(|effect| !(effect.changed() & offenders).is_empty()).count()
                as u64
        };
        let change = |constraint: &LinearConstraint, stencil: &Stencil| {
            constraint
                .terms
                .iter()
                .map(|(weight, region)| weight.unsigned_abs() * swing(stencil, region))
                .sum()
        };
        let constraints = planning
            .goal
            .constraints
            .iter()
            .map(|constraint| most(&|stencil| change(constraint, stencil)));
        Self {
            faults: if offenders.is_empty() { ANY } else { most(&mended) },
            constraints: constraints.collect(),
        }
    }

    pub fn is_blind(&self) -> bool {
        self.constraints.iter().chain([&self.faults]).all(|&most| most == ANY)
    }

    #[inline]
    pub fn fewest_moves(&self, goal: &GoalCounters) -> u64 {
        let gaps = goal.gaps().zip(&self.constraints).chain([(goal.faults as u64, &self.faults)]);
        gaps.map(|(gap, &most)| if most == ANY { 0 } else { gap.div_ceil(most) }).fold(0, u64::max)
    }
}

/// The most by which a stencil changes the size of a region.
fn swing(stencil: &Stencil, region: &Region) -> u64 {
    let writes = || {
        stencil.writes().count() * usize::from(!(stencil.involved() & region.symbols()).is_empty())
    };
    let Some(members) = region.whole_symbols() else { return writes() as u64 };
    let gain = stencil.gain(members);
    gain.start().unsigned_abs().max(gain.end().unsigned_abs())
}
