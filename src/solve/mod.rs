//! The `Solver` trait, the portfolio that tries solvers in turn, and the built-in solvers.

mod buckets;
mod cut;
mod flow;
mod linear;
mod modular;
mod portfolio;
mod refute;
mod search;
mod solver;
#[cfg(test)]
mod soundness;
mod sweep;
mod task;

pub use portfolio::{Portfolio, Solution};
pub use search::{Halt, count};
pub use solver::{Attempt, Solver};
pub use task::{Options, Task};

/// Scrambles a word, for hashing.
#[inline]
fn mix(bits: u64) -> u64 {
    let product = u128::from(bits ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// Does each job on a thread of its own, the last on this one, and returns the results in order.
fn in_parallel<J: Send, R: Send>(
    jobs: impl Iterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let mut jobs: Vec<J> = jobs.collect();
    let last = jobs.pop();
    std::thread::scope(|scope| {
        let threads: Vec<_> = jobs.into_iter().map(|job| scope.spawn(|| work(job))).collect();
        let last = last.map(&work);
        let joined = threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain(last).collect()
    })
}
