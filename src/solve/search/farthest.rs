//! Of all the positions that can be reached, the one farthest from a win. One search thus weighs
//! many puzzles, with the rules compiled once.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::analysis::Traces;
use crate::engine::Move;
use crate::solve::Task;
use crate::solve::turn::finish;

use super::mechanism::{Purpose, Spaces, masked, with_space};
use super::node_table::{NONE, NodeTable};
use super::space::{Halt, Space, Successors, hash, retrace};

/// What storing a position and its moves costs, in steps.
const STEPS_PER_MOVE: usize = 8;

/// The positions in the order in which they were found.
struct Graph {
    words: usize,
    keys: Vec<u64>,
    parents: Vec<u32>,
    /// For each position, the last of the moves to it.
    arrivals: Vec<u32>,
    /// Each move, as where it starts and the move before it to the same position.
    moves: Vec<(u32, u32)>,
    won: Vec<u32>,
}

pub struct Farthest {
    /// The way there, and the fewest moves that win from there.
    pub moves: Vec<Move>,
    pub distance: u64,
}

/// A position from which the shortest win is as long as can be, up to the end of `moves`. There is none
/// if the puzzle cannot be won, and none is looked for if it is won in fewer moves than they start with.
pub fn farthest(
    task: &Task,
    traces: &mut Traces,
    moves: RangeInclusive<u64>,
) -> Result<Option<Farthest>, Halt> {
    let (least, most) = moves.into_inner();
    task.compile_reusing(traces);
    let found = match masked(task)? {
        Some(space) => search(space, task, least, most),
        None => finish(with_space(task, Purpose::Solve, async |space: Spaces<'_>| match space {
            Spaces::Stencils(space) => search(*space, task, least, most),
            Spaces::Program(space) => search(*space, task, least, most),
        })),
    };
    task.meter.is_running().map_err(Halt::from).and(found)
}

fn search(
    mut space: impl Space,
    task: &Task,
    least: u64,
    most: u64,
) -> Result<Option<Farthest>, Halt> {
    let Some(graph) = Graph::of(&mut space, task, least)? else { return Ok(None) };
    let Some((last, distance)) = graph.farthest(most.min(task.limit())) else { return Ok(None) };
    let path = graph.path(last).collect_vec();
    let moves = retrace(&mut space, path.iter().rev().skip(1).map(|&node| graph.key(node)))?;
    Ok(Some(Farthest { moves, distance }))
}

impl Graph {
    fn of(space: &mut impl Space, task: &Task, least: u64) -> Result<Option<Self>, Halt> {
        let (words, keys) = (space.words(), space.start());
        let (mut table, mut successors) = (NodeTable::new(), Successors::default());
        table.set(table.entry(hash(&keys), |_| false), 0, &task.meter)?;
        let mut graph = Self {
            words,
            keys,
            parents: vec![NONE],
            arrivals: vec![NONE],
            moves: Vec::new(),
            won: Vec::new(),
        };
        let mut node = 0;
        while (node as usize) < graph.parents.len() {
            space.load(graph.key(node));
            graph.won.extend(space.is_won()?.then_some(node));
            if graph.won == [node] && graph.path(node).count() as u64 <= least {
                return Ok(None);
            }
            successors.clear();
            space.spread(graph.key(node), &mut successors)?;
            task.meter.spend((STEPS_PER_MOVE + words) * (1 + successors.keys.len() / words))?;
            for key in successors.keys.chunks_exact(words) {
                let entry = table.entry(hash(key), |known| graph.key(known).iter().eq(key));
                let next = if entry.node == NONE { graph.parents.len() as u32 } else { entry.node };
                if entry.node == NONE {
                    table.set(entry, next, &task.meter)?;
                    graph.keys.extend(key);
                    graph.parents.push(node);
                    graph.arrivals.push(NONE);
                }
                let before =
                    std::mem::replace(&mut graph.arrivals[next as usize], graph.moves.len() as u32);
                graph.moves.push((node, before));
            }
            node += 1;
        }
        Ok(Some(graph))
    }

    /// Back to the start.
    fn path(&self, node: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(node), |&it| {
            Some(self.parents[it as usize]).filter(|&it| it != NONE)
        })
    }

    fn key(&self, node: u32) -> &[u64] {
        &self.keys[node as usize * self.words..][..self.words]
    }

    /// Searches backward from the wins.
    fn farthest(&self, most: u64) -> Option<(u32, u64)> {
        let (mut layer, mut is_seen) = (self.won.clone(), vec![false; self.parents.len()]);
        layer.iter().for_each(|&node| is_seen[node as usize] = true);
        let mut distance = 0;
        while distance < most {
            let before = |&node: &u32| {
                let at = |place: u32| self.moves.get(place as usize);
                std::iter::successors(at(self.arrivals[node as usize]), move |it| at(it.1))
                    .map(|it| it.0)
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
