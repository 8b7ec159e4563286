//! Checkers, generators and brute force for the founding problems. They are written from the
//! problem statements, and use nothing of the crate.

pub mod bricks;
pub mod dominoes;
pub mod slimes;

/// Rows of characters. Places in it are a row and a column, counted from 0.
pub type Grid = Vec<Vec<u8>>;
pub type Place = (usize, usize);

/// The words of an answer.
pub struct Tokens<'a>(std::iter::Peekable<std::str::SplitWhitespace<'a>>);

impl<'a> Tokens<'a> {
    pub fn new(answer: &'a str) -> Self {
        Self(answer.split_whitespace().peekable())
    }

    /// Takes the next word if it is this one.
    pub fn take(&mut self, word: &str) -> bool {
        self.0.next_if_eq(&word).is_some()
    }

    pub fn number(&mut self, low: usize, high: usize) -> Option<usize> {
        let word = self.0.next()?;
        word.parse().ok().filter(|n: &usize| (low..=high).contains(n) && n.to_string() == word)
    }

    pub fn place(&mut self, grid: &Grid) -> Option<Place> {
        Some((self.number(1, grid.len())? - 1, self.number(1, grid[0].len())? - 1))
    }
}

/// A case of a problem.
pub trait Case: Sized {
    const SPEC: &str;

    /// The input file that holds these cases.
    fn input(cases: &[Self]) -> String;

    /// Reads the answer to this case. If it is right, gives its number of moves, or none for a
    /// true claim of *impossible*.
    fn check(&self, tokens: &mut Tokens) -> Option<Option<usize>>;
}

/// The number of moves in each case, if the whole answer is right.
pub fn check(cases: &[impl Case], answer: &str) -> Option<Vec<Option<usize>>> {
    let mut tokens = Tokens::new(answer);
    let lengths = cases.iter().map(|case| case.check(&mut tokens)).collect();
    if tokens.0.next().is_none() { lengths } else { None }
}

fn text(grid: &Grid) -> String {
    grid.iter().map(|row| format!("{}\n", String::from_utf8_lossy(row))).collect()
}

fn places(grid: &Grid) -> Vec<Place> {
    (0..grid.len()).flat_map(|row| (0..grid[0].len()).map(move |col| (row, col))).collect()
}

fn neighbours(grid: &Grid, (row, col): Place) -> Vec<Place> {
    let sides =
        [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)];
    sides.into_iter().filter(|&(row, col)| row < grid.len() && col < grid[0].len()).collect()
}
