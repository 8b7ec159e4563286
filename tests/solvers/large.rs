//! Contest problems with few variables on large boards, against plain programs for each.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;
use itertools::Itertools;

use super::{boards, outcome, qimen, solve};

fn digits(side: usize, seed: u64) -> (Vec<Vec<i64>>, String) {
    let rng = &mut Rng::with_seed(seed);
    let rows = (0..side).map(|_| (0..side).map(|_| rng.i64(0..10)).collect_vec()).collect_vec();
    let text = rows.iter().map(|row| row.iter().join(" ") + "\n").collect();
    (rows, text)
}

fn answer(solver: &str, spec: &str, input: &str) -> String {
    qimen(&format!("run --time-limit 300 --solver {solver}"), spec, input).1.trim().into()
}

const GATHERING: &str = r#"
    tile Road "." blank; tile Cart "@"; mark Coins 0..9
    var gold in 0..MOST = 0
    piece Cart { leap right | down }
    reaction gather after move { gold = gold + to.Coins }
    goal at(rows, cols) is Cart
    maximize gold
    input { grid Coins spaced; at(1, 1) becomes Cart }
    output { solved "{gold}" }"#;

#[test]
fn a_var_that_only_an_objective_reads_is_a_gain() {
    let (coins, input) = digits(300, 1);
    let mut best = vec![vec![0; 301]; 301];
    for (row, col) in (0..300).cartesian_product(0..300).skip(1) {
        best[row + 1][col + 1] = best[row][col + 1].max(best[row + 1][col]) + coins[row][col];
    }
    assert_eq!(
        answer("path", &GATHERING.replace("MOST", "9999"), &input),
        best[300][300].to_string()
    );
}

#[test]
fn such_a_var_still_keeps_to_its_range() {
    let (_, output) = qimen("run", &GATHERING.replace("MOST", "5"), "0 9\n2 1\n");
    assert_eq!(output, "3\n");
}

#[test]
fn gains_under_a_long_limit() {
    let spec = r#"
        tile Road "." blank; tile Cart "@"; mark Coins 0..9
        piece Cart { leap orthogonal costs to.Coins }
        limit 3001; maximize cost
        input { grid Coins spaced; at(1, 1) becomes Cart }
        output { solved "{cost}" }"#;
    // After a 1 it goes to and fro between the 8 and the 9.
    assert_eq!(answer("path", spec, "0 1 8\n0 0 9\n"), (1 + 1500 * 17).to_string());
}

#[test]
fn the_longest_way_downhill() {
    let spec = r#"
        tile Snow "." blank; tile Ski "S"; mark Height 0..9999
        piece Ski { leap orthogonal if to.Height < from.Height }
        maximize length
        input { grid Height spaced; at(1, 1) becomes Ski }
        output { solved "{length}" }"#;
    // The heights fall along a snake through every cell, and each row is a short cut to the next.
    let height =
        |row: usize, col| 9999 - 60 * row - if row.is_multiple_of(2) { col } else { 59 - col };
    let input: String =
        (0..60).map(|row| (0..60).map(|col| height(row, col)).join(" ") + "\n").collect();
    assert_eq!(answer("path", spec, &input), "3599");
}

#[test]
fn keys_and_doors() {
    let spec = r##"
        tile Floor "." blank; tile Wall "#"; tile Me "@"; tile Key "a".."d"; tile Door "A".."D"
        piece Me { leap orthogonal onto Floor | Key }
        reaction unlock after capture of Key { Door(captured.value) becomes Floor }
        goal at(rows, cols) is Me
        output { solved "{length}"; impossible "-1" }"##;
    for seed in 0..5 {
        let rng = &mut Rng::with_seed(seed);
        let mut cells = (0..900).map(|_| *rng.choice(b"........#ABCD").unwrap()).collect_vec();
        b"abcd".iter().for_each(|&key| cells[rng.usize(1..899)] = key);
        (cells[0], cells[899]) = (b'@', b'.');
        let (mut seen, mut open) = (HashSet::from([(0, 0)]), VecDeque::from([(0usize, 0u8, 0)]));
        let shortest = loop {
            let Some((cell, keys, length)) = open.pop_front() else { break -1 };
            if cell == 899 {
                break length;
            }
            let near =
                [cell.wrapping_sub(30), cell.wrapping_sub(1), cell + 1, cell + 30].into_iter();
            for next in
                near.filter(|&it| it < 900 && (it / 30 == cell / 30 || it % 30 == cell % 30))
            {
                let keys = match cells[next] {
                    b'#' => continue,
                    door @ b'A'..=b'D' if keys >> (door - b'A') & 1 == 0 => continue,
                    key @ b'a'..=b'd' => keys | 1 << (key - b'a'),
                    _ => keys,
                };
                open.extend(seen.insert((next, keys)).then_some((next, keys, length + 1)));
            }
        };
        let input = boards::grid(30, 30, |row, col| cells[row * 30 + col].into());
        assert_eq!(answer("path", spec, &input), shortest.to_string(), "{input}");
    }
}

