use crate::meter::{Exhausted, Meter};

/// Finds a node's number from the hash of its key. A slot holds half of the hash beside the number,
/// so that a look-up seldom reads a wrong key, and growing reads none.
pub struct NodeTable {
    shards: Vec<Shard>,
    bytes: usize,
}

#[derive(Clone)]
struct Shard {
    slots: Vec<Slot>,
    len: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    tag: u32,
    node: u32,
}

/// Where a node is, or would go.
#[derive(Clone, Copy)]
pub struct Entry {
    hash: u64,
    place: usize,
    pub node: u32,
}

pub const NONE: u32 = u32::MAX;
const FREE: Slot = Slot { tag: 0, node: NONE };
/// One table of all positions would take seconds to grow, with no look at the clock.
const SHARDS: usize = 32;
const FIRST_SLOTS: usize = 4;

impl NodeTable {
    pub fn new() -> Self {
        Self { shards: vec![Shard { slots: vec![FREE; FIRST_SLOTS], len: 0 }; SHARDS], bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Has the slots of some hashes fetched together: loads that nothing waits for overlap.
    #[inline]
    pub fn fetch(&self, hashes: &[u64]) {
        let first = |&hash: &u64| {
            let slots = &self.shards[shard_of(hash)].slots;
            slots[hash as usize & (slots.len() - 1)].tag
        };
        std::hint::black_box(hashes.iter().map(first).fold(0, |a, b| a ^ b));
    }

    #[inline]
    pub fn entry(&self, hash: u64, has_key: impl Fn(u32) -> bool) -> Entry {
        let slots = &self.shards[shard_of(hash)].slots;
        let place = probe(slots, hash as u32, |slot| slot.tag == hash as u32 && has_key(slot.node));
        Entry { hash, place, node: slots[place].node }
    }

    /// Fills the latest entry, or replaces its node.
    #[inline]
    pub fn set(&mut self, entry: Entry, node: u32, meter: &Meter) -> Result<(), Exhausted> {
        let shard = &mut self.shards[shard_of(entry.hash)];
        shard.slots[entry.place] = Slot { tag: entry.hash as u32, node };
        shard.len += usize::from(entry.node == NONE);
        if 4 * shard.len < 3 * shard.slots.len() {
            return Ok(());
        }
        self.bytes += size_of_val(shard.slots.as_slice());
        shard.grow();
        meter.spend(shard.slots.len())
    }
}

impl Shard {
    fn grow(&mut self) {
        let mut slots = vec![FREE; 2 * self.slots.len()];
        for slot in self.slots.iter().filter(|slot| slot.node != NONE) {
            let place = probe(&slots, slot.tag, |_| false);
            slots[place] = *slot;
        }
        self.slots = slots;
    }
}

/// The first place for a tag that is free or wanted.
#[inline]
fn probe(slots: &[Slot], tag: u32, is_wanted: impl Fn(Slot) -> bool) -> usize {
    let mut place = tag as usize & (slots.len() - 1);
    while slots[place].node != NONE && !is_wanted(slots[place]) {
        place = (place + 1) & (slots.len() - 1);
    }
    place
}

#[inline]
fn shard_of(hash: u64) -> usize {
    (hash >> 48) as usize % SHARDS
}
