//! The moves of a board that fits a few dense words, as tests and changes of those words.

use std::iter::zip;

use itertools::Itertools;

use crate::analysis::PlanningTask;
use crate::meter::{Exhausted, Meter};
use crate::model::Model;

use super::codec::Codec;

/// With more masks than this for each word, finding moves from the pieces is quicker.
const MAX_MASKS: usize = 400;
const MAX_WORDS: usize = 3;

type Bits = [u64; MAX_WORDS];

pub struct Masks {
    words: usize,
    groups: Vec<Group>,
}

/// Up to 64 masks, each a bit in its sets.
struct Group {
    /// For each byte of a key that they test: its first bit, and for each value the masks that allow it.
    allowing: Vec<(usize, [u64; 256])>,
    all: u64,
    flipped: [Bits; 64],
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Mask {
    tested: Bits,
    wanted: Bits,
    flipped: Bits,
}

impl Masks {
    pub fn new(planning: &PlanningTask, codec: &Codec) -> Option<Self> {
        let (Model { nevers, vars, .. }, words) = (&*planning.puzzle.model, codec.words);
        if words > MAX_WORDS || !codec.listed.is_empty() || !nevers.is_empty() || !vars.is_empty() {
            return None;
        }
        let (reachable, most, mut all) = (planning.reachable(), MAX_MASKS * words, Vec::new());
        for operator in planning.operators(reachable) {
            let mut masks = vec![Mask::default()];
            for effect in planning.grounded(operator, reachable) {
                let index = effect.index as u32;
                let field = codec.field(index);
                let word = field.word as usize;
                let flip = |symbol| {
                    codec.bits(index, symbol) ^ codec.bits(index, effect.map.apply(symbol))
                };
                match effect.before.iter().map(flip).all_equal_value() {
                    Ok(flip) if !effect.is_test => {
                        masks.iter_mut().for_each(|it| it.flipped[word] |= flip)
                    }
                    _ => {
                        let case = |(mut mask, symbol): (Mask, _)| {
                            mask.tested[word] |= field.mask();
                            mask.wanted[word] |= codec.bits(index, symbol);
                            mask.flipped[word] |= flip(symbol);
                            mask
                        };
                        masks = masks
                            .into_iter()
                            .cartesian_product(effect.before.iter())
                            .map(case)
                            .collect();
                    }
                }
                (all.len() + masks.len() <= 2 * most).then_some(())?;
            }
            all.extend(masks);
        }
        let all = all.into_iter().unique().collect_vec();
        (all.len() <= most)
            .then(|| Self { words, groups: all.chunks(64).map(Group::new).collect() })
    }

    /// Appends the successors of each key.
    pub fn spread(
        &self,
        keys: &[u64],
        successors: &mut Vec<u64>,
        meter: &Meter,
    ) -> Result<(), Exhausted> {
        for group in &self.groups {
            match self.words {
                1 => group.spread::<1>(keys, successors),
                2 => group.spread::<2>(keys, successors),
                _ => group.spread::<MAX_WORDS>(keys, successors),
            }
        }
        meter.spend(8 * keys.len() * self.groups.len())
    }
}

impl Group {
    fn new(masks: &[Mask]) -> Self {
        let all = u64::MAX >> (64 - masks.len());
        let having = |bits: fn(&Mask) -> &Bits, bit: usize| {
            masks.iter().rev().fold(0, |set, it| set << 1 | bits(it)[bit / 64] >> (bit % 64) & 1)
        };
        let allowing = |first: usize| {
            let mut sets = [all; 256];
            for bit in 0..8 {
                let [tested, wanted] =
                    [having(|it| &it.tested, first + bit), having(|it| &it.wanted, first + bit)];
                let (off, on) = sets.split_at_mut(1 << bit);
                zip(off, on).for_each(|(off, on)| {
                    (*off, *on) = (*off & !wanted, *off & (wanted | !tested))
                });
            }
            (first, sets)
        };
        let is_tested =
            |bit: &usize| masks.iter().any(|it| (it.tested[bit / 64] >> (bit % 64)) as u8 != 0);
        Self {
            allowing: (0..64 * MAX_WORDS).step_by(8).filter(is_tested).map(allowing).collect(),
            all,
            flipped: std::array::from_fn(|place| {
                masks.get(place).map_or_else(Bits::default, |it| it.flipped)
            }),
        }
    }

    fn spread<const WORDS: usize>(&self, keys: &[u64], successors: &mut Vec<u64>) {
        for key in keys.as_chunks::<WORDS>().0 {
            let byte = |bit: usize| (key[bit / 64 % WORDS] >> (bit % 64)) as u8;
            let allowing = self.allowing.iter().map(|(bit, sets)| sets[usize::from(byte(*bit))]);
            let mut matching = allowing.fold(self.all, |all, set| all & set);
            successors.extend((0..matching.count_ones()).flat_map(|_| {
                let flipped = &self.flipped[matching.trailing_zeros() as usize % 64];
                matching &= matching - 1;
                std::array::from_fn::<_, WORDS, _>(|word| key[word] ^ flipped[word])
            }));
        }
    }
}
