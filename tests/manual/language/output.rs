use super::probe::answer;

/// The answer for a piece that goes right to a spot, by capturing or not.
#[track_caller]
fn written(output: &str, input: &str) -> String {
    let rules = format!(
        "piece A {{ leap right costs 2 }}
         action eat along right {{ A B -> Empty A }}
         goal all A on Spot
         input {{ cases {{ grid }} }}
         output {{ {output} }}"
    );
    answer(&rules, input)
}

#[test]
fn every_part_has_a_default() {
    assert_eq!(written("", "AB_//_A"), "2\neat (1, 1) (1, 2)\nA (1, 2) (1, 3)\nimpossible\n");
}

#[test]
fn an_action_may_have_its_own_template() {
    let output = r#"move "{to.col}"; move eat "x{to.col}"; joined ", "; solved "[{moves}]""#;
    assert_eq!(written(output, "A.B_"), "[2, x3, 4]\n");
    assert_eq!(written(r#"move A "a"; move eat "e"; joined """#, "AB_"), "2\nea\n");
}

#[test]
fn the_holes_of_an_answer() {
    let output = r#"solved "Case #{case}: {length} {cost * 10}\n{board}"; impossible "{case} no""#;
    assert_eq!(written(output, "_A//AB_/#.."), "1 no\nCase #2: 2 30\n..a\n#..\n");
}

#[test]
fn a_moves_holes_see_the_position_before_it_and_the_answers_the_last() {
    let output =
        r#"move "{from.tile}{to.tile}{count(B)}"; joined " "; solved "{moves} {count(B)}""#;
    assert_eq!(written(output, "ABB_"), "AB2 AB1 A.0 0\n");
}

#[test]
fn spellings() {
    let moves = |hole: &str| {
        written(&format!(r#"move "{hole}"; joined " "; solved "{{moves}}""#), "AB_/...")
    };
    assert_eq!(moves("{dir: up=U, right=R}"), "R R\n");
    assert_eq!(moves("{from: chess}-{to: chess}"), "a2-b2 b2-c2\n");
    assert_eq!(moves("{to.tile: B=eat, Empty=go}"), "eat go\n");
    assert_eq!(moves("{from.col: 1=one}"), "one 2\n");
    assert_eq!(moves("{to is Spot}"), "false true\n");
}

#[test]
fn braces_and_escapes() {
    assert_eq!(written(r#"solved "{{{length}}} \"\\\t.""#, "A_"), "{1} \"\\\t.\n");
}

#[test]
fn an_answer_ends_with_one_newline() {
    assert_eq!(written(r#"solved "yes\n\n"; impossible "no\n""#, "a//_A"), "yes\nno\n");
}

#[test]
fn a_line_of_no_moves_is_left_out_unless_it_is_the_whole_answer() {
    assert_eq!(written("", "a"), "0\n");
    assert_eq!(written(r#"solved "go\n{moves}\nend""#, "a"), "go\nend\n");
    assert_eq!(written(r#"solved "{moves}\nend""#, "a"), "end\n");
    assert_eq!(written(r#"solved "{moves}""#, "a//a"), "\n\n");
}

#[test]
fn a_template_may_be_a_long_string() {
    let output = "solved \"\"\"\n    plan:\n      {length}\n    \"\"\"";
    assert_eq!(written(output, "A_"), "plan:\n  1\n");
}
