//! Seeded specs, on which stencils and programs are held to the engine, and each solver to brute
//! force. `QIMEN_CASES` sets how many there are.

pub mod arenas;
mod brute_force;
pub mod edges;
pub mod fairness;
pub mod filling;
pub mod games;
mod generator;
pub mod limits;
pub mod programs;
pub mod ranking;
mod themes;
pub mod walkers;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use crate::analysis::{Layout, Matcher, PlanningTask, Requirement, Symbol, Traces};
use crate::diagnostic::Source;
use crate::engine::{Game, Move, Puzzle, Verdict};
use crate::format;
use crate::meter::Meter;
use crate::model::{Model, View};
use crate::unit_tests::cases;

use super::{Options, Portfolio, Solutions, Task, farthest};
use brute_force::Truth;
use generator::{MID_SIZE, Sizes, TINY};

/// Each seed's puzzle, with its text for a failure's message.
fn puzzles(sizes: Sizes) -> impl Iterator<Item = (Puzzle, String)> {
    (0..).map(move |seed| {
        let (spec, board) = generator::case(seed, sizes);
        let text = format!("seed {seed}\n{spec}\n{board}");
        (puzzle(&spec, &board), text)
    })
}

fn puzzle(spec: &str, board: &str) -> Puzzle {
    let model = Model::load(&Source::new("spec", spec), &[])
        .unwrap_or_else(|error| panic!("{error}: {spec}"));
    let input = format::read(&Arc::new(model), &Source::new("board", board))
        .unwrap_or_else(|error| panic!("{error}: {spec}\n{board}"));
    input.puzzles.into_iter().next().unwrap()
}

/// How many cases a solver found cheapest, solved otherwise, and found impossible.
type Decided = [usize; 3];

fn every_solver_agrees_with_brute_force() {
    let mut decided = BTreeMap::<String, Decided>::new();
    let mut compared = 0;
    for (puzzle, text) in puzzles(TINY).take(cases()).chain(puzzles(MID_SIZE).take(cases() / 8)) {
        let Some(truth) = Truth::of(&puzzle) else { continue };
        compared += 1;
        let options = options(compared);
        for name in Portfolio::default().names() {
            let solver = Portfolio::default().only(name).unwrap();
            let task = Task::new(&puzzle, &options);
            let verdict = solver.solve_task(&task).unwrap().verdict;
            if let Verdict::Undecided(why) = &verdict {
                // The stencils of a few specs alone fill the little memory that they get here.
                let is_excused = options.patience == 0 || why.starts_with("out of memory before");
                assert!(name != "search" || is_excused, "{why}: {text}");
            }
            let stage = task.stage.lock().unwrap().map(|stage| format!("{name}: {stage}"));
            let tally = decided.entry(stage.unwrap_or(name.into())).or_default();
            assert!(agrees(&verdict, &truth, tally), "{name}: {verdict:?}: {text}");
        }
        if compared % 4 == 0 {
            assert_listed(&puzzle, &truth, &text);
        }
        assert_eq!(counts(&puzzle), Some(truth.counts), "{text}");
    }
    println!("{compared} cases; cheapest, solved and impossible by solver and stage:");
    decided.iter().for_each(|(solver, tally)| println!("{solver:32} {tally:?}"));
    let is_busy = |name: &str| {
        let tallies = decided.iter().filter(|(solver, _)| solver.contains(name));
        tallies.flat_map(|(_, tally)| tally).sum::<usize>() > compared / 500
    };
    let portfolio = Portfolio::default();
    let stages = ["descent", "first A*", "informed A*", "race", "IDA*"];
    assert!(
        portfolio.names().filter(|&it| it != super::game::NAME).chain(stages).all(is_busy),
        "{decided:?}"
    );
}

/// Every plan in the list is a cheapest one, and none is there twice.
fn assert_listed(puzzle: &Puzzle, truth: &Truth, text: &str) {
    let Solutions { plans, proof, .. } = super::solutions(puzzle, &Options::default(), 5).unwrap();
    assert_eq!(proof.is_some(), truth.cheapest.is_none(), "{text}");
    assert_eq!(plans.is_empty(), truth.cheapest.is_none(), "{text}");
    assert!(plans.iter().all(|plan| Some(plan.cost()) == truth.cheapest), "{text}");
    assert!(plans.iter().map(|plan| plan.moves()).all_unique(), "{text}");
}

