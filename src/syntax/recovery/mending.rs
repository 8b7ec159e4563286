use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic, Edit, Findings, Fix, Source};
use crate::sorting::Order as _;

/// Stands in for a mistake that has been reported and cannot be mended. No line that holds it
/// parses, and nothing more is said about that line.
pub const REPORTED: &str = "\0";

/// One pass over a text, which reports mistakes and mends them so that parsing can go on.
pub struct Mending<'a> {
    pub source: &'a Source,
    pub findings: &'a mut Findings,
    edits: Vec<Edit>,
}

impl<'a> Mending<'a> {
    pub fn new(source: &'a Source, findings: &'a mut Findings) -> Self {
        Self { source, findings, edits: Vec::new() }
    }

    pub fn report(&mut self, place: Range<usize>, words: [&str; 3], fix: Option<Fix>) {
        let [message, label, help] = words;
        let error = Diagnostic::error(Code::Syntax, message).label(&self.source.span(place), label);
        self.findings.push(error.help(help).fixed_by(fix));
    }

    /// Reports a mistake that cannot be mended, and leaves its line out.
    pub fn give_up(&mut self, place: Range<usize>, words: [&str; 3], fix: Option<Fix>) {
        self.report(place.clone(), words, fix);
        self.edit(place, REPORTED);
    }

    /// What the author should type. An `edit` need only be good enough to go on with.
    pub fn fix(&self, place: Range<usize>, new: impl Into<String>) -> Option<Fix> {
        Some(Fix::replace(&self.source.span(place), new))
    }

    pub fn edit(&mut self, place: Range<usize>, new: impl Into<String>) {
        self.edits.push((place, new.into()));
    }

    /// The mended text, if it differs.
    pub fn finish(mut self) -> Option<Source> {
        self.edits.order_by(|(place, _)| (place.start, place.end));
        let whole = 0..self.source.text().len();
        (!self.edits.is_empty()).then(|| self.source.edited(whole, &self.edits))
    }
}
