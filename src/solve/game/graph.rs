//! Retrograde analysis (Thompson, 1986): lists every position that play can reach, and works back from the ends.
//! It settles what no depth does, where play can go round in circles or lasts very long.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::arena::{Arena, Halt, Key, Ply};
use crate::meter::{Exhausted, Meter, Reservation};
use crate::model::{Outcome, Turn};

use super::goal::{FOREVER, Goal, Turns};

/// With the map's spare room, and the arena's journal for a line through all of them.
const BYTES_PER_NODE: usize = 200;
const BYTES_PER_EDGE: usize = 24;

type NodeId = u32;

pub struct Graph {
    ids: FxHashMap<Key, NodeId>,
    nodes: Vec<Node>,
    /// Each move's start, and the place of the move before it that has the same end.
    edges: Vec<(NodeId, Option<u32>)>,
    /// The turns from each node to the goals that were last asked for.
    distances: Vec<(Goal, Vec<Turns>)>,
    memory: Reservation,
}

struct Node {
    turn: Turn,
    /// The first player's outcome and score.
    end: Option<(Outcome, i64)>,
    moves: u32,
    /// The place of the last move that ends here.
    last_edge: Option<u32>,
}

impl Graph {
    /// There is none if it would have more moves than `most`, or not fit in memory.
    pub fn explore(arena: &mut dyn Arena, meter: &Meter, most: u64) -> Result<Option<Self>, Halt> {
        let (ids, nodes, edges, distances) = Default::default();
        let mut graph = Self { ids, nodes, edges, distances, memory: Reservation::new(meter) };
        // Each position of the line at hand, and where its untried offers start.
        let (mut line, mut offers) = (Vec::new(), Vec::new());
        graph.enter(arena, &mut line, &mut offers);
        while let Some(&(parent, first)) = line.last() {
            arena.check()?;
            if offers.len() == first || graph.edges.len() as u64 > most || graph.reserve().is_err()
            {
                let is_complete = offers.len() == first;
                for _ in
                    line.drain(if is_complete { line.len() - 1 } else { 0 }..).filter(|it| it.0 > 0)
                {
                    arena.undo();
                }
                if !is_complete {
                    return Ok(None);
                }
            } else if offers.pop().is_some_and(|offer| arena.make(offer)) {
                let known = graph.ids.get(&arena.key()).copied().inspect(|_| arena.undo());
                let child = known.unwrap_or_else(|| graph.enter(arena, &mut line, &mut offers));
                graph.link(parent, child);
            }
        }
        Ok(Some(graph))
    }

    fn reserve(&mut self) -> Result<(), Exhausted> {
        self.memory.set(BYTES_PER_NODE * self.nodes.len() + BYTES_PER_EDGE * self.edges.len())
    }

    fn enter(
        &mut self,
        arena: &mut dyn Arena,
        line: &mut Vec<(NodeId, usize)>,
        offers: &mut Vec<Ply>,
    ) -> NodeId {
        let (id, end) = (self.nodes.len() as NodeId, arena.outcome().map(|it| (it, arena.score())));
        self.ids.insert(arena.key(), id);
        self.nodes.push(Node { turn: arena.turn(), end, moves: 0, last_edge: None });
        line.push((id, offers.len()));
        if end.is_none() {
            arena.offers(offers);
        }
        id
    }

    fn link(&mut self, parent: NodeId, child: NodeId) {
        self.nodes[parent as usize].moves += 1;
        let before = self.nodes[child as usize].last_edge.replace(self.edges.len() as u32);
        self.edges.push((parent, before));
    }

    pub fn contains(&self, key: Key) -> bool {
        self.ids.contains_key(&key)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The turns from a position to a goal under best play, if the graph has that position.
    pub fn distance(&mut self, key: Key, goal: Goal) -> Option<Turns> {
        let id = *self.ids.get(&key)? as usize;
        if self.distances.iter().all(|it| it.0 != goal) {
            // A line of best play asks for two goals by turns.
            self.distances.truncate(1);
            self.distances.insert(0, (goal, self.distances_to(goal)));
        }
        self.distances.iter().find(|it| it.0 == goal).map(|it| it.1[id])
    }

    /// Breadth first, so the first move that reaches the goal is the quickest and the last is the slowest.
    fn distances_to(&self, goal: Goal) -> Vec<Turns> {
        let is_met =
            |node: &Node| node.end.is_some_and(|(outcome, score)| goal.is_met(outcome, || score));
        let mut distances: Vec<_> =
            self.nodes.iter().map(|it| if is_met(it) { 0 } else { FOREVER }).collect();
        let mut needed: Vec<_> = self
            .nodes
            .iter()
            .map(|it| if goal.is_sought_by(it.turn.mover) { 1 } else { it.moves })
            .collect();
        let mut queue: VecDeque<_> = (0..self.len()).filter(|&id| distances[id] == 0).collect();
        while let Some(child) = queue.pop_front() {
            let edge = |place: Option<u32>| Some(self.edges[place? as usize]);
            for (parent, _) in
                std::iter::successors(edge(self.nodes[child].last_edge), |it| edge(it.1))
            {
                let parent = parent as usize;
                needed[parent] = needed[parent].wrapping_sub(1);
                if needed[parent] == 0 {
                    let is_begun = self.nodes[parent].turn.is_begun;
                    distances[parent] = distances[child] + Turns::from(!is_begun);
                    if is_begun { queue.push_front(parent) } else { queue.push_back(parent) }
                }
            }
        }
        distances
    }
}
