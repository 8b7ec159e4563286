//! Runs, `move … by`, `rotate`, and numbers over sets.

use super::probe::*;

#[test]
fn a_run_is_as_long_as_it_can_be() {
    let push = "action push along right { A (B | C)* Empty -> Empty A (B | C)* }";
    leads(push, "A..../ABCB.", &[".A.../ABCB.", "A..../.ABCB"]);
    leads(push, "ABC#.", &[]);
    leads("action push along right { A B+ Empty -> Empty A B+ }", "A../AB.", &["A../.AB"]);
    leads("action grab along right { A B* B -> B B* A }", "ABB.", &[]);
    leads("action sort along right { A+ B+ -> B+ A+ }", "#ABB", &["#BBA"]);
    leads(&format!("board 1 by 4 wrapping\n{push}"), "C.AB", &["BC.A"]);
    leads("action drop { rewrite along down { A+ Empty -> Empty A+ } }", "A/A/./#", &["./A/A/#"]);
    assert_eq!(moves(push, "ABB."), ["push (1, 1) (1, 4)"]);
}

#[test]
fn a_set_moves_at_once() {
    leads("action go { move A | B by right }", "AB.C/.AC.", &[".ABC/..A."]);
    leads("action go { move A by right }", "A.A", &[]);
    leads("board 1 by 3 wrapping\naction go { move A | B by right }", "A.B", &["BA."]);
    let eats =
        "action go { move A by right }\nreaction eat after capture of B { to + down becomes C }";
    leads(eats, "AAB/...", &[".AA/..C"]);
}

#[test]
fn tiles_rotate_along_each_line_of_a_set() {
    leads("action go { rotate ~Wall by right }", "A#BC/.A#B", &["C#AB/B.#A"]);
    leads("action go { rotate column(1) by up }", "A./B./C.", &["B./C./A."]);
    leads("action go { rotate at(1, 1), at(1, 2), at(2, 2) }", "AB/.C", &["CA/.B"]);
    leads("action go { rotate at(1, 1), at(1, 2), at(1, 3) }", "AB", &[]);
}

#[test]
fn numbers_fold_over_any_domain() {
    let rules = "tile N 1..9";
    values(
        rules,
        "31./A42",
        &[
            ("sum(N)", "10"),
            ("sum c in N & row(2): c.value * c.col", "14"),
            ("min c in N: c.value", "1"),
            ("max r in 1..rows: sum(row(r))", "6"),
            ("count d in orthogonal: at(1, 2) + d is N", "2"),
            ("sum c in B: 1", "0"),
            ("(max c in N: c.value) + 1 == 5", "true"),
        ],
    );
    fails("goal (max c in B: c.row) == 1", "A", "no-value");
}
