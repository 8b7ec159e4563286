use crate::program::{Folder, Run};

const BASE: &str = r#"
    puzzle "Base"
    tile Empty "." blank; tile A "A"; tile B "B"; tile C "C"
    const stride = 1
    let Food = B
    piece A { leap right * stride onto Empty | Food }
    action wish costs 9 { Food becomes Empty }
    reaction first after capture of Food { from becomes C }
    reaction second after move { C becomes Empty }
    goal no Food
    limit 5
    optimal
    output { solved "{cost} {board}" }
    example "in the base alone" { input "AB"; expect solved in 1 }
"#;

fn folder(edits: &str, input: &str) -> Folder {
    let variant = format!("extends \"base.rules\"\n{edits}");
    Folder::of(&[("in/base.rules", BASE), ("in/variant.rules", &variant), ("input", input)])
}

fn run(edits: &str, input: &str) -> Run {
    folder(edits, input).qimen("run in/variant.rules input")
}

#[test]
fn a_variant_starts_as_its_base() {
    assert_eq!(run("", "A.B").success(), "2 ..A\n");
}

#[test]
fn a_variant_adds_declarations() {
    assert_eq!(run("action back along left { A B -> Empty A }", "BA").success(), "1 A.\n");
    assert_eq!(run("goal at(1, 4) is A", "A.B.").success(), "3 ...A\n");
    assert_eq!(run("never at(1, 2) is A", "A.B").success(), "9 A..\n");
}

#[test]
fn replace_edits_each_kind_of_declaration() {
    for (edit, input, answer) in [
        ("replace const stride = 2", "A.B", "1 ..A"),
        ("replace piece A { slide right onto B }", "A..B", "1 ...A"),
        ("replace action wish costs 0 { B becomes A }", "A.B", "0 A.A"),
        ("replace tile A \"@\"", "@B", "1 .@"),
        ("replace goal at(1, 2) is A", "A.B", "1 .AB"),
        ("replace limit 1", "A.B", "9 A.."),
        ("replace output { solved \"{length}!\" }", "A.B", "2!"),
    ] {
        assert_eq!(run(edit, input).success(), format!("{answer}\n"), "{edit}");
    }
}

#[test]
fn names_bind_late() {
    let edits = "tile D \"D\"\nreplace let Food = B | D";
    assert_eq!(run(edits, "ADB").success(), "2 ..A\n");
}

#[test]
fn replace_keeps_a_reactions_place_and_a_new_one_comes_last() {
    let edit = "replace reaction first after move { at(1, 3) becomes C }";
    assert_eq!(run(edit, "AB.").success(), "1 .A.\n");
    let edit = "reaction third after move { at(1, 3) becomes C }";
    assert_eq!(run(edit, "AB.").success(), "1 .AC\n");
}

#[test]
fn drop_removes_a_declaration() {
    assert_eq!(run("drop reaction second", "AB").success(), "1 CA\n");
    assert_eq!(run("drop action wish", "BA").success(), "impossible\n");
    assert_eq!(run("drop piece A\ndrop reaction first", "AB").success(), "9 A.\n");
    assert_eq!(run("drop limit", "A.....B").success(), "6 ......A\n");
    assert_eq!(run("drop output", "AB").success(), "1\nA (1, 1) (1, 2)\n");
    assert_eq!(run("drop goal\ngoal some A", "AB").success(), "0 AB\n");
}

#[test]
fn a_clash_or_an_edit_of_nothing_is_an_error() {
    for (edit, code) in [
        ("limit 3", "duplicate"),
        ("let Food = C", "duplicate"),
        ("action wish { }", "duplicate"),
        ("tile D \"A\"", "duplicate"),
        ("replace let Drink = C", "nothing-to-edit"),
        ("drop action dream", "nothing-to-edit"),
    ] {
        let errors = run(edit, "AB").mistake();
        assert!(errors.contains(code), "{errors}");
    }
}

#[test]
fn a_variant_may_retitle_itself() {
    assert_eq!(run("puzzle \"Variant\"", "AB").success(), "1 .A\n");
    assert_eq!(run("replace puzzle \"Variant\"", "AB").success(), "1 .A\n");
}

#[test]
fn examples_are_not_inherited() {
    assert_eq!(folder("", "").qimen("test in/variant.rules").success(), "0 passed\n");
}

#[test]
fn set_reaches_an_inherited_constant() {
    let run = folder("", "A.B").qimen("run in/variant.rules input --set stride=2");
    assert_eq!(run.success(), "1 ..A\n");
}

#[test]
fn variants_stack() {
    let folder = folder("replace const stride = 2\ndrop action wish", "A..B");
    let top = "extends \"in/variant.rules\"\nreplace const stride = 3\naction wish costs 2 { }";
    folder.write("top.rules", top);
    assert_eq!(folder.qimen("run top.rules input").success(), "1 ...A\n");
}

#[test]
fn a_file_beside_the_variant_comes_before_a_built_in_spec() {
    let folder = Folder::of(&[("a.rules", "extends \"maze.rules\""), ("input", "1 2 AB")]);
    assert_eq!(folder.qimen("run a.rules input").success(), "YES\n1\nR\n");
    folder.write("maze.rules", BASE);
    folder.write("input", "AB");
    assert_eq!(folder.qimen("run a.rules input").success(), "1 .A\n");
}

/// What a variant of a base with `more` declarations answers.
fn run_over(more: &str, edits: &str, input: &str) -> String {
    let folder = folder(edits, input);
    folder.write("in/base.rules", format!("{BASE}\n{more}"));
    folder.qimen("run in/variant.rules input").success()
}

#[test]
fn goals_and_nevers_are_replaced_or_dropped_together() {
    let goal = "goal at(1, 4) is A";
    assert_eq!(run_over(goal, "replace goal at(1, 2) is A", "A.B."), "1 .AB.\n");
    assert_eq!(run_over(goal, "replace goal no B\ngoal some A", "A.B."), "2 ..A.\n");
    assert_eq!(run_over(goal, "goal no B\nreplace goal some A", "A.B."), "2 ..A.\n");
    let nevers = "never at(1, 2) is A\nnever at(1, 3) is A";
    assert_eq!(run_over(nevers, "drop never", "A.B"), "2 ..A\n");
}

#[test]
fn every_kind_of_declaration_can_be_dropped() {
    for (more, edit) in [
        ("board 9 by 9", "drop board"),
        ("input { read n; grid }", "drop input"),
        ("tile D \"D\"\nlook D red", "drop tile D"),
        ("mark M\nglyph \"m\" = A on M\nlook M red", "drop mark M\ndrop glyph \"m\""),
        ("look A red", "drop look A"),
        ("var n in 0..1 = 5", "drop var n"),
        ("layout l \"AAAAA\"", "drop layout l"),
        ("const k = 1; let j = k", "drop const k; drop let j"),
        ("", "drop optimal; drop puzzle"),
    ] {
        assert_eq!(run_over(more, edit, "AB"), "1 .A\n", "{edit}");
    }
}

#[test]
fn a_move_may_be_replaced_by_another_form() {
    let edit = "replace action wish along left { A B -> Empty A }";
    assert_eq!(run(edit, "BA").success(), "1 A.\n");
    assert_eq!(run("drop const stride\nlet stride = cols - 1", "A.B").success(), "1 ..A\n");
}
