//! `path`: one piece that walks over fixed values, by Dijkstra's algorithm on its cells. The engine
//! gives the moves, so they may have any form.

mod walker;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Result, counted};
use crate::engine::{Change, Game, Move};
use crate::meter::Reservation;
use crate::model::{ActionId, Value};
use crate::program::Halt;

use super::solver::Outcome;
use super::{Attempt, Task};
use walker::{ActionSummary, NOT_ALONE, Walker};

/// For each cell: its cost, where it is reached from, and its place in the queue.
const BYTES_PER_CELL: usize = 28;

struct Walk<'t> {
    task: &'t Task<'t>,
    walker: Walker,
    summaries: Vec<ActionSummary>,
    game: Game<'t>,
    /// Where the piece stands in the game.
    cell: usize,
    /// The hubs whose moves have been offered, each from its cheapest cell.
    hubs: FxHashSet<(ActionId, Vec<Option<i64>>)>,
    candidates: Vec<Move>,
}

pub fn solve(task: &Task) -> Outcome {
    let walker = Walker::of(task)?;
    task.check_is_by_cost()?;
    task.begin()?;
    let summaries =
        task.puzzle.model.actions.iter().map(|action| ActionSummary::of(action, &walker)).collect();
    let (game, cell, hubs) = (task.game(), walker.start, FxHashSet::default());
    Ok(Walk { task, walker, summaries, game, cell, hubs, candidates: Vec::new() }.run()?)
}

impl Walk<'_> {
    fn run(&mut self) -> Result<Attempt, Halt> {
        let (area, mut memory) =
            (self.task.puzzle.geometry().area(), Reservation::new(&self.task.meter));
        memory.set(area * BYTES_PER_CELL)?;
        let (mut costs, mut origins) = (vec![u64::MAX; area], vec![u32::MAX; area]);
        let (mut open, mut reached) = (BinaryHeap::from([Reverse((0, self.cell))]), 0);
        costs[self.cell] = 0;
        while let Some(Reverse((cost, cell))) = open.pop() {
            self.task.meter.spend(8)?;
            if cost > costs[cell] {
                continue;
            }
            reached += 1;
            self.go_to(cell);
            if self.game.is_won()? {
                self.task.note(reached);
                return self.plan(&origins);
            }
            let is_alone = self.each_move(|_, target, price| {
                if cost + price < costs[target] {
                    (costs[target], origins[target]) = (cost + price, cell as u32);
                    open.push(Reverse((cost + price, target)));
                }
            })?;
            if !is_alone {
                return Ok(Attempt::Declined(NOT_ALONE.into()));
            }
            memory.set(area.max(open.len()) * BYTES_PER_CELL + 64 * self.hubs.len())?;
        }
        let piece = self.task.puzzle.model.tile_name(self.walker.tile);
        Ok(Attempt::Impossible(format!(
            "the {piece} can reach {}, and wins in none",
            counted(reached, "cell")
        )))
    }

    fn go_to(&mut self, cell: usize) {
        let board = &mut self.game.position.board;
        board.set(std::mem::replace(&mut self.cell, cell), self.walker.blank.into());
        board.set(cell, self.walker.tile.into());
    }

    /// Shows `visit` each move, the cell that it leads to, and its cost. Returns whether those are
    /// all that the moves change.
    fn each_move(&mut self, mut visit: impl FnMut(&Move, usize, u64)) -> Result<bool> {
        let (model, geometry) = (&self.task.puzzle.model, self.task.puzzle.geometry());
        let (here, mut candidates) =
            (Value::Cell(geometry.cell(self.cell)), std::mem::take(&mut self.candidates));
        for id in model.action_ids() {
            let (action, is_plain) = (model.action(id), self.summaries[id.0 as usize].is_plain);
            if !self.is_first_at_hub(id, here)? {
                continue;
            }
            candidates.clear();
            self.game.candidates(id, &[Some(here).filter(|_| is_plain)], &mut candidates)?;
            for candidate in &candidates {
                let target = candidate.args.last().and_then(|to| geometry.index(to.as_cell()?));
                let is_free = |&cell: &usize| self.game.board().tiles()[cell] == self.walker.blank;
                if let Some(target) =
                    target.filter(is_free).filter(|_| is_plain && model.nevers.is_empty())
                {
                    visit(
                        candidate,
                        target,
                        action.checked_cost(self.game.scope_of(candidate).number(&action.cost)?)?,
                    );
                    continue;
                }
                let mut outcome = Some(None);
                self.game.try_move(candidate.clone(), |after, _, cost| {
                    outcome = destination(after, &self.walker, self.cell)
                        .map(|target| Some((target, cost)))
                })?;
                let Some(step) = outcome else { return Ok(false) };
                step.into_iter().for_each(|(target, cost)| visit(candidate, target, cost));
            }
        }
        self.candidates = candidates;
        Ok(true)
    }

    /// Whether an action may offer something from here that it has not from a cheaper cell.
    fn is_first_at_hub(&mut self, id: ActionId, here: Value) -> Result<bool> {
        let Some(marks) = &self.summaries[id.0 as usize].hub else { return Ok(true) };
        let values =
            marks.iter().map(|mark| self.game.position.marks[mark.index].get(self.cell)).collect();
        let from = &self.task.puzzle.model.action(id).parameters[0];
        Ok(self.game.scope().is(here, &from.domain)? && self.hubs.insert((id, values)))
    }

    /// The moves that lead to where the piece stands.
    fn plan(&mut self, origins: &[u32]) -> Result<Attempt, Halt> {
        let back =
            |&cell: &usize| Some(origins[cell] as usize).filter(|_| origins[cell] != u32::MAX);
        let cells: Vec<_> = std::iter::successors(Some(self.cell), back).collect();
        if !self.task.puzzle.allows(cells.len() as u64 - 1) {
            return Ok(Attempt::GaveUp("the cheapest walk is over the limit".into()));
        }
        let mut plan = Vec::new();
        for [next, cell] in cells.array_windows().rev() {
            let mut cheapest: Option<(u64, Move)> = None;
            self.hubs.clear();
            self.go_to(*cell);
            self.each_move(|chosen, target, cost| {
                if target == *next && cheapest.as_ref().is_none_or(|known| cost < known.0) {
                    cheapest = Some((cost, chosen.clone()));
                }
            })?;
            plan.extend(cheapest.map(|(_, chosen)| chosen));
        }
        Ok(Attempt::Cheapest(plan))
    }
}

/// Where the last move has taken the piece from `origin`, unless it has done anything else.
fn destination(after: &Game, walker: &Walker, origin: usize) -> Option<usize> {
    let (tiles, start) = (after.board().tiles(), after.puzzle.start.board.tiles());
    let mut target = Some(origin).filter(|&cell| tiles[cell] == walker.tile);
    for change in after.last_changes() {
        let &Change::Cell { index, .. } = change else { return None };
        let ground = if index == walker.start { walker.blank } else { start[index] };
        if tiles[index] == walker.tile && ground == walker.blank {
            (*target.get_or_insert(index) == index).then_some(())?;
        } else if tiles[index] != ground {
            return None;
        }
    }
    target
}
