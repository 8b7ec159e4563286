use super::{Cell, CellSet, Geometry, Kind, KindSet, Part, Tile};

/// All that one cell holds: a tile, and its place in a rigid body if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Content {
    pub tile: Tile,
    pub part: Part,
}

impl From<Tile> for Content {
    fn from(tile: Tile) -> Self {
        Self { tile, part: Part::LOOSE }
    }
}

/// A tile in every cell, indexed by kind so that a rare kind is counted and found quickly.
#[derive(Clone, Debug, Default)]
pub struct Board {
    geometry: Geometry,
    tiles: Vec<Tile>,
    /// Empty until some cell is part of a body.
    parts: Vec<Part>,
    holders: Vec<(CellSet, usize)>,
}

impl Board {
    /// A board of these tiles in reading order, in a spec with `kinds` kinds.
    pub fn new(geometry: Geometry, kinds: usize, tiles: Vec<Tile>) -> Self {
        let mut holders = vec![(CellSet::empty(geometry.area()), 0); kinds];
        for (index, tile) in tiles.iter().enumerate() {
            let (cells, count) = &mut holders[tile.kind().index()];
            cells.insert(index);
            *count += 1;
        }
        Self { geometry, tiles, parts: Vec::new(), holders }
    }

    #[inline]
    pub fn geometry(&self) -> Geometry {
        self.geometry
    }

    /// The tiles in reading order.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The tile in a cell, if the cell is on the board.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Option<Tile> {
        self.geometry.index(cell).map(|index| self.tiles[index])
    }

    #[inline]
    pub fn content(&self, index: usize) -> Content {
        Content {
            tile: self.tiles[index],
            part: self.parts.get(index).copied().unwrap_or(Part::LOOSE),
        }
    }

    #[inline]
    pub fn set(&mut self, index: usize, content: Content) {
        let (old, new) = (self.tiles[index].kind(), content.tile.kind());
        self.tiles[index] = content.tile;
        let (cells, count) = &mut self.holders[old.index()];
        cells.remove(index);
        *count -= 1;
        let (cells, count) = &mut self.holders[new.index()];
        cells.insert(index);
        *count += 1;
        if content.part != Part::LOOSE && self.parts.is_empty() {
            self.parts = vec![Part::LOOSE; self.tiles.len()];
        }
        if let Some(part) = self.parts.get_mut(index) {
            *part = content.part;
        }
    }

    /// How many cells hold one of `kinds`.
    pub fn count(&self, kinds: KindSet) -> usize {
        kinds.iter().map(|kind| self.holders[kind.index()].1).sum()
    }

    /// The cells that hold one of `kinds`.
    pub fn holding(&self, kinds: KindSet) -> CellSet {
        let none = CellSet::empty(self.tiles.len());
        kinds.iter().fold(none, |cells, kind: Kind| cells.union(&self.holders[kind.index()].0))
    }
}
