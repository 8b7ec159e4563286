//! Everywhere that one piece can be taken while the others stand still.

use super::floor::{Floor, Region};
use super::warehouse::{Piece, Square, Warehouse};

const NONE: u32 = u32::MAX;
/// The distance of what cannot be reached.
pub const FAR: u16 = u16::MAX;

/// How a journey ends.
#[derive(Clone, Copy, Debug)]
pub struct Journey {
    pub piece: Piece,
    pub walker: Square,
    pub region: Region,
    pub shoves: u16,
    /// An earlier one to the same spot.
    rival: u32,
}

#[derive(Default)]
pub struct Journeys {
    /// Those with the fewest shoves first, and so the starts before all.
    pub found: Vec<Journey>,
    /// By spot.
    latest: Vec<u32>,
}

/// Whether a lone piece can be taken to each spot from one of these.
pub fn live_spots(warehouse: &Warehouse, sources: &[Piece]) -> Vec<bool> {
    let mut floor = Floor::new(warehouse);
    floor.survey();
    Journeys::default().distances(&floor, sources).iter().map(|&it| it != FAR).collect()
}

impl Journeys {
    /// Finds them on a floor that was surveyed without the piece, from some places of the piece and
    /// the walker, and through the spots that are allowed.
    pub fn find(
        &mut self,
        floor: &Floor,
        starts: impl IntoIterator<Item = (Piece, Square)>,
        is_allowed: impl Fn(usize) -> bool,
    ) {
        let warehouse = floor.warehouse;
        self.latest.resize(warehouse.spots(), NONE);
        self.found.drain(..).for_each(|it| self.latest[warehouse.spot(it.piece)] = NONE);
        starts.into_iter().for_each(|(piece, walker)| self.add(floor, piece, walker, 0));
        let mut done = 0;
        while let Some(&Journey { piece, region, shoves, .. }) = self.found.get(done) {
            for shove in warehouse.shoves(piece) {
                if is_allowed(warehouse.spot(piece.at(shove.to)))
                    && floor.has_room(shove)
                    && floor.region_beside(piece.square, shove.stance).key == region.key
                {
                    self.add(floor, piece.at(shove.to), shove.landing, shoves + 1);
                }
            }
            done += 1;
        }
    }

    #[inline]
    fn add(&mut self, floor: &Floor, piece: Piece, walker: Square, shoves: u16) {
        let region = floor.region_beside(piece.square, walker);
        let latest = &mut self.latest[floor.warehouse.spot(piece)];
        let listed = |place: u32| self.found.get(place as usize);
        let mut rivals = std::iter::successors(listed(*latest), |it| listed(it.rival));
        if rivals.all(|it| it.region.key != region.key) {
            let rival = std::mem::replace(latest, self.found.len() as u32);
            self.found.push(Journey { piece, walker, region, shoves, rival });
        }
    }

    /// For each spot, the fewest shoves to it from one of these, wherever the walker starts.
    pub fn distances(&mut self, floor: &Floor, sources: &[Piece]) -> Vec<u16> {
        let warehouse = floor.warehouse;
        let sources = sources.iter().filter(|it| floor.is_free(it.square));
        let shoves = sources.clone().flat_map(|&it| warehouse.shoves(it));
        let starts = shoves.filter(|it| floor.is_free(it.stance)).map(|it| (it.piece, it.stance));
        self.find(floor, starts, |_| true);
        let mut distances = vec![FAR; warehouse.spots()];
        self.found.iter().rev().for_each(|it| distances[warehouse.spot(it.piece)] = it.shoves);
        sources.for_each(|&it| distances[warehouse.spot(it)] = 0);
        distances
    }
}
