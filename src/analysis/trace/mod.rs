//! Runs the rules on an unknown board. Whenever the answer to a test is open, the run forks into
//! two *states*; after each effect, states that differ in one cell are merged again. Each state
//! that reaches the end of an action is a stencil.
//!
//! An action is first traced once, for every anchor at a time. Only if it depends on the place,
//! through a mark or a row's number, is it traced at each anchor in turn. The anchor is its first
//! cell or, if it takes none, a lone piece that it names.

mod actions;
mod candidates;
mod effects;
mod landings;
mod relaxation;
mod sets;
mod state;
mod term;
mod values;
mod vars;
mod writes;

use std::rc::Rc;

use crate::engine::Puzzle;
use crate::grid::{Cell, Dir, Geometry};
use crate::ir::{Effect, Expr, Ir, Loop, Scalars, Undefined};
use crate::meter::{Meter, Reservation};
use crate::model::{Slot, Value};

use super::{Alphabet, CellEffect, OFF, Symbol, SymbolSet};
pub use actions::Stencils;
pub use relaxation::Gap;
use relaxation::{Relaxation, Stage};
use state::{States, SymbolicState};
use term::Term;

/// Bounds past which a program does better than stencils would.
const MAX_STATES: usize = 2000;
const MAX_FORKED_BYTES: usize = 32 << 20;
const MAX_STEPS: usize = 20_000_000;
const STEPS_PER_CELL: usize = 30_000;

/// Why a trace stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Halt {
    NeedsAnchor,
    /// Completes "the action …".
    Unsupported(&'static str),
}

impl From<Undefined> for Halt {
    fn from(_: Undefined) -> Self {
        MAY_FAIL
    }
}

type Traced<T> = Result<T, Halt>;

const TOO_MANY_CASES: Halt = Halt::Unsupported("has too many cases to list as stencils");
const WHOLE_BOARD: Halt = Halt::Unsupported("looks at the whole board");
const TOO_LARGE: Halt = Halt::Unsupported("takes too much memory to compile");
const TOO_LONG: Halt = Halt::Unsupported("takes too long to compile");
const CHANGING_MARK: Halt = Halt::Unsupported(CHANGES_MARKS);
const CHANGES_MARKS: &str = "uses a mark that changes";
const MAY_FAIL: Halt = Halt::Unsupported("may fail to evaluate");

pub struct Tracer<'a> {
    puzzle: &'a Puzzle,
    ir: &'a Ir,
    alphabet: &'a Alphabet,
    geometry: Geometry,
    anchor: Option<Cell>,
    /// Symbols of which the only one on the board is at the anchor when the move begins.
    lone: SymbolSet,
    state: SymbolicState,
    /// The states that have forked from `state` and are yet to be run.
    forks: States,
    /// For the states of the test at hand, and why there was no room for one.
    forked: Reservation,
    overflow: Option<Halt>,
    /// What `state` was earlier, while a set is read as it was then.
    view: Option<Rc<SymbolicState>>,
    /// The cells of a moving body, which count as blank to it.
    lifted: Vec<Dir>,
    /// How many of the state's `guesses` the test at hand has used.
    guessed: usize,
    /// By slot.
    locals: Vec<Option<Binding>>,
    /// The action at hand: what is left out of it, its own effects, and the part being traced.
    relaxation: Relaxation,
    effects: &'a [Effect],
    stage: Stage,
    steps: usize,
    /// The steps after which it gives up on a part.
    most_steps: usize,
    /// Those of the steps that are charged to the meter.
    paid_steps: usize,
    meter: &'a Meter,
    /// For the stencils so far.
    memory: Reservation,
}

