//! Gives pieces a place each, among those that they can get to.

/// A set of places, by their numbers.
pub type Places = u128;
pub const MAX_PLACES: usize = Places::BITS as usize;

/// A bipartite matching that grows by augmenting paths.
#[derive(Clone, Default)]
pub struct Matching {
    /// For each piece, where it can go and where it does.
    pieces: Vec<(Places, u32)>,
    taken: Places,
}

impl Matching {
    /// Adds a piece, if all can then still have a place.
    pub fn add(&mut self, places: Places) -> bool {
        let place = self.make_room(places, &mut 0);
        self.pieces.extend(place.map(|place| (places, place)));
        place.is_some()
    }

    /// The place of each piece, in the order in which they were added.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().map(|it| it.1 as usize)
    }

    fn make_room(&mut self, places: Places, tried: &mut Places) -> Option<u32> {
        if let free @ 1.. = places & !self.taken {
            self.taken |= 1 << free.trailing_zeros();
            return Some(free.trailing_zeros());
        }
        for owner in 0..self.pieces.len() {
            let (others, place) = self.pieces[owner];
            if (places & !*tried) >> place & 1 == 1 {
                *tried |= 1 << place;
                if let Some(other) = self.make_room(others, tried) {
                    self.pieces[owner].1 = other;
                    return Some(place);
                }
            }
        }
        None
    }
}
