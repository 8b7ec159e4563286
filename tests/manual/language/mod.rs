//! Each form of the language in a tiny spec, with behaviour worked out from its description.

mod actions;
mod bodies;
mod declarations;
mod effects;
mod expressions;
mod input;
mod output;
mod pieces;
mod probe;
mod reactions;
mod rewrites;
mod sets;
mod text;
mod variants;
mod wrapping;
