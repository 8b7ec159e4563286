use qimen::{Game, Level, Outcome, Puzzle, Side, Source, Spec};
use serde_json::Value;

use super::{CORNER, START, on};

fn paths(spec: &str, input: &str, depth: usize) -> Vec<u64> {
    let printed = on(spec, input, &format!("count --paths --depth {depth}")).success();
    printed.split_whitespace().skip(3).step_by(2).map(|it| it.parse().unwrap()).collect()
}

fn json(spec: &str, input: &str, options: &str) -> Value {
    serde_json::from_str(&on(spec, input, &format!("run --json {options}")).success()).unwrap()
}

/// The chess positions are from chessprogramming.org, and Othello's counts are OEIS A124004.
#[test]
fn perft_gives_the_published_counts() {
    assert_eq!(paths("chess", START, 4), [20, 400, 8902, 197_281]);
    assert_eq!(
        paths("chess", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 4),
        [14, 191, 2812, 43_238]
    );
    assert_eq!(
        paths("chess", "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 3),
        [6, 264, 9467]
    );
    assert_eq!(
        paths("othello", include_str!("../../specs/boards/othello.txt"), 6),
        [4, 12, 56, 244, 1396, 8200]
    );
}

#[test]
fn paths_are_counted_for_one_player_too() {
    assert_eq!(paths("sliding", "3 3  1 2 3  4 5 6  7 8 0", 3), [2, 6, 16]);
}

#[test]
fn count_tells_the_player_to_move_apart() {
    assert_eq!(on("chess", START, "count --depth 3").success(), "0 1\n1 20\n2 400\n3 5362\n");
    let all = on("tic-tac-toe", "... ... ...", "count").success();
    assert_eq!(
        all.split_whitespace().skip(1).step_by(2).map(|it| it.parse::<u32>().unwrap()).sum::<u32>(),
        5478
    );
}

#[test]
fn every_key_is_listed_and_a_failed_stipulation_is_impossible() {
    assert_eq!(on("chess", CORNER, "run --all --ask #2").success(), "c6c7\nc6b6\n");
    assert_eq!(on("chess", &format!("{CORNER} #1"), "run").success(), "impossible\n");
    assert_eq!(on("chess", &format!("{CORNER} #1"), "run --ask #2").success(), "c6c7\n");
}

#[test]
fn show_adds_variations_and_tries() {
    let shown = on("chess", CORNER, "run --show --ask #2").success();
    assert!(
        shown.contains("Variations:\n  1. c6c7! a8a7 2. h1a1\n")
            && shown.contains("  1. h1h8? a8a7!\n"),
        "{shown}"
    );
}

#[test]
fn a_shorter_helpmate_is_reported_and_is_no_solution() {
    let run = on("chess", "k7/8/2K5/8/8/8/8/7R b - - h#3", "run --all --most 1000");
    assert!(run.stderr.contains("a line shorter than h#3 ends so too: 1. "), "{}", run.stderr);
    assert!(run.success().lines().all(|it| it.split(' ').count() == 6));
}

#[test]
fn best_play_wins_soonest_and_an_objective_takes_the_place_of_that() {
    let answer = json("chess", CORNER, "--optimal");
    assert_eq!((&answer["outcome"], &answer["length"]), (&"won".into(), &3.into()));
    let scored = "extends \"othello\"\nreplace output { lost \"{count(Own)} to {count(Foe)}\" }";
    assert_eq!(on(scored, ".... .ox. .xo. ....", "run").success(), "3 to 11\n");
}

#[test]
fn endless_play_is_a_draw_but_running_out_of_time_is_not() {
    let kings = "extends \"chess\"\nreplace board 4 by 4";
    assert_eq!(on(kings, "k3/4/4/N2K w", "run").success(), "drawn\n");
    let run = on("chess", START, "run --time-limit 0.2");
    assert_eq!((run.status, &*run.stdout), (3, "?? undecided: out of time in `minimax`\n"));
}

#[test]
fn a_very_long_game_is_solved() {
    let spec = r#"players A, B; tile E "."; board 1 by 1; var pile in 0..n = n
        action take(k: 1..2) { pile = pile - k }
        lose stuck; input { cases { read n } }; output { won "{length}"; lost "-{length}" }"#;
    assert_eq!(on(spec, "30000 30001", "run").success(), "-20000\n20001\n");
}

#[test]
fn a_board_that_is_too_large_to_compile_is_solved_by_the_engine() {
    let spec = r#"players A, B; tile E "." blank; tile Rook "R"; board 21 by 21
        piece Rook { slide up | left }
        lose stuck; input { cases { read r, c; at(r, c) becomes Rook } }"#;
    assert_eq!(on(spec, "9 9  9 10", "run").success(), "lost\nwon\n");
}

/// `QIMEN_GAMES` sets how many games are played of each kind, and `QIMEN_LEVEL` the level.
#[test]
fn qimen_beats_random_play() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (games, level) = (setting("QIMEN_GAMES", 4), Level(setting("QIMEN_LEVEL", 5) as u8));
    for name in ["connect-four", "othello", "breakthrough"] {
        let board = Source::open(format!("specs/boards/{name}.txt")).unwrap();
        let puzzle = &Spec::built_in(name).unwrap().read(&board).unwrap().puzzles[0];
        let wins = (0..games).filter(|&seed| wins(puzzle, level, seed)).count() as u64;
        println!("{name}: {wins} of {games}");
        assert!(100 * wins >= 95 * games, "{name}: {wins} of {games}");
    }
}

fn wins(puzzle: &Puzzle, level: Level, seed: u64) -> bool {
    let (mut game, mut random) = (Game::new(puzzle), fastrand::Rng::with_seed(seed));
    let own = if seed.is_multiple_of(2) { Side::First } else { Side::Second };
    while let Some(any) = random.choice(game.moves().unwrap()) {
        let turn = if game.mover() == Some(own) { game.suggest(level).unwrap() } else { vec![any] };
        turn.iter().for_each(|it| _ = game.apply(it).unwrap());
    }
    game.outcome(own).unwrap() == Some(Outcome::Won)
}

#[test]
fn a_list_is_not_complete_where_a_turn_can_wait_for_ever() {
    let spec = r#"players First, Second; tile Empty "." blank; tile Coin "o"
action take(cell: Coin) { cell becomes Empty }
win no Coin
"#;
    let waiting = format!("{spec}action wait() {{ again }}");
    for options in ["run --all", "run --all --ask #1"] {
        assert!(on(spec, "o", options).stderr.contains("the list is complete"));
        let told = on(&waiting, "o", options).stderr;
        assert!(told.contains("there are more"), "{told}");
    }
}

#[test]
fn an_outcome_shows_its_moves_however_long_they_take_to_replay() {
    let spec = r#"
        players White up, Black down
        tile Empty "." blank; tile Stone "o"
        action take(c: Stone) if (sum i in 1..200000: (i + c.col) % 2) > 0 { c becomes Empty }
        lose stuck
        output { move "{c}"; joined ", "; solved "{board}"; won "won by {moves}"; lost "lost" }
    "#;
    assert_eq!(on(spec, "ooo", "run").success(), "won by 1 1, 1 2, 1 3\n");
}
