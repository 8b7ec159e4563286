//! Lays out the *key* of a position: a few words, of which each thing that can change has some bits.

use std::ops::{Range, RangeInclusive};

/// Hands out the bits of a key, from the first on.
#[derive(Default)]
pub struct Packer {
    used: usize,
}

/// Some bits within one word of a key.
#[derive(Clone, Copy, Default)]
pub struct Field {
    pub word: u32,
    pub shift: u8,
    pub width: u8,
}

/// Bits that may run on into the next word, so that none are wasted.
#[derive(Clone, Copy)]
pub struct SplitField([Field; 2]);

/// For each `var`, its field and its lowest value.
#[derive(Clone)]
pub struct VarFields(Vec<(Field, i64)>);

impl Packer {
    /// The length of the key so far.
    pub fn words(&self) -> usize {
        self.used.div_ceil(64).max(1)
    }

    pub fn whole_words(&mut self, count: usize) -> Range<usize> {
        let first = self.used.div_ceil(64);
        self.used = 64 * (first + count);
        first..first + count
    }

    pub fn field(&mut self, width: usize) -> Field {
        if width == 0 {
            return Field::default();
        }
        let fits = self.used % 64 + width <= 64;
        let start = if fits { self.used } else { self.used.next_multiple_of(64) };
        self.used = start + width;
        Field { word: (start / 64) as u32, shift: (start % 64) as u8, width: width as u8 }
    }

    /// Of fewer than 64 bits.
    pub fn split_field(&mut self, width: usize) -> SplitField {
        let low = width.min(64 - self.used % 64);
        SplitField([self.field(low), self.field(width - low)])
    }

    pub fn vars(&mut self, ranges: &[RangeInclusive<i64>]) -> VarFields {
        let field = |range: &RangeInclusive<i64>| {
            let width = u64::BITS - range.end().abs_diff(*range.start()).leading_zeros();
            (self.field(width as usize), *range.start())
        };
        VarFields(ranges.iter().map(field).collect())
    }
}

impl Field {
    #[inline]
    pub fn mask(self) -> u64 {
        !u64::MAX.unbounded_shl(self.width.into()) << self.shift
    }

    #[inline]
    pub fn get(self, key: &[u64]) -> u64 {
        (key[self.word as usize] & self.mask()) >> self.shift
    }

    /// Takes as many low bits of the value as it has room for.
    #[inline]
    pub fn set(self, key: &mut [u64], value: u64) {
        let word = &mut key[self.word as usize];
        *word ^= (*word ^ value << self.shift) & self.mask();
    }
}

impl SplitField {
    #[inline]
    pub fn get(self, key: &[u64]) -> u64 {
        let [low, high] = self.0;
        low.get(key) | high.get(key) << low.width
    }

    #[inline]
    pub fn set(self, key: &mut [u64], value: u64) {
        let [low, high] = self.0;
        low.set(key, value);
        if high.width > 0 {
            high.set(key, value >> low.width);
        }
    }
}

impl VarFields {
    #[inline]
    pub fn get(&self, key: &[u64], var: usize) -> i64 {
        let (field, lowest) = self.0[var];
        lowest.wrapping_add_unsigned(field.get(key))
    }

    #[inline]
    pub fn set(&self, key: &mut [u64], var: usize, value: i64) {
        let (field, lowest) = self.0[var];
        field.set(key, value.wrapping_sub(lowest) as u64);
    }

    #[inline]
    pub fn read(&self, key: &[u64], values: &mut [i64]) {
        (0..self.0.len()).zip(values).for_each(|(var, value)| *value = self.get(key, var));
    }

    #[inline]
    pub fn write(&self, key: &mut [u64], values: &[i64]) {
        (0..self.0.len()).zip(values).for_each(|(var, &value)| self.set(key, var, value));
    }

    pub fn copy(&self, from: &[u64], to: &mut [u64]) {
        self.0.iter().for_each(|(field, _)| field.set(to, field.get(from)));
    }
}

/// The bits that tell so many things apart.
pub fn width(options: usize) -> usize {
    options.next_power_of_two().ilog2() as usize
}
