//! Cells, directions, sets of cells and boards. Nothing here knows of rules.

mod board;
mod body;
mod cell;
mod cell_set;
mod content;
mod edge;
mod flood;
mod geometry;
mod holders;
mod journal;
mod lattice;
mod marks;
mod tile;
mod translation;

pub use board::Board;
pub use body::Shapes;
pub use cell::{Axis, Cell, Dir};
pub use cell_set::{CellSet, funnel};
pub use content::{Content, Part};
pub use edge::{Edge, Site};
pub use flood::{Gates, flood};
pub use geometry::Geometry;
pub use journal::Journal;
pub use lattice::Lattice;
pub use marks::Marks;
pub use tile::{Kind, KindSet, Tile};
pub use translation::Translation;

/// Scrambles a word, for hashing.
#[inline]
pub fn mix(bits: u64) -> u64 {
    let product = u128::from(bits ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
