use itertools::Itertools;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Error};

/// Why a request has no answer.
#[derive(Debug, Serialize)]
pub struct Failure {
    cause: Cause,
    message: String,
    /// As the command line would show it.
    report: String,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Rules,
    Board,
    Request,
    Other,
}

impl Failure {
    pub fn new(cause: Cause, error: impl Into<Error>) -> Self {
        let error = error.into();
        let errors = error.diagnostics().iter().filter(|it| it.is_error()).collect_vec();
        let message = errors.first().map_or_else(|| error.to_string(), ToString::to_string);
        Self { cause, message, report: errors.into_iter().map(report).join("\n") }
    }

    pub fn plain(message: impl Into<String>) -> Self {
        Self { cause: Cause::Other, message: message.into(), report: String::new() }
    }

    pub fn of_request(error: serde_json::Error) -> Self {
        Self { cause: Cause::Request, ..Self::plain(error.to_string()) }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::new(Cause::Other, error)
    }
}

/// Without its code, which says least.
pub fn report(diagnostic: &Diagnostic) -> String {
    diagnostic.render(false).lines().skip(1).skip_while(|line| line.trim().is_empty()).join("\n")
}
