//! Whole diagnostics, as a person sees them.

use super::echo::{TILES, echo, with_files};

fn report(spec: &str, input: &str) -> String {
    let is_built_in = !spec.contains(' ');
    let ending =
        with_files(spec, input, &["run", if is_built_in { spec } else { "a.rules" }, "a.txt"]);
    assert_eq!(ending.status == 1, ending.stdout.is_empty(), "{ending:?}");
    // The lines of a built-in spec may move, and are not what is tested here.
    let help = ending.stderr.find("help:").filter(|_| is_built_in);
    let end = help.and_then(|help| Some(help + ending.stderr[help..].find('\n')?));
    let own = &ending.stderr[..end.unwrap_or(ending.stderr.len())];
    format!("==== {input:?} ends with status {}\n{}\n", ending.status, own.trim_end())
}

fn reports(cases: &[(&str, &str)]) -> String {
    cases.iter().map(|(spec, input)| report(spec, input)).collect()
}

#[test]
fn rows() {
    let all = reports(&[
        ("maze", "2 3\nA.\n..B\n"),
        ("maze", "2 3\nA..\n...B\n"),
        ("maze", "3 3\nA..\n..B\n"),
        ("maze", "2 3\nA..\n..B\n...\n"),
        ("maze", "2 3\nA.x\n..B\n"),
        ("maze", "2 3\nA.\u{200b}.\n..B\n"),
        ("maze", "2 3\nA.\u{1b}[2J\n..B\n"),
        ("dominoes", "2\n2 2\n..\n..\n##\n1 1\n.\n.\n"),
        ("dominoes", "2\n1 2\n..\n##\n##\n1 1\n.\n.\n"),
        ("bricks", "2\n3\nS00\n000\n00F\n101\n3\nS00\n000\n00F\n"),
        ("rush-hour", "ooooooooooooAAooooooooooooooooooooo\n"),
        ("lights", "11\n111\n111\n"),
        ("lights", "111\n121\n111\n"),
        ("lights", "111\n\n111\n"),
        ("sliding", "2 2\n1 2\n3 4\n"),
        ("sokoban", "#####\n#@$o#\n#####\n"),
    ]);
    insta::assert_snapshot!(all);
}

#[test]
fn values_and_cases() {
    let all = reports(&[
        ("maze", ""),
        ("slimes", " \n"),
        ("sokoban", "; no levels yet\n"),
        ("maze", "2"),
        ("maze", "2x3\nA..\n..B\n"),
        ("maze", "Input 1\n"),
        ("maze", "0 3\n"),
        ("maze", "999999999 999999999\n"),
        ("maze", &format!("1 {}", "9".repeat(400))),
        ("maze", "1 2\nAB\nOutput 1\n"),
        ("dominoes", "2\n1 1\n.\n.\n"),
        ("dominoes", "-1\n"),
        ("dominoes", "1000000000000\n"),
        ("knights-tour", "5 5 f1\n"),
    ]);
    insta::assert_snapshot!(all);
}

#[test]
fn warnings() {
    let spec = |input: &str| echo(&format!("{TILES}input {{ {input} }}"));
    let all = reports(&[
        (&spec("grid"), "Input 1\nA.\n"),
        (&spec("grid"), ".a\n"),
        (&spec("skip; grid"), ";###\n#A.#\n"),
        (&spec("read k; require 1 <= k <= 5; grid"), "6\nA.\n"),
        (&spec("cases { grid; require some Wall and some Hero }"), "A#\n\n#.\n"),
        (&spec("cases { grid }; require total(cols) <= 3"), "A#\n\n#.\n"),
    ]);
    insta::assert_snapshot!(all);
}

#[test]
fn layouts_are_blamed_in_the_spec() {
    let spec = |layout: &str| {
        format!(
            "{TILES}layout done {layout}\npiece Hero {{ leap orthogonal }}\ngoal matches done\n"
        )
    };
    let all = reports(&[
        (&spec("\"\"\"\n  ..\n  x.\n  \"\"\""), "A.\n..\n"),
        (&spec("\"..\\n.A.\""), "A.\n..\n"),
        (&spec("\".A\""), "A.\n..\n"),
    ]);
    insta::assert_snapshot!(all);
}
