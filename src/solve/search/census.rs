//! Counts positions depth by depth.
//!
//! Keys are split among shards by their hash. A round expands a batch of positions into buffers,
//! one for each shard, and then empties each buffer into its shard: no locks are needed, and the
//! table at hand fits the cache.

use crate::solve::task::Exhausted;
use crate::solve::{Task, in_parallel};

use super::key_set::KeySet;
use super::space::{Halt, Space, Successors, hash};

const SHARDS: usize = 256;
/// A thread stops expanding when its buffers hold this many words.
const BUFFERED: usize = 1 << 22;

#[derive(Default)]
struct Shard<const WORDS: usize> {
    seen: KeySet<WORDS>,
    /// The keys of the next depth.
    fresh: Vec<u64>,
}

struct Worker<S> {
    space: S,
    /// Its share of the positions of this depth.
    pending: Vec<Vec<u64>>,
    buffers: Vec<Vec<u64>>,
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
    let mut shards: Vec<Shard<WORDS>> = (0..SHARDS).map(|_| Shard::default()).collect();
    let Shard { seen, fresh } = &mut shards[shard_of(&start)];
    seen.extend(&start, words, fresh);
    let copies: Vec<S> =
        (1..task.options.threads.min(SHARDS)).map_while(|_| space.fork()).collect();
    let worker = |space| Worker { space, pending: Vec::new(), buffers: vec![Vec::new(); SHARDS] };
    let mut workers: Vec<_> = copies.into_iter().chain([space]).map(worker).collect();
    loop {
        let size = shards.iter().map(|shard| shard.fresh.len()).sum::<usize>();
        if size == 0 || !report(size / words) {
            return Ok(());
        }
        // Threads are not worth starting for a few positions.
        let threads = workers.len().min(1 + size / 4096);
        let crew = &mut workers[..threads];
        for (at, shard) in
            shards.iter_mut().enumerate().filter(|(_, shard)| !shard.fresh.is_empty())
        {
            crew[at % threads].pending.push(std::mem::take(&mut shard.fresh));
            if is_graded {
                shard.seen.clear();
            }
        }
        while crew.iter().any(|worker| !worker.pending.is_empty()) {
            round(crew, &mut shards, task)?;
        }
    }
}

fn round<S: Space, const WORDS: usize>(
    crew: &mut [Worker<S>],
    shards: &mut [Shard<WORDS>],
    task: &Task,
) -> Result<(), Halt> {
    let words = crew[0].space.words();
    let buffered = BUFFERED.min(task.options.memory_limit / 64 / crew.len());
    in_parallel(crew.iter_mut(), |worker| worker.expand::<WORDS>(buffered, task))
        .into_iter()
        .collect::<Result<(), _>>()?;
    let buffers = Vec::from_iter(crew.iter().map(|worker| &worker.buffers));
    let share = SHARDS.div_ceil(crew.len());
    in_parallel(shards.chunks_mut(share).enumerate(), |(part, shards)| {
        for (at, Shard { seen, fresh }) in shards.iter_mut().enumerate() {
            buffers
                .iter()
                .for_each(|buffers| seen.extend(&buffers[part * share + at], words, fresh));
        }
    });
    let kept: usize = shards.iter().map(|shard| shard.seen.memory() + 8 * shard.fresh.len()).sum();
    let held = |worker: &Worker<S>| {
        worker.space.memory()
            + worker.pending.iter().chain(&worker.buffers).map(|keys| 8 * keys.len()).sum::<usize>()
    };
    if kept + crew.iter().map(held).sum::<usize>() > task.options.memory_limit {
        Err(Exhausted::Memory.into())
    } else {
        Ok(())
    }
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
            task.tick((keys.len() - rest) / words)?;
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
        Ok(())
    }
}

#[inline]
fn shard_of(key: &[u64]) -> usize {
    (hash(key) >> 56) as usize % SHARDS
}
