//! A file is written whole or not at all, and only over one of its own kind.

use std::fs::{self, File};
use std::process::Command;

use crate::program::{Folder, PROGRAM, Run};

const MAZE: &str = "1 2\nAB\n";
const UNFORMATTED: &str = "extends   \"maze\"\n";

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path()).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_file_of_another_kind_is_never_replaced() {
    let files =
        [("b.txt", MAZE), ("b.svg", MAZE), ("other.rules", UNFORMATTED), ("jury", "YES 1 R")];
    let folder = Folder::of(&files);
    for (line, input, status) in [
        ("render maze -o b.txt", "b.txt", 1),
        ("render maze -o b.svg", "b.svg", 1),
        ("render maze b.txt -o other.rules", "b.txt", 1),
        ("verify --protocol testlib maze b.txt jury jury other.rules", "b.txt", 3),
        ("validate --protocol testlib maze --testOverviewLogFileName jury", "b.txt", 3),
        ("validate --protocol testlib maze --testMarkupFileName jury", "b.txt", 3),
    ] {
        let input = File::open(folder.path().join(input)).unwrap();
        assert_eq!(Run::of(folder.command(line).stdin(input)).status, status, "{line}");
        files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text, "{line}"));
    }
    for line in
        ["render maze b.txt -o picture", "verify --protocol testlib maze b.txt jury jury report"]
    {
        folder.qimen(line).success();
        folder.qimen(line).success();
    }
}

#[test]
fn a_disk_with_no_room_is_left_as_it_was() {
    for (blocks, line) in [
        (0, "new coins"),
        (0, "fmt a.rules"),
        (0, "render maze b.txt -o b.svg"),
        (0, "generate maze --count 2 --seed 1 -o deep/tests"),
        (200, "package a.rules --set n=2 --set m=2 --effort 20 -o deep/problem"),
    ] {
        let folder = Folder::of(&[("a.rules", UNFORMATTED), ("b.txt", MAZE)]);
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("ulimit -f {blocks}; exec \"$0\" {line}"), PROGRAM]);
        let error = Run::of(shell.current_dir(folder.path())).mistake();
        assert!(error.contains("too large") && !error.contains("permissions"), "{line}: {error}");
        assert_eq!(names(&folder), ["a.rules", "b.txt"], "{line}");
        assert_eq!(folder.read("a.rules"), UNFORMATTED);
    }
}

#[test]
fn an_interrupted_fmt_leaves_no_draft() {
    for signal in ["INT", "TERM"] {
        let folder = Folder::new();
        (0..300).for_each(|number| folder.write(format!("{number:03}.rules"), UNFORMATTED));
        let mut fmt = folder.command("fmt .").spawn().unwrap();
        while folder.read("000.rules") == UNFORMATTED && fmt.try_wait().unwrap().is_none() {}
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", fmt.id())]).output().unwrap();
        assert!(matches!(fmt.wait().unwrap().code(), Some(0 | 130)));
        let whole = [UNFORMATTED, "extends \"maze\"\n"];
        assert!(names(&folder).iter().all(|name| whole.contains(&folder.read(name).as_str())));
        assert_eq!(names(&folder).len(), 300);
    }
}
