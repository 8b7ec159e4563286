use smallvec::{SmallVec, smallvec};

/// A set of the cells of one board, a bit for each cell number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CellSet {
    words: SmallVec<[u64; 2]>,
    area: usize,
}

impl CellSet {
    /// How many cells share a word.
    pub(super) const BLOCK: usize = 64;

    pub fn empty(area: usize) -> Self {
        Self { words: smallvec![0; area.div_ceil(64)], area }
    }

    pub fn full(area: usize) -> Self {
        Self::empty(area).complement()
    }

    pub fn of(area: usize, indices: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::empty(area);
        set.extend(indices);
        set
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// Returns whether the cell is new to the set.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        let (word, bit) = (&mut self.words[index / 64], 1 << (index % 64));
        let new = *word & bit == 0;
        *word |= bit;
        new
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        self.words[index / 64] &= !(1 << (index % 64));
    }

    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The cell numbers, rising.
    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        let blocks = self.words.iter().enumerate().filter(|(_, word)| **word != 0);
        blocks.flat_map(|(block, _)| self.block(block))
    }

    /// A bit for each cell of one block.
    #[inline]
    pub(super) fn word(&self, block: usize) -> u64 {
        self.words[block]
    }

    /// The cell numbers in one block, rising.
    #[inline]
    pub(super) fn block(&self, block: usize) -> impl Iterator<Item = usize> + use<> {
        let mut rest = self.words[block];
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(block * Self::BLOCK + bit as usize)
        })
    }

    pub fn union(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
        self
    }

    pub fn intersection(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word &= other);
        self
    }

    pub fn complement(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = !*word);
        if let Some(last) = self.words.last_mut() {
            *last &= u64::MAX >> (self.area.next_multiple_of(64) - self.area);
        }
        self
    }
}

impl Extend<usize> for CellSet {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, indices: I) {
        for index in indices {
            self.insert(index);
        }
    }
}
