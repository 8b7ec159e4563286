//! `generate`, `stress` and `package`.

mod clues;
mod formats;
mod generate;
#[cfg(unix)]
mod package;
#[cfg(unix)]
mod stress;
mod words;

use serde_json::Value;

use crate::program::{Folder, Run};

impl Folder {
    /// `qimen` with the words of `line`, and a `--where` for each condition.
    fn asking(&self, line: &str, conditions: &[&str]) -> Run {
        Run::of(self.command(line).args(conditions.iter().flat_map(|it| ["--where", it])))
    }

    /// What `generate` prints, once `validate` has accepted it. It is left in the file `in`.
    #[track_caller]
    fn generated(&self, spec: &str, options: &str, conditions: &[&str]) -> String {
        let input = self.asking(&format!("generate {spec} {options}"), conditions).success();
        self.write("in", &input);
        let validation = self.qimen(&format!("validate {spec} in"));
        assert_eq!(validation.status, 0, "{spec} {options}\n{input}{}", validation.stderr);
        input
    }

    /// The verdict on the first case in the file `in`, with a cheapest plan.
    fn cheapest(&self, spec: &str) -> Value {
        let lines = self.qimen(&format!("run {spec} in --optimal --json")).success();
        serde_json::from_str(lines.lines().next().unwrap()).unwrap()
    }
}
