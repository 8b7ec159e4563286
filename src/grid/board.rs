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
    holders: Vec<Holders>,
}

/// The cells that hold one kind.
#[derive(Clone, Debug)]
struct Holders {
    cells: CellSet,
    /// The blocks of `cells` that are not empty.
    blocks: CellSet,
    count: usize,
}

impl Holders {
    #[inline]
    fn insert(&mut self, index: usize) {
        self.cells.insert(index);
        self.blocks.insert(index / CellSet::BLOCK);
        self.count += 1;
    }

    #[inline]
    fn remove(&mut self, index: usize) {
        self.cells.remove(index);
        if self.cells.word(index / CellSet::BLOCK) == 0 {
            self.blocks.remove(index / CellSet::BLOCK);
        }
        self.count -= 1;
    }
}

impl Board {
    /// A board of these tiles in reading order, in a spec with `kinds` kinds.
    pub fn new(geometry: Geometry, kinds: usize, tiles: Vec<Tile>) -> Self {
        let [cells, blocks] =
            [1, CellSet::BLOCK].map(|size| CellSet::empty(geometry.area().div_ceil(size)));
        let mut holders = vec![Holders { cells, blocks, count: 0 }; kinds];
        for (index, tile) in tiles.iter().enumerate() {
            holders[tile.kind().index()].insert(index);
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
        self.holders[old.index()].remove(index);
        self.holders[new.index()].insert(index);
        if content.part != Part::LOOSE && self.parts.is_empty() {
            self.parts = vec![Part::LOOSE; self.tiles.len()];
        }
        if let Some(part) = self.parts.get_mut(index) {
            *part = content.part;
        }
    }

    /// How many cells hold one of `kinds`.
    pub fn count(&self, kinds: KindSet) -> usize {
        kinds.iter().map(|kind| self.holders[kind.index()].count).sum()
    }

    /// The cells that hold one of `kinds`.
    pub fn holding(&self, kinds: KindSet) -> CellSet {
        let none = CellSet::empty(self.tiles.len());
        kinds.iter().fold(none, |cells, kind: Kind| cells.union(&self.holders[kind.index()].cells))
    }

    /// The first cell from this number on that holds one of `kinds`.
    #[inline]
    pub fn next_holding(&self, kinds: KindSet, first: usize) -> Option<usize> {
        let mut blocks = first / CellSet::BLOCK..self.tiles.len().div_ceil(CellSet::BLOCK);
        blocks.find_map(|block| {
            let word = kinds
                .iter()
                .fold(0, |word, kind| word | self.holders[kind.index()].cells.word(block));
            let start = first.max(block * CellSet::BLOCK);
            let rest = word >> (start % CellSet::BLOCK);
            (rest != 0).then(|| start + rest.trailing_zeros() as usize)
        })
    }

    /// The cells that hold one of `kinds`, kind by kind. If they are few, this takes far less
    /// than a pass over the board.
    pub fn find(&self, kinds: KindSet) -> impl Iterator<Item = usize> + '_ {
        kinds.iter().flat_map(|kind| {
            let Holders { cells, blocks, .. } = &self.holders[kind.index()];
            blocks.iter().flat_map(|block| cells.block(block))
        })
    }
}
