//! The positions of any puzzle, with a program making the moves. Stencils that only approximate
//! the rules still give the bounds.

use std::sync::Arc;

use itertools::Itertools;

use crate::analysis::{Edit, Layout, PlanningTask};
use crate::engine::{Game, Move};
use crate::meter::Exhausted;
use crate::program::{Halt, KeyFormat, Machine, Program, Successors};
use crate::solve::Task;

use super::goal_counters::GoalCounters;
use super::heuristic::{Flooding, Heuristic};
use super::space::{Estimate, Precomputation, Space, Traits, hash};

/// Where a position has more moves than this, counting each successor's own takes too long.
const FEW_MOVES: usize = 16;

#[derive(Clone)]
pub struct ProgramSpace<'p> {
    program: &'p Program<'p>,
    planning: Option<&'p PlanningTask<'p>>,
    machine: Box<dyn Machine<'p> + 'p>,
    start: Vec<u64>,
    step_cost: Option<u64>,
    is_graded: bool,
    /// How many successors the last expansion had.
    moves: usize,
    guide: Option<Guide<'p>>,
    flooding: Option<Flooding>,
    task: &'p Task<'p>,
}

/// The machine's position as symbols, for a heuristic to read.
#[derive(Clone)]
struct Guide<'p> {
    heuristic: Arc<Heuristic>,
    layout: Layout,
    goal: GoalCounters<'p>,
    changed: Vec<usize>,
}

impl<'p> ProgramSpace<'p> {
    pub fn new(
        task: &'p Task<'p>,
        program: &'p Program<'p>,
        format: KeyFormat,
    ) -> Result<Self, Halt> {
        let mut machine = program.machine(format);
        let costs = task.puzzle.model.actions.iter().map(|action| action.cost.constant());
        let step_cost = costs.dedup().exactly_one().ok().flatten().filter(|&cost| cost > 0);
        Ok(Self {
            program,
            planning: task.planning().ok(),
            start: machine.key()?,
            machine,
            step_cost: step_cost.map(|cost| cost as u64),
            is_graded: task.planning().is_ok_and(PlanningTask::is_graded),
            moves: 0,
            guide: None,
            flooding: None,
            task,
        })
    }

    /// Takes up a heuristic, if it can tell anything, and goes to the start.
    fn follow_heuristic(&mut self, heuristic: Heuristic) {
        self.start();
        self.guide = self.planning.filter(|_| !heuristic.is_blind()).map(|planning| Guide {
            layout: planning.layout(heuristic.listed),
            heuristic: Arc::new(heuristic),
            goal: GoalCounters::new(&planning.goal, &planning.start),
            changed: Vec::new(),
        });
    }

    /// The value of an objective, for a plan that ends at the loaded position with these metrics.
    pub fn objective(&mut self, line: usize, metrics: &[u64]) -> Result<i64, Halt> {
        self.machine.objective(line, metrics)
    }

    /// With the heuristic that needs no precomputation.
    pub fn guided(mut self) -> Self {
        self.flooding = Flooding::new(self.task);
        self.planning.into_iter().for_each(|it| self.follow_heuristic(Heuristic::new(it)));
        self
    }
}

impl Space for ProgramSpace<'_> {
    #[inline]
    fn words(&self) -> usize {
        self.start.len()
    }

    fn start(&mut self) -> Vec<u64> {
        let start = self.start.clone();
        self.load(&start);
        start
    }

    #[inline]
    fn load(&mut self, key: &[u64]) {
        self.machine.load(key, self.guide.as_mut().map(|guide| &mut guide.changed));
        let Some((guide, planning)) = self.guide.as_mut().zip(self.planning) else { return };
        for index in planning.meter.paced(4, guide.changed.drain(..)) {
            let content = self.program.content(self.machine.code_at(index));
            let new = planning.alphabet.symbol(content).expect("all that rules write has a symbol");
            guide.goal.record(Edit {
                index: index as u32,
                old: guide.layout.set(index as u32, new),
                new,
            });
        }
    }

    fn is_won(&mut self) -> Result<bool, Halt> {
        self.machine.is_won()
    }

    #[inline]
    fn expand(&mut self, successors: &mut Successors) -> Result<(), Halt> {
        self.machine.expand(successors)?;
        self.moves = successors.costs.len();
        Ok(())
    }

    fn follow(&mut self, successors: &Successors, place: usize, plan: &mut Vec<Move>) {
        plan.extend(successors.moves.iter().map(|moves| moves[place].clone()));
        self.load(&successors.keys[place * self.words()..][..self.words()]);
    }

    fn mirror(&mut self, game: &Game) -> Result<Vec<u64>, Halt> {
        let key = self.machine.key_after(game)?;
        self.load(&key);
        Ok(key)
    }

    fn estimate(&mut self) -> Option<Estimate> {
        if let Some(flooding) = &mut self.flooding {
            self.task.meter.spend(flooding.steps()).ok()?;
            let bound = flooding.bound(|index| self.machine.code_at(index));
            return Some(Estimate { bound, guess: bound.saturating_add(self.machine.shortfall()) });
        }
        let Some((guide, planning)) = self.guide.as_ref().zip(self.planning) else {
            return Some(Estimate { bound: 0, guess: self.machine.shortfall() });
        };
        planning.meter.spend(guide.heuristic.steps).ok()?;
        let Estimate { bound, guess } = guide.heuristic.estimate(&guide.layout, &guide.goal)?;
        let rest = if planning.goal.is_countable() { 0 } else { self.machine.shortfall() };
        Some(Estimate { bound, guess: guess.saturating_add(rest) })
    }

    fn estimate_after(&mut self, _: usize, key: &[u64], _: u64) -> Option<Estimate> {
        self.load(key);
        self.estimate()
    }

    /// Among many moves, it is a number that scatters the choice.
    fn mobility_after(&mut self, _: usize, key: &[u64]) -> Result<u64, Halt> {
        if self.moves > FEW_MOVES {
            return Ok(hash(key) % FEW_MOVES as u64);
        }
        let mut onward = Successors::default();
        self.load(key);
        self.machine.expand(&mut onward).map(|()| onward.costs.len() as u64)
    }

    /// A graded count relies on every move changing the position, and a program's writes may cancel.
    fn spread(&mut self, keys: &[u64], successors: &mut Successors) -> Result<(), Halt> {
        let words = self.words();
        keys.chunks_exact(words).try_for_each(|key| {
            let mut place = successors.keys.len();
            self.load(key);
            self.machine.expand(successors)?;
            while self.is_graded && place < successors.keys.len() {
                let last = successors.keys.len() - words;
                if successors.keys[place..].iter().zip(key).all(|(a, b)| a == b) {
                    successors.keys.copy_within(last.., place);
                    successors.keys.truncate(last);
                } else {
                    place += words;
                }
            }
            Ok(())
        })
    }

    #[inline]
    fn effort(&self) -> usize {
        4 + self.words() / 16
    }

    fn traits(&self) -> Traits {
        let arrangements = self.guide.as_ref().and_then(|guide| guide.heuristic.arrangements());

        Traits {
            step_cost: self.step_cost,
            is_graded: self.is_graded,
            has_stencils: false,
            arrangements,
        }
    }

    fn precompute(&mut self, depth: Precomputation, task: &Task) -> Result<bool, Exhausted> {
        let deeper =
            self.planning.map_or(Ok(None), |it| Heuristic::precomputed(it, depth, task))?;
        Ok(deeper.map(|heuristic| self.follow_heuristic(heuristic)).is_some())
    }
}
