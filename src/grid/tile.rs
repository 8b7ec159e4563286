use std::ops;

/// One `tile` declaration: a single tile, or a family of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(pub u8);

/// What a cell holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(i32);

/// A set of kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KindSet(u128);

impl Kind {
    /// The most kinds in one spec.
    pub const MAX: usize = 128;

    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl Tile {
    /// The values that a family may span; they share 32 bits with the kind.
    pub(crate) const VALUES: ops::RangeInclusive<i64> = -8_000_000..=8_000_000;

    pub(crate) fn new(kind: Kind, value: i64) -> Self {
        Self((value as i32) << 8 | i32::from(kind.0))
    }

    #[inline]
    pub(crate) fn kind(self) -> Kind {
        Kind(self.0 as u8)
    }

    #[inline]
    pub(crate) fn to_bits(self) -> u32 {
        self.0.cast_unsigned()
    }

    #[inline]
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self(bits.cast_signed())
    }

    /// What `.value` gives in a spec.
    pub fn value(self) -> i64 {
        (self.0 >> 8).into()
    }
}

impl KindSet {
    /// The first `count` kinds.
    pub fn first(count: usize) -> Self {
        Self(1u128.checked_shl(count as u32).unwrap_or(0).wrapping_sub(1))
    }

    pub fn of(kind: Kind) -> Self {
        Self(1 << kind.0)
    }

    #[inline]
    pub fn contains(self, kind: Kind) -> bool {
        self.0 >> (kind.0 & 127) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Kind> {
        std::iter::from_fn(move || {
            let kind = (!self.is_empty()).then(|| Kind(self.0.trailing_zeros() as u8))?;
            self.0 &= self.0 - 1;
            Some(kind)
        })
    }

    /// The kind, if there is exactly one.
    pub fn only(self) -> Option<Kind> {
        self.0.is_power_of_two().then(|| Kind(self.0.trailing_zeros() as u8))
    }
}

impl FromIterator<Kind> for KindSet {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        kinds.into_iter().fold(Self::default(), |set, kind| set | Self::of(kind))
    }
}

impl ops::BitOr for KindSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl ops::BitAnd for KindSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
