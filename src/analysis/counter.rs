use std::ops::RangeInclusive;

use smallvec::SmallVec;

/// The value of each `var`.
pub type Vars = SmallVec<[i64; 2]>;

/// What a move asks of one `var`, and does to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Counter {
    pub var: usize,
    /// The values that it may have before the move.
    pub allowed: RangeInclusive<i64>,
    pub update: Update,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Update {
    Add(i64),
    Set(i64),
}

impl Counter {
    /// The ranges of `var`s, and what is added to them, stay below this, so nothing overflows.
    pub const MAX: u64 = 1 << 30;

    /// Asks nothing and does nothing.
    pub fn idle(var: usize, range: &RangeInclusive<i64>) -> Self {
        Self { var, allowed: range.clone(), update: Update::Add(0) }
    }

    pub fn is_write(&self) -> bool {
        self.update != Update::Add(0)
    }

    #[inline]
    pub fn after(&self, before: i64) -> i64 {
        match self.update {
            Update::Add(amount) => before + amount,
            Update::Set(value) => value,
        }
    }

    /// Allows only the values that end within `range`, and returns whether there are any.
    pub fn confine(&mut self, range: &RangeInclusive<i64>) -> bool {
        if let Update::Add(amount) = self.update {
            let (low, high) = self.allowed.clone().into_inner();
            self.allowed = low.max(range.start() - amount)..=high.min(range.end() - amount);
        }
        !self.allowed.is_empty() && range.contains(&self.after(*self.allowed.start()))
    }
}
