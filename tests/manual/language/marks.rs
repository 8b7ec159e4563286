//! Marks with values, and marks that change.

use super::probe::*;

const GATES: &str = "mark Gate \"x\"..\"z\"\nglyph \"X\" = A on Gate(1)\n";
const TOLLS: &str = "mark Toll -5..5000000000000\n";

#[test]
fn a_family_is_a_set_and_each_cell_has_a_value() {
    sets(
        GATES,
        "xy./Xzy",
        &[
            ("Gate", "11 12 21 22 23"),
            ("Gate(2)", "12 23"),
            ("Gate(1) & A", "21"),
            ("Empty & ~Gate", "13"),
        ],
    );
    values(GATES, "xy./Xzy", &[("at(2, 2).Gate", "3"), ("at(2, 1).Gate", "1")]);
    values(
        TOLLS,
        "5000000000000 -5 #",
        &[("at(1, 1).Toll + at(1, 2).Toll", "4999999999995"), ("count(Toll & Empty)", "2")],
    );
    fails(&format!("{GATES}goal at(1, 3).Gate == 1"), "xy.", "no-value");
    fails(TOLLS, "1 -6", "unknown-glyph");
}

#[test]
fn a_mark_can_have_a_grid_of_its_own() {
    let rules = "mark Toll 0..99\nboard 1 by 3\ninput { grid; grid Toll spaced }\n";
    values(
        rules,
        "A#./7 . 12",
        &[("at(1, 1).Toll + at(1, 3).Toll", "19"), ("at(1, 2) is Toll", "false")],
    );
    fails(rules, "A#./7 # 12", "unknown-glyph");
}

#[test]
fn marks_are_gained_and_lost() {
    let after = |effect: &str, expected| {
        leads(&format!("{GATES}action go {{ {effect} }}"), "xy._", &[expected])
    };
    after("Empty & ~Spot gains Gate(3)", "zzz_");
    after("cells loses Gate", "..._");
    after("cells loses Gate(2)", "x.._");
    after("Spot loses Spot; at(1, 3) gains Spot", "xy_.");
    after("let old = Gate; Gate + right gains Gate(1); old loses Gate", "..x_");
    fails(
        &format!("{GATES}action go {{ cells gains Gate(cols) }}\ngoal some Gate"),
        "....",
        "out-of-range",
    );
}

#[test]
fn a_mark_that_changes_is_part_of_the_position() {
    let rules = "action flip(c: cells) { if c is Spot { c loses Spot } else { c gains Spot } }\ngoal Spot == cells";
    assert_eq!(depths(rules, "..."), [1, 3, 3, 1]);
    assert_eq!(cheapest(rules, "._."), Some(2));
}

#[test]
fn a_lone_walker_is_a_shortest_path() {
    let rules = format!(
        "{GATES}piece A {{ leap orthogonal }}\ngoal all A on Spot\n\
        action warp(from: A & Gate, to: Empty & Gate(from.Gate)) {{ move from, to }}"
    );
    let row = "xy".repeat(50);
    let board = format!(
        "A{row}/{}/{}z/{}_",
        format!(".{row}/").repeat(99).trim_end_matches('/'),
        "x".repeat(100),
        "#".repeat(100)
    );
    let json = qimen("run --json", &rules, &board).success();
    assert!(json.contains(r#""solver":"path","length":4,"cost":4,"optimal":true"#), "{json}");
}
