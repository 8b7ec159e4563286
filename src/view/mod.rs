//! Rules, boards and replays for people.

mod clues;
mod coordinates;
mod diagram;
pub mod explain;
mod figure;
mod looks;
mod move_summary;
#[cfg(feature = "cli")]
pub mod pdf;
pub mod play;
pub mod svg;
mod text;
mod walkthrough;
mod window;
mod words;

pub use looks::{Looks, Thing};
pub use text::visible;
pub use walkthrough::walk_through;
pub use window::Window;
pub use words::{solved, title};
