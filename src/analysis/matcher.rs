//! Finds the moves of a position. Each stencil starts from its rarest tile, its *pivot*, and its
//! other tests hang in a tree, nearest first, so that a slide stops at the first blocker.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::grid::{Cell, Dir};
use crate::meter::{Exhausted, Reservation, STEPS_PER_LOOK};
use crate::sorting::Order as _;

use super::{CellEffect, GroundOperator, Layout, OFF, PlanningTask, Stencil, Symbol, SymbolSet};

/// A node with more probes than this for one rare symbol asks where that symbol is instead.
const FAN_WIDTH: usize = 16;
/// The work of finding or adding a node.
const STEPS_PER_NODE: usize = 8;
/// What a solver keeps for each move that is found: its operator, its edits and its cost.
const BYTES_PER_MOVE: usize = 96;

pub struct Matcher<'c> {
    planning: &'c PlanningTask<'c>,
    roots: Vec<(Symbol, NodeId)>,
    nodes: Vec<Node>,
    /// The symbols whose cells a `Layout` must list.
    pub listed: SymbolSet,
    memory: Reservation,
}

type NodeId = u32;

#[derive(Default)]
struct Node {
    /// The stencils whose tests have all passed, each with the step from the pivot to its anchor.
    matches: SmallVec<[(u32, Dir); 1]>,
    probes: Vec<Probe>,
    fans: Vec<Fan>,
}

/// Looks at one cell.
struct Probe {
    offset: Dir,
    any: SymbolSet,
    branches: SmallVec<[(SymbolSet, NodeId); 1]>,
}

/// Stands for many probes that look for one symbol.
struct Fan {
    symbol: Symbol,
    /// By offset, as `Matcher::slot` numbers them; 0, the first root, stands for none.
    children: Vec<NodeId>,
}

impl<'c> Matcher<'c> {
    pub fn new(planning: &'c PlanningTask<'c>) -> Result<Self, Exhausted> {
        // Nothing is known of how common a growing symbol will be.
        let rarity = |symbol| {
            if planning.growing.contains(symbol) {
                planning.start.len() / 2 + planning.count(symbol)
            } else {
                planning.count(symbol)
            }
        };
        Self::of(planning, |_| true, rarity)
    }

    /// A matcher of some stencils. `rarity` says how many cells a symbol is likely to have.
    pub fn of(
        planning: &'c PlanningTask<'c>,
        wanted: impl Fn(&Stencil) -> bool,
        rarity: impl Fn(Symbol) -> usize,
    ) -> Result<Self, Exhausted> {
        let (listed, memory) = (SymbolSet::default(), Reservation::new(&planning.meter));
        let mut matcher = Self { planning, roots: Vec::new(), nodes: Vec::new(), listed, memory };
        let mut places = FxHashMap::default();
        for (id, stencil) in
            planning.stencils.iter().enumerate().filter(|(_, stencil)| wanted(stencil))
        {
            let anchor = CellEffect::test(Dir::ZERO, planning.live);
            let firm = stencil.effects.iter().filter(|effect| effect.is_firm());
            let pivot = firm
                .min_by_key(|effect| {
                    (effect.allowed.iter().map(&rarity).sum::<usize>(), effect.offset.length())
                })
                .unwrap_or(&anchor);
            let tests = stencil.effects.iter().filter(|effect| {
                !std::ptr::eq(*effect, pivot) && effect.allowed != planning.live.with(OFF)
            });
            let mut tests: SmallVec<[_; 4]> = tests
                .map(|effect| {
                    (planning.geometry.shortest(effect.offset - pivot.offset), effect.allowed)
                })
                .collect();
            tests.order_by(|&(offset, _)| (offset.length(), offset));
            let work = (1 + tests.len()) * STEPS_PER_NODE;
            for symbol in planning.meter.paced(work, pivot.allowed.iter()) {
                let root = matcher.root(symbol);
                let leaf = tests.iter().fold(root, |node, &(offset, allowed)| {
                    matcher.child(node, offset, allowed, &mut places)
                });
                matcher.nodes[leaf as usize].matches.push((id as u32, -pivot.offset));
                matcher
                    .memory
                    .set(matcher.nodes.len() * (size_of::<Node>() + size_of::<Probe>()) * 2)?;
            }
        }
        (0..matcher.nodes.len()).try_for_each(|node| matcher.gather_fans(node, &rarity))?;
        planning.meter.is_running().map(|()| matcher)
    }

    fn add_node(&mut self) -> NodeId {
        self.nodes.push(Node::default());
        self.nodes.len() as NodeId - 1
    }

    fn root(&mut self, symbol: Symbol) -> NodeId {
        self.roots.iter().find(|root| root.0 == symbol).map(|root| root.1).unwrap_or_else(|| {
            let node = self.add_node();
            self.roots.push((symbol, node));
            self.listed.insert(symbol);
            node
        })
    }

