//! The checker's arguments, statuses and messages in contest systems.

use std::fs::File;

use super::problem::{ACCEPTED, CANNOT_JUDGE, MALFORMED, WRONG};
use crate::program::{Folder, Run};

/// The jury's answer, the contestant's, and the status that they get.
const VERDICTS: [(&str, &str, i32); 6] = [
    ("YES 1 R", "YES 1 R", ACCEPTED),
    ("", "YES 1 R", ACCEPTED),
    ("YES 1 R", "YES 1 L", WRONG),
    ("", "NO", WRONG),
    ("YES 1 R", "MAYBE", MALFORMED),
    ("NO", "YES 1 R", CANNOT_JUDGE),
];

const TESTLIB: &str = "verify --protocol testlib spec.rules";

/// A maze whose width and moves are bounded by constants.
const BOUNDED: &str = "extends \"maze\"
    const widest = 9; const most = 9
    limit most
    replace input { read n, m; grid; require m <= widest }";

fn contest(jury: &str, output: &str) -> Folder {
    Folder::problem("maze", "1 2\nAB\n").with("jury", jury).with("output", output)
}

/// Runs the program with one of the folder's files on standard input.
fn fed(folder: &Folder, arguments: &str, file: &str) -> Run {
    let file = File::open(folder.path().join(file)).unwrap();
    folder.command(arguments).stdin(file).output().unwrap().into()
}

#[test]
fn a_testlib_message_starts_with_the_verdict() {
    for (jury, output, status) in VERDICTS {
        let folder = contest(jury, output);
        let ran = folder.qimen(&format!("{TESTLIB} input output jury"));
        assert_eq!((ran.status, &*ran.stdout), (status, ""));
        let start = ["ok 1", "wrong answer case 1", "wrong output format case 1", "FAIL case 1"];
        assert!(ran.stderr.starts_with(start[status as usize]), "{ran:?}");
        let quiet = folder.qimen("verify spec.rules --protocol testlib input output jury report");
        assert_eq!((quiet.status, quiet.stdout + &quiet.stderr), (status, String::new()));
        assert_eq!(folder.read("report"), ran.stderr);
    }
}

#[test]
fn a_testset_and_a_group_may_stand_anywhere() {
    for files in
        [&["input", "output", "jury"][..], &["input", "output", "jury", "report", "-appes"]]
    {
        for at in 0..=files.len() {
            let folder = contest("YES 1 R", "YES 1 L");
            let (before, after) = (files[..at].join(" "), files[at..].join(" "));
            let ran = folder.qimen(&format!("{TESTLIB} {before} --group -1 --testset a {after}"));
            assert_eq!(ran.status, WRONG, "{ran:?}");
            assert_eq!(folder.path().read_dir().unwrap().count(), 4 + files.len() / 5);
        }
    }
    let unnamed = contest("", "YES 1 R");
    let mut command = unnamed.command(&format!("{TESTLIB} input output jury --group"));
    assert_eq!(Run::from(command.arg("").output().unwrap()).status, ACCEPTED);
}

#[test]
fn appes_asks_for_xml_in_which_the_answer_stays_text() {
    let odd = ("", "<b>&\"]]>\u{1}\u{ffff}é门", MALFORMED);
    for (jury, output, status) in VERDICTS.into_iter().chain([odd]) {
        for flag in ["-appes", "-APPES"] {
            let folder = contest(jury, output);
            let ran = folder.qimen(&format!("{TESTLIB} input output jury report {flag}"));
            let xml = folder.read("report");
            let document = roxmltree::Document::parse(&xml).unwrap();
            let result = document.root_element();
            let outcome = ["accepted", "wrong-answer", "presentation-error", "fail"];
            assert_eq!(ran.status, status);
            assert_eq!(result.tag_name().name(), "result");
            assert_eq!(result.attribute("outcome"), Some(outcome[status as usize]));
            assert!(xml.is_ascii());
            let quotes = |text| result.text().unwrap().contains(text) == output.contains(text);
            assert!(quotes("<b>&\"]]>") && quotes("é门"), "{xml}");
        }
    }
}

