use super::console::{Outcome, Status, note};

#[derive(clap::Args)]
pub struct Test {}

impl Test {
    pub fn execute(self) -> Outcome {
        note("this command is not built yet");
        Ok(Status::USAGE)
    }
}
