//! The shipped boards, saved as people save them, are read as the clean files are.

use std::{path::Path, sync::LazyLock};

use super::echo::with_files;
use super::shipped::{self, Board};
use crate::program::Run;

/// The boards whose specs give their size, and have no space for a glyph.
const SIZED: [&str; 6] = ["bricks", "dominoes", "maze", "rush-hour", "sliding", "slimes"];

/// Each board, and how it is read as it is. A variant has the format of the spec that it extends.
static CLEAN: LazyLock<Vec<(Board, String)>> = LazyLock::new(|| {
    let variants = Path::new(env!("CARGO_MANIFEST_DIR")).join("specs/variants");
    let is_variant = |board: &Board| variants.join(&board.name).with_extension("rules").exists();
    let with_reading = |board| {
        let clean = read(&board, &board.text).boards();
        (board, clean)
    };
    shipped::boards().into_iter().filter(|board| !is_variant(board)).map(with_reading).collect()
});

fn read(board: &Board, bytes: impl AsRef<[u8]>) -> Run {
    let rules = match std::fs::read_to_string(format!("specs/games/{}.rules", board.name)) {
        Ok(game) if game.contains("output {") => {
            "draw rows > 0\nreplace output { drawn \"{board};\" }"
        }
        Ok(_) => "draw rows > 0\noutput { drawn \"{board};\" }",
        Err(_) => "replace goal rows > 0\nreplace output { solved \"{board};\" }",
    };
    let spec = format!("extends \"{}\"\n{rules}", board.name);
    with_files(&spec, bytes, &["run", "a.rules", "a.txt"])
}

/// Compares each board with what `save` makes of it, which draws `warning` or none.
#[track_caller]
fn assert_same<B: AsRef<[u8]>>(
    only: impl Fn(&str) -> bool,
    warning: &str,
    save: impl Fn(&str) -> B,
) {
    for (board, clean) in CLEAN.iter().filter(|(board, _)| only(&board.name)) {
        let saved = read(board, save(&board.text));
        assert_eq!(&saved.boards(), clean, "{}", board.name);
        assert_eq!(saved.stderr.is_empty(), warning.is_empty(), "{}: {}", board.name, saved.stderr);
        assert!(saved.stderr.contains(warning), "{}: {}", board.name, saved.stderr);
    }
}

fn all(_: &str) -> bool {
    true
}

fn sized(name: &str) -> bool {
    SIZED.contains(&name)
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn line_ends() {
    assert_same(all, "", |text| text.replace('\n', "\r\n"));
    assert_same(all, "", |text| text.replace('\n', "\r"));
    assert_same(all, "", |text| text.trim_end().to_owned());
    assert_same(all, "", |text| format!("\n\n{text}\n \n"));
}

#[test]
fn encodings() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    assert_same(all, "", |text| format!("\u{feff}{text}"));
    assert_same(all, "", |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes));
    assert_same(all, "", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes));
    assert_same(all, "", |text| text.replace(' ', "\u{a0}"));
}

#[test]
fn margins() {
    assert_same(all, "", |text| each_line(text, |line| format!("    {line}")));
    assert_same(all, "", |text| each_line(text, |line| format!("{line}  ")));
    assert_same(all, "", |text| each_line(text, |line| format!("\t{line}\t")));
}

#[test]
fn layouts_of_a_known_size() {
    assert_same(sized, "", |text| text.replace('\n', "\n\n"));
    assert_same(sized, "", |text| text.replace('\n', " "));
    assert_same(sized, "", |text| text.replace(' ', "\t"));
}

#[test]
fn spaces_between_cells() {
    let is_header = |line: &str| line.contains(' ') || line.len() < 3;
    let apart = |line: &str| {
        if is_header(line) { line.into() } else { line.chars().flat_map(|c| [c, ' ']).collect() }
    };
    let keeps_no_spaces = |name: &str| {
        !["pegs", "sokoban", "pegs-triangle", "ricochet-walls", "futoshiki"].contains(&name)
    };
    assert_same(keeps_no_spaces, "", |text| each_line(text, apart));
    assert_same(sized, "", |text| each_line(text, apart).replace('\n', " "));
}

#[test]
fn a_title() {
    for title in ["Input 1\n", "Sample Input\n\n", "INPUT 1\n", "样例输入\n", "Test case #3:\n"]
    {
        // These two skip titles, as a part of their format.
        assert_same(
            |name| !["sokoban", "sudoku"].contains(&name),
            "title-line",
            |text| format!("{title}{text}"),
        );
    }
}

#[test]
fn the_other_case() {
    let capitals = ["bricks", "klotski", "maze", "rush-hour", "slimes", "solitaire-chess"];
    assert_same(|name| capitals.contains(&name), "other-case", str::to_lowercase);
    assert_same(|name| name == "pegs", "other-case", str::to_uppercase);
}
