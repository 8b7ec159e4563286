//! Plans are short without `--optimal`, and `--all` lists them.

use serde_json::Value;

use crate::{qimen, solve};

const TWIDDLE: &str = "
    board 3 by 3; tile Number 1..9
    action turn(r: 1..2, c: 1..2) { rotate at(r, c), at(r, c + 1), at(r + 1, c + 1), at(r + 1, c) }
    goal all c in cells: c.value == (c.row - 1) * 3 + c.col
    input { grid spaced }";

fn length(options: &str, spec: &str, input: &str) -> u64 {
    solve(options, spec, input)["length"].as_u64().unwrap()
}

#[test]
fn a_plan_is_within_a_quarter_of_the_shortest() {
    for (spec, input) in [
        (TWIDDLE, "9 8 7  6 5 4  3 2 1"),
        (TWIDDLE, "2 1 3  4 5 6  7 8 9"),
        ("sixteen", "3 3  9 8 7  6 5 4  3 2 1"),
        ("sliding", "3 4  0 11 10 9  8 7 6 5  4 3 1 2"),
    ] {
        let [found, least] = ["", "--optimal"].map(|options| length(options, spec, input));
        assert!(4 * found <= 5 * least, "{found} for {least}: {input}");
    }
}

#[test]
fn the_race_gives_one_answer_on_any_number_of_threads() {
    let board = "4 4  15 14 13 12  11 10 9 8  7 6 5 4  3 1 2 0";
    let [alone, together] =
        ["--threads 1", "--threads 3"].map(|options| solve(options, "sliding", board));
    assert_eq!(alone["verdict"], "solved");
    assert_eq!(alone, together);
}

fn all(options: &str, spec: &str, input: &str) -> Vec<Value> {
    let (_, output) = qimen(&format!("run --json --all {options}"), spec, input);
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The number of solutions, and whether that is all.
fn listed(options: &str, spec: &str, input: &str) -> (u64, bool) {
    let lines = all(options, spec, input);
    let count = lines[0]["solutions"].as_u64().unwrap();
    assert_eq!(lines.len() as u64, count.max(1));
    assert!(lines.iter().all(|line| line["positions"].is_u64()));
    (count, lines[0]["complete"].as_bool().unwrap())
}

#[test]
fn every_shortest_way_is_listed_once() {
    let open = "3 3 A.. ... ..B";
    let ways = all("", "maze", open).into_iter().map(|line| line["moves"].to_string());
    assert_eq!(ways.collect::<std::collections::BTreeSet<_>>().len(), 6);
    assert_eq!(listed("", "maze", open), (6, true));
    assert_eq!(listed("--most 6", "maze", open), (6, true));
    assert_eq!(listed("--most 5", "maze", open), (5, false));
    assert_eq!(listed("", "maze", "1 3 A.B"), (1, true));
    assert_eq!(listed("", "maze", "1 3 A#B"), (0, true));
}

#[test]
fn an_answer_that_is_a_board_is_listed_once_however_it_is_reached() {
    let rooks = r#"
        board 3 by 3; tile Empty "." blank; tile Rook "R"
        action put(c: Empty) if no Rook & (row(c.row) | column(c.col)) { c becomes Rook }
        goal count(Rook) == 3
        output { solved "{board}" }"#;
    assert_eq!(listed("", rooks, "... ... ..."), (6, true));
}
