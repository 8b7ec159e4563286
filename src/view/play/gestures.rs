//! Taps, drags and arrows. Each does the nearest thing that is legal, or says why there is none.

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::engine::{Move, Stop};
use crate::grid::{Cell, Dir, Geometry};
use crate::view::figure::Figure;
use crate::view::move_summary::named_cells;
use crate::view::words;

use super::choice::Choice;
use super::news::{News, Tone};
use super::picker::axis_of;
use super::player::Player;

/// On a larger board it would take too long to look through the moves that are not legal.
const MAX_EXPLAINED_CELLS: usize = 10_000;

impl Player<'_> {
    pub(super) fn tap(&mut self, cell: Cell) -> Result<()> {
        if self.is_painted() {
            return self.begin_stroke(cell, false);
        } else if self.paper.is_some() {
            self.picker.point(&mut self.round.game, cell)?;
            self.picker.release(&mut self.round.game)?;
            // What can be typed is on show without a menu, which would take the arrow keys.
            if self.picker.choices.len() > 1 && self.listed_entries().is_some() {
                return Ok(());
            }
        }
        let held = self.picker.held.iter().copied().exactly_one().ok();
        let is_free = self.round.game.tile(cell) == self.round.game.puzzle.model.blank
            && !self.picker.reachable().contains(&cell)
            && !Choice::starts_at(&mut self.round.game, cell)?;
        let is_brought =
            held.filter(|_| is_free).map_or(Ok(false), |it| self.bring(it, cell, true))?;
        if is_brought || self.toggles_off(cell)? {
            return Ok(());
        }
        let has_menu = self.picker.menu.is_some();
        match self.picker.click(&mut self.round.game, cell)? {
            Some(chosen) => self.play(chosen, false),
            None if has_menu || self.picker.menu.is_some() || !self.picker.held.is_empty() => {
                Ok(())
            }
            None if held == Some(cell) || self.erased().is_some() => Ok(()),
            None => self.refuse(held.unwrap_or(cell), held.map(|it| cell - it)),
        }
    }

    pub(super) fn drag(&mut self, from: Cell, to: Cell) -> Result<()> {
        if self.paper.is_some() {
            return self.tap(from);
        }
        // A hand strays, so what is nearly along a line is taken to be along it.
        let (way, axis) = (to - from, axis_of(to - from));
        let straight = from + axis * way.rows.abs().max(way.cols.abs());
        if !self.picker.steers
            && (self.bring(from, to, false)? || self.bring(from, straight, false)?)
        {
            return Ok(());
        }
        match self.picker.drag(&mut self.round.game, from, to)? {
            Some(chosen) => self.play(chosen, false),
            None if self.picker.menu.is_some() => Ok(()),
            None => self.refuse(from, Some(axis)),
        }
    }

    pub(super) fn arrow(&mut self, dir: Dir) -> Result<()> {
        let (game, picker) = (&mut self.round.game, &mut self.picker);
        if self.paper.is_some() && picker.menu.is_none() && picker.held.is_empty() {
            let round = Geometry { wrapping: true, ..game.puzzle.geometry() };
            return picker.point(game, round.shift(picker.cursor, dir));
        }
        let pushes = picker.pushes();
        match picker.arrow(game, dir)? {
            Some(chosen) => self.play(chosen, true),
            None if pushes && picker.menu.is_none() => self.refuse(self.picker.cursor, Some(dir)),
            None => Ok(()),
        }
    }

    /// Moves what is in one cell towards another, for as long as it only travels. If it is brought there `by_any_cell`
    /// of its body, it stops once it covers the other. Returns whether it moved.
    fn bring(&mut self, mut from: Cell, to: Cell, by_any_cell: bool) -> Result<bool> {
        let made = self.round.made.len();
        // Against another player, a move that was not meant costs the game.
        while !self.round.game.puzzle.model.is_game()
            && let Some((chosen, step, is_short)) = self.nearest(from, to, by_any_cell)?
        {
            let before = self.round.made.len();
            (self.picker.held, self.picker.cursor) = (Vec::new(), from);
            self.play(chosen, false)?;
            let summary = self.round.last_summary().filter(|_| self.round.made.len() > before);
            let has_travelled = summary.is_some_and(|it| {
                matches!(it.travels[..], [(_, by)] if by == step)
                    && it.gone.is_empty()
                    && it.captured.is_empty()
            });
            if !is_short || !has_travelled || self.has_won() {
                break;
            }
            from = from + step;
        }
        Ok(self.round.made.len() > made)
    }

    /// The one move from a cell that ends nearest to another, with its step and whether that falls short.
    fn nearest(
        &mut self,
        from: Cell,
        to: Cell,
        by_any_cell: bool,
    ) -> Result<Option<(Move, Dir, bool)>> {
        let body = Figure::at(&self.round.game, from).filter(|_| by_any_cell);
        let grips = body.map_or(vec![from], |it| it.cells().collect());
        let measured = |choice: Choice| {
            let step = *choice.path.get(1)? - *choice.path.first()?;
            let (unit, length) = step.reduced();
            let ways = grips.iter().map(|&grip| (to - grip).reduced());
            let distance = ways.filter(|it| it.0 == unit && it.1 > 0).map(|it| it.1).min()?;
            Some((choice.chosen, step, distance - length))
        };
        let choices = Choice::from(&mut self.round.game, from)?.into_iter().filter_map(measured);
        let nearest = choices.min_set_by_key(|it| (it.2.abs(), it.2 < 0)).into_iter().exactly_one();
        Ok(nearest.ok().map(|(chosen, step, rest)| (chosen, step, rest > 0)))
    }

    /// Says that nothing is done from a cell, or nothing that goes a certain way.
    pub(super) fn refuse(&mut self, cell: Cell, way: Option<Dir>) -> Result<()> {
        if self.has_won() || self.message.is_some() || self.is_stuck() {
            return Ok(());
        }
        let (unit, what) = (way.map(|it| it.reduced().0), words::contents(&self.round.game, cell));
        let fact = match unit {
            Some(unit) if self.picker.steers => format!(
                "No move goes {}",
                words::direction(self.round.game.puzzle.model.lattice, unit)
            ),
            None if self.picker.steers => format!("No move leads to {what}"),
            Some(unit) => format!(
                "{what} cannot go {}",
                words::direction(self.round.game.puzzle.model.lattice, unit)
            ),
            None if self.paper.is_some() => format!("{what} cannot be changed"),
            None => format!("No move starts at {what}"),
        };
        let why = self.objection(cell, unit)?.map(|it| format!(": {it}")).unwrap_or_default();
        self.message = Some(News::new(format!("{fact}{why}."), Tone::Notice));
        Ok(())
    }

    /// The rule against such a move, if one has the right tiles in place.
    fn objection(&mut self, cell: Cell, unit: Option<Dir>) -> Result<Option<String>> {
        let (game, steers) = (&mut self.round.game, self.picker.steers);
        if game.puzzle.geometry().area() > MAX_EXPLAINED_CELLS || steers && unit.is_none() {
            return Ok(None);
        }
        let is_meant = |it: &Move| {
            let own = it.args.iter().find_map(|arg| arg.as_dir()).map(|it| it.reduced().0);
            (steers || named_cells(it).next() == Some(cell)) && (unit.is_none() || own == unit)
        };
        for candidate in game.all_candidates()?.into_iter().filter(is_meant) {
            match game.make(&candidate) {
                Ok(_) => drop(game.undo()),
                Err(Stop::Illegal(why)) => {
                    return Ok(Some(game.objection(&candidate, &why)?.message()));
                }
                Err(Stop::Error(error)) => return Err(error),
            }
        }
        Ok(None)
    }
}
