//! The forms for logic puzzles.

use super::probe::*;

const AREAS: &str = "mark Area \"x\"..\"z\"\n";

#[test]
fn lines_blocks_and_marks_are_domains_of_sets() {
    values(
        AREAS,
        "xxz/A.z/..A/#..",
        &[
            ("count h in lines(right): some h", "4"),
            ("count h in lines(orthogonal): some h", "7"),
            ("count h in lines(diagonal): count(h) == 3", "4"),
            ("max h in blocks(3, 2): count(h)", "6"),
            ("min h in blocks(3, 2): count(h)", "1"),
            ("count h in each(Area): count(h) == 2", "2"),
            ("count h in lines(down) | blocks(4, 1) | each(Area): some h", "5"),
            ("sum h in lines(right): count(A & h) * count(Empty & h)", "4"),
        ],
    );
    values(
        "board 2 by 3 wrapping\n",
        "A../...",
        &[("max h in lines(down + right): count(h)", "6")],
    );
    fails("goal all h in blocks(rows - 1, 1): some h", "A.", "out-of-range");
}

#[test]
fn effects_go_through_sets_too() {
    let rules =
        "action clear { for line in lines(right) { if all line on A { line becomes Empty } } }";
    leads(rules, "AA/A./AA", &["../A./.."]);
    assert_eq!(cheapest(&format!("{rules}\ngoal count(A) == 1"), "AA/A./AA"), Some(1));
}

#[test]
fn distinct_counts_blanks_and_connected_goes_both_ways() {
    values(
        "",
        "AB./A../C.A",
        &[
            ("distinct(row(1))", "true"),
            ("distinct(row(2))", "false"),
            ("distinct(Wall)", "true"),
            ("connected(A, orthogonal)", "false"),
            ("connected(A | B | C, right | down) or connected(Empty, up | left)", "true"),
            ("connected(Wall, orthogonal)", "true"),
            ("connected(A | Empty, around)", "true"),
        ],
    );
}

#[test]
fn values_and_lists_are_read_under_indices() {
    let rules =
        "input { grid; for r in 1..2 { read size(r), home(r, 7): chess; read side(r): list } }\n";
    let input = "AA.A/..../5 a1/2 1/-6 d2/0";
    values(
        rules,
        input,
        &[
            ("size(1) + size(2)", "-1"),
            ("home(2, 7)", "1 4"),
            ("runs(A & row(1)) == side(1)", "true"),
            ("runs(A & row(2)) == side(2)", "true"),
            ("side(1) != side(2)", "true"),
            ("runs(A & column(1)) == runs(A & column(4))", "true"),
        ],
    );
    fails(&format!("{rules}goal size(3) == 1"), input, "not-yet-read");
    fails(&format!("{rules}goal runs(Empty) == side(1)"), input, "no-value");
    fails(rules, "AA.A/..../5 a1/2 x/-6 d2/0", "bad-value");
}

#[test]
fn a_spec_may_use_the_new_names_for_itself() {
    let rules = "let lines = 2\nlet runs(x) = x + lines\ninput { read unique, list; grid }\n";
    values(rules, "3 4/A.", &[("runs(unique) + list", "9")]);
}

#[test]
fn a_board_may_be_shown_without_its_marks() {
    assert_eq!(answer("output { solved \"{board}\\n{board: tiles}\" }", "a_."), "a_.\nA..\n");
}
