use super::probe::{answer, cheapest, depths, fails, leads, moves, qimen, sets, values};

const WALK: &str = "piece A { leap left | right }\n";

#[test]
fn order_does_not_matter() {
    let rules = r#"goal done
        piece Hero { leap way }
        let done = at(1, far) is Hero
        let way = right
        const far = near + 1
        const near = 2
        glyph "*" = Hero on Spot
        mark Spot
        tile Hero "@"
        tile Floor "." blank"#;
    assert_eq!(cheapest(rules, "*.."), Some(2));
}

#[test]
fn a_board_is_sized_by_constants_the_input_or_its_grid() {
    let size = [("rows * 10 + cols", "23")];
    values("board 2 by 3", "......", &size);
    values("const n = 2\nboard n by n + 1", "... ...", &size);
    values("board n by 3\ninput { read n; grid }", "2/.../...", &size);
    values("", ".../...", &size);
}

#[test]
fn set_changes_a_constant_and_all_that_follows_from_it() {
    let rules = r#"const a = 1; const b = a * 2; output { solved "{a} {b}" }"#;
    assert_eq!(qimen("run", rules, ".").success(), "1 2\n");
    assert_eq!(qimen("run --set a=-4", rules, ".").success(), "-4 -8\n");
    assert_eq!(qimen("run --set a=4 --set b=5", rules, ".").success(), "4 5\n");
    assert!(qimen("run --set c=1", rules, ".").mistake().contains("no constant `c`"));
}

#[test]
fn further_glyphs_are_aliases() {
    let rules = r#"tile Empty "." "-" blank; tile A "A" "a" "车"; piece A { leap right }"#;
    leads(rules, "a-车.", &[".AA.", "A..A"]);
}

#[test]
fn a_blank_is_needed_only_if_it_is_used() {
    let run = |rules: &str| {
        let spec = format!("tile A \"A\"; tile B \"B\"; goal no A\n{rules}");
        crate::program::Folder::of(&[("a.rules", &spec)]).qimen("check a.rules")
    };
    run("action x(c: A) { c becomes B }").success();
    run("piece B { leap right onto A leaving B }").success();
    assert!(run("piece B { leap right onto A }").mistake().contains("no-blank"));
}

