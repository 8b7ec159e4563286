//! Whose turn it is in a game, and how the game ends.

use crate::diagnostic::Result;
use crate::model::{ActionId, Condition, Expr, Outcome, Side, Stipulation, Turn, Value};

use super::{Game, Position, Puzzle};

/// How a game has ended.
#[derive(Clone, Copy, Debug)]
pub struct Ending<'p> {
    /// For the first player.
    pub outcome: Outcome,
    /// The line that holds. There is none if a player is merely stuck.
    pub line: Option<&'p Expr<Condition>>,
}

impl Ending<'_> {
    pub fn outcome_for(self, side: Side) -> Outcome {
        Side::First.shares(self.outcome, side)
    }
}

impl Puzzle {
    /// The player to move at the start, if the spec has `players`.
    pub fn mover(&self) -> Option<Side> {
        Some(self.turn(&self.start)?.mover)
    }

    /// The name of a player, if the spec has `players`.
    pub fn player_name(&self, side: Side) -> Option<&str> {
        self.model.is_game().then(|| self.model.player(side))
    }

    /// What is asked of a game. With none, solving finds its outcome.
    pub fn stipulation(&self) -> Option<Stipulation> {
        self.stipulation
    }

    /// The same game with another stipulation. It means nothing to a puzzle for one player.
    pub fn asking(self, stipulation: Option<Stipulation>) -> Self {
        Self { stipulation: stipulation.filter(|_| self.model.is_game()), ..self }
    }

    #[inline]
    pub(crate) fn turn(&self, position: &Position) -> Option<Turn> {
        Some(Turn::from_code(*position.vars.get(self.model.players.as_ref()?.turn)?))
    }
}

impl<'p> Game<'p> {
    /// The player to move, if the spec has `players`.
    pub fn mover(&self) -> Option<Side> {
        Some(self.turn()?.mover)
    }

    /// How the game has ended for a player, if the spec has `players` and the game is over.
    pub fn outcome(&mut self, side: Side) -> Result<Option<Outcome>> {
        Ok(self.ending()?.map(|ending| ending.outcome_for(side)))
    }

    #[inline]
    pub(crate) fn turn(&self) -> Option<Turn> {
        self.puzzle.turn(&self.position)
    }

    /// Whether the last move said `again`.
    pub(crate) fn is_mid_turn(&self) -> bool {
        self.turn().is_some_and(|turn| turn.is_begun)
    }

    /// Whether an action belongs to the player to move, as all do where there is only one.
    #[inline]
    pub(crate) fn is_movers(&self, action: ActionId) -> bool {
        self.puzzle.model.action(action).side.is_none_or(|side| Some(side) == self.mover())
    }

    pub(crate) fn ending(&mut self) -> Result<Option<Ending<'p>>> {
        let is_stuck = self.puzzle.model.is_game() && !self.could_move()?;
        self.ending_if(is_stuck)
    }

    /// How the game has ended, if the player to move is stuck or else if they are not.
    pub(crate) fn ending_if(&mut self, is_stuck: bool) -> Result<Option<Ending<'p>>> {
        let Some((players, turn)) = self.puzzle.model.players.as_ref().zip(self.turn()) else {
            return Ok(None);
        };
        let lines = if turn.is_begun && !is_stuck { 0 } else { players[turn.mover].endings.len() };
        for (line, side) in itertools::iproduct!(0..lines, turn.order()) {
            let ((outcome, condition), mut scope) = (&players[side].endings[line], self.scope());
            scope.frame.bind(players.stuck, Value::Truth(is_stuck && side == turn.mover));
            if scope.truth(condition)? {
                return Ok(Some(Ending {
                    outcome: side.shares(*outcome, Side::First),
                    line: Some(condition),
                }));
            }
        }
        Ok(is_stuck.then_some(Ending { outcome: Outcome::Drawn, line: None }))
    }

    /// The objective of a game, which the first player raises. It is 0 if there is none.
    pub(crate) fn first_score(&mut self) -> Result<i64> {
        let Some(line) = self.puzzle.model.ranking.objectives.first() else { return Ok(0) };
        let value = self.scope().number(&line.value)?;
        Ok(if line.is_maximized { value } else { value.saturating_neg() })
    }

    /// Whether a line has ended the game, whatever moves there might be.
    #[inline]
    pub(super) fn is_cut_short(&mut self) -> Result<bool> {
        Ok(self.puzzle.model.is_game() && self.ending_if(false)?.is_some())
    }

    /// Whether the player to move would have a legal move, if no line had ended the game.
    pub(crate) fn could_move(&mut self) -> Result<bool> {
        let mut offers = Vec::new();
        for action in self.puzzle.model.action_ids() {
            offers.clear();
            self.offers(action, &&[][..], &mut offers)?;
            for offer in &offers {
                if self.is_legal(offer)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
