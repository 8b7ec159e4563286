//! The `Solver` trait, the portfolio that shares the work among solvers, and the built-in solvers.

mod buckets;
mod cut;
mod flow;
pub mod game;
mod hint;
mod linear;
pub mod modular;
mod options;
mod path;
mod portfolio;
mod push;
mod refute;
mod sat;
mod schedule;
mod search;
mod solutions;
mod solver;
#[cfg(feature = "unit-tests")]
pub mod soundness;
mod sweep;
mod table;
mod task;
mod turn;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;

use crate::grid::mix;
use crate::sorting::Ordered;
pub use hint::Advice;
pub use options::Options;
pub use portfolio::{Portfolio, SLOW_TO_SET_UP, Solution};
pub use sat::{
    Difficulty, Ending, Halt, Narrowing, doubts, ending, near_solution, random_solution,
};
pub use search::{Mechanism, SEARCH, count, farthest, mechanism};
pub use solutions::{Solutions, solutions, solutions_of};
pub use solver::{Attempt, Solver};
pub use task::Task;

/// Does each job on a thread of its own, the last on this one, and returns the results in order.
fn in_parallel<J: Send, R: Send>(
    jobs: impl Iterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let slots = jobs.map(|job| Mutex::new((Some(job), None))).collect_vec();
    on_threads(slots.len(), &|place| {
        let (job, result) = &mut *slots[place].lock().expect("each job has one thread");
        *result = job.take().map(&work);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

/// It is not generic, so that the code that starts a thread is compiled once.
fn on_threads(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let Some(last) = count.checked_sub(1) else { return };
    std::thread::scope(|scope| {
        for place in 0..last {
            scope.spawn(move || {
                crate::meter::take_lane(place + 1);
                work(place);
            });
        }
        work(last);
    });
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
    let threads = threads.min(rivals.len()).max(1);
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
    results.into_iter().flatten().ordered_by(|it| it.0).map(|it| it.1).collect()
}
