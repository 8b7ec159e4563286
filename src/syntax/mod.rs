//! From text to `Ast`. This is the only folder that knows pest.
//!
//! Parsing always returns something: a line that does not parse is reported and left out.

pub mod ast;
mod declaration;
mod expression;
mod mistake;
mod parser;
mod statement;
mod text;

pub use parser::parse;
