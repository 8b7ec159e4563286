use itertools::Itertools;

use crate::analysis::{PlanningTask, RelaxedReachability, Symbol, SymbolSet};
use crate::solve::modular::MAX_PRIME;

/// The cycles that cells go round.
pub struct Cycles {
    pub prime: u8,
    /// Each symbol's place on its cycle.
    places: Vec<u8>,
}

impl Cycles {
    pub fn new(planning: &PlanningTask, reachable: &RelaxedReachability) -> Option<Self> {
        let cycles = planning
            .live
            .iter()
            .filter_map(|symbol| planning.start.iter().position(|&own| own == symbol))
            .map(|index| reachable.at(index));
        let cycles = cycles.filter(|cycle| cycle.len() > 1).unique().collect_vec();
        let length = cycles.iter().map(|cycle| cycle.len()).all_equal_value().ok()?;
        let prime = u8::try_from(length).ok().filter(|&length| {
            length <= MAX_PRIME && (2..length).all(|divisor| length % divisor != 0)
        })?;
        let mut places = vec![0; planning.alphabet.len()];
        cycles.iter().tuple_combinations().all(|(a, b)| (*a & *b).is_empty()).then_some(())?;
        for cycle in cycles {
            let next = |symbol: &Symbol| {
                let mut writes = planning.stencils.iter().flat_map(|stencil| stencil.writes());
                writes
                    .find(|effect| effect.changed().contains(*symbol))
                    .map(|effect| effect.map.apply(*symbol))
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
