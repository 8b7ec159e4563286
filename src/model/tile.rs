use std::ops::RangeInclusive;

use crate::diagnostic::{Code, Diagnostic, Result, Span, quoted};
use crate::grid::Tile;

use super::{Expr, Looks, Mark, Marking, Number, Range, Side};

/// One `tile` declaration.
#[derive(Clone, Debug)]
pub struct TileKind {
    pub name: Span,
    pub members: Members,
    /// Of a tile with `vs`, which has a kind for each player.
    pub side: Option<Side>,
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

/// A glyph with holes for the values of marks, as `{Down}\{Across}`.
#[derive(Clone, Debug)]
pub struct GlyphPattern {
    /// With the marks that it always lays. Its text is as it was written.
    pub glyph: Glyph,
    /// The mark of each hole, with the text before it.
    pub holes: Vec<(String, usize)>,
    pub ending: String,
}

impl GlyphPattern {
    pub const MAX_HOLES: usize = 4;

    /// How it writes a cell, if it shows exactly these marks.
    pub fn spell(&self, tile: Tile, marks: &[Marking], declared: &[Mark]) -> Option<String> {
        let has_hole = |marking: &Marking| self.holes.iter().any(|hole| hole.1 == marking.mark);
        let others = marks.iter().filter(|it| !has_hole(it));
        (self.glyph.tile == tile && others.eq(&self.glyph.marks)).then_some(())?;
        let filling =
            |mark: usize| declared[mark].glyph(marks.iter().find(|it| it.mark == mark)?.value);
        let holes = self
            .holes
            .iter()
            .map(|(text, mark)| text.clone() + &filling(*mark).unwrap_or_default());
        Some(holes.collect::<String>() + &self.ending).filter(|text| !text.is_empty())
    }
}
