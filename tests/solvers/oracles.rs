//! Small boards of the classics that have no published figures, against brute force written from
//! their descriptions.

use std::collections::HashSet;

use fastrand::Rng;

use super::boards;
use crate::solve;

const SIDE: i32 = 4;
const STRAIGHT: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

type Board = Vec<u8>;

fn random_board(random: &mut Rng, glyphs: &[u8]) -> Board {
    let mut board = glyphs.to_vec();
    board.resize((SIDE * SIDE) as usize, b'.');
    random.shuffle(&mut board);
    board
}

/// The cell so many steps from `from`, if it is on the board.
fn step(from: usize, (rows, cols): (i32, i32), times: i32) -> Option<usize> {
    let (row, col) = (from as i32 / SIDE + rows * times, from as i32 % SIDE + cols * times);
    ((0..SIDE).contains(&row) && (0..SIDE).contains(&col)).then(|| (row * SIDE + col) as usize)
}

fn moved(board: &Board, from: usize, to: usize) -> Board {
    let mut board = board.clone();
    board[to] = std::mem::replace(&mut board[from], b'.');
    board
}

fn fewest_moves(
    start: Board,
    moves: fn(&Board) -> Vec<Board>,
    is_won: impl Fn(&Board) -> bool,
) -> Option<u64> {
    let (mut seen, mut level) = (HashSet::from([start.clone()]), vec![start]);
    let mut depth = 0;
    while !level.iter().any(&is_won) {
        level = level.iter().flat_map(moves).filter(|next| seen.insert(next.clone())).collect();
        depth += 1;
        level.first()?;
    }
    Some(depth)
}

/// Holds the spec to the fewest moves, and returns whether there is a plan.
fn agrees(spec: &str, board: &Board, fewest: Option<u64>) -> bool {
    let text = boards::grid(4, 4, |row, col| board[4 * row + col].into());
    let case = solve("--optimal", spec, &text);
    let verdict = if fewest.is_some() { "solved" } else { "impossible" };
    assert_eq!(
        (case["verdict"].as_str(), case["length"].as_u64()),
        (Some(verdict), fewest),
        "{text}"
    );
    fewest.is_some()
}

fn captures(board: &Board) -> Vec<Board> {
    let mut next = Vec::new();
    for (from, &piece) in board.iter().enumerate() {
        for way in (-2..=2).flat_map(|rows| (-2..=2).map(move |cols: i32| (rows, cols))) {
            let reach = match (piece, way.0 * way.0 + way.1 * way.1) {
                (b'K', 1 | 2) | (b'N', 5) => 1,
                (b'P', 2) if way.0 < 0 => 1,
                (b'Q' | b'R', 1) | (b'Q' | b'B', 2) => SIDE,
                _ => 0,
            };
            let mut line = (1..=reach).map_while(|times| step(from, way, times));
            next.extend(line.find(|&to| board[to] != b'.').map(|to| moved(board, from, to)));
        }
    }
    next
}

#[test]
fn solitaire_chess() {
    let random = &mut Rng::with_seed(1);
    let won = (0..60).filter(|_| {
        let pieces: Vec<_> =
            (0..random.usize(2..8)).map(|_| b"KQRBBNNPP"[random.usize(..9)]).collect();
        let board = random_board(random, &pieces);
        let is_won = |board: &Board| board.iter().filter(|&&glyph| glyph != b'.').count() == 1;
        agrees("solitaire-chess", &board, fewest_moves(board.clone(), captures, is_won))
    });
    assert!((10..50).contains(&won.count()));
}

fn glides(board: &Board) -> Vec<Board> {
    let robots = (0..board.len()).filter(|&cell| b"Ro".contains(&board[cell]));
    let glide = |from, way| {
        let line = (1..).map_while(|times| step(from, way, times));
        Some(moved(board, from, line.take_while(|&to| board[to] == b'.').last()?))
    };
    robots.flat_map(|from| STRAIGHT.into_iter().filter_map(move |way| glide(from, way))).collect()
}

#[test]
fn ricochet() {
    let random = &mut Rng::with_seed(2);
    let won = (0..60).filter(|_| {
        let glyphs = &b"R*##o#o"[..random.usize(2..8)];
        let board = random_board(random, glyphs);
        let target = board.iter().position(|&glyph| glyph == b'*').unwrap();
        let mut start = board.clone();
        start[target] = b'.';
        agrees("ricochet", &board, fewest_moves(start, glides, |board| board[target] == b'R'))
    });
    assert!((10..55).contains(&won.count()));
}
