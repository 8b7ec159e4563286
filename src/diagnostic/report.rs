//! One error or warning: the message says what is wrong, a label where, the help what to type.

use std::{fmt, sync::OnceLock};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, Severity, SourceCode};

use super::excerpt::{Excerpt, printable};
use super::{Code, Fix, Span};

/// A result that fails with one diagnostic.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// An error or a warning that points into a spec, an input or an answer.
///
/// The offsets in its miette labels are into an excerpt; [`Self::location`] gives the true place.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Report>);

/// A place in a `Source`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location<'a> {
    /// The source's name.
    pub file: &'a str,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

#[derive(Clone, Debug)]
struct Report {
    severity: Severity,
    code: Code,
    message: String,
    help: Option<String>,
    /// What the playground says in place of help that names a command or an option.
    page_help: Option<String>,
    /// What may be said of it to someone who must not see the input or the spec.
    brief: Option<String>,
    /// All in one file, the main one first.
    labels: Vec<(Span, String)>,
    /// Labels in other files, since miette shows one file per diagnostic.
    notes: Vec<Diagnostic>,
    fixes: Vec<Fix>,
    excerpt: OnceLock<Option<Excerpt>>,
}

impl Diagnostic {
    pub(crate) fn error(code: Code, message: impl AsRef<str>) -> Self {
        Self(Box::new(Report {
            severity: Severity::Error,
            code,
            message: printable(message.as_ref()),
            help: None,
            page_help: None,
            brief: None,
            labels: Vec::new(),
            notes: Vec::new(),
            fixes: Vec::new(),
            excerpt: OnceLock::new(),
        }))
    }

    pub(crate) fn warning(code: Code, message: impl AsRef<str>) -> Self {
        Self::error(code, message).with_severity(Severity::Warning)
    }

    /// Gives it words that quote neither the input nor the spec.
    pub(crate) fn in_brief(mut self, brief: impl Into<String>) -> Self {
        self.0.brief = Some(brief.into());
        self
    }

    /// One line that quotes neither the input nor the spec.
    pub(crate) fn brief(&self) -> String {
        match (&self.0.brief, self.location()) {
            (Some(brief), _) => brief.clone(),
            (None, Some(Location { file, line, column })) => {
                format!("{} at {}:{line}:{column}", self.0.code, printable(file))
            }
            // With no place, it is about a file as a whole or about the arguments.
            (None, None) => self.to_string(),
        }
    }

    fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Adds a label. The first is the place of the mistake.
    pub(crate) fn label(mut self, span: &Span, text: impl AsRef<str>) -> Self {
        if self.span().is_none_or(|main| main.source == span.source) {
            self.0.labels.push((span.clone(), printable(text.as_ref())));
        } else {
            let note = Self::error(self.0.code, format!("see also {}", span.source.name()));
            self.0.notes.push(note.with_severity(Severity::Advice).label(span, text));
        }
        self
    }

    /// The same, if there is such a place.
    pub(crate) fn label_if(self, span: Option<&Span>, text: impl AsRef<str>) -> Self {
        if let Some(span) = span { self.label(span, text) } else { self }
    }

    /// Adds another place of the same mistake. The earliest is the main one.
    pub(super) fn also_at(&mut self, span: &Span, text: &str) {
        let mut span = span.clone();
        if let Some((main, _)) = self.0.labels.first_mut()
            && main.source == span.source
            && span.range().start < main.range().start
        {
            std::mem::swap(main, &mut span);
        }
        *self = self.clone().label(&span, text);
    }

    pub(crate) fn help(mut self, help: impl AsRef<str>) -> Self {
        (self.0.help, self.0.page_help) = (Some(printable(help.as_ref())), None);
        self
    }

    /// Words the help anew for the playground, which has no command line. An empty text leaves it out there.
    pub(crate) fn on_page(mut self, help: impl AsRef<str>) -> Self {
        self.0.page_help = Some(printable(help.as_ref()));
        self
    }

    /// The same mistake under another code, if it has this one.
    pub(crate) fn recoded(mut self, from: Code, to: Code) -> Self {
        if self.0.code == from {
            self.0.code = to;
        }
        self
    }

    /// Adds ways to mend it, the likeliest first.
    pub(crate) fn fixed_by(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.0.fixes.extend(fixes);
        self
    }

    /// Lets its fixes also mend another place of the same mistake.
    pub(super) fn also_fix(&mut self, other: &Self) {
        for (own, other) in self.0.fixes.iter_mut().zip(&other.0.fixes) {
            if own.title == other.title && !own.edits.contains(&other.edits[0]) {
                own.edits.extend_from_slice(&other.edits);
            }
        }
    }

    pub(crate) fn fixes(&self) -> &[Fix] {
        &self.0.fixes
    }

    pub(crate) fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn page_advice(&self) -> Option<&str> {
        self.0.page_help.as_deref().or(self.advice()).filter(|it| !it.is_empty())
    }

    pub(crate) fn kind(&self) -> Code {
        self.0.code
    }

    pub(crate) fn span(&self) -> Option<&Span> {
        self.0.labels.first().map(|(span, _)| span)
    }

    /// Every place that it points to, in any file.
    pub(crate) fn spans(&self) -> impl Iterator<Item = &Span> {
        self.places().map(|(span, _)| span)
    }

    /// The same, each with its label.
    pub(crate) fn places(&self) -> impl Iterator<Item = &(Span, String)> {
        self.0.labels.iter().chain(self.0.notes.iter().flat_map(|note| &note.0.labels))
    }

    /// Where the mistake is, unless it has no place in a text.
    pub fn location(&self) -> Option<Location<'_>> {
        let span = self.span()?;
        let (line, column) = span.position();
        Some(Location { file: span.source.name(), line, column })
    }

    /// Whether it is an error, and not only a warning.
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// The whole report as a terminal shows it.
    pub(crate) fn render(&self, colour: bool) -> String {
        let theme =
            if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme).with_width(100).with_links(false);
        let mut text = String::new();
        let _ = handler.with_break_words(false).render_report(&mut text, self);
        text
    }

    fn excerpt(&self) -> Option<&Excerpt> {
        self.0.excerpt.get_or_init(|| Excerpt::new(&self.0.labels)).as_ref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Diagnostic {}

impl miette::Diagnostic for Diagnostic {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        (self.0.severity != Severity::Advice).then(|| Box::new(self.0.code) as _)
    }

    fn severity(&self) -> Option<Severity> {
        Some(self.0.severity)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.0.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpt().map(|excerpt| excerpt as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.excerpt().map(|excerpt| Box::new(excerpt.labels.iter().cloned()) as _)
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.0.notes.iter().map(|note| note as _)))
    }
}
