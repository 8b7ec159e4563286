//! The verdict on an answer, in the words and forms that each reader expects.

use crate::check::judge::Judgement;
use crate::cli::console::Status;
use crate::cli::protocol::Protocol;
use crate::diagnostic::{Diagnostic, Error, counted};
use crate::view::visible;

/// How the judging went.
pub struct Report {
    kind: &'static Kind,
    gist: String,
    pub reasons: Vec<Diagnostic>,
}

/// A verdict's statuses and names.
struct Kind {
    status: Status,
    kattis: Status,
    name: &'static str,
    testlib: &'static str,
    xml: &'static str,
}

const ACCEPTED: Kind = Kind {
    status: Status::DONE,
    kattis: Protocol::KATTIS_YES,
    name: "accepted",
    testlib: "ok",
    xml: "accepted",
};
const WRONG: Kind = Kind {
    status: Status(1),
    kattis: Protocol::KATTIS_NO,
    name: "wrong answer",
    testlib: "wrong answer",
    xml: "wrong-answer",
};
const MALFORMED: Kind = Kind {
    status: Status(2),
    kattis: Protocol::KATTIS_NO,
    name: "malformed answer",
    testlib: "wrong output format",
    xml: "presentation-error",
};
const CANNOT_JUDGE: Kind = Kind {
    status: Status::UNDECIDED,
    kattis: Status::UNDECIDED,
    name: "cannot judge",
    testlib: Protocol::TESTLIB_FAIL,
    xml: "fail",
};

impl Report {
    pub fn of(judgement: Judgement, cases: usize) -> Self {
        match judgement {
            Judgement::Accepted => {
                Self { kind: &ACCEPTED, gist: counted(cases, "case"), reasons: Vec::new() }
            }
            Judgement::Wrong(why) => Self::new(&WRONG, why.into()),
            Judgement::Malformed(why) => Self::new(&MALFORMED, why.into()),
            Judgement::CannotJudge(why) => Self::cannot_judge(why),
        }
    }

    pub fn cannot_judge(why: impl Into<Error>) -> Self {
        Self::new(&CANNOT_JUDGE, why.into())
    }

    fn new(kind: &'static Kind, why: Error) -> Self {
        Self { kind, gist: why.to_string(), reasons: why.diagnostics().to_vec() }
    }

    pub fn status(&self, protocol: Option<Protocol>) -> Status {
        if protocol == Some(Protocol::Kattis) { self.kind.kattis } else { self.kind.status }
    }

    pub fn name(&self) -> &str {
        self.kind.name
    }

    pub fn summary(&self) -> String {
        format!("{}: {}", self.kind.name, self.gist)
    }

    /// The verdict comes first, since some systems read it from there or show only one line.
    pub fn text(&self, protocol: Option<Protocol>) -> String {
        match protocol {
            Some(Protocol::Testlib) => format!("{} {}\n", self.kind.testlib, self.message()),
            _ => format!("{}: {}\n", self.kind.name, self.message()),
        }
    }

    /// What testlib writes under `-appes`. It is all ASCII, so testlib's usual encoding is true of it.
    pub fn xml(&self) -> String {
        let escape = |letter| match letter {
            '&' => "&amp;".into(),
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '"' => "&quot;".into(),
            ' '..='~' => letter.to_string(),
            _ => format!("&#{};", u32::from(letter)),
        };
        format!(
            "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{}\">{}</result>\n",
            self.kind.xml,
            self.message().chars().map(escape).collect::<String>()
        )
    }

    /// Some systems show it to contestants, so it is one line and gives nothing of the test away.
    fn message(&self) -> String {
        visible(&self.reasons.first().map_or(self.gist.clone(), Diagnostic::brief))
    }

    /// Whether a file holds a report.
    pub fn is_in(bytes: &[u8]) -> bool {
        let kinds = [ACCEPTED, WRONG, MALFORMED, CANNOT_JUDGE];
        let text = String::from_utf8_lossy(bytes);
        kinds.iter().any(|kind| text.starts_with(&format!("{} ", kind.testlib)))
            || text.starts_with("<?xml") && text.contains("<result outcome")
    }
}
