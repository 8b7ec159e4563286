use std::collections::btree_map::{BTreeMap, Entry, OccupiedEntry};

/// A priority queue for many items with few distinct priorities: lowest first, and among equals
/// the latest first.
pub struct Buckets<P> {
    buckets: BTreeMap<P, Vec<u32>>,
    /// The last bucket to be emptied, kept for its memory.
    spare: Vec<u32>,
}

impl<P: Ord + Copy> Buckets<P> {
    pub fn new() -> Self {
        Self { buckets: BTreeMap::new(), spare: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, priority: P, item: u32) {
        self.buckets.entry(priority).or_insert_with(|| std::mem::take(&mut self.spare)).push(item);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(P, u32)> {
        Self::take(self.buckets.first_entry()?, &mut self.spare)
    }

    /// The first item from this priority on, or else the first of all.
    pub fn pop_from(&mut self, least: P) -> Option<(P, u32)> {
        let found = self.buckets.range(least..).next().map(|(&priority, _)| priority);
        match found.map(|priority| self.buckets.entry(priority)) {
            Some(Entry::Occupied(bucket)) => Self::take(bucket, &mut self.spare),
            _ => self.pop(),
        }
    }

    #[inline]
    fn take(mut bucket: OccupiedEntry<P, Vec<u32>>, spare: &mut Vec<u32>) -> Option<(P, u32)> {
        let popped = (*bucket.key(), bucket.get_mut().pop()?);
        if bucket.get().is_empty() {
            *spare = bucket.remove();
        }
        Some(popped)
    }

    /// The memory of the buckets themselves.
    pub fn bytes(&self) -> usize {
        const BYTES_PER_BUCKET: usize = 96;
        self.buckets.len() * BYTES_PER_BUCKET
    }

    /// All the items of the lowest priority.
    pub fn pop_all(&mut self) -> Option<(P, Vec<u32>)> {
        self.buckets.pop_first()
    }
}
