//! The moves of a board that fits one dense word, as tests and changes of that word.

use itertools::Itertools;

use crate::analysis::Compiled;
use crate::meter::{Exhausted, Meter};
use crate::model::Model;

use super::codec::Codec;

/// With more masks than this, finding moves from the pieces is quicker.
const MAX_MASKS: usize = 400;

pub struct Masks(Vec<Group>);

/// Up to 64 masks, each a bit in its sets.
struct Group {
    /// For each byte of a key that they test: its shift, and for each value the masks that allow it.
    allowing: Vec<(u32, [u64; 256])>,
    all: u64,
    flipped: [u64; 64],
}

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
        let all = all.into_iter().unique().collect_vec();
        (all.len() <= MAX_MASKS).then(|| Self(all.chunks(64).map(Group::new).collect()))
    }

    /// Appends the successors of each key.
    pub fn spread(
        &self,
        keys: &[u64],
        successors: &mut Vec<u64>,
        meter: &Meter,
    ) -> Result<(), Exhausted> {
        for group in &self.0 {
            for &key in keys {
                let allowing = group
                    .allowing
                    .iter()
                    .map(|(shift, sets)| sets[usize::from((key >> shift) as u8)]);
                let mut matching = allowing.fold(group.all, |all, set| all & set);
                successors.extend((0..matching.count_ones()).map(|_| {
                    let first = matching.trailing_zeros() as usize;
                    matching &= matching - 1;
                    key ^ group.flipped[first % 64]
                }));
            }
        }
        meter.spend(8 * keys.len() * self.0.len())
    }
}

impl Group {
    fn new(masks: &[Mask]) -> Self {
        let allowing = |shift: u32| {
            let allows = |mask: &Mask, byte: u8| {
                byte & (mask.tested >> shift) as u8 == (mask.wanted >> shift) as u8
            };
            let set = |byte| {
                masks
                    .iter()
                    .rev()
                    .fold(0, |set, mask| set << 1 | u64::from(allows(mask, byte as u8)))
            };
            (shift, std::array::from_fn(set))
        };
        let is_tested = |shift: &u32| masks.iter().any(|mask| (mask.tested >> shift) as u8 != 0);
        Self {
            allowing: (0..64).step_by(8).filter(is_tested).map(allowing).collect(),
            all: u64::MAX >> (64 - masks.len()),
            flipped: std::array::from_fn(|place| masks.get(place).map_or(0, |mask| mask.flipped)),
        }
    }
}
