//! Values that lowering writes out as several others, and the wording that is kept of them.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::model::Type;

use super::*;

/// No rule holds one, except as a part of how something was `Written`.
///
/// | Type | Parts |
/// | --- | --- |
/// | `Edge` | A cell, and the direction of one of its sides. |
/// | `Edges` | A *plane* for each side: the cells of which that side is in the set. |
/// | `Steps` | For each side, the cells that a step that way may enter; and then the directions. |
/// | `Corners` | None. |
#[derive(Clone, Debug, PartialEq)]
pub struct Tuple {
    pub ty: Type,
    pub parts: Vec<Any>,
}

/// The operation that an expression was written as, before lowering put it in other terms. Only people need it.
#[derive(Debug)]
pub struct Written {
    pub word: &'static str,
    pub operands: Vec<Any>,
}

impl Any {
    pub fn tuple(ty: Type, parts: Vec<Self>, span: &Span) -> Self {
        let measure = Measure::of(parts.iter().map(Node::part));
        if measure.is_broken {
            return Self::unknown(span);
        }
        let form = Arc::new(Tuple { ty, parts });
        Self::Tuple(Expr { form, span: span.clone(), measure, written: None })
    }

    /// Those of a tuple. Anything else has none.
    pub fn parts(&self) -> &[Self] {
        if let Self::Tuple(tuple) = self { &tuple.form().parts } else { &[] }
    }

    /// A part of a tuple. After a mistake it is broken.
    pub fn nth<F: Typed>(&self, place: usize) -> Expr<F> {
        let part = self.parts().get(place).and_then(Self::typed);
        part.cloned().unwrap_or_else(|| Expr::broken(self.span()))
    }
}

impl<F> Expr<F> {
    pub fn written_as(self, word: &'static str, operands: &[&Any]) -> Self {
        let operands = operands.iter().copied().cloned().collect();
        Self { written: Some(Arc::new(Written { word, operands })), ..self }
    }

    pub fn written(&self) -> Option<&Written> {
        self.written.as_deref()
    }
}
