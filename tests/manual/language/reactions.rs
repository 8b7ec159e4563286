use super::probe::{cheapest, fails, leads};

const TAKER: &str = "piece A { leap right onto Empty | B | C }\n";

#[test]
fn a_capture_reaction_runs_only_for_its_set() {
    let rules = format!("{TAKER}reaction r after capture of B {{ to + right becomes Wall }}");
    leads(&rules, "AB.", &[".A#"]);
    leads(&rules, "AC.", &[".A."]);
    leads(&rules, "A..", &[".A."]);
}

#[test]
fn landing_on_the_blank_is_no_capture() {
    let rules = format!("{TAKER}reaction r after capture of cells {{ to becomes Wall }}");
    leads(&rules, "A.AB", &[".AAB", "A..#"]);
}

#[test]
fn the_set_is_taken_before_the_move() {
    let rules = format!("{TAKER}reaction r after capture of B & (A + right) {{ to becomes Wall }}");
    leads(&rules, "AB", &[".#"]);
}

#[test]
fn a_capture_reaction_sees_the_captured_tile_and_the_finished_move() {
    let rules = format!(
        "{TAKER}reaction r after capture of B | C {{ Empty & (to + orthogonal) becomes captured }}"
    );
    leads(&rules, "AB.#AC#", &["BAB#AC#", "AB.#CA#"]);
}

#[test]
fn a_reaction_runs_once_per_captured_cell() {
    let rules = "action x { move at(1, 1), at(1, 2); move at(1, 2), at(1, 3) }
        reaction r after capture of B | C { to + down becomes captured }";
    leads(rules, "ABC/...", &["..A/.BC"]);
}

#[test]
fn only_piece_lines_and_move_capture() {
    let reaction = "reaction r after capture of B { at(1, 3) becomes Wall }";
    leads(&format!("action x {{ B becomes A }}\n{reaction}"), "AB.", &["AA."]);
    leads(&format!("action x {{ swap at(1, 1), at(1, 2) }}\n{reaction}"), "AB.", &["BA."]);
    leads(&format!("action x {{ move at(1, 1), at(1, 2) }}\n{reaction}"), "AB.", &[".A#"]);
}

#[test]
fn reactions_run_in_the_order_written() {
    let first = "reaction first after move { A becomes B }";
    let second = "reaction second after capture of C { B becomes Wall }";
    leads(&format!("{first}\n{TAKER}{second}"), "AC", &[".#"]);
    leads(&format!("{second}\n{TAKER}{first}"), "AC", &[".B"]);
}

#[test]
fn a_reaction_triggers_no_other() {
    let rules = format!(
        "{TAKER}reaction on_it after capture of B {{ move to, to + right }}
         reaction again after capture of B | C {{ if captured == C {{ Empty becomes Wall }} }}"
    );
    leads(&rules, "ABC", &["..A"]);
    leads(&rules, "ABB.", &["..A."]);
}

#[test]
fn after_move_sees_the_parameters_that_every_action_has() {
    let rules = "piece A { leap right }
        action x along right { B Empty -> Empty B }
        action y(to: C, from: to + right) { }
        reaction r after move { from becomes Wall }";
    leads(rules, "A.B.C.", &["#AB.C.", "A.#BC.", "A.B.C#"]);
    fails(&format!("{rules}\naction z {{ }}"), "A.", "unknown-name");
}

#[test]
fn a_require_in_a_reaction_forbids_the_move() {
    let rules = format!("{TAKER}reaction r after capture of B {{ require some B }}");
    leads(&rules, "AB", &[]);
    leads(&rules, "ABB", &[".AB"]);
}

#[test]
fn never_and_ranges_are_tested_after_the_reactions() {
    leads(&format!("{TAKER}reaction r after move {{ A becomes B }}\nnever some A"), "A.", &[".B"]);
    let keys = "var keys in 0..1 = 0
        piece A { leap left | right onto Empty | B | C }
        reaction take after capture of B { keys = keys + 1 }
        reaction open after capture of C { keys = keys - 1 }
        goal no C";
    assert_eq!(cheapest(keys, "B.AC"), Some(5));
    assert_eq!(cheapest(keys, "BACC"), None);
}