    /// `places` says where each node keeps its probe of each offset.
    fn child(
        &mut self,
        node: NodeId,
        offset: Dir,
        allowed: SymbolSet,
        places: &mut FxHashMap<(NodeId, Dir), usize>,
    ) -> NodeId {
        let next = self.nodes.len() as NodeId;
        let probes = &mut self.nodes[node as usize].probes;
        let place = *places.entry((node, offset)).or_insert_with(|| {
            probes.push(Probe { offset, any: allowed, branches: SmallVec::new() });
            probes.len() - 1
        });
        let probe = &mut probes[place];
        if let Some(&(_, child)) = probe.branches.iter().find(|branch| branch.0 == allowed) {
            return child;
        }
        probe.any = probe.any | allowed;
        probe.branches.push((allowed, next));
        self.add_node()
    }

    fn gather_fans(
        &mut self,
        node: usize,
        rarity: impl Fn(Symbol) -> usize,
    ) -> Result<(), Exhausted> {
        if self.nodes[node].probes.len() <= FAN_WIDTH {
            return Ok(());
        }
        let mut probes = std::mem::take(&mut self.nodes[node].probes);
        for symbol in self.planning.live.iter() {
            let seeks = |branch: &(SymbolSet, NodeId)| branch.0 == SymbolSet::of(symbol);
            self.planning.meter.spend(probes.len())?;
            let seeking = probes.iter().filter(|probe| probe.branches.iter().any(seeks)).count();
            if seeking <= FAN_WIDTH.max(rarity(symbol)) || self.planning.start.len() > 16 * seeking
            {
                continue;
            }
            self.memory.add(4 * self.planning.start.len() * size_of::<NodeId>())?;
            let mut children = vec![0; 4 * self.planning.start.len()];
            for probe in &mut probes {
                let slot = self.slot(probe.offset).filter(|_| probe.any.contains(symbol));
                if let Some((slot, at)) = slot.zip(probe.branches.iter().position(seeks)) {
                    children[slot] = probe.branches.remove(at).1;
                    probe.any = probe.branches.iter().map(|branch| branch.0).collect();
                }
            }
            self.listed.insert(symbol);
            self.nodes[node].fans.push(Fan { symbol, children });
        }
        probes.retain(|probe| !probe.branches.is_empty());
        self.nodes[node].probes = probes;
        Ok(())
    }

    /// Numbers the steps between two cells of the board.
    #[inline]
    fn slot(&self, offset: Dir) -> Option<usize> {
        let geometry = self.planning.geometry;
        let row = offset.rows + geometry.rows;
        let col = offset.cols + geometry.cols;
        ((0..2 * geometry.rows).contains(&row) && (0..2 * geometry.cols).contains(&col))
            .then(|| (row * 2 * geometry.cols + col) as usize)
    }

    /// Appends every operator that applies.
    pub fn find(&self, layout: &Layout, found: &mut Vec<GroundOperator>) -> Result<(), Exhausted> {
        let mut steps = 0;
        for &(symbol, root) in &self.roots {
            for &index in layout.cells(symbol) {
                let pivot = self.planning.geometry.cell(index as usize);
                steps += self.descend(root, pivot, layout, found);
                if steps > STEPS_PER_LOOK as usize {
                    self.planning.meter.spend(std::mem::take(&mut steps))?;
                    self.planning.meter.reserve(found.len() * BYTES_PER_MOVE)?;
                }
            }
        }
        self.planning.meter.spend(steps)
    }

    /// Returns the work that it took.
    fn descend(
        &self,
        node: NodeId,
        pivot: Cell,
        layout: &Layout,
        found: &mut Vec<GroundOperator>,
    ) -> usize {
        let node = &self.nodes[node as usize];
        let mut steps = 1 + node.matches.len() + node.probes.len();
        let geometry = self.planning.geometry;
        for &(stencil, step) in &node.matches {
            let operator = GroundOperator::new(stencil as usize, geometry.shift(pivot, step));
            if self.planning.is_anchored(operator)
                && self.planning.stencil(operator).admits(&layout.vars)
            {
                found.push(operator);
            }
        }
        for probe in &node.probes {
            let symbol = geometry
                .neighbour(pivot, probe.offset)
                .map_or(OFF, |index| layout.symbols()[index]);
            if probe.any.contains(symbol) {
                for (_, child) in probe.branches.iter().filter(|branch| branch.0.contains(symbol)) {
                    steps += self.descend(*child, pivot, layout, found);
                }
            }
        }
        for fan in &node.fans {
            for &index in layout.cells(fan.symbol) {
                let slot = self.slot(geometry.shortest(geometry.cell(index as usize) - pivot));
                if let Some(child) = slot.map(|slot| fan.children[slot]).filter(|&child| child != 0)
                {
                    steps += self.descend(child, pivot, layout, found);
                }
            }
            steps += layout.cells(fan.symbol).len();
        }
        steps
    }
}
