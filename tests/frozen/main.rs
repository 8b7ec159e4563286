//! Results that every release must give. Add to these records; never change one.
//!
//! The specs in puzzles/ use every form of the language between them, and need nothing outside
//! that folder. Each `.txt` record there holds boards and answers (`--- NAME`, then the file's
//! lines) and commands (`$ ARGUMENTS`, then what must come of them).

use std::fmt::Write;
use std::process::Command;
use std::{fs, path::Path};

use serde_json::Value;
use tempfile::TempDir;

const PUZZLES: &str = "tests/frozen/puzzles";

#[test]
fn every_record_still_holds() {
    let folder = TempDir::new().unwrap();
    let mut records = Vec::new();
    for path in fs::read_dir(PUZZLES).unwrap().map(|entry| entry.unwrap().path()) {
        fs::copy(&path, folder.path().join(path.file_name().unwrap())).unwrap();
        records.extend(path.extension().is_some_and(|kind| kind == "txt").then_some(path));
    }
    assert!(!records.is_empty());
    let changes: String = records.iter().map(|record| changes(record, folder.path())).collect();
    assert!(changes.is_empty(), "\n{changes}");
}

/// Each command of a record that no longer gives its result.
fn changes(record: &Path, folder: &Path) -> String {
    let text = fs::read_to_string(record).unwrap();
    let mut changes = String::new();
    let lines: Vec<_> = text.lines().collect();
    for entry in lines.chunk_by(|_, next| !next.starts_with("--- ") && !next.starts_with("$ ")) {
        let body = entry[1..].join("\n").trim_end().to_owned() + "\n";
        if let Some(name) = entry[0].strip_prefix("--- ") {
            fs::write(folder.join(name), body).unwrap();
        } else if let Some(arguments) = entry[0].strip_prefix("$ ") {
            let result = result(arguments, folder);
            if result != body {
                writeln!(changes, "{}: $ {arguments}\n{result}", record.display()).unwrap();
            }
        }
    }
    changes
}

/// What is promised of a command: never its wording, its solver, or which of several plans it finds.
fn result(arguments: &str, folder: &Path) -> String {
    let words: Vec<_> = arguments.split_whitespace().collect();
    let mut command = Command::new(env!("CARGO_BIN_EXE_qimen"));
    let output = command.args(&words).current_dir(folder).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let promised = match words[0] {
        "run" if words.contains(&"--json") => printed.lines().map(verdict).collect(),
        // A record has a plain `run` only where there is one right answer.
        "run" | "count" => printed,
        _ => String::new(),
    };
    format!("{promised}status {}\n", output.status.code().unwrap())
}

fn verdict(line: &str) -> String {
    let case: Value = serde_json::from_str(line).unwrap();
    match case["verdict"].as_str().unwrap() {
        "solved" => format!("solved in {}\n", case["cost"]),
        other => format!("{other}\n"),
    }
}
