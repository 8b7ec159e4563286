//! Standard output, standard error and exit statuses.

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};

use crate::diagnostic::{Diagnostic, Error};

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub u8);

impl Status {
    pub const DONE: Self = Self(0);
    pub const MISTAKE: Self = Self(1);
    pub const USAGE: Self = Self(2);
    pub const UNDECIDED: Self = Self(3);
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        status.0.into()
    }
}

/// Why a command stopped early.
pub enum Failure {
    Mistakes(Error),
    /// It cannot do what was asked, for this reason.
    Refusal(Status, String),
    Output(io::Error),
}

pub type Outcome = Result<Status, Failure>;

impl Failure {
    pub fn report(self) -> Status {
        match self {
            Self::Mistakes(error) => show(error.diagnostics()),
            Self::Refusal(status, why) => {
                note(&why);
                return status;
            }
            // Whoever closed the pipe has all that they wanted.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return Status::DONE;
            }
            Self::Output(error) => note(&format!("cannot write the output: {}", error.kind())),
        }
        Status::MISTAKE
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Mistakes(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Mistakes(error.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

pub fn usage(why: impl Into<String>) -> Failure {
    Failure::Refusal(Status::USAGE, why.into())
}

/// Writes results to standard output at once.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

/// Prints for a command whose status is its verdict, and which a closed pipe must not cut short.
pub fn print_verdict(text: &str) -> io::Result<()> {
    match print(text) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed,
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// Writes diagnostics to standard error, in colour if it is a terminal that wants it.
pub fn show(diagnostics: &[Diagnostic]) {
    let has_colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    diagnostics.iter().for_each(|diagnostic| note(&diagnostic.render(has_colour)));
}

/// Whether standard output is a terminal that wants colour.
pub fn stdout_has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}
