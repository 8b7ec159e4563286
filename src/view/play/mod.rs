//! The interactive player, with no terminal: keys go in, and screens and requests come out.

mod advice;
mod choice;
mod clues;
mod layout;
mod picker;
mod player;
mod round;
mod screen;
#[cfg(test)]
mod tests;
mod typing;

pub use player::{Key, Player, Request};
pub use round::Records;
