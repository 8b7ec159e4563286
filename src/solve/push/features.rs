//! What a position is judged by, worked out for every journey of a piece at little cost each.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::meter::{Exhausted, Meter, Reservation};

use super::floor::{Floor, STEPS_PER_SQUARE};
use super::journeys::{FAR, Journeys};
use super::warehouse::{Piece, Warehouse};

/// A piece that makes another go further round than this is in its way.
const MAX_DETOUR: u16 = 4;

/// A set of stages, by their numbers.
type Stages = u128;

/// Less is better, and the first counts most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Features {
    /// How many have been put in place, in the order of the stages.
    pub packed: Reverse<u16>,
    pub regions: u16,
    /// The pairs in which one piece stands in the way of the other.
    pub hindrances: u16,
}

struct Stage {
    pieces: usize,
    /// What it takes to get here.
    packed: u16,
}

/// The tables that are made once.
pub struct Guide<'w> {
    warehouse: &'w Warehouse,
    stages: Vec<Stage>,
    /// For each spot, the stages that have a piece on it.
    members: Vec<Stages>,
    /// For each spot, those with which a piece on it makes a hindrance.
    hindrances: Vec<Vec<u32>>,
    memory: Reservation,
}

/// A position with one piece lifted.
pub struct PartialFeatures<'g> {
    guide: &'g Guide<'g>,

    /// For each stage, how many of its pieces are there, and how many of those that the next adds.
    present: Vec<(u8, u8)>,
    complete: Stages,
    /// Those that lack one piece.
    nearly: Stages,
    /// By spot: the hindrances that a piece there would be part of.
    hindrances: Vec<u16>,
    total: u16,
}

impl<'w> Guide<'w> {
    /// `order` has the pieces that are in place at each stage.
    pub fn new(
        warehouse: &'w Warehouse,
        reversed: &Warehouse,
        order: &[Vec<Piece>],
        meter: &Meter,
    ) -> Result<Self, Exhausted> {
        let order = &order[order.len().saturating_sub(Stages::BITS as usize - 1)..];
        let mut guide = Self {
            warehouse,
            stages: Vec::new(),
            members: vec![0; warehouse.spots()],
            hindrances: vec![Vec::new(); warehouse.spots()],
            memory: Reservation::new(meter),
        };
        let mut packed = 0;
        for (at, pieces) in order.iter().enumerate() {
            pieces.iter().for_each(|&it| guide.members[warehouse.spot(it)] |= 1 << at);
            guide.stages.push(Stage { pieces: pieces.len(), packed });
            let next = order.get(at + 1).unwrap_or(pieces);
            packed += next.iter().filter(|it| !pieces.contains(it)).count() as u16;
        }
        guide.find_hindrances(reversed, meter)?;
        Ok(guide)
    }

    fn find_hindrances(&mut self, reversed: &Warehouse, meter: &Meter) -> Result<(), Exhausted> {
        let (warehouse, ending) = (self.warehouse, &reversed.pieces);
        let (mut floor, mut journeys) = (Floor::new(reversed), Journeys::default());
        let mut distances = |walls: &[Piece]| {
            meter.spend(6 * STEPS_PER_SQUARE * warehouse.spots())?;
            floor.place(walls);
            floor.survey();
            Ok(journeys.distances(&floor, ending))
        };
        let free = distances(&[])?;
        let live = warehouse.all_pieces().filter(|&it| free[warehouse.spot(it)] != FAR);
        for piece in live.clone().filter(|it| !ending.contains(it)) {
            let (spot, hindered) = (warehouse.spot(piece), distances(&[piece])?);
            let others =
                live.clone().filter(|it| it.square != piece.square).map(|it| warehouse.spot(it));
            for other in others.filter(|&it| hindered[it] > free[it] + MAX_DETOUR) {
                self.memory.add(2 * size_of::<u32>())?;
                self.hindrances[spot].push(other as u32);
                self.hindrances[other].push(spot as u32);
            }
        }
        Ok(())
    }
}

impl<'g> PartialFeatures<'g> {
    pub fn new(guide: &'g Guide<'g>, pieces: &[Piece]) -> Self {
        let mut partial = Self {
            guide,

            present: vec![(0, 0); guide.stages.len()],
            complete: 0,
            nearly: 0,
            hindrances: vec![0; guide.members.len()],
            total: 0,
        };
        pieces.iter().for_each(|&piece| partial.put(piece));
        partial
    }

    pub fn put(&mut self, piece: Piece) {
        self.count(self.guide.warehouse.spot(piece), 1);
    }

    pub fn lift(&mut self, piece: Piece) {
        self.count(self.guide.warehouse.spot(piece), -1);
        let lacking = |count| {
            let stages = self.guide.stages.iter().zip(&self.present);
            stages
                .positions(|(stage, present)| usize::from(present.0) + count == stage.pieces)
                .fold(0, |all: Stages, at| all | 1 << at)
        };
        (self.complete, self.nearly) = (lacking(0), lacking(1));
    }

    fn count(&mut self, spot: usize, change: i8) {
        let members = self.guide.members[spot];
        for (at, (own, next)) in self.present.iter_mut().enumerate().filter(|_| members != 0) {
            match members >> at & 3 {
                0 => {}
                2 => *next = next.wrapping_add_signed(change),
                _ => *own = own.wrapping_add_signed(change),
            }
        }
        self.total =
            self.total.wrapping_add_signed(i16::from(change) * self.hindrances[spot] as i16);
        for &other in &self.guide.hindrances[spot] {
            let count = &mut self.hindrances[other as usize];
            *count = count.wrapping_add_signed(change.into());
        }
    }

    /// With the lifted piece put down there.
    #[inline]
    pub fn features(&self, piece: Piece, regions: u16) -> Features {
        let spot = self.guide.warehouse.spot(piece);
        let members = self.guide.members[spot];
        let at = (self.complete | self.nearly & members | 1).ilog2() as usize;
        let stage = &self.guide.stages[at];

        Features {
            packed: Reverse(
                stage.packed + u16::from(self.present[at].1) + u16::from(members >> at & 3 == 2),
            ),
            regions,
            hindrances: self.total.wrapping_add(self.hindrances[spot]),
        }
    }
}
