pub mod games;
pub mod paper;

use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::Source;
use crate::engine::{Game, Puzzle};
use crate::format;
use crate::grid::{Cell, Dir};
use crate::model::{BuiltIn, Model};
use crate::solve::{Options, Portfolio};

use super::{Key, Player, Records, Request};

/// Has a var, a cost, a limit, and parameters that are numbers, tiles, or none at all.
const PAINTS: &str = r#"
    puzzle "Paints"
    tile Bare "." blank
    tile Paint "a".."b"
    var tins in 0..3 = 1
    action paint(cell: Bare, with: tiles(Paint)) { cell becomes with; tins = tins - 1 }
    action buy(more: 1..2) costs more { tins = tins + more }
    goal no Bare
    limit 3
"#;

/// A spec's text or a built-in one's name, on a board or else on the one that it ships with.
fn read(spec: &str, board: &str) -> Vec<Puzzle> {
    let source = BuiltIn::find(spec).unwrap_or_else(|| Source::new("test.rules", spec));
    let model = Arc::new(Model::load(&source, &[]).unwrap());
    let shipped = BuiltIn::board(spec).filter(|_| board.is_empty());
    format::read(&model, &shipped.unwrap_or_else(|| Source::new("board", board))).unwrap().puzzles
}

fn start(puzzles: &[Puzzle]) -> Player<'_> {
    Player::new(puzzles, Records::default())
}

/// Presses each key, solves what is asked at once, and returns the last answer that was saved.
fn press(player: &mut Player, keys: &str) -> String {
    let mut saved = String::new();
    for key in keys.chars() {
        match player.press(match key {
            '↑' => Key::Arrow(Dir::UP),
            '↓' => Key::Arrow(Dir::DOWN),
            '←' => Key::Arrow(Dir::LEFT),
            '→' => Key::Arrow(Dir::RIGHT),
            '⏎' => Key::Enter,
            '⇥' => Key::Tab,
            '⎋' => Key::Escape,
            '⌦' => Key::Erase,
            letter => Key::Char(letter),
        }) {
            Some(Request::Save(answer)) => saved = answer,
            Some(Request::Solve(puzzle)) => player.advise(Portfolio::default().advise(
                &puzzle,
                Default::default(),
                &Options::default(),
            )),
            _ => {}
        }
    }
    saved
}

fn answer(spec: &str, board: &str, keys: &str) -> String {
    press(&mut start(&read(spec, board)), &format!("{keys}w"))
}

fn screen(player: &mut Player) -> String {
    player.screen(80, 20, false).join("\n")
}

/// Clicks where the screen first shows `text`.
fn click(player: &mut Player, text: &str) {
    let lines = player.screen(80, 20, false);
    let place = |(line, shown): (usize, &String)| Some((line, shown[..shown.find(text)?].width()));
    let (line, column) = lines.iter().enumerate().skip(1).find_map(place).unwrap();
    player.press(Key::Click(line, column));
}

fn snapshot(name: &str, text: &str) {
    insta::with_settings!(
        { snapshot_path => "../../../../tests/view/snapshots", prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(format!("play_{name}"), text) }
    );
}

#[track_caller]
fn assert_shows(player: &mut Player, text: &str) {
    let screen = screen(player);
    assert!(screen.contains(text), "no {text:?} in\n{screen}");
}

fn screens() {
    for (name, spec, board, keys) in [
        ("wide_symbols", "slimes", "", "⏎⇥"),
        ("marks", "sokoban", "", "→"),
        ("bodies", "rush-hour", "", "⇥⏎"),
        ("target", "dominoes", "", "⏎→"),
        ("hint", "solitaire-chess", "R.\n..\nB.", "h"),
        ("menu", PAINTS, "...", "⏎↓"),
        ("help", "maze", "", "?"),
    ] {
        let puzzles = read(spec, board);
        let mut player = start(&puzzles);
        press(&mut player, keys);
        snapshot(name, &screen(&mut player));
    }
}

fn arrows_steer_only_where_a_move_is_a_direction() {
    let steered = BuiltIn::all().filter(|(_, name, _)| {
        BuiltIn::board(name).is_some() && start(&read(name, "")).picker.steers
    });
    assert_eq!(
        steered.map(|spec| spec.1).collect::<Vec<_>>(),
        ["doors", "maze", "sixteen", "sliding", "sokoban", "thin-ice", "toll-road"]
    );
    assert_eq!(answer("sokoban", "#@ $.#", "←→→→"), "rR\n");
    assert_eq!(answer("sliding", "2 2  1 2  0 3", "←"), "1\n3\n");
}

