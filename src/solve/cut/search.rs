use itertools::Itertools;

use crate::analysis::{GroundOperator, PlanningTask, Stencil, Symbol};
use crate::meter::Exhausted;
use crate::solve::Task;
use crate::solve::solver::NoAnswer;
use crate::sorting::Ordered;

use super::paths::Paths;

/// A depth-first search for the changes that close every forbidden path.
pub struct Search<'c> {
    planning: &'c PlanningTask<'c>,
    task: &'c Task<'c>,
    paths: Vec<Paths<'c>>,
    board: Vec<Symbol>,
    plan: Vec<GroundOperator>,
    /// Whether a larger budget could do better.
    pub needs_more: bool,
    /// The most that the rest of the plan may cost.
    allowance: u64,
    /// This thread's steps at which to stop.
    until: u64,
    /// The open paths at the start.
    first_paths: Vec<Option<Vec<usize>>>,
}

/// A shortest path of each connection that has one.
fn open_paths(paths: &[Paths]) -> Vec<Option<Vec<usize>>> {
    paths.iter().map(|paths| paths.shortest(&[])).collect()
}

impl<'c> Search<'c> {
    pub fn new(
        planning: &'c PlanningTask,
        task: &'c Task,
        paths: Vec<Paths<'c>>,
        until: u64,
    ) -> Self {
        Self {
            planning,
            task,
            first_paths: open_paths(&paths),
            paths,
            board: planning.start.clone(),
            plan: Vec::new(),
            needs_more: false,
            allowance: u64::MAX,
            until,
        }
    }

    /// A plan of at most so many changes.
    pub fn plan_within(&mut self, budget: u64) -> Result<Option<Vec<GroundOperator>>, NoAnswer> {
        self.needs_more = false;
        let is_found = self.within(budget, &self.first_paths.clone())?;
        Ok(is_found.then(|| std::mem::take(&mut self.plan)))
    }

    /// From now on seeks only plans that cost less than this one, and returns whether any can.
    pub fn undercut(&mut self, plan: &[GroundOperator]) -> bool {
        let cost: u64 = plan.iter().map(|&operator| self.planning.cost(operator)).sum();
        cost.checked_sub(1).map(|less| self.allowance = less).is_some()
    }

    fn write(&mut self, index: usize, symbol: Symbol) -> Symbol {
        self.paths.iter_mut().for_each(|paths| paths.write(index, symbol));
        std::mem::replace(&mut self.board[index], symbol)
    }

    /// Whether so many more changes can meet the goal. If so, they are added to the plan.
    fn within(&mut self, budget: u64, open: &[Option<Vec<usize>>]) -> Result<bool, NoAnswer> {
        self.task.begin()?;
        self.task.note(1);
        if self.task.meter.own_steps() > self.until {
            return Err(Exhausted::Time.into());
        }
        // A cell that the goal forbids must be changed, as a path of one cell must.
        let fault = self.planning.goal.forbidden.members(&self.board).next().map(|cell| vec![cell]);
        let Some(path) = fault.as_ref().or(open.iter().flatten().min_by_key(|path| path.len()))
        else {
            return Ok(true);
        };
        let is_fixed = |&cell: &usize| self.changes(cell).next().is_none();
        if self.task.meter.paced(self.planning.stencils.len(), path).all(is_fixed) {
            return Ok(false);
        }
        if budget == 0 || budget == 1 && fault.is_none() {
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
            if self.starting_with(cell, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The same, where the next change is to this cell.
    fn starting_with(&mut self, cell: usize, budget: u64) -> Result<bool, NoAnswer> {
        for (operator, new) in self.changes(cell).collect_vec() {
            let (old, cost) = (self.write(cell, new), self.planning.cost(operator));
            self.plan.push(operator);
            self.allowance -= cost;
            let is_found = self.within(budget - 1, &open_paths(&self.paths))?;
            self.allowance += cost;
            self.write(cell, old);
            if is_found {
                return Ok(true);
            }
            self.plan.pop();
        }
        Ok(false)
    }

    /// The cheapest move for each symbol that the cell can become, within the allowance.
    fn changes(&self, index: usize) -> impl Iterator<Item = (GroundOperator, Symbol)> {
        let (planning, old) = (self.planning, self.board[index]);
        let change = move |(id, stencil): (usize, &Stencil)| {
            let effect = stencil.writes().next()?;
            let operator = GroundOperator::new(
                id,
                planning.geometry.shift(planning.geometry.cell(index), -effect.offset),
            );
            Some((operator, effect.map.apply(old)))
                .filter(|&(_, new)| new != old && planning.applies(operator, &self.board))
                .filter(|_| stencil.cost <= self.allowance)
        };
        planning
            .stencils
            .iter()
            .enumerate()
            .filter_map(change)
            .ordered_by(|&(operator, new)| (new, planning.cost(operator)))
            .dedup_by(|a, b| a.1 == b.1)
    }

    /// Whether more paths than the budget share no cell.
    fn exceeds(&self, budget: u64) -> bool {
        let (mut used, mut count) = (Vec::new(), 0);
        for paths in &self.paths {
            while count <= budget
                && self.task.meter.is_running().is_ok()
                && let Some(path) = paths.shortest(&used)
            {
                used.extend(path);
                count += 1;
            }
        }
        count > budget
    }

    /// One change that closes each path that is `open`, and opens none of the others.
    fn last_change(&self, open: &[Option<Vec<usize>>]) -> Option<GroundOperator> {
        let sides = || self.paths.iter().zip(open);
        let bottlenecks =
            sides().filter_map(|(paths, path)| Some(paths.bottlenecks(path.as_ref()?)));
        let cells = bottlenecks
            .reduce(|all, more| all.intersection(&more))
            .filter(|cells| !cells.is_empty())?;
        let gaps = sides().map(|(paths, path)| path.is_none().then(|| paths.gaps())).collect_vec();
        let closes = |cell, new| {
            !self.planning.goal.forbidden.contains(cell, new)
                && self.paths.iter().zip(&gaps).all(|(paths, gaps)| {
                    !paths.admits(cell, new)
                        || gaps.as_ref().is_some_and(|gaps| !gaps.contains(cell))
                })
        };
        self.task
            .meter
            .paced(self.planning.stencils.len(), cells.iter())
            .find_map(|cell| self.changes(cell).find(|&(_, new)| closes(cell, new)))
            .map(|(operator, _)| operator)
    }
}