fn where_the_answer_is_a_board_every_winning_board_is_listed() {
    const MOST: usize = 20;
    let (mut listed, mut refuted) = (0, 0);
    for seed in 0..cases() as u64 / 3 {
        let (spec, board) = generator::case(seed, TINY);
        let puzzle = puzzle(&format!("{spec}\noutput {{ solved \"{{board}}\" }}"), &board);
        let Some(Truth { boards, .. }) = Truth::of(&puzzle) else { continue };
        let found = super::solutions(&puzzle, &Options::default(), MOST).unwrap();
        let ends = found.plans.iter().map(|plan| Game::after(&puzzle, plan.moves()).unwrap().0);
        let ends: BTreeSet<_> =
            ends.map(|game| format::board_text(&puzzle, &game.position, View::Whole)).collect();
        assert!(ends.is_subset(&boards), "seed {seed}\n{spec}\n{board}");
        assert_eq!(
            (ends.len(), found.plans.len(), found.has_more, found.proof.is_some()),
            (boards.len().min(MOST), ends.len(), boards.len() > MOST, boards.is_empty()),
            "seed {seed}\n{spec}\n{board}"
        );
        *(if boards.is_empty() { &mut refuted } else { &mut listed }) += 1;
    }
    assert!(listed.min(refuted) > cases() / 30, "{listed} {refuted}");
}

/// Each mode of search in turn.
fn options(turn: usize) -> Options {
    let patience = [0, 1, 1000][turn / 2 % 3];
    Options {
        optimal: turn.is_multiple_of(2),
        patience,
        // With no patience IDA* is used at once, and it never finds out that there is no plan.
        time_limit: (patience == 0).then(|| Duration::from_millis(50)),
        memory_limit: 1 << 22,
        threads: 1,
        ..Options::default()
    }
}

fn agrees(verdict: &Verdict, Truth { cheapest, .. }: &Truth, tally: &mut Decided) -> bool {
    let (column, is_right) = match verdict {
        Verdict::Solved(plan) if plan.is_optimal() => (0, *cheapest == Some(plan.cost())),
        Verdict::Solved(plan) => (1, cheapest.is_some_and(|least| least <= plan.cost())),
        Verdict::Impossible(_) => (2, cheapest.is_none()),
        Verdict::Undecided(_) => return true,
    };
    tally[column] += 1;
    is_right
}

fn counts(puzzle: &Puzzle) -> Option<Vec<usize>> {
    let mut counts = Vec::new();
    let report = |count| {
        counts.push(count);
        true
    };
    super::count(puzzle, &Options::default(), report).ok().map(|()| counts)
}

/// The symbols on a board, and the `var`s.
type Position = (Vec<Symbol>, Vec<i64>);

/// A move, its cost, and where it leads.
type Outcome = (Move, u64, Position);

fn stencils_make_the_engines_moves() {
    let mut compared = 0;
    for (puzzle, text) in puzzles(TINY).take(cases()) {
        let has_once = puzzle.model.actions.iter().any(|action| action.once.is_some());
        let ir = crate::ir::Ir::new(&puzzle, &Meter::default()).into();
        let planning =
            PlanningTask::new(&puzzle, &ir, Default::default(), None, &Meter::default()).ok();
        let Some(planning) =
            planning.filter(|it| !has_once && it.gaps.is_empty() && it.safe.is_countable())
        else {
            continue;
        };
        let matcher = Matcher::new(&planning).unwrap();
        let (mut game, mut random) = (Game::new(&puzzle), fastrand::Rng::with_seed(1));
        compared += 1;
        for _ in 0..12 {
            let now = position(&planning, &game);
            let by_engine = engine_moves(&planning, &mut game);
            let by_stencils = stencil_moves(&planning, &matcher, &now);
            // Of two moves that do the same, only one is compiled.
            let is_covered = |(_, cost, after): &Outcome| {
                by_stencils.iter().any(|other| (&other.1, &other.2) == (cost, after))
            };
            let is_same = by_stencils.is_subset(&by_engine) && by_engine.iter().all(is_covered);
            assert!(is_same, "{now:?}: {text}");
            let Ok(is_won) = game.is_won() else {
                assert!(!planning.goal.is_countable(), "a goal that can fail is compiled: {text}");
                break;
            };
            let seems_won = holds(&planning.goal, &now.0);
            assert!(
                is_won == seems_won || seems_won && !planning.goal.is_countable(),
                "{now:?}: {text}"
            );
            let Some((chosen, ..)) = random.choice(&by_engine) else { break };
            game.play(chosen).unwrap();
        }
    }
    assert!(compared > 500, "only {compared} puzzles compiled");
}

