//! Traces whole actions into stencils.

use indexmap::map::{Entry, IndexMap};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::analysis::stencil::Argument;
use crate::analysis::{Inference, Stencil, SymbolSet, WriteSet, lone_piece};

use crate::grid::{Cell, CellSet, Dir};
use crate::ir::{Action, Scalars};
use crate::meter::Reservation;
use crate::model::{self, ActionId, Effect, Read, Type};

use super::state::SymbolicState;
use super::term::Term;
use super::{
    Binding, CHANGES_MARKS, Gap, Halt, MAY_FAIL, Relaxation, Stage, TOO_LARGE, TOO_LONG,
    TOO_MANY_CASES, Traced, Tracer,
};

const MAX_STENCILS: usize = 200_000;
/// The largest board on which an action is traced anchor by anchor.
const MAX_ANCHORS: usize = 250_000;
/// That may take so many steps, and so many more for each anchor. An action that takes more looks at much of the board
/// from each, and a program is then quicker.
const ANCHORED_STEPS: usize = 300_000;
const STEPS_PER_ANCHOR: usize = 3_000;
/// After so many steps, it gives up as soon as the rest would take far more than are left.
const TRIAL_STEPS: usize = 100_000;
/// Once a part has been left out, stencils only give bounds, and each try gets so many steps.
const STEPS_WHEN_RELAXED: usize = 100_000;

/// The stencils of every action, but for those that change nothing.
pub struct Stencils {
    pub stencils: Vec<Stencil>,
    pub gaps: Vec<Gap>,
    pub memory: Reservation,
}

impl<'a> Tracer<'a> {
    /// Fails with the gap that leaves nothing to go by.
    pub fn stencils(mut self) -> Result<Stencils, Gap> {
        let (actions, (write_set, inference)) =
            (&self.ir.actions, WriteSet::of_puzzle(self.puzzle));
        let lone = |action: &[Action]| {
            lone_piece(self.puzzle, action, write_set.kinds()).filter(|_| !has_cell(&action[0]))
        };
        let lones = actions
            .chunks(1)
            .map(|action| self.alphabet.of_kinds(lone(action).unwrap_or_default()))
            .collect_vec();
        let is_lone = lones.iter().any(|lone| !lone.is_empty());
        let (most_steps, mut traced) = (self.most_steps, self.all_actions(&lones, &inference));
        // What was traced for one such piece holds if every move keeps it at one.
        let keeps = |stencil: &Stencil| lones.iter().all(|&lone| stencil.gain(lone) == (0..=0));
        if is_lone && !traced.as_ref().is_ok_and(|it| it.stencils.iter().all(keeps)) {
            if traced.as_ref().is_ok_and(|it| it.gaps.is_empty()) {
                self.most_steps = self.steps + most_steps;
            }
            drop(traced);
            traced = self.all_actions(&vec![SymbolSet::default(); actions.len()], &inference);
        }
        let mut traced = traced?;
        let model = &self.puzzle.model;
        traced.gaps.splice(..0, model.action_ids().filter_map(|id| mark_gap(id, model.action(id))));
        Ok(traced)
    }

    fn all_actions(&mut self, lones: &[SymbolSet], inference: &Inference) -> Result<Stencils, Gap> {
        let (mut stencils, mut gaps) = (Vec::new(), Vec::new());
        for (id, &lone) in self.puzzle.model.action_ids().zip(lones) {
            self.lone = lone;
            stencils.extend(self.relaxed_action(id, &mut gaps)?);
            match self.loose_stencils(id, inference) {
                Some(loose) => stencils.extend(loose),
                None => return Err(gaps.swap_remove(gaps.len() - 1)),
            }
        }
        Ok(Stencils {
            stencils,
            gaps,
            memory: std::mem::replace(&mut self.memory, Reservation::new(self.meter)),
        })
    }

