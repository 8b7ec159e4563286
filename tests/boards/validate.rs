//! `qimen validate` takes the format and nothing else.

use std::fs::File;

use super::echo::{TILES, echo, with_files};
use super::shipped;
use crate::program::{Folder, Run};

const DOMINOES: &str = "2\n1 2\n..\n##\n2 1\n.\n#\n.\n#\n";

fn status(spec: &str, input: impl AsRef<[u8]>) -> i32 {
    with_files(&echo(spec), input, &["validate", "a.rules", "a.txt"]).status
}

#[test]
fn the_shipped_boards_are_valid() {
    for board in shipped::boards() {
        let ending = with_files("", &board.text, &["validate", &board.name, "a.txt"]);
        assert_eq!((ending.status, ending.stderr.as_str()), (0, ""), "{}", board.name);
        assert!(ending.stdout.starts_with("a.txt is valid: "));
    }
}

#[test]
fn no_space_can_be_added_or_taken_away() {
    for (spec, text) in
        [("dominoes", DOMINOES), ("sliding", "2 2\n1 2\n3 0\n"), ("knights-tour", "5 5 a1\n")]
    {
        let is_valid = |text: &str| with_files("", text, &["validate", spec, "a.txt"]).status == 0;
        assert!(is_valid(text));
        for at in 0..=text.len() {
            let (before, after) = text.split_at(at);
            let mut changed =
                [" ", "\n", "\r"].map(|space| format!("{before}{space}{after}")).to_vec();
            if let Some(rest) = after.strip_prefix([' ', '\n']) {
                let other = if after.starts_with(' ') { "\n" } else { " " };
                changed.extend(
                    ["", other, "\t", "\u{a0}"].map(|space| format!("{before}{space}{rest}")),
                );
            }
            for text in changed {
                assert!(!is_valid(&text), "{spec} takes {text:?}");
            }
        }
    }
}

#[test]
fn messages() {
    let utf16: Vec<u8> = "\u{feff}1 2\nAB\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "1 2\r\nAB\r\n",
        "\u{feff}1 2\nAB\n",
        "1\u{a0}2\nAB\n",
        "1 2\nAB",
        "1 2\nAB\n\n",
        "1 2\n\nAB\n",
        "1  2\nAB\n",
        "1 2 \nAB\n",
        "1 2\n AB\n",
        "1\n2\nAB\n",
        "1 2 AB\n",
        "01 2\nAB\n",
        "1 +2\nAB\n",
        "1 2\nA B\n",
        "2 2\nA..B\n",
        "1 2\naB\n",
        "Input 1\n1 2\nAB\n",
        "1 2\nA.\n",
    ];
    let spec = format!(
        "{TILES}tile Exit \"B\"\nboard n by m\ninput {{ read n, m; grid; require some Exit }}"
    );
    let report = |bytes: &[u8]| {
        let ending = with_files(&echo(&spec), bytes, &["validate", "a.rules", "a.txt"]);
        assert_eq!((ending.status, ending.stdout.as_str()), (1, ""));
        format!("==== {}\n{}\n", bytes.escape_ascii(), ending.stderr.trim_end())
    };
    let all: String =
        texts.iter().map(|text| text.as_bytes()).chain([&utf16[..]]).map(report).collect();
    insta::assert_snapshot!(all);
}

#[test]
fn bounds_and_totals() {
    let spec = format!(
        "{TILES}board n by n\ninput {{ read t; cases t {{ read n; require n <= 2; grid }}; require t >= 1 and total(n) <= 3 }}"
    );
    assert_eq!(status(&spec, "2\n1\nA\n2\nA.\n..\n"), 0);
    for input in ["0\n", "1\n3\nA..\n...\n...\n", "2\n2\nA.\n..\n2\nA.\n..\n"] {
        assert_eq!(status(&spec, input), 1, "{input:?}");
    }
}

#[test]
fn each_form_of_input() {
    let spaces = "tile Floor \" \" blank\ntile Wall \"#\"\n";
    let numbers = "tile Number 0..20\n";
    let cases: [(String, &[&str], &[&str]); 8] = [
        (
            format!("{TILES}input {{ cases {{ grid }} }}"),
            &["A.\n\n#\n"],
            &["A.\n\n\n#\n", "A.\n\n", "\nA.\n", "A. .#\n"],
        ),
        (
            format!("{TILES}board 2 by 2\ninput {{ grid inline }}"),
            &["A..#\n", "A. .#\n"],
            &["A.\n.#\n", "A . . #\n"],
        ),
        (
            format!("{TILES}input {{ cases until \"0 0\" {{ grid }} }}"),
            &["A\n0 0\n"],
            &["A\n", "A\n0  0\n", "A\n0 0"],
        ),
        (
            format!("{TILES}input {{ skip; grid }}"),
            &["Any title\n\nA\n", "A\nThe end\n"],
            &["A\nThe end", "Title\nA \n"],
        ),
        (format!("{TILES}board 2 by 2\ninput {{ read c: chess }}"), &["b2\n"], &["B2\n", "b02\n"]),
        (
            format!("{numbers}input {{ grid spaced }}"),
            &["0 10\n20 1\n"],
            &["00 10\n", "0  10\n", "-0 1\n"],
        ),
        (format!("{spaces}board 2 by 2"), &["# \n  \n"], &["#\n  \n", "#  \n##\n", "# \n\n##\n"]),
        (spaces.into(), &[" #\n#\n"], &["\t#\n", "#\t\n"]),
    ];
    for (spec, valid, invalid) in cases {
        valid.iter().for_each(|input| assert_eq!(status(&spec, input), 0, "{spec}\n{input:?}"));
        invalid.iter().for_each(|input| assert_eq!(status(&spec, input), 1, "{spec}\n{input:?}"));
    }
}

#[test]
fn protocols_read_standard_input() {
    let folder = Folder::new();
    let status = |spec: &str, protocol: &str, text: &str| {
        folder.write("a.txt", text);
        let mut command = folder.command(&format!("validate {spec} --protocol {protocol}"));
        Run::of(command.stdin(File::open(folder.path().join("a.txt")).unwrap())).status
    };
    let windows = DOMINOES.replace('\n', "\r\n");
    assert_eq!(
        [DOMINOES, &windows, "\0"].map(|text| status("dominoes", "kattis", text)),
        [42, 43, 43]
    );
    assert_eq!([DOMINOES, &windows].map(|text| status("dominoes", "testlib", text)), [0, 3]);
    assert_eq!(status("no-such-spec", "kattis", DOMINOES), 1);
}
