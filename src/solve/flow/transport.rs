//! Minimum-cost flow on an undirected graph without capacities, by the primal-dual method.
//!
//! Each round prices every node by its distance from the nearest surplus, and then sends all that
//! it can along arcs of no reduced cost. Pricing the whole graph, and not only up to the nearest
//! shortage, serves near and far shortages in the same round. Every other round runs backward.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::meter::{Exhausted, Meter};
use crate::solve::buckets::Buckets;

pub struct Network {
    /// Where each node's arcs start.
    starts: Vec<u32>,
    arcs: Vec<Arc>,
    /// For each arc, twice its edge, plus one if it runs backward.
    names: Vec<u32>,
    prices: Vec<i64>,
    /// No node before this has a surplus left to take a path from.
    next_source: usize,
}

#[derive(Clone, Copy, Default)]
struct Arc {
    to: u32,
    twin: u32,
    cost: i64,
    /// The opposite of its twin's.
    flow: i32,
}

pub struct Crossing {
    pub from: usize,
    pub to: usize,
    pub edge: usize,
    pub is_backward: bool,
}

impl Arc {
    /// Sending against the flow takes some of it back, and earns its cost.
    #[inline]
    fn marginal_cost(&self) -> i64 {
        if self.flow < 0 { -self.cost } else { self.cost }
    }
}

