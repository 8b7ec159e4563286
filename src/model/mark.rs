use std::ops::RangeInclusive;

use crate::diagnostic::{Code, Diagnostic, Span, quoted};

use crate::grid::{Cell, Dir};

use super::{Expr, Glyph, Looks, Range, Read};

/// One `mark` declaration, or one side of an `edge`.
#[derive(Clone, Debug)]
pub struct Mark {
    pub name: Span,
    /// The range of a family's values, which may use the input. A plain mark's one value is 0.
    pub range: Option<Expr<Range>>,
    /// Those of a family of letters.
    pub glyphs: Vec<Glyph>,
    /// Whether some move gains or loses it.
    pub changes: bool,
    pub home: Home,
    pub looks: Looks,
}

/// Where a mark is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// In the board's grid, by a glyph or as its number.
    Board,
    /// In a hole of a glyph.
    Hole,
    OwnGrid,
    /// As the walls of a drawn board.
    Rooms,
    /// On this side of its cell, as a part of the edge mark in this place of `Model::edges`.
    Side(usize, Dir),
}

/// A mark, as an expression names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MarkId {
    pub index: usize,
    pub changes: bool,
}

/// A mark that a cell has, with its value there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Marking {
    pub mark: usize,
    pub value: i64,
}

impl MarkId {
    pub fn read(self) -> Read {
        if self.changes { Read::ChangingMark(self.index) } else { Read::Mark(self.index) }
    }
}

impl Mark {
    pub fn has_own_grid(&self) -> bool {
        self.home == Home::OwnGrid
    }

    /// The side of its cell on which it lies, if it is a part of an edge mark.
    pub fn side(&self) -> Option<Dir> {
        if let Home::Side(_, side) = self.home { Some(side) } else { None }
    }

    /// Whether the text of a cell of the board can show it.
    pub fn is_in_cell(&self) -> bool {
        matches!(self.home, Home::Board | Home::Hole)
    }

    /// The range of a family of numbers.
    pub fn numbers(&self) -> Option<&Expr<Range>> {
        self.range.as_ref().filter(|_| self.glyphs.is_empty())
    }

    /// How a member of a family is written.
    pub fn glyph(&self, value: i64) -> Option<String> {
        let letter = self.glyphs.iter().find(|glyph| glyph.marks[0].value == value);
        self.range.as_ref().map(|_| letter.map_or(value.to_string(), |glyph| glyph.text.clone()))
    }

    /// What it is called in a sentence: "Door", or "Gate b" for one of a family.
    pub fn member_name(&self, value: i64) -> String {
        let name = self.name.text();
        self.glyph(value).map_or(name.into(), |glyph| format!("{name} {glyph}"))
    }

    /// The error for reading its value, at `place`, in a cell that does not have it.
    #[cold]
    pub fn missing(&self, cell: Cell, place: &Span) -> Diagnostic {
        let name = self.name.text();
        Diagnostic::error(Code::NoValue, format!("{cell} has no {}", quoted(name)))
            .label(place, "so this has no value")
            .help(format!("ask first, as in `if cell is {name} then cell.{name} else 0`"))
    }

    /// The error for a `number`, written at `place`, that is not among a family's `values`.
    pub fn no_member(&self, number: i64, place: &Span, values: &RangeInclusive<i64>) -> Diagnostic {
        let message = format!("{} has no mark of value {number}", quoted(self.name.text()));
        Diagnostic::error(Code::OutOfRange, message)
            .label(place, format!("this is {number}"))
            .help(format!("its values are {}..{}", values.start(), values.end()))
    }
}
