//! Of all the positions that can be reached, the one farthest from a win. One search thus weighs
//! many puzzles, with the rules compiled once.

use itertools::Itertools;

use crate::engine::Move;
use crate::solve::Task;

use super::mechanism::{Purpose, Spaces, with_space};
use super::node_table::{NONE, NodeTable};
use super::space::{Halt, Space, Successors, hash, retrace};

/// What storing a position and its moves costs, in steps.
const STEPS_PER_MOVE: usize = 8;

/// The positions in the order in which they were found.
struct Graph {
    words: usize,
    keys: Vec<u64>,
    parents: Vec<u32>,
    /// Each move, as where it ends and where it starts.
    moves: Vec<(u32, u32)>,
    won: Vec<u32>,
}

pub struct Farthest {
    /// The way there, and the fewest moves that win from there.
    pub moves: Vec<Move>,
    pub distance: u64,
}

/// A position from which the shortest win is as long as can be, up to `most` moves. There is none if
/// the puzzle cannot be won.
pub fn farthest(task: &mut Task, most: u64) -> Result<Option<Farthest>, Halt> {
    task.compile();
    let found = with_space(task, Purpose::Solve, |space| match space {
        Spaces::Stencils(space) => search(*space, task, most),
        Spaces::Program(space) => search(*space, task, most),
    });
    task.meter.is_running().map_err(Halt::from).and(found)
}

fn search(mut space: impl Space, task: &Task, most: u64) -> Result<Option<Farthest>, Halt> {
    let mut graph = Graph::of(&mut space, task)?;
    let Some((last, distance)) = graph.farthest(most.min(task.limit())) else { return Ok(None) };
    let parent = |&node: &u32| Some(graph.parents[node as usize]).filter(|&it| it != NONE);
    let path = std::iter::successors(Some(last), parent).collect_vec();
    let moves = retrace(&mut space, path.iter().rev().skip(1).map(|&node| graph.key(node)))?;
    Ok(Some(Farthest { moves, distance }))
}

impl Graph {
    fn of(space: &mut impl Space, task: &Task) -> Result<Self, Halt> {
        let (words, keys) = (space.words(), space.start());
        let (mut table, mut successors) = (NodeTable::new(), Successors::default());
        table.set(table.entry(hash(&keys), |_| false), 0, &task.meter)?;
        let mut graph =
            Self { words, keys, parents: vec![NONE], moves: Vec::new(), won: Vec::new() };
        let mut node = 0;
        while (node as usize) < graph.parents.len() {
            space.load(graph.key(node));
            graph.won.extend(space.is_won()?.then_some(node));
            successors.clear();
            space.expand(&mut successors)?;
            task.meter.spend((STEPS_PER_MOVE + words) * (1 + successors.costs.len()))?;
            for key in successors.keys.chunks_exact(words) {
                let entry = table.entry(hash(key), |known| graph.key(known) == key);
                let next = if entry.node == NONE { graph.parents.len() as u32 } else { entry.node };
                if entry.node == NONE {
                    table.set(entry, next, &task.meter)?;
                    graph.keys.extend(key);
                    graph.parents.push(node);
                }
                graph.moves.push((next, node));
            }
            node += 1;
        }
        Ok(graph)
    }

    fn key(&self, node: u32) -> &[u64] {
        &self.keys[node as usize * self.words..][..self.words]
    }

    /// Searches backward from the wins.
    fn farthest(&mut self, most: u64) -> Option<(u32, u64)> {
        self.moves.sort_unstable();
        let (mut layer, mut is_seen) = (self.won.clone(), vec![false; self.parents.len()]);
        layer.iter().for_each(|&node| is_seen[node as usize] = true);
        let mut distance = 0;
        while distance < most {
            let before = |&node: &u32| {
                let moves = &self.moves[self.moves.partition_point(|it| it.0 < node)..];
                moves.iter().take_while(move |it| it.0 == node).map(|it| it.1)
            };
            let is_new = |&node: &u32| !std::mem::replace(&mut is_seen[node as usize], true);
            let next = layer.iter().flat_map(before).filter(is_new).collect_vec();
            if next.is_empty() {
                break;
            }
            (layer, distance) = (next, distance + 1);
        }
        Some((*layer.first()?, distance))
    }
}
