//! Answers that show the last position, and inputs that must have just one.

use crate::program::Folder;

const LATIN: &str = r#"
tile Empty "." blank; tile Digit 1..3
action fill(c: Empty, d: tiles(Digit)) { c becomes d }
goal no Empty
goal "No digit twice in a line" all line in lines(right | down): distinct(line)
unique
output { solved "{board}" }
"#;
const LAMPS: &str = r#"
tile Dark "." blank; tile Lamp "*"
action light(c: Dark) { c becomes Lamp }
goal all Dark on Lamp + orthogonal
"#;

#[track_caller]
fn says(spec: &str, input: &str, verdicts: &[(&str, &str)]) {
    for (answer, verdict) in verdicts {
        let summary = Folder::problem(spec, input).verify(answer).stdout;
        assert_eq!(summary.trim_end().replace("wrong answer: case 1: ", ""), *verdict, "{answer}");
    }
}

#[test]
fn a_wrong_board_is_shown_with_the_cells_and_the_goal() {
    let ran = Folder::problem(LATIN, "1..\n...\n...").verify("123\n231\n321\n");
    insta::assert_snapshot!(ran.stderr + &ran.stdout);
}

#[test]
fn any_winning_board_is_right_and_givens_must_stay() {
    says(
        LATIN,
        "1..\n...\n...",
        &[
            ("123 231 312", "accepted: 1 case"),
            ("132 321 213", "accepted: 1 case"),
            ("213 132 321", "no moves turn the Digit 1 at (1, 1) into `2`"),
            ("123 231 31.", "the goal `no Empty` does not hold, at (3, 3)"),
        ],
    );
}

#[test]
fn twelve_queens_on_one_diagonal_are_wrong() {
    let diagonal: String = (0..12).map(|row| format!("{:.<12}\n", ".".repeat(row) + "Q")).collect();
    let verdict =
        "the goal `No queen attacks another` does not hold, at (1, 1), (2, 2), (3, 3), (4, 4), …";
    says("extends \"queens\"", "12", &[(&diagonal, verdict)]);
}

#[test]
fn a_board_is_held_to_the_other_rules_too() {
    let spec = |rules: &str| format!("{LAMPS}{rules}\noutput {{ solved \"{{board}}\" }}");
    let verdict = |rules: &str, verdict| {
        says(&spec(rules), "......", &[(".*..*.", "accepted: 1 case"), ("**..*.", verdict)])
    };
    verdict("optimal", "this plan costs 3, and another costs 2");
    verdict("limit 2", "this board takes 3 moves, which is over the limit");
    verdict(
        "never some Lamp & Lamp + right",
        "the board has `some Lamp & Lamp + right`, which is never allowed, at (1, 2)",
    );
    let apart = spec("").replace("Dark) {", "Dark) if no Lamp & c + orthogonal {");
    let verdict = "no legal moves end with this board: `no Lamp & c + orthogonal` does not hold";
    says(&apart, "......", &[("**..*.", verdict)]);
    says(
        &format!("{LAMPS}output {{ solved \"{{length}} {{board}}\" }}"),
        "......",
        &[
            ("2 .*..*.", "accepted: 1 case"),
            ("3 .*..*.", "`length` is `2`, not `3`"),
            ("3 **..*.", "this plan costs 3, and the best costs 2"),
        ],
    );
}

#[test]
fn the_goal_is_tested_on_a_board_whatever_the_moves() {
    let spec = "tile Off \".\"; tile On \"#\"\naction press(c: cells) { c | c + around cycles Off, On }\n\
                goal no On\noutput { solved \"{board}\" }";
    let board = format!("{}\n", ".".repeat(20)).repeat(20);
    says(
        spec,
        &board,
        &[(&board.replacen('.', "#", 1), "the goal `no On` does not hold, at (1, 1)")],
    );
}

#[test]
fn validate_shows_where_two_solutions_differ() {
    let validate = |spec: &str, input: &str| {
        Folder::of(&[("latin.rules", spec), ("input", input)]).qimen("validate latin.rules input")
    };
    assert_eq!(validate(LATIN, "12.\n2..\n...\n").success(), "input is valid: 1 case\n");
    let errors = validate(LATIN, "123\n...\n...\n").mistake();
    assert!(
        errors.contains("more than one solution; two differ in 6 cells: (2, 1), (2, 2)"),
        "{errors}"
    );
    assert!(errors.contains("│[2][3][1]") && errors.contains("│[3][1][2]"), "{errors}");
    assert!(validate(LATIN, "1.1\n...\n...\n").mistake().contains("the given 1 at (1, 1) and 1"));
    assert_eq!(Folder::new().qimen("validate sudoku --solver search").status, 2);
    validate(&LATIN.replace("unique", ""), "123\n...\n...\n").success();
}

#[test]
fn what_run_prints_is_right_where_the_order_of_moves_counts() {
    let tiles = "tile E \".\" blank; tile A \"a\"; output { solved \"{board: tiles}\" }\n";
    let tied = "action put(c: E) { c becomes A }; goal count(A) == 2; ties by -c.col";
    says(&format!("{tiles}{tied}"), "...", &[(".aa", "accepted: 1 case")]);
    let first_is_cheap = "mark M; goal no E; optimal
        action cheap(c: E) if no A { c becomes A }
        action dear(c: E) costs 5 { c becomes A; c gains M }";
    says(&format!("{tiles}{first_is_cheap}"), "..", &[("aa", "accepted: 1 case")]);
}

#[test]
fn the_cell_of_a_slip_is_named_first() {
    let rows = ["1234", "3412", "2143", "4321"];
    for (row, col) in [(3, 2), (4, 1), (2, 4)] {
        let mut answer = rows.map(String::from);
        let other = if &rows[row - 1][col - 1..col] == "3" { "1" } else { "3" };
        answer[row - 1].replace_range(col - 1..col, other);
        let spec = "extends \"sudoku\"; replace const box = 2; drop unique";
        let report = Folder::problem(spec, &"....\n".repeat(4)).verify(answer.join("\n")).stdout;
        assert!(report.contains(&format!("at ({row}, {col}), ")), "{report}");
    }
}
