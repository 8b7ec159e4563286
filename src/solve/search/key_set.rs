use crate::meter::{Exhausted, Meter, Reservation};

use super::space::hash;

/// A set of keys of `WORDS` words, or of any one length if that is 0. The keys lie in the table
/// itself, so that a look-up misses the cache once.
pub struct KeySet<const WORDS: usize> {
    slots: Vec<u64>,
    len: usize,
    /// The key of all zeros marks an empty slot, so it is kept apart.
    has_zero: bool,
    meter: Meter,
    memory: Reservation,
}

/// How many look-ups have their slots fetched together.
const BATCH: usize = 16;
/// The words in a line of the cache.
const LINE: usize = 8;

impl<const WORDS: usize> KeySet<WORDS> {
    pub fn new(meter: &Meter) -> Self {
        Self {
            slots: Vec::new(),
            len: 0,
            has_zero: false,
            meter: meter.clone(),
            memory: Reservation::new(meter),
        }
    }

    /// Empties it, and makes room for about so many keys while there are none to move.
    pub fn clear(&mut self, expected: usize, words: usize) {
        let size = (8 * expected / 5).next_power_of_two().max(2 * BATCH) * words;
        self.slots.fill(0);
        if size > self.slots.len() && self.memory.set(8 * size).is_ok() {
            self.slots.resize(size, 0);
        }
        (self.len, self.has_zero) = (0, false);
    }

    /// Adds keys, and appends to `fresh` those that are new.
    pub fn extend(
        &mut self,
        keys: &[u64],
        words: usize,
        fresh: &mut Vec<u64>,
    ) -> Result<(), Exhausted> {
        self.meter.spend(keys.len())?;
        let words = if WORDS == 0 { words } else { WORDS };
        // Reading the whole table in order is quicker than fetching half of its lines at random.
        if 2 * LINE * keys.len() >= self.slots.len() * words {
            std::hint::black_box(self.slots.iter().step_by(LINE).fold(0, |sum, word| sum ^ word));
        }
        for batch in keys.chunks(BATCH * words) {
            if 8 * (self.len * words + batch.len()) > 5 * self.slots.len() {
                self.grow(words)?;
            }
            // Loads that nothing waits for overlap, which fetches the slots without `unsafe`.
            let mask = self.slots.len() / words - 1;
            std::hint::black_box(
                batch
                    .chunks_exact(words)
                    .fold(0, |sum, key| sum ^ self.slots[(hash(key) as usize & mask) * words]),
            );
            for key in batch.chunks_exact(words) {
                if self.insert(key, mask) {
                    fresh.extend(key.iter().copied());
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn insert(&mut self, key: &[u64], mask: usize) -> bool {
        let is_zero = |key: &[u64]| key.iter().all(|&word| word == 0);
        if is_zero(key) {
            return !std::mem::replace(&mut self.has_zero, true);
        }
        let mut at = hash(key) as usize;
        loop {
            let slot = &mut self.slots[(at & mask) * key.len()..][..key.len()];
            if slot.iter().zip(key).all(|(a, b)| a == b) {
                return false;
            }
            if is_zero(slot) {
                slot.iter_mut().zip(key).for_each(|(slot, word)| *slot = *word);
                self.len += 1;
                return true;
            }
            at = at.wrapping_add(1);
        }
    }

    fn grow(&mut self, words: usize) -> Result<(), Exhausted> {
        let size = (2 * self.slots.len() / words).max(2 * BATCH);
        self.memory.set(8 * size * words)?;
        self.meter.spend(size * words)?;
        let old = std::mem::replace(&mut self.slots, vec![0; size * words]);
        self.len = 0;
        for key in old
            .chunks_exact(if WORDS == 0 { words } else { WORDS })
            .filter(|key| key.iter().any(|&word| word != 0))
        {
            self.insert(key, size - 1);
        }
        Ok(())
    }
}
