//! Rules, boards and replays for people.

mod clues;
mod diagram;
pub mod explain;
mod figure;
mod ink;
mod lines;
mod looks;
mod margin;
mod move_summary;
#[cfg(feature = "cli")]
pub mod pdf;
pub mod play;
pub mod print;
mod ruling;
pub mod study;
pub mod svg;
mod text;
mod walkthrough;
mod window;
mod words;

pub use looks::{Looks, Thing};
pub use move_summary::make_legal;
pub use text::visible;
pub use walkthrough::walk_through;
pub use window::Window;
pub use words::{solved, title};

/// Whether the fonts that every reader of PDF has can show a text.
fn is_latin(text: &str) -> bool {
    text.chars().all(|it| matches!(it, ' '..='~' | '\u{a1}'..='\u{ff}'))
}
