//! Random tiny specs and boards. Each theme is near what one solver takes, and is then bent with
//! `once`, `never`, costs, limits, wrapping, and moves and goals from other themes.

use fastrand::Rng;

use super::themes::{AFTERMATHS, COUNTING, DIRS, NUMBERS, THEMES, TILES, Theme};

/// Rows and columns.
pub type Sizes = &'static [(usize, usize)];

pub const TINY: Sizes = &[(1, 5), (2, 2), (2, 3), (3, 2), (2, 3), (2, 4), (3, 3), (3, 3), (3, 4)];
pub const MID_SIZE: Sizes = &[(4, 4), (3, 6), (4, 5), (5, 5), (5, 6)];
/// Of 63 to 65 cells, 128 and 129, and so on; and one whose keys list what has changed.
pub const WORD_BOUNDARIES: Sizes = &[
    (7, 9),
    (8, 8),
    (5, 13),
    (1, 64),
    (8, 16),
    (2, 64),
    (3, 43),
    (16, 16),
    (257, 1),
    (4, 65),
    (16, 32),
    (19, 27),
    (1, 600),
    (9, 64),
    (33, 65),
];

/// A spec, and an input for it.
pub fn case(seed: u64, sizes: Sizes) -> (String, String) {
    let random = &mut Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let theme = &THEMES[seed as usize % THEMES.len()];
    let (rows, cols) = pick(random, sizes);
    let mut lines = vec![
        format!("board {rows} by {cols} [////wrapping]"),
        pick(random, theme.moves).into(),
        format!("goal {}", pick(random, theme.goals)),
    ];
    let other = &THEMES[random.usize(..THEMES.len())];
    let extras = [
        (4, pick(random, theme.moves).into()),
        (8, pick(random, other.moves).into()),
        (10, format!("goal {}", pick(random, other.goals))),
        (7, "[never/lose] [at(1, 1) is A/count(E) < 2/some A & (A + right)/some (A | B) & row(2)/some (B | C) & at(1, 2)/connected(row(1), row(rows), A, orthogonal) and some A]".into()),
        (3, "limit [0/1/2/2/3/4/6/9]".into()),
(5, pick(random, &COUNTING).into()),
(8, pick(random, &AFTERMATHS).into()),
    ];
    for (odds, line) in extras {
        let declares =
            |text: &str| ["piece A", "piece B ", "piece Body"].map(|name| text.contains(name));
        let clashes = lines
            .iter()
            .any(|known| declares(known).into_iter().zip(declares(&line)).any(|(a, b)| a && b));
        lines.extend((random.u8(..odds) == 0 && !clashes).then_some(line));
    }
    let rules: String = lines
        .iter()
        .enumerate()
        .map(|(number, line)| line.replace('#', &number.to_string()) + "\n")
        .collect();
    let fuel = if rules.contains("fuel") || rules.contains("turn =") {
        "var fuel in 0..2 = 2\nvar turn in -1..2 = 0\n"
    } else {
        ""
    };
    let (mark, values) = if rules.contains(".V") { ("mark V 0..3\n", NUMBERS) } else { ("", "") };
    let spec = format!(
        "{TILES}{fuel}{mark}input {{ grid; grid target; {values} }}\n{}",
        expand(random, &rules)
    );
    (spec, boards(random, theme, rows * cols))
}

/// A start, and a target that mostly has the same tiles.
fn boards(random: &mut Rng, theme: &Theme, area: usize) -> String {
    let mut start: Vec<char> = match theme.glyphs {
        "" => ".12345678"
            .chars()
            .chain(std::iter::repeat('#'))
            .take(area)
            .map(|glyph| if area > 6 && glyph > '4' { '#' } else { glyph })
            .collect(),
        glyphs => {
            let singles = expand(random, theme.singles);
            // A larger board has few positions, or few moves, only if most of it is idle.
            let (busy, filler) = if area > 12 {
                (random.usize(8..=area.min(120)), pick(random, &['.', '.', '#']))
            } else {
                (area, '.')
            };
            let drawn = std::iter::repeat_with(|| char::from(pick(random, glyphs.as_bytes())));
            singles
                .chars()
                .chain(drawn)
                .take(busy)
                .chain(std::iter::repeat(filler))
                .take(area)
                .collect()
        }
    };
    // A shuffle of only the busy part keeps it together, anywhere on the board.
    let busy = start.iter().rposition(|glyph| Some(glyph) != start.last()).map_or(0, |at| at + 2);
    let shuffled = if area > 12 && random.bool() { busy } else { area };
    random.shuffle(&mut start[..shuffled]);
    start.rotate_right(random.usize(..area));
    let mut target = start.clone();
    for _ in 0..random.usize(1..4) {
        let (a, b) = (random.usize(..area), random.usize(..area));
        match (target[a], target[b]) {
            ('.', '.') if theme.singles.is_empty() => (target[a], target[b]) = ('a', 'a'),
            ('#', _) | (_, '#') => {}
            _ => target.swap(a, b),
        }
    }
    format!("{}\n{}\n", String::from_iter(start), String::from_iter(target))
}

pub fn pick<T: Copy>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())]
}

pub fn expand(random: &mut Rng, template: &str) -> String {
    let terms = "[/////costs 2/costs 0/costs from.row/costs if from is M then 3 else 1] [///////if from.col > 1/if not from is M]";
    let mut text =
        template.replace("DIRS", DIRS).replace("TERMS", terms).replace("ONCE", "[////once]");
    while let Some(open) = text.rfind('[') {
        let close = open + text[open..].find(']').unwrap();
        let choice = pick(random, &text[open + 1..close].split('/').collect::<Vec<_>>()).to_owned();
        text.replace_range(open..=close, &choice);
    }
    text
}
