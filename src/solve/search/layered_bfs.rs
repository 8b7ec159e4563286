//! Counts positions depth by depth.
//!
//! Keys are split among shards by their hash. A round expands a batch of positions into buffers,
//! one for each shard, and then empties each buffer into its shard: no locks are needed, and the
//! table at hand fits the cache.

use crate::meter::{Exhausted, Meter, Reservation};
use crate::solve::{Task, in_parallel};

use super::key_set::KeySet;
use super::space::{Halt, Space, Successors, hash};

const SHARDS: usize = 256;
/// A thread stops expanding when its buffers hold this many words.
const BUFFERED: usize = 1 << 21;
/// The most by which a table is enlarged before it is filled.
const MAX_GROWTH: usize = 4;

struct Shard<const WORDS: usize> {
    seen: KeySet<WORDS>,
    /// The keys of the next depth.
    fresh: Vec<u64>,
    memory: Reservation,
}

impl<const WORDS: usize> Shard<WORDS> {
    fn new(meter: &Meter) -> Self {
        Self { seen: KeySet::new(meter), fresh: Vec::new(), memory: Reservation::new(meter) }
    }

    fn extend(&mut self, keys: &[u64], words: usize) -> Result<(), Exhausted> {
        self.seen.extend(keys, words, &mut self.fresh)?;
        self.memory.set(8 * self.fresh.len())
    }
}

struct Worker<S> {
    space: S,
    /// Its share of the positions of this depth.
    pending: Vec<Vec<u64>>,
    buffers: Vec<Vec<u64>>,
    memory: Reservation,
}

pub fn count<S: Space>(
    space: S,
    task: &Task,
    report: impl FnMut(usize) -> bool,
) -> Result<(), Halt> {
    match space.words() {
        1 => count_with::<S, 1>(space, task, report),
        2 => count_with::<S, 2>(space, task, report),
        _ => count_with::<S, 0>(space, task, report),
    }
}

fn count_with<S: Space, const WORDS: usize>(
    mut space: S,
    task: &Task,
    mut report: impl FnMut(usize) -> bool,
) -> Result<(), Halt> {
    let words = space.words();
    let is_graded = space.traits().is_graded;
    let start = space.start();
    let mut shards: Vec<Shard<WORDS>> = (0..SHARDS).map(|_| Shard::new(&task.meter)).collect();
    shards[shard_of(&start)].extend(&start, words)?;
    let copies = vec![space; task.options.threads.clamp(1, SHARDS)];
    let worker = |space| Worker {
        space,
        pending: Vec::new(),
        buffers: vec![Vec::new(); SHARDS],
        memory: Reservation::new(&task.meter),
    };
    let mut workers: Vec<_> = copies.into_iter().map(worker).collect();
    let mut last_size = words;
    loop {
        let size = shards.iter().map(|shard| shard.fresh.len()).sum::<usize>();
        if size == 0 || !report(size / words) {
            return Ok(());
        }
        // Growth slows down, so the next depth is taken to grow a little less than this one did.
        let expected = size / words * (3 * size / last_size).min(4 * MAX_GROWTH) / 4;
        last_size = size;
        // Threads are not worth starting for a few positions.
        let threads = workers.len().min(1 + size / 4096);
        let workers = &mut workers[..threads];
        for (at, shard) in
            shards.iter_mut().enumerate().filter(|(_, shard)| !shard.fresh.is_empty())
        {
            let worker = &mut workers[at % threads];
            worker.pending.push(std::mem::take(&mut shard.fresh));
            worker
                .memory
                .absorb(std::mem::replace(&mut shard.memory, Reservation::new(&task.meter)));
            if is_graded {
                shard.seen.clear(expected / SHARDS, words);
            }
        }
        while workers.iter().any(|worker| !worker.pending.is_empty()) {
            round(workers, &mut shards, task)?;
        }
    }
}

fn round<S: Space, const WORDS: usize>(
    workers: &mut [Worker<S>],
    shards: &mut [Shard<WORDS>],
    task: &Task,
) -> Result<(), Halt> {
    let words = workers[0].space.words();
    let buffered = BUFFERED.min(task.options.memory_limit / 64 / workers.len());
    in_parallel(workers.iter_mut(), |worker| worker.expand::<WORDS>(buffered, task))
        .into_iter()
        .collect::<Result<(), _>>()?;
    let buffers = Vec::from_iter(workers.iter().map(|worker| &worker.buffers));
    let share = SHARDS.div_ceil(workers.len());
    let filled = in_parallel(shards.chunks_mut(share).enumerate(), |(part, shards)| {
        shards.iter_mut().enumerate().try_for_each(|(at, shard)| {
            buffers.iter().try_for_each(|buffers| shard.extend(&buffers[part * share + at], words))
        })
    });
    Ok(filled.into_iter().collect::<Result<(), _>>()?)
}

impl<S: Space> Worker<S> {
    fn expand<const WORDS: usize>(&mut self, most: usize, task: &Task) -> Result<(), Halt> {
        let words = if WORDS == 0 { self.space.words() } else { WORDS };
        let mut successors = Successors::default();
        let mut buffered = 0;
        let batch = (64 / self.space.effort()).max(1) * words;
        self.buffers.iter_mut().for_each(Vec::clear);
        while let Some(keys) = self.pending.last_mut().filter(|_| buffered <= most) {
            let rest = keys.len().saturating_sub(batch);
            task.note((keys.len() - rest) / words);
            successors.clear();
            self.space.spread(&keys[rest..], &mut successors)?;
            keys.truncate(rest);
            self.pending.pop_if(|keys| keys.is_empty());
            successors
                .keys
                .chunks_exact(words)
                .for_each(|key| self.buffers[shard_of(key)].extend(key.iter().copied()));
            buffered += successors.keys.len();
        }
        let waiting: usize = self.pending.iter().map(Vec::len).sum();
        Ok(self.memory.set(8 * (waiting + buffered))?)
    }
}

#[inline]
fn shard_of(key: &[u64]) -> usize {
    (hash(key) >> 56) as usize % SHARDS
}
