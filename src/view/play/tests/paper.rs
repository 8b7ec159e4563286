//! Puzzles that are filled in or drawn, as on paper.

use super::*;

fn a_glyph_is_typed_into_the_cell_and_can_be_typed_over() {
    let latin = r#"
        tile Empty "." blank; tile Digit 1..12
        action fill(c: Empty, d: tiles(Digit)) if no d & row(c.row) { c becomes d }
        goal no Empty; output { solved "{board}" }
    "#;
    let typed = |keys| answer(latin, ". . 3", keys);
    assert_eq!(typed("5→12"), "5 12 3\n");
    assert_eq!(typed("5→7←4"), "4 7 3\n");
    assert_eq!(typed("5→7←."), ". 7 3\n");
    assert_eq!(typed("3→→4"), ". . 3\n");
    assert_eq!(typed("1→10"), "1 10 3\n");
    assert_eq!(answer("queens", "2", "Q↓→Qu"), "Q.\n..\n");
    assert_eq!(answer(PAINTS, "..", "b"), "1\npaint (1, 1) b\n");
}

fn a_proof_against_the_players_entries_says_that_it_takes_them_as_given() {
    let puzzles = read("sudoku", &".".repeat(81));
    let player = &mut start(&puzzles);
    press(player, "5→5h");
    assert_shows(player, "with your entries taken as given");
}

fn a_hint_is_a_cell_that_every_solution_has() {
    let puzzles = read("light-up", "..#.\n..##");
    let player = &mut start(&puzzles);
    press(player, "h");
    assert!(screen(player).contains("(1, 4)") && screen(player).contains("This is forced."));
    assert_eq!(press(player, "hw"), "..#*\n..##\n");
    press(player, "h");
    assert!(screen(player).contains("No move is forced"), "{}", screen(player));
}

fn the_clues_of_the_cell_under_the_cursor_are_shown() {
    let puzzles = read("nonogram", "2 3\n1 1\n0\n1\n0\n1\n");
    let player = &mut start(&puzzles);
    press(player, "→");
    let shown = screen(player);
    assert!(shown.contains("side 1: 1 1") && shown.contains("top 2: 0"), "{shown}");
    assert!(screen(&mut start(&read("killer", ""))).contains("total 1: 15"));
}

fn picking_a_filled_cell_again_empties_it() {
    assert_eq!(answer("queens", "2", "⏎→↓⏎←↑⏎"), "..\n.Q\n");
}

const SMALL_SUDOKU: &str = r#"extends "sudoku"; replace const box = 2"#;

fn an_erasure_is_a_step_that_can_be_undone() {
    let after = |keys: &str| {
        answer(SMALL_SUDOKU, &".".repeat(16), &format!("1→2→3←←{keys}"))[..4].to_owned()
    };
    for (keys, row) in [
        ("⌦", ".23."),
        ("⌦u", "123."),
        ("⌦ur", ".23."),
        ("⌦uu", "12.."),
        ("⌦uurr", ".23."),
        ("4u", "123."),
        ("Ru", "123."),
        ("←4", "1234"),
    ] {
        assert_eq!(after(keys), row, "{keys}");
    }
}

fn a_stroke_paints_erases_or_crosses_and_is_one_step() {
    let puzzles = read("nonogram", "2 4\n1\n1\n1\n1\n0\n0\n");
    let player = &mut start(&puzzles);
    let stroke = |player: &mut Player, first: fn(Cell) -> Key, cols: &[i32]| {
        player.press(first(Cell::new(1, cols[0])));
        cols[1..].iter().for_each(|&col| drop(player.press(Key::Sweep(Cell::new(1, col)))));
        press(player, "w")[..4].to_owned()
    };
    assert_eq!(stroke(player, Key::Cross, &[3]), "....");
    assert_eq!(stroke(player, Key::Cell, &[1, 2, 3, 4]), "##.#");
    assert_shows(player, "×");
    assert_eq!(stroke(player, Key::Cross, &[2, 1]), "##.#");
    assert_eq!(stroke(player, Key::Cell, &[2, 1]), "...#");
    assert_eq!(&press(player, "uw")[..4], "##.#");
    assert_eq!(&press(player, "uw")[..4], "....");
    assert_eq!(player.records().jottings, [[(1, 3, "×".to_owned())]]);
    press(player, "u");
    assert!(player.records().jottings.is_empty());
}

