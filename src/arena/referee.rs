//! The engine as an arena.

use std::hash::{DefaultHasher, Hash, Hasher};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Game, Move, Puzzle, Stop};
use crate::meter::Meter;
use crate::model::{Outcome, Side, Turn};

use super::{Arena, Halt, Key, Ply};

pub struct Referee<'p> {
    game: Game<'p>,
    moves: IndexSet<Move, FxBuildHasher>,
    meter: Meter,
    error: Option<Diagnostic>,
}

impl<'p> Referee<'p> {
    pub fn new(puzzle: &'p Puzzle, meter: &Meter) -> Self {
        Self {
            game: Game::metered(puzzle, meter),
            moves: IndexSet::default(),
            meter: meter.clone(),
            error: None,
        }
    }

    /// Makes any move if it is legal, and returns whether it was.
    pub fn play(&mut self, chosen: &Move) -> bool {
        let made = self.game.play(chosen);
        self.is_made(made)
    }

    fn is_made(&mut self, made: Result<u64, Stop>) -> bool {
        match made {
            Err(Stop::Error(error)) => self.ask(|_| Err(error)),
            made => made.is_ok(),
        }
    }

    /// Keeps the first error for `check`.
    fn ask<T: Default>(&mut self, question: impl FnOnce(&mut Game<'p>) -> Result<T>) -> T {
        question(&mut self.game).unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            T::default()
        })
    }
}

impl Arena for Referee<'_> {
    fn turn(&self) -> Turn {
        self.game.turn().unwrap_or(Turn::of(Side::First))
    }

    fn key(&self) -> Key {
        let mut hasher = DefaultHasher::new();
        self.game.state().hash(&mut hasher);
        let _ = self.meter.spend(4 * self.game.puzzle.geometry().area());
        let low = hasher.finish();
        // The hasher holds more than it gives out at once.
        hasher.write_u8(1);
        Key::from(hasher.finish()) << 64 | Key::from(low)
    }

    fn offers(&mut self, offers: &mut Vec<Ply>) {
        let moves = self.ask(Game::all_offers);
        offers.extend(moves.into_iter().map(|it| self.moves.insert_full(it).0 as Ply));
    }

    fn make(&mut self, offer: Ply) -> bool {
        let made = self.game.make(&self.moves[offer as usize]);
        self.is_made(made)
    }

    fn undo(&mut self) {
        self.game.undo();
    }

    fn has_move(&mut self) -> bool {
        self.ask(Game::could_move)
    }

    fn outcome_if(&mut self, is_stuck: bool) -> Option<Outcome> {
        Some(self.ask(|game| game.ending_if(is_stuck))?.outcome)
    }

    fn score(&mut self) -> i64 {
        self.ask(Game::first_score)
    }

    fn chosen(&self, ply: Ply) -> &Move {
        &self.moves[ply as usize]
    }

    fn check(&mut self) -> Result<(), Halt> {
        self.meter.spend(1)?;
        self.error.clone().map_or(Ok(()), |error| Err(error.into()))
    }
}
