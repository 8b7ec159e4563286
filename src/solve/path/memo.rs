//! Remembers the moves of each kind of neighbourhood, so that the rules seldom run.
//!
//! Rules that never ask where on the board they are read cell after cell, and what they read next depends only on the
//! [looks](super::looks) so far. So the moves of a class are found by a decision diagram, which grows as the rules are run.
//! What one move reads has no bearing on the next, so the diagram's branches join again after each.

use rustc_hash::FxHashMap;

use crate::grid::{Cell, Dir, Geometry};
use crate::program::unpack_cell;

use super::looks::Looks;
use super::ranks::Rank;

/// The most cells that one move may depend on, and the most events of one position.
const MAX_DEPTH: usize = 32;
const MAX_EVENTS: usize = 2048;
/// It is given up once it has missed more often than it has hit, by more than one in so many cells of the board.
const CELLS_PER_MISS: usize = 8;
/// So many misses are the price of a position that cannot be learnt, and so many new nodes count as one.
const UNLEARNT: usize = 16;
const NODES_PER_MISS: usize = 16;

/// What the rules did, in a run that is traced.
#[derive(Clone, Copy)]
pub enum Event {
    /// They looked at this packed cell.
    Read(i64),
    /// They found a successor, with its weight.
    Found(Rank, i64),
    /// These enclose a *scope*: what is read in it has no bearing on what follows it.
    Open,
    Close,
}

pub struct Memo {
    geometry: Geometry,
    pub looks: Looks,
    /// By a rank less its anchor's cell.
    roots: FxHashMap<Rank, u32>,
    nodes: Vec<Node>,
    /// The node that follows a scope, by the node at which it opens and by its depth.
    joins: FxHashMap<(u32, usize), u32>,
    credit: usize,
}

#[derive(Clone, Copy)]
enum Node {
    Unknown,
    /// The look of the cell at this step from the anchor chooses among the nodes from `children` on.
    Ask {
        step: Dir,
        children: u32,
    },
    /// A successor, with its rank less the anchor's cell.
    Found {
        rank: Rank,
        weight: i64,
        next: u32,
    },
    Jump(u32),
    End,
}

impl Memo {
    pub fn new(looks: Looks, geometry: Geometry) -> Self {
        Self {
            geometry,
            looks,
            roots: FxHashMap::default(),
            nodes: Vec::new(),
            joins: FxHashMap::default(),
            credit: 8 * UNLEARNT + geometry.area() / CELLS_PER_MISS,
        }
    }

    pub fn bytes(&self) -> usize {
        self.geometry.area() + 2 * size_of_val(&self.nodes[..]) + 48 * self.joins.len()
    }

    pub fn is_useful(&self) -> bool {
        self.credit > 0
    }

    /// Lists the successors of a position, and returns whether they are all known.
    #[inline(always)]
    pub fn recall(&mut self, rank: Rank, anchor: u32, successors: &mut Vec<(Rank, i64)>) -> bool {
        let Some(mut node) = self.roots.get(&(rank - anchor)).copied() else { return false };
        let cell = self.geometry.cell(anchor as usize);
        successors.clear();
        loop {
            while let Node::Ask { step, children } = self.nodes[node as usize] {
                node = children + self.looks.at(cell + step) as u32;
            }
            node = match self.nodes[node as usize] {
                Node::Found { rank, weight, next } => {
                    successors.push((rank.wrapping_add(anchor), weight));
                    next
                }
                Node::Jump(next) => next,
                Node::End => break,
                Node::Unknown | Node::Ask { .. } => return false,
            };
        }
        self.credit += 1;
        true
    }

    /// Takes in the trace of a position, which has none if its moves would not be alike elsewhere.
    #[inline(never)]
    pub fn learn(&mut self, rank: Rank, anchor: u32, trace: Option<&[Event]>) {
        let (known, trace) = (self.nodes.len(), trace.filter(|it| it.len() <= MAX_EVENTS));
        let price = trace.and_then(|it| self.add(rank, anchor, it)).map_or(UNLEARNT, |()| 1);
        let price = price + (self.nodes.len() - known) / NODES_PER_MISS;
        self.credit = self.credit.saturating_sub(price);
    }

    /// Follows a trace through the diagram, and adds the nodes that are missing.
    fn add(&mut self, rank: Rank, anchor: u32, trace: &[Event]) -> Option<()> {
        let origin = self.geometry.cell(anchor as usize);
        let mut node = *self.roots.entry(rank - anchor).or_insert_with(|| grow(&mut self.nodes, 1));
        let (mut asked, mut scopes) = (Vec::<Cell>::new(), Vec::new());
        for &event in trace {
            match event {
                Event::Read(cell) if asked.contains(&unpack_cell(cell)) => {}
                Event::Read(cell) => {
                    let cell = Some(unpack_cell(cell)).filter(|_| asked.len() < MAX_DEPTH)?;
                    node =
                        self.looks.exactly_at(cell)? as u32 + self.ask(node, origin, cell - origin);
                    asked.push(cell);
                }
                Event::Found(rank, weight) => {
                    node = self.found(node, rank.wrapping_sub(anchor), weight)
                }
                Event::Open => scopes.push((node, asked.len())),
                Event::Close => {
                    let (opening, outer) = scopes.pop()?;
                    if asked.len() > outer {
                        node = self.join(node, (opening, scopes.len()));
                        asked.truncate(outer);
                    }
                }
            }
        }
        self.nodes[node as usize] = Node::End;
        Some(())
    }

    /// Makes a node ask for a look, and returns its first child.
    ///
    /// A class tells how far apart the numbers of its pieces' cells are, so a piece may be at either of two steps from the
    /// anchor. A trace reads the pieces first. If the node asks about the other step, that is off the board here.
    fn ask(&mut self, mut node: u32, origin: Cell, step: Dir) -> u32 {
        while let Node::Ask { step: known, children } = self.nodes[node as usize] {
            if known == step {
                return children;
            }
            node = children + self.looks.at(origin + known) as u32;
        }
        let children = grow(&mut self.nodes, self.looks.count());
        self.nodes[node as usize] = Node::Ask { step, children };
        children
    }

    /// Makes a node a successor, and returns the next.
    fn found(&mut self, node: u32, rank: Rank, weight: i64) -> u32 {
        let next = match self.nodes[node as usize] {
            Node::Found { next, .. } => next,
            _ => grow(&mut self.nodes, 1),
        };
        self.nodes[node as usize] = Node::Found { rank, weight, next };
        next
    }

    /// Makes a node lead to what follows a scope, and returns that.
    fn join(&mut self, node: u32, scope: (u32, usize)) -> u32 {
        let next = *self.joins.entry(scope).or_insert_with(|| grow(&mut self.nodes, 1));
        self.nodes[node as usize] = Node::Jump(next);
        next
    }
}

/// Adds so many unknown nodes, and returns the first.
fn grow(nodes: &mut Vec<Node>, count: usize) -> u32 {
    nodes.resize(nodes.len() + count, Node::Unknown);
    (nodes.len() - count) as u32
}
