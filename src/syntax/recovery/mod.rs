//! Reports what the grammar rejects, and mends it so that the rest of the spec is still checked.
//!
//! Before parsing, `lexical` and `structure` close strings and brackets. After it, each line of
//! `junk` is a `mistake`, which gets a `repair` if its meaning is plain, or else an `explanation`.

mod explanation;
mod junk;
mod lexical;
mod mending;
mod misconception;
mod mistake;
mod preparation;
mod repair;
mod structure;
mod usage;

pub use junk::Junk;
pub use mistake::failure;
pub use preparation::prepare;
pub use usage::starts_declaration;
