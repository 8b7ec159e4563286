use crate::diagnostic::Result;
use crate::engine::{Game, Move, Puzzle, Record, Stop};

/// Why an answer is being read.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Judge,
    /// Keep each plan's moves.
    List,
    /// Keep them, and take legal moves for a plan even if they do not win.
    ListUnfinished,
    /// The same, of a text that is nothing but moves.
    ListBare,
}

/// One way to take the moves so far.
#[derive(Clone)]
pub struct Reading<'a> {
    pub game: Game<'a>,
    pub at: usize,
    pub record: Record,
    pub moves: Vec<Move>,
}

impl<'a> Reading<'a> {
    pub fn new(puzzle: &'a Puzzle, at: usize) -> Self {
        Self { game: Game::new(puzzle), at, record: Record::default(), moves: Vec::new() }
    }

    /// Makes a move, and returns whether it was legal.
    #[inline]
    pub fn make(&mut self, chosen: &Move, end: usize, purpose: Purpose) -> Result<bool> {
        match self.game.make_on(chosen, &mut self.record) {
            Ok(()) => {}
            Err(Stop::Illegal(_)) => return Ok(false),
            Err(Stop::Error(error)) => return Err(error),
        }
        self.game.forget_history();
        if purpose != Purpose::Judge || self.game.puzzle.model.is_game() {
            self.moves.push(chosen.clone());
        }
        self.at = end;
        Ok(true)
    }
}
