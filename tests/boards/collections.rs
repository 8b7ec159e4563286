//! Files as communities keep them: each is read, or the message says why not.

use super::echo::with_files;
use crate::program::Run;

const LEVEL: &str = "######\n#@ $.#\n######\n";

fn run(spec: &str, input: &str) -> Run {
    with_files("", input, &["run", spec, "a.txt"])
}

#[track_caller]
fn answers(spec: &str, input: &str) -> String {
    let ending = run(spec, input);
    assert_eq!((ending.status, ending.stderr.as_str()), (0, ""), "{input}");
    ending.stdout
}

/// Collections with `odd` in first, middle and last place, and the line on which it starts.
fn placed(odd: &str) -> impl Iterator<Item = (String, usize)> {
    (0..3).map(move |place| {
        let mut levels = [LEVEL; 3];
        levels[place] = odd;
        (levels.map(|level| format!("; title\n{level}\n")).concat(), 2 + 5 * place)
    })
}

#[test]
fn run_length_encoding_is_named() {
    for level in [
        "7#|#p2-b.#|7#\n",
        "12#|#@7-$.#|12#\n",
        "2(3#)|#@-$.#|2(3#)\n",
        "12#\n#@7-$.#\n12#\n",
        "12#\n#@-------$.#\n12#\n",
        "#######\n#@2-$.#\n#######\n",
    ] {
        for (input, _) in placed(level) {
            let ending = run("sokoban", &input);
            assert_eq!((ending.status, ending.stdout.as_str()), (1, ""), "{input}");
            assert!(ending.stderr.contains("run-length encoding"), "{input}{}", ending.stderr);
        }
    }
}

#[test]
fn xml_is_named() {
    let level = "<Level>\n <L>######</L>\n <L>#@ $.#</L>\n <L>######</L>\n</Level>\n";
    for input in [level.into(), format!("<?xml version=\"1.0\"?>\n{level}")] {
        for spec in ["sokoban", "maze", "rush-hour"] {
            let ending = run(spec, &input);
            assert!(ending.status == 1 && ending.stderr.contains("is XML"), "{ending:?}");
        }
    }
}

#[test]
fn a_level_in_other_glyphs_is_never_dropped_without_a_word() {
    for level in [
        "XXXXXX\nXa o+X\nXXXXXX\n",
        "WWWWWW\nWMFCTW\nWWWWWW\n",
        "111111\n120341\n111111\n",
        "1 1 1 1\n1 2 3 1\n1 1 1 1\n",
        "██████\n█☺ ■○█\n██████\n",
        "<L>######</L>\n<L>#@ $.#</L>\n<L>######</L>\n",
        "\"######\",\n\"#@ $.#\",\n\"######\"\n",
        "######|#@ $.#|######\n",
    ] {
        for (input, line) in placed(level) {
            let ending = run("sokoban", &input);
            assert_eq!(ending.stdout, "rR\nrR\n", "{input}");
            assert!(ending.stderr.contains(&format!("a.txt:{line}:1")), "{input}{}", ending.stderr);
        }
        let twice = run("sokoban", &format!("{level}\n{LEVEL}\n{level}"));
        assert_eq!(twice.stderr.matches("was skipped").count(), 2, "{level}");
        let alone = run("sokoban", &format!("; title\n{level}"));
        assert!(alone.stderr.contains("not made of the spec's glyphs"), "{level}");
    }
}

#[test]
fn an_inline_level_in_other_glyphs_draws_a_warning() {
    let spec = "extends \"rush-hour\"\nreplace input { cases { skip; grid inline } }";
    let level = "ooooooooooooAAoooooooooooooooooooooo";
    let input = format!("{level}\n{}\n", level.replace('o', "0").replace('A', "1"));
    let ending = with_files(spec, input, &["run", "a.rules", "a.txt"]);
    assert_eq!(ending.stdout, "1 A+4\n");
    assert!(ending.stderr.contains("a.txt:2:1"), "{}", ending.stderr);
}

#[test]
fn notes_are_not_taken_for_levels() {
    let solution = "uurrddllUURRDDLL".repeat(4);
    for notes in [
        "Bob",
        "12.",
        "1-2-3",
        "Easy\nHard",
        "12\n========",
        "::::::::::::\n::        ::\n:: A file ::\n::::::::::::",
        &format!("Solution\n{solution}\n{solution}\nrR"),
    ] {
        assert_eq!(answers("sokoban", &format!("{notes}\n{LEVEL}\n{notes}\n")), "rR\n");
    }
}

#[test]
fn a_shipped_spec_reads_database_lines() {
    let line = "01 ooooooooooooAAoooooooooooooooooooooo 5\n";
    assert_eq!(answers("rush-hour-database", &line.repeat(2)), "1 A+4\n1 A+4\n");
}

#[test]
fn separators_are_no_levels() {
    for line in
        ["***\n\n", "* * *\n\n", "#####\n\n", "--- 3 ---\n", "=== Level 3 ===\n", "*** 3 ***\n"]
    {
        assert_eq!(answers("sokoban", &format!("{line}{LEVEL}\n{line}{LEVEL}")), "rR\nrR\n");
    }
    // With no `require` to break, it is a level that is won already.
    let spec = "extends \"sokoban\"\nreplace input { cases { skip; grid } }";
    let ending = with_files(spec, format!("***\n\n{LEVEL}"), &["run", "a.rules", "a.txt"]);
    assert_eq!(ending.success(), "\nrR\n");
}

#[test]
fn a_level_of_one_row_is_not_taken_for_its_label() {
    for (line, status) in
        [("#@$.# easy one", 1), ("#@ $.# (the first)", 1), ("Level three: #@$.#", 0)]
    {
        let ending = run("sokoban", &format!("{LEVEL}\n{line}\n\n{LEVEL}"));
        assert!(ending.status == status && ending.stderr.contains("a.txt:5:"), "{ending:?}");
    }
}

#[test]
fn clues_that_cannot_fit_draw_a_warning() {
    for (input, broken) in
        [("3 2\n1 1\n3\n2\n1\n2\n", "<= width"), ("1 2\n1\n1\n1\n", "sum(top(c))")]
    {
        let ending = run("nonogram", input);
        assert_eq!(ending.stdout, "impossible\n");
        assert!(
            ending.stderr.contains("unmet-requirement") && ending.stderr.contains(broken),
            "{ending:?}"
        );
    }
}

#[test]
fn the_keyword_format_is_named() {
    let ending =
        run("nonogram", "title \"t\"\nwidth 3\nheight 2\n\nrows\n1,1\n3\n\ncolumns\n2\n1\n2\n");
    assert!(ending.mistake().contains("keyword format of `.non` files"));
}
