//! What a position is made of.

use crate::grid::{Kind, KindSet, Tile};
use crate::solve::Task;
use crate::sorting::Ordered;

/// With more pieces there are too many positions to look at without a lower bound.
const MAX_PIECES: usize = 4;
const TOO_MANY_PIECES: &str = "more than four pieces can move";

/// A position is the cells of its *pieces*, its `var`s, and its *scenery*: the board with ground in place of the pieces.
pub struct Variables {
    pub pieces: KindSet,
    pub ground: Tile,
}

impl Variables {
    pub fn of(task: &Task) -> Result<Self, &'static str> {
        let (model, board, writes) =
            (&task.puzzle.model, &task.puzzle.start.board, task.write_set());
        if !writes.marks.is_empty() {
            return Err("moves change marks");
        } else if board.count(model.rigid_kinds()) > 0
            || !(writes.written & model.rigid_kinds()).is_empty()
        {
            return Err("it does not move rigid bodies");
        } else if model.actions.iter().any(|action| action.once.is_some()) {
            return Err("it does not remember which `once` moves are spent");
        }
        let count = |kind: &Kind| board.count(KindSet::of(*kind));
        let moving = (writes.written & writes.removed).iter().filter(|kind| count(kind) > 0);
        let blank = model.blank.filter(|it| writes.written.contains(it.kind()));
        let mut moving = Vec::from_iter(
            moving.filter(|&kind| Some(kind) != blank.map(Tile::kind)).ordered_by(count),
        );
        // Where moves leave no blanks, the commonest tile stands in for them.
        let ground =
            blank.or_else(|| Some(board.tiles()[board.find(KindSet::of(moving.pop()?)).next()?]));
        let variables =
            Self { pieces: moving.iter().copied().collect(), ground: ground.unwrap_or_default() };
        match moving.iter().map(count).sum() {
            0 if writes.vars.is_empty() => Err("no piece moves about, and no `var` changes"),
            0..=MAX_PIECES => Ok(variables),
            _ => Err(TOO_MANY_PIECES),
        }
    }

    #[inline]
    pub fn is_piece(&self, tile: Tile) -> bool {
        self.pieces.contains(tile.kind())
    }

    /// What the scenery has where the board has this tile.
    pub fn scenery(&self, tile: Tile) -> Tile {
        if self.is_piece(tile) { self.ground } else { tile }
    }
}
