//! Large inputs are read, and absurd ones are refused. Were any of these quadratic, it would not end.

use qimen::{Source, Spec};

use super::echo::{TILES, echo, with_files};

fn cases(spec: &str, text: String) -> Result<usize, String> {
    let spec = Spec::built_in(spec)
        .unwrap_or_else(|| Spec::parse(&Source::new("a.rules", echo(spec))).unwrap());
    let input = spec.read(&Source::new("a.txt", text)).map_err(|error| error.to_string())?;
    Ok(input.puzzles.len())
}

#[test]
fn a_board_of_4000_by_4000() {
    let rows = (".#".repeat(2000) + "\n").repeat(4000);
    assert_eq!(cases("maze", format!("4000 4000\n{rows}")), Ok(1));
}

#[test]
fn very_many_cases_on_one_line() {
    assert_eq!(cases("dominoes", format!("50000{}", " 1 2 . . ##".repeat(50_000))), Ok(50_000));
    let spaces = "tile Floor \" \" blank\ntile Wall \"#\"\nboard 1 by 2\ninput { cases { skip; grid inline } }";
    assert_eq!(cases(spaces, format!("##\n{}", "# \n".repeat(50_000))), Ok(50_001));
    let skips =
        format!("{TILES}board 1 by 2\ninput {{ cases {{ skip; grid; require total(cols) > 0 }} }}");
    assert_eq!(cases(&skips, "A. ".repeat(50_000)), Ok(50_000));
}

#[test]
fn very_long_lines_and_very_many() {
    assert_eq!(cases("lights", "01".repeat(500_000)), Ok(1));
    assert_eq!(cases("lights", "0\n".repeat(200_000)), Ok(1));
    assert_eq!(
        cases(
            "sokoban",
            format!("{}{}#@#", "; a comment\n\n".repeat(50_000), " \n".repeat(50_000))
        ),
        Ok(1)
    );
}

#[test]
fn a_requirement_that_is_too_slow_to_check_is_only_a_warning() {
    let spec = echo(&format!("{TILES}input {{ read k; require all i in 1..k: i > 0; grid }}"));
    let ending = with_files(&spec, "999999999999\nA", &["run", "a.rules", "a.txt"]);
    assert_eq!(ending.boards(), "A");
    assert!(ending.stderr.contains("too large to check"));
}

#[test]
fn absurd_sizes() {
    let refusal = |spec, text: &str| cases(spec, text.into()).unwrap_err();
    assert_eq!(
        refusal("maze", "999999999 999999999"),
        "a board of 999999999 by 999999999 is too large"
    );
    assert!(refusal("maze", "9223372036854775807 2").ends_with("too large"));
    assert_eq!(refusal("maze", "5000 5000\nAB"), "row 1 is too short");
    assert_eq!(refusal("dominoes", "999999999999"), "the input has too many cases");
    // Padding would make this a million by a million.
    let ragged = "o".repeat(1_000_000) + &"\no".repeat(1_000_000);
    assert_eq!(refusal("pegs", &ragged), "this grid is too large");
    let walls = format!(
        "{TILES}board 2 by 2\ninput {{ read k; for i in 1..k {{ read r; at(r, 1) becomes Wall }} }}"
    );
    assert_eq!(refusal(&walls, "999999999999999999 1"), "the input ends before `r`");
}

#[test]
fn messages_stay_short_and_harmless() {
    let inputs = [
        format!("1 {}", "7".repeat(400)).into_bytes(),
        format!("1 2\n{}", ".".repeat(1_000_000)).into_bytes(),
        format!("1 2\n{}\u{1b}[2J\u{7}", ".".repeat(100_000)).into_bytes(),
        (0..=255).cycle().take(100_000).collect(),
    ];
    for input in inputs {
        let ending = with_files("", input, &["run", "maze", "a.txt"]);
        assert_eq!((ending.status, ending.stdout.as_str()), (1, ""));
        assert!(ending.stderr.len() < 2000, "{}", ending.stderr);
        assert!(!ending.stderr.contains(|c: char| c.is_control() && c != '\n'));
    }
}
