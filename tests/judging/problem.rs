//! A folder that holds one problem, to solve and to judge.

use crate::program::{Folder, Run};

pub const ACCEPTED: i32 = 0;
pub const WRONG: i32 = 1;
pub const MALFORMED: i32 = 2;
pub const CANNOT_JUDGE: i32 = 3;

impl Folder {
    /// A folder with the files `spec.rules` and `input`. `spec` is a text, or a built-in name.
    pub fn problem(spec: &str, input: &str) -> Self {
        let spec = if spec.contains(' ') { spec.into() } else { format!("extends \"{spec}\"") };
        Self::new().with("spec.rules", spec).with("input", input)
    }

    /// What `run` prints, having decided every case.
    pub fn run(&self) -> String {
        let ran = self.qimen("run spec.rules input --time-limit 60");
        assert_eq!(ran.status, 0, "{ran:?} on\n{}", self.read("input"));
        ran.stdout
    }

    pub fn verify(&self, answer: impl AsRef<[u8]>) -> Run {
        self.verify_with("", answer)
    }

    pub fn verify_with(&self, options: &str, answer: impl AsRef<[u8]>) -> Run {
        self.write("answer", answer);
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
