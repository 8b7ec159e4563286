//! Feature space search (Shoham and Schaeffer, 2020).
//!
//! Positions are sorted into *cells* by their features, and the cells take turns. A move is a whole
//! journey of one piece. *Advisors* each pick a move that gains in one feature; those weigh nothing,
//! the others weigh 1, and a cell goes on with the position that the least weight leads to.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Bound;

use rustc_hash::FxHashMap;

use crate::meter::{Exhausted, Meter, Reservation};
use crate::sorting::Order as _;

use super::dead_ends::DeadEnds;
use super::features::{Features, Guide, PartialFeatures};
use super::floor::{Flood, Floor, Region, STEPS_PER_SQUARE};
use super::journeys::Journeys;
use super::warehouse::{Piece, Position, Square, Warehouse, key};

const NONE: u32 = u32::MAX;
/// An advisor goes on to its next choice after a dead end or a known position, so many times at most.
const TRIES: usize = 4;
const STEPS_PER_ENTRY: usize = 20;
const STEPS_PER_CANDIDATE: usize = 10;
const BYTES_PER_KEY: usize = 32;

/// The styles solve different levels.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Of moves with equal features, it prefers the one that leaves the walker most room.
    Roomy,
    /// A position that is worse than one before it stays in that one's cell.
    Dogged,
}

/// What is of most weight in the features.
type Cell = (Reverse<u16>, u16);

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    walker: Square,
    weight: u16,

    cell: Cell,
}

/// A journey, as it changes a position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    /// Of the piece, in the list.
    place: u8,
    piece: Piece,
    walker: Square,
    key: u64,
}

#[derive(Clone, Copy)]
struct Candidate {
    change: Change,
    region: Region,
    features: Features,
    shoves: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    weight: u16,
    features: Features,
    node: Reverse<u32>,
    work: Work,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    /// Ask the advisors.
    Advise,
    /// List the other moves.
    Widen,
    Make(Change),
}

pub struct Fess<'w> {
    warehouse: &'w Warehouse,
    guide: &'w Guide<'w>,
    floor: Floor<'w>,
    flood: Flood,
    journeys: Journeys,
    dead_ends: DeadEnds<'w>,
    nodes: Vec<Node>,
    /// Of each node in turn.
    pieces: Vec<Piece>,
    /// The node of each position that has been met, or `NONE` for a dead end.
    seen: FxHashMap<u64, u32>,
    /// The keys of the nodes that nobody has been told of.
    pub fresh: Vec<u64>,
    cells: BTreeMap<Cell, BinaryHeap<Reverse<Entry>>>,
    turn: Option<Cell>,
    entries: usize,
    candidates: Vec<Candidate>,
    won: Option<u32>,
    memory: Reservation,
    work: usize,
    style: Style,
}

fn cell(features: Features) -> Cell {
    (features.packed, features.regions)
}

impl<'w> Fess<'w> {
    pub fn new(
        warehouse: &'w Warehouse,
        reversed: &'w Warehouse,
        guide: &'w Guide<'w>,
        style: Style,
        meter: &Meter,
    ) -> Self {
        let mut search = Self {
            warehouse,
            guide,
            floor: Floor::new(warehouse),
            flood: Flood::new(warehouse),
            journeys: Journeys::default(),
            dead_ends: DeadEnds::new(warehouse, reversed),
            nodes: Vec::new(),
            pieces: Vec::new(),
            seen: FxHashMap::default(),
            fresh: Vec::new(),
            cells: BTreeMap::new(),
            turn: None,
            entries: 0,
            candidates: Vec::new(),
            won: None,
            memory: Reservation::new(meter),
            work: 0,
            style,
        };
        let pieces = &warehouse.pieces;
        search.floor.place(pieces);
        search.floor.survey();
        let mut partial = PartialFeatures::new(guide, pieces);
        partial.lift(pieces[0]);
        let features = partial.features(pieces[0], search.floor.regions);
        for walker in search.floor.one_of_each(&warehouse.entries) {
            let key = key(pieces).wrapping_add(search.floor.region(walker).key);
            let node = Node { parent: NONE, walker, weight: 0, cell: cell(features) };
            search.add(pieces, node, key, features);
        }
        search
    }

    pub fn node(&self, key: u64) -> Option<u32> {
        self.seen.get(&key).copied().filter(|&it| it != NONE)
    }

