use std::ffi::OsString;
use std::io::{self, Read};
use std::{fs::File, path::Path, sync::Arc};

use clap::Args;

use crate::check::uniqueness::{Uniqueness, uniqueness};
use crate::diagnostic::{Code, Diagnostic, Result, Source, Span, counted};
use crate::engine::Puzzle;
use crate::format::{self, Input};
use crate::model::Model;
use crate::solve::Options;

use super::console::{Failure, Outcome, Status, note, print, show, usage};
use super::protocol::{Protocol, TestPlace};
use super::solving::Solving;
use super::spec::{STANDARD_INPUT, SpecArg, file_path, standard_input};
use super::testlib_logs::TestlibLogs;

/// Check that an input has exactly the spec's format, keeps to its `require` limits and, under `unique`, has one solution
#[derive(Args)]
#[command(after_help = "Exit status: 0 valid, 1 invalid, 3 if `unique` is undecided.
With `--protocol testlib`: 0 and 3. With `--protocol kattis`: 42 and 43.

Example:
  qimen validate dominoes test-01.in")]
pub struct Validate {
    #[command(flatten)]
    spec: SpecArg,
    /// The input file; standard input if left out or `-`
    input: Option<OsString>,
    #[arg(hide = true)]
    rest: Vec<OsString>,
    /// Take arguments, and report, as a contest system's validator does
    #[arg(long)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    logs: TestlibLogs,
    #[command(flatten)]
    _place: TestPlace,
    #[command(flatten)]
    solving: Solving,
}

const TESTLIB_INVALID: Status = Status(3);

/// A reader that keeps what passes through it, since decoding hides line ends and encodings.
struct Recording<'a, R>(R, &'a mut Vec<u8>);

impl Validate {
    pub fn execute(self) -> Outcome {
        if self.solving.solver.is_some() {
            return Err(usage(
                "`qimen validate` takes no `--solver`: it counts solutions as `run --all` does",
            ));
        }
        let (input, flags) = self.arguments()?;
        let model = self.spec.load_with(&flags)?;
        match (check(&model, input, &self.solving.options()), self.protocol) {
            (Ok((source, input)), None) => {
                let cases = counted(input.puzzles.len(), "case");
                print(&format!("{} is valid: {cases}\n", source.name()))?;
                Ok(Status::DONE)
            }
            (Ok((source, input)), Some(Protocol::Testlib)) => self
                .logs
                .write(source.text(), &input.starts)
                .map(|()| Status::DONE)
                .map_err(|error| {
                    Failure::Refusal(TESTLIB_INVALID, format!("{} {error}", Protocol::TESTLIB_FAIL))
                }),
            (Ok(_), Some(Protocol::Kattis)) => Ok(Protocol::KATTIS_YES),
            (Err(error), None) if error.kind() == Code::CannotJudge => {
                show(&[error]);
                Ok(Status::UNDECIDED)
            }
            (Err(error), None) => Err(error.into()),
            (Err(error), Some(Protocol::Testlib)) => {
                note(&format!("{} {error}\n", Protocol::TESTLIB_FAIL));
                show(&[error]);
                Ok(TESTLIB_INVALID)
            }
            (Err(error), Some(Protocol::Kattis)) => {
                show(&[error]);
                Ok(Protocol::KATTIS_NO)
            }
        }
    }

    /// The input file, and the flags of a problem package.
    fn arguments(&self) -> Result<(Option<&Path>, Vec<OsString>), Failure> {
        let (mut files, mut flags) = (Vec::new(), Vec::new());
        for word in self.input.iter().chain(&self.rest) {
            // What follows an option may be its value.
            let is_file = is_file_name(word) && !flags.last().is_some_and(is_option);
            if is_file || self.protocol != Some(Protocol::Kattis) {
                files.push(Path::new(word));
            } else {
                flags.push(word.clone());
            }
        }
        match files[..] {
            [] | [_] => Ok((files.pop(), flags)),
            _ => Err(usage("`qimen validate` takes one input file at a time")),
        }
    }
}

fn is_option(word: &OsString) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

/// A mistyped path must be reported, and not passed over as a flag.
fn is_file_name(word: &OsString) -> bool {
    let text = word.to_string_lossy();
    let is_like_a_path = text.contains(['.', '/', '\\']) && text.parse::<f64>().is_err();
    text == "-" || Path::new(word).is_file() || is_like_a_path && !text.contains('=')
}

/// The text and the cases of a valid input.
fn check(model: &Arc<Model>, input: Option<&Path>, options: &Options) -> Result<(Source, Input)> {
    let mut bytes = Vec::new();
    let source = match file_path(input) {
        None if input.is_none() && !format::needs_input(model) => Source::new(STANDARD_INPUT, ""),
        None => Source::read(STANDARD_INPUT, Recording(standard_input(), &mut bytes))?,
        Some(path) => open(path, &mut bytes)?,
    };
    let cases = format::validate(model, &source, &bytes)?;
    if let Some(rule) = &model.unique {
        cases.puzzles.iter().try_for_each(|puzzle| expect_unique(puzzle, rule, options))?;
    }
    Ok((source, cases))
}

fn expect_unique(puzzle: &Puzzle, rule: &Span, options: &Options) -> Result<()> {
    let (code, finding, help) = match uniqueness(puzzle, options)? {
        Uniqueness::One => return Ok(()),
        Uniqueness::Lacking(finding, help) => (Code::NotUnique, finding, help),
        Uniqueness::Undecided(what) => {
            (Code::CannotJudge, format!("is undecided: {what}"), "raise `--time-limit`".into())
        }
    };
    let error = Diagnostic::error(code, format!("case {} {finding}", puzzle.case));
    Err(error.label(rule, "a valid input has exactly one solution").help(help))
}

fn open(path: &Path, bytes: &mut Vec<u8>) -> Result<Source> {
    match File::open(path) {
        Ok(file) => Source::read(path.display().to_string(), Recording(file, bytes)),
        // This fails alike, and says why.
        Err(_) => Source::open(path),
    }
}

impl<R: Read> Read for Recording<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.extend_from_slice(&buffer[..length]);
        Ok(length)
    }
}
