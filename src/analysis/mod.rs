//! The compiled form of a puzzle, and facts read from it.
//!
//! Each action, with its reactions, is traced on a board of which nothing is known, and becomes
//! *stencils*: what each cell near an anchor must hold, and what it then becomes. Solvers read
//! stencils and never the spec, so they cannot tell two wordings of one rule apart.

mod alphabet;
mod compiled;
mod counter;
mod criteria;
mod footprint;
mod goals;
mod inference;

mod layout;
mod likeness;
mod lone_piece;
mod matcher;
mod permutation;
mod placement;
mod possible;
mod requirement;
mod reversal;
mod stencil;

mod symbol;
mod symmetry;
mod trace;
mod traces;

use alphabet::Alphabet;
pub use compiled::{Compiled, Refusal};
pub use counter::{Counter, Vars};
pub use criteria::{Criteria, Criterion, Price};
pub use footprint::Footprint;
pub use inference::Inference;
pub use requirement::{Region, Requirement, Separation, Tally};

pub use layout::{Edit, Layout};
pub use likeness::Likeness;
pub use lone_piece::lone_piece;
pub use matcher::Matcher;
pub use permutation::{Permutation, permutations};
pub use placement::{Grounded, Placement};
pub use possible::Possible;
pub use stencil::{Stencil, Touch};
pub use symbol::{Map, OFF, Symbol, SymbolSet};
pub use symmetry::symmetries;
pub use trace::Gap;
pub use traces::Traces;
