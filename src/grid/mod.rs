//! Cells, directions, sets of cells and boards. Nothing here knows of rules.

mod board;
mod body;
mod cell;
mod cell_set;
mod content;
mod geometry;
mod holders;
mod tile;
mod translation;

pub use board::Board;
pub use body::Shapes;
pub use cell::{Axis, Cell, Dir};
pub use cell_set::CellSet;
pub use content::{Content, Part};
pub use geometry::Geometry;
pub use tile::{Kind, KindSet, Tile};
pub use translation::Translation;
