//! Looks through the solutions for the cheapest.
//!
//! One that adds so many vectors of the null space makes at least that many moves, so a short plan
//! is found, and proved shortest, without going through them all.

use itertools::Itertools;

use crate::meter::{Exhausted, Reservation};
use crate::solve::Task;
use crate::solve::modular::{self, BYTES_PER_STEP, Echelon};

/// The most solutions that are compared, and the most once any plan will do and there is one.
const MAX_SOLUTIONS: f64 = (1u64 << 36) as f64;
const ENOUGH_SOLUTIONS: f64 = (1 << 16) as f64;

/// The most steps for writing out the null space, a few seconds' worth, and the most once any plan
/// will do and there is one.
const MAX_NULL_SPACE_STEPS: usize = 1 << 30;
const ENOUGH_NULL_SPACE_STEPS: usize = 1 << 21;

/// Once any plan will do and there is one, comparing stops after this many counts in all.
const ENOUGH_COUNTS: usize = 1 << 31;

/// How many solutions are shown as progress at a time.
const NOTED_TOGETHER: usize = 4096;

/// The best of the solutions that have been compared.
pub struct Choice {
    /// How often the cheapest within the limit makes each move.
    pub best: Option<Vec<u8>>,
    /// Whether no other solution is within the limit and cheaper.
    pub is_exhaustive: bool,
}

struct Comparison<'a> {
    task: &'a Task<'a>,
    echelon: &'a Echelon,
    /// Empty until a pass needs it.
    null_space: Vec<Vec<u8>>,
    memory: Reservation,
    prime: u8,
    costs: &'a [u64],
    least_cost: u64,
    is_uniform: bool,
    best: Option<(u64, Vec<u8>)>,
    compared: usize,
}

impl Choice {
    pub fn among(
        echelon: &Echelon,
        costs: &[u64],
        prime: u8,
        task: &Task,
    ) -> Result<Self, Exhausted> {
        let memory = task.meter.reserve(2 * costs.len())?;
        let particular = echelon.particular(&task.meter)?;
        let mut comparison = Comparison {
            task,
            echelon,
            null_space: Vec::new(),
            memory,
            prime,
            costs,
            least_cost: costs.iter().copied().min().unwrap_or(0),
            is_uniform: costs.iter().all_equal(),
            best: None,
            compared: 0,
        };
        let mut is_exhaustive = false;
        // The first passes find a plan with which to cut the last one short.
        for most in [0, 1, 2, 4, usize::MAX] {
            let most = most.min(comparison.useful_vectors());
            if is_exhaustive || !comparison.can_afford(most) || !comparison.prepare(most)? {
                break;
            }
            let _scratch = task.meter.reserve(most * particular.len())?;
            comparison.extend(&particular, 0, 0, &mut vec![particular.clone(); most])?;
            is_exhaustive = most >= comparison.useful_vectors() && !comparison.has_had_enough();
        }
        Ok(Self { best: comparison.best.map(|(_, counts)| counts), is_exhaustive })
    }
}

impl Comparison<'_> {
    /// A solution of more vectors than this is too long or too dear.
    #[inline]
    fn useful_vectors(&self) -> usize {
        let cheaper = self
            .best
            .as_ref()
            .and_then(|(cost, _)| cost.saturating_sub(1).checked_div(self.least_cost));
        self.task.limit().min(cheaper.unwrap_or(u64::MAX)).min(self.echelon.dimensions() as u64)
            as usize
    }

    /// Whether any plan will do, and there is one.
    #[inline]
    fn is_content(&self) -> bool {
        self.best.is_some() && !self.task.wants_cheapest()
    }

    #[inline]
    fn has_had_enough(&self) -> bool {
        self.compared.saturating_mul(self.costs.len()) > ENOUGH_COUNTS && self.is_content()
    }

    /// Writes out the null space if a pass of so many vectors needs it, or says that it is too large.
    fn prepare(&mut self, vectors: usize) -> Result<bool, Exhausted> {
        if vectors == 0 || !self.null_space.is_empty() {
            return Ok(true);
        }
        let most = if self.is_content() { ENOUGH_NULL_SPACE_STEPS } else { MAX_NULL_SPACE_STEPS };
        let is_affordable = self.echelon.null_space_steps() <= most
            && self.memory.add(self.echelon.dimensions() * self.costs.len()).is_ok();
        if is_affordable {
            self.null_space = self.echelon.null_space(&self.task.meter)?;
        }
        Ok(is_affordable)
    }

    /// Whether to compare all the solutions of so many vectors. Where they outnumber the moves of
    /// all positions, `search` does better.
    fn can_afford(&self, vectors: usize) -> bool {
        let (dimensions, prime) = (self.echelon.dimensions(), f64::from(self.prime));
        let solutions = (0..vectors).scan(1.0, |ways, taken| {
            *ways *= (prime - 1.0) * (dimensions - taken) as f64 / (taken + 1) as f64;
            Some(*ways)
        });
        let moves = prime.powi((self.costs.len() - dimensions) as i32) * self.costs.len() as f64;
        let most = if self.is_content() {
            ENOUGH_SOLUTIONS
        } else {
            moves.clamp(ENOUGH_SOLUTIONS, MAX_SOLUTIONS)
        };
        solutions.sum::<f64>() <= most
    }

    /// Compares a solution of `taken` vectors, and those that add some from `first` on: at most
    /// one for each row of `scratch`.
    fn extend(
        &mut self,
        counts: &[u8],
        taken: usize,
        first: usize,
        scratch: &mut [Vec<u8>],
    ) -> Result<(), Exhausted> {
        self.compare(counts)?;
        let Some((next, scratch)) = scratch.split_first_mut() else { return Ok(()) };
        for vector in first..self.null_space.len() {
            if taken >= self.useful_vectors() || self.has_had_enough() {
                break;
            }
            modular::write_sum(next, counts, &self.null_space[vector], self.prime);
            self.extend(next, taken + 1, vector + 1, scratch)?;
            for _ in 2..self.prime {
                modular::add(next, &self.null_space[vector], self.prime);
                self.extend(next, taken + 1, vector + 1, scratch)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn compare(&mut self, counts: &[u8]) -> Result<(), Exhausted> {
        let length = sum(counts, self.prime);
        let cost = if self.is_uniform {
            length * self.least_cost
        } else {
            counts.iter().zip(self.costs).map(|(&count, cost)| u64::from(count) * cost).sum()
        };
        if length <= self.task.limit() && self.best.as_ref().is_none_or(|(best, _)| cost < *best) {
            self.best = Some((cost, counts.to_vec()));
        }
        self.compared += 1;
        if self.compared.is_multiple_of(NOTED_TOGETHER) {
            self.task.note(NOTED_TOGETHER);
        }
        self.task.meter.spend(1 + counts.len() / if self.is_uniform { BYTES_PER_STEP } else { 8 })
    }
}

/// Narrow sums vectorise best, so rows of counts are added bytewise for as long as no byte can
/// overflow.
fn sum(counts: &[u8], prime: u8) -> u64 {
    const WIDTH: usize = 32;
    let widened = |bytes: &[u8]| u64::from(bytes.iter().map(|&it| u16::from(it)).sum::<u16>());
    let add = |sums: [u8; WIDTH], row: &[u8; WIDTH]| {
        std::array::from_fn(|at| sums[at].wrapping_add(row[at]))
    };
    let (rows, rest) = counts.as_chunks::<WIDTH>();
    let blocks = rows.chunks(usize::from(u8::MAX / (prime - 1)));
    blocks.map(|rows| widened(&rows.iter().fold([0; WIDTH], add))).sum::<u64>() + widened(rest)
}
