use std::collections::BTreeMap;

/// A priority queue for many items with few distinct priorities: lowest first, and among equals
/// the latest first.
pub struct Buckets<P>(BTreeMap<P, Vec<u32>>);

impl<P: Ord + Copy> Buckets<P> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    #[inline]
    pub fn push(&mut self, priority: P, item: u32) {
        self.0.entry(priority).or_default().push(item);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(P, u32)> {
        let mut lowest = self.0.first_entry()?;
        let popped = (*lowest.key(), lowest.get_mut().pop()?);
        if lowest.get().is_empty() {
            lowest.remove();
        }
        Some(popped)
    }

    /// All the items of the lowest priority.
    pub fn pop_all(&mut self) -> Option<(P, Vec<u32>)> {
        self.0.pop_first()
    }
}
