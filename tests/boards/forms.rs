//! Each statement of `input`, and each way to lay out a grid.

use super::echo::{TILES, assert_refused, boards, echo_with, run, with_files};

const NUMBERS: &str = "tile Gap \"0\" blank\ntile Number 1..rows * cols - 1\n";

fn sized(input: &str) -> String {
    format!("{TILES}board n by m\ninput {{ {input} }}")
}

fn as_typed(input: &str) -> String {
    format!("{TILES}input {{ {input} }}")
}

/// Rows without the spaces that line their numbers up.
fn numbers(declarations: &str, input: &str) -> String {
    let rows = boards(declarations, input);
    rows.split('/')
        .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect::<Vec<_>>()
        .join("/")
}

fn shown(declarations: &str, holes: &str, input: &str) -> String {
    with_files(&echo_with(declarations, holes), input, &["run", "a.rules", "a.txt"]).boards()
}

#[test]
fn the_default_is_one_grid_as_typed() {
    assert_eq!(boards(TILES, "A.#\n...\n"), "A.#/...");
    assert_eq!(boards(TILES, "A\n.\n#"), "A/./#");
    assert_eq!(boards(TILES, "A . #"), "A.#");
    assert_eq!(boards(TILES, "A.# ..."), "A.#/...");
}

#[test]
fn a_grid_of_known_size() {
    let spec = sized("read n, m; grid");
    for input in [
        "2 4\nA..#\n#...",
        "2\n4 A..# #...",
        "2 4 A..##...",
        "2 4\nA . . #\n# . . .",
        "2 4\nA. .#\n#. ..",
        "2 4 A . . # # . . .",
    ] {
        assert_eq!(boards(&spec, input), "A..#/#...");
    }
    assert_eq!(boards(&spec, "3 1\nA\n.\n#"), "A/./#");
    assert_eq!(boards(&spec, "3 1 A . #"), "A/./#");
    assert_eq!(boards(&spec, "3 1 A.#"), "A/./#");
}

#[test]
fn a_row_never_borrows_from_the_next() {
    let spec = sized("read n, m; grid");
    assert_refused(&spec, "2 3\nA.\n#...", "row 1 is too short", "2:1");
    assert_refused(&spec, "2 3\nA...\n#.", "row 1 is too long", "2:1");
    assert_refused(&spec, "3 3\nA..\n#\n..\n...", "row 2 is too short", "3:1");
    assert_refused(&spec, "3 3 A.. # .. ...", "row 2 is too short", "1:9");
    assert_refused(&spec, "2 3\nA . . .\n# .", "row 1 is too long", "2:1");
    assert_refused(&spec, "2 3\nA . .\n# . . .", "row 2 is too long", "3:1");
    assert_refused(&spec, "1 3\nA . . .", "row 1 is too long", "2:7");
}

#[test]
fn spaced_grids() {
    let spec = format!("{NUMBERS}board n by m\ninput {{ cases {{ read n, m; grid spaced }} }}");
    assert_eq!(numbers(&spec, "3 1\n2\n0\n1"), "2/0/1");
    assert_eq!(numbers(&spec, "3 1 2 0 1 1 2 1 0"), "2/0/1;1 0");
    assert_eq!(numbers(&spec, "2 3\n123\n450"), "1 2 3/4 5 0");
    assert_eq!(
        numbers(&spec, "2 6\n11 10 09 08 07 06\n05 04 03 02 01 00"),
        "11 10 9 8 7 6/5 4 3 2 1 0"
    );
    assert_refused(&spec, "2 2\n1 2\n4 0", "unknown glyph `4`", "3:1");
    assert_refused(&spec, "2 6\n11 10 9 8\n5 4 3 2 1 0", "row 1 is too short", "2:1");
}

#[test]
fn a_family_whose_range_is_the_size_as_typed() {
    for spec in [NUMBERS.to_owned(), format!("{NUMBERS}input {{ grid spaced }}")] {
        assert_eq!(numbers(&spec, "11 10 9 8\n7 6 5 4\n3 2 1 0"), "11 10 9 8/7 6 5 4/3 2 1 0");
        assert_eq!(numbers(&spec, "1\n0\n2"), "1/0/2");
        assert_refused(&spec, "1 2\n4 0", "unknown glyph `4`", "2:1");
        assert_refused(&spec, "8 2 3\n4 5 6\n7 x 0", "unknown glyph `x`", "3:3");
    }
}

