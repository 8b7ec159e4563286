//! The edges of the public API. Its ordinary uses are doctests.

use qimen::{Cell, Game, Judge, Judgement, Options, Portfolio, Puzzle, Source, Spec};

fn puzzle(spec: &str, input: &str) -> Puzzle {
    Spec::built_in(spec).unwrap().read(&Source::new("input", input)).unwrap().puzzles.remove(0)
}

#[test]
fn an_illegal_move_changes_nothing_and_says_why() {
    let maze = puzzle("maze", "1 2 AB");
    let mut game = Game::new(&maze);
    let step = game.moves().unwrap().remove(0);
    assert_eq!(game.apply(&step).unwrap(), 1);
    let after = game.state();
    assert_eq!(game.apply(&step).unwrap_err().to_string(), "(1, 1) holds Floor, not `Walker`");
    assert_eq!(game.state(), after);
    assert!(game.undo() && !game.undo());
    assert_eq!(game.state(), Game::new(&maze).state());
}

#[test]
fn what_belongs_to_another_spec_is_an_error_and_no_panic() {
    let maze = puzzle("maze", "1 2 AB");
    let lights = puzzle("lights", "11");
    let mut game = Game::new(&maze);
    let press = Game::new(&lights).moves().unwrap().remove(0);
    assert!(game.apply(&press).is_err() && game.text(&press).is_err());
    assert_eq!((maze.action_name(&press), maze.argument(&press, "cell")), (None, None));
    assert_eq!(lights.tile_name(game.tile(Cell::new(1, 1)).unwrap()), None);
    assert_eq!(game.tile(Cell::new(i32::MIN, i32::MAX)), None);
    let verdict = Portfolio::default().solve(&lights, &Options::default()).unwrap().verdict;
    assert!(maze.answer(&verdict).is_err());
    let judgement = Judge::default().verify(&[maze, lights], &Source::new("answer", ""));
    assert!(matches!(judgement, Judgement::CannotJudge(_)));
}

#[test]
fn constants_add_up_and_must_exist() {
    let spec = Spec::built_in("slimes-sized").unwrap();
    let small = spec.with_constant("height", 1).unwrap().with_constant("width", 2).unwrap();
    let puzzle = small.read(&Source::new("input", "SM")).unwrap().puzzles.remove(0);
    assert_eq!((puzzle.rows(), puzzle.cols(), puzzle.limit()), (1, 2, Some(10_000)));
    assert!(spec.with_constant("depth", 3).is_err());
}

#[test]
fn the_types_can_cross_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Spec, Puzzle, Game, Judge, Judgement, qimen::Error)>();
}
