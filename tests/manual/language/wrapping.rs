use super::probe::{cheapest, leads, sets, values};

#[test]
fn pieces_cross_the_edges() {
    let rules = "board 3 by 3 wrapping\npiece A { leap orthogonal }";
    leads(rules, "A#./#../...", &[".#A/#../...", ".#./#../A.."]);
    leads("board 1 by 3 wrapping\npiece A { leap right * 7 }", "A..", &[".A."]);
}

#[test]
fn a_slide_stops_before_its_origin() {
    leads("board 1 by 3 wrapping\npiece A { slide right }", ".A.", &["..A", "A.."]);
    leads("board 1 by 2 wrapping\npiece A { slide right onto cells }", "A.", &[".A"]);
    leads("board 1 by 4 wrapping\npiece A { hop right }", ".A#.", &["..#A", "A.#."]);
    leads("board 1 by 3 wrapping\npiece A { hop right }", "A..", &[]);
}

#[test]
fn an_endless_glide_is_illegal() {
    let rules = "board 2 by 4 wrapping\npiece A { glide right }";
    leads(rules, "A.../....", &[]);
    leads(rules, ".#A./....", &["A#../...."]);
    leads("board 1 by 4 wrapping\npiece A { glide right within 2 }", "A...", &["..A."]);
}

#[test]
fn the_cells_of_a_pattern_are_distinct() {
    let rules =
        |cols| format!("board 1 by {cols} wrapping\naction x along right {{ A A A -> B B B }}");
    leads(&rules(2), "AA", &[]);
    leads(&rules(4), "AA.A", &["BB.B"]);
    leads("board 1 by 2 wrapping\naction x along down { A A -> B B }", "AA", &[]);
}

#[test]
fn sets_wrap() {
    let table = [
        ("A + orthogonal", "12 14 21 31"),
        ("at(1, 1) + up + left", "34"),
        ("ray(at(1, 3), right)", "11 12 14"),
        ("ray(at(1, 1), step(0, 2))", "13"),
        ("region(at(2, 1), orthogonal)", "21 24"),
        ("reach(A, B, orthogonal)", "11 21 24"),
    ];
    sets("board 3 by 4 wrapping", "A.../B..B/....", &table);
}

#[test]
fn cells_wrap() {
    let table = [
        ("at(1, 1) + left", "1 3"),
        ("(at(1, 3) + right).tile", "A"),
        ("at(1, 3) + right == at(1, 1)", "true"),
        ("connected(A, B, Empty, orthogonal)", "true"),
    ];
    values("board 1 by 3 wrapping", "A#B", &table);
}

#[test]
fn swap_and_rewrite_wrap() {
    leads("board 1 by 3 wrapping\naction x(c: A) { swap c, c + left }", "A.B", &["B.A"]);
    let pass = "board 1 by 3 wrapping\naction x { rewrite along right { A Empty -> Empty A } }";
    leads(pass, "..A", &["A.."]);
}

#[test]
fn the_way_round_may_be_shorter() {
    let rules = "board 1 by 6 wrapping\npiece A { leap orthogonal }\ngoal all A on Spot";
    assert_eq!(cheapest(rules, "A..._."), Some(2));
}
