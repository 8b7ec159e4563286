//! Hands a circuit to the SAT solver. A gate gets clauses only for the sense in which it is used
//! (Plaisted and Greenbaum, 1986).
//!
//! Claim: a position that meets the facts gives a model. Reason: give each gate its true value there.
//! Every clause of a gate then holds, as do those of `preprocess`, `cuts` and `crossings`, which say why.
//! So a formula with no model has no such position, whichever of these clauses have been added.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use batsat::{Callbacks, ClauseKind, SolverInterface, SolverOpts, lbool};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::meter::{Exhausted, Meter, Reservation};

use crate::solve::Task;

use super::Halt;
use super::circuit::Circuit;
use super::conflicts::Conflicts;
use super::division::Divisions;
use super::gate::{Gate, Reach, ReachId};
use super::lit::{Lit, Members};

const STEPS_PER_CONFLICT: usize = 3000;
const STEPS_PER_DECISION: usize = 60;
const STEPS_PER_CLAUSE: usize = 20;
/// The solver restarts after each pause, so a turn must allow for some conflicts.
const LEAST_TURN: u64 = 100_000;
/// The steps for the first try with guesses.
const FIRST_GUESS: u64 = 30_000_000;
const BYTES_PER_VARIABLE: usize = 160;
const BYTES_PER_CLAUSE: usize = 40;

pub struct Formula<'c> {
    pub circuit: &'c mut Circuit,
    pub connections: Connections,
    pub conflicts: Conflicts,
    solver: batsat::Solver<Metering>,
    divisions: Divisions,
    /// By gate.
    variables: Vec<Option<batsat::Lit>>,
    /// By literal.
    uses: Vec<Use>,
    /// The literals that are used, and do not imply their meaning yet.
    undefined: Vec<Lit>,
    buffer: Vec<batsat::Lit>,
}

#[derive(Clone, Copy, Default)]
struct Use {
    is_used: bool,
    is_fact: bool,
}

/// The connections that a formula speaks of.
#[derive(Default)]
pub struct Connections {
    /// Each flood that may be claimed to get somewhere, and each set that may be claimed whole.
    pub floods: Vec<ReachId>,
    pub pieces: Vec<(Lit, Rc<Reach>)>,
    /// Each flood with the sense, true or false, in which it has been met.
    pub met: FxHashSet<(ReachId, bool)>,
    /// The cells of those floods that are written out.
    pub written: FxHashMap<ReachId, Option<Rc<Members>>>,
}

/// How long a solver may go on.
#[derive(Clone)]
pub struct Budget {
    /// The steps of this thread at which to stop.
    pub until: u64,
    /// Counts decisions, each of which is a position looked at.
    pub positions: [Arc<AtomicU64>; 2],
    /// Whether it solves many short problems in a row. What it learns from one is of little use for the next, so it
    /// soon forgets which clauses and variables mattered.
    pub is_series: bool,
}

impl Budget {
    /// All the time that a task has.
    pub fn of(task: &Task) -> Self {
        Self {
            until: u64::MAX,
            positions: [task.positions.clone(), task.options.progress.clone()],
            is_series: false,
        }
    }
}

/// Charges the solver's work to the meter.
struct Metering {
    meter: Meter,
    memory: Reservation,
    budget: Budget,
    is_full: bool,
    /// How many more decisions it may make.
    decisions: Cell<u64>,
}

impl Callbacks for Metering {
    fn on_new_clause(&mut self, clause: &[batsat::Lit], _: ClauseKind) {
        let _ = self.meter.spend(STEPS_PER_CONFLICT);
        self.is_full |= self.memory.add(bytes(clause)).is_err();
    }

    fn on_delete_clause(&mut self, clause: &[batsat::Lit]) {
        let _ = self.memory.set(self.memory.bytes().saturating_sub(bytes(clause)));
    }

