//! Stable sorting that is compiled once.
//!
//! Each call of the standard library's sort gets a copy of its own, of some 8 KB, and a hundred of
//! them are a tenth of the build. These share one, at the price of an indirect call for each
//! comparison. An inner loop should keep to `sort_unstable`.

#[cfg(feature = "unit-tests")]
pub mod tests;

use std::cmp::Ordering;
use std::vec::IntoIter;

/// Sorts what an iterator gives.
pub trait Ordered: Iterator + Sized {
    fn ordered(self) -> IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut items: Vec<_> = self.collect();
        let swaps = swaps(items.len(), &|a, b| items[a].cmp(&items[b]));
        apply(&swaps, &mut items);
        items.into_iter()
    }

    fn ordered_by<K: Ord>(self, key: impl FnMut(&Self::Item) -> K) -> IntoIter<Self::Item> {
        let mut items: Vec<_> = self.collect();
        items.order_by(key);
        items.into_iter()
    }
}

impl<I: Iterator> Ordered for I {}

/// Sorts a slice in place.
pub trait Order<T> {
    /// Each key is worked out once.
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        let mut keys = Vec::with_capacity(self.len());
        for item in &*self {
            keys.push(key(item));
        }
        apply(&swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])), self);
    }
}

/// For each place in turn, the place with which to exchange it so that the items come out in order.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..length {
        // An item that stood at an earlier place has been exchanged since.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

fn apply<T>(swaps: &[usize], items: &mut [T]) {
    for (place, &source) in swaps.iter().enumerate() {
        items.swap(place, source);
    }
}
