//! Rooks and knights must remove every slime, and a captured slime splits.

use fastrand::Rng;

use super::{Case, Grid, Place, Tokens, neighbours, places, text};

#[derive(Clone)]
pub struct Slimes {
    pub grid: Grid,
    /// The rules that tests vary.
    pub leap: (usize, usize),
    pub may_swap: bool,
}

impl Slimes {
    pub fn new(board: &str) -> Self {
        Self {
            grid: board.split_whitespace().map(Vec::from).collect(),
            leap: (1, 2),
            may_swap: true,
        }
    }

    /// These friends, and this many slimes, anywhere on the board.
    pub fn random(rng: &mut Rng, friends: &str, slimes: usize) -> Self {
        let mut cells = format!("{:.<90}", friends.to_owned() + &"S".repeat(slimes)).into_bytes();
        rng.shuffle(&mut cells);
        Self { grid: cells.chunks(9).map(Vec::from).collect(), ..Self::new("") }
    }

    /// A board of any crowding, with any mix of friends.
    pub fn any(rng: &mut Rng) -> Self {
        let most = [3, 6, 20, 89][rng.usize(..4)];
        let friends: String =
            (0..rng.usize(1..=most)).map(|_| if rng.bool() { 'C' } else { 'M' }).collect();
        let slimes = rng.usize(1..=90 - friends.len());
        Self::random(rng, &friends, slimes)
    }

    /// The last capture must leave no empty cell beside it. A rook comes by way of such a cell, so
    /// it takes a knight, and two more friends to close even a corner. That much is also enough.
    pub fn is_winnable(&self) -> bool {
        self.count(b'M') >= 1 && self.count(b'M') + self.count(b'C') >= 3
    }

    fn count(&self, glyph: u8) -> usize {
        self.grid.iter().flatten().filter(|&&cell| cell == glyph).count()
    }

    fn at(&self, (row, col): Place) -> u8 {
        self.grid[row][col]
    }

    fn is_legal(&self, from: Place, to: Place) -> bool {
        let (rows, cols) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
        let is_clear = || {
            let (low, high) = (from.min(to), from.max(to));
            let along =
                |step| if rows == 0 { (low.0, low.1 + step) } else { (low.0 + step, low.1) };
            (1..).map(along).take_while(|&cell| cell < high).all(|cell| self.at(cell) == b'.')
        };
        match (self.at(from), self.at(to)) {
            (b'C' | b'M', b'C' | b'M') => self.may_swap && from != to,
            (b'C', _) => (rows == 0 || cols == 0) && is_clear(),
            (b'M', _) => [(rows, cols), (cols, rows)].contains(&self.leap),
            _ => false,
        }
    }

    fn play(&mut self, from: Place, to: Place) {
        let (mover, met) = (self.at(from), self.at(to));
        self.grid[to.0][to.1] = mover;
        self.grid[from.0][from.1] = if met == b'S' { b'.' } else { met };
        for (row, col) in neighbours(&self.grid, to) {
            if met == b'S' && self.grid[row][col] == b'.' {
                self.grid[row][col] = b'S';
            }
        }
    }

    /// By trying every plan of at most this many moves.
    pub fn wins_within(&self, moves: usize) -> bool {
        let slimes = self.count(b'S');
        if slimes == 0 || slimes > moves {
            return slimes == 0;
        }
        let holding = |glyphs: &[u8]| -> Vec<_> {
            places(&self.grid).into_iter().filter(|&cell| glyphs.contains(&self.at(cell))).collect()
        };
        let targets = holding(if slimes == moves { b"S" } else { b"SCM." });
        let pairs =
            holding(b"CM").into_iter().flat_map(|from| targets.iter().map(move |&to| (from, to)));
        pairs.filter(|&(from, to)| self.is_legal(from, to)).any(|(from, to)| {
            let mut next = self.clone();
            next.play(from, to);
            next.wins_within(moves - 1)
        })
    }
}

impl Case for Slimes {
    const SPEC: &str = "slimes";

    fn input(cases: &[Self]) -> String {
        text(&cases[0].grid)
    }

    fn check(&self, tokens: &mut Tokens) -> Option<Option<usize>> {
        if tokens.take("WuJie") {
            return (!self.is_winnable()).then_some(None);
        }
        tokens.take("YouJie").then_some(())?;
        let mut board = self.clone();
        let length = tokens.number(0, 10_000)?;
        for _ in 0..length {
            let from = tokens.place(&self.grid)?;
            let to = tokens.place(&self.grid)?;
            board.is_legal(from, to).then(|| board.play(from, to))?;
        }
        (board.count(b'S') == 0).then_some(Some(length))
    }
}
