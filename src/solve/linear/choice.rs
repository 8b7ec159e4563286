use itertools::Itertools;

use crate::solve::Task;
use crate::solve::modular::{self, Solutions};
use crate::solve::task::Exhausted;

/// The most solutions that are compared, and the most once any plan will do and there is one.
const MAX_SOLUTIONS: u64 = 1 << 36;
const ENOUGH_SOLUTIONS: u64 = 1 << 16;

/// The best of the solutions that have been compared.
pub struct Choice {
    /// The cheapest within the limit: its cost and length, and how often it makes each move.
    pub best: Option<((u64, u64), Vec<u8>)>,
    pub fewest: u64,
    pub is_exhaustive: bool,
}

impl Choice {
    /// Steps through the null space in a Gray code: each solution is the last plus one vector.
    pub fn among(
        solutions: Solutions,
        costs: &[u64],
        prime: u8,
        task: &Task,
    ) -> Result<Self, Exhausted> {
        let Solutions { particular: mut counts, null_space } = solutions;
        let dimensions = null_space.len().min(MAX_SOLUTIONS.ilog(prime.into()) as usize);
        if task.wants_cheapest() && dimensions < null_space.len() {
            return Ok(Self { best: Some(((0, 0), counts)), fewest: 0, is_exhaustive: false });
        }
        let mut choice =
            Self { best: None, fewest: u64::MAX, is_exhaustive: dimensions == null_space.len() };
        let mut digits = vec![0; dimensions];
        let uniform = costs.iter().all_equal_value().ok();
        for step in 0u64.. {
            let length = sum(&counts);
            let cost = uniform.map_or_else(
                || counts.iter().zip(costs).map(|(&count, cost)| u64::from(count) * cost).sum(),
                |cost| cost * length,
            );
            choice.fewest = choice.fewest.min(length);
            if length <= task.limit()
                && choice.best.as_ref().is_none_or(|(best, _)| (cost, length) < *best)
            {
                choice.best = Some(((cost, length), counts.clone()));
            }
            let Some(digit) = digits.iter().position(|&digit| digit + 1 < prime) else { break };
            if step % 4096 == 0 {
                task.tick(4096)?;
            }
            if step > ENOUGH_SOLUTIONS && choice.best.is_some() && !task.wants_cheapest() {
                return Ok(Self { is_exhaustive: false, ..choice });
            }
            digits[..digit].fill(0);
            digits[digit] += 1;
            modular::add(&mut counts, &null_space[digit], prime);
        }
        Ok(choice)
    }
}

/// Narrow sums vectorise best.
fn sum(counts: &[u8]) -> u64 {
    counts
        .chunks(512)
        .map(|chunk| u64::from(chunk.iter().map(|&count| u16::from(count)).sum::<u16>()))
        .sum()
}
