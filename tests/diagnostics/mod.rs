//! What `qimen check` says of wrong specs, and that no spec can crash it.

mod command;
mod limits;
mod mistakes;
mod mutations;
mod workspace;
