//! Looks for a plan behind an answer that has no moves, such as a final board.

use std::{collections::VecDeque, time::Instant};

use rustc_hash::FxHashSet;

use crate::diagnostic::Result;
use crate::engine::{Game, Puzzle};
use crate::format::answer::{Field, Mismatch, Pattern, Text};
use crate::model::Slot;
use crate::solve::Options;

/// What a plan must print.
pub struct Witness<'m, 'a> {
    pub puzzle: &'m Puzzle,
    pub pattern: Pattern<'m>,
    pub fields: &'a [Field],
    pub text: Text<'a>,
}

impl<'m> Witness<'m, '_> {
    /// How the answer for a plan that ends like this differs from the given one.
    pub fn mismatch(
        &self,
        game: &mut Game,
        length: u64,
        cost: u64,
    ) -> Result<Option<Mismatch<'m>>> {
        self.pattern.mismatch(self.fields, self.text, &mut game.answer_scope(length, cost))
    }

    /// Whether a plan that costs at most `most` prints it, unless time or memory runs out. The
    /// search is breadth-first, so a position is first reached in the fewest moves.
    pub fn exists(&self, most: Option<u64>, options: &Options) -> Result<Option<bool>> {
        let started = Instant::now();
        let counts_moves = self.pattern.mentions(Slot::LENGTH);
        let room = options.memory_limit / (2048 + 24 * self.puzzle.geometry().area());
        let mut queue = VecDeque::from([(Game::new(self.puzzle), 0, 0)]);
        let mut seen = FxHashSet::default();
        while let Some((mut game, length, cost)) = queue.pop_front() {
            if game.is_won()? && self.mismatch(&mut game, length, cost)?.is_none() {
                return Ok(Some(true));
            }
            if seen.len() > room
                || options.time_limit.is_some_and(|limit| started.elapsed() > limit)
            {
                return Ok(None);
            }
            if !self.puzzle.allows(length + 1) {
                continue;
            }
            game.forget_history();
            game.each_move(|next, _, price| {
                let (length, cost) = (length + 1, cost + price);
                let key = (next.state(), counts_moves.then_some(length), most.map(|_| cost));
                if most.is_none_or(|most| cost <= most) && seen.insert(key) {
                    queue.push_back((next.clone(), length, cost));
                }
            })?;
        }
        Ok(Some(false))
    }
}
