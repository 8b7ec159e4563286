//! How a position is packed into a key: its board, its `var`s, and a bit for each `once` move.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::engine::Move;
use crate::meter::Exhausted;
use crate::packing::{Packer, SplitField, VarFields};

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
    pub words: usize,
    /// The first words have a bit for each `once` move.
    pub(super) spent_words: usize,
    /// The words that list the bits which differ from the start, two to a word. If there are none, it has `planes`.
    pub(super) differences: Range<usize>,
    /// For each live plane, from the first cell that can change to the last: its whole words, and the rest.
    pub(super) planes: Vec<(Range<usize>, SplitField)>,
    pub(super) vars: VarFields,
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
        let is_wide = program.puzzle.geometry().area() > 64 * super::coding::NARROW_WORDS;
        let is_sparse = is_wide && program.dense_bits() > 64 * MAX_DENSE_WORDS;
        let has_once = program.puzzle.model.actions.iter().any(|action| action.once.is_some());
        Self::with(program, has_once.into(), if is_sparse { FIRST_SPARSE_WORDS } else { 0 })
    }

    fn with(program: &Program, spent_words: usize, sparse_words: usize) -> Self {
        let (mut packer, span) = (Packer::default(), program.changing.len());
        packer.whole_words(spent_words);
        let differences = packer.whole_words(sparse_words);
        let planes = if sparse_words == 0 { program.live_planes() } else { 0 };
        let words = Vec::from_iter((0..planes).map(|_| packer.whole_words(span / 64)));
        let planes = words.into_iter().map(|it| (it, packer.split_field(span % 64))).collect();
        let vars = packer.vars(&program.puzzle.var_ranges);
        Self {
            words: packer.words(),
            spent_words,
            differences,
            planes,
            vars,
            ledger: Arc::default(),
        }
    }

    pub fn wider(self, program: &Program, part: Outgrown) -> Self {
        let (spent, sparse) = (self.spent_words, self.differences.len());
        // Listing differences is slower than copying words, so it must save a good deal.
        let saves = 64 * sparse * GROWTH * GROWTH < program.dense_bits();
        let (spent, sparse) = match part {
            Outgrown::Spent => (spent * GROWTH, sparse),
            Outgrown::Board => (spent, if saves { sparse * GROWTH } else { 0 }),
        };
        Self { ledger: self.ledger, ..Self::with(program, spent, sparse) }
    }

    /// The words that it can grow to, but for spent moves.
    pub fn dense_words(program: &Program) -> usize {
        Self::with(program, 0, 0).words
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
