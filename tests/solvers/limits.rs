//! Running out of something is never an answer.

use super::boards;
use crate::program::{Folder, PROGRAM, Run};
use crate::{qimen, solve};

const HARD: &str = "5 5  0 24 23 22 21  20 19 18 17 16  15 14 13 12 11  10 9 8 7 6  5 4 3 2 1";

#[test]
fn out_of_time_is_undecided_and_other_cases_are_answered() {
    let (status, output) =
        qimen("run --optimal --time-limit 0.5", "sliding", &format!("{HARD}\n1 2  0 1\n"));
    assert_eq!(status, 3);
    assert!(
        output.starts_with("?? undecided: out of time after ") && output.ends_with("\n1\n1\n"),
        "{output}"
    );
}

#[test]
fn out_of_memory_is_undecided_with_a_bound() {
    let (_, output) = qimen(
        "run --optimal --memory-limit 1 --time-limit 0",
        "klotski",
        "BAAC.\nBAAC.\nDEEFK\nDGHFK\nI..JL\nMMNN.\n",
    );

    assert!(
        output.contains("out of memory after ") && output.contains("no plan costs less than"),
        "{output}"
    );
}

#[test]
fn a_count_keeps_the_depths_that_it_finished() {
    let (status, output) = qimen("count --memory-limit 1", "pegs", boards::ENGLISH_PEGS);
    assert_eq!(status, 3);
    assert!(output.starts_with("0 1\n1 4\n2 12\n"), "{output}");
}

#[test]
fn a_goal_that_is_too_large_to_write_out_is_left_to_the_engine() {
    let rules = r#"
        tile Floor "." blank; tile Coin "o"; tile Hero "@"; tile Letter "A".."Z"
        piece Hero { leap orthogonal onto Floor | Coin }
        action sign(c: Hero, t: tiles(Letter)) { c becomes t }
        goal no Coin
    "#;
    let board = boards::grid(40, 40, |row, col| ['@', 'o', '.'][(40 * row + col).min(2)]);
    for goal in [
        "all c in cells: c is not Hero or (all b in cells: connected(c, b, cells, orthogonal))",
        "all c in cells: count(Coin & row(c.row)) + count(Coin & column(c.col)) + count(Hero & c) <= 1",
    ] {
        assert_eq!(
            solve("--optimal", &format!("{rules}goal {goal}"), &board)["length"],
            1,
            "{goal}"
        );
    }
}

#[test]
fn a_position_with_too_many_moves_is_refused() {
    let parameters = Vec::from_iter((0..64).map(|place| format!("_p{place}: 0..1"))).join(", ");
    let spec = format!(
        "tile E \".\" blank; tile A \"a\"; action x({parameters}) {{ A becomes E }}; goal some E & row(2)"
    );
    let run = Folder::of(&[("a.rules", &spec), ("input", "a..")])
        .qimen("run a.rules input --time-limit 0 --memory-limit 200");
    assert!(run.status == 1 && run.stderr.contains("more than 2000000 moves"), "{}", run.stderr);
}

/// Runs a command under a memory limit, and returns its status. The system ends it if it asks for
/// more than that and the documented allowance.
#[cfg(unix)]
#[track_caller]
fn status_within(megabytes: usize, command: &str, spec: &str, input: &str) -> i32 {
    let folder = Folder::of(&[("a.rules", spec), ("input", input)]);
    let kilobytes = ((megabytes + 64) << 10) + 200 * input.len() / 1024;
    let script = format!(
        "ulimit -d {kilobytes}; exec \"$0\" {command} a.rules input --threads 1 --memory-limit {megabytes}"
    );
    let mut shell = std::process::Command::new("sh");
    Run::of(shell.args(["-c", &script, PROGRAM]).current_dir(folder.path())).status
}

#[cfg(unix)]
#[test]
fn compiling_a_move_along_a_long_row_keeps_to_the_limit() {
    let row = format!("@${}", ".".repeat(7000));
    for moves in [
        "action push along right { P B* E -> E P B* }",
        "piece P { glide right through E | B onto E }",
    ] {
        let spec =
            format!(r#"tile E "." blank; tile P "@"; tile B "$"; goal at(1, 3) is P; {moves}"#);
        assert!([0, 3].contains(&status_within(50, "run --time-limit 1", &spec, &row)));
    }
}

#[cfg(unix)]
#[test]
fn a_list_of_solutions_keeps_to_the_limit() {
    let maze = boards::maze(30, |_, _| true);
    assert_eq!(status_within(16, "run --all --most 35000", "extends \"maze\"", &maze), 3);
}

#[cfg(unix)]
#[test]
fn too_many_moves_are_refused_within_the_limit() {
    let spec = r#"tile E "." blank; tile A "a"; goal no E
        action both(a: cells, b: cells) { a becomes A; b becomes A }"#;
    assert_eq!(status_within(100, "run", spec, &boards::grid(100, 100, |_, _| '.')), 1);
}

#[cfg(unix)]
#[test]
fn a_vast_formula_keeps_to_the_limit() {
    let board = boards::grid(490, 490, |_, _| '.');
    assert_eq!(status_within(100, "run --time-limit 0", "extends \"slitherlink\"", &board), 0);
}
