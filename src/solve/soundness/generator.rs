//! Random tiny specs and boards. Each theme is near what one solver takes, and is then bent with
//! `once`, `never`, costs, limits, wrapping, and moves and goals from other themes.

use fastrand::Rng;

/// In these, `[a/b]` is a choice; `#` makes a name unique; `TERMS` stands for
/// an optional `costs` and `if`, and `ONCE` for an optional `once`.
struct Theme {
    /// Drawn with their frequency here, after one each of `singles`.
    glyphs: &'static str,
    singles: &'static str,
    moves: &'static [&'static str],
    goals: &'static [&'static str],
}

const TILES: &str = "tile E \".\" blank\ntile A \"a\"\ntile B \"b\"\ntile C \"c\"\ntile W \"#\"\ntile N 1..8\n\
                     tile R \"r\"..\"t\" rigid\ntile H \"h\" rigid\nmark M\nglyph \"m\" = E on M\nglyph \"x\" = A on M\nlet Body = R | H\n";
const DIRS: &str = "([orthogonal/orthogonal/orthogonal/diagonal/around/symmetric(1, 2)/right | down/left | right/step(0, 2) | up])";

const THEMES: [Theme; 9] = [
    Theme {
        glyphs: "....aaaa#",
        singles: "",
        moves: &[
            "action flip# along DIRS ONCE TERMS { E E -> A A; A A -> E E }",
            "action flip#(p: E | A, q: p + DIRS) ONCE if p.tile == q.tile { p | q cycles E, A }",
            "action flip#(p: E | A, q: E | A) if abs(p.row - q.row) + abs(p.col - q.col) == 1 and p.tile != q.tile { swap p, q }",
            "action step# along DIRS TERMS { A E -> E A }",
            "action fill# along DIRS TERMS { E E -> A A }",
        ],
        goals: &["matches target", "matches target", "no A", "all M on A"],
    },
    Theme {
        glyphs: "...aaa#",
        singles: "bc",
        moves: &[
            "action turn#(from: E | A) ONCE TERMS { from cycles E, A }",
            "action turn#(from: [cells/~M]) ONCE TERMS { from cycles E, A, W }",
            "action build#(from: [E/A/E | A]) ONCE TERMS { from becomes [W/A/E] }",
        ],
        goals: &[
            "not connected(B, C, E, DIRS) and not connected(C, B, A, DIRS)",
            "not (connected(B, C, E | A, DIRS) or connected(at(1, 1), row(rows), A, DIRS))",
        ],
    },
    Theme {
        glyphs: "...aaa",
        singles: "",
        moves: &[
            "action press#(from: cells) ONCE TERMS { from | from + DIRS cycles E, A[/, B] }",
            "action press#(from: [E | A/A]) TERMS { for c in from + DIRS { if c is A { c becomes E } else { c becomes A } } }",
            "action line#(k: 1..rows) ONCE { row(k) cycles E, A }",
            "action cross#(from: cells) TERMS { row(from.row) | column(from.col) cycles E, A }",
        ],
        goals: &[
            "no A",
            "count(E) == rows * cols",
            "matches target",
            "no A & row(1)",
            "all c in cells: c is A",
        ],
    },
    Theme {
        glyphs: "...ccc",
        singles: "[ab/aab/abb/a]",
        moves: &[
            "piece A { [slide/leap/glide/hop] DIRS [/within 2] onto E | C TERMS }\npiece B { leap DIRS onto E | C [//leaving C] }\n\
             reaction split after capture of C { [E & (to + DIRS) becomes C/for c in to + DIRS { if c is E { c becomes C } }/let s = E & (to + DIRS); s becomes C/] }",
            "action shift#(from: A | B, to: A | B) ONCE if from != to { swap from, to }",
            "action rook#(from: A, to: ~A) if (from.row == to.row or from.col == to.col) and count(between(from, to) & ~E) [== 0/< 2] { move from, to }",
        ],
        goals: &["no C", "count(C) == 0", "count(C) <= 1", "not (some C or some A & row(1))"],
    },
    Theme {
        glyphs: "......amx#",
        singles: "b",
        moves: &[
            "action walk# along DIRS TERMS { B E -> E B }\naction push# along orthogonal TERMS { B A E -> E B A }",
            "action go#(from: B, d: DIRS) TERMS { if from + d is A { require from + d * 2 is E; move from + d, from + d * 2 }; require from + d is E; move from, from + d }",
            "action pull# along DIRS { E B A -> B A E }",
            "piece B { leap orthogonal }\naction lay#(from: B, to: (from + DIRS) & E & M) { to becomes A }",
            "action tilt#(d: orthogonal) { repeat { rewrite along d { (A | B) E -> E (A | B) } } }",
        ],
        goals: &[
            "all A on M",
            "all M on A",
            "some B & M",
            "count(A & M) == count(A)",
            "at(1, 1) is B and no A & column(cols)",
            "matches target",
        ],
    },
    Theme {
        glyphs: "",
        singles: "",
        moves: &[
            "action slide# along DIRS TERMS { N E -> E N }",
            "action trade#(from: N, to: from + DIRS) TERMS { swap from, to }",
        ],
        goals: &[
            "matches target",
            "all c in N: c.value == (c.row - 1) * cols + c.col",
            "at(1, 1).value == 1 and at(1, 2).tile == N(2)",
        ],
    },
    Theme {
        glyphs: "..aaaa#",
        singles: "",
        moves: &[
            "action jump# along DIRS ONCE TERMS { A A E -> E E A }",
            "action spend#(from: A) { from becomes E; fuel = fuel - 1 }",
            "action grow# along DIRS { A E _ -> A A _ }",
        ],
        goals: &[
            "count(A) == 1",
            "count(A) < 2",
            "count(A) + 2 * count(W) == 3",
            "count(A) > count(E)",
            "no A or fuel == 0",
        ],
    },
    Theme {
        glyphs: "......rrsstth",
        singles: "h",
        moves: &[
            "piece Body { [leap/slide/glide] DIRS [//onto E | R] [/if body.width > 1/if count(body) == 1] }",
            "action shove#(from: Body, d: DIRS) TERMS { require no (body + d) & ~body & ~E; move from, from + d }",
        ],
        goals: &[
            "some H & row(rows)",
            "at(1, 1) is H",
            "all H on column(1)",
            "at(rows, 1).value == 2",
            "matches target",
        ],
    },
    Theme {
        glyphs: "....abc#m",
        singles: "",
        moves: &[
            "action shoot#(from: A, d: DIRS) TERMS { (E | B) & ray(from, d) becomes [C/B/from.tile] }",
            "action paint#(from: cells, t: tiles(A | B)) TERMS { region(from, orthogonal) becomes t }",
            "action mix# along DIRS TERMS { (A | B) [_/E/M/(~E)] (A | C) -> (A | C) _ (A | B) }",
            "action eat#(from: ~E & ~W, to: (from + DIRS) & ~W) if from.tile != to.tile { move from, to }\nreaction feed# after capture of A | B { if captured == A { to becomes C } }",
            "action rise#(from: E) if [some/no] (from + DIRS) & A and any c in from + around: c is B { from becomes if from.row % 2 == 0 then A else B }",
        ],
        goals: &[
            "no A",
            "no B | C",
            "count(A) == count(B)",
            "some C & M",
            "all c in A: no (c + orthogonal) & B",
            "A == at(1, 1)",
        ],
    },
];

