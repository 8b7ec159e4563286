//! The moves of a board that fits one dense word, as tests and changes of that word.

use itertools::Itertools;

use crate::analysis::Compiled;
use crate::meter::{Exhausted, Meter};
use crate::model::Model;

use super::codec::Codec;

/// With more masks than this, finding moves from the pieces is quicker.
const MAX_MASKS: usize = 400;

pub struct Masks(Vec<Mask>);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Mask {
    tested: u64,
    wanted: u64,
    flipped: u64,
}

impl Masks {
    pub fn new(compiled: &Compiled, codec: &Codec) -> Option<Self> {
        let Model { nevers, vars, .. } = &*compiled.puzzle.model;
        if codec.words > 1 || !codec.listed.is_empty() || !nevers.is_empty() || !vars.is_empty() {
            return None;
        }
        let (possible, mut all) = (compiled.possible(), Vec::new());
        for placement in compiled.placements(possible) {
            let mut masks = vec![Mask::default()];
            for touch in compiled.grounded(placement, possible) {
                let index = touch.index as u32;
                let flip =
                    |symbol| codec.bits(index, symbol) ^ codec.bits(index, touch.map.apply(symbol));
                masks = match touch.before.iter().map(flip).all_equal_value() {
                    Ok(flip) if !touch.is_test => masks
                        .into_iter()
                        .map(|mask| Mask { flipped: mask.flipped | flip, ..mask })
                        .collect(),
                    _ => {
                        let case = |(mask, symbol): (Mask, _)| Mask {
                            tested: mask.tested | codec.field(index).mask(),
                            wanted: mask.wanted | codec.bits(index, symbol),
                            flipped: mask.flipped | flip(symbol),
                        };
                        masks.into_iter().cartesian_product(touch.before.iter()).map(case).collect()
                    }
                };
                (all.len() + masks.len() <= 2 * MAX_MASKS).then_some(())?;
            }
            all.extend(masks);
        }
        Some(Self(all.into_iter().unique().collect())).filter(|masks| masks.0.len() <= MAX_MASKS)
    }

    /// Appends the successors of each key. Every mask is written, and kept only if it matches, so
    /// there is no branch to mispredict.
    pub fn spread(
        &self,
        keys: &[u64],
        successors: &mut Vec<u64>,
        meter: &Meter,
    ) -> Result<(), Exhausted> {
        let mut found = [0; MAX_MASKS.next_power_of_two()];
        for &key in keys {
            let mut count = 0;
            for mask in &self.0 {
                found[count % MAX_MASKS.next_power_of_two()] = key ^ mask.flipped;
                count += usize::from(key & mask.tested == mask.wanted);
            }
            successors.extend_from_slice(&found[..count]);
        }
        meter.spend(keys.len() * self.0.len() / 4)
    }
}