#[test]
fn a_family_whose_range_is_read() {
    let spec = "tile Colour 1..k\ninput { cases { read k; grid } }";
    assert_eq!(numbers(spec, "2\n12\n21\n\n3\n33"), "1 2/2 1;3 3");
    assert_refused(spec, "2\n12\n31", "unknown glyph `3`", "3:1");
}

#[test]
fn inline_grids() {
    assert_eq!(
        boards(&as_typed("cases { grid inline }"), "A. .#\n### ... A..\nA#"),
        "A./.#;###/.../A..;A#"
    );
    let spec = format!("{TILES}board 3 by 3\ninput {{ cases {{ grid inline }} }}");
    assert_eq!(boards(&spec, "A..#....#\n### ... A.."), "A../#../..#;###/.../A..");
    assert_refused(&spec, "A..#....\nA..#....#", "the grid is too short", "1:1");
}

#[test]
fn a_second_grid() {
    let spec = as_typed("grid; grid target; if matches target { at(1, 1) becomes Hero }");
    assert_eq!(boards(&spec, ".#\n..\n\n.#\n.."), "A#/..");
    assert_eq!(boards(&spec, ".#\n..\n\n.# #."), ".#/..");
    assert_refused(&spec, ".#\n..\n.#\n..", "leave a blank line between two grids", "4:3");
    assert_eq!(boards(&as_typed("grid target; board = target"), "A#"), "A#");
}

#[test]
fn three_kinds_of_cases() {
    assert_eq!(boards(&sized("read t; cases t { read n, m; grid }"), "2\n1 1\nA\n1 2\n#."), "A;#.");
    assert_eq!(boards(&sized("read t; cases t { read n, m; grid }"), "0"), "");
    assert_eq!(
        boards(&sized("cases until \"0 0\" { read n, m; grid }"), "1 1\nA\n1 2\n#.\n0  0"),
        "A;#."
    );
    assert_eq!(boards(&as_typed("cases { grid }"), "A\n\n#.\n..\n \n.A"), "A;#./..;.A");
    assert_eq!(boards(&as_typed("cases until \"#\" { grid }"), "A.\n\n.A\n#"), "A.;.A");
}

#[test]
fn cases_that_lack_their_closing_line_draw_a_warning() {
    let ending = run(&sized("cases until \"0 0\" { read n, m; grid }"), "1 1\nA\n");
    assert_eq!(ending.boards(), "A");
    assert!(ending.stderr.contains("the input ends without `0 0`"));
}

#[test]
fn each_case_starts_from_what_was_read_before() {
    let spec = sized("read n, m; grid; cases { read r, c; at(r, c) becomes Hero }");
    assert_eq!(boards(&spec, "1 3\n.#.\n1 1\n1 3"), "A#.;.#A");
}

#[test]
fn a_value_may_follow_a_grid_of_unknown_size() {
    let spec = "tile Off \"0\"\ntile On \"1\"\ninput { grid; read k }";
    assert_eq!(shown(spec, " {k}", "010\n111\n102"), "010/111 102");
}

#[test]
fn chess_cells() {
    let spec = sized("read n, m, start: chess; start becomes Hero");
    assert_eq!(boards(&spec, "2 3 c1"), ".../..A");
    assert_eq!(boards(&spec, "2 3 A2"), "A../...");
    assert_eq!(boards(&spec, "1 28 ab1"), ".".repeat(27) + "A");
    for cell in ["d1", "a3", "a0", "a+1", "1", "a", "é1", "a99999999999"] {
        assert_refused(&spec, &format!("2 3 {cell}"), "cannot read `start`", "1:5");
    }
}

#[test]
fn effects_build_the_board() {
    let spec = sized(
        "read n, m, k; for i in 1..k { read r, c; at(r, c) becomes Wall }; let last = at(n, m); if last is Floor { last becomes Hero }",
    );
    assert_eq!(boards(&spec, "2 2 2\n1 2\n2 1"), ".#/#A");
    let ending = run(&spec, "2 2 1\n5 1");
    assert!(
        ending.stderr.contains("off the board") && ending.stderr.contains("a.txt:2:1"),
        "{ending:?}"
    );
    assert_eq!(
        shown(
            &format!("var keys in 0..9 = 1\n{}", as_typed("read k; keys = keys + k; grid")),
            " {keys}",
            "3\nA"
        ),
        "A 4"
    );
}

