//! From text to `Ast`. This is the only folder that knows pest.
//!
//! Parsing always returns something. A mistake is reported and, where its meaning is plain,
//! mended, so that the rest of its line is still checked; any other bad line is left out.

pub mod ast;
mod declaration;
mod expression;
mod lexical;
mod mending;
mod misconception;
mod mistake;
mod parser;
mod repair;
mod statement;
mod structure;
mod text;
mod token;
mod usage;

pub use parser::parse;
pub use token::words;
pub use usage::starts_declaration;
