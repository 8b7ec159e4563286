//! Filling puzzles as they are done on paper: with strokes, crosses and pencil marks.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::analysis::WriteSet;
use crate::diagnostic::Result;
use crate::grid::Cell;
use crate::model::{Action, Model, Type};

use super::choice::Choice;
use super::player::Player;

pub const CROSS: &str = "×";

/// What the player has noted in cells, for themselves: a cross, or glyphs.
pub type Jottings = BTreeSet<(Cell, String)>;

/// Of a puzzle in which each move fills one cell for good.
pub struct Paper {
    pub writes: WriteSet,
    /// Whether a cell can be filled in only one way, so that a drag paints.
    pub is_painted: bool,
    /// Whether what would fill a cell only jots in it.
    pub is_jotting: bool,
    stroke: Option<Stroke>,
}

/// What the first cell of a drag underwent, which the others then do.
#[derive(Clone, Copy)]
enum Stroke {
    Fill,
    Erase,
    Cross,
    Uncross,
}

impl Paper {
    pub fn of(model: &Model) -> Option<Self> {
        let count = |action: &Action, ty| action.parameters.iter().filter(|it| it.ty == ty).count();
        let fills = |it: &Action| count(it, Type::Cell) == 1 && count(it, Type::Dir) == 0;
        let writes = WriteSet::of_model(model);
        let is_final = (writes.removed & writes.written).is_empty() && !writes.written.is_empty();
        let is_painted = matches!(&model.actions[..], [only] if only.parameters.len() == 1);
        (is_final && !model.is_game() && model.actions.iter().all(fills)).then_some(Self {
            writes,
            is_painted,
            is_jotting: false,
            stroke: None,
        })
    }
}

impl Player<'_> {
    pub(super) fn is_jotting(&self) -> bool {
        self.paper.as_ref().is_some_and(|it| it.is_jotting)
    }

    pub(super) fn is_painted(&self) -> bool {
        self.paper.as_ref().is_some_and(|it| it.is_painted)
    }

    pub(super) fn toggle_jotting(&mut self) {
        self.paper.iter_mut().for_each(|it| it.is_jotting ^= true);
    }

    /// Those in cells that are still open. The others come back if their cells are emptied.
    pub(super) fn open_jottings(&self) -> Vec<(Cell, String)> {
        self.jottings.iter().filter(|it| self.is_open(it.0)).cloned().collect()
    }

    fn is_open(&self, cell: Cell) -> bool {
        let kind = self.round.game.tile(cell).map(|it| it.kind());
        self.paper
            .as_ref()
            .zip(kind)
            .is_some_and(|(paper, kind)| paper.writes.removed.contains(kind))
    }

    /// Notes something in an open cell, or rubs it out.
    pub(super) fn jot(&mut self, cell: Cell, text: &str) {
        let jotting = (cell, text.to_owned());
        if self.is_open(cell) && !self.jottings.remove(&jotting) {
            self.jottings.insert(jotting);
        }
    }

    fn is_crossed(&self, cell: Cell) -> bool {
        self.jottings.contains(&(cell, CROSS.into()))
    }

    pub(super) fn begin_stroke(&mut self, cell: Cell, crosses: bool) -> Result<()> {
        let crosses = crosses || self.is_jotting();
        let stroke = match self.is_open(cell) {
            true if self.is_crossed(cell) => Some(Stroke::Uncross),
            _ if crosses => Some(Stroke::Cross),
            _ if Choice::starts_at(&mut self.round.game, cell)? => Some(Stroke::Fill),
            _ => self.round.without_moves_at(cell).map(|_| Stroke::Erase),
        };
        self.paper.iter_mut().for_each(|it| it.stroke = stroke);
        self.sweep(cell)?;
        if stroke.is_none() { self.refuse(cell, None) } else { Ok(()) }
    }

    pub(super) fn sweep(&mut self, cell: Cell) -> Result<()> {
        let Some(paper) = &self.paper else { return Ok(()) };
        self.picker.point(&mut self.round.game, cell)?;
        match (paper.stroke, self.is_crossed(cell)) {
            (Some(Stroke::Cross), false) | (Some(Stroke::Uncross), true) => self.jot(cell, CROSS),
            (Some(Stroke::Erase), _) if self.erased().is_some() => self.erase()?,
            (Some(Stroke::Fill), false) => {
                let choices = Choice::from(&mut self.round.game, cell)?;
                if let Ok(only) = choices.into_iter().exactly_one() {
                    self.play(only.chosen, false)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
