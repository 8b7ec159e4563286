//! The interactive player, with no terminal and no page: keys go in, and scenes and requests come out.

mod advice;
mod choice;
mod clashes;
mod controls;
mod gestures;
mod headline;
mod json;
mod key;
mod layout;
mod news;
mod opponent;
mod paper;
mod pen;
mod picker;
mod player;
mod records;
mod revisions;
mod round;
mod scene;
mod screen;
#[cfg(feature = "unit-tests")]
pub mod tests;
mod typing;

pub use key::Key;
pub use opponent::Opponent;
pub use player::{Activity, Player, Request};
pub use records::{Records, SavedMove};
pub use scene::{Button, Entry};