#[test]
fn an_answer_never_starts_a_line_of_the_message() {
    for output in ["score(100)", "YES 1 R\nscore(100)", "x\u{2028}score(100)\u{2029}score(100)"] {
        let ran = contest("", output).qimen(&format!("{TESTLIB} input output jury"));
        let mut lines = ran.stderr.split(['\n', '\r', '\u{2028}', '\u{2029}']);
        assert!(ran.stderr.contains("score(100)"));
        assert!(!lines.any(|line| line.trim_start().starts_with("score")), "{ran:?}");
    }
}

#[test]
fn a_testlib_validator_takes_the_systems_options() {
    let folder = contest("", "").with("loose", "1  2\nAB\n");
    let options = "--testset tests --group 1 --testOverviewLogFileName log";
    let validate = format!("validate --protocol testlib spec.rules {options}");
    let invalid = fed(&folder, &validate, "loose");
    assert!(invalid.status == 3 && invalid.stderr.starts_with("FAIL "), "{invalid:?}");
    assert_eq!(fed(&folder, &validate, "input").status, 0);
    assert_eq!(folder.read("log"), "");
    assert_eq!(fed(&folder, &format!("{validate} input"), "loose").status, 0);
    assert_eq!(fed(&folder, &format!("{validate}/nowhere"), "input").status, 3);
}

#[test]
fn kattis() {
    for (jury, output, status) in VERDICTS {
        let folder = contest(jury, output);
        let arguments = "verify --protocol kattis spec.rules input jury ./ --odd case_sensitive -x";
        let ran = fed(&folder, arguments, "output");
        assert_eq!(ran.status, [42, 43, 43, CANNOT_JUDGE][status as usize], "{ran:?}");
        let start = ["accepted: ", "wrong answer: ", "malformed answer: ", "cannot judge: "];
        assert!(folder.read("judgemessage.txt").starts_with(start[status as usize]));
    }
}

