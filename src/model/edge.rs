use crate::diagnostic::Span;
use crate::grid::{Dir, Lattice};

use super::{Cells, EdgeStyle, Expr, Looks, Range};

/// One `edge` declaration.
#[derive(Clone, Debug)]
pub struct EdgeMark {
    pub name: Span,
    /// One for each of the lattice's forward sides. A family has none.
    pub glyphs: Vec<String>,
    /// The values of a family.
    pub range: Option<Expr<Range>>,
    pub style: EdgeStyle,
    /// It is stored as a mark of cells for each side, from this place in `Model::marks` on. Only the cell by which an
    /// `Edge` is named holds it. There are none if it is worked out from the position.
    pub first_mark: Option<usize>,
    /// For each side, the cells that have it there.
    pub planes: Vec<Expr<Cells>>,
    pub looks: Looks,
}

impl EdgeMark {
    /// The mark that holds it on one side of a cell.
    pub fn mark(&self, lattice: Lattice, side: Dir) -> Option<usize> {
        Some(self.first_mark? + lattice.side_number(side)?)
    }

    /// Whether one of its glyphs is two lines.
    pub fn is_double(&self) -> bool {
        self.glyphs.iter().any(|it| it == "=")
    }

    pub fn glyph(&self, lattice: Lattice, side: Dir, value: i64) -> String {
        let place = lattice.forward_sides().iter().position(|&it| it == side.max(-side));
        place.and_then(|it| self.glyphs.get(it)).map_or_else(|| value.to_string(), String::clone)
    }
}
