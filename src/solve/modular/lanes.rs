use super::BYTES_PER_STEP;

/// One residue for each of several equations, to be added all at once: a bit each modulo 2, and
/// otherwise a byte.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub struct Lanes([u8; BYTES_PER_STEP]);

impl Lanes {
    pub const ZERO: Self = Self([0; BYTES_PER_STEP]);

    /// How many residues it holds.
    pub fn count(prime: u8) -> usize {
        if prime == 2 { 8 * BYTES_PER_STEP } else { BYTES_PER_STEP }
    }

    #[inline]
    pub fn get(&self, lane: usize, prime: u8) -> u8 {
        if prime == 2 { self.0[lane / 8] >> (lane % 8) & 1 } else { self.0[lane] }
    }

    /// Gives a value to a lane that is zero.
    #[inline]
    pub fn put(&mut self, lane: usize, amount: u8, prime: u8) {
        if prime == 2 { self.0[lane / 8] |= amount << (lane % 8) } else { self.0[lane] = amount }
    }

    /// The first lane that is not zero.
    pub fn first(&self, prime: u8) -> Option<usize> {
        let byte = self.0.iter().position(|&byte| byte != 0)?;
        Some(if prime == 2 { 8 * byte + self.0[byte].trailing_zeros() as usize } else { byte })
    }

    #[inline]
    pub fn add(&mut self, other: &Self, prime: u8) {
        if prime == 2 {
            self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a ^= b);
        } else {
            super::add(&mut self.0, &other.0, prime);
        }
    }
}
