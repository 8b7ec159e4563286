//! Seeded tiny specs, on which the compiled form is held to the engine, and each solver to brute
//! force. `QIMEN_CASES` sets how many there are.

mod brute_force;
mod generator;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use crate::analysis::{Compiled, Condition, Layout, Matcher, Symbol};
use crate::diagnostic::Source;
use crate::engine::{Game, Puzzle, Verdict};
use crate::format;
use crate::model::Model;

use super::{Options, Portfolio};
use brute_force::Truth;

/// Each seed's puzzle, with its text for a failure's message.
fn puzzles() -> impl Iterator<Item = (Puzzle, String)> {
    let cases = std::env::var("QIMEN_CASES").map_or(1500, |cases| cases.parse().unwrap());
    (0..cases).map(|seed| {
        let (spec, board) = generator::case(seed);
        let text = format!("seed {seed}\n{spec}\n{board}");
        let model = Model::load(&Source::new("spec", spec), &[])
            .unwrap_or_else(|error| panic!("{error}: {text}"));
        let input = format::read(&Arc::new(model), &Source::new("board", board))
            .unwrap_or_else(|error| panic!("{error}: {text}"));
        (input.puzzles.into_iter().next().unwrap(), text)
    })
}

#[test]
fn every_solver_agrees_with_brute_force() {
    let mut decided = BTreeMap::<String, [usize; 3]>::new();
    let mut compared = 0;
    for (puzzle, text) in puzzles() {
        let Some(truth) = Truth::of(&puzzle) else { continue };
        compared += 1;
        let optimal = compared % 2 == 0;
        let patience = [0, 1, 1000][compared / 2 % 3];
        // With no patience IDA* is used at once, and it never finds out that there is no plan.
        let time_limit = (patience == 0).then(|| Duration::from_millis(50));
        let options = Options {
            optimal,
            patience,
            time_limit,
            memory_limit: 1 << 22,
            threads: 1,
            ..Options::default()
        };
        for name in Portfolio::default().names() {
            let verdict =
                Portfolio::default().only(name).unwrap().solve(&puzzle, &options).unwrap().verdict;
            let tally = decided.entry(name.into()).or_default();
            match &verdict {
                Verdict::Solved(plan) if plan.is_optimal() => {
                    assert_eq!(Some(plan.cost()), truth.cheapest, "{name}: {text}");
                    tally[0] += 1;
                }
                Verdict::Solved(plan) => {
                    assert!(
                        truth.cheapest.is_some_and(|cheapest| cheapest <= plan.cost()),
                        "{name}: {text}"
                    );
                    tally[1] += 1;
                }
                Verdict::Impossible(proof) => {
                    assert_eq!(truth.cheapest, None, "{name} ({proof}): {text}");
                    tally[2] += 1;
                }
                Verdict::Undecided(why) => {
                    assert!(name != "search" || patience == 0, "{why}: {text}")
                }
            }
        }
        let mut counts = Vec::new();
        let counted = super::count(&puzzle, &Options::default(), |count| {
            counts.push(count);
            true
        });
        assert!(
            counted.is_ok() && counts == truth.counts,
            "counted {counts:?}, not {:?}: {text}",
            truth.counts
        );
    }
    println!("{compared} cases; cheapest, solved and impossible by solver: {decided:?}");
    assert!(
        decided.values().all(|tally| tally.iter().sum::<usize>() > compared / 200),
        "{decided:?}"
    );
}

#[test]
fn stencils_make_the_engines_moves() {
    let mut compared = 0;
    for (puzzle, text) in puzzles()
        .filter(|(puzzle, _)| puzzle.model.actions.iter().all(|action| action.once.is_none()))
    {
        let Some(compiled) =
            Compiled::new(&puzzle).ok().filter(|compiled| compiled.safe.is_countable())
        else {
            continue;
        };
        let matcher = Matcher::new(&compiled);
        let mut game = Game::new(&puzzle);
        let mut random = fastrand::Rng::with_seed(1);
        compared += 1;
        for _ in 0..12 {
            let board = symbols(&compiled, &game);
            let mut by_engine = BTreeSet::new();
            game.each_move(|after, chosen, cost| {
                by_engine.extend([(chosen, cost, symbols(&compiled, after))])
            })
            .unwrap();
            by_engine.retain(|(_, _, after)| *after != board);
            let layout = Layout::new(&board, matcher.listed);
            let mut placements = Vec::new();
            matcher.find(&layout, &mut placements);
            let by_stencils = placements.into_iter().map(|placement| {
                let (mut after, mut edits) = (layout.clone(), Vec::new());
                compiled.edits(placement, &board, &mut edits);
                after.apply(&edits);
                (
                    compiled.to_move(placement),
                    compiled.stencil(placement).cost,
                    after.symbols().to_vec(),
                )
            });
            let by_stencils: BTreeSet<_> = by_stencils
                .filter(|(.., after)| *after != board && holds(&compiled.safe, after))
                .collect();
            // Of two moves that do the same, only one is compiled.
            let is_covered = |(_, cost, after): &(_, u64, Vec<Symbol>)| {
                by_stencils.iter().any(|other| (&other.1, &other.2) == (cost, after))
            };
            assert!(
                by_stencils.is_subset(&by_engine) && by_engine.iter().all(is_covered),
                "{board:?}: {text}"
            );
            let is_won = game.is_won().unwrap();
            let seems_won = holds(&compiled.goal, &board);
            assert!(
                is_won == seems_won || seems_won && !compiled.goal.is_countable(),
                "{board:?}: {text}"
            );
            let Some((chosen, ..)) = random.choice(&by_engine) else { break };
            game.play(chosen).unwrap();
        }
    }
    assert!(compared > 500, "only {compared} puzzles compiled");
}

fn symbols(compiled: &Compiled, game: &Game) -> Vec<Symbol> {
    (0..compiled.start.len())
        .map(|index| compiled.alphabet.symbol(game.board().content(index)).unwrap())
        .collect()
}

fn holds(condition: &Condition, board: &[Symbol]) -> bool {
    condition.forbidden.size(board) == 0
        && condition.tallies.iter().all(|tally| tally.gap(tally.sum(board)) == 0)
}