#[test]
fn kattis_flags_set_constants_and_are_otherwise_ignored() {
    let folder = Folder::problem(BOUNDED, "1 3\nA.B\n").with("output", "YES 2 RR").with("jury", "");
    let folder = folder.with("loose", "1  3\nA.B\n").with("n=3", "1  3\nA.B\n");
    for (flags, status) in [
        ("widest=3", 42),
        ("widest=2", 43),
        ("--set widest=2 widest=3", 42),
        ("other=1 mode=a.b small 0.5", 42),
        ("--max_n 100 --eps=1 -x loose widest=3", 42),
        ("--odd widest=2", 43),
        ("widest=wide", 1),
        ("loose", 43),
        ("widest=3 loose other=1", 43),
        ("n=3", 43),
        ("mistyped.in", 43),
        ("input loose", 2),
    ] {
        let ran = fed(&folder, &format!("validate --protocol kattis spec.rules {flags}"), "input");
        assert_eq!(ran.status, status, "{flags}: {ran:?}");
    }
    assert_eq!(folder.qimen("validate spec.rules a=1 input b=2 --protocol=kattis").status, 42);
    for (flags, status) in [("most=2 other=1", 42), ("-x most=1", 43), ("most=few", CANNOT_JUDGE)] {
        let arguments = format!("verify --protocol kattis spec.rules input jury . {flags}");
        assert_eq!(fed(&folder, &arguments, "output").status, status, "{flags}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_verdict_that_cannot_be_written_is_not_lost_silently() {
    let folder = contest("", "YES 1 R");
    std::os::unix::fs::symlink("/dev/full", folder.path().join("judgemessage.txt")).unwrap();
    let full = || File::create("/dev/full").unwrap();
    for arguments in [
        "spec.rules input output",
        "--protocol testlib spec.rules input output jury /dev/full",
        "--protocol testlib spec.rules input output jury /dev/full -appes",
        "--protocol kattis spec.rules input jury .",
    ] {
        let mut command = folder.command(&format!("verify {arguments}"));
        command.stdin(File::open(folder.path().join("output")).unwrap()).stdout(full());
        let ran = Run::from(command.output().unwrap());
        assert_eq!(ran.status, CANNOT_JUDGE, "{arguments}");
        assert!(ran.stderr.contains("cannot write") && ran.stderr.contains("accepted"), "{ran:?}");
    }
    let mut command = folder.command(&format!("{TESTLIB} input output jury"));
    assert_eq!(command.stderr(full()).status().unwrap().code(), Some(CANNOT_JUDGE));
}

#[test]
fn a_closed_pipe_changes_no_verdict() {
    let failing = "extends \"maze\"\nexample \"x\" { input \"1 2 AB\"; expect impossible }";
    let folder = contest("YES 1 R", "MAYBE").with("bad", "tile").with("failing", failing);
    for (arguments, status) in [
        ("verify spec.rules input jury", ACCEPTED),
        ("verify spec.rules input output", MALFORMED),
        ("check bad --json", 1),
        ("test failing", 1),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let ran = Run::from(folder.command(arguments).stdout(closed).output().unwrap());
        assert_eq!(ran.status, status, "{arguments}");
    }
}

#[test]
fn a_fault_of_the_setup_is_never_the_contestants() {
    let folder = contest("YES 1 R", "YES 1 R").with("bad", "tile");
    for arguments in [
        "bad input output",
        "spec.rules bad output",
        "spec.rules missing output",
        "spec.rules input missing",
        "spec.rules input output jury",
        "spec.rules - -",
        "spec.rules input",
        "--protocol testlib spec.rules input output",
        "--protocol testlib spec.rules input output missing",
        "--protocol testlib spec.rules input output jury missing/report",
        "--protocol testlib spec.rules input output jury -appes",
        "--protocol testlib spec.rules input output jury report -xml",
        "--protocol testlib spec.rules input output jury report more",
        "--protocol testlib spec.rules input output jury --group",
        "--protocol kattis spec.rules input jury",
        "--protocol kattis spec.rules input jury missing",
    ] {
        let ran = folder.qimen(&format!("verify {arguments}"));
        assert_eq!(ran.status, CANNOT_JUDGE, "{arguments}");
        assert_eq!(ran.stderr.starts_with("FAIL "), arguments.contains("testlib"), "{ran:?}");
    }
    assert_eq!(
        folder.qimen("verify --protocol testlib spec.rules input missing jury").status,
        MALFORMED
    );
}

#[test]
fn a_message_is_one_line_and_gives_nothing_of_the_test_away() {
    let input = "2 4\nA#..\n...B\n";
    for (jury, output, message) in [
        ("YES 4 DRRR", "YES 1 R", "case 1, move 1: the move is not right"),
        ("YES 4 DRRR", "YES 1 D", "case 1: the plan does not reach the goal"),
        ("YES 4 DRRR", "YES 6 DRRURD", "case 1: there is a better plan"),
        ("", "NO", "case 1: the answer says that it is impossible, but it can be won"),
        ("", "YES\nsix", "case 1: the answer is not in the format, at `six` on line 2"),
        ("YES 1 R", "NO", "the jury's answer is at fault: case 1, move 1: the move is not right"),
    ] {
        let folder = Folder::problem("maze", input).with("jury", jury).with("output", output);
        let testlib = folder.qimen(&format!("{TESTLIB} input output jury")).stderr;
        fed(&folder, "verify --protocol kattis spec.rules input jury .", "output");
        for text in [testlib, folder.read("judgemessage.txt")] {
            assert!(
                text.ends_with(&format!(" {message}\n")) && text.lines().count() == 1,
                "{text}"
            );
        }
    }
    let folder = Folder::problem("maze", "1 3\nA?B\n").with("jury", "NO").with("output", "NO");
    let ran = folder.qimen(&format!("{TESTLIB} input output jury"));
    assert_eq!(ran.stderr, "FAIL unknown-glyph at input:2:2\n");
}

#[test]
fn a_testlib_validator_marks_its_cases_and_copies_one_out() {
    let folder = Folder::of(&[("input", "2\n1 1\n.\n#\n1 2\n..\n##\n")]);
    let validate = |options: &str| {
        fed(&folder, &format!("validate dominoes --protocol testlib {options}"), "input").success()
    };
    assert_eq!(validate("--testOverviewLogFileName stdout --testMarkupFileName markup"), "");
    assert!(!folder.path().join("stdout").exists());
    let markup = std::fs::read(folder.path().join("markup")).unwrap();
    assert_eq!(markup, b"MU\xf3\x012\n!c1;1 1\n.\n#\n!c2;1 2\n..\n##\n");
    assert_eq!(validate("--testCase 2"), "1 2\n..\n##\n");
    assert_eq!(validate("--testCase 1 --testCaseFileName case"), "");
    assert_eq!(folder.read("case"), "1 1\n.\n#\n");
}
