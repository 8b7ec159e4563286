//! How contest systems call a checker or a validator, and what they expect of it.

use std::ffi::{OsStr, OsString};

use clap::{Args, ValueEnum};

use super::console::Status;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Protocol {
    /// Hydro and other systems that run programs written with testlib
    Testlib,
    /// Kattis, DOMjudge and other users of the problem package format
    Kattis,
}

/// Where a test stands in its problem, which testlib is told and which changes no verdict.
#[derive(Args)]
pub struct TestPlace {
    #[arg(long, hide = true, allow_hyphen_values = true, requires = "protocol")]
    testset: Vec<OsString>,
    #[arg(long, hide = true, allow_hyphen_values = true, requires = "protocol")]
    group: Vec<OsString>,
}

impl Protocol {
    pub const KATTIS_YES: Status = Status(42);
    pub const KATTIS_NO: Status = Status(43);
    /// How testlib starts a message about a fault that is not the contestant's.
    pub const TESTLIB_FAIL: &str = "FAIL";

    /// The protocol that a command line names, even if the rest of it makes no sense.
    pub fn named(words: &[OsString]) -> Option<Self> {
        let name = words.iter().enumerate().find_map(|(at, word)| match word.to_str()? {
            "--protocol" => words.get(at + 1)?.to_str(),
            word => word.strip_prefix("--protocol="),
        });
        Self::from_str(name?, false).ok()
    }

    /// Respells the system's arguments so that `program` can parse them.
    pub fn respell(self, words: &mut Vec<OsString>, program: &clap::Command) {
        match self {
            Self::Testlib => words
                .iter_mut()
                .filter(|word| word.eq_ignore_ascii_case("-appes"))
                .for_each(|word| *word = "--appes".into()),
            // A package may pass any flags, and from the first that is not ours they are plain words.
            Self::Kattis => {
                let command = words.get(1).and_then(|name| program.find_subcommand(name));
                let first =
                    command.and_then(|it| words.iter().position(|word| is_foreign(word, it)));
                if let Some(at) = first.filter(|&at| words[at] != "--") {
                    words.insert(at, "--".into());
                }
            }
        }
    }
}

/// Whether a word looks like an option, but is none of the command's.
fn is_foreign(word: &OsStr, command: &clap::Command) -> bool {
    let word = word.to_string_lossy();
    let name = word.split('=').next().and_then(|name| name.strip_prefix("--"));
    let mut own = command.get_arguments().filter_map(clap::Arg::get_long).chain(["help"]);
    word.starts_with('-') && !matches!(&*word, "-" | "-h") && !own.any(|own| name == Some(own))
}
