//! What the solvers take, and what they answer, through the command line.

mod boards;
mod classics;
mod layers;
mod limits;
mod oracles;
mod rewordings;
mod variants;

use std::process::Command;

use serde_json::Value;

/// Runs a command on a spec, given by name or as text, and returns its status and output.
fn qimen(command: &str, spec: &str, input: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("spec.rules"), spec).unwrap();
    std::fs::write(folder.path().join("input"), input).unwrap();
    let mut qimen = Command::new(env!("CARGO_BIN_EXE_qimen"));
    qimen
        .current_dir(&folder)
        .args(command.split(' '))
        .args([if spec.contains(' ') { "spec.rules" } else { spec }, "input"]);
    let output = qimen.output().unwrap();
    let status = output.status.code().unwrap();
    assert!(status == 0 || status == 3, "{}\n{spec}", String::from_utf8_lossy(&output.stderr));
    (status, String::from_utf8(output.stdout).unwrap())
}

/// The JSON of the first case. Tests never depend on the clock, so the time limit is far off.
fn solve(options: &str, spec: &str, input: &str) -> Value {
    let (_, output) =
        qimen(format!("run --json --time-limit 300 {options}").trim_end(), spec, input);
    serde_json::from_str(output.lines().next().unwrap()).unwrap()
}

/// The solver, the verdict, and the length if it is proved shortest: "flow solved 9".
fn outcome(spec: &str, input: &str) -> String {
    let case = solve("", spec, input);
    let length =
        if case["optimal"] == true { format!(" {}", case["length"]) } else { String::new() };
    format!("{} {}{length}", case["solver"].as_str().unwrap(), case["verdict"].as_str().unwrap())
}

/// The positions first reached at each depth.
fn count(options: &str, spec: &str, input: &str) -> Vec<u64> {
    let (status, output) = qimen(format!("count {options}").trim_end(), spec, input);
    assert_eq!(status, 0);
    output.lines().map(|line| line.split_once(' ').unwrap().1.parse().unwrap()).collect()
}
