//! The gates of a circuit, and the sums and floods that some of them speak of.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::grid::Dir;

use super::lit::{Cases, Lit, Members};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    /// A variable, which the solver chooses.
    Free,
    And(Rc<[Lit]>),
    /// The second of whichever pair's first holds. Exactly one does.
    Switch(Rc<[(Lit, Lit)]>),
    AtLeast(SumId, i64),
    /// Whether a flood gets to this cell.
    Reached(ReachId, u32),
    /// Whether the seeds of a flood are all in one piece of what it may pass.
    OnePiece(Rc<Reach>),
    /// Whether two lines of cells have the same runs.
    SameRuns(Rc<[Lit]>, Rc<[Lit]>),
}

/// One term of a sum. Its cases are in order, and the first is 0.
pub type Term = Cases<i64>;

/// A place among the circuit's `sums`.
pub type SumId = usize;

pub struct Sum {
    pub terms: Rc<[Term]>,
    /// Rising, unless there are too many.
    pub values: Option<Rc<[i64]>>,
    /// The least that it exceeds 0 by, and that it falls short of its most by.
    pub steps: [i64; 2],
    pub most: i64,
    pub halves: Option<[SumId; 2]>,
    /// Its binary digits, from the lowest.
    pub digits: Option<Rc<[Lit]>>,
}

/// A place among the circuit's `floods`.
pub type ReachId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reach {
    pub seeds: Members,
    /// For every node.
    pub through: Rc<[Lit]>,
    pub dirs: Vec<Dir>,
    /// Without it, the nodes are the cells, and `dirs` lead from one to the next.
    pub graph: Option<Rc<Graph>>,
}

/// For each node: those one step on, and those one step back. Where steps have gates, the first nodes are the
/// cells, and a further node stands on each step.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Graph(pub Vec<[SmallVec<[u32; 4]>; 2]>);

impl Graph {
    pub fn link(&mut self, from: usize, to: usize) {
        self.0.resize_with(self.0.len().max(from.max(to) + 1), Default::default);
        self.0[from][0].push(to as u32);
        self.0[to][1].push(from as u32);
    }
}

/// A flood whose size is compared with a small number.
pub struct Bounded {
    pub reach: Reach,
    /// If any of these holds, it is small enough to end within `last`.
    pub is_small: [Lit; 2],
    pub last: Members,
    /// Where it is one step before, which is then the same.
    pub earlier: Members,
}
