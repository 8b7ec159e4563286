use crate::diagnostic::Span;
use crate::grid::Tile;

use super::{Expr, Look};

/// One `tile` declaration.
#[derive(Debug)]
pub struct TileKind {
    pub name: Span,
    pub members: Members,
    pub rigid: bool,
    pub look: Look,
}

#[derive(Debug)]
pub enum Members {
    One(Tile),
    /// A family of letters, and the range of their values.
    Letters(Expr),
    /// A family of numbers, and their range, which may use the input.
    Numbers(Expr),
}

/// How a tile, with the marks under it, is written.
#[derive(Debug)]
pub struct Glyph {
    pub text: String,
    pub tile: Tile,
    /// Rising.
    pub marks: Vec<usize>,
    pub span: Span,
}
