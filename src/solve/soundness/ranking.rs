//! Objectives, ties and lists of solutions, against every plan of a few moves.

use fastrand::Rng;
use itertools::Itertools;

use crate::diagnostic::{Code, Result, Source};
use crate::engine::{Game, Puzzle, Record, Score, Verdict};
use crate::model::Model;
use crate::solve::{Options, Portfolio, Task, solutions};

use super::brute_force::Truth;
use super::generator::{self, TINY, expand, pick};
use super::themes::{GATHERING, OBJECTIVES};
use super::{cases, puzzle};

/// Plans are listed a length at a time, until they are so many or so long.
const MAX_PLANS: usize = 1500;
const MAX_LENGTH: u64 = 8;
/// IDA* keeps no positions, so it never finds out that there is no plan. This ends it.
const MAX_STEPS: u64 = 200_000_000;

/// The scores of the plans that win in at most `length` moves, best first.
struct Census {
    scores: Vec<Score>,
    length: u64,
    /// Whether there is no longer plan.
    is_whole: bool,
}

#[derive(Debug, Default)]
struct RankingCounts {
    exact: usize,
    with_ties: usize,
    bounded: usize,
    impossible: usize,
    unbounded: usize,
    listed: usize,
}

fn best_plans_are_those_of_brute_force() {
    let mut tally = RankingCounts::default();
    for seed in 0..cases() as u64 {
        let (spec, board) = ranked_case(seed);
        let (puzzle, text) = (puzzle(&spec, &board), format!("seed {seed}\n{spec}\n{board}"));
        let mut options =
            Options { optimal: seed % 5 == 0, memory_limit: 1 << 19, ..super::options(2) };
        (options.patience, options.time_limit) = ([0, 1, 1000][seed as usize % 3], None);
        options.step_limit = Some(MAX_STEPS);
        if let Some((truth, Ok(all_positions))) =
            Truth::of(&puzzle).zip(Some(all_positions(&puzzle, options.optimal)))
        {
            compare(&puzzle, &options, (&truth, &all_positions), &text, &mut tally);
        }
    }
    println!("{tally:?}");
    let RankingCounts { exact, with_ties, bounded, impossible, unbounded, listed } = tally;
    assert!(
        [exact, with_ties, bounded, impossible, unbounded, listed]
            .iter()
            .all(|&it| it > cases() / 100),
        "{tally:?}"
    );
}

fn compare(
    puzzle: &Puzzle,
    options: &Options,
    (truth, all_positions): (&Truth, &Census),
    text: &str,
    tally: &mut RankingCounts,
) {
    let task = Task::new(puzzle, options);
    match Portfolio::default().solve_task(&task).map(|solution| solution.verdict) {
        Ok(Verdict::Solved(plan)) => {
            let (mut game, record) = Game::after(puzzle, plan.moves()).unwrap();
            let score = game.score(&record, options.optimal).unwrap();
            assert!(
                plan.is_optimal() && all_positions.scores.iter().all(|other| score <= *other),
                "{score:?}: {text}"
            );
            assert!(
                record.length > all_positions.length || score == all_positions.scores[0],
                "{score:?}: {text}"
            );
            *(if all_positions.is_whole { &mut tally.exact } else { &mut tally.bounded }) += 1;
            tally.with_ties += usize::from(!score.ties.is_empty());
            if all_positions.is_whole && puzzle.model.ranking.is_elaborate() {
                let best = all_positions.scores.iter().filter(|it| **it == score).count();
                // Listing needs stencils, for which a solver that does without them may have had no room.
                let roomy = Options { memory_limit: 1 << 24, ..options.clone() };
                let listed = solutions(puzzle, &roomy, 5).unwrap();
                assert_eq!(
                    (listed.plans.len(), listed.has_more),
                    (best.min(5), best > 5),
                    "{text}"
                );
                tally.listed += 1;
            }
        }
        Ok(Verdict::Impossible(_)) => {
            assert!(truth.cheapest.is_none(), "{text}");
            tally.impossible += 1;
        }
        Ok(Verdict::Undecided(_))
            if *task.stage.lock().unwrap() == Some("IDA*") && truth.cheapest.is_none() => {}
        // Only an objective that is no weighted sum can make the positions endless.
        Ok(Verdict::Undecided(why)) => assert!(why.contains("out of memory"), "{why}: {text}"),
        Err(error) => {
            assert!(
                error.kind() == Code::Unbounded
                    && !all_positions.is_whole
                    && truth.cheapest.is_some(),
                "{error}: {text}"
            );
            assert!(puzzle.limit.is_none() && improves_with_room(puzzle, options), "{text}");
            tally.unbounded += 1;
        }
    }
}

