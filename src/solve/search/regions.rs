//! Puzzles in which each move clears the region of one cell, until none is left of some kinds of tile.
//!
//! Claim: every plan has a move for each region of those kinds at the start. Reason: a move writes none of the kinds, and
//! clears one whole region and no part of another. So the regions are cleared in reading order, and nothing is searched.

use itertools::Itertools;
use smallvec::smallvec;

use crate::engine::{Move, Replay, Stop};
use crate::grid::{Dir, KindSet};
use crate::ir::{Expr, Ir, Op};
use crate::model::{ActionId, Value};
use crate::solve::{Attempt, Task};

use super::heuristic::recoloured;
use super::space::Halt;

/// A cheapest plan, unless the puzzle is of another kind or its other rules are in the way.
pub async fn clear(task: &Task<'_>) -> Result<Option<Attempt>, Halt> {
    let Some(kinds) = cleared_kinds(task.ir()).filter(|_| !task.is_ranked()) else {
        return Ok(None);
    };
    task.begin()?;
    task.enter("regions");
    task.set_confident(true).await;
    let (puzzle, mut replay) = (task.puzzle, Replay::new(task.puzzle, &task.meter));
    for index in puzzle.start.board.find(kinds) {
        if kinds.contains(replay.game.board().tiles()[index].kind()) {
            task.pause().await;
            let args = smallvec![Value::Cell(puzzle.geometry().cell(index))];
            match replay.make(Move { action: ActionId(0), args }) {
                Ok(()) => task.note(1),
                Err(Stop::Illegal(_)) => break,
                Err(Stop::Error(error)) => return Err(error.into()),
            }
        }
    }
    task.set_confident(false).await;
    Ok(replay.finish()?.ok().map(|plan| Attempt::Cheapest(task.vouch_for(plan))))
}

/// The kinds that a goal wants gone, if the only action clears a region of them at a fixed cost.
fn cleared_kinds(ir: &Ir) -> Option<KindSet> {
    let action =
        ir.actions.iter().exactly_one().ok().filter(|it| it.cost.constant_number().is_some())?;
    let (seed, (cells, tile)) =
        (action.parameters.iter().exactly_one().ok()?, recoloured(&action.effects)?);
    let Op::Flood { seeds, through, dirs } = cells.op() else { return None };
    let dirs: Vec<Dir> =
        dirs.constant_list()?.iter().map(|it| it.as_dir()).collect::<Option<_>>()?;
    (seeds.single()?.is_local(seed.slot) && dirs.iter().all(|&dir| dirs.contains(&-dir)))
        .then_some(())?;
    let written = tile.constant()?.as_tile()?.kind();
    let starts_in = |kinds: KindSet| {
        seed.domain
            .factors()
            .into_iter()
            .filter_map(Expr::kinds)
            .any(|it| it.without(kinds).is_empty())
    };
    // `region` asks whether its cell is on the board.
    let always_holds = |test: &Expr| match test.op() {
        Op::Is { value, domain } => {
            value.is_local(seed.slot) && domain.kinds().is_some_and(starts_in)
        }
        _ => false,
    };
    let through = match through.op() {
        Op::If(it) if always_holds(&it.test) => &it.then,
        _ => through,
    };
    let keeps_to = |kinds| match through.op() {
        Op::Holding(tile) => matches!(tile.op(), Op::TileAt(cell) if cell.is_local(seed.slot)),
        _ => through.kinds() == Some(kinds) && starts_in(kinds),
    };
    ir.goals
        .iter()
        .filter_map(absent_kinds)
        .find(|&kinds| !kinds.contains(written) && keeps_to(kinds))
}

fn absent_kinds(goal: &Expr) -> Option<KindSet> {
    match goal.op() {
        Op::And(left, right) => absent_kinds(left).or_else(|| absent_kinds(right)),
        Op::Not(inner) if let Op::Some(set) = inner.op() => set.kinds(),
        _ => None,
    }
}
