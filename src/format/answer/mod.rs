//! Reads an answer back through the templates that write it.
//!
//! A text is first matched to a template's shape, which gives a value for each hole. What the
//! values mean is then checked against a position.

mod binding;
mod list;
mod moves;
mod near_misses;
mod pattern;
mod scanner;
mod text;

pub use list::MoveList;
pub use moves::{Matches, MoveReader};
pub use pattern::{Field, Mismatch, Pattern, Shape};
pub use scanner::Scanner;
pub use text::Text;

use crate::model::{Model, Outcome, Segment, Template};

/// A spec's `output`, taken apart for reading.
pub struct AnswerFormat<'m> {
    /// None where the text is bare moves, which need nothing between them.
    pub impossible: Option<Pattern<'m>>,
    pub solved: Vec<Form<'m>>,
}

/// One `solved` line, or the line of a game's outcome.
#[derive(Clone, Copy)]
pub struct Form<'m> {
    /// Its place among them; none for bare moves and for outcomes.
    pub line: Option<usize>,
    pub outcome: Option<Outcome>,
    /// All up to its moves, or all of it if it has none.
    pub opening: Pattern<'m>,
    /// What follows its moves, if it has them.
    pub closing: Option<Pattern<'m>>,
    /// Whether nothing but a newline tells where a case's moves end.
    pub ends_at_newline: bool,
}

impl<'m> AnswerFormat<'m> {
    pub fn new(model: &'m Model) -> Self {
        let outcomes = model
            .output
            .outcomes
            .iter()
            .zip(Outcome::ALL)
            .map(|(template, it)| Form { outcome: Some(it), ..Form::of(model, template) });
        Self {
            impossible: Some(Pattern::new(&model.output.impossible.segments, false)),
            solved: (0..model.output.solved.len())
                .map(|line| Form::new(model, line))
                .chain(outcomes)
                .collect(),
        }
    }

    /// That of an example's `play`.
    pub fn bare_moves() -> Self {
        let nothing = Pattern::new(&[], false);
        let form = Form {
            line: None,
            outcome: None,
            opening: nothing,
            closing: Some(nothing),
            ends_at_newline: false,
        };
        Self { impossible: None, solved: vec![form] }
    }
}

impl<'m> Form<'m> {
    pub fn new(model: &'m Model, line: usize) -> Self {
        Self { line: Some(line), ..Self::of(model, &model.output.solved[line].template) }
    }

    /// That of any template of a whole answer.
    pub fn of(model: &'m Model, template: &'m Template) -> Self {
        let (output, solved) = (&model.output, &template.segments[..]);
        let (opening, closing) =
            match solved.iter().position(|segment| matches!(segment, Segment::Moves)) {
                Some(at) => (
                    Pattern::new(&solved[..at], true),
                    Some(Pattern::new(&solved[at + 1..], false)),
                ),
                None => (Pattern::new(solved, output.ended.is_empty()), None),
            };
        let has_count = model.metrics.iter().any(|metric| opening.mentions(metric.slot));
        let has_lines = output.joined.contains('\n')
            || model.actions.iter().any(|action| has_newline(&action.template));
        let ends_at_newline = closing.is_some_and(Pattern::is_blank)
            && output.ended.contains('\n')
            && !has_count
            && !has_lines;
        Self { line: None, outcome: None, opening, closing, ends_at_newline }
    }

    pub fn is_bare(self) -> bool {
        self.line.is_none() && self.outcome.is_none()
    }
}

fn has_newline(template: &Template) -> bool {
    template.segments.iter().any(|segment| match segment {
        Segment::Text(text) => text.contains('\n'),
        _ => matches!(segment, Segment::Board(_)),
    })
}
