//! Typing a glyph into the cell under the cursor, and emptying it again.

use crate::diagnostic::{Result, quoted};
use crate::engine::{Game, Move};
use crate::grid::Cell;
use crate::model::View;
use crate::view::move_summary::MoveSummary;

use super::choice::Choice;
use super::player::Player;
use super::round::Round;

/// What one move makes of a cell, by the glyph of its tile and by that which shows its marks too.
struct CellEntry {
    glyphs: [String; 2],
    /// None for the cell as it is.
    chosen: Option<Move>,
}

impl<'p> Player<'p> {
    /// The glyph that each of the listed moves writes at the cursor, if they all do just that.
    pub(super) fn listed_glyphs(&mut self) -> Option<Vec<String>> {
        let (game, picker) = (&mut self.round.game, &self.picker);
        (!picker.steers && !picker.choices.is_empty()).then_some(())?;
        let glyph =
            |choice: &Choice| Some(filling(game, &choice.chosen, picker.cursor)?.glyphs[0].clone());
        picker.choices.iter().map(glyph).collect()
    }

    /// Returns whether the key was taken for a glyph, or for a part of one. It goes on from what
    /// was `typed` just before, so that 1 and then 2 make 12.
    pub(super) fn type_glyph(&mut self, typed: String, key: char) -> Result<bool> {
        if self.picker.steers {
            return Ok(false);
        }
        let cell = self.picker.cursor;
        let (mut erased, here) =
            (self.round.without_moves_at(cell), fillings(&mut self.round, cell)?);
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
        if let Some(round) = self.erased() {
            self.round = round;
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
            Some(chosen) => self.make(chosen, false),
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
    let (choices, same) =
        (Choice::from(game, cell)?, CellEntry { glyphs: glyphs(game, cell), chosen: None });
    Ok([same]
        .into_iter()
        .chain(choices.iter().filter_map(|it| filling(game, &it.chosen, cell)))
        .collect())
}

fn filling(game: &mut Game, chosen: &Move, cell: Cell) -> Option<CellEntry> {
    let is_alone = MoveSummary::make(game, chosen).ok()?.changed == [cell];
    let filling = CellEntry { glyphs: glyphs(game, cell), chosen: Some(chosen.clone()) };
    game.undo();
    is_alone.then_some(filling)
}

fn glyphs(game: &Game, cell: Cell) -> [String; 2] {
    let index = game.puzzle.geometry().index(cell).unwrap_or_default();
    [View::Tiles, View::Whole].map(|view| game.position.shown(&game.puzzle.model, index, view))
}