fn pencil_marks_are_no_moves_and_typing_follows_a_hint() {
    let puzzles = read(SMALL_SUDOKU, "..34341221434321");
    let player = &mut start(&puzzles);
    press(player, ",1233,");
    assert_shows(player, "Maybe 1 2");
    assert_shows(player, "0 moves");
    press(player, "1↓↓h2");
    assert_shows(player, "Solved in 2 moves!");
}

fn clashes_are_marked_as_soon_as_no_filling_could_mend_them() {
    for (spec, board, keys, cells) in [
        (SMALL_SUDOKU, "...1............", "2", &[][..]),
        (SMALL_SUDOKU, "...1............", "1", &[(1, 1), (1, 4)]),
        ("light-up", "..#.\n1...", "⏎", &[]),
        ("light-up", "..#.\n1...", "⏎→↓⏎", &[(1, 1), (2, 2)]),
        ("nonogram", "2 3\n1 1\n0\n1\n0\n1\n", "⏎", &[]),
        ("nonogram", "2 3\n1 1\n0\n1\n0\n1\n", "↓⏎", &[(2, 1)]),
        ("queens", "3", "⏎→→⏎", &[(1, 1), (1, 3)]),
    ] {
        let puzzles = read(spec, board);
        let player = &mut start(&puzzles);
        press(player, keys);
        let clashes = player.scene(0).clashes.into_iter().map(|it| (it.row, it.col));
        assert_eq!(clashes.collect::<Vec<_>>(), cells, "{spec} {keys}");
    }
}

fn a_stroke_draws_lines_and_is_undone_at_once() {
    let puzzles = read("masyu", "*..\n...\n..*");
    let (mut player, corner) = (start(&puzzles), Cell::new(1, 1));
    player.press(Key::Side(corner, Dir::RIGHT));
    player.press(Key::Trace(Cell::new(1, 3), Dir::LEFT));
    assert!(press(&mut player, "w").starts_with("*-.-.\n"));
    player.press(Key::Side(Cell::new(1, 2), Dir::LEFT));
    assert!(press(&mut player, "w").starts_with("* .-.\n"));
    assert!(press(&mut player, "uuw").starts_with("* . .\n"));
    player.press(Key::Cell(corner));
    press(&mut player, "⎋");
    for side in [Dir::RIGHT, Dir::DOWN, Dir::LEFT, Dir::UP].into_iter().flat_map(|it| [it; 2]) {
        player.press(Key::Draw(side));
    }
    assert!(screen(&mut player).contains("Solved"), "{}", screen(&mut player));
}

fn each_touch_of_an_edge_makes_its_next_move() {
    let puzzles = read("hashi", "3.2\n...\n1..");
    let mut player = start(&puzzles);
    for row in ["3-. 2\n", "3=. 2\n", "3 . 2\n"] {
        player.press(Key::Side(Cell::new(1, 1), Dir::RIGHT));
        assert!(press(&mut player, "w").starts_with(row), "{row}");
    }
}

unit_tests![
    a_stroke_draws_lines_and_is_undone_at_once,
    each_touch_of_an_edge_makes_its_next_move,
    an_erasure_is_a_step_that_can_be_undone,
    a_stroke_paints_erases_or_crosses_and_is_one_step,
    pencil_marks_are_no_moves_and_typing_follows_a_hint,
    clashes_are_marked_as_soon_as_no_filling_could_mend_them,
    a_glyph_is_typed_into_the_cell_and_can_be_typed_over,
    a_hint_is_a_cell_that_every_solution_has,
    a_proof_against_the_players_entries_says_that_it_takes_them_as_given,
    the_clues_of_the_cell_under_the_cursor_are_shown,
    picking_a_filled_cell_again_empties_it
];
