use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A small spec with nothing wrong, for tests to add their mistakes to.
pub const SOUND: &str = "\
tile Floor \".\" blank
tile Wall \"#\"
tile Walker \"A\"
tile Coin \"o\"
piece Walker { leap orthogonal onto Floor | Coin }
goal no Coin
";

/// A folder to run the program in. It starts with the sound spec as `base.rules`.
pub struct Workspace(TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap()).with("base.rules", SOUND)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    pub fn run(&self, args: &[&str]) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_qimen"));
        let output = command.args(args).current_dir(&self.0).env("NO_COLOR", "1").output().unwrap();
        Run {
            status: output.status.code().expect("the program is not killed"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// What `check --json` finds in a spec.
    pub fn findings(&self, spec: &str) -> Vec<Value> {
        let run = self.run(&["check", "--json", spec]);
        assert_eq!(run.stderr, "");
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
