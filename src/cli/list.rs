use super::console::{Outcome, Status, note};

#[derive(clap::Args)]
pub struct List {}

impl List {
    pub fn execute(self) -> Outcome {
        note("this command is not built yet");
        Ok(Status::USAGE)
    }
}
