use std::fmt;

use miette::{LabeledSpan, SourceCode};

use super::Diagnostic;

/// Everything that is wrong with a spec or an input: one diagnostic or more.
#[derive(Clone, Debug)]
pub struct Error(pub(super) Vec<Diagnostic>);

impl Error {
    /// Each mistake, in the order of the text.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    fn first(&self) -> &dyn miette::Diagnostic {
        &self.0[0]
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0[0].fmt(f)
    }
}

impl std::error::Error for Error {}

impl miette::Diagnostic for Error {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.first().code()
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.first().help()
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.first().source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.first().labels()
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        let notes = self.first().related().into_iter().flatten();
        Some(Box::new(notes.chain(self.0[1..].iter().map(|other| other as _))))
    }
}
