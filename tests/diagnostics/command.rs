//! The options of `qimen check`, and the manual's page on it.

use std::collections::BTreeSet;

use serde_json::json;

use super::mutations::shipped_specs;
use super::workspace::{SOUND, workspace};
use crate::program::Run;

#[test]
fn shipped_specs_have_no_warning() {
    let run = Run::of(workspace().command("check --deny-warnings").args(shipped_specs()));
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (0, "", ""));
}

#[test]
fn warnings_fail_only_when_denied_and_only_check_shows_them() {
    let workspace =
        workspace().with("a.rules", format!("{SOUND}const spare = 1\n")).with("board", "Ao");
    assert_eq!(workspace.qimen("check a.rules").status, 0);
    assert_eq!(workspace.qimen("check --deny-warnings a.rules").status, 1);
    assert_eq!(workspace.qimen("run a.rules board").stderr, "");
}

#[test]
fn json_counts_columns_in_characters() {
    let workspace = workspace().with("a.rules", format!("{SOUND}let 墙 = Wall | Coim\n"));
    let expected = json!({
        "severity": "error", "code": "unknown-name", "message": "unknown name `Coim`",
        "help": "did you mean `Coin`?", "file": "a.rules", "line": 7, "column": 16,
    });
    assert_eq!(workspace.findings("a.rules"), [expected]);
}

#[test]
fn json_gives_the_later_place_of_a_duplicate() {
    let workspace = workspace().with("a.rules", "extends \"base.rules\"\ntile Gem \"o\"\n");
    let found = &workspace.findings("a.rules")[0];
    assert_eq!(
        [&found["file"], &found["line"], &found["column"]],
        [&json!("a.rules"), &json!(2), &json!(10)]
    );
}

#[test]
fn every_spec_is_checked_though_one_is_missing() {
    let run = workspace().with("a.rules", "").qimen("check --json no.rules base.rules a.rules");
    let files: Vec<_> =
        run.stdout.lines().map(|line| line.split("\"file\":").nth(1).unwrap()).collect();
    assert_eq!(
        files,
        [r#""no.rules","line":null,"column":null}"#, r#""a.rules","line":1,"column":1}"#]
    );
    assert_eq!(run.status, 1);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let spec = format!(
        "{SOUND}\x1b[2Jlimit \x07 3\ntile Bad \"\x1b]0;x\x07\"\nextends \"\x1b[31m\u{202e}\"\n"
    );
    let stderr = workspace().with("a.rules", spec).qimen("check a.rules").stderr;
    assert!(stderr.contains("U+001B"), "{stderr}");
    assert!(!stderr.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'));
}

#[test]
fn the_manual_lists_every_code() {
    let source = include_str!("../../src/diagnostic/code.rs");
    let variants = source.lines().filter_map(|line| line.strip_prefix("    ")?.strip_suffix(','));
    let page = include_str!("../../docs/errors.md");
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |"));
    assert_eq!(
        rows.map(|(code, _)| code.replace('-', "")).collect::<BTreeSet<_>>(),
        variants.map(str::to_lowercase).collect()
    );
}