#[test]
fn forced_moves_end_in_a_win_or_in_a_circle() {
    let spread = r#"tile Green "."; tile Ripe "r"; action day { Green & (Ripe + orthogonal) becomes Ripe }; goal no Green"#;
    let field = boards::grid(300, 300, |row, col| if row + col == 0 { 'r' } else { '.' });
    assert_eq!(outcome(spread, &field), "search solved 598");
    let blink = r#"tile Off "."; tile On "x"; action tick { cells cycles Off, On }; goal no On"#;
    assert_eq!(solve("--solver search", blink, "x.\n..\n")["verdict"], "impossible");
}

const SQUARES: &str = r##"
    tile Free "." ; tile Wall "#"; tile Used "x"
    action lay(p: Free) if p + right is Free and p + down is Free and p + down + right is Free {
      p | p + right | p + down | p + down + right becomes Used
    }"##;

#[test]
fn moves_that_use_up_their_cells_are_a_tiling() {
    let (tiling, packing) =
        (format!("{SQUARES}\ngoal no Free"), format!("{SQUARES}\nminimize count(Free)"));
    let board = |side| boards::grid(side, side, |_, _| '.');
    assert_eq!(solve("--solver sat", &tiling, &board(24))["length"], 144);
    assert_eq!(outcome(&packing, &board(7)), "sat solved 9");
    let ring = boards::grid(24, 24, |row, col| {
        if (11..13).contains(&row) && (11..13).contains(&col) { '#' } else { '.' }
    });
    assert_eq!(solve("--solver sat", &tiling, &ring)["verdict"], "impossible");
}

#[test]
fn inventory_counts_are_part_of_a_tiling() {
    let spec = r#"
        tile Bare "."; tile Laid "x"
        var small in 0..SMALL = 0
        action tiny(p: Bare) { p becomes Laid; small = small + 1 }
        action lay(p: Bare) if p + right is Bare and p + down is Bare and p + down + right is Bare {
          p | p + right | p + down | p + down + right becomes Laid
        }
        goal no Bare; optimal"#;
    let board = boards::grid(7, 7, |_, _| '.');
    assert_eq!(solve("--solver sat", &spec.replace("SMALL", "13"), &board)["length"], 9 + 13);
    assert_eq!(
        solve("--solver sat", &spec.replace("SMALL", "12"), &board)["verdict"],
        "impossible"
    );
}

#[test]
fn a_walker_among_marks_that_drift() {
    let spec = r#"
        board 20 by 60 wrapping
        tile Ground "." blank; tile Me "@"; mark Wind; glyph "<" = Ground on Wind
        action go(p: Me, d: right | down) if p.row + d.row <= 20 and p.col + d.col <= 60 { move p, p + d }
        action wait { }
        reaction blow after move { let next = Wind + left; cells loses Wind; next gains Wind }
        never some Me & Wind
        goal at(20, 60) is Me; optimal
        input { grid; at(1, 1) becomes Me }
        output { solved "{length}"; impossible "-1" }"#;
    let rng = &mut Rng::with_seed(4);
    let wind = (0..1200).map(|cell| cell > 0 && rng.u8(..3) == 0).collect_vec();
    let (mut here, mut time) = (HashSet::from([(0, 0)]), 0);
    while !here.contains(&(19, 59)) {
        time += 1;
        let steps =
            here.iter().flat_map(|&(row, col)| [(row, col), (row + 1, col), (row, col + 1)]);
        here = steps
            .filter(|&(row, col)| row < 20 && col < 60 && !wind[row * 60 + (col + time) % 60])
            .collect();
        assert!(!here.is_empty());
    }
    let input = boards::grid(20, 60, |row, col| if wind[row * 60 + col] { '<' } else { '.' });
    assert_eq!(answer("path", spec, &input), time.to_string());
}

#[test]
fn neighbourhoods_that_look_alike_have_the_same_moves() {
    let spec = r#"
        tile Floor "0" blank; tile Me "@"; mark Wall; glyph "1" = Floor on Wall
        var broken in 0..2 = 0
        piece Me { leap orthogonal | step(2, 1) }
        reaction smash after move { if to is Wall { broken = broken + 1 } }
        goal at(rows, cols) is Me; optimal
        input { grid; at(1, 1) becomes Me }
        output { solved "{length}"; impossible "-1" }"#;
    let rng = &mut Rng::with_seed(5);
    for _ in 0..4 {
        let walls = (0..2500).map(|_| rng.bool()).collect_vec();
        let input = boards::grid(50, 50, |row, col| if walls[row * 50 + col] { '1' } else { '0' });
        assert_eq!(answer("path", spec, &input), answer("search", spec, &input));
    }
}

