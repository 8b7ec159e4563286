use std::collections::BTreeMap;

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
        let mut lowest = self.buckets.first_entry()?;
        let popped = (*lowest.key(), lowest.get_mut().pop()?);
        if lowest.get().is_empty() {
            self.spare = lowest.remove();
        }
        Some(popped)
    }

    /// All the items of the lowest priority.
    pub fn pop_all(&mut self) -> Option<(P, Vec<u32>)> {
        self.buckets.pop_first()
    }
}
