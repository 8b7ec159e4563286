//! Traces `var`s. A state knows a range for the value of each before the move, and a test splits
//! that range in two, so a `var` that only counts costs the same however far it goes.

use crate::analysis::counter::{Counter, Update};
use crate::ir::Expr;

use super::state::SymbolicState;
use super::term::{Relation, Term};
use super::{Traced, Tracer, WHOLE_BOARD};

impl Tracer<'_> {
    /// The state before a move, of which nothing is known.
    pub(super) fn beginning(&self) -> SymbolicState {
        let ranges = self.puzzle.var_ranges.iter().enumerate();
        SymbolicState {
            counters: ranges.map(|(var, range)| Counter::idle(var, range)).collect(),
            ..SymbolicState::default()
        }
    }

    /// Only a move's states have `var`s, so a goal on one is left to the engine.
    pub(super) fn var(&self, var: usize) -> Traced<Term> {
        let state = self.view.as_deref().unwrap_or(&self.state);
        Ok(match state.counters.get(var).ok_or(WHOLE_BOARD)?.update {
            Update::Add(amount) => Term::Var(var, amount),
            Update::Set(value) => Term::number(value),
        })
    }

    pub(super) fn assign(&mut self, var: usize, value: &Expr) -> Traced<bool> {
        self.state.counters[var].update = match self.amount(value)? {
            Term::Var(same, amount) if same == var => Update::Add(amount),
            other => Update::Set(self.known_number(other)?),
        };
        Ok(true)
    }

    /// Compares a `var` with a number, which needs no more than a range for the `var`.
    pub(super) fn relate_var(&mut self, relation: Relation, a: Term, b: Term) -> Option<bool> {
        let ((Term::Var(var, amount), number) | (number, Term::Var(var, amount))) = (a, b) else {
            return None;
        };
        let number = number.increment()?;
        let mut is_below = |bound| self.started_below(var, bound - amount);
        Some(match relation {
            Relation::Less if matches!(a, Term::Var(..)) => is_below(number),
            Relation::Less => !is_below(number + 1),
            Relation::Equal => is_below(number + 1) && !is_below(number),
        })
    }

    /// The value of a `var` before the move, forking once for each that it may have had.
    pub(super) fn first_value(&mut self, var: usize) -> i64 {
        let lowest = *self.state.counters[var].allowed.start();
        self.started_below(var, lowest + 1);
        lowest
    }

    /// If that is open, it did here and not in a fork.
    fn started_below(&mut self, var: usize, bound: i64) -> bool {
        let (low, high) = self.state.counters[var].allowed.clone().into_inner();
        if low < bound && bound <= high {
            let mut other = self.state.clone();
            other.counters[var].allowed = bound..=high;
            self.forks.push(other);
            self.state.counters[var].allowed = low..=bound - 1;
        }
        low < bound
    }

    /// The counters that matter at the end of a move, unless they cannot end within their ranges.
    pub(super) fn settle(&self, mut counters: Vec<Counter>) -> Option<Vec<Counter>> {
        let ranges = &self.puzzle.var_ranges;
        counters
            .iter_mut()
            .zip(ranges)
            .all(|(counter, range)| self.relaxation.tail.is_some() || counter.confine(range))
            .then_some(())?;
        counters.retain(|counter| *counter != Counter::idle(counter.var, &ranges[counter.var]));
        Some(counters)
    }
}