    fn stop(&self) -> bool {
        for count in &self.budget.positions {
            count.fetch_add(1, Relaxed);
        }
        self.meter.spend(STEPS_PER_DECISION).is_err()
            || self.decisions.replace(self.decisions.get().saturating_sub(1)) == 0
            || self.is_full
            || self.meter.own_steps() > self.budget.until
    }
}

fn bytes(clause: &[batsat::Lit]) -> usize {
    BYTES_PER_CLAUSE + size_of_val(clause)
}

impl<'c> Formula<'c> {
    pub fn empty(circuit: &'c mut Circuit, budget: Budget) -> Self {
        let meter = circuit.meter.clone();
        let options = match budget.is_series {
            true => SolverOpts {
                var_decay: 0.1,
                garbage_frac: 0.7,
                learntsize_factor: f64::EPSILON,
                min_learnts_lim: 20,
                ..SolverOpts::default()
            },
            false => SolverOpts::default(),
        };
        let metering = Metering {
            memory: Reservation::new(&meter),
            meter,
            budget,
            is_full: false,
            decisions: u64::MAX.into(),
        };
        Self {
            circuit,
            connections: Connections::default(),
            conflicts: Conflicts::default(),
            solver: batsat::Solver::new(options, metering),
            divisions: Divisions::default(),
            variables: Vec::new(),
            uses: Vec::new(),
            undefined: Vec::new(),
            buffer: Vec::new(),
        }
    }

    fn usage(&mut self, lit: Lit) -> &mut Use {
        if self.uses.len() <= lit.index() {
            self.uses.resize(2 * lit.index() + 2, Use::default());
        }
        &mut self.uses[lit.index()]
    }

    /// Notes that a literal will be required, and returns whether that is news.
    pub fn note_fact(&mut self, lit: Lit) -> bool {
        !std::mem::replace(&mut self.usage(lit).is_fact, true)
    }

    /// A constant, if the literal or its opposite is a fact.
    pub fn fact(&self, lit: Lit) -> Lit {
        let is_fact = |lit: Lit| self.uses.get(lit.index()).is_some_and(|it| it.is_fact);
        if is_fact(lit) || is_fact(!lit) { is_fact(lit).into() } else { lit }
    }

    /// A constant, if the literal is known to be the same in every solution.
    pub fn fixed(&self, lit: Lit) -> Lit {
        let is_true = |lit: Lit| {
            self.is_used(lit)
                && self.known(lit).is_some_and(|it| self.solver.value_lvl_0(it) == lbool::TRUE)
        };
        if is_true(lit) || is_true(!lit) { is_true(lit).into() } else { self.fact(lit) }
    }

    /// Whether its variable can be true only if it does hold.
    fn is_used(&self, lit: Lit) -> bool {
        *self.circuit.gate(lit) == Gate::Free
            || self.uses.get(lit.index()).is_some_and(|it| it.is_used)
    }

    fn known(&self, lit: Lit) -> Option<batsat::Lit> {
        let variable = (*self.variables.get(lit.gate())?)?;
        Some(if lit.is_positive() { variable } else { !variable })
    }

    fn variable(&mut self, lit: Lit) -> batsat::Lit {
        self.known(lit).unwrap_or_else(|| {
            self.variables.resize(self.variables.len().max(lit.gate() + 1), None);
            self.variables[lit.gate()] =
                Some(batsat::Lit::new(self.solver.new_var_default(), true));
            self.circuit.owe(STEPS_PER_CLAUSE, 0);
            let metering = self.solver.cb_mut();
            metering.is_full |= metering.memory.add(BYTES_PER_VARIABLE).is_err();
            self.variable(lit)
        })
    }

    /// The variable of a literal, which will imply its meaning.
    fn used(&mut self, lit: Lit) -> batsat::Lit {
        if !std::mem::replace(&mut self.usage(lit).is_used, true) {
            self.undefined.push(lit);
        }
        self.variable(lit)
    }

    /// Has every model tell whether these literals hold.
    pub fn watch(&mut self, lits: impl IntoIterator<Item = Lit>) {
        for lit in lits {
            if self.fact(lit).constant().is_none() {
                self.used(lit);
                self.used(!lit);
            }
        }
    }

