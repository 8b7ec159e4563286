//! Every solver keeps to the meter. Time is counted in steps, and memory by the allocator.

use crate::engine::{Puzzle, Verdict};
use crate::solve::{Options, Portfolio, Task};

use super::brute_force::Truth;
use super::generator::TINY;
use super::{Decided, agrees, puzzle, puzzles};

const TILES: &str = r#"board n by n; tile E "." blank; tile A "a"; tile B "b"; mark G"#;

/// Rules on which some solver has far more to do than a test allows, and the side of the board.
const HEAVY: [(&str, usize); 15] = [
("players One, Two; action lay along right | down { E E -> A B }; lose stuck; input { read n }", 8),
    (
        "action step along orthogonal { B E -> E B; B A E -> E B A }; goal all A on G
         input { read n; at(1, 1) becomes B; for r in 1..5 { for c in 1..5 { at(2 * r, 2 * c) becomes A; at(n + 1 - r, n + 1 - c) becomes G } } }",
        16,
    ),
("mark V 0..9; piece A { slide around costs to.V }; goal at(n, n) is A
         input { read n; cells gains V(1); at(n, n) gains V(9); at(1, 1) becomes A }", 100),
("action press(c: cells) { c gains G; c | c + orthogonal cycles E, A }
         maximize count(A & G); ties by c.row; input { read n }", 9),
    (
        "piece A { leap orthogonal }
         goal (all a in cells: all b in cells: all c in cells: count(A & (a | b | c)) < 4) and count(A & (A + right)) == 9
         input { read n; at(1, 1) | at(4, 4) | at(7, 7) becomes A }",
        7,
    ),
    (
        "action step along orthogonal { A E -> E A }; goal all A on G
         input { read n; for r in 1..30 { for c in 1..30 { at(r, c) becomes A; at(n + 1 - r, n + 1 - c) becomes G } } }",
        100,
    ),
    (
        "action flip along around { E E -> A A; A A -> E E }; goal no A
         input { read n; for r in 1..n / 2 { row(r) becomes A } }",
        60,
    ),
    (
        "action invert(a: cells, b: cells) if a.row < b.row and a.col < b.col { a | b | at(a.row, b.col) | at(b.row, a.col) cycles E, A }
         goal no A; input { read n; at(1, 1) | at(1, 2) | at(2, 1) | at(2, 2) becomes A }",
        30,
    ),
    (
        "action press(c: cells) { c | c + orthogonal cycles E, A }; goal no A; optimal
         input { read n; cells becomes A }",
        39,
    ),
    (
        "action build(c: E) { c becomes A }; goal not connected(row(1), row(n), E, orthogonal); optimal
         input { read n }",
        40,
    ),
    (
        "piece B { leap symmetric(1, 2) onto E | A }
         reaction split after capture of A { E & (to + orthogonal) becomes A }
         goal no A; input { read n; cells becomes A; at(1, 1) | at(1, 2) | at(2, 1) becomes B }",
        40,
    ),
    (
        "action jump along orthogonal { A A E -> E E A }; goal count(A) == 1
         input { read n; cells becomes A; at(2, 3) becomes E }",
        9,
    ),
    (
        "action x(c: cells) { repeat { }; cells cycles E, A; c becomes B }; goal count(B) == 9
         input { read n }",
        60,
    ),
    (
        "action jump along orthogonal { A A E -> E E A }; goal count(A) == 1
         input { read n; for c in cells { if (c.row + c.col) % 3 > 0 { c becomes A } } }",
        100,
    ),
    (
        "action step along orthogonal once { A E -> E A }; goal count(A & G) == 3 and no A & (A + around)
         input { read n; row(1) becomes A; at(n, 1) | at(n, 2) | at(n, 3) becomes G }",
        8,
    ),
];

fn heavy() -> impl Iterator<Item = (Puzzle, &'static str)> {
    let one = |(rules, side): (_, usize)| {
        (puzzle(&format!("{TILES}\n{rules}"), &side.to_string()), rules)
    };
    HEAVY.into_iter().map(one)
}

fn within(steps: u64) -> Options {
    Options { step_limit: Some(steps), time_limit: None, threads: 1, ..Options::default() }
}

fn compiling_steps(puzzle: &Puzzle, options: &Options) -> u64 {
    let task = Task::new(puzzle, options);
    let _ = task.planning();
    task.steps()
}

/// The reason for no verdict, and the steps that were spent.
fn attempt(solver: &str, puzzle: &Puzzle, options: &Options) -> (Option<String>, u64) {
    let task = Task::new(puzzle, options);
    let solution = Portfolio::default().only(solver).unwrap().solve_task(&task).unwrap();
    let why = if let Verdict::Undecided(why) = solution.verdict { Some(why) } else { None };
    (why, task.meter.steps())
}

fn every_solver_stops_soon_after_its_steps_are_spent() {
    const STEPS: u64 = 1_000_000;
    for solver in Portfolio::default().names() {
        let mut stops = 0;
        for (puzzle, rules) in heavy() {
            let options = within(STEPS);
            let compiling = compiling_steps(&puzzle, &options);
            let (why, steps) = attempt(solver, &puzzle, &options);
            assert!(steps < 2 * STEPS, "{solver} took {steps} steps on {rules}");
            let is_stopped = why.as_ref().is_some_and(|why| why.starts_with("out of time"));
            assert_eq!(is_stopped, steps > STEPS, "{solver}: {why:?} on {rules}");
            stops += usize::from(is_stopped && compiling < STEPS);
        }
        assert!(stops > 0, "`{solver}` charges too little, or needs a heavy puzzle of its own");
    }
}

/// `peak` gives the most bytes that some work takes at once.
pub fn every_solver_keeps_within_its_memory(peak: fn(&mut dyn FnMut()) -> u64) {
    const BYTES: usize = 2 << 20;
    for solver in Portfolio::default().names() {
        for (puzzle, rules) in heavy() {
            let options = Options { memory_limit: BYTES, ..within(6_000_000) };
            let taken = peak(&mut || drop(attempt(solver, &puzzle, &options)));
            // The allocator also counts room that a list has reserved and not touched.
            let most = 3 * BYTES + 200 * puzzle.geometry().area();
            assert!(taken < most as u64, "{solver} took {taken} bytes on {rules}");
        }
    }
}

fn a_solver_that_is_stopped_anywhere_claims_nothing_false() {
    let mut stopped = 0;
    for (puzzle, text) in puzzles(TINY).take(200) {
        let Some(truth) = Truth::of(&puzzle) else { continue };
        for solver in Portfolio::default().names() {
            let compiling = compiling_steps(&puzzle, &within(u64::MAX));
            let all = attempt(solver, &puzzle, &within(100_000)).1;
            for steps in [compiling / 2, (3 * compiling + all) / 4, (compiling + 3 * all) / 4] {
                let only = Portfolio::default().only(solver).unwrap();
                let verdict = only.solve(&puzzle, &within(steps)).unwrap().verdict;
                assert!(agrees(&verdict, &truth, &mut Decided::default()), "{solver}: {text}");
                stopped += usize::from(
                    matches!(verdict, Verdict::Undecided(why) if why.contains("out of time")),
                );
            }
        }
    }
    assert!(stopped > 500, "only {stopped} were stopped");
}

fn a_rival_that_runs_out_of_memory_leaves_the_room_to_the_rest() {
    let rules = r#"
        board 4 by 5; tile E "." blank; tile W "a"; tile R "b".."h" rigid; mark G4; mark G2; mark G3
        piece R { leap orthogonal costs from.value }
        goal all G4 on R(4)
        goal all c in G2: c is R and c.value == 2
        goal all c in G3: c is R and c.value == 3
        input {
          grid
          at(1, 1) | at(1, 2) becomes G4; at(3, 2) | at(3, 3) becomes G2; at(1, 5) | at(2, 1) becomes G3
        }"#;
    let puzzle = puzzle(rules, "...bb .eecc ff.dd ...a.");
    let options = Options { memory_limit: 4 << 20, ..within(u64::MAX) };
    let verdict = Portfolio::default().solve(&puzzle, &options).unwrap().verdict;
    assert!(matches!(verdict, Verdict::Impossible(_)), "{verdict:?}");
}

fn cancelling_is_told_from_running_out_of_time() {
    let options = within(u64::MAX);
    options.cancel.store(true, std::sync::atomic::Ordering::Relaxed);
    for (puzzle, rules) in heavy() {
        let verdict = Portfolio::default().solve(&puzzle, &options).unwrap().verdict;
        assert!(
            matches!(&verdict, Verdict::Undecided(why) if why.starts_with("interrupted")),
            "{verdict:?} on {rules}"
        );
    }
}

unit_tests![
    every_solver_stops_soon_after_its_steps_are_spent,
    a_solver_that_is_stopped_anywhere_claims_nothing_false,
    a_rival_that_runs_out_of_memory_leaves_the_room_to_the_rest,
    cancelling_is_told_from_running_out_of_time,
];
