//! Running out of something is never an answer.

use super::boards;
use crate::program::Folder;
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
