//! The machine's position: a set of cells for each tile and mark, and a journal that takes changes back.

use std::ops::RangeInclusive;

use crate::engine::{Frame, Puzzle};
use crate::grid::{KindSet, Tile};
use crate::model::{Side, Turn};
use crate::program::Bits;

use super::{Key, salt};

pub type Cells<const N: usize> = [u64; N];

/// The number of a set of cells that the position keeps. That of a tile also stands for the tile.
pub type Plane = u8;

/// It is always empty.
pub const NOWHERE: Plane = 0;
/// The group of the tiles that have none. Nothing reads it.
const SPARE: Plane = 1;
const PLANES: usize = 1 << Plane::BITS;

/// Consecutive planes, one for each of some values.
#[derive(Clone)]
pub struct Family {
    /// The cells that have any of them.
    pub group: Plane,
    first: Plane,
    pub values: RangeInclusive<i64>,
}

/// What each plane holds.
pub struct Layout {
    pub kinds: Vec<Family>,
    /// Only those that moves change have planes.
    pub marks: Vec<Option<Family>>,
    /// The planes that hold several tiles: those of a player, or of a family.
    groups: Vec<(Plane, KindSet)>,
    /// By plane. The entries of the planes that are no tile's mean nothing.
    pub tiles: Vec<Tile>,
}

impl Family {
    pub fn plane(&self, value: i64) -> Option<Plane> {
        self.values.contains(&value).then(|| self.first + (value - self.values.start()) as Plane)
    }

    pub fn members(&self) -> impl Iterator<Item = (i64, Plane)> + use<> {
        self.values.clone().zip(self.first..=Plane::MAX)
    }
}

impl Layout {
    pub fn new(puzzle: &Puzzle) -> Option<Self> {
        let (model, mut frame) = (&puzzle.model, Frame::default());
        let tiles = vec![Tile::default(); 2];
        let mut layout = Self { kinds: Vec::new(), marks: Vec::new(), groups: Vec::new(), tiles };
        for player in model.players.iter().flat_map(|it| &it.both) {
            layout.group(player.kinds)?;
        }
        for kind in model.all_kinds().iter() {
            let values = puzzle.scope(&mut frame).values(kind).ok()?;
            let group = match model.kind(kind).side {
                Some(side) => layout.groups[side as usize].0,
                None if values.start() == values.end() => SPARE,
                None => layout.group(KindSet::of(kind))?,
            };
            let first = layout.add(values.clone().map(|value| Tile::new(kind, value)))?;
            layout.kinds.push(Family { group, first, values });
        }
        for mark in &model.marks {
            let values = mark
                .range
                .as_ref()
                .map_or(Ok(0..=0), |it| puzzle.scope(&mut frame).range(it))
                .ok()?;
            let family = match mark.changes {
                true => Some(layout.mark(values)?),
                false => None,
            };
            layout.marks.push(family);
        }
        Some(layout)
    }

    fn add(&mut self, tiles: impl Iterator<Item = Tile>) -> Option<Plane> {
        let first = self.tiles.len();
        self.tiles.extend(tiles.take(PLANES));
        (self.tiles.len() < PLANES).then_some(first as Plane)
    }

    fn group(&mut self, kinds: KindSet) -> Option<Plane> {
        let plane = self.add([Tile::default()].into_iter())?;
        self.groups.push((plane, kinds));
        Some(plane)
    }

    /// A mark with one value needs no plane besides that of its group.
    fn mark(&mut self, values: RangeInclusive<i64>) -> Option<Family> {
        let first = self.add(values.clone().map(|_| Tile::default()))?;
        let group =
            if values.start() == values.end() { first } else { self.group(KindSet::default())? };
        Some(Family { group, first, values })
    }

    pub fn plane(&self, tile: Tile) -> Option<Plane> {
        self.kinds[tile.kind().index()].plane(tile.value())
    }

    /// Few planes whose union is the cells that hold some kinds.
    pub fn cover(&self, mut kinds: KindSet) -> Vec<Plane> {
        let mut planes = Vec::new();
        for &(plane, group) in self.groups.iter().filter(|it| !it.1.is_empty()) {
            if group.without(kinds).is_empty() {
                planes.push(plane);
                kinds = kinds.without(group);
            }
        }
        planes.extend(
            kinds.iter().flat_map(|kind| self.kinds[kind.index()].members()).map(|it| it.1),
        );
        planes
    }
}

pub struct Position<const N: usize> {
    pub planes: [Cells<N>; PLANES],
    /// By cell.
    pub tiles: [[Plane; 64]; N],
    pub vars: Vec<i64>,
    pub turn: Turn,
    /// By plane: the group of a tile.
    groups: [Plane; PLANES],
    /// By plane and cell, a random number. `hash` is the exclusive or of those that the position has.
    salts: Vec<[[Key; 64]; N]>,
    hash: Key,
    journal: Vec<Write>,
    assignments: Vec<(usize, i64)>,
}

/// A cell has gone from one plane to another. For a mark, the old one is `NOWHERE` and the new one is toggled.
#[derive(Clone, Copy)]
struct Write {
    cell: u16,
    old: Plane,
    new: Plane,
}

