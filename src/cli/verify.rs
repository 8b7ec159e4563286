use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::check::judge::{Judge, Judgement};
use crate::diagnostic::{Code, Diagnostic, Error, Result, Source, counted};
use crate::format;

use super::console::{Outcome, Status, note, print, show};
use super::solving::Solving;
use super::spec::{SpecArg, input_source};

/// Judge an answer by the rules
#[derive(Args)]
#[command(
    override_usage = "qimen verify [OPTIONS] <SPEC> <INPUT> <ANSWER>
       qimen verify --protocol testlib [OPTIONS] <SPEC> <INPUT> <OUTPUT> <JURY_ANSWER> [REPORT]
       qimen verify --protocol kattis [OPTIONS] <SPEC> <INPUT> <JURY_ANSWER> <FEEDBACK_DIR> < OUTPUT",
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
    #[arg(hide = true, allow_hyphen_values = true)]
    rest: Vec<OsString>,
    /// Take arguments, and report, as a contest system's checker does
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,
    /// A right answer, which settles what is impossible and what is cheapest without solving
    #[arg(long, value_name = "FILE", conflicts_with = "protocol")]
    jury: Option<PathBuf>,
    #[command(flatten)]
    solving: Solving,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Protocol {
    /// Codeforces, Polygon and their like
    Testlib,
    /// Kattis, DOMjudge and other users of the problem package format
    Kattis,
}

/// What the arguments name.
struct Files<'a> {
    answer: &'a Path,
    jury: Option<&'a Path>,
    /// Where a protocol wants the message, if not on standard error.
    report: Option<PathBuf>,
}

/// How the judging went.
struct Report {
    status: Status,
    summary: String,
    reasons: Vec<Diagnostic>,
}

const WRONG: Status = Status(1);
const MALFORMED: Status = Status(2);
const CANNOT_JUDGE: Status = Status(3);

impl Verify {
    pub fn execute(self) -> Outcome {
        let files = match self.files() {
            Ok(files) => files,
            Err(usage) => {
                show(&[usage]);
                return Ok(CANNOT_JUDGE);
            }
        };
        let report = self
            .judge(&files)
            .unwrap_or_else(|error| Report::new(CANNOT_JUDGE, "cannot judge", error));
        match (self.protocol, &files.report) {
            (None, _) => {
                show(&report.reasons);
                // The status is the verdict, even if no one reads this.
                let _ = print(&format!("{}\n", report.summary));
            }
            (Some(_), None) => note(report.text().trim_end()),
            (Some(_), Some(path)) => {
                if let Err(error) = std::fs::write(path, report.text()) {
                    note(&format!("cannot write {}: {}", path.display(), error.kind()));
                    return Ok(CANNOT_JUDGE);
                }
            }
        }
        Ok(match (self.protocol, report.status) {
            (Some(Protocol::Kattis), Status::DONE) => Status(42),
            (Some(Protocol::Kattis), WRONG | MALFORMED) => Status(43),
            (_, status) => status,
        })
    }

    fn files(&self) -> Result<Files<'_>> {
        let usage =
            |help| Err(Diagnostic::error(Code::Usage, "wrong number of arguments").help(help));
        let (second, stdin) = (self.answer.as_path(), Path::new("-"));
        let files = match (self.protocol, self.third.as_deref()) {
            (None, None) => Files { answer: second, jury: self.jury.as_deref(), report: None },
            (Some(Protocol::Testlib), jury @ Some(_)) => {
                Files { answer: second, jury, report: self.rest.first().map(PathBuf::from) }
            }
            (Some(Protocol::Kattis), Some(folder)) => Files {
                answer: stdin,
                jury: Some(second),
                report: Some(folder.join("judgemessage.txt")),
            },
            (None, Some(_)) => return usage("give SPEC INPUT ANSWER, or name a `--protocol`"),
            (Some(Protocol::Testlib), None) => {
                return usage("give SPEC INPUT OUTPUT JURY_ANSWER [REPORT]");
            }
            (Some(Protocol::Kattis), None) => {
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
        let input = format::read(&self.spec.load()?, &input_source(Some(&self.input))?)?;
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
        Ok(match judgement {
            Judgement::Accepted => Report {
                status: Status::DONE,
                summary: format!("accepted: {}", counted(input.puzzles.len(), "case")),
                reasons: Vec::new(),
            },
            Judgement::Wrong(why) => Report::new(WRONG, "wrong answer", why.into()),
            Judgement::Malformed(why) => Report::new(MALFORMED, "malformed answer", why.into()),
            Judgement::CannotJudge(why) => Report::new(CANNOT_JUDGE, "cannot judge", why.into()),
        })
    }
}

impl Report {
    fn new(status: Status, verdict: &str, why: Error) -> Self {
        Self { status, summary: format!("{verdict}: {why}"), reasons: why.diagnostics().to_vec() }
    }

    /// The summary comes first, since some systems show only one line.
    fn text(&self) -> String {
        let reasons = self.reasons.iter().map(|reason| format!("\n{}", reason.render(false)));
        reasons.fold(format!("{}\n", self.summary), |text, reason| text + &reason)
    }
}
