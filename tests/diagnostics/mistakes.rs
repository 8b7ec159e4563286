//! The whole output for each mistake in `cases/`.
//!
//! A case starts `=== title: codes`, with the code of each finding in order. Its lines follow the
//! sound spec, unless they start with `--- NAME`, which starts a file; the first file is checked.

use super::workspace::{SOUND, workspace};

fn transcript(cases: &str) -> String {
    let mut wrong = Vec::new();
    let outputs = cases.split("=== ").skip(1).map(|case| {
        let (header, body) = case.split_once('\n').unwrap();
        let (title, codes) = header.rsplit_once(':').unwrap();
        let body = if body.starts_with("--- ") {
            body.into()
        } else {
            format!("--- a.rules\n{SOUND}{body}")
        };
        let files: Vec<_> = body.split("--- ").filter_map(|file| file.split_once('\n')).collect();
        let workspace = files.iter().fold(workspace(), |workspace, (name, text)| {
            workspace.with(name, text.trim_end().to_owned() + "\n")
        });

        let findings = workspace.findings(files[0].0);
        let found: Vec<_> = findings.iter().map(|found| found["code"].as_str().unwrap()).collect();
        if found != codes.split_whitespace().collect::<Vec<_>>() {
            wrong.push(format!("{title}: {findings:#?}"));
        }
        assert!(
            findings.iter().all(|found| found["help"].is_string() && found["line"].is_u64()),
            "{title}"
        );
        format!("=== {title}\n{}", workspace.qimen(&format!("check {}", files[0].0)).stderr)
    });
    let transcript = outputs.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    transcript
}

#[test]
fn habits() {
    insta::assert_snapshot!(transcript(include_str!("cases/habits.txt")));
}

#[test]
fn syntax() {
    insta::assert_snapshot!(transcript(include_str!("cases/syntax.txt")));
}

#[test]
fn meaning() {
    insta::assert_snapshot!(transcript(include_str!("cases/meaning.txt")));
}

#[test]
fn variants() {
    insta::assert_snapshot!(transcript(include_str!("cases/variants.txt")));
}

#[test]
fn marks_runs_and_objectives() {
    insta::assert_snapshot!(transcript(include_str!("cases/forms.txt")));
}

#[test]
fn logic() {
    insta::assert_snapshot!(transcript(include_str!("cases/logic.txt")));
}

#[test]
fn lints() {
    insta::assert_snapshot!(transcript(include_str!("cases/lints.txt")));
}

#[test]
fn reasonable_specs_get_no_warning() {
    let transcript = transcript(include_str!("cases/reasonable.txt"));
    assert!(transcript.lines().all(|line| line.starts_with("=== ")), "{transcript}");
}
