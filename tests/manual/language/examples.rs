//! What examples can claim, and `line`.

use super::probe::spec;
use crate::program::{Folder, Run};

fn tested(rules: &str, example: &str) -> Run {
    let rules = spec(&format!("{rules}\nexample \"it\" {{ {example} }}"));
    Folder::of(&[("a.rules", &rules)]).qimen("test a.rules")
}

#[test]
fn each_claim_holds_or_says_why_not() {
    let rules = "piece A { leap orthogonal }; goal all A on Spot\noutput { move \"{dir: right=R, down=D}\"; joined \",\"; solved \"{moves}\" }";
    let table = [
        (r#"input "A._"; play "R,R"; expect board "..a"; expect solved in 0"#, ""),
        (r#"input "A._"; play "R R"; expect board "..A""#, ""),
        (r#"input "A._"; play "R"; expect board "A._""#, "differs first at (1, 1)"),
        (r#"input "A.#_"; play "R,R"; expect illegal; expect board ".A#_"; expect impossible"#, ""),
        (r#"input "A._"; play "R,R"; expect illegal"#, "last move that is legal"),
        (r#"input "A#._"; play "R,R"; expect illegal"#, "move 1: the A at (1, 1) cannot land"),
        (r#"input "A._"; play "R,X"; expect illegal"#, "found `X`"),
        (r#"input "A._"; expect output "R,R\n"; expect unique"#, ""),
        (r#"input "A._"; expect output "R""#, "prints `R,R` on line 1, not `R`"),
        (r#"input "A.\n._"; expect unique"#, "more than one solution"),
        (r#"input "A#_"; expect unique"#, "no solution"),
    ];
    for (example, complaint) in table {
        let run = tested(rules, example);
        assert!(
            run.status == i32::from(!complaint.is_empty()) && run.stderr.contains(complaint),
            "{example}: {run:?}"
        );
    }
}

#[test]
fn a_board_that_differs_is_drawn_beside_the_expected_one() {
    let run = tested(
        "piece A { leap right }",
        r#"input "A.."; play "A (1, 1) (1, 2)"; expect board "..A""#,
    );
    assert!(
        ["expected:", "1 │ . [.][A]", "found:", "1 │ . [A][.]"]
            .iter()
            .all(|it| run.stderr.contains(it)),
        "{}",
        run.stderr
    );
}

#[test]
fn where_the_answer_is_a_board_solutions_are_boards() {
    let rules = "action fill(c: Empty) { c becomes A }; goal count(A) == 2 and no A & A + right\noutput { solved \"{board}\" }";
    tested(rules, r#"input "..."; expect unique"#).success();
    assert!(tested(rules, r#"input "...."; expect unique"#).mistake().contains("more than one"));
}

#[test]
fn validate_holds_a_line_to_one_line() {
    let rules = spec(
        "board 1 by 2\ninput { read t; cases t { if case > 1 { line { } }; line { read n; for i in 1..n { read x } }; line { read k; grid } } }",
    );
    let folder = Folder::of(&[("a.rules", &rules)]);
    let table = [
        ("2\n2 5 6\n1 A.\n\n0\n1 .A\n", ""),
        ("2\n2 5 6\n1 A.\n0\n1 .A\n", "an empty line is missing"),
        ("1\n2 5\n6\n1 A.\n", "should hold 3 values"),
        ("1\n2 5 6 1 A.\n", "should hold 3 values"),
        ("1\n1 05\n1 A.\n", "not written plainly"),
        ("1\n1  5\n1 A.\n", "two spaces"),
    ];
    for (input, complaint) in table {
        folder.write("in", input);
        folder.qimen("run a.rules in").success();
        let run = folder.qimen("validate a.rules in");
        assert!(
            run.status == i32::from(!complaint.is_empty()) && run.stderr.contains(complaint),
            "{input}: {run:?}"
        );
    }
}
