//! What a position is made of.

use itertools::Itertools;

use crate::analysis::WriteSet;
use crate::grid::{Axis, Kind, KindSet, Tile};
use crate::ir::{Action, Effect, Expr, Op};
use crate::model::Value;
use crate::solve::Task;
use crate::sorting::Ordered;

use super::scenic;

/// With more pieces there are too many positions to look at without a lower bound.
const MAX_PIECES: usize = 4;
pub const CHANGING_MARKS: &str = "the marks that moves change depend on the pieces";
const TOO_MANY_PIECES: &str = "more than four pieces can move";

/// A position is the cells of its *pieces*, its `var`s, and its *scenery*: the marks, and the board with ground in
/// place of the pieces.
pub struct Variables {
    pub pieces: KindSet,
    pub ground: Tile,
    /// Where there is no piece: two `var`s that are the row and the column of a cell, and take its place.
    pub cursor: Option<[usize; 2]>,
    /// By action: how many of its effects come before the [`scenic`] ones.
    pub own_effects: Vec<usize>,
    /// Whether those take marks away, which the search can follow only as a [trail](super::trail).
    pub loses_marks: bool,
}

impl Variables {
    pub fn of(task: &Task) -> Result<Self, &'static str> {
        let (model, board) = (&task.puzzle.model, &task.puzzle.start.board);
        if board.count(model.rigid_kinds()) > 0
            || !(task.write_set().written & model.rigid_kinds()).is_empty()
        {
            return Err("it does not move rigid bodies");
        } else if model.actions.iter().any(|action| action.once.is_some()) {
            return Err("it does not remember which `once` moves are spent");
        }
        let [all, own] = [|it: &[_]| it.len(), scenic::start]
            .map(|count| model.actions.iter().map(|it| count(&it.effects)).collect_vec());
        if own != all {
            let inference = WriteSet::of_puzzle(task.puzzle).1;
            let writes = model
                .actions
                .iter()
                .zip(&own)
                .map(|(it, &own)| WriteSet::of_effects(&inference, it, 0..own));
            let variables =
                Self::with(task, &writes.fold(WriteSet::default(), WriteSet::union), own);
            if variables.as_ref().is_ok_and(|it| !it.loses_marks && scenic::are_blind(model, it)) {
                return variables;
            }
        }
        Self::with(task, task.write_set(), all)
    }

    fn with(task: &Task, writes: &WriteSet, own_effects: Vec<usize>) -> Result<Self, &'static str> {
        let (model, board) = (&task.puzzle.model, &task.puzzle.start.board);
        let loses_marks = !writes.marks.is_empty();
        let gives_mark = |effect: &Effect| matches!(effect, Effect::Mark { value: Some(_), .. });
        let mut actions = task.ir().actions.iter().zip(&own_effects);
        let is_given = actions.any(|(it, &own)| Effect::any(&it.effects[..own], gives_mark));
        if loses_marks && (is_given || model.marks.len() >= i64::BITS as usize) {
            return Err(CHANGING_MARKS);
        }
        let count = |kind: &Kind| board.count(KindSet::of(*kind));
        let may_appear = only_carries(task, &own_effects);
        let moving =
            (writes.written & writes.removed).iter().filter(|kind| may_appear || count(kind) > 0);
        let blank = model.blank.filter(|it| writes.written.contains(it.kind()));
        let mut moving = Vec::from_iter(
            moving.filter(|&kind| Some(kind) != blank.map(Tile::kind)).ordered_by(count),
        );
        // Where moves leave no blanks, the commonest tile stands in for them.
        let ground =
            blank.or_else(|| Some(board.tiles()[board.find(KindSet::of(moving.pop()?)).next()?]));
        let pieces: KindSet = moving.into_iter().collect();
        if pieces.is_empty() && writes.vars.is_empty() {
            return Err("no piece moves about, and no `var` changes");
        }
        (board.count(pieces) <= MAX_PIECES).then_some(()).ok_or(TOO_MANY_PIECES)?;
        let cursor = pieces.is_empty().then(|| cursor(task)).flatten();
        Ok(Self { pieces, ground: ground.unwrap_or_default(), cursor, own_effects, loses_marks })
    }

    #[inline]
    pub fn is_piece(&self, tile: Tile) -> bool {
        self.pieces.contains(tile.kind())
    }

    /// The kinds of the pieces and of the ground.
    pub fn underfoot(&self) -> KindSet {
        self.pieces | KindSet::of(self.ground.kind())
    }

    /// What the scenery has where the board has this tile.
    pub fn scenery(&self, tile: Tile) -> Tile {
        if self.is_piece(tile) { self.ground } else { tile }
    }
}

/// The first two `var`s from which a move makes a cell, and that have a value for each row and for each column.
fn cursor(task: &Task) -> Option<[usize; 2]> {
    let (puzzle, mut found) = (task.puzzle, None);
    let var_in = |number: &Expr, axis| {
        (0..puzzle.var_ranges.len()).find(|&var| {
            let range = &puzzle.var_ranges[var];
            range.end().checked_sub(*range.start())
                == Some(i64::from(puzzle.geometry().side(axis)) - 1)
                && range.contains(&puzzle.start.vars[var])
                && number.any(&|part| *part.op() == Op::Var(var))
        })
    };
    for expr in task.ir().actions.iter().flat_map(Action::exprs) {
        expr.visit(&mut |part| {
            if let (None, Op::At { row, col }) = (found, part.op()) {
                found =
                    var_in(row, Axis::Row).zip(var_in(col, Axis::Col)).filter(|it| it.0 != it.1);
            }
        });
    }
    found.map(Into::into)
}

/// Whether moves carry something about, and put tiles on one cell at a time. A kind that comes and goes is then likely to be a
/// piece even if the board starts without it, as when a walker enters or turns into another tile. To clear a kind, and then
/// put it on a cell, is to carry it too.
fn only_carries(task: &Task, own_effects: &[usize]) -> bool {
    let any = |test: &dyn Fn(&Effect) -> bool| {
        let mut actions = task.ir().actions.iter().zip(own_effects);
        actions.any(|(it, &own)| Effect::any(&it.effects[..own], test))
    };
    let blank = task.puzzle.model.blank.map(Value::Tile);
    let clears = |effect: &Effect| match effect {
        Effect::Becomes { cells, tile } => {
            cells.kinds().is_some() && blank.is_some_and(|it| tile.constant() == Some(it))
        }
        _ => false,
    };
    any(&|it| matches!(it, Effect::Move(_)) || clears(it))
        && !any(&|it| it.writes_set() && !clears(it))
}
