//! What the input of a game says besides its board: the moves so far, and the stipulation.

use crate::diagnostic::{Result, Source};
use crate::engine::{Game, Move, Puzzle};
use crate::format::answer::MoveList;
use crate::format::{NO_MOVES, Play, Writer};

use super::{Composer, Scale};

/// A random game is stopped after so many moves for each cell.
const MOVES_PER_CELL: usize = 2;

impl Composer<'_, '_> {
    /// That of the sketch, or else of the sample.
    pub(super) fn known_play(&self) -> Play {
        let old = self.old_sheet().filter(|it| **it != Default::default());
        let seen = self.model_sheet().map(|it| Play {
            moves: it.play.moves.clone().filter(|_| self.style.scale == Scale::Same),
            ..it.play.clone()
        });
        old.map(|it| it.play.clone()).or(seen).unwrap_or_default()
    }

    pub(super) fn moves(&mut self) -> Result<()> {
        let puzzle = self.draft.clone().finish(&self.generator.model.sources[0].span(0..0))?;
        let read = |text: &String| {
            let source = Source::new("the moves", text);
            MoveList::read(&mut Game::new(&puzzle), &source.span(0..text.len()), u64::MAX).ok()
        };
        // Moves that a changed board does not allow make way for others.
        let moves = match self.known_play().moves.as_ref().and_then(read) {
            Some(list) => list.moves,
            None => self.random_opening(&puzzle)?,
        };
        let text = Writer::new(&puzzle).moves(&moves)?.join(&puzzle.model.output.joined);
        self.page.line(if moves.is_empty() { NO_MOVES } else { &text });
        self.new.sketch.sheets[self.sheet].play.moves = Some(text);
        self.draft.start_at(Game::after(&puzzle, &moves)?.0);
        Ok(())
    }

    /// The start of a random game, without its last move.
    fn random_opening(&mut self, puzzle: &Puzzle) -> Result<Vec<Move>> {
        let (mut game, mut moves) = (Game::new(puzzle), Vec::new());
        while moves.len() < MOVES_PER_CELL * puzzle.geometry().area() {
            let candidates = self.rng.shuffled(game.all_candidates()?);
            self.new.draws += 1;
            let Some(chosen) = candidates.into_iter().find(|it| game.make(it).is_ok()) else {
                break;
            };
            moves.push(chosen);
        }
        // Long ones are likelier, since they leave less to solve.
        let length = self.rng.below(moves.len()).max(self.rng.below(moves.len()));
        moves.truncate(length);
        Ok(moves)
    }

    pub(super) fn stipulation(&mut self) {
        let stipulation = self.generator.model.asked.or(self.known_play().stipulation);
        stipulation.into_iter().for_each(|it| self.page.after_position(&it.to_string()));
        (self.draft.puzzle.stipulation, self.new.sketch.sheets[self.sheet].play.stipulation) =
            (stipulation, stipulation);
    }
}
