use crate::diagnostic::Span;

use super::{Scalar, Value};

/// How answers are written. Each action has its own template for its moves.
#[derive(Debug, Default)]
pub struct Output {
    pub joined: String,
    pub solved: Template,
    pub impossible: Template,
}

#[derive(Debug, Default)]
pub struct Template {
    pub segments: Vec<Segment>,
    /// A default template has no place in the spec.
    pub span: Option<Span>,
}

impl Template {
    /// Whether it has `{moves}`.
    pub fn has_moves(&self) -> bool {
        self.segments.iter().any(|segment| matches!(segment, Segment::Moves))
    }

    /// Whether it has `{board}`.
    pub fn has_board(&self) -> bool {
        self.segments.iter().any(|segment| matches!(segment, Segment::Board))
    }

    /// The expressions in its other holes.
    pub fn exprs(&self) -> impl Iterator<Item = &Scalar> {
        self.segments.iter().filter_map(Segment::expr)
    }
}

impl Segment {
    pub fn expr(&self) -> Option<&Scalar> {
        if let Self::Hole(expr, _) = self { Some(expr) } else { None }
    }
}

#[derive(Debug)]
pub enum Segment {
    Text(String),
    Hole(Scalar, Spelling),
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
