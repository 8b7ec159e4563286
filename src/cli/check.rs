use std::path::PathBuf;

use clap::Args;

use super::console::{Outcome, Status, show};
use super::spec::Settings;

/// Report the errors and warnings in specs
#[derive(Args)]
#[command(after_help = "Example:\n  qimen check my-puzzle.rules")]
pub struct Check {
    /// .rules files, or names of built-in specs
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl Check {
    pub fn execute(self) -> Outcome {
        let mut status = Status::DONE;
        for spec in &self.specs {
            match self.settings.load(spec) {
                Ok(model) => show(&model.warnings),
                Err(error) => {
                    show(error.diagnostics());
                    status = Status::MISTAKE;
                }
            }
        }
        Ok(status)
    }
}
