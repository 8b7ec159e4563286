//! Text in the spec's own formats: an input becomes puzzles, and a verdict becomes an answer.

pub mod answer;
mod cursor;
mod grid;
mod input;
mod output;

pub use input::{Input, check_layouts, needs_input, read, read_position, validate};
pub use output::{Writer, board_text};
