//! A bound from how much is wrong, and the most that one move can put right.

use crate::analysis::{Compiled, Region, Stencil, Tally};
use crate::solve::search::scorecard::Scorecard;

pub struct Repairs {
    /// The most faults that one move mends, and the most by which one changes each tally.
    faults: u64,
    tallies: Vec<u64>,
}

impl Repairs {
    pub fn new(compiled: &Compiled) -> Self {
        let most =
            |reach: &dyn Fn(&Stencil) -> u64| compiled.stencils.iter().map(reach).fold(1, u64::max);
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
        Self { faults: most(&mended), tallies: tallies.collect() }
    }

    #[inline]
    pub fn fewest_moves(&self, goal: &Scorecard) -> u64 {
        let by_tallies = goal.gaps().zip(&self.tallies).map(|(gap, step)| gap.div_ceil(*step));
        by_tallies.fold((goal.faults as u64).div_ceil(self.faults), u64::max)
    }
}

/// The most by which a stencil changes the size of a region.
fn swing(stencil: &Stencil, region: &Region) -> u64 {
    let Some(members) = region.whole_symbols() else { return stencil.writes().count() as u64 };
    let gain = stencil.gain(members);
    gain.start().unsigned_abs().max(gain.end().unsigned_abs())
}
