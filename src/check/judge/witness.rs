//! Looks for a plan behind an answer that has no moves, such as a final board.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::diagnostic::Result;
use crate::engine::{Game, Puzzle};
use crate::format::answer::{Field, Mismatch, Pattern, Text};
use crate::meter::Meter;
use crate::model::Slot;
use crate::solve::Options;

/// What is kept of each position: a game, and its state.
const BYTES_PER_POSITION: usize = 2048;
const BYTES_PER_CELL: usize = 24;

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

    /// Whether a plan that costs at most `most` prints it, unless time or memory runs out.
    /// Positions come in the order of how near they are to any board that it gives.
    pub fn exists(&self, most: Option<u64>, options: &Options) -> Result<Option<bool>> {
        let meter = options.meter();
        let found = self.search(most, &meter);
        meter.is_running().map_or(Ok(None), |()| found)
    }

    fn search(&self, most: Option<u64>, meter: &Meter) -> Result<Option<bool>> {
        let area = self.puzzle.geometry().area();
        let room = meter.room() / (BYTES_PER_POSITION + BYTES_PER_CELL * area);
        let counts_moves = self.pattern.mentions(Slot::LENGTH);
        let mut queue = BTreeMap::from([((0, 0), (Game::metered(self.puzzle, meter), 0, 0))]);
        let (mut fewest_moves, mut met) = (FxHashMap::default(), 0);
        while let Some((_, (mut game, length, cost))) = queue.pop_first() {
            if game.is_won()? && self.mismatch(&mut game, length, cost)?.is_none() {
                return Ok(Some(true));
            }

            if !self.puzzle.allows(length + 1) {
                continue;
            }
            game.forget_history();
            game.each_move(|next, _, price| {
                if fewest_moves.len() > room || meter.spend(area).is_err() {
                    return;
                }
                let (length, cost) = (length + 1, cost + price);
                let key = (next.state(), counts_moves.then_some(length), most.map(|_| cost));
                // Under a limit, a position is worth more when it is reached sooner.
                let worth = if self.puzzle.limit.is_some() { length } else { 0 };
                let known = fewest_moves.entry(key).or_insert(u64::MAX);
                if most.is_none_or(|most| cost <= most) && worth < *known {
                    (*known, met) = (worth, met + 1);
                    queue.insert((self.distance(next), met), (next.clone(), length, cost));
                }
            })?;
            if fewest_moves.len() > room {
                return Ok(None);
            }
        }
        Ok(Some(false))
    }

    /// In roughly how many cells a position differs from the board in the answer.
    fn distance(&self, game: &Game) -> usize {
        let Some(field) = self.fields.iter().find(|field| field.value.is_none()) else { return 0 };
        let (own, given) = (game.to_string(), &self.text.0[field.range.clone()]);
        let [own, given] = [&own, given].map(|text| text.split_whitespace().flat_map(str::chars));
        own.zip(given).filter(|(a, b)| a != b).count()
    }
}
