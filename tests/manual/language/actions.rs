use super::probe::{cheapest, costs, depths, leads, moves};

#[test]
fn a_domain_is_cells_directions_tiles_or_a_range() {
    assert_eq!(moves("action x(c: A | B) { }", "B./.A"), ["x (1, 1)", "x (2, 2)"]);
    assert_eq!(moves("action x(d: down | left) { }", "."), ["x left", "x down"]);
    assert_eq!(moves("action x(t: tiles(A | C)) { }", "."), ["x A", "x C"]);
    assert_eq!(moves("action x(n: -1..cols - 1) { }", ".."), ["x -1", "x 0", "x 1"]);
    assert_eq!(moves("action x(n: 2..1) { }", "."), [""; 0]);
    assert_eq!(moves("action x(c: at(1, 2), d: up) { }", ".."), ["x (1, 2) up"]);
}

#[test]
fn a_domain_may_use_earlier_parameters() {
    let rules = "action x(a: A, b: Empty & (a + orthogonal)) { swap a, b }";
    leads(rules, ".A#/#.A", &["A.#/#.A", "..#/#AA", ".A#/#A."]);
    assert_eq!(moves("action x(i: 1..2, j: i..2) { }", "."), ["x 1 1", "x 1 2", "x 2 2"]);
}

#[test]
fn a_move_that_changes_nothing_is_legal() {
    leads("action pass { }", "A", &["A"]);
    leads("action pass() { A becomes A }", "A", &["A"]);
    leads("action x(a: A, b: A) if a != b { swap a, b }", "AA", &["AA", "AA"]);
}

#[test]
fn costs_then_if() {
    assert_eq!(costs("action x(n: 1..4) costs n * n if n != 2 { }", "."), [1, 9, 16]);
}

#[test]
fn the_cheapest_plan_need_not_be_the_shortest() {
    let rules = "piece A { leap right; leap right * 3 costs 5 }\ngoal at(1, 4) is A";
    assert_eq!(cheapest(rules, "A..."), Some(3));
    assert_eq!(cheapest(&format!("{rules}\nlimit 2"), "A..."), Some(5));
    assert_eq!(
        cheapest("piece A { leap left | right costs 0 }\ngoal at(1, 3) is A", "A.."),
        Some(0)
    );
}

#[test]
fn once_forbids_the_same_arguments_twice() {
    let rules = |once| format!("action x(c: cells) {once} {{ c cycles A, B, C }}\ngoal no A | B");
    assert_eq!(cheapest(&rules(""), "AB"), Some(3));
    assert_eq!(cheapest(&rules("once"), "AB"), None);
    assert_eq!(cheapest(&rules("once"), "BB"), Some(2));
}

#[test]
fn each_once_action_has_its_own_history() {
    let rules = "action x(c: cells) once { c cycles A, B, C }
        action y(c: cells) once { c cycles A, B, C }
        goal no A | B";
    assert_eq!(cheapest(rules, "A"), Some(2));
}

#[test]
fn what_was_spent_is_part_of_the_position() {
    assert_eq!(depths("action x(n: 1..3) once { }", "."), [1, 3, 3, 1]);
    assert_eq!(depths("action x once { A cycles A, B }", "A"), [1, 1]);
}

#[test]
fn an_illegal_try_does_not_spend_a_once() {
    let rules = "action finish once { require some B; B becomes C }
        action prepare { A becomes B }
        goal some C";
    assert_eq!(cheapest(rules, "A"), Some(2));
}
