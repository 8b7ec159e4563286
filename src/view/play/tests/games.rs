//! Games of two, between people and against qimen.

use crate::model::Side;
use crate::solve::game::Level;
use crate::view::play::Opponent;

use super::*;

fn against(puzzles: &[Puzzle], side: Side) -> Player<'_> {
    let opponent = Some(Opponent { side, level: Level(4) });
    let mut player = Player::new(puzzles, Records { opponent, ..Records::default() });
    let request = player.prompt();
    serve(&mut player, request);
    player
}

/// Lets qimen think, and make its moves.
fn serve(player: &mut Player, request: Option<Request>) {
    if let Some(Request::Solve(puzzle)) = request {
        player.advise(Portfolio::default().advise(&puzzle, player.level(), &Options::default()));
    }
    while player.tick() {}
}

fn tap(player: &mut Player, cells: &[(i32, i32)]) {
    for &(row, col) in cells {
        let request = player.press(Key::Cell(Cell::new(row, col)));
        serve(player, request);
    }
}

fn two_people_take_turns_until_a_line_ends_the_game() {
    let puzzles = read("chess", "");
    let player = &mut start(&puzzles);
    assert_shows(player, "White to move");
    tap(player, &[(7, 6), (6, 6), (2, 5), (4, 5), (7, 7), (5, 7)]);
    assert_shows(player, "Black to move");
    tap(player, &[(1, 4), (5, 8)]);
    assert_shows(player, "Black wins: checkmate.");
}

fn the_third_repetition_ends_the_game() {
    let puzzles = read("chess", "");
    let player = &mut start(&puzzles);
    let there_and_back = [(8, 2), (6, 1), (1, 2), (3, 1), (6, 1), (8, 2), (3, 1), (1, 2)];
    tap(player, &there_and_back.repeat(3));
    assert_eq!(player.round.made.len(), 8);
    press(player, "⎋");
    assert_shows(player, "Drawn: the same position has come up three times.");
}

fn qimen_replies_and_undo_takes_its_reply_back_too() {
    let puzzles = read("tic-tac-toe", "");
    let player = &mut against(&puzzles, Side::Second);
    tap(player, &[(1, 1)]);
    assert_eq!(player.game().to_string(), "x..\n.o.\n...");
    tap(player, &[(1, 2)]);
    assert_eq!(player.game().to_string(), "xxo\n.o.\n...");
    press(player, "u");
    assert_eq!(player.game().to_string(), "x..\n.o.\n...");
}

fn qimen_opens_and_makes_all_the_moves_of_its_turn() {
    let puzzles = read("checkers", "...... ...... ...w.. ...... .w.... b.....");
    let player = &mut against(&puzzles, Side::First);
    assert_eq!(player.round.made.len(), 2);
    assert_shows(player, "Black wins.");
}

unit_tests![
    two_people_take_turns_until_a_line_ends_the_game,
    the_third_repetition_ends_the_game,
    qimen_opens_and_makes_all_the_moves_of_its_turn,
    qimen_replies_and_undo_takes_its_reply_back_too,
];
