//! The interactive player, with no terminal and no page: keys go in, and scenes and requests come out.

mod advice;
mod choice;
mod controls;
mod headline;
mod key;
mod layout;
mod news;
mod picker;
mod player;
mod records;
mod round;
mod scene;
mod screen;
#[cfg(feature = "unit-tests")]
pub mod tests;
mod typing;

pub use key::Key;
pub use player::{Activity, Player, Request};
pub use records::{Records, SavedMove};
pub use scene::{Button, Entry};