/// A position that can be gone back to.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    hash: Key,
    writes: u32,
    assignments: u32,
    turn: Turn,
}

impl<const N: usize> Position<N> {
    pub fn new(puzzle: &Puzzle, layout: &Layout) -> Option<Self> {
        let salts = |plane| {
            std::array::from_fn(|word| {
                std::array::from_fn(|bit| salt((plane << 16 | word << 6 | bit) as u64))
            })
        };
        let mut position = Self {
            planes: [Bits::none(); PLANES],
            tiles: [[SPARE; 64]; N],
            vars: puzzle.start.vars[..puzzle.model.own_vars().len()].into(),
            turn: puzzle.turn(&puzzle.start).unwrap_or(Turn::of(Side::First)),
            groups: [SPARE; PLANES],
            salts: (0..layout.tiles.len()).map(salts).collect(),
            hash: 0,
            journal: Vec::new(),
            assignments: Vec::new(),
        };
        for family in &layout.kinds {
            family
                .members()
                .for_each(|(_, plane)| position.groups[usize::from(plane)] = family.group);
        }
        for (cell, &tile) in puzzle.start.board.tiles().iter().enumerate() {
            position.put(cell, layout.plane(tile)?);
        }
        for (marks, family) in puzzle.start.marks.iter().zip(&layout.marks) {
            let Some(family) = family else { continue };
            for (cell, value) in marks.iter() {
                position.set_mark(Bits::of(cell), family, Some(family.plane(value)?));
            }
        }
        Some(position)
    }

    #[inline(always)]
    pub fn tile(&self, cell: usize) -> Plane {
        self.tiles.as_flattened()[cell]
    }

    #[inline(always)]
    pub fn put(&mut self, cell: usize, new: Plane) {
        let old = self.tile(cell);
        self.exchange(cell, old, new);
        self.hash ^= self.salt(old, cell) ^ self.salt(new, cell);
        self.journal.push(Write { cell: cell as u16, old, new });
    }

    #[inline(always)]
    fn salt(&self, plane: Plane, cell: usize) -> Key {
        self.salts[usize::from(plane)].as_flattened()[cell]
    }

    #[inline(always)]
    fn exchange(&mut self, cell: usize, old: Plane, new: Plane) {
        self.tiles.as_flattened_mut()[cell] = new;
        for plane in [old, new, self.groups[usize::from(old)], self.groups[usize::from(new)]] {
            self.flip(plane, cell);
        }
    }

    #[inline(always)]
    fn flip(&mut self, plane: Plane, cell: usize) {
        self.planes[usize::from(plane)][cell / 64 % N] ^= 1 << (cell % 64);
    }

    /// Gives some cells the member of a family of marks that has this plane, or else none.
    #[inline(never)]
    pub fn set_mark(&mut self, cells: Cells<N>, family: &Family, member: Option<Plane>) {
        for plane in family.members().map(|it| it.1).chain([family.group]) {
            let (old, is_wanted) = (
                self.planes[usize::from(plane)],
                member.is_some_and(|it| it == plane || plane == family.group),
            );
            for cell in each(if is_wanted { cells.and_not(&old) } else { cells.and(&old) }) {
                self.flip(plane, cell);
                self.hash ^= self.salt(plane, cell);
                self.journal.push(Write { cell: cell as u16, old: NOWHERE, new: plane });
            }
        }
    }

    pub fn assign(&mut self, var: usize, value: i64) {
        self.assignments.push((var, std::mem::replace(&mut self.vars[var], value)));
    }

    #[inline]
    pub fn key(&self) -> Key {
        let turn =
            (self.turn.code() as Key).wrapping_mul(0xd6e8_feb8_6659_fd93_a076_1d64_78bd_642f);
        let vars = self
            .vars
            .iter()
            .zip(1..)
            .map(|(&value, var)| salt(value as u64).wrapping_mul(salt(!var) | 1));
        vars.fold(self.hash ^ turn, |key, var| key ^ var)
    }

    #[inline(always)]
    pub fn checkpoint(&self) -> Checkpoint {
        let (writes, assignments) = (self.journal.len() as u32, self.assignments.len() as u32);
        Checkpoint { hash: self.hash, writes, assignments, turn: self.turn }
    }

    #[inline(always)]
    pub fn rewind(&mut self, to: Checkpoint) {
        while self.journal.len() > to.writes as usize
            && let Some(Write { cell, old, new }) = self.journal.pop()
        {
            match old {
                NOWHERE => self.flip(new, cell.into()),
                _ => self.exchange(cell.into(), new, old),
            }
        }
        while self.assignments.len() > to.assignments as usize
            && let Some((var, old)) = self.assignments.pop()
        {
            self.vars[var] = old;
        }
        (self.hash, self.turn) = (to.hash, to.turn);
    }
}

/// The numbers of some cells, rising.
#[inline(always)]
pub fn each<const N: usize>(mut cells: Cells<N>) -> impl Iterator<Item = usize> {
    let mut word = 0;
    std::iter::from_fn(move || {
        while *cells.get(word)? == 0 {
            word += 1;
        }
        let bit = cells[word].trailing_zeros() as usize;
        cells[word] &= cells[word] - 1;
        Some(64 * word + bit)
    })
}
