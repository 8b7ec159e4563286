//! Rules, boards and replays for people.

mod diagram;
pub mod explain;
mod figure;
mod looks;
mod move_summary;
pub mod play;
pub mod svg;
mod text;
mod walkthrough;
mod words;

pub use text::visible;
pub use walkthrough::walk_through;
