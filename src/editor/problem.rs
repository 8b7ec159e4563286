//! Errors, warnings and failed examples, each with a place in the document's own file.

use std::ops::Range;
use std::path::Path;

use crate::check::example::{self, Trial};
use crate::check::lint::lint;
use crate::diagnostic::{Code, Diagnostic, Fix, Span};
use crate::solve::{Options, Portfolio};
use crate::syntax::{Role, ast::Item};

use super::document::Document;

#[derive(Clone)]
pub struct Problem {
    pub range: Range<usize>,
    pub severity: Severity,
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// What to type, in the words for an editor and in those for the playground.
    pub help: Option<String>,
    pub page_help: Option<String>,
    /// Its other places, in any file, each with its label.
    pub related: Vec<(Span, String)>,
    /// They change only the document's own file.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl Document {
    /// What `qimen check` reports. One that lies in a base is shown at `extends`.
    pub fn problems(&self) -> Vec<Problem> {
        let found = self.model.as_ref().map_or_else(|error| error.diagnostics().to_vec(), lint);
        let whole = self.source().span(0..self.source().text().len());
        let base = self.own_lexemes().iter().find(|it| it.role == Role::Base);
        found
            .iter()
            .map(|it| self.problem(it, &whole, base.map_or(0..0, |it| it.span.range())))
            .collect()
    }

    /// Runs one example after another, and gives those that do not pass. A spec with errors runs none.
    pub fn failed_examples(&self, options: &Options) -> impl Iterator<Item = Problem> {
        let lines = self.declarations.iter().filter(|it| matches!(it.item, Item::Example { .. }));
        let examples =
            self.model.iter().flat_map(|model| model.examples.iter().map(move |it| (model, it)));
        examples.zip(lines).filter_map(move |((model, example), line)| {
            let run = |cases: &[_]| example::run(example, cases, &Portfolio::default(), options);
            let (why, severity) = match example::read(model, example)
                .map_or_else(Trial::Failed, |it| run(&it.puzzles))
            {
                Trial::Passed => return None,
                Trial::Undecided(why) => (
                    why.help("`qimen test --time-limit` can give it longer").on_page(""),
                    Severity::Warning,
                ),
                Trial::Failed(why) => (why, Severity::Error),
            };
            let title = line.name.as_ref().unwrap_or(&line.span).range();
            Some(Problem { severity, ..self.problem(&why, &line.span, title) })
        })
    }

    /// It is shown at its first place within a `part` of the file, or failing that `elsewhere`.
    fn problem(&self, found: &Diagnostic, part: &Span, elsewhere: Range<usize>) -> Problem {
        let mut related: Vec<_> = found.places().cloned().collect();
        let main = related.iter().position(|it| part.contains(&it.0)).map(|at| related.remove(at));
        let message = match (&main, found.span().filter(|it| !self.is_own(it))) {
            (None, Some(place)) => {
                let file = Path::new(place.source.name()).file_name().unwrap_or_default();
                format!("in {}, line {}: {found}", file.display(), place.position().0)
            }
            // An editor's underline says "here".
            (Some((_, label)), _) if !label.ends_with("here") => format!("{found}\n{label}"),
            _ => found.to_string(),
        };

        let fixes = found.fixes().iter().filter(|_| found.span().is_some_and(|it| self.is_own(it)));
        let own = |fix: &Fix| Fix {
            edits: fix.edits.iter().filter(|it| self.is_own(&it.0)).cloned().collect(),
            ..fix.clone()
        };
        Problem {
            range: main.map_or(elsewhere, |it| it.0.range()),
            severity: if found.is_error() { Severity::Error } else { Severity::Warning },
            code: found.kind(),
            message,
            help: found.advice().map(String::from),
            page_help: found.page_advice().map(String::from),
            related,
            fixes: fixes.map(own).filter(|it| !it.edits.is_empty()).collect(),
        }
    }
}

impl Problem {
    /// Whether it, or a fix of it, lies in a range or at its edge.
    pub fn touches(&self, range: &Range<usize>) -> bool {
        let edits = self.fixes.iter().flat_map(|it| &it.edits).map(|it| it.0.range());
        edits
            .chain([self.range.clone()])
            .any(|own| own.start <= range.end && range.start <= own.end)
    }
}
