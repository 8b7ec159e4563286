//! Reach a target grid by giving two like neighbours the other colour.

use std::collections::HashSet;

use fastrand::Rng;

use super::{Case, Grid, Place, Tokens, neighbours, places, text};

#[derive(Clone)]
pub struct Dominoes {
    pub start: Grid,
    pub target: Grid,
}

impl Dominoes {
    /// Two unrelated grids, which are seldom solvable.
    pub fn random(rng: &mut Rng, n: usize, m: usize) -> Self {
        let mut grid = || (0..n).map(|_| (0..m).map(|_| b".#"[rng.usize(..2)]).collect()).collect();
        Self { start: grid(), target: grid() }
    }

    /// A case whose target comes of random operations, and the answer that lists them.
    pub fn scrambled(rng: &mut Rng, n: usize, m: usize, tries: usize) -> (Self, String) {
        let start = Self::random(rng, n, m).start;
        let (mut target, mut lines) = (start.clone(), Vec::new());
        for _ in 0..tries {
            let a = (rng.usize(..n), rng.usize(..m));
            if let Some(b) = rng.choice(neighbours(&target, a))
                && flip(&mut target, a, b)
            {
                lines.push(format!("{} {} {} {}\n", a.0 + 1, a.1 + 1, b.0 + 1, b.1 + 1));
            }
        }
        (Self { start, target }, format!("{}\n{}", lines.len(), lines.concat()))
    }

    /// The case that takes the most operations: every token crosses to the other half.
    pub fn opposite_halves(n: usize) -> Self {
        let grid = |top: bool| {
            let colour =
                |row: usize, col: usize| b".#"[(row + col + usize::from((row < n / 2) == top)) % 2];
            (0..n).map(|row| (0..n).map(|col| colour(row, col)).collect()).collect()
        };
        Self { start: grid(true), target: grid(false) }
    }

    /// An operation blackens or whitens one cell of each checkerboard colour, so it keeps the
    /// difference between their black cells. Nothing else stands in the way.
    pub fn is_solvable(&self) -> bool {
        let balance = |grid: &Grid| -> i32 {
            let black = places(grid).into_iter().filter(|&(row, col)| grid[row][col] == b'#');
            black.map(|(row, col)| if (row + col) % 2 == 0 { 1 } else { -1 }).sum()
        };
        balance(&self.start) == balance(&self.target)
    }

    /// By breadth-first search over whole grids.
    pub fn fewest(&self) -> Option<usize> {
        let mut layer = vec![self.start.clone()];
        let mut seen = HashSet::from([self.start.clone()]);
        let mut depth = 0;
        while !layer.contains(&self.target) {
            layer = layer
                .iter()
                .flat_map(successors)
                .filter(|grid| seen.insert(grid.clone()))
                .collect();
            layer.first()?;
            depth += 1;
        }
        Some(depth)
    }
}

fn successors(grid: &Grid) -> Vec<Grid> {
    let pairs =
        places(grid).into_iter().flat_map(|a| neighbours(grid, a).into_iter().map(move |b| (a, b)));
    let flipped = |(a, b)| {
        let mut next = grid.clone();
        flip(&mut next, a, b).then_some(next)
    };
    pairs.filter(|(a, b)| a < b).filter_map(flipped).collect()
}

/// Makes an operation, and returns whether it is allowed.
fn flip(grid: &mut Grid, a: Place, b: Place) -> bool {
    let is_allowed = a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1 && grid[a.0][a.1] == grid[b.0][b.1];
    if is_allowed {
        let other = if grid[a.0][a.1] == b'#' { b'.' } else { b'#' };
        (grid[a.0][a.1], grid[b.0][b.1]) = (other, other);
    }
    is_allowed
}

impl Case for Dominoes {
    const SPEC: &str = "dominoes";

    fn input(cases: &[Self]) -> String {
        let grids = cases.iter().map(|Self { start, target }| {
            format!("{} {}\n{}{}", start.len(), start[0].len(), text(start), text(target))
        });
        format!("{}\n{}", cases.len(), grids.collect::<String>())
    }

    fn check(&self, tokens: &mut Tokens) -> Option<Option<usize>> {
        if tokens.take("-1") {
            return (!self.is_solvable()).then_some(None);
        }
        let mut grid = self.start.clone();
        let length = tokens.number(0, 200 * grid.len() * grid[0].len())?;
        for _ in 0..length {
            let (a, b) = (tokens.place(&grid)?, tokens.place(&grid)?);
            flip(&mut grid, a, b).then_some(())?;
        }
        (grid == self.target).then_some(Some(length))
    }
}
