//! Typed expressions: an enum of forms for each type. Lowering leaves few forms: `no S` is
//! `not some S`, `a > b` is `b < a`, `any` is `not all not`, and a `let` is replaced by its body.
//!
//! The engine and the compilers match every form by name, so a new one does not compile until
//! each of them handles it.

mod any;
mod domain;
mod folding;
mod operands;
mod part;
mod scalar;
mod tuple;

use std::sync::Arc;

use crate::diagnostic::Span;

use super::{Slot, Type};
pub use any::{Any, Domain, Scalar};
pub use domain::{Cells, Dirs, Landings, Range, Sets, Tiles};
pub use folding::Folding;
pub use operands::{Operands, Read};
pub use part::{Node, Part};
pub use scalar::{Condition, Entry, List, Number, OneCell, OneDir, OneTile, Reading};
pub use tuple::{Tuple, Written};

/// A form, and where it is written. Two are equal wherever they are written.
#[derive(Debug)]
pub struct Expr<F> {
    form: Arc<F>,
    pub span: Span,
    measure: Measure,
    written: Option<Arc<Written>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Measure {
    /// How many forms it has in all, and how deep they nest.
    pub size: u32,
    pub depth: u32,
    /// It stands in after a mistake, so that nothing more is said about it. No `Model` has one.
    pub is_broken: bool,
}

impl Measure {
    /// That of a form with these parts.
    fn of<'e>(parts: impl IntoIterator<Item = Part<'e>>) -> Self {
        let alone = Self { size: 1, depth: 1, is_broken: false };
        parts.into_iter().map(Part::measure).fold(alone, |whole, part| Self {
            size: whole.size.saturating_add(part.size),
            depth: whole.depth.max(part.depth + 1),
            is_broken: whole.is_broken || part.is_broken,
        })
    }
}

/// `if test then … else …`
#[derive(Clone, Debug, PartialEq)]
pub struct Choice<F> {
    pub test: Expr<Condition>,
    pub then: Expr<F>,
    pub otherwise: Expr<F>,
}

/// The forms of one type.
pub trait Typed: Operands + Folding {
    const TYPE: Type;

    fn local(slot: Slot) -> Self;
    fn choice(choice: Choice<Self>) -> Self;
    fn part(expr: &Expr<Self>) -> Part<'_>;
    /// The part, if it is of this type.
    fn of(part: Part<'_>) -> Option<&Expr<Self>>;
}

impl<F> Expr<F> {
    #[inline(always)]
    pub fn form(&self) -> &F {
        &self.form
    }

    /// The same expression, reported at another place.
    pub fn at(self, span: &Span) -> Self {
        Self { span: span.clone(), ..self }
    }
}

impl<F: Typed> Expr<F> {
    /// It is worked out at once where its parts are constant.
    pub fn new(form: F, span: &Span) -> Self {
        if form.parts().iter().any(|part| part.measure().is_broken) {
            return Self::broken(span);
        }
        let form = form.folded().and_then(Result::ok).unwrap_or(form);
        let measure = Measure::of(form.parts());
        Self { form: Arc::new(form), span: span.clone(), measure, written: None }
    }

    pub(super) fn broken(span: &Span) -> Self {
        let measure = Measure { size: 1, depth: 1, is_broken: true };
        Self { form: Arc::new(F::local(Slot::LENGTH)), span: span.clone(), measure, written: None }
    }

    pub(super) fn choice(choice: Choice<F>, span: &Span) -> Self {
        let is_broken = choice.then.measure.is_broken || choice.otherwise.measure.is_broken;
        match choice.test.constant() {
            Some(true) if !is_broken => choice.then.at(span),
            Some(false) if !is_broken => choice.otherwise.at(span),
            _ => Self::new(F::choice(choice), span),
        }
    }
}

impl<F> Clone for Expr<F> {
    fn clone(&self) -> Self {
        let (form, span, written) = (self.form.clone(), self.span.clone(), self.written.clone());
        Self { form, span, measure: self.measure, written }
    }
}

impl<F: PartialEq> PartialEq for Expr<F> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.form, &other.form) || self.form == other.form
    }
}
