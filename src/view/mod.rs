//! Rules, boards and replays for people.

mod diagram;
pub mod explain;
mod figure;
mod looks;
pub mod play;
mod step;
pub mod svg;
mod text;
mod walkthrough;
mod words;

pub use text::visible;
pub use walkthrough::walk_through;
