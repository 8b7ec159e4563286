//! Runs the `qimen` program in a folder of its own.

use std::process::{Command, Output, Stdio};
use std::{fs, path::Path};

use tempfile::TempDir;

pub const ACCEPTED: i32 = 0;
pub const WRONG: i32 = 1;
pub const MALFORMED: i32 = 2;
pub const CANNOT_JUDGE: i32 = 3;

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().expect("the program was not killed"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Folder {
    /// A folder with the files `spec.rules` and `input`. `spec` is a text, or a built-in name.
    pub fn new(spec: &str, input: &str) -> Self {
        let spec = if spec.contains(' ') { spec.into() } else { format!("extends \"{spec}\"") };
        Self(TempDir::new().unwrap()).with("spec.rules", spec).with("input", input)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.path().join(name), content).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_qimen"));
        command.args(arguments.split_whitespace()).current_dir(self.path());
        command.stdin(Stdio::null()).env("NO_COLOR", "1");
        command
    }

    pub fn qimen(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// What `run` prints, having decided every case.
    pub fn run(&self) -> String {
        let ran = self.qimen("run spec.rules input --time-limit 60");
        assert_eq!(ran.status, 0, "{ran:?} on\n{}", self.read("input"));
        ran.stdout
    }

    pub fn verify(&self, answer: impl AsRef<[u8]>) -> Ran {
        self.verify_with("", answer)
    }

    pub fn verify_with(&self, options: &str, answer: impl AsRef<[u8]>) -> Ran {
        fs::write(self.path().join("answer"), answer).unwrap();
        self.qimen(&format!("verify spec.rules input answer {options}"))
    }

    #[track_caller]
    pub fn expect(&self, status: i32, answers: &[&str]) -> &Self {
        for answer in answers {
            let ran = self.verify(answer);
            assert_eq!(ran.status, status, "{answer:?}: {}", ran.stdout);
        }
        self
    }
}

/// A slimes board that starts with these rows, and is otherwise empty.
pub fn slimes_board(rows: &[&str]) -> String {
    (0..10).map(|row| format!("{:.<9}\n", rows.get(row).unwrap_or(&""))).collect()
}
