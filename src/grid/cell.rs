use std::{fmt, ops};

/// A place on the board, or off it. Cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Counted from 1 at the top.
    pub row: i32,
    /// Counted from 1 at the left.
    pub col: i32,
}

/// A step from one cell to another. Directions sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dir {
    /// Rows down.
    pub rows: i32,
    /// Columns right.
    pub cols: i32,
}

/// Which coordinate is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    Row,
    Col,
}

impl Cell {
    #[inline]
    pub(crate) fn along(self, axis: Axis) -> i32 {
        Dir::new(self.row, self.col).along(axis)
    }

    /// The cell in this row and column.
    pub const fn new(row: i32, col: i32) -> Self {
        Self { row, col }
    }

    /// Whether the two meet by a side or a corner.
    pub(crate) fn touches(self, other: Self) -> bool {
        self.row.abs_diff(other.row).max(self.col.abs_diff(other.col)) == 1
    }

    /// The first cell that is not on the line through the first two.
    pub(crate) fn first_out_of_line(cells: &[Self]) -> Option<Self> {
        let [first, second, rest @ ..] = cells else { return None };
        let way = |cell: Self| (cell - *first).reduced().0;
        rest.iter().copied().find(|&cell| way(cell) != way(*second))
    }

    /// The cells that lie exactly on the line to `other`, without its ends.
    pub(crate) fn between(self, other: Self) -> impl Iterator<Item = Self> {
        let (unit, steps) = (other - self).reduced();
        (1..steps).map(move |step| self + unit * step)
    }
}

impl Dir {
    pub(crate) const ZERO: Self = Self::new(0, 0);
    pub(crate) const UP: Self = Self::new(-1, 0);
    pub(crate) const DOWN: Self = Self::new(1, 0);
    pub(crate) const LEFT: Self = Self::new(0, -1);
    pub(crate) const RIGHT: Self = Self::new(0, 1);
    pub(crate) const ORTHOGONAL: [Self; 4] = [Self::UP, Self::LEFT, Self::RIGHT, Self::DOWN];
    pub(crate) const NAMED: [(&str, Self); 4] =
        [("up", Self::UP), ("down", Self::DOWN), ("left", Self::LEFT), ("right", Self::RIGHT)];

    /// The step of so many rows down and columns right.
    pub const fn new(rows: i32, cols: i32) -> Self {
        Self { rows, cols }
    }

    #[inline]
    pub(crate) fn along(self, axis: Axis) -> i32 {
        if axis == Axis::Row { self.rows } else { self.cols }
    }

    /// This step under each of the eight turns and reflections of a square, itself first.
    pub(crate) fn images(self) -> [Self; 8] {
        let Self { rows: a, cols: b } = self;
        [(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)]
            .map(|(a, b)| Self::new(a, b))
    }

    /// The length in orthogonal steps.
    pub(crate) fn length(self) -> u32 {
        self.rows.unsigned_abs() + self.cols.unsigned_abs()
    }

    /// The shortest step along the same line, and how many of it make this one.
    pub(crate) fn reduced(self) -> (Self, i32) {
        let (mut steps, mut rest) = (self.rows.abs(), self.cols.abs());
        while rest != 0 {
            (steps, rest) = (rest, steps % rest);
        }
        (Self::new(self.rows / steps.max(1), self.cols / steps.max(1)), steps)
    }
}

impl ops::Add<Dir> for Cell {
    type Output = Self;

    fn add(self, dir: Dir) -> Self {
        Self::new(self.row + dir.rows, self.col + dir.cols)
    }
}

impl ops::Sub for Cell {
    type Output = Dir;

    fn sub(self, origin: Self) -> Dir {
        Dir::new(self.row - origin.row, self.col - origin.col)
    }
}

impl ops::Add for Dir {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.rows + other.rows, self.cols + other.cols)
    }
}

impl ops::Sub for Dir {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl ops::Mul<i32> for Dir {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        Self::new(self.rows * times, self.cols * times)
    }
}

impl ops::Neg for Dir {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.row, self.col)
    }
}

impl fmt::Display for Dir {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match Self::NAMED.iter().find(|(_, dir)| dir == self) {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "step({}, {})", self.rows, self.cols),
        }
    }
}
