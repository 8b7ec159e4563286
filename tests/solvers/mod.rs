//! What the solvers take, and what they answer, through the command line.

mod boards;
mod classics;
mod counts;
mod large;
mod layers;
mod limits;
mod linear;
mod logic;
mod oracles;
mod plans;
mod programs;
mod proofs;
mod pushing;
mod rewordings;
mod variants;

use serde_json::Value;

use crate::program::Folder;

/// Runs a command on a spec, given by name or as text, and returns its status and output.
pub fn qimen(command: &str, spec: &str, input: &str) -> (i32, String) {
    let name = if spec.contains(' ') { "spec.rules" } else { spec };
    let folder = Folder::of(&[("spec.rules", spec), ("input", input)]);
    let run = folder.qimen(&format!("{command} {name} input"));
    assert!(run.status == 0 || run.status == 3, "{}\n{spec}", run.stderr);
    (run.status, run.stdout)
}

/// The JSON of the first case. Tests never depend on the clock, so the time limit is far off.
pub fn solve(options: &str, spec: &str, input: &str) -> Value {
    let (_, output) = qimen(&format!("run --json --time-limit 300 {options}"), spec, input);
    serde_json::from_str(output.lines().next().unwrap()).unwrap()
}

/// The solver, the verdict, and the length if it is proved shortest: "flow solved 9".
pub fn outcome(spec: &str, input: &str) -> String {
    let case = solve("", spec, input);
    let length =
        if case["optimal"] == true { format!(" {}", case["length"]) } else { String::new() };
    format!("{} {}{length}", case["solver"].as_str().unwrap(), case["verdict"].as_str().unwrap())
}

/// The positions first reached at each depth.
pub fn count(options: &str, spec: &str, input: &str) -> Vec<u64> {
    let (status, output) = qimen(&format!("count {options}"), spec, input);
    assert_eq!(status, 0);
    output.lines().map(|line| line.split_once(' ').unwrap().1.parse().unwrap()).collect()
}