#[test]
fn a_family_of_letters() {
    let rules = r#"tile Empty "." blank; tile Car "B".."D""#;
    let table = [
        ("count(Car)", "3"),
        ("at(1, 2).tile", "D"),
        ("at(1, 1).tile == at(1, 2).tile", "false"),
        ("at(1, 2).value - at(1, 1).value", "2"),
        ("count(Car(at(1, 1).value))", "2"),
    ];
    values(rules, "BDB.", &table);
    values(r#"tile Empty "." blank; tile Car "a".."z""#, "c", &[("at(1, 1).value", "3")]);
    assert_eq!(
        moves(&format!("{rules}; action x(t: tiles(Car)) {{ }}"), "."),
        ["x B", "x C", "x D"]
    );
    fails(rules, "BE", "");
}

#[test]
fn a_family_of_numbers() {
    let rules = "tile Gap \"_\" blank; tile N -1..top; input { read top; grid spaced }";
    values(rules, "12/12 _ -1", &[("at(1, 1).value + at(1, 3).value", "11")]);
    sets(rules, "12/12 _ 1", &[("N", "11 13"), ("N(12)", "11"), ("N(top - 11)", "13")]);
    fails(rules, "11/12 _ 1", "");
}

#[test]
fn a_member_of_a_family_can_be_written() {
    let tiles = "tile Empty \".\" blank; tile N 1..4\n";
    let merge =
        "action merge along right { N N -> Empty (N(from.value * 2)) if from.value == to.value }";
    leads(&format!("{tiles}{merge}"), "2 2 1", &[".41"]);
    leads(&format!("{tiles}action x {{ N(1) becomes N(3) }}"), "121", &["323"]);
    leads(&format!("{tiles}action x {{ N cycles N(1), N(2) }}"), "123", &["213"]);
    fails(&format!("{tiles}{merge}\ngoal some Empty"), "44", "out-of-range");
}

#[test]
fn marks_stay_under_the_tiles() {
    leads("piece A { leap right }", "a_.", &["_a."]);
    let rules = r#"mark Ice; glyph "%" = B on Spot, Ice"#;
    sets(rules, "%_B", &[("Spot", "11 12"), ("Ice", "11"), ("B", "11 13")]);
}

#[test]
fn a_var_is_part_of_the_position_and_bounds_the_moves() {
    let rules = "var n in -1..2 = 0\naction more { n = n + 1 }\naction less { n = n - 1 }";
    assert_eq!(depths(rules, "."), [1, 2, 1]);
    assert_eq!(cheapest(&format!("{rules}\ngoal n == 2"), "."), Some(2));
    assert_eq!(cheapest(&format!("{rules}\ngoal n == 3"), "."), None);
}

#[test]
fn a_var_may_start_from_the_input() {
    let rules = "var fuel in 0..k = k
        input { read k; grid }
        piece A { leap right }
        reaction burn after move { fuel = fuel - 1 }
        goal all A on Spot";
    assert_eq!(cheapest(rules, "2/A._"), Some(2));
    assert_eq!(cheapest(rules, "1/A._"), None);
    values("var n in 0..9 = count(A)", "AA", &[("n", "2")]);
    fails("var n in 0..1 = count(A)", "AA", "out-of-range");
}

#[test]
fn a_let_is_evaluated_where_it_is_used() {
    leads("let X = A\naction x { B becomes A; X becomes C }", "AB", &["CC"]);
    let rules = "let near(set, dirs) = set + dirs; let twice(n) = n * 2; let n = 5";
    values(rules, ".A.", &[("count(near(A, left | right))", "2"), ("twice(twice(n + 1))", "24")]);
    fails("let a = b; let b = a; goal a", ".", "recursive");
}

#[test]
fn a_let_may_use_from_to_and_dir() {
    let rules = "let clear = no ~Empty & between(from, to)
        let ahead = to + dir
        piece A { leap right * 2 if clear }
        piece B { leap right if ahead is Wall }";
    leads(rules, "A..A#.B.#B.", &["..AA#.B.#B.", "A..A#..B#B."]);
}

#[test]
fn a_layout_is_a_fixed_grid() {
    let rules = format!("{WALK}layout end \"\"\"\n  ..A\n  #..\n  \"\"\"\ngoal matches end");
    assert_eq!(cheapest(&rules, "A../#.."), Some(2));
    assert_eq!(cheapest(&rules, "A../..."), None);
    let fixed =
        format!("{WALK}layout start \"A._\"\ninput {{ board = start }}\ngoal all A on Spot");
    assert_eq!(cheapest(&fixed, ""), Some(2));
}

#[test]
fn every_goal_line_applies_when_the_plan_ends() {
    let rules = "piece A { leap left | right onto Empty | B }\ngoal no B\ngoal all A on Spot";
    assert_eq!(cheapest(rules, "A_.B"), Some(5));
    assert_eq!(cheapest(rules, "a"), Some(0));
}

#[test]
fn never_forbids_a_move_and_exempts_the_start() {
    let rules = format!("{WALK}never some A & Spot\nnever at(1, 4) is A");
    leads(&rules, "_A.", &["_.A"]);
    leads(&rules, "._A.", &[]);
    leads(&rules, "a.", &["_A"]);
    assert_eq!(cheapest(&format!("{rules}\ngoal all A on Spot"), "a."), Some(0));
}

#[test]
fn impossible_means_no_plan_within_the_limit() {
    let rules = |limit| format!("{WALK}goal all A on Spot\nlimit {limit}");
    assert_eq!(cheapest(&rules("cols - 1"), "A.._"), Some(3));
    assert_eq!(cheapest(&rules("2"), "A.._"), None);
    assert_eq!(cheapest(&rules("0"), "a"), Some(0));
}

#[test]
fn optimal_asks_for_a_cheapest_plan() {
    let rules = r#"piece A { slide orthogonal costs (to - from).col * (to - from).col + 1 }
        goal all A on Spot; optimal; output { solved "{cost}" }"#;
    assert_eq!(qimen("run", rules, "A...._").success(), "10\n");
}

#[test]
fn a_title_and_looks_change_no_answer() {
    let rules = format!(
        "{WALK}goal all A on Spot\npuzzle \"T\"\nlook A \"車\" red; look Spot \"x\"; look Wall \"#\" \"#112233\"
         look B blue"
    );
    assert_eq!(answer(&rules, "A_"), "1\nA (1, 1) (1, 2)\n");
}

#[test]
fn a_member_of_a_family_stands_for_its_cells() {
    let rules = r#"tile Empty "." blank; tile N 1..3"#;
    sets(rules, "1.2", &[("N(1) | N(2)", "11 13"), ("~N(1)", "12 13")]);
    sets(rules, "1.2", &[("N(2) + left", "12"), ("N(1) + orthogonal", "12")]);
    values(rules, "1.2", &[("N(2) == at(1, 3)", "true"), ("at(1, 3) != N(1)", "true")]);
}

#[test]
fn a_glyph_may_be_long_and_its_digits_are_its_value() {
    values(r#"tile Empty "." blank; tile Ten "10""#, "10.", &[("at(1, 1).value + cols", "12")]);
}

#[test]
fn a_let_means_the_same_wherever_it_is_used() {
    let rules = "const k = 2; let price = k\naction x(k: 7..7) costs price { }";
    assert_eq!(super::probe::costs(rules, "."), [2]);
    let rules = "let holds(c) = any x in B: x == c\naction pick(x: cells) if holds(x) { }";
    assert_eq!(moves(rules, ".B"), ["pick (1, 2)"]);
}

#[test]
fn a_parameter_hides_a_built_in_name_inside_a_let_too() {
    let rules = "let twice = rows * 2; let more = twice + 1
        action x(rows: 5..5) costs more { }
        action y costs more { }";
    assert_eq!(super::probe::costs(rules, "./."), [11, 5]);
}
