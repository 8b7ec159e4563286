use super::probe::{answer, fails, qimen};

/// The board of each case, as it was read.
#[track_caller]
fn boards(rules: &str, input: &str) -> String {
    let rules = format!("{rules}\noutput {{ solved \"{{board}};\" }}");
    answer(&rules, input).replace(";\n", ";").replace('\n', "/")
}

#[test]
fn a_grid_of_known_size_comes_in_three_shapes() {
    for input in ["AB./C.#", "AB. C.#", "AB.C.#"] {
        assert_eq!(boards("board 2 by 3", input), "AB./C.#;");
    }
}

#[test]
fn a_short_row_never_borrows_from_the_next() {
    fails("board 2 by 3", "AB/.C.#", "bad-row");
    fails("", "AB./C.", "bad-row");
}

#[test]
fn short_rows_are_padded_with_the_tile_whose_glyph_is_a_space() {
    assert_eq!(boards("tile Out \" \"", " A/BBB/C"), " A /BBB/C  ;");
}

#[test]
fn an_empty_line_ends_a_grid_of_unknown_size() {
    let rules = "tile Out \" \"\ninput { cases { grid } }";
    assert_eq!(boards(rules, "  /A/B/  //CC"), "A/B;CC;");
}

#[test]
fn spaced_and_inline_grids() {
    assert_eq!(boards("input { grid spaced }", "A  B/C ."), "A B/C .;");
    assert_eq!(
        boards("board 2 by 2\ninput { cases { grid inline } }", "AB../..CC"),
        "AB/..;../CC;"
    );
    assert_eq!(boards("board 2 by 2\ninput { grid spaced inline }", "A B C ."), "A B/C .;");
}

#[test]
fn a_named_grid_may_come_first() {
    assert_eq!(boards("input { grid other; grid }\ngoal not matches other", "AB//BA"), "BA;");
}

#[test]
fn skip_passes_titles_and_comments() {
    let rules = "input { cases { skip; grid } }";
    assert_eq!(boards(rules, "Level 1/AB/; a comment//Level 2/C/The end"), "AB;C;");
}

#[test]
fn three_forms_of_cases() {
    let sized = |cases| format!("board n by m\ninput {{ {cases} {{ read n, m; grid }} }}");
    assert_eq!(boards(&sized("read t; cases t"), "2/1 2/AB/2 1/A/B"), "AB;A/B;");
    assert_eq!(boards(&sized("cases 1 + 1"), "1 2/AB/2 1/A/B"), "AB;A/B;");
    assert_eq!(boards(&sized("cases until \"0 0\""), "1 2/AB/2 1/A/B/0 0"), "AB;A/B;");
    assert_eq!(boards(&sized("cases"), "1 2/AB/2 1/A/B"), "AB;A/B;");
    assert_eq!(boards(&sized("read t; cases t"), "0"), "");
    fails(&sized("read t; cases t"), "2/1 2/AB", "missing-input");
    fails(&sized("read t; cases t"), "1/1 2/AB/1 1/A", "left-over");
}

#[test]
fn values_are_visible_case_by_case() {
    let rules = r#"input { read k; cases { read n; grid } }; output { solved "{case}:{k + n}" }"#;
    assert_eq!(answer(rules, "10/1/A/-2/A"), "1:11\n2:8\n");
}

#[test]
fn effects_build_a_board_that_starts_blank() {
    let rules = "board 2 by 3
        input { read k; for i in 1..k { read r, c; at(r, c) becomes Wall } }";
    assert_eq!(boards(rules, "2/1 2/2 3"), ".#./..#;");
    let rules = "board 1 by 2
        input { cases { read k; if k > 1 { read c; at(1, c) becomes A } else { cells becomes B } } }";
    assert_eq!(boards(rules, "2 2/1/2 1"), ".A;BB;A.;");
}

#[test]
fn effects_may_edit_a_grid() {
    let rules = "input {
        grid
        let old = A; B becomes A; old becomes B
        swap at(1, 1), at(1, 2)
        repeat { rewrite along down { C Empty -> Empty C } }
    }";
    assert_eq!(boards(rules, "ABC/.../..."), "AB./.../..C;");
}

#[test]
fn a_set_becomes_a_mark() {
    let rules = "input { cases { grid; read c; at(1, c) | A becomes Spot } }";
    assert_eq!(boards(rules, "A../2/.../3"), "a_.;.._;");
}

#[test]
fn a_var_may_be_set_by_the_input() {
    let rules = r#"var n in 0..9 = 1; input { cases { read k; grid; n = n + k } }
        output { solved "{n}" }"#;
    assert_eq!(answer(rules, "3/A/4/A"), "4\n5\n");
}

#[test]
fn rank_one_is_the_bottom_row() {
    let rules = "board 3 by 2\ninput { read a: chess, b: chess; a becomes A; b becomes B }";
    assert_eq!(boards(rules, "a1 b3"), ".B/../A.;");
    fails(rules, "a1 c1", "bad-value");
}

#[test]
fn run_warns_of_a_broken_bound_and_validate_enforces_it() {
    let rules = "input { read t; cases t { read n; require n < 5; grid }; require total(n) <= 6 }";
    for (input, is_valid) in [("2/4/A/2/A/", true), ("1/5/A/", false), ("2/4/A/3/A/", false)] {
        let run = qimen("run", rules, input);
        assert_eq!(
            (run.status, run.stderr.contains("unmet-requirement")),
            (0, !is_valid),
            "{input}"
        );
        assert_eq!(qimen("validate", rules, input).status, i32::from(!is_valid), "{input}");
    }
}
