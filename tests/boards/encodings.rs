//! A byte that is not UTF-8 does no harm in a comment, and is named anywhere else.

use super::echo::{TILES, echo, with_files};
use crate::program::{Folder, Run};

const LEVEL: &[u8] = b"######\n#@ $.#\n######\n";
/// Words in Latin-1 and in GBK.
const WORDS: [&[u8]; 2] = [b"Entrep\xf4t", b"\xb5\xda\xd2\xbb\xb9\xd8"];

#[track_caller]
fn assert_not_utf8(ending: &Run, status: i32, place: &str) {
    assert_eq!(ending.status, status, "{ending:?}");
    assert!(ending.stderr.contains("is not UTF-8") && ending.stderr.contains(place), "{ending:?}");
}

#[test]
fn in_the_comments_of_a_board() {
    for word in WORDS {
        for start in [&b"; "[..], b"Title: ", b""] {
            let input = [start, word, b"\n", LEVEL, start, word, b"\n"].concat();
            let ending = with_files("", &input, &["run", "sokoban", "a.txt"]);
            assert_eq!((ending.stdout.as_str(), ending.stderr.as_str()), ("rR\n", ""));
            let ending = with_files("", &input, &["validate", "sokoban", "a.txt"]);
            assert_not_utf8(&ending, 1, "a.txt:1:");
        }
    }
}

#[test]
fn in_the_data_of_a_board() {
    let run = |spec, input: &[u8]| with_files("", input, &["run", spec, "a.txt"]);
    assert_not_utf8(&run("maze", b"1 3\nA\xb7B\n"), 1, "a.txt:2:2");
    assert_not_utf8(&run("maze", b"1\xa03\nA.B\n"), 1, "a.txt:1:2");
    assert_not_utf8(&run("sokoban", b"#####\n#@$\xb7#\n#####\n"), 1, "a.txt:2:4");
    assert!(run("sokoban", b"; \xf4\n#####\n#@$o#\n#####\n").stderr.contains("unknown glyph `o`"));
}

#[test]
fn where_glyphs_are_not_ascii() {
    let run = |glyph: &str, input: &[u8]| {
        let spec = format!("{TILES}tile Gem \"{glyph}\"\ninput {{ cases {{ skip; grid }} }}");
        with_files(&echo(&spec), input, &["run", "a.rules", "a.txt"])
    };
    assert_eq!(run("é", b"; caf\xe9\nA.\n").boards(), "A.");
    assert_not_utf8(&run("é", b"\xe9\xe9\xe9\n\xe9\xe9\xe9\n"), 1, "a.txt:1:1");
    assert!(run("é", b"A.\n\n\xe9\xe9\xe9\n").stderr.contains("a.txt:3:1"));
    assert_eq!(run("\u{fffd}", "A\u{fffd}\n".as_bytes()).boards(), "A\u{fffd}");
    assert_not_utf8(&run("\u{fffd}", b"A\xe9\n"), 1, "a.txt:1:2");
}

#[test]
fn in_a_spec_and_in_an_answer() {
    let folder = Folder::new();
    let write = |name, parts: &[&[u8]]| folder.write(name, parts.concat());
    write("a.txt", &[LEVEL]);
    for word in WORDS {
        write("a.rules", &[b"extends \"sokoban\" # ", word]);
        assert_eq!(folder.qimen("run a.rules a.txt").stdout, "rR\n");
        for (before, after) in [("puzzle \"# ", "\""), ("let ", " = 1"), ("tile Gem \"", "\"")] {
            let line = [before.as_bytes(), word, after.as_bytes()].concat();
            write("a.rules", &[b"extends \"sokoban\"\n", &line]);
            assert_not_utf8(&folder.qimen("check a.rules"), 1, "a.rules:2:");
        }
        write("answer", &[b"l", word]);
        assert_not_utf8(&folder.qimen("verify sokoban a.txt answer"), 2, "answer:1:");
    }
}

#[test]
fn utf_16_needs_its_byte_order_mark() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let input = Vec::from_iter("1 2\nAB\n".encode_utf16().flat_map(bytes));
        let error = with_files("", input, &["run", "maze", "a.txt"]).mistake();
        assert!(error.contains("save it as plain text in UTF-8"), "{error}");
    }
}
