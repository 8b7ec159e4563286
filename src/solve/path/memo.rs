//! Remembers the moves of each kind of neighbourhood, so that the rules seldom run.
//!
//! A cell's *look* is all that the rules can tell of it: its tile, its marks and the fixed sets that it is in. Rules
//! that never ask where on the board they are read cell after cell, and what they read next depends only on the looks
//! so far. So the moves of a class are the leaves of a decision tree, which grows as the rules are run.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::grid::{Cell, CellSet, Dir};
use crate::program::unpack_cell;

use super::ranks::Rank;
use super::state::State;

/// The children of a node. The first is for what is off the board, and the last for all looks that there is no room for.
const LOOKS: usize = 16;
const OTHER: usize = LOOKS - 1;
/// The most cells on the way to a leaf.
const MAX_DEPTH: usize = 32;
/// It is given up once it has missed more often than it has hit, by more than one in so many cells of the board.
const CELLS_PER_MISS: usize = 8;

pub struct Memo<'t> {
    sets: &'t [CellSet],
    /// By cell, or 0 until it is asked for; and what each look from 1 on stands for.
    looks: Vec<u8>,
    meanings: Vec<Vec<Option<i64>>>,
    /// By a rank less its first piece's cell.
    roots: FxHashMap<Rank, u32>,
    nodes: Vec<Node>,
    /// With ranks less that cell too.
    successors: Vec<(Rank, i64)>,
    credit: usize,
}

#[derive(Clone)]
enum Node {
    Unknown,
    /// The look of the cell at this step from the first piece chooses among the nodes from `children` on.
    Ask {
        step: Dir,
        children: u32,
    },
    Leaf(Range<u32>),
}

impl<'t> Memo<'t> {
    /// For rules that read these fixed sets.
    pub fn new(sets: &'t [CellSet], area: usize) -> Self {
        Self {
            sets,
            looks: vec![0; area],
            meanings: Vec::new(),
            roots: FxHashMap::default(),
            nodes: Vec::new(),
            successors: Vec::new(),
            credit: LOOKS + area / CELLS_PER_MISS,
        }
    }

    pub fn bytes(&self) -> usize {
        self.looks.len() + 2 * (size_of_val(&self.nodes[..]) + size_of_val(&self.successors[..]))
    }

    pub fn is_useful(&self) -> bool {
        self.credit > 0
    }

    /// Appends the successors of the loaded position. `run` finds them, if they are not known.
    #[inline]
    pub fn expand(&mut self, state: &mut State, rank: Rank, run: impl FnOnce(&mut State)) {
        let Some(anchor) = state.anchor() else { return run(state) };
        let root = *self.roots.entry(rank - anchor).or_insert_with(|| {
            self.nodes.push(Node::Unknown);
            self.nodes.len() as u32 - 1
        }) as usize;
        let (cell, mut node) = (state.geometry.cell(anchor as usize), root);
        while let Node::Ask { step, children } = self.nodes[node] {
            node = children as usize + self.look(state, cell + step);
        }
        if let Node::Leaf(places) = &self.nodes[node] {
            let known = &self.successors[places.start as usize..places.end as usize];
            state.successors.extend(known.iter().map(|it| (it.0.wrapping_add(anchor), it.1)));
            self.credit += 1;
        } else {
            state.reads = Some(Vec::with_capacity(2 * MAX_DEPTH));
            run(state);
            let price = if self.learn(state, root, anchor).is_some() { 1 } else { LOOKS };
            self.credit = self.credit.saturating_sub(price);
        }
    }

    /// Adds a leaf for the moves that have just been found, if they would be alike elsewhere and there is room.
    #[inline(never)]
    fn learn(&mut self, state: &mut State, root: usize, anchor: u32) -> Option<()> {
        let (cell, mut node) = (state.geometry.cell(anchor as usize), root);
        let mut asked = SmallVec::<[Cell; MAX_DEPTH]>::new();
        for read in state.reads.take()?.into_iter().map(unpack_cell) {
            (asked.len() < MAX_DEPTH).then_some(())?;
            asked.extend((!asked.contains(&read)).then_some(read));
        }
        for read in asked {
            let look = Some(self.look(state, read)).filter(|&look| look != OTHER)?;
            node = look + self.children(node, read - cell);
        }
        let first = self.successors.len() as u32;
        self.successors.extend(state.successors.iter().map(|it| (it.0.wrapping_sub(anchor), it.1)));
        self.nodes[node] = Node::Leaf(first..self.successors.len() as u32);
        Some(())
    }

    fn children(&mut self, node: usize, step: Dir) -> usize {
        if let Node::Ask { children, .. } = self.nodes[node] {
            return children as usize;
        }
        let children = self.nodes.len();
        self.nodes[node] = Node::Ask { step, children: children as u32 };
        self.nodes.resize(children + LOOKS, Node::Unknown);
        children
    }

    #[inline(always)]
    fn look(&mut self, state: &State, cell: Cell) -> usize {
        let Some(index) = state.geometry.index(cell) else { return 0 };
        if self.looks[index] == 0 {
            self.looks[index] = self.new_look(state, index) as u8;
        }
        self.looks[index].into()
    }

    #[inline(never)]
    fn new_look(&mut self, state: &State, index: usize) -> usize {
        let tile = state.variables.scenery(state.board[index]);
        let marks = state.puzzle.start.marks.iter().map(|marks| marks.get(index));
        let sets = self.sets.iter().map(|set| set.contains(index).then_some(0));
        let meaning = [Some(tile.to_bits().into())].into_iter().chain(marks).chain(sets);
        let known = self.meanings.iter().position(|it| it.iter().copied().eq(meaning.clone()));
        1 + known.unwrap_or_else(|| {
            let next = self.meanings.len();
            self.meanings.extend((1 + next < OTHER).then(|| meaning.collect()));
            next
        })
    }
}
