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

/// The most cells that one move may depend on, and the most successors and events of one position.
const MAX_DEPTH: usize = 32;
const MAX_SUCCESSORS: usize = 128;
const MAX_EVENTS: usize = 2048;
/// It is given up once it has missed more often than it has hit, by more than one in so many cells of the board.
const CELLS_PER_MISS: usize = 8;
/// Each class and each value of the `var`s has its own diagram, and may miss so often for each pair of looks.
const MISSES_PER_ROOT: usize = 2;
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
    /// The same, as they are run.
    hops: Vec<Hop>,
    /// The node that follows a scope, by the node at which it opens and by its depth.
    joins: FxHashMap<(u32, usize), u32>,
    credit: usize,
    found: Box<[(Rank, i64); MAX_SUCCESSORS]>,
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

/// A node and those that follow it, up to the next question or the second successor. Looks are hard to predict, so a
/// hop is run without branching on them.
#[derive(Clone, Copy)]
struct Hop {
    rank: Rank,
    weight: i64,
    has_successor: bool,
    /// The next hop is this, plus the bits of a look that are in the mask. The look is at this step from the anchor, and
    /// its cell's number is this much more than the anchor's.
    next: u32,
    mask: u8,
    step: Dir,
    distance: i32,
}

/// These come next in the last hop.
const END: u32 = u32::MAX;
const UNKNOWN: u32 = END - 1;

impl Hop {
    const UNKNOWN: Self = Self {
        rank: 0,
        weight: 0,
        has_successor: false,
        next: UNKNOWN,
        mask: 0,
        step: Dir::new(0, 0),
        distance: 0,
    };
}

impl Memo {
    pub fn new(looks: Looks, geometry: Geometry) -> Self {
        Self {
            geometry,
            looks,
            roots: FxHashMap::default(),
            nodes: Vec::new(),
            hops: Vec::new(),
            joins: FxHashMap::default(),
            credit: 8 * UNLEARNT + geometry.area() / CELLS_PER_MISS,
            found: Box::new([(0, 0); _]),
        }
    }

    pub fn bytes(&self) -> usize {
        self.geometry.area()
            + 2 * (size_of_val(&self.nodes[..]) + size_of_val(&self.hops[..]))
            + 48 * self.joins.len()
    }

    pub fn is_useful(&self) -> bool {
        self.credit > 0
    }

    /// Lists the successors of a position, and returns whether they are all known.
    #[inline(always)]
    pub fn recall(&mut self, rank: Rank, anchor: u32, successors: &mut Vec<(Rank, i64)>) -> bool {
        let Some(mut next) = self.roots.get(&(rank - anchor)).copied() else { return false };
        let (cell, mut found) = (self.geometry.cell(anchor as usize), 0);
        loop {
            let hop = &self.hops[next as usize];
            self.found[found % MAX_SUCCESSORS] = (hop.rank.wrapping_add(anchor), hop.weight);
            found += usize::from(hop.has_successor);
            if hop.next == UNKNOWN || hop.next == END && found >= MAX_SUCCESSORS {
                return false;
            } else if hop.next == END {
                successors.clear();
                successors.extend_from_slice(&self.found[..found]);
                self.credit += 1;
                return true;
            }
            let look =
                self.looks.numbered(cell + hop.step, anchor.wrapping_add_signed(hop.distance));
            next = hop.next + u32::from(look & hop.mask);
        }
    }

    fn hop_from(&self, mut node: u32) -> Hop {
        let mut hop = Hop::UNKNOWN;
        loop {
            match self.nodes[node as usize] {
                Node::Jump(next) => node = next,
                Node::Found { .. } if hop.has_successor => return Hop { next: node, ..hop },
                Node::Found { rank, weight, next } => {
                    (hop, node) = (Hop { rank, weight, has_successor: true, ..hop }, next)
                }
                Node::Ask { step, children } => {
                    let distance =
                        step.rows.wrapping_mul(self.geometry.cols).wrapping_add(step.cols);
                    return Hop { next: children, mask: u8::MAX, step, distance, ..hop };
                }
                Node::End => return Hop { next: END, ..hop },
                Node::Unknown => return hop,
            }
        }
    }

    /// Takes in the trace of a position, which has none if its moves would not be alike elsewhere.
    #[inline(never)]
    pub fn learn(&mut self, rank: Rank, anchor: u32, trace: Option<&[Event]>) {
        let (known, roots) = (self.nodes.len(), self.roots.len());
        let mut passed = Vec::new();
        let trace = trace.filter(|it| it.len() <= MAX_EVENTS);
        let price =
            trace.and_then(|it| self.add(rank, anchor, it, &mut passed)).map_or(UNLEARNT, |()| 1);
        self.hops.resize(self.nodes.len(), Hop::UNKNOWN);
        passed.into_iter().for_each(|node| self.hops[node as usize] = self.hop_from(node));
        let allowance = (MISSES_PER_ROOT * self.looks.count().pow(2))
            .min(self.geometry.area() / CELLS_PER_MISS / 4);
        self.credit = (self.credit + allowance * (self.roots.len() - roots))
            .saturating_sub(price + (self.nodes.len() - known) / NODES_PER_MISS);
    }

    /// Follows a trace through the diagram, adds the nodes that are missing, and lists those that it has passed.
    fn add(
        &mut self,
        rank: Rank,
        anchor: u32,
        trace: &[Event],
        passed: &mut Vec<u32>,
    ) -> Option<()> {
        let origin = self.geometry.cell(anchor as usize);
        let mut node = *self.roots.entry(rank - anchor).or_insert_with(|| grow(&mut self.nodes, 1));
        let (mut asked, mut scopes) = (Vec::<Cell>::new(), Vec::new());
        for &event in trace {
            passed.extend((passed.last() != Some(&node)).then_some(node));
            match event {
                Event::Read(cell) if asked.contains(&unpack_cell(cell)) => {}
                Event::Read(cell) => {
                    let cell = Some(unpack_cell(cell)).filter(|_| asked.len() < MAX_DEPTH)?;
                    node = self.past_other_steps(node, origin, cell - origin);
                    passed.push(node);
                    node = self.looks.at(cell) as u32 + self.ask(node, cell - origin);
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
        passed.push(node);
        self.nodes[node as usize] = Node::End;
        Some(())
    }

    /// A class tells how far apart the numbers of its pieces' cells are, so a piece may be at either of two steps from the
    /// anchor. A trace reads the pieces first. If a node asks about the other step, that is off the board here.
    fn past_other_steps(&self, mut node: u32, origin: Cell, step: Dir) -> u32 {
        while let Node::Ask { step: other, children } = self.nodes[node as usize]
            && other != step
        {
            node = children + self.looks.at(origin + other) as u32;
        }
        node
    }

    /// Makes a node ask for a look, and returns its first child.
    fn ask(&mut self, node: u32, step: Dir) -> u32 {
        if let Node::Ask { children, .. } = self.nodes[node as usize] {
            return children;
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