/// The moves that change something.
fn engine_moves(planning: &PlanningTask, game: &mut Game) -> BTreeSet<Outcome> {
    let (now, mut moves) = (position(planning, game), BTreeSet::new());
    game.each_move(|after, chosen, cost| moves.extend([(chosen, cost, position(planning, after))]))
        .unwrap();
    moves.retain(|(.., after)| *after != now);
    moves
}

fn stencil_moves(planning: &PlanningTask, matcher: &Matcher, now: &Position) -> BTreeSet<Outcome> {
    let (layout, mut operators) = (Layout::new(&now.0, &now.1, matcher.listed), Vec::new());
    matcher.find(&layout, &mut operators).unwrap();
    let moves = operators.into_iter().map(|operator| {
        let (mut after, mut edits) = (now.clone(), Vec::new());
        planning.edits(operator, &now.0, &mut edits);
        edits.iter().for_each(|edit| after.0[edit.index as usize] = edit.new);
        planning.stencil(operator).update(&mut after.1);
        (planning.to_move(operator), planning.stencil(operator).cost, after)
    });
    moves.filter(|(.., after)| after != now && holds(&planning.safe, &after.0)).collect()
}

fn position(planning: &PlanningTask, game: &Game) -> Position {
    let symbol = |index| planning.alphabet.symbol(game.board().content(index)).unwrap();
    ((0..planning.start.len()).map(symbol).collect(), game.position.vars.clone())
}

fn holds(condition: &Requirement, board: &[Symbol]) -> bool {
    condition.forbidden.size(board) == 0
        && condition.constraints.iter().all(|it| it.gap(it.sum(board)) == 0)
}

/// The second board has the cells of the first in reverse, so that its symbols come in another order.
fn the_farthest_position_is_as_far_with_kept_stencils_as_with_fresh_ones() {
    let mut compared = 0;
    for seed in 0..cases() as u64 / 3 {
        let (spec, board) = generator::case(seed, TINY);
        let (first, mut traces) = (puzzle(&spec, &board), Traces::default());
        let is_row = |line: &str| line.chars().count() == first.geometry().cols as usize;
        let turn =
            |line: &str| if is_row(line) { line.chars().rev().collect() } else { line.to_owned() };
        let mirrored = Source::new("board", board.lines().map(turn).join("\n"));
        let others = format::read(&first.model, &mirrored).map(|it| it.puzzles).unwrap_or_default();
        for puzzle in [first].iter().chain(&others) {
            let options = Options { threads: 1, step_limit: Some(5_000_000), ..Options::default() };
            let [kept, fresh] = [&mut traces, &mut Traces::default()].map(|traces| {
                let found = farthest(&Task::new(puzzle, &options), traces, 0..=u64::MAX);
                found.ok().map(|found| found.map(|it| it.distance))
            });
            if let (Some(kept), Some(fresh)) = (kept, fresh) {
                assert_eq!(kept, fresh, "{spec}\n{board}");
                compared += usize::from(kept > Some(0));
            }
        }
    }
    assert!(compared > cases() / 30, "{compared}");
}

unit_tests![
    every_solver_agrees_with_brute_force,
    where_the_answer_is_a_board_every_winning_board_is_listed,
    stencils_make_the_engines_moves,
    the_farthest_position_is_as_far_with_kept_stencils_as_with_fresh_ones,
];
