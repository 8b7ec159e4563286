//! Drawing on edges. Each touch of an edge makes the next of its moves in place of the last, and after them all none.

use crate::diagnostic::Result;
use crate::engine::Move;
use crate::grid::{Cell, Dir, Edge};
use crate::model::EdgeStyle;

use super::choice::Choice;
use super::player::Player;

/// Of the stroke at hand: the edge that it last touched, and whether its first one had been drawn on.
#[derive(Default)]
pub struct Pen(Option<(Edge, bool)>);

impl Player<'_> {
    pub(super) fn begin_line(&mut self, cell: Cell, side: Dir) -> Result<()> {
        self.pen = Pen::default();
        self.trace(cell, side)
    }

    /// A line that links cells takes the cursor with it.
    pub(super) fn draw(&mut self, side: Dir) -> Result<()> {
        let (cell, model) = (self.picker.cursor, &self.round.game.puzzle.model);
        if model.actions.iter().all(|it| it.edge_place().is_none()) {
            return self.arrow(side);
        }
        let is_linking = model.edges.iter().any(|it| it.style == EdgeStyle::Linking);
        self.begin_line(cell, side)?;
        self.picker.cursor = cell;
        self.picker.point(&mut self.round.game, if is_linking { cell + side } else { cell })
    }

    /// A stroke either draws on bare edges or goes over drawn ones, as its first did.
    pub(super) fn trace(&mut self, cell: Cell, side: Dir) -> Result<()> {
        let puzzle = self.round.game.puzzle;
        let Some(edge) = puzzle.geometry().edge(cell, side) else { return Ok(()) };
        let is_own = |it: &Move| puzzle.model.action(it.action).edge(&it.args) == Some(edge);
        let last = self.round.moves().into_iter().rfind(is_own);
        let (touched, redraws) = self.pen.0.map_or((None, last.is_some()), |it| (Some(it.0), it.1));
        self.pen = Pen(Some((edge, redraws)));
        if touched == Some(edge) || redraws != last.is_some() {
            return Ok(());
        }
        let bare = self.round.without(|chosen, _| is_own(chosen));
        let last = last.filter(|_| bare.is_some());
        bare.into_iter().for_each(|it| self.round = it);
        let choices = Choice::from(&mut self.round.game, edge.cell)?;
        let mut moves = choices.into_iter().map(|it| it.chosen).filter(is_own);
        last.into_iter().for_each(|last| _ = moves.find(|it| *it == last));
        match moves.next() {
            Some(next) => self.play(next, false),
            None => self.picker.release(&mut self.round.game),
        }
    }
}
