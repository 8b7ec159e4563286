//! Grids in which a space is a glyph.

use super::echo::{assert_refused, boards};

/// Boards are shown with `_` for a space.
const FLOOR: &str = "tile Floor \"_\" \" \" blank\ntile Wall \"#\"\ntile Hero \"A\"\npiece Hero { leap orthogonal }\n";
const SCENERY: &str = "tile Outside \"_\" \" \"\ntile Wall \"#\" blank\ntile Hero \"A\"\n";

fn sized(input: &str) -> String {
    format!("{FLOOR}board n by m\ninput {{ {input} }}")
}

#[test]
fn spaces_that_the_rules_use_are_kept() {
    assert_eq!(boards(FLOOR, " A  \n #"), "_A__/_#__");
    assert_eq!(boards(FLOOR, "\t A\n\t#"), "_A/#_");
    let with_header = format!("{FLOOR}input {{ read k; grid }}");
    assert_eq!(boards(&with_header, "  1\n    A\n   #"), "__A/_#_");
}

#[test]
fn a_margin_beyond_a_wall_is_dropped() {
    assert_eq!(boards(FLOOR, "   #  \n  #A#  "), "_#_/#A#");
    assert_eq!(boards(FLOOR, "  ## \n  #A "), "##_/#A_");
}

#[test]
fn a_margin_of_scenery_is_dropped() {
    assert_eq!(boards(SCENERY, "    A  \n   # #\n    #"), "_A_/#_#/_#_");
}

#[test]
fn a_line_of_spaces_ends_a_grid_of_unknown_size() {
    assert_eq!(boards(&format!("{FLOOR}input {{ cases {{ grid }} }}"), "  \nA#\n  \n#A"), "A#;#A");
}

#[test]
fn every_layout_of_a_known_size() {
    let spec = sized("read n, m; grid");
    for input in [
        "3 3\n A \n# #\n  #",
        "3 3\n A\n# #    \n  #",
        "3 3\n\n A\n\n# #\n\n  #\n\n",
        "3 3\n     A\n    # #\n      #",
        "\t3 3\n\t A\n\t# #\n\t  #",
        "3 3\n    \n     A\n    \n    # #\n    \n      #",
        "3 3\n A # #  #",
        "3 3  A  # #   #",
        "3 3\n_ A _\n# _ #\n_ _ #",
    ] {
        assert_eq!(boards(&spec, input), "_A_/#_#/__#", "{input:?}");
    }
}

#[test]
fn indentation_is_as_much_as_the_header_has() {
    assert_eq!(boards(&sized("read n, m; grid"), "  2 4\n  A\n   #"), "A___/_#__");
}

#[test]
fn a_blank_line_is_a_row_where_one_is_needed() {
    let spec = sized("cases { read n, m; grid }");
    assert_eq!(boards(&spec, "3 2\nA\n\n #\n2 1\n\nA\n"), "A_/__/_#;_/A");
    assert_eq!(boards(&spec, "3 2\nA \n  \n #\n\n1 1\n\nA\n"), "A_/__/_#;A");
    let fixed = format!("{FLOOR}board 3 by 1\ninput {{ cases {{ grid }} }}");
    assert_eq!(boards(&fixed, &["A\n#\n#\n"; 4].join("\n")), ["A/#/#"; 4].join(";"));
}

#[test]
fn inline_grids_keep_their_spaces() {
    let spec = format!("{FLOOR}board 2 by 3\ninput {{ cases {{ grid inline }} }}");
    assert_eq!(boards(&spec, " A # #\n#  A\n"), "_A_/#_#;#__/A__");
}

#[test]
fn mistakes() {
    let spec = sized("read n, m; grid");
    assert_refused(&spec, "2 3\nA  #\n###", "row 1 is too long", "2:1");
    assert_refused(&spec, "3 3\nA #\n###\n", "only 2 of its 3 rows", "3:4");
    assert_refused(&spec, "1 3\nA #\n #\n", "an extra row", "3:2");
    assert_refused(&spec, "2 3\nA\t#\n###", "unknown glyph (a tab)", "2:2");
}
