//! The product does what its manual says.

mod commands;
mod explain;
mod language;
mod pages;
mod shipped;
