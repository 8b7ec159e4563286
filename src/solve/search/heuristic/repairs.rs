//! A bound from how much is wrong, and the most that one move can put right.

use crate::analysis::{Compiled, Region, Stencil, Tally};
use crate::solve::search::scorecard::Scorecard;

const ANY: u64 = u64::MAX;

pub struct Repairs {
    /// The most faults that one move mends, and the most by which one changes each tally. Through a
    /// loose stencil, or where there is nothing to mend, that is `ANY`.
    faults: u64,
    tallies: Vec<u64>,
}

impl Repairs {
    pub fn new(compiled: &Compiled) -> Self {
        let most = |reach: &dyn Fn(&Stencil) -> u64| {
            let each = compiled.stencils.iter().map(|it| (reach(it), it.is_loose));
            each.map(|(reach, is_loose)| if is_loose && reach > 0 { ANY } else { reach })
                .fold(1, u64::max)
        };
        let offenders = compiled.goal.forbidden.symbols();
        let mended = |stencil: &Stencil| {
            stencil.writes().filter(|touch| !(touch.changed() & offenders).is_empty()).count()
                as u64
        };
        let change = |tally: &Tally, stencil: &Stencil| {
            tally
                .terms
                .iter()
                .map(|(weight, region)| weight.unsigned_abs() * swing(stencil, region))
                .sum()
        };
        let tallies =
            compiled.goal.tallies.iter().map(|tally| most(&|stencil| change(tally, stencil)));
        Self {
            faults: if offenders.is_empty() { ANY } else { most(&mended) },
            tallies: tallies.collect(),
        }
    }

    pub fn is_blind(&self) -> bool {
        self.tallies.iter().chain([&self.faults]).all(|&most| most == ANY)
    }

    #[inline]
    pub fn fewest_moves(&self, goal: &Scorecard) -> u64 {
        let gaps = goal.gaps().zip(&self.tallies).chain([(goal.faults as u64, &self.faults)]);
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
