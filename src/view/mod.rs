//! Rules, boards and replays for people.

mod coordinates;
mod diagram;
pub mod explain;
mod figure;
mod looks;
mod move_summary;
pub mod pdf;
pub mod play;
pub mod svg;
mod text;
mod walkthrough;
mod words;

pub use text::visible;
pub use walkthrough::walk_through;
pub use words::title;
