use itertools::Itertools;

use crate::analysis::{Compiled, SymbolSet};
use crate::grid::{Cell, Dir};

/// An order of the cells along zigzag diagonals, starting in one corner.
pub struct Ranking {
    /// The rank of each cell, and the cell of each rank.
    pub ranks: Vec<u32>,
    pub cells: Vec<Cell>,
}

impl Ranking {
    /// All eight, starting with the one whose corner the targets are nearest to.
    pub fn all(compiled: &Compiled, targets: SymbolSet) -> Vec<Self> {
        let holders =
            compiled.start.iter().positions(|&symbol| targets.contains(symbol)).collect_vec();
        let potential = |ranking: &Self| {
            holders.iter().map(|&index| ranking.ranks[index]).sorted().rev().collect_vec()
        };
        (0..8).map(|turn| Self::new(compiled, turn)).sorted_by_cached_key(potential).collect()
    }

    fn new(compiled: &Compiled, turn: usize) -> Self {
        let geometry = compiled.geometry;
        let turned = |cell: Cell| Dir::images(cell - Cell::new(1, 1))[turn];
        let far = turned(Cell::new(geometry.rows, geometry.cols));
        let order = |&cell: &Cell| {
            let Dir { rows, cols } = turned(cell) - Dir::new(far.rows.min(0), far.cols.min(0));
            (rows + cols, if (rows + cols) % 2 == 1 { rows } else { cols })
        };
        let cells = geometry.cells().sorted_by_cached_key(order).collect_vec();
        let mut ranks = vec![0; cells.len()];
        cells
            .iter()
            .filter_map(|&cell| geometry.index(cell))
            .zip(0..)
            .for_each(|(index, rank)| ranks[index] = rank);
        Self { ranks, cells }
    }
}