    pub fn require(&mut self, clause: &[Lit]) -> Result<(), Exhausted> {
        self.implication(&[], clause)
    }

    /// Makes a fact hold, which other clauses take for granted.
    pub fn establish(&mut self, fact: Lit) -> Result<(), Exhausted> {
        match self.circuit.clauses(fact) {
            Some(clauses) => clauses.iter().try_for_each(|clause| self.require(clause)),
            None => {
                self.used(fact);
                self.implication(&[!fact], &[])
            }
        }
    }

    /// Where the variables of all the `claims` are true, something in the clause must hold.
    pub fn implication(&mut self, claims: &[Lit], clause: &[Lit]) -> Result<(), Exhausted> {
        if claims.contains(&Lit::FALSE) || clause.iter().any(|&lit| self.fact(lit) == Lit::TRUE) {
            return Ok(());
        }
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.clear();
        buffer.extend(claims.iter().filter(|&&it| it != Lit::TRUE).map(|&it| !self.variable(it)));
        for &lit in clause {
            buffer.extend((self.fact(lit) != Lit::FALSE).then(|| self.used(lit)));
        }
        self.solver.cb_mut().memory.add(bytes(&buffer))?;
        self.solver.add_clause_reuse(&mut buffer);
        self.buffer = buffer;
        self.circuit.pay(STEPS_PER_CLAUSE + clause.len())
    }

    /// Has the solver check the circuit's divisions as it goes.
    pub fn add_divisions(&mut self) {
        let mut divisions = Divisions::default();
        for division in self.circuit.divisions.clone() {
            let truth = batsat::Lit::new(self.solver.new_var_default(), true);
            self.solver.add_clause_reuse(&mut vec![truth]);
            divisions.add(&division, self.circuit.geometry, |lit| {
                self.watch([lit]);
                self.fact(lit).constant().map_or_else(|| self.variable(lit), |holds| truth ^ !holds)
            });
        }
        self.divisions = divisions;
    }

    fn define_all(&mut self) -> Result<(), Exhausted> {
        while let Some(lit) = self.undefined.pop() {
            match (self.circuit.clauses(lit), self.circuit.gate(lit).clone()) {
                (Some(clauses), _) => {
                    clauses.iter().try_for_each(|it| self.implication(&[lit], it))?
                }
                (_, Gate::Reached(id, index)) => self.define_reached(lit, id, index)?,
                (_, Gate::OnePiece(pieces)) => self.define_one_piece(lit, pieces),
                _ => {}
            }
        }
        Ok(())
    }

    /// Draws the conclusions that need no search.
    pub fn propagate(&mut self) -> Result<(), Exhausted> {
        self.define_all()?;
        self.solver.simplify_th(&mut self.divisions);
        Ok(())
    }

    /// Assumes a literal and draws the conclusions that need no search. If they clash, the solver learns from that.
    pub fn try_out(&mut self, lit: Lit) -> Result<(), Exhausted> {
        if self.fixed(lit).constant().is_none() {
            let assumed = self.used(lit);
            self.solver.cb().decisions.set(1);
            self.solver.solve_limited_th(&mut self.divisions, &[assumed]);
            self.solver.cb().decisions.set(u64::MAX);
            self.circuit.pay(self.solver.num_vars() as usize / 8)?;
        }
        Ok(())
    }

