use std::ops::RangeInclusive;

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng as _, SeedableRng};

/// Random choices. They use whole numbers of 64 bits only, so a seed gives the same ones on every machine.
pub struct Rng(ChaCha8Rng);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Dice whose throws do not depend on how much these are used from now on.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.next_u64())
    }

    /// It is 0 if there is no such number.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// It is the start of a range that is empty.
    pub fn within(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (low, high) = (*range.start(), *range.end().max(range.start()));
        let count = u128::from(high.abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(self.0.next_u64()) * count) >> 64) as i64)
    }

    /// Each order of magnitude above the start is as likely as any other.
    pub fn skewed(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (low, high) = (*range.start(), *range.end().max(range.start()));
        let bits = self.below((u64::BITS - high.abs_diff(low).leading_zeros()) as usize + 1);
        let most = ((1u128 << bits) - 1) as u64;
        self.within(low..=low.saturating_add_unsigned(most).min(high))
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
        items
    }
}
