//! Slips on the command line each get a short, calm ending.

use std::process::Stdio;

use super::echo::{TILES, echo, with_files};
use crate::program::Folder;

#[test]
fn files_that_are_not_what_they_should_be() {
    let report = |arguments: &&[&str]| {
        let ending = with_files(&echo(TILES), "A.#\n", arguments);
        assert_eq!((ending.status, ending.stdout.as_str()), (1, ""));
        format!("==== qimen {}\n{}\n", arguments.join(" "), ending.stderr.trim_end())
    };
    let calls: [&[&str]; 7] = [
        &["run", "a.txt", "a.rules"],
        &["run", "a.txt", "maze"],
        &["run", "maze", "a.rules"],
        &["run", "a.rules", "b.txt"],
        &["validate", "a.rules", "b.txt"],
        &["run", "a.rules", "."],
        &["run", "mazes", "a.txt"],
    ];
    insta::assert_snapshot!(calls.iter().map(report).collect::<String>());
}

#[test]
fn a_closed_pipe() {
    let folder = Folder::new().with("a.txt", "1 2\nAB\n");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("run maze a.txt").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_spec_that_reads_nothing_does_not_wait_for_input() {
    let spec = echo(&format!("{TILES}layout start \"A.#\"\ninput {{ board = start }}"));
    let folder = Folder::new().with("a.rules", spec);
    // The pipe stays open, so a read of it would never end.
    let (reader, _writer) = std::io::pipe().unwrap();
    let output = folder.command("run a.rules").stdin(Stdio::from(reader)).output().unwrap();
    assert_eq!(output.stdout, b"A.#;\n");
}
