//! Linear equations modulo a small prime.

use crate::meter::{Exhausted, Held, Meter};

/// Rows of a matrix, each ending in its right-hand side. Bytes add quickly in bulk.
pub struct Equations {
    prime: u8,
    unknowns: usize,
    rows: Vec<Vec<u8>>,
    held: Held,
}

/// Every solution is `particular` plus a combination of `null_space`. Each vector of that has a 1
/// where `particular` and all the others have 0.
pub struct Solutions {
    pub particular: Vec<u8>,
    pub null_space: Vec<Vec<u8>>,
    _held: Held,
}

/// The largest prime, so that two residues add within a byte.
pub const MAX_PRIME: u8 = 127;
/// How many residues are added in one step of work.
pub const BYTES_PER_STEP: usize = 64;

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

impl Equations {
    pub fn new(
        prime: u8,
        equations: usize,
        unknowns: usize,
        meter: &Meter,
    ) -> Result<Self, Exhausted> {
        let held = meter.hold(equations * (unknowns + 1))?;
        meter.spend(held.bytes() / BYTES_PER_STEP)?;
        Ok(Self { prime, unknowns, rows: vec![vec![0; unknowns + 1]; equations], held })
    }

    /// Adds to a coefficient; the column after the last unknown is the right-hand side.
    pub fn add(&mut self, equation: usize, column: usize, amount: i64) {
        let entry = &mut self.rows[equation][column];
        *entry = (i64::from(*entry) + amount).rem_euclid(self.prime.into()) as u8;
    }

    pub fn solve(mut self, meter: &Meter) -> Result<Option<Solutions>, Exhausted> {
        let pivots = self.eliminate(meter)?;
        if !self.is_consistent(pivots.len()) {
            return Ok(None);
        }
        for (rank, &column) in pivots.iter().enumerate().rev() {
            let (above, rest) = self.rows.split_at_mut(rank);
            clear_column(above, &rest[0], column, self.prime, meter)?;
        }
        let free = (0..self.unknowns).filter(|column| pivots.binary_search(column).is_err());
        self.held.add((self.unknowns - pivots.len()) * self.unknowns)?;
        let free = meter.paced(pivots.len() + self.unknowns / BYTES_PER_STEP, free);
        Ok(Some(Solutions {
            particular: self.solution(&pivots, self.unknowns, self.prime - 1),
            null_space: free.map(|column| self.solution(&pivots, column, 1)).collect(),
            _held: self.held,
        }))
    }

    pub fn has_solution(mut self, meter: &Meter) -> Result<bool, Exhausted> {
        let rank = self.eliminate(meter)?.len();
        Ok(self.is_consistent(rank))
    }

    fn is_consistent(&self, rank: usize) -> bool {
        self.rows[rank..].iter().all(|row| row[self.unknowns] == 0)
    }

    /// Brings the rows to echelon form with leading ones, and returns the columns of those.
    fn eliminate(&mut self, meter: &Meter) -> Result<Vec<usize>, Exhausted> {
        let (prime, mut pivots) = (self.prime, Vec::new());
        let times =
            |entry: u8, factor: u8| (u16::from(entry) * u16::from(factor) % u16::from(prime)) as u8;
        for column in 0..self.unknowns {
            meter.spend(self.rows.len())?;
            let rest = &mut self.rows[pivots.len()..];
            let Some(found) = rest.iter().position(|row| row[column] != 0) else { continue };
            rest.swap(0, found);
            let (pivot, below) = rest.split_at_mut(1);
            let pivot = &mut pivot[0];
            if let Some(inverse) = (2..prime).find(|&factor| times(pivot[column], factor) == 1) {
                pivot.iter_mut().for_each(|entry| *entry = times(*entry, inverse));
            }
            clear_column(below, pivot, column, prime, meter)?;
            pivots.push(column);
        }
        Ok(pivots)
    }

    /// Reads from reduced rows the solution in which one column that is no pivot has `value`, and
    /// the other such are 0.
    fn solution(&self, pivots: &[usize], column: usize, value: u8) -> Vec<u8> {
        let (mut values, prime) = (vec![0; self.unknowns + 1], u16::from(self.prime));
        values[column] = value;
        for (row, &pivot) in self.rows.iter().zip(pivots).filter(|(row, _)| row[column] != 0) {
            values[pivot] = (prime - u16::from(row[column]) * u16::from(value) % prime) as u8;
        }
        values.pop();
        values
    }
}

/// Adds to each row a multiple of `pivot`, whose first entry is a 1 in this column.
fn clear_column(
    rows: &mut [Vec<u8>],
    pivot: &[u8],
    column: usize,
    prime: u8,
    meter: &Meter,
) -> Result<(), Exhausted> {
    for row in rows {
        while row[column] != 0 {
            meter.spend(1 + (pivot.len() - column) / BYTES_PER_STEP)?;
            add(&mut row[column..], &pivot[column..], prime);
        }
    }
    Ok(())
}
