//! Typing a glyph into the cell under the cursor, and emptying it again.

use crate::diagnostic::{Result, quoted};
use crate::engine::{Game, Move};
use crate::grid::{Cell, Tile};
use crate::model::View;
use crate::view::move_summary::{MoveSummary, named_cells};

use super::choice::Choice;
use super::player::Player;
use super::round::Round;

/// What one move makes of a cell, by the glyph of its tile and by that which shows its marks too.
pub struct CellEntry {
    pub tile: Option<Tile>,
    pub glyphs: [String; 2],
    /// None for the cell as it is.
    chosen: Option<Move>,
}

impl<'p> Player<'p> {
    /// What each of the listed moves writes at the cursor, if they all do just that.
    pub(super) fn listed_entries(&mut self) -> Option<Vec<CellEntry>> {
        let (game, picker) = (&mut self.round.game, &self.picker);
        (!picker.steers && !picker.choices.is_empty()).then_some(())?;
        picker.choices.iter().map(|it| filling(game, &it.chosen, picker.cursor)).collect()
    }

    /// Jots down what a move would write.
    pub(super) fn pencil(&mut self, chosen: &Move) {
        let Some(cell) = named_cells(chosen).next() else { return };
        let entry = filling(&mut self.round.game, chosen, cell);
        entry.into_iter().for_each(|it| self.jot(cell, &it.glyphs[0]));
    }

    /// Returns whether the key was taken for a glyph, or for a part of one. It goes on from what
    /// was `typed` just before, so that 1 and then 2 make 12.
    pub(super) fn type_glyph(&mut self, typed: String, key: char) -> Result<bool> {
        if self.picker.steers {
            return Ok(false);
        }
        let cell = self.picker.cursor;
        let (mut erased, here) =
            (self.erased().filter(|_| !self.is_jotting()), fillings(&mut self.round, cell)?);
        let anew =
            erased.as_mut().map(|round| fillings(round, cell)).transpose()?.unwrap_or_default();
        // The cell as it is counts only where the player could change it.
        let here = &here[usize::from(here.len() == 1 && anew.is_empty())..];
        let options = || here.iter().map(|it| (false, it)).chain(anew.iter().map(|it| (true, it)));
        let has = |test: &dyn Fn(&str) -> bool| {
            options().filter(|it| it.1.glyphs.iter().any(|it| test(it))).collect::<Vec<_>>()
        };
        for text in [format!("{typed}{key}"), key.into(), key.to_lowercase().to_string()] {
            if let Some(&(is_anew, filling)) = has(&|glyph| glyph == text).first() {
                if let Some(round) = erased.filter(|_| is_anew) {
                    self.round = round;
                }
                // The first digit of a longer number was jotted down by itself.
                let is_longer = !typed.is_empty() && text.len() > key.len_utf8();
                if self.is_jotting() && is_longer && !has(&|glyph| glyph == typed).is_empty() {
                    self.jot(cell, &typed);
                }
                self.typed = text;
                return self.fill(filling.chosen.clone()).map(|()| true);
            } else if !has(&|glyph| glyph.starts_with(&text)).is_empty() {
                self.typed = text;
                return Ok(true);
            }
        }
        // Where digits are glyphs, none stands for a place in the list.
        let is_taken = key.is_ascii_digit()
            && options().any(|it| it.1.chosen.is_some() && is_number(&it.1.glyphs[0]));
        if is_taken {
            self.warn(format!("No move writes {} here.", quoted(&key.to_string())));
        }
        Ok(is_taken)
    }

    /// The game without the moves that filled the cell at the cursor.
    pub(super) fn erased(&self) -> Option<Round<'p>> {
        self.round.without_moves_at(self.picker.cursor).filter(|_| !self.picker.steers)
    }

    pub(super) fn erase(&mut self) -> Result<()> {
        match self.erased() {
            Some(round) => self.round = round,
            None => self.jottings.retain(|it| it.0 != self.picker.cursor),
        }
        self.picker.release(&mut self.round.game)
    }

    /// Empties a cell that the player has filled in the only way that there is. Returns whether it did.
    pub(super) fn toggles_off(&mut self, cell: Cell) -> Result<bool> {
        let is_idle = !self.picker.steers && self.picker.held.is_empty();
        if !is_idle || Choice::starts_at(&mut self.round.game, cell)? {
            return Ok(false);
        }
        let Some(mut erased) = self.round.without_moves_at(cell) else { return Ok(false) };
        let is_switch = Choice::from(&mut erased.game, cell)?.len() == 1;
        if is_switch {
            (self.round, self.picker.cursor) = (erased, cell);
            self.picker.release(&mut self.round.game)?;
        }
        Ok(is_switch)
    }

    fn fill(&mut self, chosen: Option<Move>) -> Result<()> {
        match chosen {
            Some(chosen) => self.play(chosen, false),
            None => self.picker.release(&mut self.round.game),
        }
    }
}

pub fn is_number(glyph: &str) -> bool {
    glyph.starts_with(|it: char| it.is_ascii_digit())
}

/// The cell as it is, and then each move that changes it alone.
fn fillings(round: &mut Round, cell: Cell) -> Result<Vec<CellEntry>> {
    let game = &mut round.game;
    let (choices, same) = (Choice::from(game, cell)?, CellEntry::new(game, cell, None));
    Ok([same]
        .into_iter()
        .chain(choices.iter().filter_map(|it| filling(game, &it.chosen, cell)))
        .collect())
}

fn filling(game: &mut Game, chosen: &Move, cell: Cell) -> Option<CellEntry> {
    let is_alone = MoveSummary::make(game, chosen).ok()?.changed == [cell];
    let filling = CellEntry::new(game, cell, Some(chosen.clone()));
    game.undo();
    is_alone.then_some(filling)
}

impl CellEntry {
    fn new(game: &Game, cell: Cell, chosen: Option<Move>) -> Self {
        let index = game.puzzle.geometry().index(cell).unwrap_or_default();
        let glyphs = [View::Tiles, View::Whole]
            .map(|view| game.position.shown(&game.puzzle.model, index, view));
        Self { tile: game.tile(cell), glyphs, chosen }
    }
}
