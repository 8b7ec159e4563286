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
        // With no goal, every position would be a win.
        let is_won = !puzzle.model.goals.is_empty()
            && self.attempt(|player| player.round.is_won()).unwrap_or(false);
        let made = self.round.made.len();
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
            _ => self.round.last_summary().map_or_else(News::default, |summary| {
                News::new(format!("{made}. {}", summary.words()), Tone::Plain)
            }),
        }
    }

    fn hint(&mut self) -> String {
        let next = self.round.ahead.last().cloned();
        let words = next.map(|chosen| self.round.preview(&chosen, None)).unwrap_or_default();
        let end = match self.round.is_forced {
            Some(true) => "This is forced.".into(),
            Some(false) => "No move is forced; this is one way.".into(),
            None => format!("{} to go.", counted(self.round.ahead.len(), "move")),
        };
        format!("Hint: {words}. {end}")
    }
}
