use std::ops::RangeInclusive;

use crate::diagnostic::{Code, Diagnostic, Result, Span, quoted};
use crate::grid::Tile;

use super::{Expr, Looks, Marking, Number, Range};

/// One `tile` declaration.
#[derive(Clone, Debug)]
pub struct TileKind {
    pub name: Span,
    pub members: Members,
    pub rigid: bool,
    pub looks: Looks,
}

impl TileKind {
    /// The values of its tiles. `evaluate` gives those of a family's range.
    pub fn values<E: From<Diagnostic>>(
        &self,
        evaluate: impl FnOnce(&Expr<Range>) -> Result<RangeInclusive<i64>, E>,
    ) -> Result<RangeInclusive<i64>, E> {
        let range = match &self.members {
            Members::One(tile) => return Ok(tile.value()..=tile.value()),
            Members::Letters(range) | Members::Numbers(range) => range,
        };
        let values = evaluate(range)?;
        let (low, high) = (values.start(), values.end());
        if values.is_empty() || Tile::VALUES.contains(low) && Tile::VALUES.contains(high) {
            return Ok(values);
        }
        let message = format!("a family's values lie within {:?}", Tile::VALUES);
        Err(Diagnostic::error(Code::TooLarge, message)
            .label(&range.span, format!("this is {low}..{high}"))
            .help("use a smaller range")
            .into())
    }

    /// The error for a `number`, written at `place`, that is not among a family's `values`.
    pub fn no_member(&self, number: i64, place: &Span, values: &RangeInclusive<i64>) -> Diagnostic {
        let message = format!("{} has no tile of value {number}", quoted(self.name.text()));
        Diagnostic::error(Code::OutOfRange, message)
            .label(place, format!("this is {number}"))
            .help(format!("its values are {}..{}", values.start(), values.end()))
    }

    /// The same, if neither the `value` nor the family's range depends on the input.
    pub fn no_constant_member(&self, value: &Expr<Number>) -> Option<Diagnostic> {
        let (number, values) = (value.constant()?, self.range()?.constant()?);
        (!values.contains(&number)).then(|| self.no_member(number, &value.span, &values))
    }

    /// A family's range.
    pub fn range(&self) -> Option<&Expr<Range>> {
        match &self.members {
            Members::One(_) => None,
            Members::Letters(range) | Members::Numbers(range) => Some(range),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Members {
    One(Tile),
    /// A family of letters, and the range of their values.
    Letters(Expr<Range>),
    /// A family of numbers, and their range, which may use the input.
    Numbers(Expr<Range>),
}

/// How a tile, with the marks under it, is written.
#[derive(Clone, Debug)]
pub struct Glyph {
    pub text: String,
    pub tile: Tile,
    /// Rising.
    pub marks: Vec<Marking>,
    pub span: Span,
}