    pub fn won(&self) -> Option<Vec<Position>> {
        self.won.map(|node| self.way(node))
    }

    fn pieces(&self, node: u32) -> &[Piece] {
        let count = self.warehouse.pieces.len();
        &self.pieces[node as usize * count..][..count]
    }

    /// The positions from the start to a node.
    pub fn way(&self, node: u32) -> Vec<Position> {
        let parent = |&node: &u32| Some(self.nodes[node as usize].parent).filter(|&it| it != NONE);
        let position = |node| Position {
            pieces: self.pieces(node).to_vec(),
            walker: self.nodes[node as usize].walker,
        };
        let mut way: Vec<_> = std::iter::successors(Some(node), parent).map(position).collect();
        way.reverse();
        way
    }

    /// Goes on for about so many steps, and returns whether it has run out of positions.
    pub fn run(&mut self, steps: usize, meter: &Meter) -> Result<bool, Exhausted> {
        let mut done = 0;
        while done < steps && self.won.is_none() {
            let Some(entry) = self.next() else { return Ok(true) };
            let Reverse(node) = entry.node;
            match entry.work {
                Work::Advise => self.advise(node, entry.features),
                Work::Widen => self.widen(node),
                Work::Make(change) => {
                    // A move that comes to nothing does not use up its cell's turn.
                    if !self.make(node, change, entry.features, entry.weight) {
                        self.turn = self
                            .turn
                            .and_then(|it| self.cells.range(..it).next_back())
                            .map(|it| *it.0);
                    }
                }
            }
            let work = STEPS_PER_ENTRY
                + std::mem::take(&mut self.work)
                + std::mem::take(&mut self.dead_ends.work);
            done += work;
            meter.spend(work)?;
            self.memory.set(
                size_of_val(self.nodes.as_slice())
                    + size_of_val(self.pieces.as_slice())
                    + BYTES_PER_KEY * self.seen.len()
                    + self.entries * size_of::<Entry>()
                    + self.dead_ends.bytes(),
            )?;
        }
        Ok(false)
    }

    fn next(&mut self) -> Option<Entry> {
        let after = self.turn.map_or(Bound::Unbounded, Bound::Excluded);
        let cell = *self.cells.range((after, Bound::Unbounded)).chain(&self.cells).next()?.0;
        let queue = self.cells.get_mut(&cell)?;
        let Reverse(entry) = queue.pop()?;
        if queue.is_empty() {
            self.cells.remove(&cell);
        }
        (self.turn, self.entries) = (Some(cell), self.entries - 1);
        Some(entry)
    }

    fn queue(&mut self, node: u32, extra: u16, features: Features, work: Work) {
        let Node { weight, cell, .. } = self.nodes[node as usize];
        let entry =
            Entry { weight: weight.saturating_add(extra), features, node: Reverse(node), work };
        self.cells.entry(cell).or_default().push(Reverse(entry));
        self.entries += 1;
    }

    fn add(&mut self, pieces: &[Piece], node: Node, key: u64, features: Features) {
        let id = self.nodes.len() as u32;
        self.seen.insert(key, id);
        self.fresh.push(key);
        self.nodes.push(node);
        self.pieces.extend(pieces);
        self.queue(id, 0, features, Work::Advise);

        if self.dead_ends.are_home(pieces) {
            self.floor.place(pieces);
            self.flood.fill(&self.floor, node.walker);
            let can_leave = self.warehouse.exits.iter().any(|&it| self.flood.contains(it));
            self.won = self.won.or(can_leave.then_some(id));
        }
    }

    /// Returns whether the position is new and no dead end.
    fn make(&mut self, parent: u32, change: Change, features: Features, weight: u16) -> bool {
        let Change { place, piece, walker, key } = change;
        if self.seen.contains_key(&key) {
            return false;
        }
        let mut pieces = smallvec::SmallVec::<[Piece; 32]>::from_slice(self.pieces(parent));
        pieces[usize::from(place)] = piece;
        if self.dead_ends.is_dead(&pieces, walker) {
            self.seen.insert(key, NONE);
            return false;
        }
        let (own, before) = (cell(features), self.nodes[parent as usize].cell);
        let cell = if self.style == Style::Dogged { own.min(before) } else { own };
        self.add(&pieces, Node { parent, walker, weight, cell }, key, features);
        true
    }

