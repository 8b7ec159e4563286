//! Cells, directions, sets of cells and boards. Nothing here knows of rules.

mod board;
mod body;
mod cell;
mod cell_set;
mod geometry;
mod holders;
mod tile;

pub use board::{Board, Content};
pub use body::{Part, Shapes};
pub use cell::{Cell, Dir};
pub use cell_set::CellSet;
pub use geometry::Geometry;
pub use tile::{Kind, KindSet, Tile};
