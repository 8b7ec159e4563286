use std::ops::Range;

use crate::diagnostic::Result;
use crate::engine::Scope;
use crate::format::output::{board_text, drawing, read_drawing, spell};
use crate::model::{Node, Segment, Slot, Spelling, Type, Value, View};

use super::Text;

/// A stretch of a template.
#[derive(Clone, Copy)]
pub struct Pattern<'m> {
    pub(super) segments: &'m [Segment],
    /// Whether a digit may follow it directly.
    pub(super) is_open: bool,
    /// Whether it is only numbers with a space between each and the next, as most moves are.
    pub(super) is_numeric: bool,
}

/// One way in which a text fits a pattern.
#[derive(Clone)]
pub struct Shape {
    /// One for each hole.
    pub fields: Vec<Field>,
    pub end: usize,
}

/// What stands in a hole.
#[derive(Clone)]
pub struct Field {
    /// A board has none.
    pub value: Option<Value>,
    pub range: Range<usize>,
}

impl<'m> Pattern<'m> {
    pub(super) fn new(segments: &'m [Segment], is_open: bool) -> Self {
        let is_in_place = |(place, segment): (usize, &Segment)| match segment {
            Segment::Hole(expr, Spelling::Plain) => place % 2 == 0 && expr.ty() == Type::Number,
            Segment::Text(text) => place % 2 == 1 && text == " ",
            _ => false,
        };
        let is_numeric =
            !is_open && segments.len() % 2 == 1 && segments.iter().enumerate().all(is_in_place);
        Self { segments, is_open, is_numeric }
    }

    /// What follows the segment in this place.
    pub(super) fn after(self, place: usize) -> Self {
        Self { segments: &self.segments[place + 1..], is_numeric: false, ..self }
    }

    pub fn holes(self) -> impl Iterator<Item = &'m Segment> {
        self.segments
            .iter()
            .filter(|segment| matches!(segment, Segment::Hole(..) | Segment::Board(_)))
    }

    pub fn mentions(self, slot: Slot) -> bool {
        self.holes().any(|segment| mentions(segment, slot))
    }

    /// Whether it is only white space.
    pub fn is_blank(self) -> bool {
        self.segments
            .iter()
            .all(|segment| matches!(segment, Segment::Text(text) if text.trim().is_empty()))
    }

    /// The number in a plain `{length}` hole.
    pub fn count(self, fields: &[Field]) -> Option<(i64, Range<usize>)> {
        self.holes().zip(fields).find_map(|(segment, field)| match (segment, field.value) {
            (Segment::Hole(expr, _), Some(Value::Number(count)))
                if expr.as_local() == Some(Slot::LENGTH) =>
            {
                Some((count, field.range.clone()))
            }
            _ => None,
        })
    }

    /// The first field that is not what its hole would print, and what that is.
    pub fn mismatch(
        self,
        fields: &[Field],
        text: Text,
        scope: &mut Scope,
    ) -> Result<Option<Mismatch<'m>>> {
        for (hole, field) in self.holes().zip(fields) {
            if field.agrees(hole, text, scope)? {
                continue;
            }
            let mut expected = String::new();
            if let Segment::Hole(expr, spelling) = hole {
                spell(scope.value(expr)?, spelling, scope.puzzle, &mut expected);
            }
            return Ok(Some(Mismatch { hole, range: field.range.clone(), expected }));
        }
        Ok(None)
    }
}

/// A hole with the wrong thing in it.
pub struct Mismatch<'m> {
    pub hole: &'m Segment,
    pub range: Range<usize>,
    /// Empty for a board.
    pub expected: String,
}

impl Field {
    /// Whether it is what `hole` would print.
    pub(super) fn agrees(&self, hole: &Segment, text: Text, scope: &mut Scope) -> Result<bool> {
        if let Segment::Hole(expr, _) = hole {
            return Ok(self.value == Some(scope.value(expr)?));
        }
        if hole.view() == Some(View::Drawn) {
            let (own, start) = (drawing(scope)?, text.skip_space(self.range.start));
            return Ok(read_drawing(scope.puzzle, text.0, start)
                .is_ok_and(|(given, _)| own.is_like(&given)));
        }
        let board = board_text(scope.puzzle, scope.position, hole.view().unwrap_or(View::Whole));
        let texts = [&text.0[self.range.clone()], &board].map(|it| text.folded(it));
        let [given, expected] = texts.each_ref().map(|it| it.split_whitespace());
        Ok(if scope.puzzle.model.has_long_numbers() {
            given.eq(expected)
        } else {
            given.flat_map(str::chars).eq(expected.flat_map(str::chars))
        })
    }
}

pub(super) fn mentions(segment: &Segment, slot: Slot) -> bool {
    segment.expr().is_some_and(|expr| expr.uses(slot))
}
