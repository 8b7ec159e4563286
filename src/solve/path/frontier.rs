//! The positions that have been reached, with the best way to each, and the order in which to look at them.

use std::cmp::Reverse;
use std::collections::VecDeque;

use radix_heap::RadixHeapMap;

use crate::grid::{CellSet, Geometry};

use super::order::Order;
use super::ranks::{Rank, Ranks};

pub enum Frontier {
    Layers(Layers),
    Scores(Scores),
}

/// For moves that all weigh the same. The first way to a position is then a best one, so a bit for each rank will do.
pub struct Layers {
    /// By class and place.
    seen: Vec<Vec<u64>>,
    /// Every position in the order in which it was reached, with the place here of the one that it comes from.
    reached: Vec<(Rank, u32)>,
    /// How many have been taken, how many there are up to the end of their layer, and its score.
    taken: usize,
    layer_end: usize,
    score: i64,
    next_score: i64,
}

pub struct Scores {
    /// By class and place.
    entries: Vec<Vec<Entry>>,
    positions: usize,
    queue: Queue,
    sweep: Option<Sweep>,
    /// The position that was last taken.
    parent: Rank,
}

/// Goes over the board in an order in which no move goes back. A position is queued only when its cell comes up, so
/// its score is then final, but for moves that stay on the cell.
struct Sweep {
    cells: Box<dyn Iterator<Item = usize>>,
    passed: CellSet,
    area: usize,
}

/// The two halves of a score, and one more than the rank that it comes from. Zeros mean that it is not reached, so the
/// system need not provide the memory of places that never are.
type Entry = [u32; 3];

pub enum Queue {
    InOrder(VecDeque<(i64, Rank)>),
    ByScore(Box<RadixHeapMap<Reverse<i64>, Rank>>),
    /// Every position, each after all that it leads to. They are taken from the end.
    Topological(Vec<Rank>),
}

impl Frontier {
    pub fn layers() -> Self {
        let (seen, reached) = (Vec::new(), Vec::new());
        Self::Layers(Layers { seen, reached, taken: 0, layer_end: 0, score: 0, next_score: 0 })
    }

    /// For a search from this position.
    pub fn scores(start: Rank, queue: Queue, sweep: Option<(Order, Geometry)>) -> Self {
        let sweep = sweep.map(|(order, geometry)| {
            let area = geometry.area();
            Sweep { cells: Box::new(order.cells(geometry)), passed: CellSet::empty(area), area }
        });
        Self::Scores(Scores { entries: Vec::new(), positions: 0, queue, sweep, parent: start })
    }

    /// Notes a way to a position, by one move from the one that was last taken.
    #[inline(always)]
    pub fn offer(&mut self, ranks: &Ranks, rank: Rank, score: i64) {
        let (class, place) = ranks.split(rank);
        match self {
            Self::Layers(layers) => {
                let (word, bit) = (&mut layers.seen[class][place / 64], 1 << (place % 64));
                if *word & bit == 0 {
                    (*word, layers.next_score) = (*word | bit, score);
                    layers.reached.push((rank, layers.taken.saturating_sub(1) as u32));
                }
            }
            Self::Scores(scores) => {
                let entry = &mut scores.entries[class][place];
                let is_new = entry[2] == 0;
                if is_new || score < score_of(entry) {
                    *entry = [score as u32, (score >> u32::BITS) as u32, scores.parent + 1];
                    scores.positions += usize::from(is_new);
                    if scores.sweep.as_ref().is_none_or(|it| {
                        it.passed.contains((place as u32 % it.area as u32) as usize)
                    }) {
                        scores.queue.push(score, rank);
                    }
                }
            }
        }
    }

    /// The next position to look at, with its score.
    #[inline(always)]
    pub fn take(&mut self, ranks: &Ranks) -> Option<(i64, Rank)> {
        match self {
            Self::Layers(layers) => {
                let rank = layers.reached.get(layers.taken)?.0;
                if layers.taken == layers.layer_end {
                    (layers.layer_end, layers.score) = (layers.reached.len(), layers.next_score);
                }
                layers.taken += 1;
                Some((layers.score, rank))
            }
            Self::Scores(scores) => loop {
                let Some((queued, rank)) = scores.queue.pop() else {
                    scores.sweep_on(ranks)?;
                    continue;
                };
                let score = score_of(scores.entry(ranks, rank));
                if queued.is_none_or(|it| it == score) {
                    scores.parent = rank;
                    return Some((score, rank));
                }
            },
        }
    }