    /// Leaves out one part after another, until the rest can be traced.
    fn relaxed_action(&mut self, id: ActionId, gaps: &mut Vec<Gap>) -> Result<Vec<Stencil>, Gap> {
        let action = self.puzzle.model.action(id);
        (self.relaxation, self.effects) = (Relaxation::default(), &self.ir.action(id).effects);
        // A reaction that has failed after one action is not tried after the next.
        for stage in (action.own_effects..action.effects.len()).map(Stage::Effect) {
            if let Some(gap) = gaps
                .iter()
                .find(|gap| gap.span == *stage.span(action))
                .filter(|_| self.relaxation.tail.is_none())
            {
                gaps.push(Gap { action: id, stage, ..gap.clone() });
                self.relaxation.leave_out(stage, action);
            }
        }
        while !self.relaxation.is_whole {
            let kept = self.memory.bytes();
            let why = match self.whole_action(id) {
                Ok(stencils) => return Ok(stencils),
                Err(Halt::NeedsAnchor) => "depends on its place, on a large board",
                Err(Halt::Unsupported(why)) => why,
            };
            let gap =
                Gap { action: id, span: self.stage.span(action).clone(), why, stage: self.stage };
            // A mistake in the spec must be met, and not proved out of reach.
            if [MAY_FAIL, TOO_LONG].contains(&Halt::Unsupported(why))
                || self.memory.set(kept).is_err()
            {
                return Err(gap);
            }
            self.relaxation.leave_out(gap.stage, action);
            self.most_steps = self.steps + STEPS_WHEN_RELAXED;
            gaps.push(gap);
        }
        Ok(Vec::new())
    }

    fn whole_action(&mut self, id: ActionId) -> Traced<Vec<Stencil>> {
        self.stage = Stage::Cost;
        // A position with too many moves is an error.
        if self.ir.action(id).has_too_many_moves {
            self.stage = Stage::Parameter(0);
            return Err(MAY_FAIL);
        }
        let traced = self.action(id, None);
        let (Err(Halt::NeedsAnchor), stage) = (&traced, self.stage) else { return traced };
        self.anchored_action(id).inspect_err(|halt| {
            if *halt == Halt::NeedsAnchor {
                self.stage = stage;
            }
        })
    }

    fn has_anchor(&self, id: ActionId) -> bool {
        !self.lone.is_empty() || has_cell(self.ir.action(id))
    }

    fn action(&mut self, id: ActionId, anchor: Option<Cell>) -> Traced<Vec<Stencil>> {
        if anchor.is_none() && !self.has_anchor(id) {
            return Err(Halt::NeedsAnchor);
        }
        self.start(anchor);
        let (mut state, mut stencils) = (self.beginning(), Vec::new());
        if !self.lone.is_empty() {
            state.restrict(Dir::ZERO, self.lone);
        }
        self.parameters(id, &mut Vec::new(), state, &mut stencils)?;
        Ok(stencils)
    }

    /// Traces an action at each anchor, and joins the stencils that come out the same.
    fn anchored_action(&mut self, id: ActionId) -> Traced<Vec<Stencil>> {
        let geometry = self.geometry;
        let anchors = if self.has_anchor(id) { geometry.area() } else { 1 };
        let mut stencils = IndexMap::<Stencil, CellSet, FxBuildHasher>::default();
        let (first_step, allowance) = (self.steps, ANCHORED_STEPS + STEPS_PER_ANCHOR * anchors);
        let room = self.most_steps.saturating_sub(self.steps).min(allowance);
        for index in 0..anchors {
            let expected = (self.steps - first_step) * anchors / index.max(1);
            if anchors > MAX_ANCHORS
                || self.steps - first_step > TRIAL_STEPS && expected > 2 * room
                || self.steps + anchors - index > self.most_steps
            {
                return Err(Halt::NeedsAnchor);
            }
            let kept = self.memory.bytes();
            let traced = self.action(id, Some(geometry.cell(index)))?;
            self.memory.set(kept).map_err(|_| TOO_LARGE)?;
            for stencil in traced {
                let bytes = 2 * stencil.bytes() + geometry.area() / 8;
                let entry = stencils.entry(stencil);
                if let Entry::Vacant(_) = entry {
                    self.spend(geometry.area() / 64)?;
                    self.memory.add(bytes).map_err(|_| TOO_LARGE)?;
                }
                entry.or_insert_with(|| CellSet::empty(geometry.area())).insert(index);
            }
        }
        Ok(stencils.into_iter().map(|(it, at)| Stencil { anchors: Some(at), ..it }).collect())
    }

