//! From text to `Ast`. This is the only folder that knows pest.
//!
//! Parsing always returns something. A mistake is reported and, where its meaning is plain,
//! mended, so that the rest of its line is still checked; any other bad line is left out.

pub mod ast;
mod declaration;
mod expression;
mod grammar;
mod nesting;
mod parser;
mod recovery;
mod statement;
mod text;
mod token;

pub use parser::{parse, parse_condition};
pub use recovery::starts_declaration;
pub use token::words;
