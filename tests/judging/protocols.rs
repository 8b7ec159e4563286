//! The checker's arguments, statuses and messages in contest systems.

use std::fs::File;

use crate::program::{ACCEPTED, CANNOT_JUDGE, Folder, MALFORMED, Ran, WRONG};

/// The jury's answer, the contestant's, and the status and first words that they get.
const VERDICTS: [(&str, &str, i32, &str); 6] = [
    ("YES 1 R", "YES 1 R", ACCEPTED, "accepted"),
    ("", "YES 1 R", ACCEPTED, "accepted"),
    ("YES 1 R", "YES 1 L", WRONG, "wrong answer: case 1, move 1:"),
    ("", "NO", WRONG, "wrong answer: case 1:"),
    ("YES 1 R", "MAYBE", MALFORMED, "malformed answer: case 1:"),
    ("NO", "YES 1 R", CANNOT_JUDGE, "cannot judge: case 1:"),
];

fn contest(jury: &str, output: &str) -> Folder {
    Folder::new("maze", "1 2\nAB\n").with("jury", jury).with("output", output)
}

#[test]
fn testlib() {
    for (jury, output, status, message) in VERDICTS {
        let folder = contest(jury, output);
        let ran = folder.qimen("verify --protocol testlib spec.rules input output jury");
        assert_eq!((ran.status, &*ran.stdout), (status, ""));
        assert!(ran.stderr.starts_with(message), "{ran:?}");
        let quiet = folder.qimen("verify spec.rules --protocol testlib input output jury report");
        assert_eq!((quiet.status, quiet.stdout + &quiet.stderr), (status, String::new()));
        assert_eq!(folder.read("report").trim_end(), ran.stderr.trim_end());
    }
}

#[test]
fn kattis() {
    for (jury, output, status, message) in VERDICTS {
        let folder = contest(jury, output);
        let mut command = folder
            .command("verify --protocol kattis spec.rules input jury ./ --odd case_sensitive -x");
        let ran = Ran::from(
            command.stdin(File::open(folder.path().join("output")).unwrap()).output().unwrap(),
        );
        assert_eq!(ran.status, [42, 43, 43, CANNOT_JUDGE][status as usize], "{ran:?}");
        assert!(folder.read("judgemessage.txt").starts_with(message));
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
        "--protocol kattis spec.rules input jury",
        "--protocol kattis spec.rules input jury missing",
    ] {
        assert_eq!(
            folder.qimen(&format!("verify {arguments}")).status,
            CANNOT_JUDGE,
            "{arguments}"
        );
    }
    assert_eq!(
        folder.qimen("verify --protocol testlib spec.rules input missing jury").status,
        MALFORMED
    );
}
