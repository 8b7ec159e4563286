//! Text in the spec's own formats: an input becomes puzzles, and a verdict becomes an answer.

pub mod answer;
mod cursor;
mod grid;
mod input;
mod output;

pub use grid::{Family, Glyphs, Legend, is_framed, sign_of};
pub use input::{Draft, Grid, Input, Key, NO_MOVES, Play, Sheet, Sketch, Square};
pub use input::{check_layouts, needs_input, read, read_position, revise, sketch, validate};
pub use output::{Writer, board_text, read_drawing};
