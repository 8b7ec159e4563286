//! Orders in which to clear the cells, highest rank first.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use smallvec::{SmallVec, smallvec};

use crate::analysis::{PlanningTask, Symbol, SymbolSet};
use crate::grid::{Cell, Dir, Geometry};
use crate::sorting::Ordered;

use super::Roles;

/// How far round a cell its room is measured. Further cells would weigh next to nothing.
const ROOM_RADIUS: i32 = 4;
/// A clear cell's weight falls with the square of its distance, from this: enough to stay whole.
const ROOM_SCALE: u32 = 1000;

pub struct Ranking {
    /// Each cell's rank and place, and the cell of each rank.
    ranks: Vec<(u32, Cell)>,
    cells: Vec<Cell>,
}

/// A set of ranks.
#[derive(Clone)]
pub struct Ranks(SmallVec<[u64; 8]>);

impl Ranking {
    fn new<K: Ord>(geometry: Geometry, order: impl Fn(&Cell) -> K) -> Self {
        let cells = geometry.cells().ordered_by(order).collect_vec();
        let ranks = (0..).zip(cells.iter().copied()).ordered_by(|&(_, cell)| cell).collect();
        Self { ranks, cells }
    }

    /// The eight zigzags along diagonals into a corner, starting with the corner that the targets
    /// are nearest to. These give the shortest plans.
    pub fn toward_corners(planning: &PlanningTask, roles: Roles) -> Vec<Self> {
        let geometry = planning.geometry;
        let zigzag = |turn: usize| {
            let turned = |cell: Cell| Dir::images(cell - Cell::new(1, 1))[turn];
            let far = turned(Cell::new(geometry.rows, geometry.cols));
            Self::new(geometry, |&cell| {
                let Dir { rows, cols } = turned(cell) - Dir::new(far.rows.min(0), far.cols.min(0));
                (rows + cols, if (rows + cols) % 2 == 1 { rows } else { cols })
            })
        };
        let potential =
            |ranking: &Self| ranking.of(&planning.start, roles).0.into_iter().rev().collect_vec();
        (0..8).map(zigzag).ordered_by(potential).collect()
    }

    /// Spirals out of the clearings among the targets, the roomiest first. Pieces that need room
    /// to move cannot start in a crowded corner.
    pub fn from_clearings(
        planning: &PlanningTask,
        targets: SymbolSet,
    ) -> impl Iterator<Item = Self> {
        let geometry = planning.geometry;
        let is_clear = move |cell| {
            geometry.index(cell).is_some_and(|index| !targets.contains(planning.start[index]))
        };
        let room = move |&centre: &Cell| {
            let near = iproduct!(-ROOM_RADIUS..=ROOM_RADIUS, -ROOM_RADIUS..=ROOM_RADIUS)
                .map(|(rows, cols)| Dir::new(rows, cols))
                .filter(|&step| is_clear(centre + step));
            Reverse(near.map(|step| ROOM_SCALE / (1 + step.length()).pow(2)).sum::<u32>())
        };
        let centres = std::iter::once(())
            .flat_map(move |()| geometry.cells().filter(|&cell| is_clear(cell)).ordered_by(room));
        centres.zip([1, -1].into_iter().cycle()).map(move |(centre, sense)| {
            Self::new(geometry, |&cell| {
                let step = cell - centre;
                let (ring, is_below) = (step.length() as i32, step > Dir::ZERO);
                (-ring, sense * if is_below { ring - step.cols } else { 3 * ring + step.cols })
            })
        })
    }

    #[inline]
    pub fn rank(&self, index: u32) -> u32 {
        self.ranks[index as usize].0
    }

    #[inline]
    pub fn cell(&self, rank: usize) -> Cell {
        self.cells[rank]
    }

    /// The steps from a cell to the cell of some rank.
    #[inline]
    pub fn distance(&self, index: u32, rank: usize) -> u32 {
        (self.ranks[index as usize].1 - self.cells[rank]).length()
    }

    /// The ranks of the targets on a board.
    pub fn of(&self, board: &[Symbol], roles: Roles) -> Ranks {
        let mut ranks = Ranks(smallvec![0; board.len().div_ceil(64)]);
        (0..board.len())
            .filter(|&index| roles.is_target(index, board[index]))
            .for_each(|index| ranks.flip(self.rank(index as u32)));
        ranks
    }
}

impl Ranks {
    #[inline]
    pub fn flip(&mut self, rank: u32) {
        self.0[rank as usize / 64] ^= 1 << (rank % 64);
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The highest rank, and the 16 below it as bits.
    #[inline]
    pub fn top(&self) -> Option<(usize, u16)> {
        let word = self.0.iter().rposition(|&bits| bits != 0)?;
        let zeros = self.0[word].leading_zeros();
        let below = if word > 0 { self.0[word - 1] } else { 0 };
        let window = (u128::from(self.0[word]) << 64 | u128::from(below)) << zeros << 1;
        Some((word * 64 + 63 - zeros as usize, (window >> 112) as u16))
    }
}
