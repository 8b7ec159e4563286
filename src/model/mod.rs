//! From `Ast` to `Model`: `extends` is merged, names are bound, types are checked, and every
//! way to write a move is lowered to one kind of action.

mod action;
mod effect;
mod expr;
mod inheritance;
mod input;
mod loader;
mod look;
mod lower;
mod op;
mod output;
mod rules;
mod tile;
mod types;
mod value;

pub use action::{Action, ActionId, Form, Parameter};
pub use effect::Effect;
pub use expr::Expr;
pub use input::{Cases, Datum, GridStyle, Step};
pub use loader::BuiltIn;
pub use look::{Colour, Look};
pub use op::{Op, Slot};
pub use output::{Output, Segment, Spelling, Template};
pub use rules::{Example, Mark, Model, NamedGrid, Size, Var};
pub use tile::{Glyph, Members, TileKind};
pub use types::Type;
pub use value::{Operator, Value};

pub use crate::syntax::ast::{Expectation, Verb};
