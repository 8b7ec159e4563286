//! Each form of the language in a tiny spec, with behaviour worked out from its description.

mod actions;
mod bodies;
mod declarations;
mod edges;
mod effects;
mod examples;
mod expressions;
mod groups;
mod input;
mod logic;
mod marks;
mod output;
mod pieces;
mod probe;
mod ranking;
mod reactions;
mod rewrites;
mod sets;
mod text;
mod variants;
mod wrapping;
