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

/// A diagnostic, in two parts.
#[derive(Default, Serialize)]
pub struct Remark {
    pub message: String,
    /// What the command line shows below the message.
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
        let is_below =
            |line: &&str| ["╭", "help:"].iter().any(|it| line.trim_start().starts_with(it));
        let report = diagnostic.render(false).lines().skip_while(|line| !is_below(line)).join("\n");
        Self { message: diagnostic.to_string(), report }
    }
}
