//! Whether a position has something that no earlier one of its kind had. Its *atoms* are
//! the bytes of its key, each in its place, which serves for any rules.

use smallvec::SmallVec;

use crate::grid::mix;

/// The atoms and pairs that have been met share a table of bits, of at most so many bytes and this share of the
/// memory. One that is taken for another only loses its turn.
const MOST_BYTES: usize = 4 << 20;
const MEMORY_SHARE: usize = 16;
/// Pairs are made with at most so many of the other atoms.
const MAX_PARTNERS: usize = 48;

#[derive(Default)]
pub struct Novelty(Vec<u64>);

impl Novelty {
    pub fn new(room: usize) -> Self {
        Self(vec![0; 1 << ((room / MEMORY_SHARE).clamp(64, MOST_BYTES) / 8).ilog2()])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }

    /// 0 for a key with a new atom, 1 for one with a new pair, and otherwise 2. Only what differs
    /// from its parent is asked about.
    pub fn note(&mut self, parent: &[u64], key: &[u64], kind: u64) -> u64 {
        let (mut changed, mut atoms) =
            (SmallVec::<[u64; 8]>::new(), SmallVec::<[u64; MAX_PARTNERS]>::new());
        let bytes = |key| <[u64]>::iter(key).flat_map(|word| word.to_le_bytes());
        for (place, (old, new)) in (0u64..).zip(bytes(parent).zip(bytes(key))) {
            let atom = mix(kind << 32 | place << 8 | u64::from(new));
            changed.extend((old != new).then_some(atom));
            atoms.extend((new != 0 && atoms.len() < MAX_PARTNERS).then_some(atom));
        }
        let has_atom = changed.iter().fold(false, |any, &atom| self.insert(atom) | any);
        let mut has_pair = false;
        for &own in &changed {
            atoms.iter().for_each(|&other| has_pair |= self.insert(own.wrapping_add(other)));
        }
        if has_atom { 0 } else { 2 - u64::from(has_pair) }
    }

    #[inline]
    fn insert(&mut self, hash: u64) -> bool {
        let place = (hash >> (64 - self.0.len().trailing_zeros())) as usize;
        let (word, bit) = (&mut self.0[place], 1 << (hash % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}
