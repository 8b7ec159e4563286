//! A spec in plain words. It is read from the `Model`, so it shows the rules as they were
//! understood: variants merged, constants set and `let`s written out.

mod aims;
mod claims;
mod diagram;
mod directions;
mod effects;
mod formats;
mod formula;
mod mechanism;
mod moves;
mod outline;
mod pattern;
mod phrase;
mod players;
mod rules;
mod sample;
mod solvers;
#[cfg(feature = "cli")]
mod statement;
mod values;
mod written;

pub use mechanism::mechanism;
pub use moves::moves_of;
pub use phrase::Phrases;
pub use rules::rules;
pub use sample::Sample;
pub use solvers::{given_up, survey, verdict};
#[cfg(feature = "cli")]
pub use statement::{Sample as StatementSample, Statement};
