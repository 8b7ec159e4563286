use crate::program::Folder;

fn show(spec: &str, board: &str) -> String {
    let folder = Folder::of(&[("a.rules", spec), ("in", board)]);
    folder.qimen("run a.rules in --show --optimal").success()
}

#[test]
fn wide_symbols_line_up_and_spawns_are_marked() {
    let spec = "extends \"slimes\"\nreplace board 1 by 4\nreplace goal count(Slime) == 2 and at(1, 3) is Rook";
    insta::assert_snapshot!(show(spec, "C.S."));
}

#[test]
fn marks_vars_and_costs_need_no_looks() {
    let spec = r#"
        tile Floor "." blank; tile Walker "w"; tile Key "k"
        mark Door; glyph "D" = Floor on Door
        var keys in 0..1 = 0
        piece Walker { leap left | right onto Floor | Key costs 2 }
        reaction pocket after capture of Key { keys = 1 }
        goal keys == 1 and all Walker on Door
    "#;
    insta::assert_snapshot!(show(spec, "wkD"));
}

#[test]
fn a_case_without_a_plan_shows_its_board_and_why() {
    let text = show("extends \"dominoes\"", "1  1 3  ...  .#.");
    assert!(text.starts_with("-1\n") && text.contains("target\n\nImpossible: "), "{text}");
}

#[test]
fn only_the_part_of_a_large_board_around_a_move_is_shown() {
    let text = show("extends \"maze\"", &format!("1 200 {}AB", ".".repeat(198)));
    assert!(text.contains("columns 151–200 of 200"), "{text}");
}

#[test]
fn play_says_what_it_lacks() {
    let folder = Folder::of(&[("a.rules", "tile A \"a\"\naction wait() { }\ngoal no A")]);
    assert!(folder.qimen("play a.rules").mistake().contains("there is no board to play"));
    for spec in ["sokoban", "slimes-horse"] {
        let run = folder.qimen(&format!("play {spec}"));
        assert!(run.status == 2 && run.stderr.contains("needs a terminal"), "{run:?}");
    }
}
