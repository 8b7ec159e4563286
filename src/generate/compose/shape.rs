//! Arrangements of walls that make plans long or searches wide, which chance alone never deals.

use crate::generate::Rng;
use crate::grid::{Cell, Dir, Geometry};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Snake,
    Spiral,
    Comb,
    Maze,
    Empty,
    Crowded,
    /// An open board with a thick wall right across it, near the last cell.
    Barrier,
}

/// On a nearly empty board one cell in so many is a wall, and on a crowded one so many in a hundred.
const SPARSE: usize = 50;
const CROWDED_PERCENT: std::ops::RangeInclusive<i64> = 30..=60;
/// Thicker than most leaps.
const BARRIER: i32 = 4;

impl Shape {
    pub const WINDING: [Self; 4] = [Self::Snake, Self::Spiral, Self::Comb, Self::Maze];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether each cell is a wall. The shape starts at the `first` cell, within any outer walls.
    pub fn walls(self, geometry: Geometry, first: Cell, rng: &mut Rng) -> Vec<bool> {
        let margin = (first.row - 1).min(first.col - 1);
        let room = Geometry {
            rows: (geometry.rows - 2 * margin).max(1),
            cols: (geometry.cols - 2 * margin).max(1),
            ..Geometry::default()
        };
        let walls = self.in_room(room, rng);
        geometry
            .cells()
            .map(|cell| room.index(cell + Dir::new(-margin, -margin)).is_some_and(|it| walls[it]))
            .collect()
    }

    fn in_room(self, room: Geometry, rng: &mut Rng) -> Vec<bool> {
        let (is_turned, percent) = (rng.one_in(2), rng.within(CROWDED_PERCENT) as usize);
        let length = if is_turned { room.rows } else { room.cols };
        let is_wall = |cell: Cell| {
            let (line, along) = if is_turned { (cell.col, cell.row) } else { (cell.row, cell.col) };
            match self {
                Self::Snake => line % 2 == 0 && along != if line % 4 == 2 { length } else { 1 },
                Self::Comb => line % 2 == 0 && along != 1,
                Self::Barrier => {
                    (2..2 + BARRIER).contains(&((room.rows - cell.row).max(room.cols - cell.col)))
                }
                Self::Crowded => rng.below(100) < percent,
                _ => rng.one_in(SPARSE),
            }
        };
        match self {
            Self::Spiral => carved(room, |heading, open| {
                [heading, heading + 1].into_iter().map(|it| it % 4).find(|it| open.contains(it))
            }),
            Self::Maze => carved(room, |_, open| rng.pick(open).copied()),
            _ => room.cells().map(is_wall).collect(),
        }
    }
}

/// Digs through solid wall from the first cell, depth first and two cells at a time. `choose` is given the last
/// heading and those that are open, as places clockwise from the right.
fn carved(room: Geometry, mut choose: impl FnMut(usize, &[usize]) -> Option<usize>) -> Vec<bool> {
    const HEADINGS: [Dir; 4] = [Dir::new(0, 1), Dir::new(1, 0), Dir::new(0, -1), Dir::new(-1, 0)];
    let (mut walls, mut trail) = (vec![true; room.area()], vec![(Cell::new(1, 1), 0)]);
    walls[0] = false;
    while let Some(&(cell, heading)) = trail.last() {
        let is_solid =
            |way: &usize| room.index(cell + HEADINGS[*way] * 2).is_some_and(|it| walls[it]);
        match choose(heading, &Vec::from_iter((0..4).filter(is_solid))) {
            Some(way) => {
                [1, 2]
                    .into_iter()
                    .filter_map(|it| room.index(cell + HEADINGS[way] * it))
                    .for_each(|it| walls[it] = false);
                trail.push((cell + HEADINGS[way] * 2, way));
            }
            None => drop(trail.pop()),
        }
    }
    // Where a side is even, its last line would be solid, and so cut off the last cell.
    let last = Cell::new(room.rows, room.cols);
    [Dir::ZERO, Dir::new(-1, 0), Dir::new(0, -1)]
        .into_iter()
        .filter_map(|it| room.index(last + it))
        .for_each(|it| walls[it] = false);
    walls
}
