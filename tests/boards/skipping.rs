//! `skip` passes the prose of a level collection, and never a level.

use super::echo::{TILES, boards, run};

const LEVELS: &str = r##"
tile Floor " " "-" "_" blank
tile Wall "#"
tile Box "$"
tile Player "@"
tile Goal "."
input { cases { skip; grid } }
"##;
const ROOM: &str = " ####\n##@ #\n#.$ #\n#####\n";

#[test]
fn titles_and_comments() {
    let two = boards(LEVELS, &format!("{ROOM}\n{ROOM}"));
    assert_eq!(two.matches(';').count(), 1);
    let anywhere = [
        "; 1",
        ";",
        "2",
        "Level 2",
        "'Duh!'",
        "Title: A.B.C. - part 2",
        "Author: me@example.org",
        "Comment:\nA room. Mind the box.\nComment-End:",
        "# the second room",
        "// 1-2",
        "Date: 2000-04-01",
        "第一关",
    ];
    for prose in anywhere {
        assert_eq!(boards(LEVELS, &format!("{prose}\n{ROOM}{prose}\n{ROOM}{prose}\n")), two);
    }
    for prose in ["----------", "; ---------", "--- The Dungeon ---", "#12", ";####\n;#@.#"] {
        assert_eq!(boards(LEVELS, &format!("{prose}\n\n{ROOM}\n{prose}\n\n{ROOM}\n{prose}")), two);
    }
}

#[test]
fn a_slip_anywhere_in_a_level_is_reported() {
    for (at, _) in ROOM.char_indices().filter(|&(_, character)| character != '\n') {
        for slip in ["x", ";", "0"] {
            let damaged = format!("{}{slip}{}", &ROOM[..at], &ROOM[at + 1..]);
            let ending = run(LEVELS, &format!("; 1\n{ROOM}\n; 2\n{damaged}Title: two\n"));
            let place = format!("a.txt:{}:", 8 + at / 6);
            assert!(ending.stderr.contains(&place), "{damaged}{}", ending.stderr);
            // Only a comment sign that starts an outer row may be what it seems.
            assert!(ending.status == 1 || slip == ";" && at % 6 < 2, "{damaged}");
        }
    }
}

#[test]
fn rows_with_much_that_is_unknown_are_reported() {
    for level in [
        "#####\n#ooo#\n#ooo#\n#####",
        "####\n#@ # the start here\n####",
        "#### First room\n#@.#\n####",
    ] {
        assert_ne!(run(LEVELS, level).stderr, "", "{level}");
    }
}

#[test]
fn levels_of_letters() {
    let spec = "tile Empty \".\" blank\ntile Block \"A\"..\"Z\"\ninput { cases { skip; grid } }";
    assert_eq!(
        boards(spec, "LEVEL 1\nAAB\n..B\nEasy\nCC.\n\nThe Last One\nD.."),
        "AAB/..B;CC.;D.."
    );
    assert_eq!(run(spec, "AAB\n\ncc.\n..d").boards(), "AAB;CC./..D");
}

#[test]
fn a_damaged_inline_level_is_an_error() {
    let spec = format!("{TILES}board 2 by 3\ninput {{ cases {{ skip; grid inline }} }}");
    assert_eq!(boards(&spec, "easy ones\nA..#..\n\n..A... ###..A"), "A../#..;..A/...;###/..A");
    assert_eq!(run(&spec, "A..#..\n\nA..x..\n").status, 1);
}

#[test]
fn it_stops_at_values_and_at_the_closing_line() {
    let spec =
        format!("{TILES}board n by m\ninput {{ cases until \"END\" {{ skip; read n, m; grid }} }}");
    assert_eq!(boards(&spec, "First\n1 2\nA.\n7\n1 1\n#\nThat is all\nEND"), "A.;#");
}

#[test]
fn comments_may_follow_a_single_level() {
    assert_eq!(boards(&format!("{TILES}input {{ skip; grid }}"), "One\nA.\nAuthor: me\n"), "A.");
}
