//! The machine of an arena makes the engine's moves, in games and in puzzles for one player.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::arena::{Arena, Halt, Key, Ply, Referee, machine};
use crate::engine::{Move, Puzzle};
use crate::ir::Ir;
use crate::meter::Meter;
use crate::unit_tests::cases;

use super::generator::{TINY, WORD_BOUNDARIES};
use super::{edges, games::games, puzzle, puzzles};

/// A position with more offers than this takes too long to compare.
const MOST_OFFERS: usize = 300;
const WALK: usize = 8;

fn machines_make_the_engines_moves() {
    let drawn = (0..).map(edges::case).map(|(spec, board)| (puzzle(&spec, &board), spec));
    let all = puzzles(TINY)
        .take(cases())
        .chain(puzzles(WORD_BOUNDARIES).take(cases() / 4))
        .chain(drawn.take(cases() / 4))
        .chain(games().take(cases()));
    let compared = all.filter(|(puzzle, text)| compare(puzzle, text).is_ok()).count();
    println!("{compared} walks");
    assert!(compared > cases() * 3 / 2, "{compared}");
}

/// Each legal move, with its number and the key of the position after it.
fn moves(arena: &mut dyn Arena) -> Result<BTreeMap<Move, (Ply, Key)>, Halt> {
    let (mut offers, mut moves) = (Vec::new(), BTreeMap::new());
    arena.offers(&mut offers);
    (offers.len() <= MOST_OFFERS).then_some(()).ok_or(Halt::Fault)?;
    for offer in offers {
        if arena.make(offer) {
            assert!(moves.insert(arena.chosen(offer).clone(), (offer, arena.key())).is_none());
            arena.undo();
        }
    }
    arena.check().map(|()| moves)
}

/// Plays at random in both. Two positions must have one key in the machine just if they have in the engine.
fn compare(puzzle: &Puzzle, text: &str) -> Result<(), Halt> {
    let (meter, mut random) = (Meter::default(), fastrand::Rng::with_seed(1));
    let (ir, mut referee) = (Ir::new(puzzle, &meter), Referee::new(puzzle, &meter));
    let mut machine = machine(puzzle, &ir, &meter).ok_or(Halt::Fault)?;
    let (mut forth, mut back) = (FxHashMap::default(), FxHashMap::default());
    for _ in 0..WALK {
        let (own, true_moves) = (moves(&mut *machine)?, moves(&mut referee)?);
        assert!(own.keys().eq(true_moves.keys()), "{own:?} {true_moves:?}: {text}");
        for (&(_, key), &(_, true_key)) in own.values().zip(true_moves.values()) {
            assert_eq!(
                (*forth.entry(key).or_insert(true_key), *back.entry(true_key).or_insert(key)),
                (true_key, key),
                "{text}"
            );
        }
        let view = |it: &mut dyn Arena| {
            (
                it.turn(),
                it.has_move(),
                it.outcome(),
                it.outcome_if(false).is_none().then(|| it.outcome_if_stuck()),
            )
        };
        assert_eq!(view(&mut *machine), view(&mut referee), "{text}");
        let Some(chosen) = random.choice(own.keys()) else { break };
        assert!(machine.make(own[chosen].0) && referee.make(true_moves[chosen].0));
    }
    Ok(())
}

unit_tests![machines_make_the_engines_moves];
