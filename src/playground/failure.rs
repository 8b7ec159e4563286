use itertools::Itertools;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Error};

/// Why a request has no answer.
#[derive(Serialize)]
pub struct Failure {
    cause: Cause,
    #[serde(flatten)]
    remark: Remark,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Rules,
    Board,
    Other,
}

/// A diagnostic, in two parts. The message has the advice on a further line.
#[derive(Default, Serialize)]
pub struct Remark {
    pub message: String,
    /// The lines of the text that it is about.
    pub report: String,
}

impl Failure {
    /// Of several errors, the first is told.
    pub fn new(cause: Cause, error: impl Into<Error>) -> Self {
        let error = error.into();
        let first = error.diagnostics().iter().find_or_first(|it| it.is_error());
        Self { cause, remark: first.map(Remark::new).unwrap_or_default() }
    }

    pub fn plain(message: impl ToString) -> Self {
        Self {
            cause: Cause::Other,
            remark: Remark { message: message.to_string(), report: String::new() },
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::new(Cause::Other, error)
    }
}

impl Remark {
    pub fn new(diagnostic: &Diagnostic) -> Self {
        let rendered = diagnostic.render(false);
        let mut is_within = false;
        let is_excerpt = |line: &&str| {
            let is_shown = is_within || line.trim_start().starts_with('╭');
            is_within = is_shown && !line.trim_start().starts_with('╰');
            is_shown
        };
        let report = rendered.lines().filter(is_excerpt).join("\n");
        let advice = diagnostic.page_advice().unwrap_or_default();
        // Advice of several lines is a picture.
        match advice.contains('\n') {
            true => Self { message: diagnostic.to_string(), report: format!("{report}\n{advice}") },
            false => Self { message: format!("{diagnostic}\n{advice}").trim_end().into(), report },
        }
    }
}