fn actions_with_no_cell_take_arrows_and_digits() {
    let spec = r#"
        tile Gap "." blank; tile Ball "o"
        action tilt(way: orthogonal) { repeat { rewrite along way { Ball Gap -> Gap Ball } } }
        action rest() { }
        goal at(2, 3) is Ball
    "#;
    assert_eq!(answer(spec, "o..\n...", "→5↓"), "3\ntilt right\nrest\ntilt down\n");
}

fn a_piece_is_picked_and_then_its_landing() {
    assert_eq!(answer("solitaire-chess", "", "⏎↓↓⏎"), "1\nRb4xb2\n");
    assert_eq!(answer("solitaire-chess", "", "⇥⏎⇥⏎"), "1\nNd3xb2\n");
    assert_eq!(answer("solitaire-chess", "", "⏎⎋↓↓⏎"), "0\n");
}

fn a_body_is_held_by_any_cell_and_arrows_keep_it_moving() {
    assert_eq!(answer("klotski", "AA...\nAA..B\n.....", "→↓⏎→→→"), "2\nA right\nA right\n");
}

fn the_mouse_picks_cells_and_listed_moves() {
    let puzzles = read("solitaire-chess", "");
    let mut player = start(&puzzles);
    click(&mut player, "♞    ");
    click(&mut player, "♝)");
    assert_eq!(press(&mut player, "w"), "1\nNd3xb2\n");
    press(&mut player, "u");
    click(&mut player, "to b4");
    assert_eq!(press(&mut player, "w"), "1\nNd3xb4\n");
}

fn several_moves_between_two_cells_open_a_menu() {
    let spec = r#"
        tile Gap "." blank; tile Ant "a"; tile Trail "t"
        piece Ant { leap right; leap right leaving Trail }
        goal some Trail
    "#;
    let puzzles = read(spec, "a..");
    let mut player = start(&puzzles);
    press(&mut player, "→↓");
    assert_shows(&mut player, "> Ant (1, 1) to (1, 2), makes Trail");
    press(&mut player, "⏎");
    assert_shows(&mut player, "Solved in 1 move!");
}

fn the_cursor_and_moves_cross_a_joined_edge() {
    assert_eq!(answer("dominoes-torus", "1  1 4  ....  #..#", "←⏎→"), "1\n1 4 1 1\n");
}

fn undo_redo_and_restart() {
    let after = |keys| answer("maze", "1 5 A...B", keys);
    assert_eq!(after("→→u"), "YES\n1\nR\n");
    assert_eq!(after("→→Rrrr"), "YES\n2\nRR\n");
    assert_eq!(after("→→u←r"), "YES\n2\nRL\n");
}

fn the_limit_binds_the_player_and_the_solver() {
    let puzzles = read(PAINTS, "..");
    let mut player = start(&puzzles);
    press(&mut player, "33h");
    assert_shows(&mut player, "2 moves of at most 3 · tins = 3");
    assert_shows(&mut player, "No win from here");
    press(&mut player, "1→1");
    assert_shows(&mut player, "No more moves are allowed.");
}

fn hints_lead_to_a_win() {
    let puzzles = read("sokoban", "#.$ @ #");
    let mut player = start(&puzzles);
    press(&mut player, "→h");
    assert_shows(&mut player, "Hint: walk: Player (1, 6) left. 3 moves to go.");
    press(&mut player, "hs");
    while player.tick() {}
    assert_shows(&mut player, "Solved in 4 moves!");
}

fn advice_for_an_earlier_position_is_not_taken() {
    let puzzles = read("solitaire-chess", "");
    let mut player = start(&puzzles);
    let Some(Request::Solve(puzzle)) = player.press(Key::Char('s')) else { panic!("no request") };
    press(&mut player, "⇥");
    assert!(player.is_thinking());
    press(&mut player, "1");
    assert!(!player.is_thinking());
    player.advise(Portfolio::default().advise(&puzzle, Default::default(), &Options::default()));
    assert!(!player.tick());
}

