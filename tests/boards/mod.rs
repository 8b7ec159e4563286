//! Reading inputs: every form of the format, boards as people save them, mistakes and limits.

mod arguments;
mod collections;
mod echo;
mod encodings;
mod forms;
mod limits;
mod mistakes;
mod mutations;
mod saved;
mod shipped;
mod skipping;
mod spaces;
mod spares;
mod sudoku;
mod validate;
