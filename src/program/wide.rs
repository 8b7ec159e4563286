use std::ops::Range;

use smallvec::SmallVec;

use super::bits::{Bits, funnel};

/// A set of the cells of a large board: only the words from its first cell to its last. So a move
/// costs what it touches, and not the board's area.
#[derive(Clone, Debug, Default)]
pub struct Wide {
    first: usize,
    /// Neither end is 0.
    words: SmallVec<[u64; 8]>,
    /// The number of cells, where that is kept up.
    count: Option<usize>,
}

impl Wide {
    #[inline]
    fn new(first: usize, words: impl ExactSizeIterator<Item = u64>) -> Self {
        let mut set = Self { first, words: SmallVec::from_elem(0, words.len()), count: None };
        set.words.iter_mut().zip(words).for_each(|(own, word)| *own = word);
        set.trim();
        set
    }

    #[inline]
    fn places(&self) -> Range<usize> {
        self.first..self.first + self.words.len()
    }

    #[inline]
    fn shared(&self, other: &Self) -> Range<usize> {
        let first = self.first.max(other.first);
        first..self.places().end.min(other.places().end).max(first)
    }

    #[inline]
    fn slice(&self, places: Range<usize>) -> &[u64] {
        if places.is_empty() {
            &[]
        } else {
            &self.words[places.start - self.first..][..places.len()]
        }
    }

    /// Its words in these places, for which it makes room.
    #[inline]
    fn slice_mut(&mut self, places: Range<usize>) -> &mut [u64] {
        if places.is_empty() {
            return &mut [];
        } else if self.words.is_empty() {
            self.first = places.start;
        }
        let before = self.first.saturating_sub(places.start);
        let length = self.places().end.max(places.end) - self.first + before;
        if length > self.words.len() {
            self.words.resize(length, 0);
            self.words.rotate_right(before);
            self.first -= before;
        }
        &mut self.words[places.start - self.first..][..places.len()]
    }

    #[inline]
    fn trim(&mut self) {
        let end = self.words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        let start = self.words[..end].iter().position(|&word| word != 0).unwrap_or(0);
        if start > 0 {
            self.words.copy_within(start..end, 0);
            self.first += start;
        }
        self.words.truncate(end - start);
    }

    #[inline]
    fn copy(&self) -> Self {
        Self { first: self.first, words: SmallVec::from_slice(&self.words), count: None }
    }
}

impl Bits for Wide {
    const IS_WIDE: bool = true;

    #[inline]
    fn none() -> Self {
        Self::default()
    }

    fn from_words(words: &[u64]) -> Self {
        Self::new(0, words.iter().copied())
    }

    #[inline]
    fn words(&self) -> (usize, &[u64]) {
        (self.first, &self.words)
    }

    fn and(&self, other: &Self) -> Self {
        let shared = self.shared(other);
        let pairs = self.slice(shared.clone()).iter().zip(other.slice(shared.clone()));
        Self::new(shared.start, pairs.map(|(a, b)| a & b))
    }

    fn and_not(&self, other: &Self) -> Self {
        let (mut rest, shared) = (self.copy(), self.shared(other));
        rest.slice_mut(shared.clone())
            .iter_mut()
            .zip(other.slice(shared))
            .for_each(|(a, b)| *a &= !b);
        rest.trim();
        rest
    }

    fn or(&self, other: &Self) -> Self {
        let mut both = self.copy();
        both.slice_mut(other.places()).iter_mut().zip(&other.words).for_each(|(a, b)| *a |= b);
        both
    }

    fn shifted(&self, distance: isize) -> Self {
        let first = self.first as isize + (distance >> 6);
        let mut moved = Self { first: first.max(0) as usize, ..Self::default() };
        let Some((&lowest, &highest)) = self.words.first().zip(self.words.last()) else {
            return moved;
        };
        moved.words = SmallVec::from_elem(funnel(0, highest, distance), self.words.len() + 1);
        moved.words[0] = funnel(lowest, 0, distance);
        for (word, pair) in moved.words[1..].iter_mut().zip(self.words.windows(2)) {
            *word = funnel(pair[1], pair[0], distance);
        }
        moved.words.drain(..moved.words.len().min((-first).max(0) as usize));
        moved.trim();
        moved
    }

    fn toggle(&mut self, other: &Self) {
        let mut count = self.count;
        let pairs = self.slice_mut(other.places()).iter_mut().zip(&other.words);
        for (word, &flipped) in pairs.filter(|(_, flipped)| **flipped != 0) {
            let [lost, gained] = [*word, !*word].map(|bits| (bits & flipped).count_ones() as usize);
            count = count.map(|count| count + gained - lost);
            *word ^= flipped;
        }
        self.count = count;
        self.trim();
    }

    #[inline]
    fn flip(&mut self, index: usize) {
        let word = &mut self.slice_mut(index / 64..index / 64 + 1)[0];
        *word ^= 1 << (index % 64);
        let (is_in, is_zero) = (*word >> (index % 64) & 1 == 1, *word == 0);
        self.count = self.count.map(|count| if is_in { count + 1 } else { count - 1 });
        if is_zero {
            self.trim();
        }
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[inline]
    fn len(&self) -> usize {
        self.count.unwrap_or_else(|| self.words.iter().map(|word| word.count_ones() as usize).sum())
    }

    fn keep_count(&mut self) {
        self.count = Some(self.len());
    }
}
