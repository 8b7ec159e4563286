use crate::grid::funnel;

/// A set of cells in a register, a bit for each cell number.
pub trait Bits: Clone + Send + 'static {
    /// Whether the work on a set depends on how far apart its cells are.
    const IS_WIDE: bool;

    fn none() -> Self;
    fn from_words(words: &[u64]) -> Self;
    /// The place of its first word, and the words outside which it has no cell.
    fn words(&self) -> (usize, &[u64]);
    fn and(&self, other: &Self) -> Self;
    fn and_not(&self, other: &Self) -> Self;
    fn or(&self, other: &Self) -> Self;
    /// Adds `distance` to each number. Some may then be off the board.
    fn shifted(&self, distance: isize) -> Self;
    /// Adds the cells of `other` that it lacks, and removes those that it has.
    fn toggle(&mut self, other: &Self);
    fn flip(&mut self, index: usize);

    #[inline]
    fn of(index: usize) -> Self {
        let mut set = Self::none();
        set.flip(index);
        set
    }

    #[inline]
    fn word(&self, place: usize) -> u64 {
        let (first, words) = self.words();
        words.get(place.wrapping_sub(first)).copied().unwrap_or(0)
    }

    #[inline]
    fn contains(&self, index: usize) -> bool {
        self.word(index / 64) >> (index % 64) & 1 == 1
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.words().1.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    fn len(&self) -> usize {
        self.words().1.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Takes the cells of another set, in the room that it has.
    #[inline]
    fn assign(&mut self, other: &Self) {
        self.clone_from(other);
    }

    /// Drops the zeros that `flip` has left at the ends of its `words`.
    fn trim(&mut self) {}

    /// Makes `len` and `flip` quick from now on, on a board of so many words.
    fn become_plane(&mut self, _words: usize) {}

    /// The first cell from this number on.
    #[inline]
    fn first_from(&self, index: usize) -> Option<usize> {
        let (first, words) = self.words();
        let start = index.max(64 * first);
        let (mut place, mut mask) = (start / 64, u64::MAX << (start % 64));
        loop {
            let word = words.get(place - first)? & mask;
            if word != 0 {
                return Some(64 * place + word.trailing_zeros() as usize);
            }
            (place, mask) = (place + 1, u64::MAX);
        }
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.first_from(0), |&index| self.first_from(index + 1))
    }
}

/// A board of a few words.
impl<const N: usize> Bits for [u64; N] {
    const IS_WIDE: bool = false;

    #[inline]
    fn none() -> Self {
        [0; N]
    }

    #[inline]
    fn from_words(words: &[u64]) -> Self {
        std::array::from_fn(|at| words.get(at).copied().unwrap_or(0))
    }

    #[inline]
    fn words(&self) -> (usize, &[u64]) {
        (0, self)
    }

    #[inline]
    fn and(&self, other: &Self) -> Self {
        std::array::from_fn(|at| self[at] & other[at])
    }

    #[inline]
    fn and_not(&self, other: &Self) -> Self {
        std::array::from_fn(|at| self[at] & !other[at])
    }

    #[inline]
    fn or(&self, other: &Self) -> Self {
        std::array::from_fn(|at| self[at] | other[at])
    }

    #[inline(always)]
    fn shifted(&self, distance: isize) -> Self {
        // With a constant number of whole words, everything stays in the processor's registers.
        let by = |words: isize| {
            let word = |at: usize| self.word(at.wrapping_add_signed(-words));
            std::array::from_fn(|at| funnel(word(at), word(at.wrapping_sub(1)), distance))
        };
        match distance >> 6 {
            0 => by(0),
            -1 => by(-1),
            words => by(words),
        }
    }

    #[inline]
    fn toggle(&mut self, other: &Self) {
        *self = std::array::from_fn(|at| self[at] ^ other[at]);
    }

    #[inline]
    fn flip(&mut self, index: usize) {
        self.toggle(&Self::of(index));
    }

    #[inline]
    fn of(index: usize) -> Self {
        std::array::from_fn(|at| u64::from(at == index / 64) << (index % 64))
    }
}
