use clap::Args;
use itertools::Itertools;

use crate::model::BuiltIn;
use crate::sorting::Ordered;

use super::console::{Outcome, Status, print};

/// List the built-in specs, which any command takes by name
#[derive(Args)]
#[command(after_help = "Example:\n  qimen list")]
pub struct List {}

impl List {
    pub fn execute(self) -> Outcome {
        let specs = BuiltIn::all().ordered().collect_vec();
        let width = specs.iter().map(|(_, name, _)| name.len()).max().unwrap_or(0);
        let mut folders = specs.chunk_by(|a, b| a.0 == b.0).map(|folder| {
            folder
                .iter()
                .map(|(_, name, text)| format!("{name:width$}  {}\n", BuiltIn::gist(text)))
                .join("")
        });
        print(&folders.join("\n"))?;
        Ok(Status::DONE)
    }
}