impl Network {
    pub fn new(nodes: usize, edges: impl Iterator<Item = ([usize; 2], i64)> + Clone) -> Self {
        let mut starts = vec![0; nodes + 1];
        edges.clone().flat_map(|(ends, _)| ends).for_each(|end| starts[end] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        let mut arcs = vec![Arc::default(); starts[nodes] as usize];
        let mut names = vec![0; starts[nodes] as usize];
        for (edge, (ends, cost)) in edges.enumerate() {
            ends.into_iter().for_each(|end| starts[end] -= 1);
            for side in 0..2 {
                let (at, to) = (starts[ends[side]] as usize, ends[1 - side]);
                (arcs[at], names[at]) = (
                    Arc { to: to as u32, twin: starts[to], cost, flow: 0 },
                    (2 * edge + side) as u32,
                );
            }
        }
        Self { starts, arcs, names, prices: vec![0; nodes], next_source: 0 }
    }

    #[inline]
    fn arcs_of(&self, node: usize) -> std::ops::Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    /// A node of a component whose supplies do not cancel, and their sum.
    pub fn imbalance(&self, supply: &[i32]) -> Option<(usize, i32)> {
        let mut seen = vec![false; supply.len()];
        (0..supply.len()).find_map(|root| {
            let mut pending =
                Vec::from_iter((!std::mem::replace(&mut seen[root], true)).then_some(root));
            let mut sum = 0;
            while let Some(node) = pending.pop() {
                sum += supply[node];
                let neighbours = self.arcs[self.arcs_of(node)].iter().map(|arc| arc.to as usize);
                pending
                    .extend(neighbours.filter(|&next| !std::mem::replace(&mut seen[next], true)));
            }
            (sum != 0).then_some((root, sum))
        })
    }

    /// A path with the fewest arcs to a node that passes `is_end`.
    pub fn path(&self, start: usize, is_end: impl Fn(usize) -> bool) -> Option<Vec<Crossing>> {
        // For each node that has been reached, the arc that leads back from it.
        let mut back = FxHashMap::from_iter([(start, 0)]);
        let mut pending = VecDeque::from([start]);
        let mut node = loop {
            let node = pending.pop_front()?;
            if is_end(node) {
                break node;
            }
            for arc in &self.arcs[self.arcs_of(node)] {
                back.entry(arc.to as usize).or_insert_with(|| {
                    pending.push_back(arc.to as usize);
                    arc.twin as usize
                });
            }
        };
        let mut path = Vec::new();
        while node != start {
            let step = self.step(self.arcs[back[&node]].twin as usize);
            node = step.from;
            path.push(step);
        }
        path.reverse();
        Some(path)
    }

    fn step(&self, arc: usize) -> Crossing {
        let (Arc { to, twin, .. }, name) = (self.arcs[arc], self.names[arc] as usize);
        Crossing {
            from: self.arcs[twin as usize].to as usize,
            to: to as usize,
            edge: name / 2,
            is_backward: name % 2 == 1,
        }
    }

    /// Meets every shortage at the least cost, and returns how many arcs all the units cross.
    pub fn route(&mut self, supply: &[i32], meter: &Meter) -> Result<u64, Exhausted> {
        let (mut excess, mut is_reversed) = (supply.to_vec(), false);
        while excess.iter().any(|&left| left != 0) {
            meter.spend(self.arcs.len() / 4)?;
            self.reprice(&excess, meter)?;
            self.reverse(&mut excess);
            is_reversed ^= true;
            self.saturate(&mut excess, meter)?;
        }
        if is_reversed {
            self.reverse(&mut excess);
        }
        Ok(self.arcs.iter().map(|arc| arc.flow.max(0) as u64).sum())
    }

    /// Turns the problem round, so that shortages are surpluses.
    fn reverse(&mut self, excess: &mut [i32]) {
        excess.iter_mut().for_each(|left| *left = -*left);
        self.prices.iter_mut().for_each(|price| *price = -*price);
        self.arcs.iter_mut().for_each(|arc| arc.flow = -arc.flow);
    }

    /// Raises each node's price by its reduced distance from the nearest surplus.
    fn reprice(&mut self, excess: &[i32], meter: &Meter) -> Result<(), Exhausted> {
        let mut raised: Vec<i64> = excess
            .iter()
            .zip(&self.prices)
            .map(|(&left, &price)| if left > 0 { price } else { i64::MAX })
            .collect();
        let mut queue = Buckets::new();
        (0..excess.len())
            .filter(|&node| excess[node] > 0)
            .for_each(|node| queue.push(0, node as u32));
        while let Some((distance, mut level)) = queue.pop_all() {
            while let Some(node) = level.pop().map(|node| node as usize) {
                if raised[node] - self.prices[node] < distance {
                    continue;
                }
                meter.spend(self.arcs_of(node).len())?;
                for arc in &self.arcs[self.arcs_of(node)] {
                    let next = arc.to as usize;
                    let offer = raised[node] + arc.marginal_cost();
                    if offer < raised[next] {
                        raised[next] = offer;
                        if offer - self.prices[next] == distance {
                            level.push(arc.to)
                        } else {
                            queue.push(offer - self.prices[next], arc.to)
                        }
                    }
                }
            }
        }
        self.prices
            .iter_mut()
            .zip(raised)
            .filter(|(_, raised)| *raised < i64::MAX)
            .for_each(|(price, raised)| *price = raised);
        Ok(())
    }

    /// Sends each surplus to the nearest shortage that arcs of no reduced cost lead to.
    fn saturate(&mut self, excess: &mut [i32], meter: &Meter) -> Result<(), Exhausted> {
        // The arc by which a node was reached. A search that fails leaves its marks, since no
        // later one can get anywhere through those nodes.
        const UNSEEN: u32 = u32::MAX;
        let mut via = vec![UNSEEN; excess.len()];
        let mut visited = Vec::new();
        for source in 0..excess.len() {
            if excess[source] <= 0 || via[source] != UNSEEN {
                continue;
            }
            via[source] = 0;
            visited.clear();
            visited.push(source);
            let (mut done, mut sink) = (0, None);
            while let (Some(&node), None) = (visited.get(done), sink) {
                done += 1;
                meter.spend(self.arcs_of(node).len())?;
                for at in self.arcs_of(node) {
                    let (arc, next) = (&self.arcs[at], self.arcs[at].to as usize);
                    if via[next] == UNSEEN
                        && self.prices[node] + arc.marginal_cost() == self.prices[next]
                    {
                        via[next] = at as u32;
                        visited.push(next);
                        sink = sink.or((excess[next] < 0).then_some(next));
                    }
                }
            }
            let Some(mut node) = sink else { continue };
            (excess[source], excess[node]) = (excess[source] - 1, excess[node] + 1);
            while node != source {
                node = self.send(via[node] as usize, 1);
            }
            visited.iter().for_each(|&node| via[node] = UNSEEN);
        }
        Ok(())
    }

    /// Adds to the flow on an arc, and returns the node that it leaves.
    fn send(&mut self, arc: usize, units: i32) -> usize {
        let twin = self.arcs[arc].twin as usize;
        self.arcs[arc].flow += units;
        self.arcs[twin].flow -= units;
        self.arcs[twin].to as usize
    }

    /// Takes one unit's path out of the flow, from a surplus to the first shortage on its way.
    pub fn take_path(&mut self, supply: &mut [i32]) -> Option<Vec<Crossing>> {
        self.next_source += supply[self.next_source..].iter().position(|&left| left > 0)?;
        let (mut node, mut path) = (self.next_source, Vec::new());
        supply[node] -= 1;
        while supply[node] >= 0 {
            let arc = self.arcs_of(node).find(|&arc| self.arcs[arc].flow > 0)?;
            self.send(arc, -1);
            node = path.push_mut(self.step(arc)).to;
        }
        supply[node] += 1;
        Some(path)
    }
}
