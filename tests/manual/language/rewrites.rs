use super::probe::{cheapest, costs, leads, moves};

#[test]
fn a_pattern_applies_along_each_direction() {
    let jump = "action jump along orthogonal { A A Empty -> Empty Empty A }";
    leads(jump, ".AA./.A../....", &["A.../.A../....", "...A/.A../....", "..A./..../.A.."]);
    leads("action far along step(1, 2) { A B -> B A }", "A../..B", &["B../..A"]);
}

#[test]
fn a_pattern_lies_wholly_on_the_board() {
    leads("action x along right { A _ -> B _ }", "AA", &["BA"]);
    leads("action x along right { A (~Wall) -> B _ }", "A#A", &[]);
    leads("action x along right { _ A -> _ B }", "AA", &["AB"]);
}

#[test]
fn a_name_for_several_tiles_carries_what_it_matched() {
    let rules = "let X = A | B\naction x along right { X Empty -> Empty X }";
    leads(rules, "A.B.", &[".AB.", "A..B"]);
    leads("action x along right { (A | B) C -> C (A | B) }", "ACBC", &["CABC", "ACCB"]);
}

#[test]
fn repeated_names_pair_up_in_order() {
    let rules = "let X = A | B | C\naction x along right { X X Empty -> Empty X X }";
    leads(rules, "AB.", &[".AB"]);
    let rules = "let X = A | B; let Y = B | C\naction x along right { X Y X -> Y X X }";
    leads(rules, "ACB", &["CAB"]);
}

#[test]
fn an_item_may_test_marks_and_positions() {
    leads("action x along right { A (Empty & Spot) -> Empty A }", "A.A_", &["A..a"]);
    leads("action x along right { (A & column(3)) _ -> B _ }", "AAAA", &["AABA"]);
}

#[test]
fn a_pattern_binds_its_ends_and_direction() {
    let rules = r#"action x along orthogonal { A B C -> _ _ _ }
        output { move "{from}>{to} {dir}" }"#;
    assert_eq!(moves(rules, "CBA/..B/..C"), ["1 3>1 1 left", "1 3>3 3 down"]);
}

#[test]
fn a_pattern_may_be_one_cell() {
    leads("action x along right { A -> B }", "A.A", &["B.A", "A.B"]);
}

#[test]
fn costs_and_if_go_on_the_header_or_on_a_line() {
    let rules = "action x along right costs 4 if from.col > 1 {
        A Empty -> Empty A costs 2 if to.col < 6
        B Empty -> Empty B
    }";
    assert_eq!(costs(rules, "B.A.B.A."), [2, 4]);
}

#[test]
fn once_holds_across_the_lines_of_a_rewrite() {
    let flip = |once| {
        format!(
            "action flip along right {once} {{ A A -> B B; B B -> A A }}
             goal matches target\ninput {{ grid; grid target }}"
        )
    };
    assert_eq!(cheapest(&flip(""), "ABAABA//BABBAB"), Some(9));
    assert_eq!(cheapest(&flip("once"), "ABAABA//BABBAB"), None);
    assert_eq!(cheapest(&flip("once"), "AAB//BAA"), Some(2));
}

#[test]
fn a_rewrite_does_not_capture() {
    let rules = "action x along right { A B -> Empty A }
        reaction r after capture of B { Empty becomes C }";
    leads(rules, "AB", &[".A"]);
}
