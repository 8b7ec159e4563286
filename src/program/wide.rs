use std::ops::Range;

use smallvec::SmallVec;

use crate::grid::funnel;

use super::bits::Bits;

/// So many words need no allocation.
const INLINE: usize = 4;

/// A set of the cells of a large board. Work on it goes only from its first cell's word to its
/// last's, so a move costs what it touches, and not the board's area.
#[derive(Clone, Debug, Default)]
pub struct Wide {
    /// The places of the words from the first that is not 0 to the last, or a few more.
    places: Range<usize>,
    /// Those words, and perhaps zeros round them, from the place `base` on.
    storage: SmallVec<[u64; INLINE]>,
    base: usize,
    /// The number of cells, where that is kept up.
    count: Option<usize>,
}

impl Wide {
    #[inline]
    fn new(base: usize, storage: SmallVec<[u64; INLINE]>) -> Self {
        let mut set = Self { places: base..base + storage.len(), storage, base, count: None };
        set.trim();
        set
    }

    #[inline]
    fn shared(&self, other: &Self) -> Range<usize> {
        let first = self.places.start.max(other.places.start);
        first..self.places.end.min(other.places.end).max(first)
    }

    #[inline]
    fn slice(&self, places: &Range<usize>) -> &[u64] {
        self.storage
            .get(places.start.wrapping_sub(self.base)..places.end.wrapping_sub(self.base))
            .unwrap_or_default()
    }

    /// Its words in these places, for which it makes room.
    #[inline]
    fn slice_mut(&mut self, places: &Range<usize>) -> &mut [u64] {
        if places.is_empty() {
            return &mut [];
        }
        if places.start < self.base || places.end > self.base + self.storage.len() {
            self.make_room(places);
        }
        self.places = hull(&self.places, places);
        &mut self.storage[places.start - self.base..places.end - self.base]
    }

    fn make_room(&mut self, places: &Range<usize>) {
        let room = hull(&self.places, places);
        let mut storage = SmallVec::from_elem(0, room.len());
        if !self.is_empty() {
            storage[self.places.start - room.start..][..self.places.len()]
                .copy_from_slice(self.words().1);
        }
        (self.storage, self.base) = (storage, room.start);
    }

    #[inline]
    fn copy(&self) -> Self {
        Self::new(self.places.start, SmallVec::from_slice(self.words().1))
    }
}

/// The least range that holds two, of which the first may be empty.
#[inline]
fn hull(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    if a.is_empty() { b.clone() } else { a.start.min(b.start)..a.end.max(b.end) }
}

impl Bits for Wide {
    const IS_WIDE: bool = true;

    #[inline]
    fn none() -> Self {
        Self::default()
    }

    fn from_words(words: &[u64]) -> Self {
        Self::new(0, SmallVec::from_slice(words))
    }

    #[inline]
    fn words(&self) -> (usize, &[u64]) {
        (self.places.start, self.slice(&self.places))
    }

    #[inline]
    fn word(&self, place: usize) -> u64 {
        self.storage.get(place.wrapping_sub(self.base)).copied().unwrap_or(0)
    }

    #[inline]
    fn and(&self, other: &Self) -> Self {
        let shared = self.shared(other);
        let words = self.slice(&shared).iter().zip(other.slice(&shared)).map(|(a, b)| a & b);
        // A `Vec` is filled many words at a time.
        Self::new(
            shared.start,
            if words.len() > INLINE { Vec::from_iter(words).into() } else { words.collect() },
        )
    }

    fn and_not(&self, other: &Self) -> Self {
        let (mut rest, shared) = (self.copy(), self.shared(other));
        rest.slice_mut(&shared).iter_mut().zip(other.slice(&shared)).for_each(|(a, b)| *a &= !b);
        rest.trim();
        rest
    }

    fn or(&self, other: &Self) -> Self {
        let mut both = self.copy();
        both.slice_mut(&other.places).iter_mut().zip(other.words().1).for_each(|(a, b)| *a |= b);
        both
    }

    fn shifted(&self, distance: isize) -> Self {
        let (first, words) = self.words();
        let Some((&lowest, &highest)) = words.first().zip(words.last()) else {
            return Self::none();
        };
        let mut moved = SmallVec::from_elem(0, words.len() + 1);
        moved[0] = funnel(lowest, 0, distance);
        moved[words.len()] = funnel(0, highest, distance);
        for (word, (&high, &low)) in moved[1..].iter_mut().zip(words[1..].iter().zip(words)) {
            *word = funnel(high, low, distance);
        }
        let first = first as isize + (distance >> 6);
        if first < 0 {
            moved.drain(..moved.len().min(first.unsigned_abs()));
        }
        Self::new(first.max(0) as usize, moved)
    }

    fn toggle(&mut self, other: &Self) {
        let mut count = self.count;
        let pairs = self.slice_mut(&other.places).iter_mut().zip(other.words().1);
        match &mut count {
            None => pairs.for_each(|(word, flipped)| *word ^= flipped),
            Some(count) => {
                for (word, &flipped) in pairs.filter(|(_, flipped)| **flipped != 0) {
                    *count -= word.count_ones() as usize;
                    *word ^= flipped;
                    *count += word.count_ones() as usize;
                }
            }
        }
        self.count = count;
        self.trim();
    }

    #[inline]
    fn flip(&mut self, index: usize) {
        let word = &mut self.slice_mut(&(index / 64..index / 64 + 1))[0];
        *word ^= 1 << (index % 64);
        let is_in = *word >> (index % 64) & 1 == 1;
        self.count = self.count.map(|count| if is_in { count + 1 } else { count - 1 });
        match self.count {
            Some(0) => self.places = 0..0,
            None if !is_in => self.trim(),
            _ => {}
        }
    }

    #[inline]
    fn assign(&mut self, other: &Self) {
        let (first, words) = other.words();
        self.storage.clear();
        self.storage.extend_from_slice(words);
        (self.base, self.places) = (first, other.places.clone());
    }

    #[inline]
    fn trim(&mut self) {
        let (first, words) = self.words();
        let end = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        let start = words[..end].iter().position(|&word| word != 0).unwrap_or(0);
        self.places = first + start..first + end;
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    #[inline]
    fn len(&self) -> usize {
        self.count
            .unwrap_or_else(|| self.words().1.iter().map(|word| word.count_ones() as usize).sum())
    }

    fn become_plane(&mut self, words: usize) {
        self.make_room(&(0..words));
        self.count = Some(self.len());
    }
}
