use crate::sorting::Order as _;

use super::{Code, Diagnostic, Error, Source};

/// The most places shown for one unknown name.
const MAX_PLACES: usize = 4;

/// Gathers the errors in a spec, each once however often it is met.
#[derive(Default)]
pub struct Findings(Vec<Diagnostic>);

impl Findings {
    /// The most that are reported for one spec.
    pub const MAX: usize = 50;

    pub fn push(&mut self, new: Diagnostic) {
        let is_same = |old: &Diagnostic| match new.span() {
            Some(span) => old.kind() == new.kind() && old.span() == Some(span),
            None => old.to_string() == new.to_string(),
        };
        if self.is_full() || self.0.iter().any(is_same) {
            return;
        }
        // One missing declaration is one mistake, wherever its name is used.
        let same_name = self.0.iter_mut().find(|old| {
            [old.kind(), new.kind()] == [Code::UnknownName; 2] && old.to_string() == new.to_string()
        });
        match (same_name, new.span()) {
            (Some(old), Some(span)) => {
                old.also_fix(&new);
                if old.spans().count() < MAX_PLACES && old.spans().all(|place| place != span) {
                    old.also_at(span, "nor here");
                }
            }
            _ => self.0.push(new),
        }
    }

    /// Whether looking for more is wasted work.
    pub fn is_full(&self) -> bool {
        self.0.len() > Self::MAX
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, code: Code) -> bool {
        self.0.iter().any(|found| found.kind() == code)
    }

    /// Everything found, in the order of `files` and of their text.
    pub fn sorted(self, files: &[Source]) -> Vec<Diagnostic> {
        let mut found = self.0;
        let excess = found.split_off(found.len().min(Self::MAX));
        found.order_by(|diagnostic| {
            let span = diagnostic.span()?;
            Some((files.iter().position(|file| *file == span.source), span.range().start))
        });
        if let Some(next) = excess.first() {
            let message = format!("there are more than these {}", Self::MAX);
            let report = if next.is_error() { Diagnostic::error } else { Diagnostic::warning };
            found.push(report(Code::TooLarge, message).help("mend these, and check again"));
        }
        found
    }

    /// Fails if anything was found. A type error on a line that had to be mended in order to
    /// parse is left out, since the mending was a guess.
    pub fn into_result(mut self, files: &[Source]) -> Result<(), Error> {
        let line =
            |found: &Diagnostic| found.span().map(|span| (span.source.clone(), span.position().0));
        let mended: Vec<_> =
            self.0.iter().filter(|found| found.kind() == Code::Syntax).map(line).collect();
        if !self.is_full() {
            self.0
                .retain(|found| found.kind() != Code::WrongType || !mended.contains(&line(found)));
        }
        let found = self.sorted(files);
        if found.iter().any(Diagnostic::is_error) { Err(Error(found)) } else { Ok(()) }
    }
}

impl IntoIterator for Findings {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl Extend<Diagnostic> for Findings {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, found: I) {
        let mut found = found.into_iter();
        while !self.is_full()
            && let Some(next) = found.next()
        {
            self.push(next);
        }
    }
}