    /// Tries each candidate for the next parameter. The first cell among them is the anchor.
    fn parameters(
        &mut self,
        id: ActionId,
        args: &mut Vec<Term>,
        state: SymbolicState,
        stencils: &mut Vec<Stencil>,
    ) -> Traced<()> {
        let action = self.ir.action(id);
        let Some(parameter) = action.parameters.get(args.len()) else {
            return self.finish(id, args, state, stencils);
        };
        self.stage = Stage::Parameter(args.len());
        let is_anchor =
            parameter.ty == Type::Cell && !args.iter().any(|arg| matches!(arg, Term::Near(_)));
        let candidates = |tracer: &mut Self| match is_anchor {
            true => Ok(vec![Term::Near(Dir::ZERO)]),
            false => tracer.all_candidates(&parameter.domain),
        };
        for (state, candidates) in self.fork(state, candidates)? {
            for candidate in candidates {
                self.stage = Stage::Parameter(args.len());
                for state in self
                    .states_where(state.clone(), |tracer| tracer.is(candidate, &parameter.domain))?
                {
                    args.push(candidate);
                    self.bind(parameter.slot, Binding::Term(candidate));
                    self.parameters(id, args, state, stencils)?;
                    args.pop();
                }
            }
        }
        Ok(())
    }

    fn finish(
        &mut self,
        id: ActionId,
        args: &[Term],
        state: SymbolicState,
        stencils: &mut Vec<Stencil>,
    ) -> Traced<()> {
        let action = self.ir.action(id);
        let argument = |&term| match term {
            Term::Near(offset) => Ok(Argument::Near(offset)),
            _ => self.known(term).map(Argument::Fixed),
        };
        let args: smallvec::SmallVec<_> = args.iter().map(argument).collect::<Traced<_>>()?;
        let effects = &action.effects[..self.relaxation.tail.unwrap_or(action.effects.len())];
        for state in self.states_where(state, |tracer| tracer.guard(action))? {
            self.stage = Stage::Cost;
            let is_free = self.relaxation.skips(Stage::Cost);
            for (state, cost) in self
                .fork(state, |tracer| if is_free { Ok(0) } else { tracer.number(&action.cost) })?
            {
                let mut states = self.block(effects, vec![state])?;
                if states.iter().any(|state| !state.captures.is_empty()) {
                    states.iter_mut().for_each(|state| state.captures.clear());
                    states = self.merge(states)?;
                }
                states.retain(|state| state.fits(self.geometry));
                for state in states {
                    let Some(counters) = self.settle(state.counters) else { continue };
                    let cost = u32::try_from(cost).map_err(|_| MAY_FAIL)?.into();
                    let stencil = Stencil {
                        action: id,
                        args: args.clone(),
                        cost,
                        effects: state.effects,
                        counters,
                        anchors: None,
                        is_loose: false,
                    };
                    self.spend(args.len())?;
                    if stencil.has_effect() {
                        self.memory.add(stencil.bytes()).map_err(|_| TOO_LARGE)?;
                        stencils.push(stencil);
                    }
                }
            }
        }
        if stencils.len() > MAX_STENCILS { Err(TOO_MANY_CASES) } else { Ok(()) }
    }

    fn guard(&mut self, action: &Action) -> Traced<bool> {
        for (place, condition) in action.guards.iter().enumerate() {
            self.stage = Stage::Guard(place);
            if !self.relaxation.skips(self.stage) && !self.truth(condition)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The gap of an action that reads or changes a changing mark, which the tracer passes over.
fn mark_gap(id: ActionId, action: &model::Action) -> Option<Gap> {
    let mut span = None;
    Effect::walk(&action.effects, &mut |it| {
        span = span.or(it.span().filter(|_| matches!(it, Effect::Mark { .. })))
    });
    action.visit(&mut |part| {
        if let (Some(Read::ChangingMark(_)), _) = part.operands() {
            span.get_or_insert(part.span());
        }
    });
    Some(Gap { action: id, span: span?.clone(), why: CHANGES_MARKS, stage: Stage::Marks })
}

fn has_cell(action: &Action) -> bool {
    action.parameters.iter().any(|parameter| parameter.ty == Type::Cell)
}
