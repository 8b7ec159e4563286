use super::cell_set::BLOCK;
use super::holders::Holders;
use super::{Cell, CellSet, Content, Geometry, Journal, KindSet, Part, Tile};

/// A tile in every cell, indexed by kind so that a rare kind is counted and found quickly.
#[derive(Clone, Debug, Default)]
pub struct Board {
    geometry: Geometry,
    tiles: Vec<Tile>,
    /// Empty until some cell is part of a body.
    parts: Vec<Part>,
    holders: Holders,
    pub journal: Journal,
}

impl Board {
    /// A board of these tiles in reading order, in a spec with `kinds` kinds.
    pub fn new(geometry: Geometry, kinds: usize, tiles: Vec<Tile>) -> Self {
        Self { geometry, holders: Holders::new(kinds, &tiles), tiles, ..Self::default() }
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
        let old = std::mem::replace(&mut self.tiles[index], content.tile);
        if self.journal.is_on() {
            self.journal.note(index);
        }
        self.holders.remove(old.kind(), index);
        self.holders.insert(content.tile.kind(), index);
        if content.part != Part::LOOSE && self.parts.is_empty() {
            self.parts = vec![Part::LOOSE; self.tiles.len()];
        }
        if let Some(part) = self.parts.get_mut(index) {
            *part = content.part;
        }
    }

    /// How many cells hold one of `kinds`.
    pub fn count(&self, kinds: KindSet) -> usize {
        kinds.iter().map(|kind| self.holders.count(kind)).sum()
    }

    /// The cells that hold one of `kinds`.
    pub fn holding(&self, kinds: KindSet) -> CellSet {
        let mut cells = CellSet::empty(self.tiles.len());
        for kind in kinds.iter() {
            let words = cells.words_mut().iter_mut().zip(self.holders.words(kind));
            words.for_each(|(word, own)| *word |= own);
        }
        cells
    }

    /// The cells that hold one tile.
    pub fn holding_tile(&self, tile: Tile) -> CellSet {
        CellSet::from_words(self.tiles.len(), |block| {
            let tiles = self.tiles[block * BLOCK..].iter().take(BLOCK);
            // Counting is quick, since it is vectorised, and most blocks have none.
            let has_any =
                tiles.clone().fold(0u32, |count, &own| count + u32::from(own == tile)) > 0;
            if has_any {
                tiles.rfold(0, |word, &own| word << 1 | u64::from(own == tile))
            } else {
                0
            }
        })
    }

    /// The first cell from this number on that holds one of `kinds`.
    #[inline]
    pub fn next_holding(&self, kinds: KindSet, first: usize) -> Option<usize> {
        (first / BLOCK..self.tiles.len().div_ceil(BLOCK)).find_map(|block| {
            let start = first.max(block * BLOCK);
            let rest = self.holders.word(kinds, block) >> (start % BLOCK);
            (rest != 0).then(|| start + rest.trailing_zeros() as usize)
        })
    }

    /// The cells that hold one of `kinds`, kind by kind. If they are few, this takes far less
    /// than a pass over the board.
    pub fn find(&self, kinds: KindSet) -> impl Iterator<Item = usize> + '_ {
        kinds.iter().flat_map(|kind| self.holders.find(kind))
    }
}
