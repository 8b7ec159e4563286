use std::ops::Range;

use crate::diagnostic::Result;
use crate::engine::Scope;
use crate::format::output::{board_text, spell};
use crate::model::{Members, Op, Piece, Slot, Value};

use super::Text;

/// A stretch of a template.
#[derive(Clone, Copy)]
pub struct Pattern<'m> {
    pub(super) pieces: &'m [Piece],
    /// Whether a digit may follow it directly.
    pub(super) is_open: bool,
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
    pub(super) fn new(pieces: &'m [Piece], is_open: bool) -> Self {
        Self { pieces, is_open }
    }

    pub fn holes(self) -> impl Iterator<Item = &'m Piece> {
        self.pieces.iter().filter(|piece| matches!(piece, Piece::Hole(..) | Piece::Board))
    }

    pub fn mentions(self, slot: Slot) -> bool {
        self.holes().any(|piece| mentions(piece, slot))
    }

    /// Whether it is only white space.
    pub fn is_blank(self) -> bool {
        self.pieces.iter().all(|piece| matches!(piece, Piece::Text(text) if text.trim().is_empty()))
    }

    /// The number in a plain `{length}` hole.
    pub fn count(self, fields: &[Field]) -> Option<(i64, Range<usize>)> {
        self.holes().zip(fields).find_map(|(piece, field)| match (piece, field.value) {
            (Piece::Hole(expr, _), Some(Value::Number(count)))
                if expr.op == Op::Local(Slot::LENGTH) =>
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
            if let Piece::Hole(expr, spelling) = hole {
                spell(scope.value(expr)?, spelling, scope.puzzle, &mut expected);
            }
            return Ok(Some(Mismatch { hole, range: field.range.clone(), expected }));
        }
        Ok(None)
    }
}

/// A hole with the wrong thing in it.
pub struct Mismatch<'m> {
    pub hole: &'m Piece,
    pub range: Range<usize>,
    /// Empty for a board.
    pub expected: String,
}

impl Field {
    /// Whether it is what `hole` would print.
    pub(super) fn agrees(&self, hole: &Piece, text: Text, scope: &mut Scope) -> Result<bool> {
        if let Piece::Hole(expr, _) = hole {
            return Ok(self.value == Some(scope.value(expr)?));
        }
        let board = board_text(scope.puzzle, &scope.position.board);
        let [given, expected] = [&text.0[self.range.clone()], &board].map(str::split_whitespace);
        let kinds = &scope.puzzle.model.kinds;
        Ok(if kinds.iter().any(|kind| matches!(kind.members, Members::Numbers(_))) {
            given.eq(expected)
        } else {
            given.flat_map(str::chars).eq(expected.flat_map(str::chars))
        })
    }
}

pub(super) fn mentions(piece: &Piece, slot: Slot) -> bool {
    matches!(piece, Piece::Hole(expr, _) if expr.mentions(&|op| *op == Op::Local(slot)))
}
