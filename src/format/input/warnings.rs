use crate::diagnostic::{Code, Diagnostic, Findings, Result, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// Takes boards as people save them.
    Lenient,
    /// Takes the format and nothing else.
    Exact,
}

/// What can be read but may not be meant: warnings to a lenient reader, errors to an exact one.
pub struct Warnings {
    pub strictness: Strictness,
    others: Vec<Diagnostic>,
    skipped: Findings,
    /// The first line that was skipped although it looks like a row.
    pub first_skipped: Option<Span>,
}

impl Warnings {
    pub fn new(strictness: Strictness) -> Self {
        Self { strictness, others: Vec::new(), skipped: Findings::default(), first_skipped: None }
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        [self.skipped.sorted(&[]), self.others].concat()
    }

    /// Warns of a skipped line. Each may be a lost level, so each has its own warning.
    pub fn skipped(&mut self, line: Span) -> Result<()> {
        let is_exact = self.strictness == Strictness::Exact;
        let report = if is_exact { Diagnostic::error } else { Diagnostic::warning };
        let warning = report(Code::TitleLine, "a line that looks like a row was skipped")
            .label(&line, "taken for a comment")
            .help("if it is a row, mend it; if not, put it in plain words");
        if is_exact {
            return Err(warning);
        }
        self.skipped.push(warning);
        self.first_skipped.get_or_insert(line);
        Ok(())
    }

    /// Raises a warning, unless it was raised before: a slip in every case is one warning.
    pub fn raise(
        &mut self,
        code: Code,
        message: &str,
        explain: impl FnOnce(Diagnostic) -> Diagnostic,
    ) -> Result<()> {
        if self.strictness == Strictness::Exact {
            return Err(explain(Diagnostic::error(code, message)));
        }
        let warning = Diagnostic::warning(code, message);
        if !self.others.iter().any(|earlier| earlier.to_string() == warning.to_string()) {
            self.others.push(explain(warning));
        }
        Ok(())
    }
}