    /// Whether there is a model in which these literals hold.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<bool, Halt> {
        if assumptions.contains(&Lit::FALSE) {
            return Ok(false);
        }
        self.define_all()?;
        // From here on, the turn's own end is the only one.
        self.circuit.until = u64::MAX;
        let assumed: Vec<_> = assumptions.iter().map(|&lit| self.used(lit)).collect();
        loop {
            self.define_all()?;
            self.circuit.pay(2 * self.solver.num_vars() as usize)?;
            let outcome = self.solver.solve_limited_th(&mut self.divisions, &assumed);
            self.circuit.meter.is_running()?;
            if self.solver.cb().is_full {
                return Err(Exhausted::Memory.into());
            } else if outcome == lbool::UNDEF {
                return Err(Halt::Spent);
            } else if outcome == lbool::FALSE || !self.add_cuts()? {
                return Ok(outcome == lbool::TRUE);
            }
        }
    }

    /// The same, in at most so many steps.
    pub fn solve_within(&mut self, assumptions: &[Lit], steps: u64) -> Result<bool, Halt> {
        let outer = self.shorten_turn(steps);
        let outcome = self.solve(assumptions);
        self.restore_turn(outer);
        outcome
    }

    /// As `solve`, with a pause whenever the task's turn ends. What the solver has learnt is kept.
    pub async fn solve_in_turns(
        &mut self,
        task: &Task<'_>,
        assumptions: &[Lit],
    ) -> Result<bool, Halt> {
        loop {
            task.wait_for(LEAST_TURN).await;
            let outcome = self.solve_within(assumptions, task.steps_left());
            let is_over = task.meter.own_steps() > self.solver.cb().budget.until;
            if is_over || !matches!(outcome, Err(Halt::Spent)) {
                return outcome;
            }
        }
    }

    /// Whether there is a model. Each turn is shared between the circuit's guesses, fewer of them, and none.
    pub async fn solve_with_guesses(&mut self, task: &Task<'_>) -> Result<bool, Halt> {
        let mut guesses = self.circuit.guesses.clone();
        while !guesses.is_empty() {
            task.wait_for(LEAST_TURN).await;
            let share = task.steps_left().clamp(LEAST_TURN, task.steps().max(FIRST_GUESS));
            for count in (0..=guesses.len()).rev() {
                // Each guess fewer is far harder to solve with, so it gets a smaller share.
                match self.solve_within(&guesses[..count], share >> (2 * (guesses.len() - count))) {
                    Ok(false) if count > 0 => guesses.truncate(count - 1),
                    Err(Halt::Spent) if task.meter.own_steps() <= self.solver.cb().budget.until => {
                    }
                    outcome => return outcome,
                }
            }
        }
        self.solve_in_turns(task, &[]).await
    }

    /// Ends the turn after at most so many more steps, and returns when it was to end.
    pub fn shorten_turn(&mut self, steps: u64) -> u64 {
        let Metering { budget, meter, .. } = self.solver.cb_mut();
        let end = budget.until.min(meter.own_steps().saturating_add(steps));
        std::mem::replace(&mut budget.until, end)
    }

    pub fn restore_turn(&mut self, until: u64) {
        self.solver.cb_mut().budget.until = until;
    }

    /// Whether at most so many steps show that these literals cannot all hold.
    pub fn refutes(&mut self, assumptions: &[Lit], steps: u64) -> Result<bool, Halt> {
        let outcome = self.solve_within(assumptions, steps);
        if let Err(Halt::Spent) = outcome { Ok(false) } else { Ok(!outcome?) }
    }

    /// Those of the last assumptions that cannot all hold.
    pub fn core(&self, assumptions: &[Lit]) -> Vec<Lit> {
        if assumptions.contains(&Lit::FALSE) {
            return vec![Lit::FALSE];
        }
        let is_in =
            |&lit: &Lit| self.known(lit).is_some_and(|it| self.solver.unsat_core_contains_lit(!it));
        assumptions.iter().copied().filter(is_in).collect()
    }

    /// Whether a literal that is watched holds in the last model.
    pub fn holds(&self, lit: Lit) -> bool {
        let value = |it| self.solver.value_lit(it) == lbool::TRUE;
        self.fact(lit).constant().unwrap_or_else(|| self.known(lit).is_some_and(value))
    }

    /// Whether the last model relies on a literal.
    pub fn is_claimed(&self, lit: Lit) -> bool {
        self.is_used(lit) && self.holds(lit)
    }
}
