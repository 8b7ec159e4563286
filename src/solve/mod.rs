//! The `Solver` trait, the portfolio that tries solvers in turn, and the built-in solvers.

mod buckets;
mod cut;
mod flow;
mod linear;
mod modular;
mod path;
mod portfolio;
mod refute;
mod search;
mod solver;
#[cfg(test)]
mod soundness;
mod sweep;
mod task;

use crate::grid::mix;
pub use portfolio::{Portfolio, Solution};
pub use search::{Mechanism, Solutions, count, mechanism, solutions};
pub use solver::{Attempt, Solver};
pub use task::{Options, Task};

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
