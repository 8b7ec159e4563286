//! `linear` on large boards. The engine replays every plan, so "solved" means that it wins.

use fastrand::Rng;

use super::{boards, solve};

/// A byte for each pair of cells of a 100 by 100 board would not fit.
const LITTLE_MEMORY: &str = "--memory-limit 32";
const PLUS: [(i32, i32); 5] = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)];

const THREE_OF_A_SQUARE: &str = r#"
    tile Off "0"; tile On "1"
    action flip(a: cells, b: a + around, c: (a + around) & (b + around)) { a | b | c cycles Off, On }
    goal no On"#;

/// Lights Out with so many states, and with holes that no press changes.
fn lights(states: u8, more: &str) -> String {
    let tiles: String = (0..states).map(|state| format!("tile S{state} \"{state}\"\n")).collect();
    let cycle = Vec::from_iter((0..states).map(|state| format!("S{state}"))).join(", ");
    format!(
        "{tiles}tile Hole \"#\"\n\
         action press(c: ~Hole) {{ c | c + orthogonal cycles {cycle} }}\n\
         goal no ~(S0 | Hole)\n{more}"
    )
}

/// A board for `lights` that some presses clear, and how many they are.
fn scrambled(size: [i32; 2], states: u8, is_torus: bool, holes: f64) -> (String, u64) {
    let ([rows, cols], mut random) = (size, Rng::with_seed(1));
    let mut draw = |_| (random.f64() >= holes).then(|| random.u8(..states));
    let presses = Vec::from_iter((0..rows * cols).map(&mut draw));
    let at = |row: i32, col: i32| {
        let is_on_board = is_torus || (0..rows).contains(&row) && (0..cols).contains(&col);
        presses[(row.rem_euclid(rows) * cols + col.rem_euclid(cols)) as usize]
            .filter(|_| is_on_board)
    };
    let board = boards::grid(rows as usize, cols as usize, |row, col| {
        let (row, col) = (row as i32, col as i32);
        let turns: u8 = PLUS.iter().filter_map(|(down, right)| at(row + down, col + right)).sum();
        at(row, col).map_or('#', |_| char::from(b'0' + (states - turns % states) % states))
    });
    (board, presses.iter().flatten().copied().map(u64::from).sum())
}

/// The verdict of `linear`, and the length if it is proved shortest.
fn verdict(options: &str, spec: &str, board: &str) -> String {
    let case = solve(format!("{LITTLE_MEMORY} {options}").trim_end(), spec, board);
    assert_eq!(case["solver"], "linear", "{spec}\n{}", case["reason"]);
    let length = if case["optimal"] == true { format!(" {}", case["length"]) } else { "".into() };
    format!("{}{length}", case["verdict"].as_str().unwrap())
}

/// At 100 by 100 every board has exactly one solution.
#[test]
fn a_large_board_is_solved_in_fewest_presses_or_is_over_the_limit() {
    let (board, presses) = scrambled([100, 100], 2, false, 0.0);
    assert_eq!(verdict("", "lights", &board), format!("solved {presses}"));
    let once = lights(2, &format!("limit {presses}")).replace("~Hole)", "~Hole) once");
    assert_eq!(verdict("", &once, &board), format!("solved {presses}"));
    assert_eq!(verdict("", &lights(2, &format!("limit {}", presses - 1)), &board), "impossible");
}

#[test]
fn large_boards_of_other_shapes_and_states_are_solved() {
    for (size @ [rows, cols], states, is_torus, holes) in [
        ([100, 100], 2, true, 0.0),
        ([100, 100], 2, false, 0.1),
        ([100, 100], 3, true, 0.1),
        ([100, 100], 5, false, 0.0),
        ([200, 200], 2, false, 0.0),
        ([5, 5000], 3, false, 0.0),
    ] {
        let shape = format!("board {rows} by {cols}{}", if is_torus { " wrapping" } else { "" });
        let (board, _) = scrambled(size, states, is_torus, holes);
        let verdict = verdict("", &lights(states, &shape), &board);
        assert!(verdict.starts_with("solved"), "{shape}, {states} states: {verdict}");
    }
}

#[test]
fn a_vast_null_space_is_left_alone_when_any_plan_will_do() {
    let mut random = Rng::with_seed(2);
    let board = boards::grid(100, 100, |_, _| random.digit(2));
    assert_eq!(verdict("", &format!("{THREE_OF_A_SQUARE}\nlimit 10000"), &board), "solved");
}

/// The flips of whole squares are independent, and each keeps the parity of every row.
#[test]
fn flipped_squares_are_found_again_and_a_lone_light_is_refuted() {
    let spec = r#"tile Off "0"; tile On "1"; goal no On
        action flip(a: cells, b: a + right + down) { a | b | a + right | a + down cycles Off, On }"#;
    let lit = |cells: &[(usize, usize)]| {
        boards::grid(100, 100, |row, col| if cells.contains(&(row, col)) { '1' } else { '0' })
    };
    assert_eq!(verdict("", spec, &lit(&[(10, 20), (10, 90), (60, 20), (60, 90)])), "solved 3500");
    assert_eq!(verdict("--solver linear", spec, &lit(&[(50, 50)])), "impossible");
}
