//! How large the numbers of a new input are.

use crate::generate::Rng;

use super::lookahead::Interval;
use crate::generate::bounds::{End, Role, Variable};

/// With nothing to go by, a size is this, and any other number is at most twice that.
const SMALL: i64 = 4;
/// The most cases in a small input.
const FEW_CASES: i64 = 3;
/// The most in a full one that states no bound.
const SEVERAL_CASES: i64 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// As in the sample, of which each grid is copied.
    Same,
    /// One case, whose sizes are so much above the sample's.
    Usual { growth: i64 },
    /// Sizes at most so far above the least.
    Small { most: i64 },
    /// One case, with sizes at most so far above the least.
    Modest { most: i64 },
    /// Every number at its least.
    Least,
    /// One case, with each size at its bound, or at `most` if that is less.
    Largest { most: i64 },
    /// Up to the stated bounds, and often at them.
    Full,
    /// With this number of the input at one end of its range, and the other sizes at most `most`.
    Extreme { variable: Variable, end: End, most: i64 },
}

impl Scale {
    /// `seen` is the number in the sample.
    pub fn choose(self, role: Role, interval: &Interval, seen: Option<i64>, rng: &mut Rng) -> i64 {
        let (low, high) = (*interval.range.start(), *interval.range.end());
        let near = |most: i64| low..=high.min(low.saturating_add(most));
        let value = match (role, self) {
            (Role::Cases, Self::Small { most }) => rng.skewed(near(most.min(FEW_CASES - 1))),
            (Role::Cases, Self::Full) if interval.is_bounded => match rng.below(6) {
                0..3 => low,
                3 => high,
                _ => rng.skewed(low..=high),
            },
            (Role::Cases, Self::Same) => seen.unwrap_or(low),
            (Role::Cases, _) | (_, Self::Least) => low,
            (Role::Size, Self::Modest { most }) => {
                rng.within(near(most)).min(rng.within(near(most))).max(rng.within(near(SMALL)))
            }

            (Role::Parameter, Self::Largest { .. }) if interval.is_bounded && rng.one_in(2) => high,
            (Role::Parameter, Self::Modest { .. }) if interval.is_bounded => rng.skewed(low..=high),
            (Role::Size, Self::Small { most }) => rng.within(near(most)),
            (Role::Size, Self::Extreme { end: End::Low, .. }) if interval.is_bounded => {
                rng.within(near(SMALL))
            }
            (Role::Size, Self::Full)
                if interval.is_bounded && !interval.is_shared && rng.one_in(2) =>
            {
                // Under a bound on the area, a first side that is always long would leave only strips.
                if rng.one_in(2) { rng.within(low..=high) } else { rng.skewed(low..=high) }
            }
            (Role::Size, Self::Largest { most } | Self::Extreme { most, .. })
                if interval.is_bounded =>
            {
                high.min(most)
            }
            (Role::Size, Self::Full) if interval.is_bounded => high,
            (Role::Size, Self::Usual { growth }) => seen.unwrap_or(SMALL) + growth,
            (Role::Size, _) => seen.unwrap_or(SMALL),
            (Role::Parameter, Self::Same | Self::Usual { growth: 0 }) if let Some(seen) = seen => {
                seen
            }
            (_, Self::Small { .. } | Self::Modest { .. })
                if interval.is_bounded && rng.one_in(2) =>
            {
                rng.within(near(2 * SMALL))
            }
            _ if interval.is_bounded => rng.within(low..=high),
            (Role::Parameter, Self::Full | Self::Largest { .. } | Self::Extreme { .. })
                if let Some(seen) = seen =>
            {
                seen
            }
            (_, _) => match seen {
                Some(seen) if rng.one_in(2) => seen,
                _ => rng.within(low..=seen.unwrap_or(2 * SMALL).max(low + 1)),
            },
        };
        value.clamp(low, high)
    }

    /// Where a spec does not count its cases. A closing line says that a full input has several.
    pub fn cases(self, seen: usize, is_closed: bool, rng: &mut Rng) -> usize {
        match self {
            Self::Same => seen.max(1),
            Self::Small { most } => rng.skewed(1..=FEW_CASES.min(1 + most)) as usize,
            Self::Full | Self::Extreme { .. } if is_closed => {
                rng.within(2..=SEVERAL_CASES) as usize
            }
            _ => 1,
        }
    }
}
