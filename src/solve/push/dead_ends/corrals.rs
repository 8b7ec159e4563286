//! A *corral* is a region that the walker cannot enter, and its *fence* is the pieces round it.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::solve::push::floor::{Floor, STEPS_PER_SQUARE};
use crate::solve::push::warehouse::{Piece, Shove, Square, key};

use super::{DeadEnds, Pieces};

/// A fence that can stand in more ways than this is taken to open.
const MAX_POSITIONS: usize = 60;
const STEPS_PER_SHOVE: usize = 8;

impl DeadEnds<'_> {
    /// Whether some fence can neither be moved aside nor get home.
    pub(super) fn has_closed_corral(
        &mut self,
        pieces: &[Piece],
        walker: Square,
        frozen: &[Piece],
    ) -> bool {
        self.fences(pieces, walker).into_iter().any(|(mut fence, inside)| {
            fence.extend(frozen.iter().copied().filter(|it| !fence.contains(it)).collect_vec());
            let key = self.enter(&fence, walker);
            self.corrals.get(&key).copied().unwrap_or_else(|| {
                let is_closed =
                    !self.flood.contains(inside) && self.is_closed(fence, walker, inside);
                *self.corrals.entry(key).or_insert(is_closed)
            })
        })
    }

    /// Sets a position up, and returns its key.
    fn enter(&mut self, pieces: &[Piece], walker: Square) -> u64 {
        self.floor.place(pieces);
        let region = self.flood.fill(&self.floor, walker);
        self.work += STEPS_PER_SQUARE * self.flood.squares.len();
        key(pieces).wrapping_add(region)
    }

    /// Each fence with the pieces that stand against it, and a square inside.
    fn fences(&mut self, pieces: &[Piece], walker: Square) -> Vec<(Pieces, Square)> {
        let warehouse = self.floor.warehouse;
        let near = |piece: &Piece| warehouse.steps[usize::from(piece.square)].iter();
        self.enter(pieces, walker);
        let mut fences = Vec::new();
        for square in 0..warehouse.squares() as Square {
            if self.flood.contains(square) || !self.floor.is_free(square) {
                continue;
            }
            self.inside.fill(&self.floor, square);
            self.flood.spread(&self.floor, square);
            let (mut fence, others): (Pieces, Pieces) =
                pieces.iter().copied().partition(|it| near(it).any(|&it| self.inside.contains(it)));
            let leans =
                |piece: &Piece| near(piece).any(|&next| fence.iter().any(|it| it.square == next));
            fence.extend(others.into_iter().filter(leans).collect::<Pieces>());
            fences.push((fence, square));
        }
        fences
    }

    /// Searches the moves of the fence that has been set up. A piece that gets clear of it vanishes.
    fn is_closed(&mut self, fence: Pieces, walker: Square, inside: Square) -> bool {
        self.inside.fill(&self.floor, inside);
        let (mut open, mut seen) =
            (VecDeque::from([(fence.clone(), walker)]), FxHashSet::default());
        while let Some((pieces, walker)) = open.pop_front() {
            let key = self.enter(&pieces, walker);
            if !seen.insert(key) || self.corrals.get(&key) == Some(&true) {
                continue;
            }
            if seen.len() > MAX_POSITIONS || self.are_home(&pieces) || self.is_entered() {
                return false;
            }
            for (place, &piece) in pieces.iter().enumerate() {
                for shove in self.floor.warehouse.shoves(piece) {
                    if !self.is_open(shove) {
                        continue;
                    }
                    let mut after = pieces.clone();
                    after[place].square = shove.to;
                    if self.is_locked(&after, shove) {
                        continue;
                    }
                    if self.inside.contains(shove.to)
                        || fence.iter().any(|it| it.square == shove.to)
                    {
                        open.push_back((after, shove.landing));
                    } else {
                        // With a piece fewer it is the easiest, so it is tried next.
                        after.swap_remove(place);
                        open.push_front((after, shove.landing));
                    }
                }
            }
        }
        self.corrals.extend(seen.into_iter().map(|key| (key, true)));
        true
    }

    /// Whether the walker can get to all that is still free of the corral.
    fn is_entered(&self) -> bool {
        let mut free = self.inside.squares.iter().filter(|&&it| self.floor.is_free(it)).peekable();
        free.peek().is_some() && free.all(|&it| self.flood.contains(it))
    }

    /// Whether a shove leaves pieces that block one another away from home, wherever the walker is.
    fn is_locked(&mut self, after: &[Piece], shove: &Shove) -> bool {
        let (warehouse, floor) = (self.floor.warehouse, &mut self.backward);
        let can_move = |floor: &Floor, piece: Piece| {
            let is_live = |shove: &Shove| self.is_live[warehouse.spot(piece.at(shove.to))];
            warehouse.shoves(piece).iter().any(|it| floor.has_room(it) && is_live(it))
        };
        floor.place(after);
        self.work += STEPS_PER_SHOVE + after.len();
        if can_move(floor, shove.piece.at(shove.to)) {
            return false;
        }
        let (mut locked, mut before) = (Pieces::from_slice(after), 0);
        while std::mem::replace(&mut before, locked.len()) != locked.len() {
            locked.retain(|piece| {
                let is_locked = !can_move(floor, *piece);
                floor.set(piece.square, is_locked);
                is_locked
            });
        }
        !self.are_home(&locked)
    }
}
