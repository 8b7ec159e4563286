//! Finds models of a filled-in puzzle, and the plans behind them.

use itertools::Itertools;

use crate::engine::Move;
use crate::solve::Task;

use super::domains::{CellDomains, Choices};
use super::encoder::State;
use super::formula::{Budget, Formula};
use super::linear_expr::LinearExpr;
use super::lit::{Cases, Lit};
use super::order::ordered;
use super::pareto_front::Way;
use super::rules::Demand;
use super::{Halt, ORDER_MATTERS};

/// A puzzle as a circuit.
pub struct Problem<'t> {
    pub task: &'t Task<'t>,
    pub domains: CellDomains<'t>,
    pub demands: Vec<Demand>,
    objectives: Vec<LinearExpr>,
    pub budget: Budget,
}

/// A problem in the hands of the solver.
pub struct Search<'s> {
    task: &'s Task<'s>,
    pub formula: Formula<'s>,
    pub states: &'s [Cases<State>],
    pub cells: &'s [Choices],
    objectives: &'s [LinearExpr],
}

impl<'t> Problem<'t> {
    /// With all the time that the task has.
    pub fn of(task: &'t Task<'t>) -> Result<Self, Halt> {
        Self::new(task, CellDomains::of(task, u64::MAX)?)
    }

    pub fn new(task: &'t Task<'t>, mut domains: CellDomains<'t>) -> Result<Self, Halt> {
        let demands = domains.demands(task)?;
        domains.encoder.presume(demands.iter().map(|demand| demand.lit));
        let objectives = domains.objectives(task)?;
        domains.encoder.presume([]);
        domains.encoder.circuit.until = u64::MAX;
        Ok(Self { task, domains, demands, objectives, budget: Budget::of(task) })
    }

    /// Sets the steps of this thread at which both building and solving stop.
    pub fn end_turn_at(&mut self, until: u64) {
        (self.budget.until, self.domains.encoder.circuit.until) = (until, until);
    }

    /// A search for the models of the rules and of some `more` facts.
    pub fn search(&mut self, more: &[Lit]) -> Result<Search<'_>, Halt> {
        let facts = self.demands.iter().map(|demand| demand.lit).chain(more.iter().copied());
        self.search_for(&facts.collect_vec())
    }

    pub fn search_for(&mut self, facts: &[Lit]) -> Result<Search<'_>, Halt> {
        let CellDomains { encoder, cells } = &mut self.domains;
        let mut formula =
            Formula::new(&mut encoder.circuit, facts, &encoder.cells, self.budget.clone())?;
        formula.watch(cells.iter().flat_map(|cell| cell.ways.iter().map(|way| way.0)));
        Ok(Search {
            task: self.task,
            formula,
            states: &encoder.cells,
            cells,
            objectives: &self.objectives,
        })
    }

    /// Fails unless every plan has a model, so that what is true of all models is proved.
    pub async fn confirm(&mut self) -> Result<(), Halt> {
        match self.domains.order_is_free(self.task, self.budget.clone()).await? {
            true => Ok(()),
            false => Err(ORDER_MATTERS.into()),
        }
    }

    /// Moves after which the engine may well meet a mistake in the spec, if there are any.
    pub async fn faulty_plan(&mut self) -> Result<Option<Vec<Move>>, Halt> {
        let encoder = &mut self.domains.encoder;
        let fault = encoder.circuit.or(encoder.faults.iter().copied());
        if fault == Lit::FALSE {
            return Ok(None);
        }
        let mut search = self.search_for(&[fault])?;
        search.is_satisfiable().await?.then(|| search.plan()).transpose()
    }
}

impl Search<'_> {
    pub async fn is_satisfiable(&mut self) -> Result<bool, Halt> {
        self.formula.solve_with_guesses(self.task).await
    }

    /// Keeps only the best models, and finds one. There must be some model.
    pub async fn optimize(&mut self) -> Result<(), Halt> {
        for objective in self.objectives {
            self.formula.minimize(self.task, objective).await?;
        }
        Ok(())
    }

    /// The way of each cell in the last model.
    pub fn ways(&self) -> Vec<&(Lit, Way)> {
        let ways =
            self.cells.iter().map(|cell| cell.ways.iter().find(|way| self.formula.holds(way.0)));
        ways.map(|way| way.expect("each cell goes one way")).collect()
    }

    /// The moves of each cell in the last model.
    pub fn moves(&self) -> Vec<Vec<Move>> {
        self.cells.iter().zip(self.ways()).map(|(cell, way)| cell.moves(&way.1)).collect()
    }

    pub fn plan(&self) -> Result<Vec<Move>, Halt> {
        ordered(self.task, self.moves())?.ok_or(ORDER_MATTERS.into())
    }

    /// Spends some steps on a cheaper plan than that of the last model, and returns whether there
    /// is none cheaper still.
    pub async fn polish(&mut self, plan: &mut Vec<Move>, steps: u64) -> bool {
        let outer = self.formula.shorten_turn(steps);
        let _ = self.thin_out(plan);
        self.formula.restore_turn(outer);
        self.formula.shorten_turn(steps);
        let best = self.optimize().await.and_then(|()| self.plan());
        self.formula.restore_turn(outer);
        best.map(|best| *plan = best).is_ok()
    }

    /// Leaves out moves for as long as some model makes only a part of those of the last.
    fn thin_out(&mut self, best: &mut Vec<Move>) -> Result<(), Halt> {
        loop {
            let stays =
                self.states.iter().map(|states| states.0[0].0).filter(|&it| it != Lit::TRUE);
            let (mut kept, changed): (Vec<_>, Vec<_>) =
                stays.partition(|&it| self.formula.holds(it));
            kept.push(self.formula.circuit.or(changed));
            if !self.formula.solve(&kept)? {
                return Ok(());
            }
            *best = self.plan()?;
        }
    }
}
