use super::probe::{answer, cheapest, fails, leads, values};

#[test]
fn names_may_be_in_any_script() {
    let rules = r#"tile 空 "·" blank; tile 車 "車"; let größe_2 = 2
        piece 車 { leap right * größe_2 }"#;
    leads(rules, "車··", &["··車"]);
}

#[test]
fn a_hash_starts_a_comment_outside_strings() {
    let rules = "piece A { # one\n leap right onto Wall # two\n } # three
        goal no Wall; output { solved \"#{length}\" } # \"four";
    assert_eq!(answer(rules, "A#"), "#1\n");
}

#[test]
fn a_statement_goes_on_inside_round_brackets_and_after_an_operator_or_comma() {
    let rules = "let a = (1
            + 2   # still open
        )
        let b = min(
            a,
            9
        ) *
            # between
            2
        let c = a < b and
            b < 7
        action x(
            p: at(1, 1),
            q: at(1, 2)
        ) {
            swap p,
                q
            cells cycles A,
                C
            require c
        }";
    leads(rules, "AB", &["BC"]);
    fails("let a = 1\n + 2", ".", "syntax");
}

#[test]
fn else_may_start_a_line() {
    let rules = "let t = if some C then A
            else C
        action x {
            if some B { A becomes B }
            else { A becomes t }
        }";
    leads(rules, "A", &["C"]);
}

#[test]
fn a_call_has_no_space_before_its_bracket() {
    leads("action x along right { A (B | C) -> Empty A }", "AC", &[".A"]);
    fails("goal count (A) == 1", "A", "");
}

#[test]
fn reserved_words_are_no_names() {
    let reserved = "and or not no some all any is in on if then else for let becomes cycles swap \
        move rewrite repeat require matches";
    for word in reserved.split_whitespace() {
        fails(&format!("const {word} = 1"), ".", "");
    }
}

#[test]
fn a_name_may_start_with_a_reserved_word() {
    values("const note = 1; const iffy = 2; const in_ = 3", ".", &[("note + iffy + in_", "6")]);
}

#[test]
fn declaration_words_are_free_to_use_as_names() {
    let words = "puzzle extends replace drop board by wrapping const tile blank rigid mark glyph \
        look var layout piece action reaction after capture of along once costs goal never limit \
        optimal input output example leap slide glide hop within through onto leaving read grid \
        skip cases until chess spaced inline solved impossible joined expect";
    for word in words.split_whitespace() {
        let rules = format!(
            "tile Empty \".\" blank; var {word} in 0..5 = 1
             action add costs {word} {{ {word} = {word} + 1 }}\ngoal {word} == 3"
        );
        assert_eq!(cheapest(&rules, "."), Some(3), "{word}");
    }
}

#[test]
fn a_tile_may_be_named_like_a_statement_or_a_clause() {
    for word in ["grid", "read", "skip", "cases", "board", "onto", "leaving", "leap", "once"] {
        let rules = format!(
            "tile {word} \"x\"; piece {word} {{ leap right onto {word} }}
             reaction r after move {{ {word} becomes A }}"
        );
        leads(&rules, "xx", &[".A"]);
    }
}

#[test]
fn a_specs_names_shadow_built_in_ones() {
    let rules = "const rows = 7; let up = down; let count(x) = x + 1; const cells = 2";
    values(rules, ".", &[("rows", "7"), ("up", "down"), ("count(cells)", "3"), ("cols", "1")]);
    values("input { read left, length; grid }", "4 5/.", &[("left + length", "9")]);
}

#[test]
fn shadowing_does_not_reach_inside_built_in_forms() {
    leads("let up = down; const cells = 1\naction x along right { _ A -> B _ }", ".A", &["BA"]);
    leads("let up = down\npiece A { leap orthogonal }", "./A", &["A/."]);
}

#[test]
fn a_long_string_loses_the_indentation_of_its_closing_quotes() {
    let rules = "tile Out \" \"
        layout start \"\"\"
           A
          BBB
          \"\"\"
        input { board = start }";
    leads(rules, "", &[" A /BBB"]);
}