fn every_case_keeps_its_moves_and_is_saved() {
    let input = "3  1 2 .. ##  1 1 . #  2 1 . . # #";
    assert_eq!(answer("dominoes", input, "1nhn1n"), "1\n1 1 1 2\n-1\n1\n1 1 2 1\n");
}

fn new_rules_keep_the_moves_that_they_allow() {
    let before = read(PAINTS, "...");
    let mut player = start(&before);
    press(&mut player, "22→1");
    let edited = PAINTS.replace("tile Bare", "tile New \"n\"\ntile Bare").replace("1..2", "1..1");
    let after = read(&edited, "...");
    let mut player = Player::new(&after, player.records());
    assert_shows(&mut player, "Took back 2 moves that the rules now forbid.");
    assert_eq!(press(&mut player, "w"), "1\npaint (1, 1) b\n");
    assert_shows(&mut Player::new(&before, player.records()), "3 moves");
    press(&mut player, "u");
    assert_shows(&mut Player::new(&before, player.records()), "0 moves");
}

fn a_mistake_in_the_rules_is_shown_and_the_game_goes_on() {
    let spec = r#"
        tile Off "0"; tile On "1"
        action press(cell: Off) if 6 / (3 - cell.col) > 0 { cell becomes On }
        goal no Off
    "#;
    let puzzles = read(spec, "000");
    let mut player = start(&puzzles);
    press(&mut player, "→→");
    assert_shows(&mut player, "division by zero");
    press(&mut player, "←⎋⏎");
    assert!(!screen(&mut player).contains("division"));
    assert_eq!(press(&mut player, "w"), "1\npress (1, 2)\n");
}

fn a_large_board_scrolls_with_the_walker() {
    let rows = vec![".".repeat(120); 119].join("\n");
    let puzzles = read("maze", &format!("120 120\nA{}B\n{rows}", ".".repeat(118)));
    let mut player = start(&puzzles);
    press(&mut player, &"↓→".repeat(105));
    snapshot("scrolled", &player.screen(60, 14, false).join("\n"));
}

fn a_walker_in_the_far_corner_starts_in_view() {
    let puzzles = read("maze", &format!("400 400 B{}A", ".".repeat(400 * 400 - 2)));
    assert_shows(&mut start(&puzzles), "·  ·  ●");
}

fn random_keys_make_only_legal_moves_and_screens_that_fit() {
    let keys: Vec<_> = "↑↓←→↑↓←→⏎⏎⏎⇥⇥⎋12muurRnp?w⌦x,".chars().collect();
    let shipped = BuiltIn::all().filter(|spec| BuiltIn::board(spec.1).is_some());
    let mut random = fastrand::Rng::with_seed(7);
    for puzzles in shipped.map(|spec| read(spec.1, "")).chain([read(PAINTS, "...")]) {
        let mut player = start(&puzzles);
        for _ in 0..300 {
            press(&mut player, &keys[random.usize(..keys.len())].to_string());
            let (width, height) = (random.usize(..100), random.usize(..30));
            let lines = player.screen(width, height, false);
            assert_eq!(lines.len(), height);
            assert!(lines.iter().all(|line| line.width() <= width && !line.contains('\x1b')));
            player.press(Key::Click(random.usize(..14), random.usize(..60)));
            player.press(Key::Glide(random.usize(..14), random.usize(..60)));
            let [from, to] = [(); 2].map(|()| Cell::new(random.i32(0..9), random.i32(0..9)));
            player.press(Key::Drag(from, to));
        }
        assert!(player.trouble.is_empty());
        let mut referee = Game::losable(player.round.game.puzzle);
        assert!(player.round.moves().iter().all(|chosen| referee.play(chosen).is_ok()));
        assert_eq!(referee.board().tiles(), player.round.game.board().tiles());
    }
}

fn a_lost_game_waits_for_undo() {
    let puzzles = read("thin-ice", "p1~F");
    let mut player = start(&puzzles);
    assert!(
        ["Goal  Catch every fish", "Lose  You fell in the water"]
            .iter()
            .all(|it| screen(&mut player).contains(it))
    );
    press(&mut player, "→→→h");
    assert!(
        screen(&mut player).contains("Lost: You fell in the water. Press u"),
        "{}",
        screen(&mut player)
    );
    assert_eq!(press(&mut player, "uw"), "R\n");
    assert!(!screen(&mut player).contains("Lost"));
}

