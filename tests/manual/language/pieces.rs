use super::probe::{costs, fails, leads, moves};

#[test]
fn leap_goes_one_step_over_anything() {
    leads("piece A { leap orthogonal }", ".../.A#/.B.", &[".A./..#/.B.", ".../A.#/.B."]);
    leads("piece A { leap symmetric(1, 2) }", "A##/##./#.#", &[".##/##A/#.#", ".##/##./#A#"]);
    leads("piece A { leap right * 3 }", "A#B..", &[".#BA."]);
}

#[test]
fn slide_stops_anywhere_before_a_blocker() {
    leads("piece A { slide right }", "A..#.", &[".A.#.", "..A#."]);
    leads("piece A { slide diagonal }", "A../.../...", &[".../.A./...", ".../.../..A"]);
    leads("piece A { slide right * 2 }", "A#.#.", &[".#A#.", ".#.#A"]);
}

#[test]
fn onto_captures_and_replaces_the_blank() {
    leads("piece A { slide right onto Empty | B }", "A.BB.", &[".ABB.", "..AB."]);
    leads("piece A { slide right onto B }", "A.BB.", &["..AB."]);
    leads("piece A { leap right onto Spot }", "A_A.", &[".aA."]);
}

#[test]
fn through_lets_a_piece_pass_and_leaves_what_it_passes() {
    leads("piece A { slide right through Empty | B }", "AB.B.#.", &[".BAB.#.", ".B.BA#."]);
    leads("piece A { slide right through B }", "ABB..", &[".BBA."]);
    leads("piece A { slide right through B onto B }", "ABB.", &[".AB.", ".BA."]);
}

#[test]
fn within_caps_the_steps() {
    leads("piece A { slide right within 2 }", "A....", &[".A...", "..A.."]);
    leads("piece A { slide right within 0 }", "A.", &[]);
    leads("piece A { slide right within from.col }", ".A...", &["..A..", "...A."]);
    leads("piece A { glide right within 2 }", "A....", &["..A.."]);
    leads("piece A { hop right within 3 }", "A#...", &[".#A..", ".#.A."]);
}

#[test]
fn leaving_writes_the_cell_that_was_left() {
    leads("piece A { slide right leaving B }", "A..", &["BA.", "B.A"]);
    leads("piece A { leap right leaving A }", "A.", &["AA"]);
    leads("piece A { leap right onto B | C leaving to.tile }", "ABAC", &["BAAC", "ABCA"]);
}

#[test]
fn glide_goes_as_far_as_it_can() {
    leads("piece A { glide left | right }", "..A..#.", &["A....#.", "....A#."]);
    leads("piece A { glide left | right }", "A#.", &[]);
    leads("piece A { glide right onto Empty | B }", "A..B.", &["...A."]);
    leads("piece A { glide right through Empty | B }", "A.B.B#", &["..BAB#"]);
}

#[test]
fn a_guard_rejects_a_glide_and_does_not_shorten_it() {
    leads("piece A { glide right if to.col < 4 }", "A...", &[]);
}

#[test]
fn hop_clears_exactly_one_blocker() {
    leads("piece A { hop right }", "A.#..B.", &["..#A.B.", "..#.AB."]);
    leads("piece A { hop right }", "A...", &[]);
    leads("piece A { hop right }", "A##.", &[]);
    leads("piece A { hop right }", "A.#", &[]);
    leads("piece A { hop right onto B }", "A.B.BB", &["..B.AB"]);
    leads("piece A { hop right through Empty | B }", "AB.#.", &[".B.#A"]);
}

#[test]
fn a_piece_may_be_any_named_set_and_keeps_its_tile() {
    leads("let Both = A | B\npiece Both { leap right }", "A.B.C.", &[".AB.C.", "A..BC."]);
    leads("let Both = A & Spot\npiece Both { leap right }", "A.a.", &["A._A"]);
}

#[test]
fn a_line_binds_from_to_and_dir() {
    let rules = r#"piece A { slide around if to.row == 1 and dir != left }
        output { move "{from}>{to} {dir}" }"#;
    assert_eq!(moves(rules, ".A../...."), ["1 2>1 3 right", "1 2>1 4 right"]);
    let horse = "piece A { leap symmetric(1, 2) if from + dir / 2 is Empty }";
    leads(horse, "A#./.../...", &[".#./.../.A."]);
}

#[test]
fn directions_are_tried_in_reading_order() {
    let rules = r#"piece A { leap down | right | left | up }; output { move "{dir}" }"#;
    assert_eq!(moves(rules, ".../.A./..."), ["up", "left", "right", "down"]);
}

#[test]
fn costs_and_if_go_on_the_header_or_on_a_line() {
    assert_eq!(costs("piece A { leap left costs 3; leap right }", ".A."), [3, 1]);
    assert_eq!(costs("piece A costs 5 { leap left costs 0; leap right }", ".A."), [0, 5]);
    assert_eq!(costs("piece A { slide right costs to.col - from.col }", "A..."), [1, 2, 3]);
    let both = "piece A if to.col > 2 { slide right if to.col < 4; leap left }";
    leads(both, ".A..", &["..A."]);
}

#[test]
fn a_cost_is_taken_before_the_move() {
    assert_eq!(costs("piece A { leap right onto B costs count(B) }", "ABB"), [2]);
}

#[test]
fn a_negative_cost_is_an_error() {
    fails("piece A { leap right costs 0 - from.col }\ngoal at(1, 2) is A", "A.", "out-of-range");
}

#[test]
fn every_clause_takes_any_expression() {
    let pawn = "piece A { slide if from is Spot then right else left within if dir == left then 1 else 2 }";
    leads(pawn, "..A#a...", &[".A.#a...", "..A#_A..", "..A#_.A."]);
    let rules = "piece A { leap left | right costs if dir == left then 4 else 5 if to.col > 1 }";
    assert_eq!(costs(rules, ".A.A."), [5, 4, 5]);
    leads(
        "piece A { leap right leaving if from is Spot then B else C }",
        "a.A.",
        &["BAA.", "a.CA"],
    );
}
