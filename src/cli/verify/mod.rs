mod report;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::check::judge::{Judge, Judgement};
use crate::diagnostic::{Code, Diagnostic, Error, Result, Source};
use crate::format;

use super::console::{Outcome, note, print_verdict, show};
use super::protocol::{Protocol, TestPlace};
use super::saving::{FileKind, rewrite_file, unwritten};
use super::solving::Solving;
use super::spec::{SpecArg, input_source};
use report::Report;

/// Judge an answer by the rules
#[derive(Args)]
#[command(
    override_usage = "qimen verify [OPTIONS] <SPEC> <INPUT> <ANSWER>
       qimen verify --protocol testlib [OPTIONS] <SPEC> <INPUT> <OUTPUT> <JURY_ANSWER> [REPORT [-appes]]
       qimen verify --protocol kattis [OPTIONS] <SPEC> <INPUT> <JURY_ANSWER> <FEEDBACK_DIR> [NAME=VALUE]... < OUTPUT",
    after_help = "Exit status: 0 accepted, 1 wrong answer, 2 malformed answer, 3 cannot judge.
With `--protocol kattis`: 42 accepted, 43 wrong or malformed, 3 cannot judge.

Example:
  qimen run slimes board.txt | qimen verify slimes board.txt -"
)]
pub struct Verify {
    #[command(flatten)]
    spec: SpecArg,
    /// The input file; `-` for standard input
    input: PathBuf,
    /// The answer to judge; `-` for standard input
    answer: PathBuf,
    #[arg(hide = true)]
    third: Option<PathBuf>,
    #[arg(hide = true)]
    rest: Vec<OsString>,
    /// Write testlib's report as XML
    #[arg(long, hide = true, requires = "protocol")]
    appes: bool,
    #[command(flatten)]
    _place: TestPlace,
    /// Take arguments, and report, as a contest system's checker does
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,
    /// A reference answer. qimen trusts it on what is impossible or best, and so need not solve
    #[arg(long, value_name = "FILE", conflicts_with = "protocol")]
    jury: Option<PathBuf>,
    #[command(flatten)]
    solving: Solving,
}

/// What the arguments name.
struct Files<'a> {
    answer: &'a Path,
    jury: Option<&'a Path>,
    /// Where a protocol wants the message, if not on standard error.
    report: Option<PathBuf>,
}

impl Verify {
    pub fn execute(self) -> Outcome {
        let (report, path) = match self.files() {
            Ok(files) => (self.judge(&files).unwrap_or_else(Report::cannot_judge), files.report),
            Err(usage) => (Report::cannot_judge(usage), None),
        };
        let Err(error) = self.deliver(&report, path.as_deref()) else {
            return Ok(report.status(self.protocol));
        };
        let lost = Report::cannot_judge(error);
        note(&format!(
            "{}; the verdict was: {}",
            lost.text(self.protocol).trim_end(),
            report.name()
        ));
        Ok(lost.status(self.protocol))
    }

    fn deliver(&self, report: &Report, path: Option<&Path>) -> Result<()> {
        let printed = match (self.protocol, path) {
            (None, _) => {
                show(&report.reasons);
                print_verdict(&format!("{}\n", report.summary()))
            }
            (_, None) => io::stderr().write_all(report.text(self.protocol).as_bytes()),
            // The protocol names the file, so whatever it holds is an earlier message.
            (Some(Protocol::Kattis), Some(path)) => {
                return rewrite_file(path, report.text(self.protocol).as_bytes());
            }
            (Some(Protocol::Testlib), Some(path)) => {
                let text = if self.appes { report.xml() } else { report.text(self.protocol) };
                return FileKind { name: "a checker's report", fits: &Report::is_in }
                    .save(path, text.as_bytes());
            }
        };
        printed.map_err(|error| unwritten(Path::new("the output"), error.kind()))
    }

    fn files(&self) -> Result<Files<'_>> {
        let usage =
            |help| Err(Diagnostic::error(Code::Usage, "wrong number of arguments").help(help));
        let (second, stdin) = (self.answer.as_path(), Path::new("-"));
        let files = match (self.protocol, self.third.as_deref(), self.rest.as_slice()) {
            (None, None, _) => Files { answer: second, jury: self.jury.as_deref(), report: None },
            (Some(Protocol::Testlib), jury @ Some(_), []) if !self.appes => {
                Files { answer: second, jury, report: None }
            }
            (Some(Protocol::Testlib), jury, [report]) => {
                Files { answer: second, jury, report: Some(report.into()) }
            }
            (Some(Protocol::Kattis), Some(folder), _) => Files {
                answer: stdin,
                jury: Some(second),
                report: Some(folder.join("judgemessage.txt")),
            },
            (None, ..) => return usage("give SPEC INPUT ANSWER, or name a `--protocol`"),
            (Some(Protocol::Testlib), ..) => {
                return usage("give SPEC INPUT OUTPUT JURY_ANSWER [REPORT [-appes]]");
            }
            (Some(Protocol::Kattis), ..) => {
                return usage("give SPEC INPUT JURY_ANSWER FEEDBACK_DIR");
            }
        };
        if self.input == stdin && files.answer == stdin {
            let error = Diagnostic::error(
                Code::Usage,
                "the input and the answer cannot both be standard input",
            );
            return Err(error.help("put one of them in a file"));
        }
        Ok(files)
    }

    fn judge(&self, files: &Files) -> Result<Report, Error> {
        let flags = if self.protocol == Some(Protocol::Kattis) { &self.rest[..] } else { &[] };
        let input = format::read(&self.spec.load_with(flags)?, &input_source(Some(&self.input))?)?;
        if self.protocol.is_none() {
            show(&input.warnings);
        }
        let mut judge = Judge::new(self.solving.portfolio(), self.solving.options());
        if let Some(jury) = files.jury {
            judge = judge.with_jury(Source::open(jury)?);
        }
        let judgement = match input_source(Some(files.answer)) {
            Ok(answer) => judge.verify(&input.puzzles, &answer),
            // In a contest, a missing file is a program's failure to write one.
            Err(error) if error.kind() == Code::Unreadable && self.protocol.is_none() => {
                Judgement::CannotJudge(error)
            }
            Err(error) => Judgement::Malformed(error),
        };
        Ok(Report::of(judgement, input.puzzles.len()))
    }
}
