//! The product does what its manual says.

mod commands;
mod folder;
mod pages;
mod shipped;
