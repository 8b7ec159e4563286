//! Games of two: whose turn it is, how the game has ended, and qimen as one of the players.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::model::{Outcome, Side};
use crate::solve::game::Level;
use crate::view::words;

use super::news::{News, Tone};
use super::player::{Activity, Player, Request};

/// The player whose moves qimen makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opponent {
    pub side: Side,
    pub level: Level,
}

impl Player<'_> {
    pub fn opponent(&self) -> Option<Opponent> {
        self.records.opponent.filter(|_| self.round.game.puzzle.model.is_game())
    }

    /// How hard to think about a hint or a reply.
    pub fn level(&self) -> Level {
        self.opponent().filter(|_| self.is_opponents_turn()).map(|it| it.level).unwrap_or_default()
    }

    pub(super) fn is_opponents_turn(&self) -> bool {
        self.opponent().is_some_and(|it| Some(it.side) == self.round.game.mover())
    }

    /// Asks for qimen's turn if it is due. While moves can be made again, the person is only looking back.
    pub fn prompt(&mut self) -> Option<Request> {
        let is_due = self.activity == Activity::Waiting
            && self.is_opponents_turn()
            && self.round.ahead.is_empty();
        is_due.then(|| self.attempt(|player| player.consult(true)))??
    }

    /// The moves to take back so that it is the person's turn again.
    pub(super) fn moves_to_undo(&self) -> usize {
        let model = &self.round.game.puzzle.model;
        let movers = self.round.made.iter().rev().map(|it| model.action(it.0.action).side);
        1 + self
            .opponent()
            .map_or(0, |opponent| movers.take_while(|&it| it == Some(opponent.side)).count())
    }

    /// How a game of two has ended, if it has.
    pub(super) fn result(&mut self) -> Result<Option<News>> {
        let Some(ending) = self.round.game.ending()? else {
            let news = News::dead_end("Drawn: the same position has come up three times.");
            return Ok(self.round.has_repeated().then_some(news));
        };
        let text = words::ending(&self.round.game.puzzle.model, ending);
        let is_sad = self.opponent().is_some_and(|it| ending.outcome_for(it.side) == Outcome::Won);
        Ok(Some(if is_sad || ending.outcome == Outcome::Drawn {
            News::dead_end(text)
        } else {
            News::new(text, Tone::Won)
        }))
    }

    /// "White to move".
    pub(super) fn turn_fact(&mut self) -> Option<String> {
        let mover = self.round.game.mover().filter(|_| matches!(self.result(), Ok(None)))?;
        let who = if self.is_opponents_turn() { " (qimen)" } else { "" };
        Some(format!("{}{who} to move", self.round.game.puzzle.model.player(mover)))
    }
}
