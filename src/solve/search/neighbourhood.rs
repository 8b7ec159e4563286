//! The positions near those of a plan, as a graph in which to look for a cheaper way: plan
//! neighbourhood graph search (Nakhost and Müller, 2010).

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::meter::{Exhausted, Reservation};
use crate::solve::Task;

use super::node_table::{NONE, NodeTable};
use super::space::{Halt, Space, Successors, hash};

const BYTES_PER_NODE: usize = 48;
/// The work of adding an edge, and of passing a node in the search for the cheapest way.
const STEPS_PER_EDGE: usize = 32;
const STEPS_PER_NODE: usize = 100;
/// Expanding the positions of one plan may take about a second, in units of `Options::patience`.
/// What it would take is judged from no fewer than so many of them.
const MAX_WORK_PER_PLAN: usize = 6000;
const TRIAL_POSITIONS: u64 = 16;

/// The positions of a plan, from the start on.
#[derive(Clone)]
pub struct Path {
    pub keys: Vec<u64>,
    pub cost: u64,
}

pub struct Neighbourhood<'t> {
    task: &'t Task<'t>,
    words: usize,
    /// The first is the start.
    keys: Vec<u64>,
    table: NodeTable,
    /// For each node, its edges; none until it is expanded.
    leaving: Vec<Option<(u32, u32)>>,
    /// A target and a cost each.
    edges: Vec<(u32, u32)>,
    is_won: Vec<bool>,
    /// The nodes to expand, nearest to a path first.
    waiting: VecDeque<u32>,
    is_met: Vec<bool>,
    successors: Successors,
    memory: Reservation,
}

impl<'t> Neighbourhood<'t> {
    pub fn new(task: &'t Task<'t>, words: usize) -> Self {
        Self {
            task,
            words,
            keys: Vec::new(),
            table: NodeTable::new(),
            leaving: Vec::new(),
            edges: Vec::new(),
            is_won: Vec::new(),
            waiting: VecDeque::new(),
            is_met: Vec::new(),
            successors: Successors::default(),
            memory: Reservation::new(&task.meter),
        }
    }

    fn key(&self, node: u32) -> &[u64] {
        &self.keys[node as usize * self.words..][..self.words]
    }

    fn node(&mut self, key: &[u64]) -> Result<u32, Halt> {
        let entry =
            self.table.entry(hash(key), |node| self.key(node).iter().zip(key).all(|(a, b)| a == b));
        if entry.node != NONE {
            return Ok(entry.node);
        }
        let node = self.leaving.len() as u32;
        self.table.set(entry, node, &self.task.meter)?;
        self.keys.extend(key.iter().copied());
        self.leaving.push(None);
        self.is_won.push(false);
        Ok(node)
    }

    /// Takes in the positions of a plan. Those that are on the way of one step of the space, as on a
    /// walk to a push, are passed over. It fails as soon as it is plain that this takes too much work.
    pub fn add(&mut self, space: &mut impl Space, keys: &[u64]) -> Result<(), Halt> {
        let (mut last, mut next) = (None, Vec::new());
        let (began, length) = (self.task.meter.own_steps(), (keys.len() / self.words) as u64);
        let allowance = self.task.after(MAX_WORK_PER_PLAN) - began;
        for (key, done) in keys.chunks_exact(self.words).zip(0..) {
            let expected =
                (self.task.meter.own_steps() - began) * length / TRIAL_POSITIONS.max(done);
            if expected > allowance {
                return Err(Exhausted::Time.into());
            }
            let node = self.node(key)?;
            if last.is_none_or(|last| self.edges_of(last).iter().any(|edge| edge.0 == node)) {
                self.expand(space, node)?;
                next.extend(self.edges_of(node).iter().map(|edge| edge.0));
                last = Some(node);
            }
        }
        self.waiting = next.into();
        self.is_met.clear();
        Ok(())
    }

    /// Goes outward from the last plan for so much work. Returns whether there
    /// is more to do.
    pub fn grow(&mut self, space: &mut impl Space, work: usize) -> Result<bool, Halt> {
        let end = self.task.after(work);
        while self.task.meter.own_steps() < end
            && let Some(node) = self.waiting.pop_front()
        {
            self.expand(space, node)?;
            self.is_met.resize(self.leaving.len(), false);
            let Some((first, end)) = self.leaving[node as usize] else { continue };
            let targets = self.edges[first as usize..end as usize].iter().map(|edge| edge.0);
            self.waiting.extend(
                targets.filter(|&it| !std::mem::replace(&mut self.is_met[it as usize], true)),
            );
        }
        Ok(!self.waiting.is_empty())
    }

    fn edges_of(&self, node: u32) -> &[(u32, u32)] {
        self.leaving[node as usize]
            .map_or(&[], |(first, end)| &self.edges[first as usize..end as usize])
    }

    fn expand(&mut self, space: &mut impl Space, node: u32) -> Result<(), Halt> {
        if self.leaving[node as usize].is_some() {
            return Ok(());
        }
        let (mut successors, first) =
            (std::mem::take(&mut self.successors), self.edges.len() as u32);
        successors.clear();
        space.load(self.key(node));
        self.is_won[node as usize] = space.is_won()?;
        if space.estimate().is_some() {
            space.expand(&mut successors)?;
        }
        let count = successors.costs.len();
        self.task.meter.spend((STEPS_PER_EDGE + self.words) * (1 + count))?;
        self.memory.set(
            (self.leaving.len() + count) * (BYTES_PER_NODE + 8 * self.words)
                + 8 * self.edges.len()
                + self.table.bytes(),
        )?;
        for (key, &cost) in successors.keys.chunks_exact(self.words).zip(&successors.costs) {
            let target = self.node(key)?;
            self.edges.push((target, cost.min(u32::MAX.into()) as u32));
        }
        self.leaving[node as usize] = Some((first, self.edges.len() as u32));

        self.successors = successors;
        Ok(())
    }

    /// The cheapest way to a win, and of those one with the fewest steps.
    pub fn cheapest(&self) -> Result<Option<Path>, Halt> {
        let mut best = vec![((u64::MAX, u32::MAX), NONE); self.leaving.len()];
        let mut open = BinaryHeap::from([Reverse(((0, 0), 0))]);
        best[0].0 = (0, 0);
        while let Some(Reverse((distance @ (cost, steps), node))) = open.pop() {
            self.task.meter.spend(STEPS_PER_NODE + self.edges_of(node).len())?;
            if distance > best[node as usize].0 {
                continue;
            } else if self.is_won[node as usize] {
                let way = std::iter::successors(Some(node), |&it| {
                    Some(best[it as usize].1).filter(|&it| it != NONE)
                });
                let keys =
                    way.collect::<Vec<_>>().into_iter().rev().flat_map(|it| self.key(it)).copied();
                return Ok(Some(Path { keys: keys.collect(), cost }));
            }
            for &(target, price) in
                self.edges_of(node).iter().filter(|it| self.leaving[it.0 as usize].is_some())
            {
                let further = (cost + u64::from(price), steps + 1);
                if further < best[target as usize].0 {
                    best[target as usize] = (further, node);
                    open.push(Reverse((further, target)));
                }
            }
        }
        Ok(None)
    }
}
