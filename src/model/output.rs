use crate::diagnostic::Span;

use super::{Expr, Value};

/// How answers are written. Each action has its own template for its moves.
#[derive(Debug, Default)]
pub struct Output {
    pub joined: String,
    pub solved: Template,
    pub impossible: Template,
}

#[derive(Debug, Default)]
pub struct Template {
    pub pieces: Vec<Piece>,
    /// A default template has no place in the spec.
    pub span: Option<Span>,
}

#[derive(Debug)]
pub enum Piece {
    Text(String),
    Hole(Expr, Spelling),
    Moves,
    Board,
}

#[derive(Debug)]
pub enum Spelling {
    /// A number in digits, a cell as `row col`, a direction by name, a tile by its glyph.
    Plain,
    /// A cell as `e4`.
    Chess,
    /// Values that are not listed are spelt plainly.
    Table(Vec<(Value, String)>),
}
