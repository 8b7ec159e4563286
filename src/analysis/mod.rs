//! The compiled form of a puzzle, and facts read from it.
//!
//! Each action, with its reactions, is traced on a board of which nothing is known, and becomes
//! *stencils*: what each cell near an anchor must hold, and what it then becomes. Solvers read
//! stencils and never the spec, so they cannot tell two wordings of one rule apart.

mod alphabet;
mod counter;
mod criteria;
mod goals;
mod inference;
mod planning_task;
mod write_set;

mod equivalence;
mod layout;
mod lone_piece;
mod matcher;
mod operator;
mod permutation;
mod reachable;
mod requirement;
mod reversal;
mod stencil;

mod symbol;
mod symmetry;
mod trace;
mod traces;

use alphabet::Alphabet;
pub use counter::{Counter, Update, Vars};
pub use criteria::{Criteria, Criterion, Price};
pub use inference::Inference;
pub use planning_task::{PlanningTask, Refusal};
pub use requirement::{LinearConstraint, Region, Requirement, Separation};
pub use write_set::WriteSet;

pub use equivalence::TileEquivalence;
pub use layout::{Edit, Layout};
pub use lone_piece::lone_piece;
pub use matcher::Matcher;
pub use operator::{GroundEffect, GroundOperator};
pub use permutation::{Permutation, permutations};
pub use reachable::RelaxedReachability;
pub use stencil::{CellEffect, Stencil};
pub use symbol::{Map, OFF, Symbol, SymbolSet};
pub use symmetry::symmetries;
pub use trace::Gap;
pub use traces::Traces;
