use smallvec::{SmallVec, smallvec};

use super::Translation;

/// How many cells share a word.
pub(super) const BLOCK: usize = 64;

/// A set of the cells of one board, a bit for each cell number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CellSet {
    words: SmallVec<[u64; 2]>,
    area: usize,
}

impl CellSet {
    pub fn empty(area: usize) -> Self {
        Self { words: smallvec![0; area.div_ceil(BLOCK)], area }
    }

    pub(super) fn from_words(area: usize, word: impl Fn(usize) -> u64) -> Self {
        Self { words: (0..area.div_ceil(BLOCK)).map(word).collect(), area }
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
        self.words[index / BLOCK] >> (index % BLOCK) & 1 == 1
    }

    /// Returns whether the cell is new to the set.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        let (word, bit) = (&mut self.words[index / BLOCK], 1 << (index % BLOCK));
        let new = *word & bit == 0;
        *word |= bit;
        new
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        self.words[index / BLOCK] &= !(1 << (index % BLOCK));
    }

    /// Removes a cell, and returns whether it was there.
    pub fn take(&mut self, index: usize) -> bool {
        let was_there = self.contains(index);
        self.remove(index);
        was_there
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
        blocks.flat_map(|(block, &word)| members(block, word))
    }

    pub fn union(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
        self
    }

    pub fn intersection(mut self, other: &Self) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word &= other);
        self
    }

    /// A bit for each cell, from the lowest of the first word.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Those of some cells, in the word at this place, that pass a test.
    #[inline]
    pub fn filter_word(place: usize, cells: u64, passes: impl Fn(usize) -> bool) -> u64 {
        members(place, cells)
            .filter(|&index| passes(index))
            .fold(0, |word, index| word | 1 << (index % BLOCK))
    }

    pub(super) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// Adds the cells to which a translation takes those of `other`.
    pub fn add_translated(&mut self, other: &Self, translation: &Translation) {
        let (length, distance) = (other.words.len() as isize, translation.distance);
        // Each word is made of two, which for all but the ends lie side by side.
        let word = |place: isize| other.words.get(place as usize).copied().unwrap_or(0);
        let (offset, mut moved) = (distance >> 6, Self::empty(self.area));
        let pairs = other.words.array_windows().skip((-offset - 1).max(0) as usize);
        for (word, &[low, high]) in
            moved.words.iter_mut().skip((offset + 1).max(0) as usize).zip(pairs)
        {
            *word = funnel(high, low, distance);
        }
        for place in [offset, offset + length].into_iter().filter(|it| (0..length).contains(it)) {
            moved.words[place as usize] =
                funnel(word(place - offset), word(place - offset - 1), distance);
        }
        let mut gap = 0;
        for targets in translation.targets() {
            moved.set_run(gap..targets.start, false);
            gap = targets.end;
        }
        moved.set_run(gap..BLOCK * other.words.len(), false);
        self.words.iter_mut().zip(&moved.words).for_each(|(word, moved)| *word |= moved);
    }

    /// Adds a run of cells, or removes it.
    #[inline]
    pub(super) fn set_run(&mut self, run: std::ops::Range<usize>, is_in: bool) {
        for place in run.start / BLOCK..run.end.div_ceil(BLOCK) {
            let below = |end: usize| {
                u64::MAX.unbounded_shr(((place + 1) * BLOCK).saturating_sub(end) as u32)
            };
            let (word, cells) = (&mut self.words[place], below(run.end) & !below(run.start));
            *word = if is_in { *word | cells } else { *word & !cells };
        }
    }

    /// The bits of the cells from this number on.
    #[inline]
    pub(super) fn word_from(&self, first: usize) -> u64 {
        let next = self.words.get(first / BLOCK + 1).copied().unwrap_or(0);
        ((u128::from(next) << BLOCK | u128::from(self.words[first / BLOCK])) >> (first % BLOCK))
            as u64
    }

    pub fn complement(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = !*word);
        if let Some(last) = self.words.last_mut() {
            *last &= u64::MAX >> (self.area.next_multiple_of(BLOCK) - self.area);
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

/// The numbers that the bits of one block's word stand for, rising.
#[inline]
pub(super) fn members(block: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(block * BLOCK + bit as usize)
    })
}

/// The two words, each with its place, that the cells of one go to when their numbers rise by `distance`.
#[inline]
pub(super) fn moved(place: usize, cells: u64, distance: isize) -> [(usize, u64); 2] {
    let (moved, first) =
        (u128::from(cells) << (distance & 63), place.wrapping_add_signed(distance >> 6));
    [(first, moved as u64), (first.wrapping_add(1), (moved >> BLOCK) as u64)]
}

/// The high word, once a pair has moved up by what `distance` has over whole words.
#[inline(always)]
pub fn funnel(high: u64, low: u64, distance: isize) -> u64 {
    // In two steps, since a shift by 64 is undefined; and not through `u128`, so that loops vectorise.
    high << (distance & 63) | low >> 1 >> (!distance & 63)
}
