//! From `Ast` to `Model`: `extends` is merged, names are bound, types are checked, and every
//! way to write a move is lowered to one kind of action.

mod action;
pub mod arithmetic;
mod clues;
mod edge;
mod effect;
mod expr;
mod inheritance;
mod input;
mod loader;
mod look;
mod lower;
mod mark;
mod output;
mod players;
mod query;
mod ranking;
mod rewrite;
mod rules;
mod slot;
mod survey;
mod tile;
mod types;
mod value;

pub use action::{Action, ActionId, Form, Parameter};
pub use arithmetic::{Arithmetic, Fault};
pub use clues::Clues;
pub use edge::EdgeMark;
pub use effect::{Carry, Effect, Pass, Shift};
pub use expr::{
    Any, Cells, Choice, Condition, Dirs, Domain, Entry, Expr, Landings, List, Node, Number,
    OneCell, OneDir, OneTile, Part, Range, Read, Reading, Scalar, Sets, Tiles, Typed, Written,
};
pub use input::{Cases, Datum, Fen, GridStyle, Layer, Step};
pub use loader::{BuiltIn, Disk, Files, standalone};
pub use look::{Colour, Label, Look, Looks, Outline, Place};
pub use lower::{BUILT_IN, FIELDS, function_names};
pub use mark::{Home, Mark, MarkId, Marking};
pub use output::{Output, Segment, Solved, Spelling, Template, View};
pub use players::{Player, Players, Side, Stipulation, Turn};
pub use query::Query;
pub use ranking::{Metric, Objective, Ranking};
pub use rewrite::{Rewrite, Write};
pub use rules::{Example, Model, NamedGrid, Size, Var, Wording};
pub use slot::Slot;
pub use survey::{Survey, Use, salvage};
pub use tile::{Glyph, GlyphPattern, Members, TileKind};
pub use types::Type;
pub use value::Value;

pub use crate::syntax::ast::{EdgeStyle, Expectation, Length, Notation, Outcome, Verb};
