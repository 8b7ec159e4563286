use super::cell_set::{BLOCK, members};
use super::{Kind, KindSet, Tile};

/// Which cells hold each kind. The words of all kinds for one block of cells lie together.
#[derive(Clone, Debug, Default)]
pub struct Holders {
    counts: Vec<usize>,
    /// A bit for each cell.
    cells: Vec<u64>,
    /// A bit for each block in which some cell holds the kind.
    blocks: Vec<u64>,
}

impl Holders {
    pub fn new(kinds: usize, tiles: &[Tile]) -> Self {
        let words = |each| vec![0; kinds * tiles.len().div_ceil(each)];
        let mut holders =
            Self { counts: vec![0; kinds], cells: words(BLOCK), blocks: words(BLOCK * BLOCK) };
        tiles.iter().enumerate().for_each(|(index, tile)| holders.insert(tile.kind(), index));
        holders
    }

    /// The word and the bit of a cell, or of a block.
    #[inline]
    fn place(&self, kind: Kind, index: usize) -> (usize, u64) {
        (index / BLOCK * self.counts.len() + kind.index(), 1 << (index % BLOCK))
    }

    #[inline]
    pub fn insert(&mut self, kind: Kind, index: usize) {
        let (word, bit) = self.place(kind, index);
        self.counts[kind.index()] += 1;
        self.cells[word] |= bit;
        if self.cells[word] == bit {
            self.flip_block(kind, index);
        }
    }

    #[inline]
    pub fn remove(&mut self, kind: Kind, index: usize) {
        let (word, bit) = self.place(kind, index);
        self.counts[kind.index()] -= 1;
        self.cells[word] &= !bit;
        if self.cells[word] == 0 {
            self.flip_block(kind, index);
        }
    }

    #[inline]
    fn flip_block(&mut self, kind: Kind, index: usize) {
        let (word, bit) = self.place(kind, index / BLOCK);
        self.blocks[word] ^= bit;
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.counts[kind.index()]
    }

    /// A bit for each cell of a block that holds one of `kinds`.
    #[inline]
    pub fn word(&self, kinds: KindSet, block: usize) -> u64 {
        let words = &self.cells[block * self.counts.len()..];
        kinds.iter().fold(0, |word, kind| word | words[kind.index()])
    }

    /// A bit for each cell that holds a kind.
    pub fn words(&self, kind: Kind) -> impl Iterator<Item = u64> + '_ {
        self.cells.chunks_exact(self.counts.len()).map(move |block| block[kind.index()])
    }

    /// The cells of a kind, rising, passing over the blocks that have none.
    pub fn find(&self, kind: Kind) -> impl Iterator<Item = usize> + '_ {
        let summaries = self.blocks.iter().skip(kind.index()).step_by(self.counts.len());
        let blocks = summaries.enumerate().flat_map(|(group, &word)| members(group, word));
        blocks.flat_map(move |block| {
            members(block, self.cells[block * self.counts.len() + kind.index()])
        })
    }
}
