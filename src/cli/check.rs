use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::console::{Outcome, Status, note, print_verdict, show};
use super::spec::Settings;
use crate::check::lint::lint;
use crate::diagnostic::Diagnostic;

/// Report the errors and warnings in specs
#[derive(Args)]
#[command(after_help = "Example:\n  qimen check my-puzzle.rules")]
pub struct Check {
    /// .rules files, or names of built-in specs
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Print each error and warning as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

impl Check {
    pub fn execute(self) -> Outcome {
        let mut status = Status::DONE;
        for spec in &self.specs {
            let found = match self.settings.load(spec) {
                Ok(model) => lint(&model),
                Err(error) => error.diagnostics().to_vec(),
            };
            if found.iter().any(|found| found.is_error() || self.deny_warnings) {
                status = Status::MISTAKE;
            }
            if self.json {
                found.iter().try_for_each(|found| print_verdict(&json_line(found, spec)))?;
            } else if found.is_empty() && io::stderr().is_terminal() {
                note(&format!("{}: ok", spec.display()));
            } else {
                show(&found);
            }
        }
        Ok(status)
    }
}

/// What has no place in a file, such as a missing one, has a null line and column.
fn json_line(found: &Diagnostic, spec: &Path) -> String {
    let location = found.location();
    let object = json!({
        "severity": if found.is_error() { "error" } else { "warning" },
        "code": found.kind().to_string(),
        "message": found.to_string(),
        "help": found.advice(),
        "file": location.map_or(spec.to_string_lossy(), |it| it.file.into()),
        "line": location.map(|it| it.line),
        "column": location.map(|it| it.column),
    });
    format!("{object}\n")
}
