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
                     tile R \"r\"..\"t\" rigid\ntile H \"h\" rigid\nmark M\nmark G \"d\"..\"f\"\nglyph \"m\" = E on M\nglyph \"x\" = A on M\nlet Body = R | H\n";
pub const DIRS: &str = "([orthogonal/orthogonal/orthogonal/diagonal/around/symmetric(1, 2)/right | down/left | right/step(0, 2) | up])";

pub const THEMES: [Theme; 23] = [
    Theme {
        glyphs: "......mm#c",
        singles: "[b/b/bb/]",
        moves: &[
            "piece B { leap DIRS [/onto E | C] TERMS }\nreaction burn# after move { [(C + DIRS) & ~W/(C + down) & (E | B)/(C + up) & E/W] becomes [C/C/E] }",
            "piece B { leap DIRS }\naction wait#() { }\nreaction blow# after move { let next = M + DIRS; cells loses M; next gains M }\n[/never some B & M]",
            "action enter#() if no B { at(1, 1) becomes B }\naction go#(from: B, d: DIRS) { move from, from + d; [/if some C { M & ~W becomes C; C & row(1) becomes E }] }",
        ],
        goals: &["at(rows, cols) is B", "some B & M", "no B", "some B & row(1) and count(C) > 1"],
    },
    Theme {
        glyphs: "..aabc",
        singles: "",
        moves: &[
            "action fill#(t: tiles(E | A | B | C)) [/costs 2] { region(at(1, [1/2]), DIRS) becomes t }",
        ],
        goals: &[
            "region(at(1, 1), orthogonal) == cells",
            "any t in tiles(E | A | B): all cells on t",
            "count(A) == rows * cols",
            "all cells on B or no A",
        ],
    },
    Theme {
        glyphs: "........m#",
        singles: "",
        moves: &[
            "action lay# along DIRS ONCE TERMS { E E -> [A A/A B/B C] }",
            "action lay#(from: E, d: right | down) [/if turn < 1] { require from + d is E; from | from + d becomes A; [turn = turn + 1/fuel = fuel - 1] }",
            "action lay# along orthogonal TERMS { E E [E/W] -> A B [C/W] }",
            "action lay#(from: E) TERMS { require all from + (right | down) on E; from + (right | down) becomes A; from becomes B }",
        ],
        goals: &[
            "no E",
            "count(E) [==/<=] [1/2]",
            "all M on A",
            "no E & row(1) and no A & (A + down)",
            "count(A) == 4 and connected(A, orthogonal)",
        ],
    },
    Theme {
        glyphs: "......dm#c",
        singles: "[b/b/ab]",
        moves: &[
            "piece B { [leap/slide/glide/hop] DIRS onto E | C TERMS }\nreaction open# after capture of C { [W/W & (to + around)/A] becomes E }",
            "action go#(from: B, d: DIRS) TERMS { let ahead = [from + d/ray(from, d) & E/(A | B) + d]; require some E & ahead; for p in E & ahead { for q in B { swap p, q } } }",
            "action tilt#(d: orthogonal) { repeat { rewrite along d { (A | B) E -> E (A | B) } } }",
            "action walk#(from: at(fuel + 1, turn + 2) + DIRS) TERMS { require from is not W; fuel = from.row - 1; turn = from.col - 2 }",
        ],
        goals: &[
            "some B & M",
            "at(rows, cols) is B and no C",
            "(sum p in A | B: p.row) == 3",
            "some A & (B + DIRS)",
            "all p in B: no W & between(p, at(1, 1))",
        ],
    },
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
    Theme {
        glyphs: "....aabc#m",
        singles: "",
        moves: &[
            "action tilt#(d: DIRS) ONCE { repeat { rewrite along d { (A | B) [E/E/(E & ~M)/(E | C)] -> E (A | B)[///; A A -> E B] } } }",
            "action pop#(from: A | B | C) TERMS { require count(region(from, DIRS)) > [0/1]; region(from, orthogonal) becomes E; repeat { rewrite along down { (~E & ~W) E -> E (~E & ~W) } } }",
            "action pop#(c: [A | B/cells]) [/if count(region(c, orthogonal)) > 1/costs count(region(c, orthogonal))] { region(c, orthogonal) becomes [E/C] }",
            "action pack#() { repeat { for x in 1..cols - 1 { if no (A | B) & column(x) { for e in column(x) { swap e, e + right } } } } }",
            "action fill#(t: tiles(E | A | B)) if t != at(1, 1).tile { region(at(1, 1), DIRS) becomes t }",
            "action grow#() { [A/E] & ([B/A] + DIRS) becomes [B/A] }",
            "action trade#(p: ~W, q: (p + (right | down)) & ~W) ONCE { swap p, q; rewrite along [right | down/orthogonal] { A A [A/_] -> E E E; B B -> C E } }",
            "action sift#(d: orthogonal) { for p in [A/A | B] { if p + d is E { move p, p + d } else if p + d is B { p becomes C } } }",
        ],
        goals: &[
            "no A",
            "no A | B",
            "all M on A",
            "no A & (B + orthogonal)",
            "region(at(1, 1), orthogonal) == cells",
            "matches target",
            "A.width < 2 and B.height < 2",
        ],
    },
    Theme {
        glyphs: "......amc#",
        singles: "b",
        moves: &[
            "action shove#(d: DIRS) { for p in B { let train = reach(p, A, d); for gap in (train + d) & E { if gap != p + d { gap becomes A }; move p, p + d } } }",
            "action hop#(from: B, to: [reach(from, E, DIRS) & E/E & M/E]) ONCE TERMS { move from, to }",
            "piece B { leap orthogonal [/onto E | A] }\nreaction chase# after move { for g in C { for p in B { let d = if g.row != p.row then step((p.row - g.row) / abs(p.row - g.row), 0) else step(0, min(1, max(-1, p.col - g.col))); if g + d is [E/E | B] { move g, g + d } } } }",
            "action walk# along orthogonal ONCE TERMS { B E -> E B; B A E -> E B A }\nnever some (A & ~M) & (A + right) [/& (W + down)]",
            "action walk# along orthogonal if [connected(B, M, E, orthogonal)/count(A & M) < 2/no C & (B + around)] { B E -> E B; B A E -> E B A }",
            "action leap#(p: E) if all s in B: s.row != p.row and abs(s.row - p.row) != abs(s.col - p.col) { B becomes [C/E]; p becomes B }",
            "action zap#(from: B, d: DIRS) TERMS { for c in ray(from, d) { if no between(from, c) & W { c cycles E, C } } }",
        ],
        goals: &[
            "all A on M",
            "some B & M",
            "no A",
            "no E",
            "at(rows, cols) is B",
            "some B & row(1) and some C",
            "any c in M: c is B or c + up is A",
        ],
    },
    Theme {
        glyphs: "1122344",
        singles: "",
        moves: &[
            "action roll#(r: 1..rows) [//costs r] { for c in 1..cols - 1 { swap at(r, c), at(r, c + 1) } }\naction drop#(c: [1..cols/1..1]) { for r in 1..rows - 1 { swap at(r, c), at(r + 1, c) } }",
            "action twist#(from: ~row(rows) & ~column(cols)) ONCE TERMS { swap from, from + right; swap from + right, from + right + down; swap from + right + down, from + down }",
            "action merge#(d: orthogonal) { repeat { rewrite along d { N E -> E N } }; for c in N { if c is N and c + d is N and c.tile == (c + d).tile [and c.value < 8/] { c + d becomes N(c.value [+ 1/* 2]); c becomes E } } }",
            "action leap#(from: N, d: DIRS) if from + d * from.value is N  { move from, from + d * from.value }",
        ],
        goals: &[
            "matches target",
            "matches target",
            "any v in 1..4: all N(v) on row(1) and some N(v)",
            "any v in 1..2: at(1, 1) is N(v) and at(rows, cols) is N(v + 1)",
            "count(N) < 3",
            "all c in N: c + right is not N or c.value <= (c + right).value",
        ],
    },
    Theme {
        glyphs: "....aab12",
        singles: "",
        moves: &[
            "action peek#(from: A, d: DIRS) if (from + d).value [> 0/== 0] { swap from, from + d }",
            "action share#(from: A | B) costs [4 % count(B)/count(A) - 2/from.col - 2] { from cycles A, B }",
            "action spin#(from: A) { from becomes B; repeat { [at(1, 1) cycles E, B/rewrite along right { B E -> E B }] } }",
            "action bump#(from: N) { from becomes N(from.value * [2/3/5]) }",
            "action jump#(from: A, n: 0..count(B)) { move from, at(from.row, from.col + n * [1/1000000000]) }",
        ],
        goals: &["no A", "some N(8)", "all c in A: (c + up).value == 0", "6 % count(A) == 0"],
    },
    Theme {
        glyphs: "....aaacm#",
        singles: "b",
        moves: &[
            "action push# along DIRS ONCE TERMS { B (A & ~M)+ E -> E B (A & ~M)+ }",
            "action push# along DIRS TERMS { B A* E -> E B A* }",
            "action push# along orthogonal { B (A | C)+ E -> E B (A | C)+; B E -> E B }",
            "action vault# along DIRS { B A+ E -> [E A+ B/A+ E B/E B A+] }",
            "action sort# along DIRS { (A | B)+ C* E -> E [C* (A | B)+/(A | B)+ C*] }",
            "action tow# along orthogonal { (A | C)* B E -> E (A | C)* B }\nreaction fall# after move { rewrite along down { A+ E -> E A+ } }",
            "action march#(d: DIRS) [/costs 2] { [/require no ((A | B) + d) & W;] move [A | B/A/B | A & M/Body | B] by d }\n[/reaction feed# after capture of C { to becomes W }]",
            "action shove#(p: B, d: DIRS) { let train = reach(p, A | C, d); require no (train + d) & W; move train by d }",
        ],
        goals: &["all M on A", "some B & row(rows)", "matches target", "no A & column(1)", "no C"],
    },
    Theme {
        glyphs: "1122.a#m",
        singles: "",
        moves: &[
            "action roll#(r: 1..rows, d: left | right) { rotate row(r) [/& ~W/& N] by d }\naction drop#(c: 1..[cols/1]) { rotate column(c) by down }",
            "action spin#(d: DIRS) ONCE { rotate [N/cells/~W/M | A] by d }",
            "action spin#(from: N, d: DIRS) TERMS { rotate ray(from, d) | from by [d/-d] }",
            "action twist#(from: ~W) TERMS { rotate from, from + right, from + down[/, from + right + down] }",
        ],
        goals: &[
            "matches target",
            "(sum c in row(1): c.value) [>/==] [2/3]",
            "sum(column(1)) == 2",
            "(count c in N: c + right is N) < 2",
            "([min/max] c in [N/N & row(1)]: c.col + c.value) == [2/3]",
            "(max r in 1..rows: count(N & row(r))) [== 1/> 2]",
        ],
    },
    Theme {
        glyphs: "....ddeefam#",
        singles: "b",
        moves: &[
            "piece B { leap DIRS onto E [/& ~M/& ~G(2)] TERMS }\nreaction open# after move { for p in B & G { [G(p.G) loses G/M loses M/p loses G(1)/p gains G(p.G % 3 + 1)] } }",
            "action walk# along orthogonal { B (E & ~M) -> E B; B A (E & ~G) -> E B A }\nreaction shut# after move { [if some A & M { G loses G }/B gains M/M loses M; A + right gains M] }",
            "action paint#(from: [E/cells/~G]) TERMS { from [/| from + DIRS] [gains M/loses M/gains G(2)/gains G(from.col)] }",
            "action flip#(from: cells) { if from is M { from loses M; from & E becomes A } else { from gains M } }",
            "piece B { leap DIRS costs to.V }\nreaction wear# after move { for p in B { p gains V([0/max(p.V - 1, 0)/p.V + 1]) } }",
            "action spread#() { repeat { [(M + right) & E gains M/G & (B + around) loses G; G(1) + down gains G(1)] } }",
        ],
        goals: &[
            "no G",
            "some B & M",
            "at(rows, cols) is B",
            "no G(1)",
            "all E on M",
            "count(M) == 2 and no A & M",
            "any c in G: c.G == 3 and c is B",
        ],
    },
    Theme {
        glyphs: "....ddeem#c",
        singles: "b",
        moves: &[
            "piece B { [leap/leap/slide/glide] DIRS [//onto E | C] costs [to.V/from.V + to.V/abs(from.V - to.V)] [/if to.V != from.V] }",
            "action walk# along DIRS costs to.V { B [E/(E & ~V(3))] -> E B }",
            "piece B { leap DIRS }\naction warp#(from: B & G, to: [E & G(from.G)/E & G/G(from.G) & ~from/E & V(from.V)]) [/costs 0/costs to.V/costs from.row] [/if to != from/if to.V < from.V] { move from, to }",
            "action leap#(from: B, d: orthogonal) if from + d * from.V is E { move from, from + d * from.V }",
        ],
        goals: &["at(rows, cols) is B", "some B & M", "all p in B: p.V == 3", "some B & G(2)"],
    },
    Theme {
        glyphs: ".........#",
        singles: "[bam/bam/baamm/baxm]",
        moves: &[
            "action go# along DIRS TERMS { B E -> E B; B A E -> E B A }",
            "action go# along DIRS TERMS { B E -> E B; E B A -> B A E }",
            "action go# along around { B E -> E B; B A E -> E B A; E B A -> B A E }",
            "action go# along around { B E -> E B; B A -> A B }",
        ],
        goals: &["all A on M", "all M on A"],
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

/// Reactions that can follow the moves of any theme, and that no stencil says.
pub const AFTERMATHS: [&str; 5] = [
    "reaction fall# after move { repeat { rewrite along down { [A E -> E A/C E -> E C/(A | B) E -> E (A | B)] } } }",
    "reaction clear# after move { rewrite along right | down { [A A -> E E/C E -> C C/B A -> A B] } }",
    "reaction drown# after move { [A/C] & ~reach(row(1), ~W, orthogonal) becomes E }",
    "reaction veto# after move { require [connected(row(1), row(rows), ~W & ~A, around)/count(A & column(1)) < 2] }",
    "reaction open# after move { if [all M on A/no C] { W becomes E } }",
];

/// Lays the mark `V`, for the rules that name it.
pub const NUMBERS: &str = "for c in cells { c gains V((2 * c.row + c.col * c.col) % 4) }";

/// Ways to rank plans. `FIRST` is the name of some action.
pub const OBJECTIVES: [&str; 8] = [
    "minimize [length/cost/uses(FIRST)]",
    "[minimize/maximize] [length/cost/uses(FIRST)]",
    "[minimize/maximize] count([A/E/A & M/E & row(1)])",
    "minimize [2 * uses(FIRST) + length/cost - length/3 - 2 * cost/length + count(A)/-count(A) * 2 + cost]",
    "[minimize/maximize] [length % 2/abs(length - 2)/max(cost, 2)/length * count(A)]",
    "maximize sum c in ~E: c.row * c.col",
    "minimize length",
    "optimal",
];

/// An objective that reads a `var` which moves only add to.
pub const GATHERING: &str = "var gold in [0/-2]..[3/9] = 0
    reaction gather after move { gold = gold [+/+/-] [1/count(B & M)/count(B & row(1))] }
    [minimize/maximize] [gold/2 * gold - length/gold + count(A)]";