    fn advise(&mut self, node: u32, now: Features) {
        let room = self.list(node);
        let (candidates, weight) =
            (std::mem::take(&mut self.candidates), self.nodes[node as usize].weight);
        let keeps = |it: &Candidate| it.features.packed == now.packed;
        let is_tidy = |it: &Candidate| keeps(it) && it.features.regions <= now.regions;
        let advisors: [&dyn Fn(&Candidate) -> bool; 5] = [
            &|it| it.features.packed < now.packed,
            &|it| keeps(it) && it.features.regions < now.regions,
            &|it| is_tidy(it) && it.features.hindrances < now.hindrances,
            &|it| keeps(it) && it.region.prizes > 0,
            &|it| is_tidy(it) && usize::from(it.region.size) > room,
        ];
        let (mut chosen, is_roomy) = (Vec::new(), self.style == Style::Roomy);
        for advisor in advisors {
            let mut liked: Vec<_> = candidates.iter().filter(|it| advisor(it)).collect();
            self.work += candidates.len() / 2 + 4 * liked.len();
            liked.order_by(|it| {
                (it.features, Reverse(is_roomy.then_some(it.region.size)), it.shoves)
            });
            let best = liked.into_iter().take(TRIES).find(|it| {
                chosen.contains(&it.change.key) || self.make(node, it.change, it.features, weight)
            });
            chosen.extend(best.map(|it| it.change.key));
        }
        let others = candidates.iter().filter(|it| !chosen.contains(&it.change.key));
        if let Some(best) = others.map(|it| it.features).min() {
            self.queue(node, 1, best, Work::Widen);
        }
        self.candidates = candidates;
    }

    fn widen(&mut self, node: u32) {
        self.list(node);
        for at in 0..self.candidates.len() {
            let Candidate { change, features, .. } = self.candidates[at];
            if !self.seen.contains_key(&change.key) {
                self.queue(node, 1, features, Work::Make(change));
            }
        }
        self.work += STEPS_PER_CANDIDATE * self.candidates.len();
    }

    /// Finds the candidates of a node, and returns the size of its walker's region.
    fn list(&mut self, node: u32) -> usize {
        let (pieces, walker) = (self.pieces(node).to_vec(), self.nodes[node as usize].walker);
        let (mut partial, all) = (PartialFeatures::new(self.guide, &pieces), key(&pieces));
        let movable = self.movable(&pieces, walker);
        self.candidates.clear();
        for &place in &movable {
            let piece = pieces[place];
            partial.lift(piece);
            self.floor.set(piece.square, false);
            self.floor.survey();
            self.journeys.find(&self.floor, [(piece, walker)], |spot| self.dead_ends.is_live[spot]);
            let others = all.wrapping_sub(piece.key());
            self.candidates.extend(self.journeys.found[1..].iter().map(|it| Candidate {
                change: Change {
                    place: place as u8,
                    piece: it.piece,
                    walker: it.walker,
                    key: others.wrapping_add(it.piece.key()).wrapping_add(it.region.key),
                },
                region: it.region,
                features: partial.features(it.piece, self.floor.regions_beside(it.piece.square)),
                shoves: it.shoves,
            }));
            self.floor.set(piece.square, true);
            partial.put(piece);
        }
        self.work += STEPS_PER_SQUARE * self.warehouse.squares() * (2 + 2 * movable.len())
            + STEPS_PER_CANDIDATE * self.candidates.len();
        self.flood.squares.len()
    }

    /// Sets a position up, and returns the places of the pieces that the walker can get at. The
    /// squares from which it could make other shoves become the prizes.
    fn movable(&mut self, pieces: &[Piece], walker: Square) -> Vec<usize> {
        let (warehouse, mut movable) = (self.warehouse, Vec::new());
        self.floor.place(pieces);
        self.flood.fill(&self.floor, walker);
        self.floor.is_prized.fill(false);
        for (place, &piece) in pieces.iter().enumerate() {
            for shove in warehouse.shoves(piece) {
                if self.floor.has_room(shove)
                    && self.dead_ends.is_live[warehouse.spot(piece.at(shove.to))]
                {
                    let is_reached = self.flood.contains(shove.stance);
                    movable.extend(is_reached.then_some(place));
                    self.floor.is_prized[usize::from(shove.stance)] |= !is_reached;
                }
            }
        }
        movable.dedup();
        movable
    }
}
