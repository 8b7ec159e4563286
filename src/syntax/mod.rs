//! From text to `Ast`. This is the only folder that knows pest.
//!
//! Parsing always returns something. A mistake is reported and, where its meaning is plain,
//! mended, so that the rest of its line is still checked; any other bad line is left out.

pub mod ast;
mod declaration;
mod expression;
mod formatter;
mod grammar;
mod home;
mod lexeme;
mod nesting;
mod parser;
mod place;
mod recovery;
mod statement;
mod text;
mod token;

pub use formatter::format;
pub use home::Home;
pub use lexeme::{Lexeme, Role};
pub use parser::{parse, parse_condition, parse_with_lexemes};
pub use place::{Place, Want};
pub use recovery::starts_declaration;
pub use token::{is_keyword, is_name, tokens, words};
