//! The order in which to fill the homes, found by taking the pieces out again.
//!
//! From the solved position, a piece vanishes if it can be taken back to where one starts. All that
//! can at one time form a *layer*, which can be filled in any order. When none can, pieces are
//! moved aside first, which going forward means that they are parked there for a while.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::meter::{Exhausted, Meter, Reservation};

use super::floor::{Floor, STEPS_PER_SQUARE};
use super::journeys::{Journeys, live_spots};
use super::matching::{Matching, Places};

use super::warehouse::{Piece, Square, Warehouse, key};

/// After so many steps, the order is that of the position with the fewest pieces left.
const MAX_STEPS: usize = 20_000_000;

/// The pieces that are left, the moves aside so far, and the regions.
type Priority = (usize, usize, u16);

/// A position on the way back.
struct Unpacked {
    pieces: Vec<Piece>,
    walker: Square,
    /// Of the pieces that have vanished, to where they start.
    matching: Matching,
    parent: Option<usize>,
    asides: usize,
}

struct Unpacking<'w> {
    floor: Floor<'w>,
    journeys: Journeys,
    /// For each spot, the start that it is, unless it is a home too.
    starts: Vec<Places>,
    /// Those that are. Any piece that gets out will do for them.
    inner_starts: Places,
    is_live: Vec<bool>,
    nodes: Vec<Unpacked>,
    open: BinaryHeap<Reverse<(Priority, usize)>>,
    seen: FxHashSet<u64>,
}

/// The pieces that are in place at each stage, from none to all.
pub fn stages(
    warehouse: &Warehouse,
    reversed: &Warehouse,
    meter: &Meter,
) -> Result<Vec<Vec<Piece>>, Exhausted> {
    let mut unpacking = Unpacking::new(warehouse, reversed);
    let (mut best, mut memory, mut work) = (0, Reservation::new(meter), 0);
    while let Some(Reverse((_, node))) = unpacking.open.pop() {
        let left = |node: usize| unpacking.nodes[node].pieces.len();
        best = if left(node) < left(best) { node } else { best };
        if left(best) == 0 || work > MAX_STEPS {
            break;
        }
        let steps = 4 * STEPS_PER_SQUARE * reversed.squares() * left(node);
        work += steps;
        meter.spend(steps)?;
        unpacking.expand(node);
        memory.set(
            unpacking.nodes.len()
                * (2 * size_of::<Unpacked>()
                    + (size_of::<Piece>() + 2 * size_of::<Places>()) * reversed.pieces.len()),
        )?;
    }
    // The pieces may leave the walker nowhere to end.
    let has_ending = !unpacking.nodes.is_empty();
    let way = std::iter::successors(has_ending.then_some(best), |&it| unpacking.nodes[it].parent);
    let stages = way.map(|it| unpacking.nodes[it].pieces.clone());
    Ok(std::iter::once(Vec::new()).chain(stages).dedup().collect())
}

impl<'w> Unpacking<'w> {
    fn new(warehouse: &Warehouse, reversed: &'w Warehouse) -> Self {
        let (mut starts, mut inner_starts) = (vec![0; reversed.spots()], 0);
        for (place, start) in reversed.homes.iter().enumerate() {
            if reversed.pieces.contains(start) {
                inner_starts |= 1 << place;
            } else {
                starts[reversed.spot(*start)] = 1 << place;
            }
        }
        let mut unpacking = Self {
            floor: Floor::new(reversed),
            journeys: Journeys::default(),
            starts,
            inner_starts,
            is_live: live_spots(warehouse, &reversed.homes),
            nodes: Vec::new(),
            open: BinaryHeap::new(),
            seen: FxHashSet::default(),
        };
        unpacking.floor.place(&reversed.pieces);
        unpacking.floor.survey();
        for walker in unpacking.floor.one_of_each(&reversed.entries) {
            let (pieces, matching) = (reversed.pieces.clone(), Matching::default());
            unpacking.add(Unpacked { pieces, walker, matching, parent: None, asides: 0 }, 0);
        }
        unpacking
    }

    fn add(&mut self, node: Unpacked, regions: u16) {
        let priority = (node.pieces.len(), node.asides, regions);
        self.open.push(Reverse((priority, self.nodes.len())));
        self.nodes.push(node);
    }

    fn expand(&mut self, parent: usize) {
        let Unpacked { ref pieces, walker, ref matching, asides, .. } = self.nodes[parent];
        let (pieces, before) = (pieces.clone(), matching.clone());
        let mut rest = Unpacked {
            pieces: Vec::new(),
            walker,
            matching: before.clone(),
            parent: Some(parent),
            asides,
        };
        let mut moves = Vec::new();
        self.floor.place(&pieces);
        for (place, &piece) in pieces.iter().enumerate() {
            self.floor.set(piece.square, false);
            self.floor.survey();
            self.journeys.find(&self.floor, [(piece, walker)], |spot| self.is_live[spot]);
            self.floor.set(piece.square, true);
            let found = &self.journeys.found[1..];
            let start = |piece| self.starts[self.floor.warehouse.spot(piece)];
            let starts = found.iter().fold(0, |all, it| all | start(it.piece));
            if starts != 0 && rest.matching.add(starts | self.inner_starts) {
                rest.walker =
                    found.iter().rfind(|it| start(it.piece) != 0).map_or(walker, |it| it.walker);
            } else {
                rest.pieces.push(piece);
                moves.extend(
                    found.iter().map(|&it| (place, it, self.floor.regions_beside(it.piece.square))),
                );
            }
        }
        if rest.pieces.len() < pieces.len() {
            // The walker may have ended where a piece still stands.
            if rest.pieces.iter().any(|it| it.square == rest.walker) {
                rest.walker = walker;
            }
            return self.add(rest, 0);
        }
        for (place, journey, regions) in moves {
            let mut pieces = pieces.clone();
            pieces[place] = journey.piece;
            if self.seen.insert(key(&pieces).wrapping_add(journey.region.key)) {
                let (walker, matching, asides) = (journey.walker, before.clone(), asides + 1);
                let node = Unpacked { pieces, walker, matching, parent: Some(parent), asides };
                self.add(node, regions);
            }
        }
    }
}
