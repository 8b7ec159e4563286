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