#[test]
fn flooding_has_a_lower_bound() {
    let spec = r#"
        tile Colour 0..5
        action flood(k: tiles(Colour)) { region(at(1, 1), orthogonal) becomes k }
        goal GOAL; optimal"#;
    let rng = &mut Rng::with_seed(6);
    let colours = (0..49).map(|_| rng.char('0'..='5')).collect_vec();
    let input = boards::grid(7, 7, |row, col| colours[row * 7 + col]);
    let [bounded, blind] =
        ["any k in tiles(Colour): all cells on k", "all c in cells: c.value == at(1, 1).value"]
            .map(|goal| solve("", &spec.replace("GOAL", goal), &input));
    assert_eq!(bounded["length"], blind["length"]);
    assert!(bounded["positions"].as_u64().unwrap() * 10 < blind["positions"].as_u64().unwrap());
}

#[test]
fn a_flood_that_is_dear_still_fits_its_limit_under_objectives() {
    for objectives in ["maximize cost", "minimize length; maximize cost", "ties by count(Colour)"] {
        let spec = format!(
            "tile Colour 0..2
            action flood(k: tiles(Colour)) costs 2 {{ region(at(1, 2), orthogonal) becomes k }}
            goal any k in tiles(Colour): all cells on k
            limit 2; {objectives}"
        );
        assert_eq!(solve("", &spec, "200\n120\n")["length"], 2, "{objectives}");
    }
}

#[test]
fn cases_of_one_small_puzzle_get_the_answers_that_they_get_alone() {
    let spec = r#"
        board 2 by 4
        tile Digit 1..8
        action turn(k: 1..3) {
          if k == 1 { for c in row(1) { swap c, c + down } }
          if k == 2 { rotate cells by right }
          if k == 3 { swap at(1, 2), at(1, 3); swap at(1, 2), at(2, 3); swap at(1, 2), at(2, 2) }
        }
        goal all c in cells: c.value == (c.row - 1) * 4 + c.col
        optimal; ties by k
        input { cases { grid } }
        output { move "{k}"; joined ""; solved "={moves}" }"#;
    let (rng, mut digits) = (&mut Rng::with_seed(7), *b"12345678");
    let case = |_| {
        rng.shuffle(&mut digits);
        boards::grid(2, 4, |row, col| digits[row * 4 + col].into()) + "\n"
    };
    let cases = (0..40).map(case).collect_vec();
    let alone: String = cases.iter().map(|case| qimen("run", spec, case).1).collect();
    assert_eq!(qimen("run", spec, &cases.concat()).1, alone);
    assert_eq!(solve("", spec, &cases.concat())["positions"], 0, "none is searched by itself");
}

#[test]
fn a_tour_with_few_traps_is_found_by_descent() {
    let spec = r#"
        tile Fresh "." blank; tile Seen "x"; tile Ship "S"
        action jump(p: Fresh) if all s in Ship: s.row != p.row and s.col != p.col { Ship becomes Seen; p becomes Ship }
        goal no Fresh"#;
    let result = solve("", spec, &boards::grid(20, 20, |_, _| '.'));
    assert_eq!(result["length"], 400);
    assert!(result["positions"].as_u64().unwrap() < 20_000);
}

/// The corridor winds through the board, so that each day changes one cell.
#[test]
fn a_long_simulation_prints_its_last_board() {
    let spec = r##"
        tile Dry "." blank; tile Wet "~"; tile Wall "#"
        action day { Dry & (Wet + orthogonal) becomes Wet }
        goal no Dry
        output { solved "{length}\n{board}"; impossible "never" }
    "##;
    let row = |row: usize| match row % 4 {
        1 => format!("{}.\n", "#".repeat(400)),
        3 => format!(".{}\n", "#".repeat(400)),
        _ => format!("{}\n", ".".repeat(401)),
    };
    let board = String::from_iter((0..401).map(row)).replacen('.', "~", 1);
    let days = board.matches('.').count();
    let run = |board: &str| qimen("run --time-limit 300", spec, board).1;
    assert_eq!(run(&board), format!("{days}\n{}", board.replace('.', "~")));
    assert_eq!(run(&board.replacen("#.\n", "##\n", 1)), "never\n");
}
