//! Lists solutions, by a walk through the labels that best plans have.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Criteria, TileEquivalence};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::{Game, Plan};
use crate::format::board_text;
use crate::meter::Reservation;
use crate::program::{Moves, Program};
use crate::solve::turn::finish;
use crate::solve::{SEARCH, Solutions, Task};

use super::{Halt, ProgramSpace, Ranked, Step, exhausted, with_program};

/// What is kept for each label that has been met.
const BYTES_PER_VISIT: usize = 96;

/// One move of the plan at hand.
struct Level {
    /// Its label, and under `ties by` its depth.
    node: (u32, usize),
    place: u32,
    steps: Vec<Step>,
    /// Whether a best plan has gone through it, and whether some moves lead back to it.
    is_fruitful: bool,
    is_on_circle: bool,
}

struct Listing<'s, 't> {
    search: &'s mut Ranked<'t>,
    found: &'s mut Solutions,
    most: usize,
    /// For the plans and the boards.
    memory: Reservation,
    /// The boards so far, if those are what is listed.
    boards: Option<FxHashSet<String>>,
    /// The numbers of the first plan, which a right plan shares.
    ties: Option<Vec<i64>>,
    levels: Vec<Level>,
    /// Each node's level, or none once it is known to lead to nothing new.
    met: FxHashMap<(u32, usize), Option<usize>>,
}

/// Up to `most` solutions. With no objective, the best plans are the cheapest.
pub fn list(task: &Task, most: usize) -> Result<Solutions> {
    let (Task { puzzle, options, .. }, mut found) = (task, Solutions::default());
    let model = &puzzle.model;
    let is_boards = model.output.is_only_board();
    let mut criteria = Criteria::new(puzzle, options.optimal);
    criteria.lines.retain(|_| !is_boards || options.optimal || model.ranking.is_asked());
    let equivalence = if is_boards { TileEquivalence::default() } else { task.equivalence() };
    let listed = Program::new(puzzle, task.ir(), equivalence, Moves::All, &task.meter)
        .map_err(Halt::from)
        .and_then(|program| {
            finish(with_program(task, &program, async |space: ProgramSpace<'_>| {
                found = Solutions::default();
                let search = &mut Ranked::new(task, &criteria, space.guided());
                if let Some(first) = search.decide().await? {
                    let ties = Game::after(puzzle, &search.moves(&first)?)?.1.ties;
                    let (boards, ties) = (
                        is_boards.then(FxHashSet::default),
                        model.ranking.ties.as_ref().map(|_| ties),
                    );
                    let (memory, levels, met) =
                        (Reservation::new(&task.meter), Vec::new(), FxHashMap::default());
                    Listing { search, found: &mut found, most, memory, boards, ties, levels, met }
                        .run()?;
                }
                // With nothing to rank by, only the walk finds out that no position wins.
                if found.plans.is_empty() && !found.has_more {
                    found.proof = Some(exhausted(task, search.labels.all.len(), search.met_limit));
                }
                Ok(())
            }))
        });
    match task.meter.is_running().map_err(Halt::from).and(listed) {
        Err(Halt::Error(error)) => Err(error),
        Err(Halt::Exhausted(what)) => Ok(Solutions { stop: Some(what), proof: None, ..found }),
        Err(Halt::Outgrown(_)) => unreachable!("a search starts again with wider keys"),
        Ok(()) => Ok(found),
    }
}

impl Listing<'_, '_> {
    fn run(&mut self) -> Result<(), Halt> {
        self.enter(Step { label: 0, place: 0 })?;
        while !self.found.has_more
            && let Some(level) = self.levels.last_mut()
        {
            match level.steps.pop() {
                Some(step) => self.enter(step)?,
                None => self.leave(),
            }
        }
        Ok(())
    }

    fn enter(&mut self, Step { label, place }: Step) -> Result<(), Halt> {
        let depth = self.levels.len();
        let node = (label, self.ties.as_ref().map_or(0, |_| depth));
        if let Some(known) = self.met.get(&node) {
            known.iter().for_each(|&depth| self.levels[depth].is_on_circle = true);
            return Ok(());
        }
        self.met.insert(node, Some(depth));
        let width = self.search.task.puzzle.model.actions.first().map_or(0, |it| it.ties.len());
        let rest = self.ties.as_ref().map(|ties| &ties[depth * width..]);
        let is_fruitful = self.search.is_best(label)? && rest.is_none_or(<[_]>::is_empty);
        let mut steps = Vec::new();
        self.search.steps(label, true, BYTES_PER_VISIT * self.met.len(), &mut steps)?;
        steps.retain(|step| {
            rest.is_none_or(|rest| rest.starts_with(&self.search.notes(step.place)[1..]))
        });
        steps.reverse();
        self.levels.push(Level { node, place, steps, is_fruitful, is_on_circle: false });
        if is_fruitful { self.note() } else { Ok(()) }
    }

    fn leave(&mut self) {
        let Some(Level { node, is_fruitful, is_on_circle, .. }) = self.levels.pop() else { return };
        if is_fruitful && self.boards.is_none() {
            self.found.has_more |= is_on_circle;
            self.levels.last_mut().into_iter().for_each(|level| level.is_fruitful = true);
            self.met.remove(&node);
        } else {
            self.met.insert(node, None);
        }
    }

    fn note(&mut self) -> Result<(), Halt> {
        let places: Vec<_> = self.levels[1..].iter().map(|level| level.place).collect();
        let plan = self.search.moves(&places)?;
        let (game, _) = Game::after(self.search.task.puzzle, &plan)?;
        let board = board_text(game.puzzle, &game.position, game.puzzle.model.output.view());
        if let Some(boards) = &mut self.boards {
            if boards.contains(&board) {
                return Ok(());
            }
            self.memory.add(board.capacity() + BYTES_PER_VISIT)?;
            boards.insert(board);
        }
        let Task { puzzle, meter, .. } = self.search.task;
        // To pass such a plan over would turn a fault of the search into a false proof.
        let mut plan = Plan::replay(puzzle, plan, meter)?.map_err(|flaw| {
            Diagnostic::error(Code::CannotJudge, format!("the plan that `{SEARCH}` found {flaw}"))
        })?;
        plan.optimal = !self.search.criteria.lines.is_empty() || self.ties.is_some();
        Ok(self.found.add(plan, self.most, &mut self.memory)?)
    }
}
