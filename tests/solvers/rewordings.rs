//! Solvers see meaning, not wording: each rewording gets the same solver and verdict at full size.

use super::boards;
use crate::outcome;

fn assert_all(base: &str, edits: &[&str], input: &str, expected: &str) {
    for edit in [""].iter().chain(edits) {
        assert_eq!(
            outcome(&format!("extends \"{base}.rules\"\n{edit}"), input),
            expected,
            "{edit}"
        );
    }
}

fn assert_slimes(edits: &[&str]) {
    assert_all(
        "slimes",
        edits,
        include_str!("../bench/slimes/win-full-mixed-three-1.txt"),
        "sweep solved",
    );
    assert_all(
        "slimes",
        edits,
        include_str!("../bench/slimes/lose-two-knights-full.txt"),
        "refute impossible",
    );
}

#[test]
fn pieces() {
    assert_slimes(&[
        "replace piece Rook { slide up | down onto Empty; slide left | right onto Empty; slide orthogonal onto Slime }",
        "replace piece Knight { leap symmetric(2, 1) onto ~Friend }",
        "drop piece Knight\naction jump(from: Knight, to: (from + symmetric(1, 2)) & (Empty | Slime)) { move from, to }",
        "drop piece Knight\naction jump(from: Knight, to: ~Friend) if abs((from.row - to.row) * (from.col - to.col)) == 2 { move from, to }",
        "drop piece Rook\naction go(from: Rook, d: orthogonal, to: ray(from, d) & ~Friend) if all between(from, to) on Empty { move from, to }",
        "drop piece Rook\naction go(from: Rook, to: (row(from.row) | column(from.col)) & ~Friend) {\n require all c in between(from, to): c is Empty\n move from, to }",
        "replace action shift(to: Friend, from: Friend & ~to) { let t = to.tile; to becomes from.tile; from becomes t }",
    ]);
}

#[test]
fn reactions() {
    assert_slimes(&[
        "replace reaction split after capture of Slime { for c in to + orthogonal { if c is Empty { c becomes Slime } } }",
        "replace reaction split after capture of Slime { for d in orthogonal { if to + d is Empty { to + d becomes captured } } }",
        "replace reaction split after capture of cells { let near = to + orthogonal; for c in near & Empty { c becomes Slime } }",
    ]);
}

#[test]
fn goals() {
    assert_slimes(&[
        "replace goal count(Slime) == 0",
        "let left_over = count(Slime)\nreplace goal 1 > left_over",
        "replace goal not some Slime",
        "replace goal all c in cells: c.tile != Slime",
        "replace goal not any c in cells: c is Slime",
        "replace goal count(Empty | Friend) == rows * cols",
        "replace goal all cells on Empty | Friend",
        "replace goal count(Empty) + count(Friend) == rows * cols",
        "replace goal all r in 1..rows: no Slime & row(r)",
        "drop limit\nvar made in 0..10000 = 0\nreaction tally after move { made = made + 1 }",
    ]);
}

#[test]
fn flips() {
    let edits = [
        "replace action flip(from: cells, to: from + orthogonal) if from.tile == to.tile { from | to cycles White, Black }",
        "replace action flip(from: cells, to: from + (right | down)) { require to.tile == from.tile; from cycles Black, White; to cycles White, Black }",
        "replace action flip(from: cells, to: cells) if abs(from.row - to.row) + abs(from.col - to.col) == 1 and from.tile == to.tile { from | to cycles White, Black }",
        "drop action flip\naction darken along right | down { White White -> Black Black }\naction lighten along up | left { Black Black -> White White }",
    ];
    assert_all("dominoes", &edits, &boards::opposite_dominoes(50), "flow solved 31250");
}

#[test]
fn toggles_and_connections() {
    let edits = [
        "replace action invert(cell: Zero | One) { cell cycles One, Zero }",
        "drop action invert\naction raise(cell: Zero) once { cell becomes One }\naction lower(cell: One) once { cell becomes Zero }",
        "drop action invert\naction raise(cell: Zero) { cell becomes One }\naction lower(cell: One) { cell becomes Zero }",
        "replace action invert(cell: ~Start & ~Finish) once { if cell is One { cell becomes Zero } else { cell becomes One } }",
        "replace goal not (open(One) or open(Zero))",
        "replace goal not connected(Finish, Start, Zero, orthogonal)\ngoal not connected(at(1, 1), at(n, n), One, symmetric(0, 1))",
        "replace goal all t in tiles(Zero | One): not open(t)",
        "replace goal if open(Zero) then 1 == 0 else not open(One)",
        "replace let open(floor) = some reach(Start, floor | Finish, orthogonal) & Finish",
        "replace let open(floor) = count((reach(Start, floor, orthogonal) + orthogonal) & Finish) > 0",
        "replace let open(floor) = some reach(Start, floor, orthogonal) & (Finish + orthogonal)",
        "replace let open(floor) = at(n, n) is reach(at(1, 1), floor | Finish, orthogonal)",
        "replace let open(floor) = all Finish on reach(Start, floor | Finish, orthogonal)",
        "drop limit\nvar made in 0..2 = 0\nreaction tally after move { made = made + 1 }",
    ];
    assert_all("bricks", &edits, &boards::bricks(200, |row, col| col > row), "cut solved 2");
}

#[test]
fn names_glyphs_and_order() {
    let spec = r#"
        goal no 怪
        reaction r after capture of 怪 { (to + orthogonal) & 空 becomes 怪 }
        action x(a: 車 | 馬, b: 馬 | 車) if b != a { swap b, a }
        piece 馬 { leap symmetric(2, 1) onto 怪 | 空 }
        piece 車 { slide orthogonal onto 怪 | 空 }
        tile 怪 "*"; tile 馬 "n"; tile 車 "r"; tile 空 "_" blank
    "#;
    let board = include_str!("../bench/slimes/win-full-mixed-three-1.txt");
    assert_eq!(
        outcome(spec, &board.replace('S', "*").replace('M', "n").replace('C', "r")),
        "sweep solved"
    );
}

#[test]
fn walkers() {
    let edits = [
        "replace goal any c in Exit: c is Walker",
        "drop piece Walker\naction go(dir: orthogonal) { for w in Walker { require w + dir is not Wall; move w, w + dir } }",
        "drop piece Walker\naction go(dir: orthogonal) if some (Walker + dir) & Floor { let to = Walker + dir; Walker becomes Floor; to becomes Walker }",
    ];
    assert_all("maze", &edits, &boards::maze(400, |_, _| true), "path solved 798");
}

#[test]
fn at_most_one_peg() {
    let french = "  ooo\n ooooo\nooooooo\nooo.ooo\nooooooo\n ooooo\n  ooo\n";
    assert_all("pegs", &["replace goal count(Peg) <= 1"], french, "refute impossible");
}