fn marks_and_objectives_are_shown_as_they_stand() {
    let puzzles = read("doors", "a@$Ao");
    let mut player = start(&puzzles);
    assert!(screen(&mut player).contains(" a  @  ■  A  ○"), "{}", screen(&mut player));
    press(&mut player, "←→→");
    let screen = screen(&mut player);
    assert!(screen.contains(" ·  ·  @  ■  ○") && screen.contains("push moves = 1"), "{screen}");
}

fn a_colour_keeps_its_key_whichever_are_legal() {
    let flood = r#"
        tile Colour 1..3
        action fill(c: tiles(Colour)) if c != at(1, 1).tile { region(at(1, 1), orthogonal) becomes c }
        goal region(at(1, 1), orthogonal) == cells
    "#;
    assert_eq!(answer(flood, "1232", "12232"), "3\nfill 2\nfill 3\nfill 2\n");
}

fn a_walker_has_keys_for_diagonals_and_for_its_other_actions() {
    let spec = r#"
        tile Floor "." blank; tile Monk "m"; tile Coin "o"
        piece Monk { leap around }
        action grab(monk: Monk) if some Coin & monk + orthogonal { Coin & monk + orthogonal becomes Floor }
        action wait() { }
        goal no Coin and at(1, 2) is Monk
        output { move Monk "{to}"; move grab "grab"; move wait "wait" }
    "#;
    assert_eq!(answer(spec, "m..\n..o", "g3ag9←"), "5\n2 2\nwait\ngrab\n1 3\n1 2\n");
    let puzzles = read(spec, "m..\n..o");
    assert_shows(&mut start(&puzzles), "a wait");
}

fn each_line_to_shift_has_a_key() {
    let puzzles = read("sixteen", "2 2  1 2  3 4");
    let player = &mut start(&puzzles);
    assert_shows(player, "c across: row 2, left");
    assert_eq!(press(player, "ciw"), "2\nL2 D2\n");
}

fn arrows_make_a_move_whose_cells_follow_from_the_way() {
    let spec = r#"
        tile Floor "." blank; tile Log "L"
        action roll(a: Log, b: Log & (a + right), d: up | down) if a + d is Floor { move a, a + d; move b, b + d }
        goal no Log & row(1)
    "#;
    let puzzles = read(spec, "LL\n..");
    let mut player = start(&puzzles);
    press(&mut player, "↓");
    assert_shows(&mut player, "Solved in 1 move!");
}

fn a_walker_keeps_the_arrows_beside_a_few_to_switch_to() {
    let spec = r#"
        tile Floor "." blank; tile Hero "@"; tile Pal "p"
        piece Hero { leap orthogonal }
        action switch(c: Pal) { Hero becomes Pal; c becomes Hero }
        goal at(2, 2) is Hero
    "#;
    let puzzles = read(spec, "@.p\np..");
    let mut player = start(&puzzles);
    press(&mut player, "i2→");
    assert_shows(&mut player, "Solved in 2 moves!");
}

/// The answer after some gestures. One from a cell to itself is a tap.
fn after_gestures(spec: &str, board: &str, gestures: &[[i32; 4]]) -> (String, String) {
    let puzzles = read(spec, board);
    let player = &mut start(&puzzles);
    for &[a, b, c, d] in gestures {
        let (from, to) = (Cell::new(a, b), Cell::new(c, d));
        player.press(if from == to { Key::Cell(from) } else { Key::Drag(from, to) });
    }
    let tiles =
        crate::format::board_text(&puzzles[0], &player.game().position, crate::model::View::Tiles);
    (tiles.split_whitespace().collect::<Vec<_>>().join(" "), player.news().text)
}

