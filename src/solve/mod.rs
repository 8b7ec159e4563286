//! The `Solver` trait, the portfolio that tries solvers in turn, and the built-in solvers.

mod buckets;
mod cut;
mod flow;
mod hint;
mod linear;
mod modular;
mod path;
mod portfolio;
mod push;
mod refute;
mod sat;
mod search;
mod solutions;
mod solver;
#[cfg(test)]
mod soundness;
mod sweep;
mod task;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;

use crate::grid::mix;
pub use hint::Advice;
pub use portfolio::{Portfolio, Solution};
pub use sat::{Ending, Halt, ending, random_solution};
pub use search::{Mechanism, SEARCH, count, farthest, mechanism};
pub use solutions::{Solutions, solutions, solutions_of};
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
        let work = &work;
        let start = |(job, lane)| {
            scope.spawn(move || {
                crate::meter::take_lane(lane);
                work(job)
            })
        };
        let threads: Vec<_> = jobs.into_iter().zip(1..).map(start).collect();
        let last = last.map(work);
        let joined = threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain(last).collect()
    })
}

/// Gives each rival a turn, on at most so many threads. Returns the results in order, at least as far
/// as the first that wins.
pub fn side_by_side<S: Send, R: Send>(
    rivals: impl IntoIterator<Item = S, IntoIter: ExactSizeIterator + Send>,
    threads: usize,
    turn: impl Fn(S) -> R + Sync,
    wins: impl Fn(&R) -> bool + Sync,
) -> Vec<R> {
    let rivals = rivals.into_iter();
    let threads = threads.clamp(1, rivals.len());
    let (waiting, winner) = (Mutex::new(rivals.enumerate()), AtomicUsize::new(usize::MAX));
    let next = || waiting.lock().ok()?.next().filter(|(place, _)| *place < winner.load(Relaxed));
    let play = |(place, rival)| {
        let result = turn(rival);
        if wins(&result) {
            winner.fetch_min(place, Relaxed);
        }
        (place, result)
    };
    let results = in_parallel(0..threads, |_| std::iter::from_fn(next).map(play).collect_vec());
    results.into_iter().flatten().sorted_by_key(|it| it.0).map(|it| it.1).collect()
}
