//! Collections of grids of a known size, as Sudoku players keep them.

use super::echo::{assert_refused, boards, with_files};
use crate::program::Run;

const FIRST: &str =
    "1..456..94.6.89.2..891.3456234567891...8..23...1..4...3.56.891..789.23459...456..";
const SECOND: &str =
    "......91.89.........7...56..4....62....9.....6...58...9..41.....1..2.3...6.....5.";

/// The grids as `sudoku` reads them.
fn read(command: &str, input: &str) -> Run {
    let echo = "extends \"sudoku\"\ndrop unique\nreplace goal rows > 0";
    with_files(echo, input, &[command, "a.rules", "a.txt"])
}

#[track_caller]
fn assert_read(input: &str) {
    let ending = read("run", input);
    assert_eq!((ending.status, ending.stderr.as_str()), (0, ""), "{input}");
    assert_eq!(ending.stdout.replace('\n', ""), [FIRST, SECOND].concat(), "{input}");
}

/// A grid with each row written by `row`, from its three blocks, and a `rule` between the bands.
fn drawn(grid: &str, row: impl Fn([&str; 3]) -> String, rule: &str) -> String {
    let line = |at: usize| row([0, 3, 6].map(|block| &grid[9 * at + block..][..3])) + "\n";
    [0, 3, 6].map(|band| String::from_iter((band..band + 3).map(line))).join(rule)
}

#[test]
fn the_usual_signs_for_an_empty_cell() {
    for sign in ["0", "-", "*", "_", "x", "X"] {
        let (first, second) = (FIRST.replace('.', sign), SECOND.replace('.', sign));
        let rows = drawn(FIRST, |blocks| blocks.concat(), "");
        for input in [
            format!("{FIRST}\n{second}\n"),
            format!("{first}\n\n{second}"),
            format!("{rows}\n{second}\n"),
        ] {
            assert_read(&input);
        }
        assert_read(
            &[&first, &second].map(|it| drawn(it, |blocks| blocks.concat(), "")).join("\n"),
        );
    }
}

#[test]
fn remarks_beside_a_grid() {
    for line in [
        "GRID # easy",
        "GRID 7.2",
        "GRID\t11.9/1.2/1.2",
        "12 GRID",
        "00015097c6c3 GRID  7.2",
        "GRID ; 1 ... 9",
        "Easy: GRID",
    ] {
        for gap in ["\n", "\n\n"] {
            assert_read(&[FIRST, SECOND].map(|it| line.replace("GRID", it)).join(gap));
        }
    }
    assert_read(&format!("# {SECOND}\n\n{FIRST} {SECOND}\n"));
}

#[test]
fn headers_above_a_grid() {
    let rows = [FIRST, SECOND].map(|it| drawn(it, |blocks| blocks.concat(), ""));
    for header in
        ["#AMe\n#B01-02-2020\n", "[Puzzle]\n", "Grid 01\n", "--- 3 ---\n", "========\n", "***\n"]
    {
        assert_read(&rows.clone().map(|it| format!("{header}{it}")).concat());
    }
}

#[test]
fn lines_round_the_blocks() {
    let spaced =
        |block: &str| Vec::from_iter(block.split("").filter(|it| !it.is_empty())).join(" ");
    let plain = |blocks: [&str; 3]| blocks.join("|");
    let boxed = |blocks: [&str; 3]| format!("| {} |", blocks.map(spaced).join(" | "));
    let frame = "+-------+-------+-------+\n";
    for sign in [".", "-"] {
        let grids = [FIRST, SECOND].map(|it| it.replace('.', sign));
        for rule in ["-----------\n", "---+---+---\n", "\n"] {
            assert_read(&grids.clone().map(|it| drawn(&it, plain, rule)).join("\n"));
        }
        assert_read(
            &grids.map(|it| format!("{frame}{}{frame}", drawn(&it, boxed, frame))).concat(),
        );
    }
    let spec = "tile Empty \".\" blank\ntile Digit 1..2\nboard 2 by 2";
    assert_eq!(boards(spec, "+-+-+\n|1|.|\n+-+-+\n|.|2|\n+-+-+\n"), "1./.2");
    assert_refused(spec, "1|.\n|2\n", "row 2 is too short", "2:1");
}

#[test]
fn a_grid_that_cannot_be_read_is_never_passed_in_silence() {
    let commas = Vec::from_iter(SECOND.chars().map(String::from)).join(",");
    for odd in [
        SECOND.replace('.', "?"),
        SECOND.replace('.', "o") + " hard",
        format!("{SECOND};hard"),
        format!("{SECOND},{FIRST}"),
        format!("hard {}", &SECOND[1..]),
        format!("{} hard", &SECOND[1..]),
        commas,
    ] {
        for input in
            [format!("{FIRST}\n\n{odd}\n\n{FIRST}\n"), format!("{FIRST}\n{FIRST}\n{odd}\n")]
        {
            assert!(read("run", &input).stderr.contains("a.txt:3:"), "{input}");
            assert_eq!(read("validate", &input).status, 1, "{input}");
        }
    }
}

#[test]
fn validate_takes_a_grid_on_one_line() {
    assert_eq!(
        read("validate", &format!("{FIRST}\n{SECOND}\n")).success(),
        "a.txt is valid: 2 cases\n"
    );
    for loose in [format!("{FIRST} 7.2\n"), format!("{FIRST}\n{}\n", SECOND.replace('.', "x"))] {
        assert_eq!(read("validate", &loose).status, 1, "{loose}");
    }
}