fn a_gesture_does_the_nearest_legal_thing_or_says_why_not() {
    let cars = r#"tile Gap "." blank; tile Car "A".."B" rigid; piece Car { slide left | right }; goal no Car"#;
    let blocks = &cars.replace("slide left | right", "leap orthogonal");
    for spec in [cars, blocks] {
        let after = |gestures: &[_]| after_gestures(spec, "AA...B.\n.......", gestures).0;
        assert_eq!(after(&[[1, 1, 1, 1], [1, 5, 1, 5]]), "...AAB. .......");
        assert_eq!(after(&[[1, 2, 1, 2], [1, 7, 1, 7]]), "...AAB. .......");
        assert_eq!(after(&[[1, 1, 2, 9]]), "...AAB. .......");
        assert_eq!(after(&[[1, 2, 1, 4]]), "..AA.B. .......");
    }
    assert_eq!(after_gestures(cars, "AA.\n...", &[[1, 1, 2, 1]]).1, "Car A (1, 1) cannot go down.");
    assert_eq!(after_gestures(cars, "AAB.", &[[1, 1, 1, 1]]).1, "No move starts at Car A (1, 1).");
    let tired = r#"
        tile Gap "." blank; tile Me "@"; var breath in 0..1 = 0
        action run(c: Me, d: orthogonal) if c + d is Gap { move c, c + d; breath = breath + d.col }
        goal no Me
    "#;
    let news = after_gestures(tired, ".@", &[[1, 2, 1, 1]]).1;
    assert_eq!(news, "No move is left.");
    let news = after_gestures(tired, ".@.", &[[1, 2, 1, 1]]).1;
    assert_eq!(news, "No move goes left: `breath` would be -1, outside 0..1.");
}

fn a_win_stands_and_a_dead_end_is_told() {
    let puzzles = read("sokoban", "# @$. #");
    let player = &mut start(&puzzles);
    press(player, "→→←");
    assert_shows(player, "Solved in 1 move!");
    let jumps = r#"
        tile Hole "." blank; tile Peg "o"
        action jump along orthogonal { Peg Peg Hole -> Hole Hole Peg }
        goal count(Peg) == 1
    "#;
    assert_eq!(after_gestures(jumps, "oo..o", &[[1, 1, 1, 3]]).1, "No move is left.");
}

fn a_tap_works_a_tile_that_stays() {
    let spec = r#"
        tile Gap "." blank; tile Lever "L"; tile Weed "w"
        action pull(c: Lever) { Weed & row(c.row) becomes Gap }
        goal no Weed
    "#;
    assert_eq!(after_gestures(spec, "Lww", &[[1, 1, 1, 1]]).0, "L..");
}

fn the_numbers_that_rules_depend_on_are_shown() {
    assert_shows(&mut start(&read("star-battle", "")), "stars = ");
    let spec = r#"
        const quota = 2; tile Off "." blank; tile On "o"
        action light(c: Off) { c becomes On }
        goal "Light enough" count(On) == quota
    "#;
    assert_shows(&mut start(&read(spec, "...")), "quota = 2");
}

fn what_is_picked_stays_picked_under_new_rules() {
    let puzzles = read("solitaire-chess", "");
    let player = &mut start(&puzzles);
    press(player, "⇥⏎");
    assert_eq!(Player::new(&puzzles, player.records()).picker.held, player.picker.held);
}

unit_tests![
    a_gesture_does_the_nearest_legal_thing_or_says_why_not,
    a_win_stands_and_a_dead_end_is_told,
    a_tap_works_a_tile_that_stays,
    the_numbers_that_rules_depend_on_are_shown,
    what_is_picked_stays_picked_under_new_rules,
    screens,
    arrows_steer_only_where_a_move_is_a_direction,
    actions_with_no_cell_take_arrows_and_digits,
    a_piece_is_picked_and_then_its_landing,
    a_body_is_held_by_any_cell_and_arrows_keep_it_moving,
    the_mouse_picks_cells_and_listed_moves,
    several_moves_between_two_cells_open_a_menu,
    the_cursor_and_moves_cross_a_joined_edge,
    undo_redo_and_restart,
    the_limit_binds_the_player_and_the_solver,
    hints_lead_to_a_win,
    advice_for_an_earlier_position_is_not_taken,
    every_case_keeps_its_moves_and_is_saved,
    new_rules_keep_the_moves_that_they_allow,
    a_mistake_in_the_rules_is_shown_and_the_game_goes_on,
    a_large_board_scrolls_with_the_walker,
    a_walker_in_the_far_corner_starts_in_view,
    random_keys_make_only_legal_moves_and_screens_that_fit,
    a_lost_game_waits_for_undo,
    marks_and_objectives_are_shown_as_they_stand,
    a_colour_keeps_its_key_whichever_are_legal,
    a_walker_has_keys_for_diagonals_and_for_its_other_actions,
    each_line_to_shift_has_a_key,
    arrows_make_a_move_whose_cells_follow_from_the_way,
    a_walker_keeps_the_arrows_beside_a_few_to_switch_to
];
