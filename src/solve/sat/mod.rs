//! Puzzles that are filled in, by a SAT solver.
//!
//! Where each move changes one cell and order does not matter, a plan is a last position. `domains`
//! finds the states that each cell can have, `encoder` turns the `rules` into a `circuit` over
//! them, and `formula` hands that to the solver.
//!
//! *Impossible* and *optimal* rest on one claim: every winning plan has a model that scores no worse.
//! `domains` and `pareto_front` give each cell a way, `rules` shows that the demands hold, and `formula` that
//! every clause does. The converse is not claimed, and the engine's replay stands in for it.

mod cases;
mod circuit;
mod clauses;
mod conflicts;
mod crossings;
mod cuts;
mod division;
mod domains;
mod encoder;
mod ending;
mod formula;
mod gate;
mod hint;
mod linear_expr;
mod listing;
mod lit;
mod optimum;
mod order;
mod packing;
mod pareto_front;
mod preprocess;
mod reach;
mod rules;
mod run;
mod runs;
mod search;
mod setting;
mod sum;
mod together;
mod unsat_core;
mod verdict;

use crate::ir::Undefined;
use crate::meter::Exhausted;
use crate::model::Fault;

pub use domains::Narrowing;
pub use ending::{Ending, ending};
pub use hint::hint;
pub use listing::list;
pub use run::solve;
pub use setting::{Difficulty, doubts, near_solution, random_solution};
pub use together::solve_together;

pub const NAME: &str = "sat";
const ORDER_MATTERS: &str = "the order of the moves matters";

/// Why the work stops.
pub enum Halt {
    /// The engine would report a mistake in the spec here.
    Fault,
    Declined(&'static str),
    Exhausted(Exhausted),
    /// The steps for this piece of work are spent.
    Spent,
}

impl From<Undefined> for Halt {
    fn from(_: Undefined) -> Self {
        Self::Fault
    }
}

impl From<Fault> for Halt {
    fn from(_: Fault) -> Self {
        Self::Fault
    }
}

impl From<&'static str> for Halt {
    fn from(why: &'static str) -> Self {
        Self::Declined(why)
    }
}

impl From<Exhausted> for Halt {
    fn from(what: Exhausted) -> Self {
        Self::Exhausted(what)
    }
}
