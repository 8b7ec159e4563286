//! The classics against published figures.

use super::boards;
use crate::{count, outcome, solve};

/// OEIS A089473.
#[test]
fn eight_puzzle_positions() {
    let counts = count("", "sliding", "3 3  1 2 3  4 5 6  7 8 0");
    assert_eq!(counts[..10], [1, 2, 4, 8, 16, 20, 39, 62, 116, 152]);
    assert_eq!((counts.len(), counts.iter().sum()), (32, 181_440u64));
}

#[test]
fn the_14_15_swap_is_refuted() {
    assert_eq!(
        outcome("sliding", "4 4  1 2 3 4  5 6 7 8  9 10 11 12  13 15 14 0"),
        "refute impossible"
    );
}

/// A small memory limit keeps the databases small. The answer is held to plain counting.
#[test]
fn pattern_databases_keep_plans_shortest() {
    let depth = count("", "sliding", "2 5  1 2 3 4 5  6 7 8 9 0").len() - 1;
    let case = solve("--optimal --memory-limit 40", "sliding", "2 5  0 5 3 2 1  9 4 8 7 6");
    assert_eq!((&case["length"], &case["optimal"]), (&depth.into(), &true.into()));
}

/// OEIS A335656.
#[test]
fn peg_positions_on_any_number_of_threads() {
    for threads in [1, 3] {
        let counts = count(&format!("--depth 9 --threads {threads}"), "pegs", boards::ENGLISH_PEGS);
        assert_eq!(counts, [1, 4, 12, 60, 296, 1338, 5648, 21842, 77559, 249_690]);
    }
}

#[test]
fn english_pegs_are_solved_and_french_ones_refuted() {
    assert_eq!(outcome("pegs", boards::ENGLISH_PEGS), "search solved 31");
    assert_eq!(solve("--optimal", "pegs", boards::ENGLISH_PEGS)["length"], 31);
    assert_eq!(
        outcome("pegs", "  ooo\n ooooo\nooooooo\nooo.ooo\nooooooo\n ooooo\n  ooo\n"),
        "refute impossible"
    );
}

/// OEIS A075464.
#[test]
fn fewest_presses() {
    for (size, presses) in [(1, 1), (4, 4), (5, 15), (9, 25), (19, 141), (24, 270), (38, 772)] {
        let solver = if size == 1 { "sat" } else { "linear" };
        assert_eq!(
            outcome("lights", &boards::grid(size, size, |_, _| '1')),
            format!("{solver} solved {presses}")
        );
    }
}

#[test]
fn klotski_blocks_of_one_shape_are_interchangeable() {
    assert_eq!(count("", "klotski", "BAAC\nBAAC\nDEEF\nDGHF\nI..J\n").iter().sum::<u64>(), 25_955);
}

#[test]
fn a_narrow_puzzle_takes_no_more_work_when_any_plan_will_do() {
    let solved = |options| solve(options, "klotski", "BAAC\nBAAC\nDEEF\nDGHF\nI..J\n");
    let (any, cheapest) = (solved(""), solved("--optimal"));
    assert_eq!(any["length"], 116);
    assert_eq!(any["positions"].as_u64().unwrap(), cheapest["positions"].as_u64().unwrap());
}

#[test]
fn a_large_maze() {
    assert_eq!(outcome("maze", &boards::maze(400, |_, _| true)), "path solved 798");
    let corridor = boards::maze(400, |row, col| boards::is_corridor(400, row, col));
    assert_eq!(outcome("maze", &corridor), "path solved 80199");
    assert_eq!(solve("", "maze", &boards::maze(400, |row, _| row != 200))["verdict"], "impossible");
}

#[test]
fn knights_tours() {
    for start in ["a1", "b1", "d4"] {
        assert_eq!(solve("", "knights-tour", &format!("8 8 {start}"))["length"], 63);
    }
    assert_eq!(solve("", "knights-tour", "5 5 a2")["verdict"], "impossible");
}

/// A `repeat` has a program make the moves, one at a time and without symmetry.
#[test]
fn walks_symmetries_and_subsets_keep_plans_shortest() {
    let plain = "extends \"sokoban.rules\"\nreaction idle after move { repeat { } }";
    for room in [
        "#######\n#.   .#\n# $ $ #\n#  @  #\n# $ $ #\n#.   .#\n#######\n",
        "########\n#   #  #\n# $$ $ #\n#@ # . #\n#  .. ##\n#######\n",
    ] {
        let [compiled, interpreted] = ["sokoban", plain].map(|spec| solve("--optimal", spec, room));
        assert_eq!(
            (&compiled["verdict"], &compiled["length"]),
            (&"solved".into(), &interpreted["length"])
        );
    }
}

/// The null space has 32 dimensions, far too many to go through.
#[test]
fn a_short_plan_is_proved_without_comparing_every_solution() {
    let plus = |row: usize, col: usize| row.abs_diff(7) + col.abs_diff(30) <= 1;
    let board = boards::grid(39, 39, |row, col| if plus(row, col) { '1' } else { '0' });
    assert_eq!(outcome("lights", &board), "linear solved 1");
}
