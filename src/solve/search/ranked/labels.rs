//! The ways to each position that no other way is better than.

use std::cmp::Ordering;

use crate::analysis::Criteria;
use crate::meter::{Exhausted, Meter, Reservation};
use crate::solve::search::node_table::{NONE, NodeTable};
use crate::solve::search::space::hash;

/// A label, and its place in a queue.
const BYTES_PER_LABEL: usize = size_of::<Label>() + 8;
/// No line of a label can be improved for ever.
pub const FINITE: u8 = u8::MAX;

/// One way to reach a position.
#[derive(Clone, Copy)]
pub struct Label {
    pub parent: u32,
    /// Its place among the successors of its parent.
    pub place: u32,
    /// An earlier label of the same position.
    pub older: u32,
    /// What the bounded line must still grow by.
    pub bound: u32,
    /// The first line that a circle on the way can improve for ever, or `FINITE`.
    pub endless: u8,
    /// Whether it need not be gone on from.
    pub is_closed: bool,
}

/// How a new way compares with those that are known.
pub enum Standing {
    Worse,
    /// As good as this one, and as long where that matters.
    Same(u32),
    /// As good as a shorter one.
    Longer,
    New,
}

pub struct Labels<'c> {
    criteria: &'c Criteria,
    /// Whether a worse way is worth keeping for being shorter.
    has_limit: bool,
    pub all: Vec<Label>,
    /// For each label: its key, and then its metrics.
    records: Vec<u64>,
    words: usize,
    stride: usize,
    /// The latest label of each position.
    table: NodeTable,
    memory: Reservation,
}

impl<'c> Labels<'c> {
    pub fn new(
        criteria: &'c Criteria,
        has_limit: bool,
        [words, metrics]: [usize; 2],
        meter: &Meter,
    ) -> Self {
        let (table, memory) = (NodeTable::new(), Reservation::new(meter));
        Self {
            criteria,
            has_limit,
            all: Vec::new(),
            records: Vec::new(),
            words,
            stride: words + metrics,
            table,
            memory,
        }
    }

    #[inline]
    fn record(&self, id: u32) -> &[u64] {
        &self.records[id as usize * self.stride..][..self.stride]
    }

    #[inline]
    pub fn key(&self, id: u32) -> &[u64] {
        &self.record(id)[..self.words]
    }

    #[inline]
    pub fn metrics(&self, id: u32) -> &[u64] {
        &self.record(id)[self.words..]
    }

    #[inline]
    pub fn length(&self, id: u32) -> u64 {
        self.metrics(id)[0]
    }

    /// Charges for so many labels more, and for so many bytes beside them.
    pub fn reserve(&mut self, more: usize, bytes: usize) -> Result<(), Exhausted> {
        let count = self.all.len() + more;
        (count < NONE as usize).then_some(()).ok_or(Exhausted::Memory)?;
        self.memory.set(count * (BYTES_PER_LABEL + 8 * self.stride) + self.table.bytes() + bytes)
    }

    #[inline]
    fn entry(&self, key: &[u64], metrics: &[u64]) -> crate::solve::search::node_table::Entry {
        let opaque = &self.criteria.opaque;
        let hash = opaque.iter().fold(hash(key), |all, &metric| hash(&[all, metrics[metric]]));
        self.table.entry(hash, |id| {
            self.key(id).iter().zip(key).all(|(a, b)| a == b)
                && opaque.iter().all(|&it| self.metrics(id)[it] == metrics[it])
        })
    }

    /// The latest label of a position, or `NONE`.
    #[inline]
    pub fn latest(&self, key: &[u64], metrics: &[u64]) -> u32 {
        self.entry(key, metrics).node
    }

    fn ways(&self, latest: u32) -> impl Iterator<Item = u32> + '_ {
        let present = |id| Some(id).filter(|&id| id != NONE);
        std::iter::successors(present(latest), move |&id| present(self.all[id as usize].older))
    }

    /// The first line in which a label differs from a new way, and whether it is less there.
    #[inline]
    fn difference(&self, id: u32, metrics: &[u64], endless: u8) -> (usize, Ordering) {
        let own = (self.metrics(id), self.all[id as usize].endless);
        let orders = self.criteria.lines.iter().enumerate().map(|(place, line)| {
            let weight = |(metrics, endless): (&[u64], u8)| {
                (endless == FINITE || place < endless.into()).then(|| line.weigh(metrics))
            };
            (place, weight(own).cmp(&weight((metrics, endless))))
        });
        orders.into_iter().find(|(_, order)| order.is_ne()).unwrap_or((0, Ordering::Equal))
    }

    #[inline]
    pub fn standing(&self, latest: u32, metrics: &[u64], endless: u8) -> Standing {
        let mut standing = Standing::New;
        for id in self.ways(latest) {
            let by_length =
                if self.has_limit { self.length(id).cmp(&metrics[0]) } else { Ordering::Equal };
            match (self.difference(id, metrics, endless).1, by_length) {
                (Ordering::Greater, _) | (_, Ordering::Greater) => {}
                (Ordering::Less, _) => return Standing::Worse,
                (_, Ordering::Equal) => standing = Standing::Same(id),
                _ if matches!(standing, Standing::New) => standing = Standing::Longer,
                _ => {}
            }
        }
        standing
    }

    /// The line in which a new way is better than its own earlier visit to the same position.
    pub fn circle(&self, label: &Label, metrics: &[u64]) -> Option<u8> {
        let mut ancestor = label.parent;
        let mut visits: Vec<_> = self.ways(label.older).collect();
        visits.sort_unstable_by_key(|&id| !self.length(id));
        let visit = visits.into_iter().find(|&id| {
            while ancestor != NONE && self.length(ancestor) > self.length(id) {
                ancestor = self.all[ancestor as usize].parent;
            }
            ancestor == id
        })?;
        Some(self.difference(visit, metrics, label.endless).0 as u8)
    }

    /// Adds a label, and closes those that it is better than.
    pub fn add(
        &mut self,
        key: &[u64],
        metrics: &[u64],
        label: Label,
        meter: &Meter,
    ) -> Result<u32, Exhausted> {
        let (id, mut old) = (self.all.len() as u32, label.older);
        while old != NONE {
            let is_outdone = self.difference(old, metrics, label.endless).1.is_gt()
                && (!self.has_limit || self.length(old) >= metrics[0]);
            self.all[old as usize].is_closed |= is_outdone;
            old = self.all[old as usize].older;
            meter.spend(4)?;
        }
        self.table.set(self.entry(key, metrics), id, meter)?;
        self.all.push(label);
        self.records.extend(key.iter().chain(metrics));
        Ok(id)
    }

    /// The place of each move on the way to a label.
    pub fn places(&self, last: u32) -> Vec<u32> {
        let way = std::iter::successors(Some(self.all[last as usize]), |it| {
            self.all.get(it.parent as usize).copied()
        });
        let mut places: Vec<_> = way.filter(|it| it.parent != NONE).map(|it| it.place).collect();
        places.reverse();
        places
    }
}
