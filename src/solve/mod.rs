//! The `Solver` trait, the portfolio that tries solvers in turn, and the built-in solvers.

mod portfolio;
mod search;
mod solver;
mod task;

pub use portfolio::{Portfolio, Solution};
pub use solver::{Attempt, Solver};
pub use task::{Options, Task};
