//! The product does what its manual says.

mod commands;
mod explain;
mod folder;
mod language;
mod pages;
mod shipped;
