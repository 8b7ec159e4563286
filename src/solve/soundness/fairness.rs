//! What a puzzle costs, in steps, depends little on the other solvers or on the wording of its rules.

use fastrand::Rng;
use itertools::Itertools;

use crate::engine::{Puzzle, Verdict};
use crate::solve::{Options, Portfolio, Task};

use super::generator::{MID_SIZE, TINY};
use super::{cases, puzzle, puzzles};

/// A solver that needs more steps than this has no answer.
const MOST_STEPS: u64 = 20_000_000;
/// A few milliseconds, within which every solver has had a look at the rules.
const SETTING_UP: u64 = 1_000_000;

/// The steps to a verdict, unless there is none within so many.
fn cost(portfolio: &Portfolio, puzzle: &Puzzle, optimal: bool, most: u64) -> Option<u64> {
    let options = Options {
        optimal,
        any_plan: !optimal,
        step_limit: Some(most),
        time_limit: None,
        threads: 1,
        ..Options::default()
    };
    let task = Task::new(puzzle, &options);
    let verdict = portfolio.solve_task(&task).ok()?.verdict;
    (!matches!(verdict, Verdict::Undecided(_))).then(|| task.steps())
}

fn the_portfolio_costs_a_small_multiple_of_its_best_solver() {
    let (all, mut totals) = (Portfolio::default(), [0, 0]);
    let seeded = puzzles(TINY).take(cases() / 10).chain(puzzles(MID_SIZE).take(cases() / 5));
    for (turn, (puzzle, text)) in seeded.enumerate() {
        let optimal = turn % 2 == 0;
        let best = all.names().fold(MOST_STEPS / 10, |best, name| {
            let alone = Portfolio::default().only(name).unwrap();
            cost(&alone, &puzzle, optimal, best).map_or(best, |steps| steps.min(best))
        });
        if best < MOST_STEPS / 10 {
            let most = 16 * best + SETTING_UP;
            let steps = cost(&all, &puzzle, optimal, most);
            let steps =
                steps.unwrap_or_else(|| panic!("one solver takes only {best} steps: {text}"));
            totals = [totals[0] + best, totals[1] + steps];
        }
    }
    println!("the best solvers and the portfolio took {totals:?} steps");
    assert!(totals[0] > 0 && totals[1] <= 3 * totals[0], "{totals:?}");
}

/// The glyphs to deal, and rules in which the wordings that `/` divides mean the same.
const REWORDINGS: [(&str, &str); 7] = [
    ("...a#", "action flip along orthogonal { E E -> A A; A A -> E E }
      goal [no A/count(A) == 0/count(A) < 1/all c in cells: c is not A/not (any c in A: c is A)]"),
    ("......a#", "action step along orthogonal { A E -> E A }
      goal [all A on row(1) | row(2)/all c in A: c.row <= 2/no A & ~(row(1) | row(2))/count(A & (row(1) | row(2))) == count(A)]"),
    (".....#", "action build(c: E) { c becomes A }; limit 3
      goal [not connected(at(1, 1), at(rows, cols), E, orthogonal)/no reach(at(1, 1), E | at(rows, cols), orthogonal) & at(rows, cols)]"),
    (".a", "action press(c: cells) { [c | c + orthogonal cycles E, A/c cycles E, A; c + orthogonal cycles E, A/for x in c | c + orthogonal { if x is E { x becomes A } else { x becomes E } }] }
      goal no A"),
    ("......#", "[piece B { slide orthogonal }/action go(a: B, d: orthogonal, b: ray(a, d) & E) if all between(a, b) on E { swap a, b }]
      goal at(rows, cols) is B; input { grid; at(1, 1) becomes B }"),
    ("...#", "action put(c: E) { c becomes A }
      goal count(A) == 6; goal [no A & (A + around)/all c in A: no A & (c + around)/all c in A: count(A & (c + around)) == 0]"),
    ("..a", "action fill(c: E) { [region(c, orthogonal)/reach(c, E, orthogonal)] becomes A }; goal [no E/count(A) == rows * cols]"),
];

/// Every way to choose among the wordings in square brackets.
fn wordings(rules: &str) -> Vec<String> {
    let parts = rules.split(['[', ']']).map(|part| part.split('/'));
    parts.multi_cartesian_product().map(|parts| parts.concat()).collect()
}

fn rewordings_cost_about_the_same() {
    const TILES: &str = r##"tile E "." blank; tile A "a"; tile B "b"; tile W "#""##;
    for seed in 0..cases() / 50 {
        let (rng, (glyphs, rules)) =
            (&mut Rng::with_seed(seed as u64), REWORDINGS[seed % REWORDINGS.len()]);
        let side = rng.usize(5..=8);
        let mut row = |_| {
            String::from_iter(
                (0..side).map(|_| char::from(*rng.choice(glyphs.as_bytes()).unwrap())),
            )
        };
        let board = (0..side).map(&mut row).join("\n");
        let cost = |rules: &String| {
            let puzzle = puzzle(&format!("{TILES}\n{rules}"), &board);
            cost(&Portfolio::default(), &puzzle, false, MOST_STEPS).unwrap_or(MOST_STEPS)
        };
        let costs = wordings(rules).iter().map(cost).collect_vec();
        let (least, most) = costs.iter().minmax().into_option().unwrap();
        assert!(*most <= 2 * least + SETTING_UP / 4, "{costs:?}: {rules}\n{board}");
    }
}

unit_tests![
    the_portfolio_costs_a_small_multiple_of_its_best_solver,
    rewordings_cost_about_the_same
];
