use itertools::Itertools;
use smallvec::SmallVec;

use crate::engine::Game;
use crate::grid::{Cell, Dir, Tile};
use crate::sorting::Ordered;

/// One thing that stands on the board: a tile, or a whole rigid body.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Figure {
    /// Its first cell.
    pub anchor: Cell,
    pub outline: Outline,
}

/// All that two figures share if they look alike.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outline {
    pub tile: Tile,
    /// From the anchor to each cell.
    pub steps: SmallVec<[Dir; 2]>,
}

impl Figure {
    /// The figure that covers a cell. The blank tile is none.
    pub fn at(game: &Game, cell: Cell) -> Option<Self> {
        let tile = game.board().tile(cell).filter(|&tile| Some(tile) != game.puzzle.model.blank)?;
        let body = || game.puzzle.shapes.body(game.board(), cell);
        let anchor = body().next()?;
        let steps = body().map(|part| part - anchor).collect();
        Some(Self { anchor, outline: Outline { tile, steps } })
    }

    /// The figures that cover any of these cells, in reading order.
    pub fn covering(game: &Game, cells: impl IntoIterator<Item = Cell>) -> Vec<Self> {
        let mut figures = Vec::new();
        let mut covered = rustc_hash::FxHashSet::default();
        for cell in cells {
            if !covered.contains(&cell)
                && let Some(figure) = Self::at(game, cell)
            {
                covered.extend(figure.cells());
                figures.push(figure);
            }
        }
        figures.into_iter().ordered().collect()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.outline.steps.iter().map(|&step| self.anchor + step)
    }

    pub fn covers(&self, cell: Cell) -> bool {
        self.cells().contains(&cell)
    }

    pub fn moved(&self, by: Dir) -> Self {
        Self { anchor: self.anchor + by, outline: self.outline.clone() }
    }
}
