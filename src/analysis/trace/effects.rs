//! Traces effects. A state in which the move is illegal is dropped.

use std::rc::Rc;

use itertools::Itertools;

use crate::ir::{Effect, Expr, Pass, Scalars};
use crate::model::{Slot, Type, Value};

use super::state::{States, SymbolicState};
use super::term::Term;
use super::{Binding, Halt, Stage, TOO_MANY_CASES, Traced, Tracer, WHOLE_BOARD};

/// A loop over more cells than this takes the square of their number in each state, so it may have only so many.
const LONG_LOOP: usize = 500;
const STATES_OF_LONG_LOOP: usize = 8;

impl Tracer<'_> {
    pub(super) fn block(&mut self, effects: &[Effect], mut states: States) -> Traced<States> {
        for (at, effect) in effects.iter().enumerate() {
            let (rest, mut next) = (&effects[at + 1..], Vec::new());
            if let Some(place) = self.effects.element_offset(effect) {
                self.stage = Stage::Effect(place);
                if self.relaxation.skips(self.stage) {
                    continue;
                }
            }
            for state in states {
                next.extend(self.effect(effect, rest, state)?);
            }
            states = self.merge(next)?;
            if let Effect::Let(_) = effect {
                break;
            }
        }
        Ok(states)
    }

    /// A `let` also runs the `rest` of its block, once for each value that it may take.
    fn effect(&mut self, effect: &Effect, rest: &[Effect], state: SymbolicState) -> Traced<States> {
        match effect {
            Effect::Mark { .. } => Ok(vec![state]),
            _ if is_only_marking(effect) => Ok(vec![state]),
            Effect::Becomes { cells, tile } => self.becomes(cells, tile, state),
            Effect::Cycles { cells, tiles } => self.cycles(cells, tiles, state),
            Effect::Swap(a, b) => self.states_where(state, |tracer| tracer.swap(a, b)),
            Effect::Move(transport) => {
                self.states_where(state, |tracer| tracer.transport(transport))
            }
            Effect::Rotate { .. } => Err(Halt::Unsupported("uses `rotate`")),

            Effect::Require(condition) => {
                self.states_where(state, |tracer| tracer.truth(condition))
            }
            Effect::If { condition, then, otherwise } => {
                let (passing, failing) = self.split(state, |tracer| tracer.truth(condition))?;
                Ok([self.block(then, passing)?, self.block(otherwise, failing)?].concat())
            }
            Effect::Let(bindings) => self.remember(bindings, rest, state),
            // On a wrapping board, only the anchor says which cell comes first.
            Effect::For { .. } | Effect::Pass(_)
                if self.geometry.wrapping
                    && self.anchor.is_none()
                    && effect.exprs().iter().any(|it| it.ty() == Type::Cells) =>
            {
                Err(Halt::NeedsAnchor)
            }
            Effect::For { slot, domain, body } => {
                self.each(domain, state, |tracer, member, states| {
                    tracer.bind(*slot, Binding::Term(member));
                    tracer.block(body, states)
                })
            }
            Effect::Pass(pass) => self.each(&pass.along, state, |tracer, dir, states| {
                tracer.bind(pass.dir, Binding::Term(dir));
                states.into_iter().map(|state| tracer.scan(pass, state)).flatten_ok().collect()
            }),
            Effect::OnCapture { reaction, to, captured, body } => {
                self.react(*reaction, [*to, *captured], body, state)
            }
            Effect::Repeat(_) => Err(Halt::Unsupported("uses `repeat`")),
            Effect::Assign { var, value } => {
                self.states_where(state, |tracer| tracer.assign(*var, value))
            }
            Effect::Restore { .. } => Err(Halt::Unsupported("replaces the whole board")),
        }
    }

    fn remember(
        &mut self,
        bindings: &[(Slot, Expr)],
        rest: &[Effect],
        state: SymbolicState,
    ) -> Traced<States> {
        let Some(((slot, value), later)) = bindings.split_first() else {
            return self.block(rest, vec![state]);
        };
        let go_on = |tracer: &mut Self, state, binding| {
            tracer.bind(*slot, binding);
            tracer.remember(later, rest, state)
        };
        match value.ty() {
            Type::Sets => Err(WHOLE_BOARD),
            Type::Cells => {
                let snapshot = Binding::Snapshot(value.clone(), Rc::new(state.clone()));
                go_on(self, state, snapshot)
            }
            _ => self.branches(state, |tracer| tracer.term(value).map(Binding::Term), go_on),
        }
    }

    fn scan(&mut self, pass: &Pass, state: SymbolicState) -> Traced<States> {
        let is_start = |tracer: &mut Self, cell| tracer.is(cell, &pass.starts);
        self.in_turn(self.everywhere()?, state, is_start, |tracer, cell, states| {
            tracer.bind(pass.from, Binding::Term(cell));
            tracer.block(&pass.body, states)
        })
    }

    /// Runs `body` for each capture that set a reaction off, with its cell and its tile bound.
    fn react(
        &mut self,
        reaction: usize,
        [to, captured]: [Slot; 2],
        body: &[Effect],
        state: SymbolicState,
    ) -> Traced<States> {
        let mut captures = state.captures.clone();
        captures.retain(|capture| capture.0 == reaction);
        captures.into_iter().try_fold(vec![state], |states, (_, cell, symbol)| {
            let tile = Term::Known(Value::Tile(self.alphabet.content(symbol).tile));
            self.bind(to, Binding::Term(Term::Near(cell)));
            self.bind(captured, Binding::Term(tile));
            self.block(body, states)
        })
    }

    /// Runs `then` for each answer that `question` may have.
    pub(super) fn branches<T>(
        &mut self,
        state: SymbolicState,
        question: impl FnMut(&mut Self) -> Traced<T>,
        then: impl Fn(&mut Self, SymbolicState, T) -> Traced<States>,
    ) -> Traced<States> {
        self.fork(state, question)?
            .into_iter()
            .map(|(state, answer)| then(self, state, answer))
            .flatten_ok()
            .collect()
    }

    /// The states in which a test passes, and those in which it fails.
    fn split(
        &mut self,
        state: SymbolicState,
        test: impl FnMut(&mut Self) -> Traced<bool>,
    ) -> Traced<(States, States)> {
        let side = |(state, passes)| {
            if passes { itertools::Either::Left(state) } else { itertools::Either::Right(state) }
        };
        let (passing, failing) = self.fork(state, test)?.into_iter().partition_map(side);
        Ok((self.merge(passing)?, self.merge(failing)?))
    }

    /// Runs `body` on each member of a domain as it stands now.
    pub(super) fn each(
        &mut self,
        domain: &Expr,
        state: SymbolicState,
        body: impl Fn(&mut Self, Term, States) -> Traced<States>,
    ) -> Traced<States> {
        let view = Rc::new(state.clone());
        let is_member =
            |tracer: &mut Self, it| tracer.viewing(&view, |tracer| tracer.is(it, domain));
        self.branches(
            state,
            |tracer| tracer.all_candidates(domain),
            |tracer, state, all| tracer.in_turn(all, state, is_member, &body),
        )
    }

    /// Runs `body` on each candidate in turn, in the states where it is a member.
    fn in_turn(
        &mut self,
        candidates: Vec<Term>,
        state: SymbolicState,
        is_member: impl Fn(&mut Self, Term) -> Traced<bool>,
        body: impl Fn(&mut Self, Term, States) -> Traced<States>,
    ) -> Traced<States> {
        let is_long = candidates.len() > LONG_LOOP;
        candidates.into_iter().try_fold(vec![state], |states, candidate| {
            (!is_long || states.len() <= STATES_OF_LONG_LOOP)
                .then_some(())
                .ok_or(TOO_MANY_CASES)?;
            let mut next = Vec::new();
            for state in states {
                let (inside, outside) = self.split(state, |tracer| is_member(tracer, candidate))?;
                next.extend(body(self, candidate, inside)?.into_iter().chain(outside));
            }
            self.merge(next)
        })
    }
}

/// Whether an effect has a block, and does nothing in it but change marks.
fn is_only_marking(effect: &Effect) -> bool {
    let is_traced = |it: &Effect| {
        it.blocks().iter().all(|block| block.is_empty())
            && !matches!(it, Effect::Mark { .. } | Effect::Let(_))
    };
    let all = std::slice::from_ref(effect);
    Effect::any(all, |it| matches!(it, Effect::Mark { .. })) && !Effect::any(all, is_traced)
}
