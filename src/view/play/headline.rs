//! Chooses the news that a player is shown.

use crate::diagnostic::counted;
use crate::view::explain::Phrases;

use super::news::{News, Tone};
use super::player::{Activity, Player};

impl Player<'_> {
    pub(super) fn news(&mut self) -> News {
        let puzzle = self.round.game.puzzle;
        if let Some(loss) = self.attempt(|player| player.round.game.loss()).flatten() {
            let words = Phrases::for_player(puzzle).condition(loss);
            return News::dead_end(format!("Lost: {}.", words.trim_end_matches('.')));
        }
        if let Some(news) = self.attempt(Self::result).flatten() {
            return self.message.clone().unwrap_or(news);
        }
        let (is_won, made) = (self.has_won(), self.round.made.len());
        let is_stuck = !is_won && self.is_stuck();
        match (&self.message, self.activity) {
            (Some(message), _) => message.clone(),
            (_, Activity::Thinking { .. }) => {
                News { keys: " Esc stops.", ..News::new("Thinking…", Tone::Notice) }
            }
            (_, Activity::Hinting) => News::new(self.hint(), Tone::Notice),
            _ if is_won => News {
                keys: if self.puzzles.len() > 1 { " Press n for the next case." } else { "" },
                ..News::new(format!("Solved in {}!", counted(made, "move")), Tone::Won)
            },
            _ if is_stuck && puzzle.model.goals.is_empty() => {
                News::new("No move is left.", Tone::Notice)
            }
            // The player must still be able to pick the cell that is wrong.
            _ if is_stuck && self.paper.is_some() => {
                News::new("No move is left, and a goal is not met.", Tone::Bad)
            }
            _ if is_stuck => News::dead_end("No move is left."),
            _ => self.round.last_summary().map_or_else(News::default, |summary| {
                News::new(format!("{made}. {}", summary.words()), Tone::Plain)
            }),
        }
    }

    /// With no goal, every position would be a win.
    pub(super) fn has_won(&mut self) -> bool {
        !self.round.game.puzzle.model.goals.is_empty()
            && self.attempt(|player| player.round.is_won()).unwrap_or(false)
    }

    /// A mistake in the rules is shown when the player meets it, and not when this does.
    pub(super) fn is_stuck(&mut self) -> bool {
        !self.round.has_moves_left() || self.picker.is_stuck(&mut self.round.game).unwrap_or(false)
    }

    fn hint(&mut self) -> String {
        let next = self.round.ahead.last().cloned();
        let words = next.map(|chosen| self.round.preview(&chosen, None)).unwrap_or_default();
        let end = match self.round.is_forced {
            Some(true) => "This is forced.".into(),
            Some(false) => "No move is forced; this is one way.".into(),
            None if self.round.game.puzzle.model.is_game() => return format!("Hint: {words}."),
            None => format!("{} to go.", counted(self.round.ahead.len(), "move")),
        };
        format!("Hint: {words}. {end}")
    }
}
