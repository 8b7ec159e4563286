//! A solution that the setter gives: a program, or its source.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::diagnostic::quoted;
use crate::generate::GeneratedInput;
use crate::view::visible;

use super::console::{Failure, Status, note, print_verdict, usage};
use super::generating::GeneratorSetup;
use super::harness::{Finding, Harness};
use super::solving::Interrupt;

/// So many lines of the compiler's complaint are shown.
const COMPLAINT_LINES: usize = 20;

pub struct Submission {
    pub path: PathBuf,
    /// Unless it is a program.
    pub source: Option<Vec<u8>>,
    pub command: Vec<OsString>,
    /// Where it was compiled to.
    _folder: Option<TempDir>,
}

/// The right answer to an input, and how long it took.
#[derive(Clone)]
pub struct Answer {
    pub text: String,
    pub time: Duration,
    /// Whether qimen's solvers have it too.
    pub is_solved: bool,
}

impl Submission {
    /// Compiles it if need be, so that a mistake in it is met before any other work.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let unreadable =
            |error| usage(format!("cannot read {}: {error}", quoted(&path.to_string_lossy())));
        let (bytes, whole) = (
            std::fs::read(path).map_err(unreadable)?,
            std::path::absolute(path).map_err(unreadable)?,
        );
        let mut submission = Self {
            path: path.into(),
            source: Some(bytes),
            command: vec![whole.clone().into()],
            _folder: None,
        };
        match path.extension().and_then(|it| it.to_str()).map(str::to_lowercase).as_deref() {
            Some("cpp" | "cc" | "cxx" | "c++") => {
                let folder = TempDir::new().map_err(unreadable)?;
                let (program, compiler) = (
                    folder.path().join("solution"),
                    std::env::var_os("CXX").unwrap_or("g++".into()),
                );
                submission.compile(
                    Command::new(compiler)
                        .args(["-O2", "-std=gnu++20", "-x", "c++", "-o"])
                        .args([&program, &whole]),
                )?;
                (submission.command, submission._folder) = (vec![program.into()], Some(folder));
            }
            Some("py") => {
                let check =
                    "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
                submission.compile(Command::new("python3").args(["-c", check]).arg(&whole))?;
                submission.command.insert(0, "python3".into());
            }
            _ => submission.source = None,
        }
        Ok(submission)
    }

    fn compile(&self, command: &mut Command) -> Result<(), Failure> {
        let compiler = quoted(&command.get_program().to_string_lossy());
        let ended = command.output().map_err(|error| {
            usage(format!("cannot start {compiler} for {}: {error}", self.name()))
        })?;
        if ended.status.success() {
            return Ok(());
        }
        let complaint = String::from_utf8_lossy(&ended.stderr);
        complaint.lines().take(COMPLAINT_LINES).for_each(|it| note(&format!("  {}", visible(it))));
        Err(Failure::Refusal(Status::MISTAKE, format!("{} does not compile", self.name())))
    }

    pub fn name(&self) -> String {
        quoted(&self.path.to_string_lossy())
    }

    /// Its answer, which must agree with qimen's if there is one. The input on which it fails is printed.
    pub fn answer(
        &self,
        setup: &GeneratorSetup,
        name: &str,
        input: &GeneratedInput,
        own: Option<Answer>,
    ) -> Result<Answer, Failure> {
        let (harness, began) =
            (Harness::new(setup, &self.command, setup.options.time_limit), Instant::now());
        let output = harness.output(input)?;
        let time = began.elapsed();
        let finding = output.and_then(|output| {
            let text = own
                .as_ref()
                .map_or_else(|| output.text().trim_end().to_owned() + "\n", |it| it.text.clone());
            match harness.judge(input, &output, &text) {
                Finding::Right => Ok(Answer { text, time, is_solved: own.is_some() }),
                finding => Err(finding),
            }
        });
        setup.progress.clear();
        let fault = match finding {
            Ok(answer) => return Ok(answer),
            Err(_) if setup.is_cancelled() => {
                return Err(Failure::Refusal(Interrupt::STATUS, "Interrupted.".into()));
            }
            Err(Finding::Faulty(fault)) => Some(fault),
            Err(_) => None,
        };
        print_verdict(&input.text)?;
        fault.iter().for_each(|it| it.tell());
        let what = if fault.is_some() { "fails" } else { "cannot be judged" };
        let why = format!(
            "the solution {} {what} on the input above ({name}), so nothing was written",
            self.name()
        );
        Err(Failure::Refusal(Status::MISTAKE, why))
    }
}
