use crate::diagnostic::Span;

use super::{Cells, Condition, Dirs, Expr, OneTile, Slot};

/// One pattern, in the shape in which it is written. What it means is also lowered to parameters,
/// a condition and effects.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pub from: Slot,
    pub dir: Slot,
    pub along: Expr<Dirs>,
    /// The set that each cell of the line must be in, and what then becomes of the cell.
    pub before: Vec<Expr<Cells>>,
    pub after: Vec<Write>,
    /// If so, its items are not cells, and only what it is lowered to says where they lie.
    pub has_runs: bool,
    /// In a pass, the line's own `if`.
    pub guard: Option<Expr<Condition>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Write {
    Keep,
    Tile(Expr<OneTile>),
    /// The tile that the cell in this place of the line held.
    Copy(usize),
}

impl Rewrite {
    /// How many steps of `dir` lead from `from` to `to`, if that is fixed.
    pub fn steps(&self) -> Option<usize> {
        (!self.has_runs).then(|| self.before.len() - 1)
    }
}
