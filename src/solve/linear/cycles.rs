use itertools::Itertools;

use crate::analysis::{Compiled, Possible, Symbol, SymbolSet};
use crate::solve::modular::MAX_PRIME;

/// The cycles that cells go round.
pub struct Cycles {
    pub prime: u8,
    /// Each symbol's place on its cycle.
    places: Vec<u8>,
}

impl Cycles {
    pub fn new(compiled: &Compiled, possible: &Possible) -> Option<Self> {
        let cycles = compiled
            .live
            .iter()
            .filter_map(|symbol| compiled.start.iter().position(|&own| own == symbol))
            .map(|index| possible.at(index));
        let cycles = cycles.filter(|cycle| cycle.len() > 1).unique().collect_vec();
        let length = cycles.iter().map(|cycle| cycle.len()).all_equal_value().ok()?;
        let prime = u8::try_from(length).ok().filter(|&length| {
            length <= MAX_PRIME && (2..length).all(|divisor| length % divisor != 0)
        })?;
        let mut places = vec![0; compiled.alphabet.len()];
        cycles.iter().tuple_combinations().all(|(a, b)| (*a & *b).is_empty()).then_some(())?;
        for cycle in cycles {
            let next = |symbol: &Symbol| {
                let mut writes = compiled.stencils.iter().flat_map(|stencil| stencil.writes());
                writes
                    .find(|touch| touch.changed().contains(*symbol))
                    .map(|touch| touch.map.apply(*symbol))
            };
            let round = std::iter::successors(cycle.first(), next).take(length + 1).collect_vec();
            (round.len() > length
                && round[0] == round[length]
                && round.iter().copied().collect::<SymbolSet>() == cycle)
                .then_some(())?;
            round
                .into_iter()
                .zip(0..prime)
                .for_each(|(symbol, place)| places[usize::from(symbol)] = place);
        }
        Some(Self { prime, places })
    }

    pub fn distance(&self, from: Symbol, to: Symbol) -> u8 {
        (self.places[usize::from(to)] + self.prime - self.places[usize::from(from)]) % self.prime
    }
}
