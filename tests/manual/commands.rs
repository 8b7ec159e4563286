//! `qimen test`, `new`, `list` and `completions`.

use crate::program::{Folder, Run};

const WALK: &str = r#"
    tile Floor "." blank; tile Coin "o"; tile Hero "@"
    piece Hero { leap right onto Floor | Coin costs 2 }
    goal no Coin
    input { cases { grid } }
"#;

fn test(examples: &str, options: &str) -> Run {
    Folder::of(&[("a.rules", &format!("{WALK}{examples}"))])
        .qimen(&format!("test a.rules {options}"))
}

#[test]
fn test_reports_each_example() {
    let run = test(
        r#"example "near" { input "@.o"; expect solved in 4 }
           example "any" { input "@o"; expect solved }
           example "behind" { input "o@"; expect impossible }"#,
        "",
    );
    let report = "a.rules: near ... ok\na.rules: any ... ok\na.rules: behind ... ok\n3 passed\n";
    assert_eq!(run.success(), report);
}

#[test]
fn test_says_what_came_out_instead() {
    for (input, expect, finding) in [
        ("@.o", "solved in 2", r#"example "x" is solved in 4, not 2"#),
        ("@.o", "solved in 6", "is solved in 4, not 6"),
        ("@.o", "impossible", "can be solved"),
        ("o@", "solved", "is impossible: "),
        (r"@o\n\no@", "solved", r#"case 2 of example "x" is impossible"#),
        (r"@o\n@?", "solved", "unknown glyph `?`"),
    ] {
        let run = test(&format!(r#"example "x" {{ input "{input}"; expect {expect} }}"#), "");
        assert_eq!(run.stdout, "a.rules: x ... FAILED\n0 passed, 1 failed\n");
        let errors = run.mistake();
        assert!(errors.contains(finding) && errors.contains("a.rules:6:"), "{errors}");
    }
}

#[test]
fn an_undecided_example_is_no_pass() {
    let spec = r#"tile Off "0"; var n in 0..1000000000 = 0
        action tick { n = n + 1 }
        goal n * n == 999999999
        example "far" { input "0"; expect impossible }"#;
    let run = Folder::of(&[("a.rules", spec)]).qimen("test a.rules --time-limit 0.05");
    assert_eq!(
        (run.status, &*run.stdout),
        (3, "a.rules: far ... undecided\n0 passed, 1 undecided\n")
    );
}

#[test]
fn test_goes_on_after_a_broken_spec() {
    let run = Folder::of(&[("bad.rules", "tile")]).qimen("test bad.rules maze");
    assert!(run.status == 1 && run.stdout.ends_with(" passed, 1 failed\n"), "{run:?}");
    assert!(run.stdout.starts_with("maze: "));
}

#[test]
fn test_points_out_a_spec_without_examples() {
    let run = test("", "");
    assert!(run.stderr.contains("a.rules has no examples"));
    assert_eq!(run.success(), "0 passed\n");
}

#[test]
fn a_new_spec_checks_clean_and_passes_its_example() {
    let folder = Folder::new();
    for (name, file) in [("coins", "coins"), ("b.rules", "b"), ("v1.2", "v1.2"), ("棋", "棋")] {
        folder.qimen(&format!("new {name}")).success();
        folder.qimen(&format!("check --deny-warnings {file}.rules")).success();
        assert!(folder.qimen(&format!("test {file}.rules")).success().ends_with("1 passed\n"));
    }
}

#[test]
fn new_never_overwrites() {
    let folder = Folder::of(&[("mine.rules", "my work")]);
    for line in ["new mine", "new mine.rules", "new mine --from maze"] {
        assert!(folder.qimen(line).mistake().contains("mine.rules already exists"));
    }
    assert_eq!(folder.read("mine.rules"), "my work");
}

#[test]
fn a_new_variant_finds_its_base_from_its_own_folder() {
    let folder = Folder::of(&[("sub/keep", ""), ("other/keep", "")]);
    folder.qimen("new sub/base").success();
    for (name, base, reference) in [
        ("a", "sokoban", "sokoban"),
        ("maze", "maze", "maze"),
        ("b", "sub/base.rules", "sub/base.rules"),
        ("sub/c", "sub/base.rules", "base.rules"),
        ("other/d", "sub/base.rules", "../sub/base.rules"),
    ] {
        folder.qimen(&format!("new {name} --from {base}")).success();
        let file = format!("{name}.rules");
        assert!(folder.read(&file).starts_with(&format!("extends \"{reference}\"\n")));
        folder.qimen(&format!("check --deny-warnings {file}")).success();
        assert!(folder.qimen(&format!("test {file}")).success().ends_with("1 passed\n"));
    }
}

#[test]
fn new_writes_nothing_when_it_fails() {
    let folder = Folder::new();
    assert!(folder.qimen("new a --from sokobna").mistake().contains("`sokoban`"));
    assert!(folder.qimen("new missing/a").mistake().contains("no folder"));
    assert!(folder.qimen("new ..").mistake().contains("is a folder"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Folder::new().qimen(&format!("completions {shell}")).success();
        assert!(script.contains("explain") && script.contains("time-limit"), "{shell}");
    }
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let folder = Folder::new();
    let help = folder.qimen("--help").success();
    let listed = help.split_once("Commands:\n").unwrap().1.lines();
    let commands = listed.map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|&command| command != "help") {
        let help = folder.qimen(&format!("{command} --help")).success();
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("qimen {command}")), "{help}");
    }
}

#[test]
fn a_broken_bound_says_what_was_counted() {
    let warning = Folder::of(&[("in", "@$$.\n")]).qimen("validate sokoban in").mistake();
    assert!(warning.contains("`count(Box)` is 2, `count(Goal)` is 1"), "{warning}");
}
