//! The eight orders in which a board can be read: by rows or by columns, from any corner.

use crate::grid::{Dir, Geometry};

/// Its bits say whether each line is read backwards, whether the lines are, and whether they are columns.
#[derive(Clone, Copy, PartialEq)]
pub struct Order(u8);

/// A set of orders.
#[derive(Clone, Copy, PartialEq)]
pub struct Orders(u8);

impl Order {
    fn has(self, bit: u8) -> bool {
        self.0 >> bit & 1 == 1
    }

    fn goes_back(self, Dir { rows, cols }: Dir) -> bool {
        let (across, along) = if self.has(2) { (cols, rows) } else { (rows, cols) };
        let signed = |step: i32, bit| if self.has(bit) { -step.signum() } else { step.signum() };
        (signed(across, 1), signed(along, 0)) < (0, 0)
    }

    /// The number of each cell, in this order.
    pub fn cells(self, geometry: Geometry) -> impl Iterator<Item = usize> {
        let (rows, cols) = (geometry.rows as usize, geometry.cols as usize);
        let ([lines, length], [across, along]) =
            if self.has(2) { ([cols, rows], [1, cols]) } else { ([rows, cols], [cols, 1]) };
        let counted = move |count: usize, bit| {
            (0..count).map(move |it| if self.has(bit) { count - 1 - it } else { it })
        };
        counted(lines, 1)
            .flat_map(move |line| counted(length, 0).map(move |it| line * across + it * along))
    }
}

impl Orders {
    pub const ALL: Self = Self(u8::MAX);
    pub const NONE: Self = Self(0);

    /// Reading order comes first, since it goes through memory in order.
    pub fn first(self) -> Option<Order> {
        (self != Self::NONE).then(|| Order(self.0.trailing_zeros() as u8))
    }

    /// Keeps those in which a step does not go back.
    pub fn allow(&mut self, step: Dir) {
        self.0 &= (0..8).map(|it| u8::from(!Order(it).goes_back(step)) << it).sum::<u8>();
    }
}
