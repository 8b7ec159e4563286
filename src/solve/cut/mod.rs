//! `cut`: moves that change one cell each, and a goal that forbids connections.
//!
//! While a forbidden path is open, every plan changes a cell on it. So it branches on the cells of
//! a shortest one, with a growing budget. The last change is not tried cell by cell: it must be at
//! a cell that every open path goes through, and must open no other.

mod paths;

use itertools::Itertools;

use crate::analysis::{Compiled, Placement, Possible, Stencil, Symbol};
use crate::diagnostic::counted;

use super::solver::Setback;
use super::task::Exhausted;
use super::{Attempt, Task};
use paths::Paths;

/// The most changes that are tried.
const MAX_DEPTH: u64 = 16;

pub fn solve(compiled: &Compiled, task: &Task) -> Result<Attempt, Setback> {
    let mut search = Search {
        compiled,
        task,
        paths: paths(compiled)?,
        board: compiled.start.clone(),
        plan: Vec::new(),
        needs_more: true,
    };
    let open = search.open_paths();
    for budget in 0..=task.limit().min(MAX_DEPTH) {
        search.needs_more = false;
        if search.within(budget, &open)? {
            return Ok(Attempt::plan(compiled, search.plan, compiled.uniform_cost().is_some()));
        }
        if !search.needs_more {
            return Ok(Attempt::Impossible(
                "a forbidden path stays open whatever is changed".into(),
            ));
        }
    }
    Ok(match task.limit() {
        limit @ ..=MAX_DEPTH => Attempt::Impossible(format!(
            "a forbidden path is open after any {}",
            counted(limit, "change")
        )),
        _ => Attempt::GaveUp(format!("no plan has {MAX_DEPTH} moves or fewer")),
    })
}

/// The paths of each forbidden connection, if the puzzle is one of cutting them.
fn paths<'c>(compiled: &'c Compiled) -> Result<Vec<Paths<'c>>, &'static str> {
    if compiled.goal.separations.is_empty() {
        return Err("the goal forbids no connection");
    }
    let is_local = |stencil: &Stencil| {
        let tests = stencil.touches.iter().filter(|touch| {
            !(compiled.live - touch.allowed).is_empty() || !touch.map.is_identity()
        });
        tests.count() == 1
    };
    if !compiled.stencils.iter().all(is_local) {
        return Err("some move involves more than one cell");
    }
    let possible = Possible::coarse(compiled);
    let paths = compiled
        .goal
        .separations
        .iter()
        .map(|separation| Paths::new(compiled, separation, &possible))
        .collect::<Option<_>>();
    paths.ok_or("a move can change the ends of a forbidden connection")
}

struct Search<'c> {
    compiled: &'c Compiled<'c>,
    task: &'c Task<'c>,
    paths: Vec<Paths<'c>>,
    board: Vec<Symbol>,
    plan: Vec<Placement>,
    /// Whether a larger budget could do better.
    needs_more: bool,
}

impl Search<'_> {
    /// A shortest path of each connection that has one.
    fn open_paths(&self) -> Vec<Option<Vec<usize>>> {
        self.paths.iter().map(|paths| paths.shortest(&[])).collect()
    }

    fn write(&mut self, index: usize, symbol: Symbol) -> Symbol {
        self.paths.iter_mut().for_each(|paths| paths.write(index, symbol));
        std::mem::replace(&mut self.board[index], symbol)
    }

    /// Whether so many more changes can close every path. If so, they are added to the plan.
    fn within(&mut self, budget: u64, open: &[Option<Vec<usize>>]) -> Result<bool, Exhausted> {
        self.task.tick(1)?;

        let Some(path) = open.iter().flatten().min_by_key(|path| path.len()) else {
            return Ok(true);
        };
        if path.iter().all(|&cell| self.changes(cell).next().is_none()) {
            return Ok(false);
        }
        if budget < 2 {
            self.needs_more = true;
            let last = if budget == 1 { self.last_change(open) } else { None };
            self.plan.extend(last);
            return Ok(last.is_some());
        }
        // A bottleneck is likeliest at an end; a bound is worth its cost only once those have
        // failed.
        let (front, back) = path.split_at(path.len() / 2);
        for (turn, &cell) in back.iter().rev().interleave(front).enumerate() {
            if turn == 2 && self.exceeds(budget) {
                self.needs_more = true;
                break;
            }
            for (placement, new) in self.changes(cell).collect_vec() {
                let old = self.write(cell, new);
                self.plan.push(placement);
                if self.within(budget - 1, &self.open_paths())? {
                    return Ok(true);
                }
                self.plan.pop();
                self.write(cell, old);
            }
        }
        Ok(false)
    }

    /// One move for each symbol that the cell can become.
    fn changes(&self, index: usize) -> impl Iterator<Item = (Placement, Symbol)> {
        let (compiled, old) = (self.compiled, self.board[index]);
        let change = move |(id, stencil): (usize, &Stencil)| {
            let touch = stencil.writes().next()?;
            let placement = Placement::new(
                id,
                compiled.geometry.shift(compiled.geometry.cell(index), -touch.offset),
            );
            Some((placement, touch.map.apply(old)))
                .filter(|&(_, new)| new != old && compiled.applies(placement, &self.board))
        };
        compiled
            .stencils
            .iter()
            .enumerate()
            .filter_map(change)
            .sorted_by_key(|&(placement, new)| (new, compiled.stencil(placement).cost))
            .dedup_by(|a, b| a.1 == b.1)
    }

    /// Whether more paths than the budget share no cell.
    fn exceeds(&self, budget: u64) -> bool {
        let (mut used, mut count) = (Vec::new(), 0);
        for paths in &self.paths {
            while count <= budget
                && let Some(path) = paths.shortest(&used)
            {
                used.extend(path);
                count += 1;
            }
        }
        count > budget
    }

    /// One change that closes each path that is `open`, and opens none of the others.
    fn last_change(&self, open: &[Option<Vec<usize>>]) -> Option<Placement> {
        let sides = || self.paths.iter().zip(open);
        let bottlenecks =
            sides().filter_map(|(paths, path)| Some(paths.bottlenecks(path.as_ref()?)));
        let cells = bottlenecks
            .reduce(|all, more| all.intersection(&more))
            .filter(|cells| !cells.is_empty())?;
        let gaps = sides().map(|(paths, path)| path.is_none().then(|| paths.gaps())).collect_vec();
        let closes = |cell, new| {
            self.paths.iter().zip(&gaps).all(|(paths, gaps)| {
                !paths.admits(cell, new) || gaps.as_ref().is_some_and(|gaps| !gaps.contains(cell))
            })
        };
        cells
            .iter()
            .find_map(|cell| self.changes(cell).find(|&(_, new)| closes(cell, new)))
            .map(|(placement, _)| placement)
    }
}
