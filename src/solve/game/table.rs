//! A transposition table: what a search has found out about positions. It forgets some when memory is short.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use crate::arena::Key;
use crate::meter::{Exhausted, Meter, Reservation};

/// Beyond this many entries, forgetting the cheapest costs less than the memory does.
const MOST_ENTRIES: usize = 50_000_000;

pub struct Table<T> {
    /// Each with the logarithm of the work that it took.
    entries: FxHashMap<Signature, (T, u8)>,
    /// The entries that there is room for.
    room: usize,
    memory: Reservation,
}

/// 96 bits of a key.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Signature([u32; 3]);

impl Hash for Signature {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from(self.0[0]) << 32 | u64::from(self.0[1]));
    }
}

impl From<Key> for Signature {
    fn from(key: Key) -> Self {
        Self([0, 64, 96].map(|shift| (key >> shift) as u32))
    }
}

impl<T: Copy> Table<T> {
    pub fn new(meter: &Meter) -> Self {
        Self { entries: FxHashMap::default(), room: 0, memory: Reservation::new(meter) }
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<T> {
        Some(self.entries.get(&key.into())?.0)
    }

    #[inline]
    pub fn insert(&mut self, key: Key, value: T, work: u64) -> Result<(), Exhausted> {
        if self.entries.len() >= self.room {
            self.make_room()?;
        }
        self.entries.insert(key.into(), (value, (work | 1).ilog2() as u8));
        Ok(())
    }

    #[cold]
    fn make_room(&mut self) -> Result<(), Exhausted> {
        // The map doubles when it is seven eighths full, and holds both of its arrays for a moment.
        let room = (2 * self.room).max(7 << 6);
        let bytes = 2 * room * size_of::<(Signature, (T, u8))>();
        if room <= MOST_ENTRIES && self.memory.set(bytes).is_ok() {
            self.room = room;
            return Ok(());
        }
        for least in 1..=u64::BITS as u8 {
            self.entries.retain(|_, entry| entry.1 >= least);
            if self.entries.len() < self.room / 2 {
                return Ok(());
            }
        }
        Err(Exhausted::Memory)
    }
}
