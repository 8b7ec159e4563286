//! Numbers the positions, so that a search can keep them in arrays.
//!
//! A *class* is all of a position but the cell of its first piece and the `var`s with few values. It is the scenery,
//! the other pieces as offsets from the first, and the other `var`s. Classes are numbered as they are met. A position's
//! *rank* is its class in the high bits, and its place within the class in the low ones.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::grid::Tile;

pub type Rank = u32;

/// A class may have so many places for each cell of the board, and so many more.
const PLACES_PER_CELL: usize = 4;
const SPARE_PLACES: usize = 1024;

/// A `var` that is part of the place: its register, its lowest value, and what one unit adds to the place.
struct Digit {
    register: usize,
    lowest: i64,
    stride: u32,
}

pub struct Ranks {
    /// Rising by stride.
    digits: Vec<Digit>,
    /// The registers of the other `var`s.
    wide: Vec<usize>,
    /// In each class.
    pub places: usize,
    pub place_bits: u32,
    /// Each is its scenery, its wide `var`s, and then each piece's offset with its tile.
    classes: IndexSet<Box<[i64]>, FxBuildHasher>,
    /// That of the loaded position, and its scenery and piece if they are all that it has.
    loaded_class: Rank,
    plain_class: Option<(usize, Option<Tile>)>,
    key: Vec<i64>,
}

impl Ranks {
    /// For a first piece that can be in so many `cells`, and these registers with their ranges.
    pub fn new(
        cells: usize,
        area: usize,
        vars: impl Iterator<Item = (usize, RangeInclusive<i64>)>,
    ) -> Self {
        let (mut digits, mut wide, mut places) = (Vec::new(), Vec::new(), cells);
        for (register, range) in vars {
            let values = usize::try_from(range.end().abs_diff(*range.start()))
                .map_or(usize::MAX, |it| it.saturating_add(1));
            if places.saturating_mul(values) <= PLACES_PER_CELL * area + SPARE_PLACES {
                digits.push(Digit { register, lowest: *range.start(), stride: places as u32 });
                places *= values;
            } else {
                wide.push(register);
            }
        }
        let place_bits = places.next_power_of_two().ilog2();
        Self {
            digits,
            wide,
            places,
            place_bits,
            classes: IndexSet::default(),
            loaded_class: 0,
            plain_class: None,
            key: Vec::new(),
        }
    }

    pub fn classes(&self) -> usize {
        self.classes.len()
    }

    /// Whether a register is part of the class.
    pub fn is_wide(&self, register: usize) -> bool {
        self.wide.contains(&register)
    }

    /// The rest of a class, and the value that such a register has in it.
    pub fn without(&self, class: usize, register: usize) -> (Box<[i64]>, i64) {
        let mut rest = self.classes[class].clone();
        let place = self.wide.iter().position(|&it| it == register);
        let value = place.map_or(0, |place| std::mem::take(&mut rest[1 + place]));
        (rest, value)
    }

    /// The class and the place.
    #[inline]
    pub fn split(&self, rank: Rank) -> (usize, usize) {
        ((rank >> self.place_bits) as usize, (rank & ((1 << self.place_bits) - 1)) as usize)
    }

    #[inline]
    pub fn join(&self, class: usize, place: usize) -> Rank {
        (class << self.place_bits | place) as Rank
    }

    /// The rank of a position whose `pieces` are rising, unless there are too many classes.
    #[inline(always)]
    pub fn rank(
        &mut self,
        scenery: usize,
        pieces: &[u32],
        board: &[Tile],
        registers: &[i64],
    ) -> Option<Rank> {
        let mut place = pieces.first().copied().unwrap_or(0);
        for digit in &self.digits {
            place += (registers[digit.register] - digit.lowest) as u32 * digit.stride;
        }
        // Most moves of a lone piece stay in their class, which is quickly told.
        let tile = pieces.first().map(|&cell| board[cell as usize]);
        if pieces.len() <= 1 && self.plain_class == Some((scenery, tile)) {
            return Some(self.loaded_class << self.place_bits | place);
        }
        Some((self.class(scenery, pieces, board, registers)? as Rank) << self.place_bits | place)
    }

    #[inline(never)]
    fn class(
        &mut self,
        scenery: usize,
        pieces: &[u32],
        board: &[Tile],
        registers: &[i64],
    ) -> Option<usize> {
        self.key.clear();
        self.key.push(scenery as i64);
        self.wide.iter().for_each(|&register| self.key.push(registers[register]));
        for &cell in pieces {
            self.key.push(
                i64::from(cell - pieces[0]) << u32::BITS
                    | i64::from(board[cell as usize].to_bits()),
            );
        }

        let known = self.classes.get_index_of(&self.key[..]);
        let has_room = self.classes.len() + 1 < (Rank::MAX >> self.place_bits) as usize;
        known.or_else(|| has_room.then(|| self.classes.insert_full(self.key[..].into()).0))
    }

    /// Sets the registers of a position, and returns its scenery and its pieces.
    #[inline]
    pub fn unrank(
        &mut self,
        rank: Rank,
        registers: &mut [i64],
    ) -> (usize, impl Iterator<Item = (u32, Tile)> + use<'_>) {
        let (class, place) = self.split(rank);
        let mut place = place as u32;
        for digit in self.digits.iter().rev() {
            registers[digit.register] = digit.lowest + i64::from(place / digit.stride);
            place %= digit.stride;
        }
        let key = &self.classes[class];
        let (wide, pieces) = key[1..].split_at(self.wide.len());
        self.wide.iter().zip(wide).for_each(|(&register, &value)| registers[register] = value);
        let tile = pieces.first().map(|&piece| Tile::from_bits(piece as u32));
        self.loaded_class = class as Rank;
        self.plain_class =
            (wide.is_empty() && pieces.len() <= 1).then_some((key[0] as usize, tile));
        (
            key[0] as usize,
            pieces.iter().map(move |&piece| {
                (place + (piece >> u32::BITS) as u32, Tile::from_bits(piece as u32))
            }),
        )
    }
}
