//! Linear equations modulo a small prime, at a cost that follows their terms and not their table.
//!
//! For each unknown, one equation that starts with it is its pivot as it stands, and so stays
//! sparse. Only the rest are reduced, many at a time. Where each unknown is in a few neighbouring
//! equations of a grid, the rest are about as many as one side is long.

mod echelon;
mod front;
mod lanes;
mod matrix;
#[cfg(feature = "unit-tests")]
pub mod tests;

use itertools::Itertools;

use crate::meter::{Exhausted, Meter};

pub use echelon::Echelon;
pub use matrix::{Matrix, Term};

/// The largest prime, so that two residues add within a byte.
pub const MAX_PRIME: u8 = 127;
/// How many bytes of residues are added in one step of work.
pub const BYTES_PER_STEP: usize = 64;

/// Equations, given one unknown at a time. They are solved fastest if unknowns and equations are
/// numbered so that neighbours are close.
pub struct Equations {
    prime: u8,
    equations: usize,
    columns: Matrix,
    scratch: Vec<Term>,
}

impl Equations {
    pub fn new(prime: u8, equations: usize, meter: &Meter) -> Self {
        Self { prime, equations, columns: Matrix::new(meter), scratch: Vec::new() }
    }

    /// Adds an unknown, by what it adds to some equations. Amounts are residues.
    pub fn push(&mut self, terms: impl IntoIterator<Item = Term>) -> Result<(), Exhausted> {
        self.scratch.extend(terms);
        self.scratch.sort_unstable();
        let merged = self.scratch.drain(..).coalesce(|a, b| {
            let sum = Term { amount: plus(a.amount, b.amount, self.prime), ..a };
            if a.index() == b.index() { Ok(sum) } else { Err((a, b)) }
        });
        self.columns.push(merged.filter(|term| term.amount != 0))
    }

    /// The solutions for these right-hand sides, if there are any.
    pub fn solve(
        mut self,
        wanted: impl IntoIterator<Item = Term>,
        meter: &Meter,
    ) -> Result<Option<Echelon>, Exhausted> {
        let unknowns = self.columns.len();
        self.push(wanted)?;
        let rows = self.columns.transposed(self.equations)?;
        Echelon::new(rows, unknowns, self.prime, meter)
    }
}

#[inline]
fn plus(a: u8, b: u8, prime: u8) -> u8 {
    let plain = a.wrapping_add(b);
    plain.min(plain.wrapping_sub(prime))
}

/// Adds `other` to `sum`.
#[inline]
pub fn add(sum: &mut [u8], other: &[u8], prime: u8) {
    sum.iter_mut().zip(other).for_each(|(a, &b)| *a = plus(*a, b, prime));
}

/// Makes `sum` that of `a` and `b`.
#[inline]
pub fn write_sum(sum: &mut [u8], a: &[u8], b: &[u8], prime: u8) {
    sum.iter_mut().zip(a).zip(b).for_each(|((sum, &a), &b)| *sum = plus(a, b, prime));
}
