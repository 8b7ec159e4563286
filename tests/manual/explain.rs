//! `qimen explain`.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::program::{Folder, Run};
use crate::project::project_files;

const WALK: &str = r##"
    tile Floor "." blank; tile Wall "#"; tile Coin "o"; tile Hero "@"
    const stride = 1
    piece Hero { leap right * stride onto Floor | Coin costs 2 }
    goal no Coin
    input { cases { grid } }
"##;

fn explain(spec: &str, arguments: &str) -> String {
    Folder::of(&[("a.rules", spec), ("input", "@.o\n\n@#o\n")])
        .qimen(&format!("explain a.rules {arguments}"))
        .success()
}

/// Between them the frozen specs use every form of the language.
#[test]
fn every_form_is_put_into_words() {
    for name in ["army", "blocks", "flood", "keys", "tilt", "torus"] {
        let spec = fs::read_to_string(format!("tests/frozen/puzzles/{name}.rules")).unwrap();
        let page = explain(&spec, "");
        insta::assert_snapshot!(name, page.split_once("\nSolvers").unwrap().0);
    }
}

#[test]
fn every_piece_of_a_shipped_spec_is_drawn() {
    for file in project_files("specs", "rules") {
        let name = file.file_stem().unwrap().display();
        let page = Folder::new().qimen(&format!("explain {name}")).success();
        let count = |words: &[&str]| {
            let has_word = |line: &&str| words.iter().any(|word| line.contains(word));
            page.lines().filter(has_word).count()
        };
        let lines = count(&[" leaps one", " slides one", " glides as", " hops ("]);
        assert!(count(&["it may land here", "it may only capture"]) >= lines, "{page}");
        assert!(page.contains("on the example \"") && page.contains("` takes it."), "{page}");
    }
}

#[test]
fn the_picture_follows_the_settings() {
    assert!(explain(WALK, "").contains("· · @ ● ·"));
    assert!(explain(WALK, "--set stride=-2").contains("● · @ · ·"));
}

#[test]
fn each_case_gets_a_verdict_and_an_impossible_one_its_proof() {
    let page = explain(WALK, "input --solver search");
    assert!(page.contains("on case 1\n  `search` takes it.\n\n"), "{page}");
    assert!(page.contains("\nCase 1 is solved by `search` in 2 moves that cost 4; "), "{page}");
    assert!(page.contains("\nCase 2 is impossible, as `search` proves: "), "{page}");
}

#[test]
fn a_solver_that_declines_says_why() {
    let page = explain(WALK, "");
    assert!(page.contains("on a made-up 4 by 4 board\n"), "{page}");
    assert!(page.contains("`flow` declines: ") && page.contains("`search` takes it."), "{page}");
}

#[test]
fn the_rules_are_told_even_if_no_board_can_be_made_up() {
    let page = explain(&format!("{WALK}\nboard 4000 by 4000"), "");
    assert!(page.contains("· · @ ● ·") && page.contains("give an INPUT"), "{page}");
}

#[test]
fn a_pipe_is_read_if_it_holds_text_and_not_waited_for_if_it_is_idle() {
    for (text, last_words) in [("1 2 AB", "Case 1 is solved"), ("", "on the example")] {
        let folder = Folder::new();
        let mut command = folder.command("explain maze");
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        pipe.write_all(text.as_bytes()).unwrap();
        let _left_open = text.is_empty().then_some(pipe);
        assert!(Run::from(child.wait_with_output().unwrap()).success().contains(last_words));
    }
}

#[test]
fn names_are_the_specs_own_and_arguments_stand_for_parameters() {
    let spec = r#"tile E "." blank; tile A "a"; tile B "b"
        let wide(s) = s.width + count(s) * 2
        action x(c: A) if wide(A | B) > 1 {
          let spots = # all of them
            A
          spots becomes E
        }
        goal no A"#;
    let page = explain(spec, "");
    assert!(
        page.contains("that hold A as `spots`") && page.contains("`(A | B).width + "),
        "{page}"
    );
}

#[test]
fn the_names_that_a_reaction_takes_from_its_move_are_introduced() {
    let page = Folder::new().qimen("explain thin-ice").success();
    assert!(page.contains("Here `from` is the first cell of the move."), "{page}");

    let spec = r#"tile Off "." blank; tile On "o"
## Switch a lamp on.
action switch(lamp: Off) { lamp becomes On }
reaction spread after move { lamp + right becomes On }
goal no Off
example "one" { input ".."; expect solved }"#;
    let folder = Folder::of(&[("a.rules", spec)]);
    folder.qimen("package a.rules -o p --for plain --seed 1 --effort 2").success();
    let statement = folder.read("p/problem.md");
    assert!(statement.contains("Here `lamp` is what the move has chosen"), "{statement}");
}

#[test]
fn a_slow_reaction_is_told_once_and_so_is_why_path_gave_up() {
    let spec = "board 1 by 9\ntile E \".\" blank\ntile A \"a\"\nvar seen in 0..1 = 0\n\
        action grow(c: E & (A + right)) { c becomes A }\naction hop(c: A) { move c, c + right }\n\
        reaction look after move { if count(A) * count(A) == 81 { seen = 1 } }\ngoal seen == 1";
    let folder = Folder::of(&[("a.rules", spec), ("a.txt", "a........")]);
    let text = folder.qimen("explain a.rules a.txt").success();
    assert_eq!(text.matches("a.rules:7:").count(), 1, "{text}");
    assert!(text.contains("`path` gave up, since") && text.contains("solved by"), "{text}");
}