/// Whether a larger limit allows a better plan, or the search for one runs out of room.
fn improves_with_room(puzzle: &Puzzle, options: &Options) -> bool {
    let best = |limit| {
        let mut limited = puzzle.clone();
        limited.limit = Some(limit);
        let Verdict::Solved(plan) = Portfolio::default().solve(&limited, options).unwrap().verdict
        else {
            return None;
        };
        let (mut game, record) = Game::after(puzzle, plan.moves()).unwrap();
        game.score(&record, options.optimal).ok()
    };
    best(20).zip(best(60)).is_none_or(|(sooner, later)| later < sooner)
}

fn all_positions(puzzle: &Puzzle, optimal: bool) -> Result<Census> {
    let mut layer = vec![(Game::new(puzzle), Record::default())];
    let mut all_positions = Census { scores: Vec::new(), length: 0, is_whole: false };
    loop {
        let mut next = Vec::new();
        for (mut game, record) in layer {
            if game.is_won()? {
                all_positions.scores.push(game.score(&record, optimal)?);
            }
            let goes_on = puzzle.allows(record.length + 1) && next.len() <= MAX_PLANS;
            for chosen in if goes_on { game.moves()? } else { Vec::new() } {
                let (mut game, mut record) = (game.clone(), record.clone());
                game.make_on(&chosen, &mut record).unwrap();
                next.push((game, record));
            }
        }
        all_positions.is_whole = next.is_empty();
        if all_positions.is_whole || next.len() > MAX_PLANS || all_positions.length == MAX_LENGTH {
            all_positions.scores.sort();
            return Ok(all_positions);
        }
        (layer, all_positions.length) = (next, all_positions.length + 1);
    }
}

/// A spec of the other tests, with objectives, ties or both. Half have no goal.
fn ranked_case(seed: u64) -> (String, String) {
    let ((spec, board), random) = (generator::case(seed, TINY), &mut Rng::with_seed(seed));
    let count = pick(random, &[0, 1, 1, 2, 2, 3]);
    let objectives =
        std::iter::repeat_with(|| pick(random, &OBJECTIVES)).take(count).unique().collect_vec();
    let has_goal = objectives.iter().all(|&line| line == "optimal") || random.bool();
    let mut lines =
        Vec::from_iter(spec.lines().filter(|line| has_goal || !line.starts_with("goal ")));
    lines.extend(objectives);
    lines.extend((!spec.contains("limit") && random.bool()).then_some("limit [2/3/4]"));
    lines.extend((random.u8(..4) == 0).then_some(GATHERING));
    let first = puzzle(&spec, &board).model.actions[0].name.text().to_owned();
    let spec = expand(random, &lines.join("\n")).replace("FIRST", &first);
    let mut ties = [
        "from.row, from.col",
        "-from.col",
        "dir.row, dir.col",
        "d.col",
        "count(A) - count(E & row(1))",
    ];
    random.shuffle(&mut ties[..4]);
    let mut tied = ties.iter().map(|numbers| format!("{spec}\nties by {numbers}"));
    let loads = |spec: &String| Model::load(&Source::new("spec", spec), &[]).is_ok();
    (
        (count == 0 || random.bool()).then(|| tied.find(loads)).flatten().unwrap_or(spec.clone()),
        board,
    )
}

unit_tests![best_plans_are_those_of_brute_force,];