/// A spec, and an input for it.
pub fn case(seed: u64) -> (String, String) {
    let random = &mut Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let theme = &THEMES[seed as usize % THEMES.len()];
    let (rows, cols) =
        pick(random, &[(1, 5), (2, 2), (2, 3), (3, 2), (2, 3), (2, 4), (3, 3), (3, 3), (3, 4)]);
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
        (7, "never [at(1, 1) is A/count(E) < 2/some A & (A + right)/some (A | B) & row(2)/connected(row(1), row(rows), A, orthogonal) and some A]".into()),
        (3, "limit [0/1/2/2/3/4/6/9]".into()),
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
    let fuel = if rules.contains("fuel") { "var fuel in 0..2 = 2\n" } else { "" };
    let spec = format!("{TILES}{fuel}input {{ grid; grid target }}\n{}", expand(random, &rules));
    (spec, boards(random, theme, rows * cols))
}

/// A start, and a target that mostly has the same tiles.
fn boards(random: &mut Rng, theme: &Theme, area: usize) -> String {
    let mut start: Vec<char> = match theme.glyphs {
        "" => ".12345678###"
            .chars()
            .take(area)
            .map(|glyph| if area > 6 && glyph > '4' { '#' } else { glyph })
            .collect(),
        glyphs => {
            let singles = expand(random, theme.singles);
            singles
                .chars()
                .chain(std::iter::repeat_with(|| char::from(pick(random, glyphs.as_bytes()))))
                .take(area)
                .collect()
        }
    };
    random.shuffle(&mut start);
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

fn pick<T: Copy>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())]
}

fn expand(random: &mut Rng, template: &str) -> String {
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
