//! The product does what its manual says.

mod commands;
mod explain;
mod folder;
mod pages;
mod shipped;