#[test]
fn marks() {
    let marked = "mark Goal\nglyph \"*\" = Floor on Goal\nglyph \"@\" = Hero on Goal\n";
    assert_eq!(shown(&format!("{marked}{TILES}"), " {count(Goal)}", "*.\n@A"), "*./@A 2");
    assert_eq!(
        boards(
            &format!("{marked}{}", as_typed("grid; read r, c; at(r, c) becomes Goal")),
            "A.\n1 1"
        ),
        "@."
    );
}

#[test]
fn a_requirement_warns_once_and_goes_on() {
    let spec = sized("cases { read n, m; require m < 2; grid }; require total(n * m) <= 4");
    let ending = run(&spec, "1 1 A\n1 2 A.\n1 3 A..");
    assert_eq!(ending.boards(), "A;A.;A..");
    assert_eq!(ending.stderr.matches("the input breaks").count(), 2, "{}", ending.stderr);
    assert!(ending.stderr.contains("adds up to 6"));
}

#[test]
fn a_total_within_a_case_is_the_sum_so_far() {
    let spec = sized("cases { read n, m; let area = n * m; grid; require total(m) <= 3 }");
    assert_eq!(run(&spec, "1 1 A 1 2 A.").stderr, "");
    assert!(run(&spec, "1 2 A. 1 2 A.").stderr.contains("adds up to 4"));
}

#[test]
fn layouts() {
    let layouts = "layout small \"A.\"\nlayout large \"\"\"\n  A.#\n  #..\n  \"\"\"\n";
    let spec = format!(
        "{layouts}{}",
        as_typed("cases { read k; if k == 1 { board = small } else { board = large } }")
    );
    assert_eq!(boards(&spec, "2 1"), "A.#/#..;A.");
    let spec = format!(
        "{NUMBERS}layout start \"\"\"\n 11 10 9 8\n 7 6 5 4\n 3 2 1 0\n \"\"\"\ninput {{ board = start }}"
    );
    assert_eq!(numbers(&spec, ""), "11 10 9 8/7 6 5 4/3 2 1 0");
}

#[test]
fn long_and_wide_glyphs() {
    let spec = "tile Floor \"・\" blank\ntile Rook \"車\"\ntile Heart \"❤\u{fe0f}\"\ntile Pawn \"p\"\ntile Promoted \"p+\"\nboard 1 by 5";
    for input in
        ["・車❤\u{fe0f}p+p", "・ 車 ❤ p+ p", "・\u{3000}車\u{3000}❤\u{fe0f}\u{3000}p+\u{3000}p"]
    {
        assert_eq!(
            shown(spec, "|{count(Rook)}{count(Heart)}{count(Pawn)}{count(Promoted)}", input)
                .split('|')
                .nth(1),
            Some("1111")
        );
    }
    assert_refused(spec, "・車p+p", "row 1 is too short", "1:1");
}

#[test]
fn the_other_case_must_be_unambiguous() {
    let spec = "tile Key \"a\"\ntile Door \"A\"\ntile Wall \"W\"\ntile Up \"Xy\"\ntile Down \"xY\"";
    assert_eq!(boards(spec, "aAW").replace(' ', ""), "aAW");
    assert_eq!(run(spec, "aAw").boards().replace(' ', ""), "aAW");
    assert_refused(spec, "aAxy", "unknown glyph `x`", "1:3");
}

#[test]
fn a_damaged_first_row_is_no_title() {
    assert_refused(TILES, "x..\nA..", "unknown glyph `x`", "1:1");
    assert_refused(TILES, "xxx\nA..", "unknown glyph `x`", "1:1");
    assert_refused(&sized("read n, m; grid"), "1 one\nA", "cannot read `m`", "1:3");
    let letters = "tile Block \"A\"..\"Z\"";
    assert_eq!(run(letters, "Easy\nAABB\nCCDD").boards(), "AABB/CCDD");
}

#[test]
fn a_damaged_row_is_blamed_before_what_follows_from_it() {
    let spec = format!("{TILES}layout done \"..\\n.A\"\nnever matches done");
    assert_refused(&spec, "A.\n.x", "unknown glyph `x`", "2:2");
}
