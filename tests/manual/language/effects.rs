use super::probe::{fails, leads};

/// Asserts what a move with these effects makes of a board; none if it is illegal.
#[track_caller]
fn does(effects: &str, board: &str, after: Option<&str>) {
    let var = if effects.contains("n = ") { "var n in 0..9 = 0" } else { "" };
    leads(&format!("{var}\naction x {{ {effects} }}"), board, after.as_slice());
}

#[test]
fn becomes_writes_every_cell_and_keeps_marks() {
    does("A | Wall becomes B", "A.#C", Some("B.BC"));
    does("Empty becomes A", "._", Some("Aa"));
    does("at(5, 5) becomes B", "A", Some("A"));
    does("cells becomes at(1, 2).tile", "ABC", Some("BBB"));
    does("at(1, 1) becomes if some B then C else Wall", "AB", Some("CB"));
}

#[test]
fn a_set_is_evaluated_before_it_is_written() {
    does("A + right becomes A", "A...", Some("AA.."));
}

#[test]
fn each_effect_sees_the_last() {
    does("A becomes B; B becomes C", "AB", Some("CC"));
}

#[test]
fn cycles_turns_each_cell_once() {
    does("cells cycles A, B, C", "ABC#.", Some("BCA#."));
    does("at(1, 1) | A cycles A, B", "AAB", Some("BBB"));
}

#[test]
fn swap_and_move() {
    does("swap at(1, 1), at(1, 3)", "a.B", Some("B.A"));
    does("swap at(1, 1), at(1, 1)", "A", Some("A"));
    does("move at(1, 1), at(1, 3)", "A#B", Some(".#A"));
    does("move at(1, 1), at(1, 1)", "A", Some("A"));
}

#[test]
fn swap_or_move_off_the_board_is_illegal() {
    does("A becomes B; swap at(1, 1), at(1, 2)", "A", None);
    does("move at(1, 1), at(0, 1)", "A", None);
    does("move at(2, 1), at(1, 1)", "A", None);
}

#[test]
fn require_tests_the_position_as_it_then_is() {
    does("A becomes B; require some B", "A", Some("B"));
    does("require some B; A becomes B", "A", None);
    does("for c in A { require c.col < 2 }", "AA", None);
}

#[test]
fn a_rewrite_is_one_pass_in_reading_order() {
    does("rewrite along right { A Empty -> Empty A }", "A...", Some("...A"));
    does("rewrite along left { A Empty -> Empty A }", "...A", Some("..A."));
    does("rewrite along right { A A -> B B }", "AAA", Some("BBA"));
    does("rewrite along left { A A -> B B }", "AAA", Some("BBA"));
    does("rewrite along right { A Empty -> Empty A if to.col < 4 }", "A...", Some("..A."));
}

#[test]
fn a_rewrite_goes_rule_by_rule_then_direction_by_direction() {
    let pass = "rewrite along right | left { A Empty -> B C; A Wall -> Wall Wall }";
    does(pass, "#A.", Some("#BC"));
    does("rewrite along right | left { A Empty -> _ B; C Empty -> _ C }", "A.C", Some("ABC"));
    does("rewrite along right | left { (A | C) Empty -> _ (A | C) }", "A.C", Some("ACC"));
}

#[test]
fn a_rewrite_may_go_along_a_parameter() {
    let tilt = "action tilt(d: left | right) { repeat { rewrite along d { A Empty -> Empty A } } }";
    leads(tilt, ".A.A#.A.", &["AA..#A..", "..AA#..A"]);
}

#[test]
fn repeat_runs_until_a_pass_changes_nothing() {
    does("repeat { Empty & (A + orthogonal) becomes A }", "A..#.", Some("AAA#."));
    does("repeat { rewrite along down { A Empty -> Empty A } }", "A/A/./.", Some("././A/A"));
    does("repeat { if n < 3 { n = n + 1 } }; at(1, n) becomes B", "....", Some("..B."));
    does("repeat { A becomes B; B becomes A }", "A", Some("A"));
    does("repeat { repeat { B & (C + right) becomes C }; A becomes B }", "CAAA", Some("CCCC"));
}

#[test]
fn a_repeat_that_cycles_is_an_error() {
    fails("action x { repeat { cells cycles A, B } }\ngoal some B", "A", "endless-repeat");
}

#[test]
fn let_takes_a_snapshot() {
    does("let old = A; B becomes A; old becomes B", "AB", Some("BA"));
    does("let k = count(A); A becomes B; at(1, k) becomes C", "AA.", Some("BC."));
    does("let t = at(1, 1).tile; cells becomes B; at(1, 2) becomes t", "A.", Some("BA"));
    does("let d = left | right; let c = at(1, 2); c + d becomes B", "...", Some("B.B"));
}

#[test]
fn a_let_ends_with_its_block() {
    does("let k = 1; if some A { let k = 2 }; at(1, k) becomes B", "A.", Some("B."));
}

#[test]
fn if_and_else() {
    let chain =
        "if some A { cells becomes B } else if some B { cells becomes C } else { require no C }";
    does(chain, "A.", Some("BB"));
    does(chain, "B.", Some("CC"));
    does(chain, "C.", None);
}

#[test]
fn for_walks_the_domain_as_it_was() {
    does("for c in A { c + right becomes A }", "A...", Some("AA.."));
    does("for c in A { n = n + 1; at(2, n) becomes B }", "A.A/...", Some("A.A/BB."));
    does("for i in 1..cols - 1 { swap at(1, i), at(1, i + 1) }", "ABC", Some("BCA"));
    does("for d in diagonal { at(1, 1) + d becomes B }", "../..", Some("../.B"));
    does("for t in tiles(A | B) { if count(t) > 1 { t becomes C } }", "ABB", Some("ACC"));
}

#[test]
fn a_var_may_leave_its_range_within_a_move() {
    does("n = 20; n = n - 11", "A", Some("A"));
    does("n = 10", "A", None);
    does("n = -1", "A", None);
}

#[test]
fn the_board_can_be_set_to_a_grid() {
    leads("layout start \"BC\"\naction x { board = start }", "A.", &["BC"]);
    leads("action x { board = other }\ninput { grid; grid other }", "A.//CB", &["CB"]);
}

#[test]
fn a_snapshot_of_a_choice_of_tiles_is_a_tile() {
    does("let t = if some C then A else B; cells becomes C; at(1, 1) becomes t", "..", Some("BC"));
}