    /// Looks at the positions in this order from now on, which only scores allow.
    pub fn reorder(&mut self, queue: Queue) {
        if let Self::Scores(scores) = self {
            (scores.queue, scores.sweep) = (queue, None);
        }
    }

    /// The positions on the best way to one, from it back to the start.
    pub fn way_back(&self, ranks: &Ranks, last: Rank) -> Vec<Rank> {
        match self {
            Self::Layers(Layers { reached, .. }) => {
                let parent = |&place: &usize| (place > 0).then(|| reached[place].1 as usize);
                let last = reached.iter().rposition(|it| it.0 == last);
                std::iter::successors(last, parent).map(|place| reached[place].0).collect()
            }
            Self::Scores(scores) => {
                let parent =
                    |&rank: &Rank| Some(scores.entry(ranks, rank)[2] - 1).filter(|&it| it != rank);
                std::iter::successors(Some(last), parent).collect()
            }
        }
    }

    /// How many have been reached.
    pub fn positions(&self) -> usize {
        match self {
            Self::Layers(layers) => layers.reached.len(),
            Self::Scores(scores) => scores.positions,
        }
    }

    /// How many classes it has room for.
    #[inline]
    pub fn classes(&self) -> usize {
        match self {
            Self::Layers(layers) => layers.seen.len(),
            Self::Scores(scores) => scores.entries.len(),
        }
    }

    /// Makes room for all the classes that have been met.
    pub fn grow(&mut self, ranks: &Ranks) {
        let (classes, places) = (ranks.classes(), ranks.places);
        match self {
            Self::Layers(it) => it.seen.resize_with(classes, || vec![0; places.div_ceil(64)]),
            Self::Scores(it) => it.entries.resize_with(classes, || vec![[0; 3]; places]),
        }
    }

    /// The memory for one class.
    pub fn class_bytes(&self, ranks: &Ranks) -> usize {
        match self {
            Self::Layers(_) => ranks.places / 8,
            Self::Scores(_) => ranks.places * size_of::<Entry>(),
        }
    }

    /// The rest of its memory.
    pub fn queue_bytes(&self) -> usize {
        match self {
            Self::Layers(layers) => 2 * size_of_val(&layers.reached[..]),
            Self::Scores(scores) => 2 * scores.queue.len() * size_of::<(i64, Rank)>(),
        }
    }
}

impl Scores {
    /// Queues the positions of the sweep's next cell, if there is one.
    fn sweep_on(&mut self, ranks: &Ranks) -> Option<()> {
        let sweep = self.sweep.as_mut()?;
        let cell = sweep.cells.next()?;
        sweep.passed.insert(cell);
        for (class, entries) in self.entries.iter().enumerate() {
            for place in (cell..entries.len()).step_by(sweep.area).filter(|&it| entries[it][2] != 0)
            {
                self.queue.push(score_of(&entries[place]), ranks.join(class, place));
            }
        }
        Some(())
    }

    #[inline]
    fn entry(&self, ranks: &Ranks, rank: Rank) -> &Entry {
        let (class, place) = ranks.split(rank);
        &self.entries[class][place]
    }
}

impl Queue {
    #[inline]
    fn push(&mut self, score: i64, rank: Rank) {
        match self {
            Self::InOrder(queue) => queue.push_back((score, rank)),
            Self::ByScore(heap) => heap.push(Reverse(score), rank),
            Self::Topological(_) => {}
        }
    }

    /// With the score that it was queued with.
    #[inline]
    fn pop(&mut self) -> Option<(Option<i64>, Rank)> {
        match self {
            Self::InOrder(queue) => queue.pop_front().map(|(score, rank)| (Some(score), rank)),
            Self::ByScore(heap) => heap.pop().map(|(score, rank)| (Some(score.0), rank)),
            Self::Topological(ranks) => ranks.pop().map(|rank| (None, rank)),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::InOrder(queue) => queue.len(),
            Self::ByScore(heap) => heap.len(),
            Self::Topological(ranks) => ranks.len(),
        }
    }
}

#[inline]
fn score_of(&[low, high, _]: &Entry) -> i64 {
    (u64::from(high) << u32::BITS | u64::from(low)).cast_signed()
}
