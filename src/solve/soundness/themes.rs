//! The parts from which random specs are made.

/// In these, `[a/b]` is a choice; `#` makes a name unique; `TERMS` stands for
/// an optional `costs` and `if`, and `ONCE` for an optional `once`.
pub struct Theme {
    /// Drawn with their frequency here, after one each of `singles`.
    pub glyphs: &'static str,
    pub singles: &'static str,
    pub moves: &'static [&'static str],
    pub goals: &'static [&'static str],
}

pub const TILES: &str = "tile E \".\" blank\ntile A \"a\"\ntile B \"b\"\ntile C \"c\"\ntile W \"#\"\ntile N 1..8\n\
                     tile R \"r\"..\"t\" rigid\ntile H \"h\" rigid\nmark M\nglyph \"m\" = E on M\nglyph \"x\" = A on M\nlet Body = R | H\n";
pub const DIRS: &str = "([orthogonal/orthogonal/orthogonal/diagonal/around/symmetric(1, 2)/right | down/left | right/step(0, 2) | up])";

pub const THEMES: [Theme; 10] = [
    Theme {
        glyphs: "....aaaa#",
        singles: "",
        moves: &[
            "action flip# along [around/around/orthogonal | step(1, 1)/right | step(0, 2)] { E E -> A A; A A -> E E }",
        ],
        goals: &["matches target", "no A", "no E"],
    },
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
            "action turn#(from: [cells/~M/~(B + orthogonal)/~(A + up)]) ONCE TERMS { from cycles E, A, W }",
            "action build#(from: [E/A/E | A]) ONCE TERMS { from becomes [W/A/E] }",
        ],
        goals: &[
            "not connected(B, C, E, DIRS) and not connected(C, B, A, DIRS)",
            "not (connected(B, C, E | A, DIRS) or connected(at(1, 1), row(rows), A, DIRS))",
            "all t in tiles(E | A): [no/not some] (reach(B, t[/ | C], DIRS)[/ + orthogonal/ + DIRS]) & (C[/ + orthogonal/ + DIRS])",
            "count(reach([B/at(1, 1)], E | C, DIRS) & [C/row(rows)]) [== 0/< 1/> 0] and [at(1, 2) is not A/1 == 1]",
            "[not all C on/at(rows, cols) is not/not all row(1) on] reach(B, A | C, DIRS)",
            "if connected(B, C, E, DIRS) then [1 == 0/some W] else not any c in C: connected(B, c, A, DIRS)",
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
            "all r in 1..rows: no A & row(r) & [cells/column(r)]",
            "at(1, 1) is E",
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
        goals: &[
            "no C",
            "count(C) == 0",
            "count(C) <= 1",
            "not (some C or some A & row(1))",
            "no C & row(1)",
            "count(E) + count(A | B) == rows * cols",
            "no C and at(1, 1) is A",
        ],
    },
    Theme {
        glyphs: "......amx#",
        singles: "b",
        moves: &[
            "action walk# along DIRS TERMS { B E -> E B }\naction push# along orthogonal TERMS { B A E -> E B A }",
            "action go#(from: B, d: DIRS) TERMS { if from + d is A { require from + d * 2 is E; move from + d, from + d * 2 }; require from + d is E; move from, from + d }",
            "action go#(d: DIRS) { for p in B { require p + d is [E/~W]; move p, p + d } }",
            "action go#(d: DIRS) if some (B + d) & [E/M/cells] { let t = B + d; [B becomes E/B + d * 2 & A becomes E]; t becomes B; [/A & (B + d) becomes E] }",
            "action pull# along DIRS { E B A -> B A E }",
            "piece B { leap orthogonal }\naction lay#(from: B, to: (from + DIRS) & E & M) { to becomes A }",
            "action nudge#(d: orthogonal) { rewrite along d { [A/B/(A & ~M)] E -> E [A/B] } }",
            "action tilt#(d: orthogonal) { repeat { rewrite along d { (A | B) E -> E (A | B) } } }",
        ],
        goals: &[
            "all A on M",
            "all M on A",
            "some B & M",
            "any c in [M/B/cells]: c is [B/A] [/and c.row == 1/and c + up is E]",
            "count(A & M) == count(M) and count(A) == count(M)",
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
            "count(E) == rows * cols - count(W)",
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

/// Ways to add `var`s to any theme.
pub const COUNTING: [&str; 7] = [
    "action dear#(p: E | A) costs if fuel == 2 then [3/0] else 1 { p cycles E, A; fuel = [0/fuel] }",
    "reaction burn# after move { fuel = fuel - 1 }\n\
     action rest#() { fuel = [2/fuel + 1/turn + 1] }",
    "reaction tick# after move { turn = [1 - turn/(turn + 1) % 3/1 + turn/fuel - turn] }\n\
     [/goal turn == 1/goal 0 < turn]",
    "reaction feed# after capture of ~E { let old = fuel; fuel = 0; turn = old - 1 + turn }",
    "action bomb#(p: ~E & ~Body) costs [1/fuel] if [fuel > 1/fuel != 1/2 <= fuel + turn] { \
     p becomes E; fuel = fuel - 1 }",
    "action pick#(p: A) { let s = if fuel == 2 then p else p + right; fuel = max(0, fuel - 1); \
     s & ~Body becomes E; if fuel < 1 { turn = turn + 1 } }",
    "action count#(p: cells) { for c in p + orthogonal { if c is A { turn = turn + 1 } }; \
     require turn [>/==/<=] 1; p & E becomes A; turn = [0/-turn + 1] }",
];
