//! The free squares of a position, and the regions that they fall into.
//!
//! One depth-first search finds the articulation points (Hopcroft and Tarjan, 1973). They tell at
//! once what the regions would be with one more piece on any square.

use std::ops::{AddAssign, SubAssign};

use crate::grid::mix;

use super::warehouse::{Piece, Shove, Square, Warehouse};

const NONE: Square = Square::MAX;
/// The work of visiting a square.
pub const STEPS_PER_SQUARE: usize = 2;

/// Squares that the walker can go between, as sums over them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub key: u64,
    pub size: u16,
    /// How many are `Floor::is_prized`.
    pub prizes: u16,
}

impl AddAssign for Region {
    fn add_assign(&mut self, other: Self) {
        self.key = self.key.wrapping_add(other.key);
        self.size += other.size;
        self.prizes += other.prizes;
    }
}

impl SubAssign for Region {
    fn sub_assign(&mut self, other: Self) {
        self.key = self.key.wrapping_sub(other.key);
        self.size -= other.size;
        self.prizes -= other.prizes;
    }
}

/// A square in the tree of the search.
#[derive(Clone, Copy)]
struct Vertex {
    order: u16,
    root: Square,
    /// A list of the children whose subtrees only this square joins to the rest.
    first_cut: Square,
    next_cut: Square,
    subtree: Region,
}

const UNSEEN: Vertex = Vertex {
    order: NONE,
    root: NONE,
    first_cut: NONE,
    next_cut: NONE,
    subtree: Region { key: 0, size: 0, prizes: 0 },
};

pub struct Floor<'w> {
    pub warehouse: &'w Warehouse,
    is_taken: Vec<bool>,
    pub is_prized: Vec<bool>,
    keys: Vec<u64>,
    vertices: Vec<Vertex>,
    visited: u16,
    pub regions: u16,
}

impl<'w> Floor<'w> {
    pub fn new(warehouse: &'w Warehouse) -> Self {
        let squares = warehouse.squares();
        Self {
            warehouse,
            is_taken: vec![false; squares],
            is_prized: vec![false; squares],
            keys: (1..=squares as u64).map(mix).collect(),
            vertices: vec![UNSEEN; squares],
            visited: 0,
            regions: 0,
        }
    }

    /// Puts these pieces on the empty floor.
    pub fn place(&mut self, pieces: &[Piece]) {
        self.is_taken.fill(false);
        pieces.iter().for_each(|piece| self.set(piece.square, true));
    }

    #[inline]
    pub fn set(&mut self, square: Square, is_taken: bool) {
        self.is_taken[usize::from(square)] = is_taken;
    }

    #[inline]
    pub fn is_free(&self, square: Square) -> bool {
        !self.is_taken[usize::from(square)]
    }

    /// Whether no other piece is in its way.
    #[inline]
    pub fn has_room(&self, shove: &Shove) -> bool {
        shove.clear.iter().all(|&it| self.is_free(it) || it == shove.piece.square)
    }

    /// Finds the regions. What follows speaks of the floor as it then was.
    pub fn survey(&mut self) {
        self.vertices.fill(UNSEEN);
        (self.visited, self.regions) = (0, 0);
        for square in 0..self.vertices.len() as Square {
            if self.is_free(square) && self.vertex(square).order == NONE {
                self.visit(square, square);
                self.regions += 1;
            }
        }
    }

    /// Returns the earliest order that the subtree has a step to.
    fn visit(&mut self, square: Square, root: Square) -> u16 {
        let (at, order) = (usize::from(square), self.visited);
        self.visited += 1;
        self.vertices[at].order = order;
        let (mut earliest, mut first_cut, mut subtree) = (order, NONE, self.single(square));
        for &next in &self.warehouse.steps[at] {
            let seen = self.vertex(next).order;
            if seen == NONE && self.is_free(next) {
                let reached = self.visit(next, root);
                let child = &mut self.vertices[usize::from(next)];
                subtree += child.subtree;
                if reached >= order {
                    child.next_cut = std::mem::replace(&mut first_cut, next);
                }
                earliest = earliest.min(reached);
            }
            earliest = earliest.min(seen);
        }
        self.vertices[at] = Vertex { order, root, first_cut, next_cut: NONE, subtree };
        earliest
    }

    #[inline]
    fn vertex(&self, square: Square) -> &Vertex {
        &self.vertices[usize::from(square)]
    }

    #[inline]
    fn single(&self, square: Square) -> Region {
        let at = usize::from(square);
        Region { key: self.keys[at], size: 1, prizes: self.is_prized[at].into() }
    }

    #[inline]
    fn cuts(&self, square: Square) -> impl Iterator<Item = &Vertex> {
        let listed = |square| self.vertices.get(usize::from(square));
        std::iter::successors(listed(self.vertex(square).first_cut), move |it| listed(it.next_cut))
    }

    /// The region of a free square.
    #[inline]
    pub fn region(&self, square: Square) -> Region {
        self.vertex(self.vertex(square).root).subtree
    }

    /// The same if there were a piece on another.
    #[inline]
    pub fn region_beside(&self, taken: Square, square: Square) -> Region {
        let (own, mut rest) = (self.vertex(square), self.region(square));
        if own.root == self.vertex(taken).root {
            rest -= self.single(taken);
            for cut in self.cuts(taken) {
                if own.order.wrapping_sub(cut.order) < cut.subtree.size {
                    return cut.subtree;
                }
                rest -= cut.subtree;
            }
        }
        rest
    }

    /// How many regions there would be with a piece on a free square.
    #[inline]
    pub fn regions_beside(&self, taken: Square) -> u16 {
        self.regions + self.cuts(taken).count() as u16 - u16::from(self.vertex(taken).root == taken)
    }

    /// One of these squares from each region that has any.
    pub fn one_of_each(&self, squares: &[Square]) -> Vec<Square> {
        let free = squares.iter().copied().filter(|&it| self.is_free(it));
        itertools::Itertools::unique_by(free, |&it| self.vertex(it).root).collect()
    }
}

/// The squares that the walker has got to so far, where a whole survey would cost too much.
pub struct Flood {
    pub squares: Vec<Square>,
    is_reached: Vec<bool>,
}

impl Flood {
    pub fn new(warehouse: &Warehouse) -> Self {
        Self { squares: Vec::new(), is_reached: vec![false; warehouse.squares()] }
    }

    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        self.is_reached[usize::from(square)]
    }

    /// Starts again from one square, and returns the key of its region.
    pub fn fill(&mut self, floor: &Floor, square: Square) -> u64 {
        self.is_reached.fill(false);
        self.squares.clear();
        self.spread(floor, square)
    }

    /// Adds what can be reached from a free square, and returns the key of what is new.
    pub fn spread(&mut self, floor: &Floor, square: Square) -> u64 {
        let (mut done, mut key) = (self.squares.len(), 0u64);
        if !std::mem::replace(&mut self.is_reached[usize::from(square)], true) {
            self.squares.push(square);
        }
        while let Some(&square) = self.squares.get(done) {
            key = key.wrapping_add(floor.keys[usize::from(square)]);
            for &next in &floor.warehouse.steps[usize::from(square)] {
                if !self.contains(next) && floor.is_free(next) {
                    self.is_reached[usize::from(next)] = true;
                    self.squares.push(next);
                }
            }
            done += 1;
        }
        key
    }
}
