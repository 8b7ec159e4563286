use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use super::console::{Outcome, Status, print};

/// Print a script that completes qimen's commands and options in a shell
#[derive(Args)]
#[command(after_help = "Examples:\n  source <(qimen completions bash)\n  \
                        qimen completions fish > ~/.config/fish/completions/qimen.fish")]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Outcome {
        // The generator panics if it cannot write, so it is not handed standard output.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "qimen", &mut script);
        print(&String::from_utf8_lossy(&script))?;
        Ok(Status::DONE)
    }
}