/// Something that a goal says of the cells round an anchor.
#[derive(Clone, Copy)]
pub enum Claim<'e> {
    /// A condition holds, or does not.
    Condition(&'e Expr, bool),
    /// The anchor is in a set.
    Inside(&'e Expr),
    /// The anchor is not in all of these sets.
    Outside(&'e [&'e Expr]),
    /// The body holds of the anchor, if that is in the domain.
    Each(&'e Loop),
}

#[derive(Clone)]
enum Binding {
    Term(Term),
    /// A set, and the state in which `let` took it.
    Snapshot(Expr, Rc<SymbolicState>),
}

impl<'a> Tracer<'a> {
    pub fn new(puzzle: &'a Puzzle, ir: &'a Ir, alphabet: &'a Alphabet, meter: &'a Meter) -> Self {
        Self {
            puzzle,
            ir,
            alphabet,
            geometry: puzzle.geometry(),
            anchor: None,
            lone: SymbolSet::default(),
            state: SymbolicState::default(),
            forks: Vec::new(),
            forked: Reservation::new(meter),
            overflow: None,
            view: None,
            lifted: Vec::new(),
            guessed: 0,
            locals: Vec::new(),
            relaxation: Relaxation::default(),
            effects: &[],
            stage: Stage::Cost,
            steps: 0,
            most_steps: MAX_STEPS.min(STEPS_PER_CELL * (10 + puzzle.geometry().area())),
            paid_steps: 0,
            meter,
            memory: Reservation::new(meter),
        }
    }

    /// What the cells near `anchor` must hold for a claim to be true, if that is a demand on each cell by
    /// itself. No demands at all can be met if the inner result is `None`.
    pub fn demands(
        &mut self,
        anchor: Option<Cell>,
        claim: Claim,
    ) -> Traced<Option<Vec<CellEffect>>> {
        self.start(anchor);
        let mut state = SymbolicState::default();
        state.restrict(Dir::ZERO, self.alphabet.all);
        let mut states = self.states_where(state, |tracer| match claim {
            Claim::Condition(condition, wanted) => Ok(tracer.truth(condition)? == wanted),
            Claim::Inside(set) => tracer.contains(set, Dir::ZERO),
            Claim::Outside(sets) => sets
                .iter()
                .try_fold(false, |is_out, set| Ok(is_out || !tracer.contains(set, Dir::ZERO)?)),
            Claim::Each(Loop { slot, domain, body }) => {
                tracer.bind(*slot, Binding::Term(Term::Near(Dir::ZERO)));
                Ok(!tracer.contains(domain, Dir::ZERO)? || tracer.truth(body)?)
            }
        })?;
        if states.len() > 1 {
            Err(TOO_MANY_CASES)
        } else {
            Ok(states.pop().map(|state| state.effects))
        }
    }

    /// Gives a local name a value from outside.
    pub fn assume_value(&mut self, slot: Slot, value: Value) {
        self.bind(slot, Binding::Term(Term::Known(value)));
    }

    /// The work that it has done.
    pub fn steps(&self) -> usize {
        self.steps
    }

    fn start(&mut self, anchor: Option<Cell>) {
        (self.anchor, self.view) = (anchor, None);
        self.forks.clear();
        self.lifted.clear();
    }

    /// Runs `run` in every state that `state` forks into. It must not write before its last test.
    fn fork<T>(
        &mut self,
        state: SymbolicState,
        mut run: impl FnMut(&mut Self) -> Traced<T>,
    ) -> Traced<Vec<(SymbolicState, T)>> {
        let mut outcomes = Vec::new();
        (self.forked, self.overflow) = (Reservation::new(self.meter), None);
        self.forks.push(state);
        while let Some(state) = self.forks.pop() {
            (self.state, self.guessed) = (state, 0);
            self.spend(1 + self.state.effects.len())?;
            let outcome = run(self)?;
            self.overflow.take().map_or(Ok(()), Err)?;
            self.state.guesses.clear();
            outcomes.push((std::mem::take(&mut self.state), outcome));
            if outcomes.len() > MAX_STATES {
                return Err(TOO_MANY_CASES);
            }
        }
        Ok(outcomes)
    }

    fn states_where(
        &mut self,
        state: SymbolicState,
        holds: impl FnMut(&mut Self) -> Traced<bool>,
    ) -> Traced<States> {
        let states = self
            .fork(state, holds)?
            .into_iter()
            .filter_map(|(state, holds)| holds.then_some(state));
        self.merge(states.collect())
    }

    fn merge(&mut self, states: States) -> Traced<States> {
        let size = states.iter().map(|state| state.effects.len()).min().unwrap_or(0);
        self.spend(states.len() * states.len() / 4 * (1 + size / 64))?;
        let merged = SymbolicState::merge(states, self.unknown());
        if merged.len() > MAX_STATES / 4 { Err(TOO_MANY_CASES) } else { Ok(merged) }
    }

    fn spend(&mut self, steps: usize) -> Traced<()> {
        self.steps += steps;
        let unpaid = self.steps - std::mem::replace(&mut self.paid_steps, self.steps);
        if self.meter.spend(unpaid).is_err() {
            Err(TOO_LONG)
        } else if self.steps > self.most_steps {
            Err(TOO_MANY_CASES)
        } else {
            Ok(())
        }
    }

    /// What a cell may hold before anything is known of it.
    #[inline]
    fn unknown(&self) -> SymbolSet {
        if self.anchor.is_some() || self.geometry.wrapping {
            self.alphabet.all - self.lone
        } else {
            (self.alphabet.all - self.lone).with(OFF)
        }
    }

    /// What the cell may have held when the move began.
    fn initial(&self, offset: Dir) -> SymbolSet {
        match self.anchor {
            Some(anchor) if self.geometry.neighbour(anchor, offset).is_none() => SymbolSet::of(OFF),
            _ => self.state.effect(offset).map_or(self.unknown(), |effect| effect.allowed),
        }
    }

    /// Those `initial` symbols of a cell under which it now holds one of `symbols`.
    fn sources(&self, offset: Dir, initial: SymbolSet, symbols: SymbolSet) -> SymbolSet {
        match self.view.as_deref().unwrap_or(&self.state).effect(offset) {
            Some(effect) if !effect.map.is_identity() => {
                initial.filter(|symbol| symbols.contains(effect.map.apply(symbol)))
            }
            _ => initial & symbols,
        }
    }

    /// What the cell may hold now.
    fn current(&self, offset: Dir) -> SymbolSet {
        let effect = self.view.as_deref().unwrap_or(&self.state).effect(offset);
        effect.map_or(self.initial(offset), |effect| effect.map.image(self.initial(offset)))
    }

    /// Whether the cell holds one of `symbols`. If that is open, it does here and not in a fork.
    fn holds(&mut self, offset: Dir, symbols: SymbolSet) -> bool {
        let initial = self.initial(offset);
        let passing = self.sources(offset, initial, symbols);
        let failing = initial - passing;
        if !passing.is_empty() && !failing.is_empty() {
            if let Some(other) = self.branch_off() {
                other.restrict(offset, failing);
            }
            self.state.restrict(offset, passing);
        }
        self.steps += 1 + self.state.effects.len() / 16;
        !passing.is_empty()
    }

    /// A copy of the state, to be run later. Without room for it, the test at hand fails when it ends.
    fn branch_off(&mut self) -> Option<&mut SymbolicState> {
        let bytes = size_of_val(&self.state.effects[..]);
        self.overflow = self.overflow.or_else(|| match self.forked.add(bytes) {
            Err(_) => Some(TOO_LARGE),
            Ok(()) => (self.forked.bytes() > MAX_FORKED_BYTES).then_some(TOO_MANY_CASES),
        });
        self.overflow.is_none().then(|| self.forks.push_mut(self.state.clone()))
    }

    /// Answers a question about a changing mark both ways, since symbols do not hold marks. That
    /// only relaxes a move, and would misstate a goal.
    fn guess(&mut self) -> Traced<bool> {
        if self.effects.is_empty() {
            return Err(CHANGING_MARK);
        }
        if self.guessed == self.state.guesses.len() {
            if let Some(other) = self.branch_off() {
                other.guesses.push(false);
            }
            self.state.guesses.push(true);
        }
        self.guessed += 1;
        Ok(self.state.guesses[self.guessed - 1])
    }

    /// Rules out every state in which the cell holds none of `symbols`.
    fn assume(&mut self, offset: Dir, symbols: SymbolSet) -> bool {
        let passing = self.sources(offset, self.initial(offset), symbols);
        self.state.restrict(offset, passing);
        !passing.is_empty()
    }

    /// What the cell holds, forking once for each thing that it may.
    fn symbol_at(&mut self, offset: Dir) -> Symbol {
        let symbol = self.current(offset).first().unwrap_or(OFF);
        self.holds(offset, SymbolSet::of(symbol));
        symbol
    }

    fn bind(&mut self, slot: Slot, binding: Binding) {
        self.locals.resize(self.locals.len().max(slot.index() + 1), None);
        self.locals[slot.index()] = Some(binding);
    }

    fn viewing<T>(&mut self, view: &Rc<SymbolicState>, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.view.replace(view.clone());
        let result = inside(self);
        self.view = outer;
        result
    }

    fn binding(&self, slot: Slot) -> &Binding {
        self.locals[slot.index()].as_ref().expect("lowering binds every local")
    }
}
