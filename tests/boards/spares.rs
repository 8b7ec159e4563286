//! Spare glyphs read more files, and change nothing that could be read without them.

use super::echo::{TILES, assert_refused, boards, run, with_files};
use crate::program::Run;

const SIGNS: &str = "######\n#@ $.#\n######\n";
const LETTERS: &str = "######\n#p b.#\n######\n";

/// Runs a variant of `sokoban`.
fn sokoban(edits: &str, input: &str) -> Run {
    with_files(&format!("extends \"sokoban\"\n{edits}"), input, &["run", "a.rules", "a.txt"])
}

/// The boards as a variant of `sokoban` reads them.
#[track_caller]
fn read(edits: &str, input: &str) -> String {
    let echo = "replace goal rows > 0\nreplace output { solved \"{board};\" }";
    sokoban(&format!("{edits}\n{echo}"), input).boards()
}

#[test]
fn they_are_read_and_never_written() {
    let ending = sokoban("", &format!("; 1\n{SIGNS}\n; 2\n{LETTERS}Author: Bob\n"));
    assert_eq!((ending.stdout.as_str(), ending.stderr.as_str()), ("rR\nrR\n", ""));
    assert_eq!(read("", "#####\n#PbB#\n#####\n"), "#####/#+$*#/#####");
    let marked = format!("{TILES}mark Home\nglyph \"h\" = Hero on Home spare");
    assert_eq!(boards(&marked, "h.#"), "A.#");
}

#[test]
fn a_title_made_of_them_is_still_a_title() {
    for title in ["B\n", "B\n\n", "Bob\n", "pb\n\n", "B\n\nXXXX\nXooX\n\n"] {
        assert_eq!(read("", &format!("{title}{SIGNS}")), "######/#@ $.#/######", "{title}");
    }
}

#[test]
fn a_level_is_not_skipped_for_want_of_them() {
    let ending = sokoban("", &format!("{SIGNS}\n#p-b.#\n"));
    assert_eq!((ending.stdout.as_str(), ending.stderr.as_str()), ("rR\nrR\n", ""));
}

#[test]
fn they_yield_to_any_other_use_of_the_glyph() {
    for (edits, row, meant) in [
        ("tile Bomb \"b\"", "#pb$.#", "#@b$.#"),
        ("tile Bomb \"b\"", "#pB$.#", "#@b$.#"),
        ("tile Door \"A\"..\"Z\"", "#@P$.B", "#@P$.B"),
        ("glyph \"b\" = Wall", "#pb$.#", "#@#$.#"),
        ("glyph \"b\" = Wall spare", "#pb$.#", "#@#$.#"),
        ("tile Key 1..3\nglyph \"2\" = Wall spare", "#p2$.#", "#@2$.#"),
    ] {
        assert_eq!(read(edits, &format!("######\n{row}\n")), format!("######/{meant}"), "{edits}");
    }
}

#[test]
fn they_go_with_a_tile_or_a_mark_that_is_dropped_or_replaced() {
    let no_marks = "drop mark Goal\ndrop glyph \".\"\ndrop glyph \"*\"\ndrop glyph \"+\"\n\
                    replace input { grid }";
    assert_eq!(read(no_marks, "#pb#"), "#@$#");
    let no_boxes = "drop tile Box\ndrop glyph \"*\"\ndrop action push\nreplace input { grid }";
    assert_eq!(read(no_boxes, "#pP#"), "#@+#");
    let family = "replace tile Box 1..3\nreplace glyph \"*\" = Wall\ndrop action push";
    assert_eq!(read(family, "#p1.#"), "#@1.#");
}

#[test]
fn the_error_is_the_slip_and_not_the_spare() {
    let spec = format!("{TILES}glyph \"h\" = Hero spare\nboard 2 by 3");
    assert_refused(&spec, "h.#\n.?#\n", "unknown glyph `?`", "2:2");
    let ending = sokoban("", &format!("Bob\n{SIGNS}\n######\n#@?$.#\n######\n"));
    assert!(ending.status == 1 && ending.stderr.contains("a.txt:7:3"), "{ending:?}");
}

#[test]
fn validate_refuses_them() {
    let status = |input| with_files("", input, &["validate", "sokoban", "a.txt"]).status;
    assert_eq!([SIGNS, LETTERS].map(status), [0, 1]);
}

#[test]
fn the_word_is_free_and_the_names_are_checked() {
    let spec = format!("{TILES}tile spare \"s\"\nglyph \"x\" = spare\nglyph \"y\" = spare spare");
    assert_eq!(boards(&spec, "xy"), "ss");
    let ending = run(&format!("{TILES}glyph \"h\" = Her spare"), "A");
    assert!(ending.status == 1 && ending.stderr.contains("`Her`"), "{ending:?}");
}
