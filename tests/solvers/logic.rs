//! Puzzles that are filled in. The specs in logic/ use none of the forms that are meant for them.

use std::fs;

use crate::program::Folder;
use crate::project::project_files;

use super::boards::{LOGIC, logic};
use super::{outcome, qimen, solve};

const KNIGHTS: &str = r#"
    board n by n; tile Empty "." blank; tile Knight "N"
    action place(c: Empty) { c becomes Knight }
    input { read n }; output { solved "{board}" }
"#;
const COVER: &str = "goal all Empty on Knight + symmetric(1, 2)";

fn reason(spec: &str, input: &str) -> String {
    let case = solve("", spec, input);
    assert_eq!((&case["solver"], &case["verdict"]), (&"sat".into(), &"impossible".into()));
    case["reason"].as_str().unwrap().into()
}

#[test]
fn each_built_in_kind_has_the_one_solution_that_clingo_finds() {
    for (name, spec) in LOGIC {
        let [input, solution] = ["in", "out"].map(|kind| logic(&format!("{name}.{kind}")));
        let folder = Folder::of(&[("input", &input), ("answer", &solution)]);
        let run = |command: &str, files: &str| {
            folder.qimen(&format!("{command} --time-limit 300 {spec} {files}")).success()
        };
        assert_eq!(run("run", "input"), solution, "{name}");
        assert_eq!(run("validate", "input"), "input is valid: 1 case\n");
        assert_eq!(run("verify", "input answer"), "accepted: 1 case\n");
    }
}

#[test]
fn other_kinds_and_wordings_are_solved_as_well() {
    let specs = project_files("tests/solvers/logic", "rules");
    assert!(specs.len() > 10);
    for file in specs {
        let [spec, input] =
            [file.clone(), file.with_extension("txt")].map(|it| fs::read_to_string(it).unwrap());
        assert!(outcome(&spec, &input).starts_with("sat solved"), "{}", file.display());
    }
}

#[test]
fn sudoku_reads_collections() {
    let [input, solution] = ["in", "out"].map(|kind| logic(&format!("sudoku.{kind}")));
    let line = input.replace('\n', "");
    let collection = format!("# Two of a kind\n{line}\n{}\n", line.replace('.', "0"));
    assert_eq!(qimen("run", "sudoku", &collection).1, solution.repeat(2));
}

#[test]
fn queens_have_their_published_numbers() {
    assert_eq!(outcome("queens", "50").split(' ').take(2).collect::<Vec<_>>(), ["sat", "solved"]);
    for (n, count) in [(1, 1), (4, 2), (6, 4), (8, 92)] {
        let first = solve("--all", "queens", &n.to_string());
        assert_eq!((&first["solutions"], &first["complete"]), (&count.into(), &true.into()));
    }
    let ordered = "extends \"queens\"\ndrop output";
    assert_eq!(solve("--all", ordered, "8")["complete"], false);
    assert_eq!(solve("--all", ordered, "4")["solutions"], 2 * 24);
}

#[test]
fn twelve_knights_cover_the_board_and_thirty_two_are_at_peace() {
    assert_eq!(outcome(&format!("{KNIGHTS}{COVER}\noptimal"), "8"), "sat solved 12");
    let peace = "goal no Knight & Knight + symmetric(1, 2)\nmaximize count(Knight)";
    assert_eq!(outcome(&format!("{KNIGHTS}{peace}"), "8"), "sat solved 32");
    assert_eq!(
        reason(&format!("{KNIGHTS}{COVER}\nlimit 11"), "8"),
        "these clash: the limit of 11 moves; the goal `all Empty on Knight + symmetric(1, 2)` (line 5)"
    );
}

#[test]
fn impossible_names_what_clashes() {
    assert_eq!(
        reason("sudoku", &logic("sudoku.in").replacen('.', "8", 1)),
        "these clash: the goal `No digit twice in a row or column` (line 12); \
         the given 8 at (1, 1) and 8 at (1, 9)"
    );
    assert_eq!(
        reason("light-up", "....\n.30.\n..0.\n#0.."),
        "no position that moves can reach meets the goal `A number counts the bulbs beside it` (line 15) \
         for c = (2, 2) and (3, 3)"
    );
    assert!(
        reason("extends \"queens\"\nreplace board n - 1 by n", "40").contains("Place every queen")
    );
}

#[test]
fn a_mistake_in_a_goal_is_no_proof() {
    let spec = format!(
        "{KNIGHTS}goal some Knight & column(n) and (all c in Knight: (c + right).value == 7)"
    );
    let errors = Folder::of(&[("spec.rules", &spec), ("input", "9")])
        .qimen("run spec.rules input")
        .mistake();
    assert!(errors.contains("is off the board"), "{errors}");
    let counting = r#"
        tile E "." blank; tile A "a"; var left in 0..9 = 9; goal count(A) > 5
        action put(c: E) if (c + right).value + left >= 0 { c becomes A; left = left - 1 }
    "#;
    let folder = Folder::of(&[("spec.rules", counting), ("input", "...")]);
    assert!(folder.qimen("run spec.rules input").mistake().contains("is off the board"));
}

#[test]
fn where_order_matters_another_solver_takes_over() {
    let rules = r#"
        tile Empty "." blank; tile Ivy "i"
        action grow(c: Empty) if count(Ivy & c + orthogonal) == 1 { c becomes Ivy }
        goal no Empty
    "#;
    assert_eq!(outcome(rules, "i..."), "search solved 3");
}

#[test]
fn a_short_plan_is_left_to_the_search() {
    let attacks = "limit 2\nmaximize count((Knight + symmetric(1, 2)) | (Knight + around))";
    assert_eq!(outcome(&format!("{KNIGHTS}{attacks}"), "12"), "search solved 2");
}

#[test]
fn an_order_that_is_illegal_is_no_further_solution() {
    let rules = r#"
        tile E "." blank; tile A "a"; action put(c: E) { c becomes A }
        goal no E; never some A & E + right
    "#;
    let first = solve("--all --most 1", rules, "...");
    assert_eq!((&first["solutions"], &first["complete"]), (&1.into(), &true.into()));
}
