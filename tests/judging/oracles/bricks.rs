//! Invert at most two cells so that neither digit leads from `S` to `F`.

use fastrand::Rng;

use super::{Case, Grid, Place, Tokens, neighbours, places, text};

#[derive(Clone)]
pub struct Bricks(pub Grid);

impl Bricks {
    pub fn random(rng: &mut Rng, n: usize) -> Self {
        let ones = rng.f64();
        let mut digit = |_| if rng.f64() < ones { b'1' } else { b'0' };
        Self::with_corners((0..n).map(|_| (0..n).map(&mut digit).collect()).collect())
    }

    /// One corridor of zeros that winds through every other row.
    pub fn snake(n: usize) -> Self {
        let is_open =
            |row: usize, col| row.is_multiple_of(2) || col == if row % 4 == 1 { n - 1 } else { 0 };
        let row = |row| (0..n).map(|col| if is_open(row, col) { b'0' } else { b'1' }).collect();
        Self::with_corners((0..n).map(row).collect())
    }

    fn with_corners(mut grid: Grid) -> Self {
        let last = grid.len() - 1;
        (grid[0][0], grid[last][last]) = (b'S', b'F');
        Self(grid)
    }

    fn is_blocked_by(&self, inverted: &[Place]) -> bool {
        let mut grid = self.0.clone();
        inverted.iter().for_each(|&(row, col)| grid[row][col] ^= 1);
        !leads_through(grid.clone(), b'0') && !leads_through(grid, b'1')
    }

    fn digits(&self) -> Vec<Place> {
        places(&self.0)
            .into_iter()
            .filter(|&(row, col)| self.0[row][col].is_ascii_digit())
            .collect()
    }

    /// By trying no cell, and then every cell. Two are always enough.
    pub fn fewest(&self) -> usize {
        match self.is_blocked_by(&[]) {
            true => 0,
            false if self.digits().iter().any(|&cell| self.is_blocked_by(&[cell])) => 1,
            false => 2,
        }
    }

    /// A right answer, drawn at random from those that blind tries find.
    pub fn answer(&self, rng: &mut Rng) -> String {
        let mut digits = self.digits();
        loop {
            rng.shuffle(&mut digits);
            let cells = &digits[..rng.usize(0..=2)];
            if self.is_blocked_by(cells) {
                let lines = cells.iter().map(|(row, col)| format!("{} {}\n", row + 1, col + 1));
                return format!("{}\n{}", cells.len(), lines.collect::<String>());
            }
        }
    }
}

fn leads_through(mut grid: Grid, digit: u8) -> bool {
    let mut pending = vec![(0, 0)];
    while let Some(place) = pending.pop() {
        for (row, col) in neighbours(&grid, place) {
            if grid[row][col] == b'F' {
                return true;
            }
            if grid[row][col] == digit {
                grid[row][col] = b'S';
                pending.push((row, col));
            }
        }
    }
    false
}

impl Case for Bricks {
    const SPEC: &str = "bricks";

    fn input(cases: &[Self]) -> String {
        let grids = cases.iter().map(|case| format!("{}\n{}", case.0.len(), text(&case.0)));
        format!("{}\n{}", cases.len(), grids.collect::<String>())
    }

    fn check(&self, tokens: &mut Tokens) -> Option<Option<usize>> {
        let cells: Vec<_> =
            (0..tokens.number(0, 2)?).map(|_| tokens.place(&self.0)).collect::<Option<_>>()?;
        let are_digits = cells.iter().all(|&(row, col)| self.0[row][col].is_ascii_digit());
        let repeats = cells.len() == 2 && cells[0] == cells[1];
        (are_digits && !repeats && self.is_blocked_by(&cells)).then_some(Some(cells.len()))
    }
}
