//! Reads an answer back through the templates that write it.
//!
//! A text is first matched to a template's shape, which gives a value for each hole. What the
//! values mean is then checked against a position.

mod binding;
mod moves;
mod near_misses;
mod pattern;
mod scanner;
mod text;

pub use moves::{Matches, MoveReader};
pub use pattern::{Field, Mismatch, Pattern, Shape};
pub use scanner::Scanner;
pub use text::Text;

use crate::model::{Model, Segment, Slot, Template};

/// A spec's `output`, taken apart for reading.
pub struct AnswerFormat<'m> {
    pub impossible: Pattern<'m>,
    /// `solved` up to its moves, or all of it if it has none.
    pub opening: Pattern<'m>,
    /// `solved` after its moves, if it has them.
    pub closing: Option<Pattern<'m>>,
    /// Whether nothing but a newline tells where a case's moves end.
    pub ends_at_newline: bool,
}

impl<'m> AnswerFormat<'m> {
    pub fn new(model: &'m Model) -> Self {
        let output = &model.output;
        let solved = &output.solved.segments[..];
        let (opening, closing) =
            match solved.iter().position(|segment| matches!(segment, Segment::Moves)) {
                Some(at) => (
                    Pattern::new(&solved[..at], true),
                    Some(Pattern::new(&solved[at + 1..], false)),
                ),
                None => (Pattern::new(solved, false), None),
            };
        let has_count = opening.mentions(Slot::LENGTH) || opening.mentions(Slot::COST);
        let has_lines = output.joined.contains('\n')
            || model.actions.iter().any(|action| has_newline(&action.template));
        Self {
            impossible: Pattern::new(&output.impossible.segments, false),
            ends_at_newline: closing.is_some_and(Pattern::is_blank) && !has_count && !has_lines,
            opening,
            closing,
        }
    }
}

fn has_newline(template: &Template) -> bool {
    template.segments.iter().any(|segment| match segment {
        Segment::Text(text) => text.contains('\n'),
        _ => matches!(segment, Segment::Board),
    })
}
