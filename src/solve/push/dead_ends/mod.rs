//! Positions that are not worth going on from. Each test takes some pieces off the board, which
//! only makes things easier, and finds that even the rest cannot get home.

mod corrals;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::floor::{Flood, Floor, STEPS_PER_SQUARE};
use super::journeys::{FAR, Journeys, live_spots};
use super::matching::{Matching, Places};

use super::warehouse::{Piece, Shove, Square, Warehouse, key};

type Pieces = SmallVec<[Piece; 12]>;

pub struct DeadEnds<'w> {
    floor: Floor<'w>,
    /// For walking back from the homes.
    backward: Floor<'w>,
    flood: Flood,
    inside: Flood,
    is_home: Vec<bool>,
    /// Whether a lone piece can get home from each spot.
    pub is_live: Vec<bool>,
    /// The homes that it can get to from each spot, by the key of the frozen pieces.
    reaches: FxHashMap<u64, Vec<Places>>,
    /// Whether the pieces round a corral are stuck, by their key and the walker's.
    corrals: FxHashMap<u64, bool>,
    /// The steps that are yet to be charged.
    pub work: usize,
}

/// For each spot, the homes that a lone piece can get to from it, on the floor of the reversed
/// warehouse. Homes on one square count as one.
pub fn reach(backward: &Floor, homes: &[Piece]) -> Vec<Places> {
    let (mut journeys, mut reach) = (Journeys::default(), vec![0; backward.warehouse.spots()]);
    for (place, (_, homes)) in homes.iter().chunk_by(|it| it.square).into_iter().enumerate() {
        let distances = journeys.distances(backward, &homes.copied().collect_vec());
        distances.iter().positions(|&it| it != FAR).for_each(|spot| reach[spot] |= 1 << place);
    }
    reach
}

impl<'w> DeadEnds<'w> {
    pub fn new(warehouse: &'w Warehouse, reversed: &'w Warehouse) -> Self {
        let mut is_home = vec![false; warehouse.spots()];
        warehouse.homes.iter().for_each(|&home| is_home[warehouse.spot(home)] = true);
        Self {
            floor: Floor::new(warehouse),
            backward: Floor::new(reversed),
            flood: Flood::new(warehouse),
            inside: Flood::new(warehouse),
            is_home,
            is_live: live_spots(reversed, &warehouse.homes),
            reaches: FxHashMap::default(),
            corrals: FxHashMap::default(),
            work: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.reaches.len() * self.is_live.len() * size_of::<Places>() + 32 * self.corrals.len()
    }

    pub fn are_home(&self, pieces: &[Piece]) -> bool {
        pieces.iter().all(|&it| self.is_home[self.floor.warehouse.spot(it)])
    }

    pub fn is_dead(&mut self, pieces: &[Piece], walker: Square) -> bool {
        let frozen = self.frozen(pieces, walker);
        !self.are_home(&frozen)
            || !self.have_homes(pieces, &frozen)
            || self.has_closed_corral(pieces, walker, &frozen)
    }

    #[inline]
    fn is_open(&self, shove: &Shove) -> bool {
        self.flood.contains(shove.stance)
            && self.floor.has_room(shove)
            && self.is_live[self.floor.warehouse.spot(shove.piece.at(shove.to))]
    }

    /// The pieces that are left if each that can be moved vanishes.
    fn frozen(&mut self, pieces: &[Piece], walker: Square) -> Pieces {
        let warehouse = self.floor.warehouse;
        self.work += STEPS_PER_SQUARE * warehouse.squares();
        self.floor.place(pieces);
        self.flood.fill(&self.floor, walker);
        let (mut frozen, mut before) = (Pieces::from_slice(pieces), 0);
        while std::mem::replace(&mut before, frozen.len()) != frozen.len() {
            frozen.retain(|piece| {
                let Some(shove) = warehouse.shoves(*piece).iter().find(|it| self.is_open(it))
                else {
                    return true;
                };
                self.floor.set(piece.square, false);
                self.flood.spread(&self.floor, piece.square);
                self.flood.spread(&self.floor, shove.landing);
                false
            });
        }
        frozen
    }

    /// Whether the other pieces can have a home each, with the frozen ones as walls.
    fn have_homes(&mut self, pieces: &[Piece], frozen: &[Piece]) -> bool {
        let warehouse = self.floor.warehouse;
        let reach = self.reaches.entry(key(frozen)).or_insert_with(|| {
            self.work += 4 * STEPS_PER_SQUARE * warehouse.spots() * warehouse.homes.len();
            self.backward.place(frozen);
            self.backward.survey();
            reach(&self.backward, &warehouse.homes)
        });
        let (mut matching, mut others) =
            (Matching::default(), pieces.iter().filter(|it| !frozen.contains(it)));
        others.all(|&piece| matching.add(reach[warehouse.spot(piece)]))
    }
}
