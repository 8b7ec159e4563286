//! For every shipped spec, what `run` prints, `verify` accepts.

use std::{fs, path::Path};

use fastrand::Rng;

use super::oracles::{Case, bricks::Bricks, dominoes::Dominoes, slimes::Slimes};
use super::problem::{ACCEPTED, CANNOT_JUDGE, MALFORMED};
use crate::program::Folder;

/// These glyphs in random places, in rows of `cols`.
fn scatter(rng: &mut Rng, glyphs: &str, cols: usize) -> String {
    let mut glyphs: Vec<_> = glyphs.chars().collect();
    rng.shuffle(&mut glyphs);
    glyphs.chunks(cols).flat_map(|row| row.iter().chain(&['\n'])).collect()
}

/// Straight pieces laid at random on a square board, the first of them where it is told.
fn bodies(rng: &mut Rng, side: usize, first: usize, count: u8) -> Vec<u8> {
    let mut cells = vec![b'.'; side * side];
    cells[first..first + 2].fill(b'A');
    for glyph in b'B'..b'B' + count {
        let at = rng.usize(..side - 1) * side + rng.usize(..side - 1);
        let step = [1, side][rng.usize(..2)];
        if cells[at] == b'.' && cells[at + step] == b'.' {
            (cells[at], cells[at + step]) = (glyph, glyph);
        }
    }
    cells
}

/// A small input, for a spec that has a generator.
fn input(name: &str, rng: &mut Rng) -> Option<String> {
    let line = |cells: &[u8]| format!("{}\n", String::from_utf8_lossy(cells));
    Some(match name {
        "slimes-bishop" => Slimes::input(&[Slimes::random(rng, "MMCCBB", 8)]),
        "slimes-cannon" => Slimes::input(&[Slimes::random(rng, "MMCCPP", 8)]),
        _ if name.starts_with("slimes") => Slimes::input(&[Slimes::random(rng, "MMMCCCC", 8)]),
        _ if name.starts_with("bricks") => {
            Bricks::input(&[3, 4, 6].map(|n| Bricks::random(rng, n)))
        }
        "dominoes-holes" => format!(
            "1\n3 3\n{}",
            [(); 2].map(|()| format!("{}x\n", scatter(rng, "####....", 8).trim())).concat()
        ),
        _ if name.starts_with("dominoes") => Dominoes::input(&[
            Dominoes::random(rng, 2, 3),
            Dominoes::scrambled(rng, 2, 4, 9).0,
            Dominoes::scrambled(rng, 3, 3, 9).0,
        ]),
        "doors" => scatter(rng, "@$$o*aA#............", 5),
        "sixteen" => format!("2 3\n{}", scatter(rng, "123456", 1).replace('\n', " ")),
        "thin-ice" => scatter(rng, "p.FF~#1111222233", 4),
        "toll-road" => format!("3 4\n{}", scatter(rng, "011223456789", 1).replace('\n', " ")),
        "klotski" => bodies(rng, 4, 0, 3).chunks(4).map(line).collect(),
        "knights-tour" => format!("3 4 {}{}", rng.char('a'..='d'), rng.u8(1..=3)),
        "lights" => scatter(rng, "000000111111", 4),
        "maze" => format!("5 5\n{}", scatter(rng, "AB######.................", 5)),
        "pegs" => scatter(rng, "ooooooo.....", 4),
        "ricochet" => scatter(rng, "Ro*###..............", 5),
        "pegs-triangle" => {
            let pegs: Vec<_> =
                scatter(rng, "oooooooo..", 10).trim().chars().map(String::from).collect();
            (1..=4)
                .map(|row| {
                    format!(
                        "{}{}\n",
                        " ".repeat(4 - row),
                        pegs[row * (row - 1) / 2..][..row].join(" ")
                    )
                })
                .collect()
        }
        "ricochet-walls" => {
            let rows: Vec<_> = scatter(rng, "Ro*.........", 4).lines().map(String::from).collect();
            let mut walled = |row: &String| {
                let cells: String = row
                    .chars()
                    .flat_map(|it| [it, if rng.u8(..4) == 0 { '|' } else { ' ' }])
                    .collect();
                format!("|{cells}\n+ +{}+ + +\n", if rng.bool() { '-' } else { ' ' })
            };
            rows.iter().fold("+-+-+-+-+\n".to_owned(), |all, row| all + &walled(row))
        }
        "rush-hour" => (0..3).map(|_| line(&bodies(rng, 6, 12, 9))).collect(),
        "rush-hour-database" => format!("01 {} 5\n", line(&bodies(rng, 6, 12, 9)).trim()),
        "sliding" => (0..3)
            .map(|_| format!("2 3\n{}", scatter(rng, "012345", 1).replace('\n', " ") + "\n"))
            .collect(),
        "sokoban" => (0..4)
            .map(|level| {
                format!(
                    "; {level}\n{}\n",
                    scatter(rng, if level == 1 { "@*--" } else { "@$.#------------" }, 4)
                )
            })
            .collect(),
        "chess" | "chess-nightrider" => format!(
            "k7/8/2K5/8/8/8/8/{} w - - {}\n",
            rng.choice(["7R", "3Q4", "6N1"]).unwrap(),
            rng.choice(["#1", "#2", "s#1", "h#2"]).unwrap()
        ),
        "xiangqi" => format!("4k4/R8/1R7/9/9/9/9/9/9/3K5 w #{}\n", rng.u8(1..3)),
        "checkers" => scatter(rng, "bbwW............", 4),
        "breakthrough" => scatter(rng, "PPpp........", 3),
        "othello" => scatter(rng, "xxxooo......", 4),
        "tic-tac-toe" => scatter(rng, "xo.......", 3),
        "hex" => format!("{}\n", rng.u8(1..4)),
        "domineering" => format!("{} {}\n", rng.u8(1..5), rng.u8(1..5)),
        "connect-four" => format!("4455{}\n", rng.choice(["6", "3", "61"]).unwrap()),
        "solitaire-chess" => scatter(rng, "KRBNP...........", 4),
        _ => return None,
    })
}

fn check_folder(folder: &str) {
    let specs = Path::new(env!("CARGO_MANIFEST_DIR")).join("specs");
    for entry in fs::read_dir(specs.join(folder)).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        let Some(name) = file.strip_suffix(".rules") else { continue };
        let mut decided = 0;
        for seed in 0..5 {
            let input = input(name, &mut Rng::with_seed(seed))
                .unwrap_or_else(|| panic!("write a generator for {name}"));
            let folder = Folder::problem(name, &input);
            let ran = folder.qimen("run spec.rules input --time-limit 3");
            assert!([0, CANNOT_JUDGE].contains(&ran.status), "{name}:\n{input}{}", ran.stderr);
            let verified = folder.verify(&ran.stdout);
            // An undecided case prints a line that no judge could take for an answer.
            let expected = if ran.status == 0 { ACCEPTED } else { MALFORMED };
            assert_eq!(
                verified.status, expected,
                "{name}:\n{input}{}{}",
                ran.stdout, verified.stderr
            );
            decided += usize::from(ran.status == 0);
        }
        assert!(decided > 0, "{name}");
    }
}

#[test]
fn founding_specs() {
    check_folder(".");
}

#[test]
fn classics() {
    check_folder("classics");
}

#[test]
fn variants() {
    check_folder("variants");
}

#[test]
fn games() {
    check_folder("games");
}
