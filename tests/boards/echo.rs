//! Runs the program on a spec whose answer is the board as it was read.

use crate::program::{Folder, Run};

/// The tiles of most tests.
pub const TILES: &str = "tile Floor \".\" blank\ntile Wall \"#\"\ntile Hero \"A\"\n";

/// Runs the program beside `a.rules` and `a.txt`.
pub fn with_files(spec: &str, input: impl AsRef<[u8]>, arguments: &[&str]) -> Run {
    Folder::new().with("a.rules", spec).with("a.txt", input).qimen(&arguments.join(" "))
}

/// Completes a spec with rules that are won at once, and an answer that shows the board and `also`.
pub fn echo_with(declarations: &str, also: &str) -> String {
    format!(
        "{declarations}\naction wait(n: 1..1) {{ require n == 1 }}\ngoal rows > 0\noutput {{ solved \"{{board}}{also};\" }}\n"
    )
}

pub fn echo(declarations: &str) -> String {
    echo_with(declarations, "")
}

pub fn run(declarations: &str, input: &str) -> Run {
    with_files(&echo(declarations), input, &["run", "a.rules", "a.txt"])
}

impl Run {
    /// The boards that were read, with `/` between rows and `;` between cases.
    #[track_caller]
    pub fn boards(&self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout.replace(";\n", ";").replace('\n', "/").trim_end_matches(';').into()
    }
}

/// The boards of an input that is read without a warning.
#[track_caller]
pub fn boards(declarations: &str, input: &str) -> String {
    let ending = run(declarations, input);
    assert_eq!(ending.stderr, "", "reading {input:?}");
    ending.boards()
}

/// Asserts that an input is refused in these words, at this line and column.
#[track_caller]
pub fn assert_refused(declarations: &str, input: &str, message: &str, place: &str) {
    let ending = run(declarations, input);
    assert_eq!((ending.status, ending.stdout.as_str()), (1, ""), "reading {input:?}");
    assert!(
        ending.stderr.contains(message) && ending.stderr.contains(&format!("a.txt:{place}")),
        "{}",
        ending.stderr
    );
}
