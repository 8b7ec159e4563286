//! Text in the spec's own formats: an input becomes puzzles, and a verdict becomes an answer.

pub mod answer;
mod cursor;
mod draft;
mod grid;
mod input;
mod legend;
mod output;

pub use draft::check_layouts;
pub use input::{Input, chess_cell, read};
pub use output::Writer;
