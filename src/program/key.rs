//! How a position is packed into a key: its board, its `var`s, and a bit for each `once` move.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::engine::Move;
use crate::meter::Exhausted;

use super::Program;

/// A board of more words than this is at first kept as how it differs from the start.
const MAX_DENSE_WORDS: usize = 32;
/// The words that the differences have at first, and by how much a part that is outgrown grows.
const FIRST_SPARSE_WORDS: usize = 1;
const GROWTH: usize = 3;

/// Keys are as short as the positions so far allow. When one does not fit, the search starts again
/// with a `wider` format.
#[derive(Clone)]
pub struct KeyFormat {
    /// The numbers of the cells from the first that can change to the last.
    pub(super) span: Range<usize>,
    dense_bits: usize,
    /// The words that list the bits which differ from the start, two to a word; or else every live
    /// plane is kept over its span.
    pub(super) sparse_words: Option<usize>,
    /// For each `var`, its lowest value and its bits.
    pub(super) vars: Vec<(i64, u32)>,
    pub(super) spent_words: usize,
    /// Numbers the `once` moves in the order in which any thread meets them.
    ledger: Arc<Mutex<FxHashMap<Move, usize>>>,
}

/// The part of a key that was too short.
#[derive(Clone, Copy, Debug)]
pub enum Outgrown {
    Board,
    Spent,
}

impl KeyFormat {
    pub fn new(program: &Program) -> Self {
        let (puzzle, span) = (program.puzzle, program.changing.clone());
        let dense_bits = span.len() * (program.mark_planes + program.coding.live_planes);
        let bits = |range: &std::ops::RangeInclusive<i64>| {
            (*range.start(), u64::BITS - range.end().abs_diff(*range.start()).leading_zeros())
        };
        let has_once = puzzle.model.actions.iter().any(|action| action.once.is_some());
        let is_wide = puzzle.geometry().area() > 64 * super::coding::NARROW_WORDS;
        Self {
            span,
            dense_bits,
            sparse_words: (is_wide && dense_bits > 64 * MAX_DENSE_WORDS)
                .then_some(FIRST_SPARSE_WORDS),
            vars: puzzle.var_ranges.iter().map(bits).collect(),
            spent_words: has_once.into(),
            ledger: Arc::default(),
        }
    }

    pub fn wider(mut self, part: Outgrown) -> Self {
        match part {
            Outgrown::Spent => self.spent_words *= GROWTH,
            // Listing differences is slower than copying words, so it must save a good deal.
            Outgrown::Board => {
                let words = self.sparse_words.map(|words| words * GROWTH);
                self.sparse_words = words.filter(|words| 64 * words * GROWTH < self.dense_bits);
            }
        }
        self
    }

    /// The words that it can grow to, but for spent moves.
    pub fn dense_words(&self) -> usize {
        Self { sparse_words: None, ..self.clone() }.words()
    }

    pub fn words(&self) -> usize {
        let board = self.sparse_words.map_or(self.dense_bits, |words| 64 * words);
        let vars: usize = self.vars.iter().map(|&(_, bits)| bits as usize).sum();
        self.spent_words + (board + vars).div_ceil(64).max(1)
    }

    /// The bit of a `once` move.
    pub(super) fn spent_bit(&self, once: &Move) -> usize {
        let mut ledger = self.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        let next = ledger.len();
        *ledger.entry(once.clone()).or_insert(next)
    }
}

/// One cell of one plane. It is never 0, which in a key's list is no entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlaneBit(pub u32);

/// Numbers the `PlaneBit`s of one board. The smaller it is, the more planes it may have.
#[derive(Clone, Copy)]
pub struct PlaneBits {
    index_bits: u32,
}

impl PlaneBits {
    /// It fails where one position would take a quarter of a gigabyte or more.
    pub fn new(area: usize, planes: usize) -> Result<Self, Exhausted> {
        let index_bits = area.next_power_of_two().ilog2();
        let fits = (planes as u64 + 1) << index_bits <= 1 << u32::BITS;
        fits.then_some(Self { index_bits }).ok_or(Exhausted::Memory)
    }

    #[inline]
    pub fn of(self, plane: usize, index: usize) -> PlaneBit {
        PlaneBit(((plane + 1) << self.index_bits | index) as u32)
    }

    #[inline]
    pub fn plane_and_index(self, PlaneBit(bit): PlaneBit) -> (usize, usize) {
        ((bit >> self.index_bits) as usize - 1, bit as usize & ((1 << self.index_bits) - 1))
    }
}

/// Appends fields of up to 64 bits to a list of words.
pub struct Writer<'k> {
    words: &'k mut Vec<u64>,
    pending: u64,
    used: u32,
}

impl<'k> Writer<'k> {
    #[inline]
    pub fn new(words: &'k mut Vec<u64>) -> Self {
        Self { words, pending: 0, used: 0 }
    }

    #[inline]
    pub fn write(&mut self, field: u64, bits: u32) {
        let joined = u128::from(field & mask(bits)) << self.used | u128::from(self.pending);
        (self.pending, self.used) = (joined as u64, self.used + bits);
        if self.used >= 64 {
            self.words.push(self.pending);
            (self.pending, self.used) = ((joined >> 64) as u64, self.used - 64);
        }
    }

    /// Fills the list up to this length.
    #[inline]
    pub fn finish(self, length: usize) {
        if self.words.len() < length {
            self.words.push(self.pending);
        }
    }
}

/// Takes the same fields back.
pub struct Reader<'k> {
    words: &'k [u64],
    bit: usize,
}

impl<'k> Reader<'k> {
    #[inline]
    pub fn new(words: &'k [u64]) -> Self {
        Self { words, bit: 0 }
    }

    #[inline]
    pub fn read(&mut self, bits: u32) -> u64 {
        let word = |at: usize| u128::from(self.words.get(at).copied().unwrap_or(0));
        let field = (word(self.bit / 64 + 1) << 64 | word(self.bit / 64)) >> (self.bit % 64);
        self.bit += bits as usize;
        field as u64 & mask(bits)
    }
}

#[inline]
fn mask(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits).unwrap_or(0)
}
