//! Programs make the engine's moves, on boards on both sides of each word boundary.

use std::collections::BTreeSet;

use crate::diagnostic::Diagnostic;
use crate::engine::{Game, Move, Puzzle};
use crate::model::Marking;
use crate::program::{Code, Halt, KeyFormat, Machine, Program, Successors};
use crate::solve::{Options, Task};

use super::generator::{TINY, WORD_BOUNDARIES};
use super::{cases, puzzles};

/// A position with more candidates than this takes too long to compare.
const MAX_CANDIDATES: usize = 300;
const WALK: usize = 6;

/// The codes on a board, the `var`s, and the marks.
type Position = (Vec<Code>, Vec<i64>, Vec<Vec<Marking>>);

#[derive(Debug, Default)]
pub(super) struct Comparisons {
    positions: usize,
    errors: usize,
    /// The positions without an error that the program handed to the engine.
    faults: usize,
}

fn programs_make_the_engines_moves() {
    for (sizes, cases) in [(TINY, cases()), (WORD_BOUNDARIES, cases() / 2)] {
        let mut tally = Comparisons::default();
        puzzles(sizes).take(cases).for_each(|(puzzle, text)| compare(&puzzle, &text, &mut tally));
        println!("{tally:?}");
        assert!(tally.positions > cases && tally.errors > cases / 200, "{tally:?}");
        assert!(tally.faults < tally.positions / 100, "{tally:?}");
    }
}

pub(super) fn compare(puzzle: &Puzzle, text: &str, tally: &mut Comparisons) {
    let options = Options { time_limit: None, ..Options::default() };
    let program = Task::new(puzzle, &options).program().unwrap();
    let mut format = KeyFormat::new(&program);
    while let Err(halt) = walk(&program, &format, Game::new(puzzle), text, tally) {
        let Halt::Outgrown(part) = halt else { panic!("{halt:?}: {text}") };
        format = format.wider(&program, part);
    }
}

/// Plays at random, and compares all the moves of each position on the way.
fn walk(
    program: &Program,
    format: &KeyFormat,
    mut game: Game,
    text: &str,
    tally: &mut Comparisons,
) -> Result<(), Halt> {
    let (mut machine, mut random) = (program.machine(format.clone()), fastrand::Rng::with_seed(1));
    for _ in 0..WALK {
        if game.all_candidates().is_ok_and(|all| all.len() > MAX_CANDIDATES) {
            break;
        }
        let (now, faults) = (of_game(program, &game), machine.faults());
        assert_eq!(of_machine(&*machine, now.0.len()), now, "{text}");
        let is_won = message(machine.is_won())?;
        assert_eq!(is_won, message(game.is_won().map_err(Halt::from))?, "{now:?}: {text}");
        let mut successors = Successors::with_moves();
        let by_program = message(machine.expand(&mut successors))?;
        let by_engine = message(engine_moves(program, &mut game).map_err(Halt::from))?;
        // A program may get through what is too much work for the engine.
        if by_engine.as_ref().is_err_and(|why| why.contains("too many steps")) {
            break;
        }
        assert_eq!(by_program.as_ref().err(), by_engine.as_ref().err(), "{now:?}: {text}");
        let (Ok(by_engine), Ok(_)) = (by_engine, is_won) else {
            tally.errors += 1;
            break;
        };
        tally.positions += 1;
        tally.faults += usize::from(machine.faults() > faults);

        let keys = Vec::from_iter(successors.keys.chunks_exact(format.words));
        let moves = successors.moves.as_deref().unwrap_or_default();
        let mut reached = BTreeSet::new();
        for ((key, chosen), &cost) in keys.iter().zip(moves).zip(&successors.costs) {
            machine.load(key, None);
            let outcome = (chosen.clone(), cost, of_machine(&*machine, now.0.len()));
            assert!(by_engine.contains(&outcome), "{outcome:?} from {now:?}: {text}");
            reached.insert((cost, outcome.2));
        }
        // Of two moves that must do the same, a program may make only one.
        for (chosen, cost, after) in by_engine {
            let is_idle = after == now && game.puzzle.model.action(chosen.action).once.is_none();
            assert!(is_idle || reached.contains(&(cost, after)), "{chosen:?} in {now:?}: {text}");
        }
        let Some(place) = random.choice(0..moves.len()) else { break };
        game.play(&moves[place]).unwrap();
        machine.load(keys[place], None);
    }
    Ok(())
}

/// Sets a mistake in the spec, in words, apart from other reasons to halt.
fn message<T>(outcome: Result<T, Halt>) -> Result<Result<T, String>, Halt> {
    match outcome {
        Err(Halt::Error(error)) => Ok(Err(error.to_string())),
        other => other.map(Ok),
    }
}

fn engine_moves(
    program: &Program,
    game: &mut Game,
) -> Result<BTreeSet<(Move, u64, Position)>, Diagnostic> {
    let mut moves = BTreeSet::new();
    game.each_move(|after, chosen, cost| moves.extend([(chosen, cost, of_game(program, after))]))?;
    Ok(moves)
}

fn of_game(program: &Program, game: &Game) -> Position {
    let code = |index| program.code(game.board().content(index)).unwrap();
    let cells = 0..game.board().tiles().len();
    (
        cells.clone().map(code).collect(),
        game.position.vars.clone(),
        cells.map(|it| game.position.marks_at(it)).collect(),
    )
}

fn of_machine(machine: &dyn Machine, area: usize) -> Position {
    (
        (0..area).map(|index| machine.code_at(index)).collect(),
        machine.vars(),
        (0..area).map(|it| machine.marks_at(it)).collect(),
    )
}

unit_tests![programs_make_the_engines_moves,];
