//! Traces whole actions into stencils.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::analysis::stencil::Argument;
use crate::analysis::{Stencil, SymbolSet};
use crate::engine::Evaluator;
use crate::grid::{Cell, CellSet, Dir};
use crate::meter::Held;
use crate::model::{Action, ActionId, Read, Type};

use super::term::Term;
use super::world::World;
use super::{Binding, Halt, MAY_FAIL, TOO_LARGE, TOO_MANY_CASES, Traced, Tracer};

const MAX_STENCILS: usize = 200_000;
/// The largest board on which an action is traced anchor by anchor.
const MAX_ANCHORS: usize = 250_000;

impl Tracer<'_> {
    /// The stencils of every action, but for those that change nothing; or why there are none.
    pub fn stencils(mut self) -> Result<(Vec<Stencil>, Held), String> {
        let actions = &self.puzzle.model.actions;
        let lones = actions.iter().map(|action| self.lone_piece(action)).collect_vec();
        if lones.iter().any(|lone| !lone.is_empty()) {
            // What was traced for one such piece holds if every move keeps it at one.
            let keeps = |stencil: &Stencil| lones.iter().all(|&lone| stencil.gain(lone) == (0..=0));
            if let Ok(stencils) = self.all_actions(&lones)
                && stencils.iter().all(keeps)
            {
                return Ok((stencils, self.held));
            }
            (self.steps, self.paid_steps, self.held) = (0, 0, Held::new(self.meter));
        }
        Ok((self.all_actions(&vec![SymbolSet::default(); actions.len()])?, self.held))
    }

    /// The first tile that an action with no cell names, and of which the board has just one.
    fn lone_piece(&self, action: &Action) -> SymbolSet {
        let mut found = None;
        action.visit(&mut |part| {
            if let (Some(Read::Kinds(kinds)), _) = part.anatomy()
                && self.puzzle.start.board.count(kinds) == 1
                && kinds != self.puzzle.model.all_kinds()
            {
                found.get_or_insert(self.alphabet.of_kinds(kinds));
            }
        });
        found.filter(|_| !has_cell(action)).unwrap_or_default()
    }

    fn all_actions(&mut self, lones: &[SymbolSet]) -> Result<Vec<Stencil>, String> {
        let (model, mut all) = (&self.puzzle.model, Vec::new());
        for (id, &lone) in model.action_ids().zip(lones) {
            self.lone = lone;
            let traced = match self.action(id, None) {
                Err(Halt::NeedsAnchor) => self.anchored_action(id),
                other => other,
            };
            all.extend(traced.map_err(|halt| {
                let why =
                    if let Halt::Unsupported(why) = halt { why } else { "depends on its place" };
                format!("`{}` {why}", model.action(id).name.text())
            })?);
        }
        Ok(all)
    }

    fn has_anchor(&self, id: ActionId) -> bool {
        !self.lone.is_empty() || has_cell(self.puzzle.model.action(id))
    }

    fn action(&mut self, id: ActionId, anchor: Option<Cell>) -> Traced<Vec<Stencil>> {
        if anchor.is_none() && !self.has_anchor(id) {
            return Err(Halt::NeedsAnchor);
        }
        self.start(anchor);
        let (mut world, mut stencils) = (self.beginning(), Vec::new());
        if !self.lone.is_empty() {
            world.restrict(Dir::ZERO, self.lone);
        }
        self.parameters(id, &mut Vec::new(), world, &mut stencils)?;
        Ok(stencils)
    }

    /// Traces an action at each anchor, and joins the stencils that come out the same.
    fn anchored_action(&mut self, id: ActionId) -> Traced<Vec<Stencil>> {
        let (geometry, mut places) = (self.geometry, FxHashMap::default());
        let anchors = if self.has_anchor(id) { geometry.area() } else { 1 };
        let mut stencils: Vec<Stencil> = Vec::new();
        for index in 0..if anchors <= MAX_ANCHORS { anchors } else { return Err(TOO_MANY_CASES) } {
            let kept = self.held.bytes();
            let traced = self.action(id, Some(geometry.cell(index)))?;
            self.held.set(kept).map_err(|_| TOO_LARGE)?;
            for stencil in traced {
                let place = *places.entry(stencil.clone()).or_insert(stencils.len());
                if place == stencils.len() {
                    self.spend(geometry.area() / 64)?;
                    self.held
                        .add(2 * stencil.bytes() + geometry.area() / 8)
                        .map_err(|_| TOO_LARGE)?;
                    stencils.push(stencil);
                }
                stencils[place]
                    .anchors
                    .get_or_insert_with(|| CellSet::empty(geometry.area()))
                    .insert(index);
            }
        }
        Ok(stencils)
    }

    /// Tries each candidate for the next parameter. The first cell among them is the anchor.
    fn parameters(
        &mut self,
        id: ActionId,
        args: &mut Vec<Term>,
        world: World,
        stencils: &mut Vec<Stencil>,
    ) -> Traced<()> {
        let action = self.puzzle.model.action(id);
        let Some(parameter) = action.parameters.get(args.len()) else {
            return self.finish(id, args, world, stencils);
        };
        let is_anchor =
            parameter.ty == Type::Cell && !args.iter().any(|arg| matches!(arg, Term::Near(_)));
        let candidates = |tracer: &mut Self| match is_anchor {
            true => Ok(vec![Term::Near(Dir::ZERO)]),
            false => tracer.candidates(&parameter.domain)?.map_or_else(|| tracer.everywhere(), Ok),
        };
        for (world, candidates) in self.fork(world, candidates)? {
            for candidate in candidates {
                for world in self
                    .worlds_where(world.clone(), |tracer| tracer.is(candidate, &parameter.domain))?
                {
                    args.push(candidate);
                    self.bind(parameter.slot, Binding::Term(candidate));
                    self.parameters(id, args, world, stencils)?;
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
        world: World,
        stencils: &mut Vec<Stencil>,
    ) -> Traced<()> {
        let action = self.puzzle.model.action(id);
        let argument = |&term| {
            if let Term::Near(offset) = term {
                Ok(Argument::Near(offset))
            } else {
                self.known(term).map(Argument::Fixed)
            }
        };
        let args: smallvec::SmallVec<_> = args.iter().map(argument).collect::<Traced<_>>()?;
        for world in self.worlds_where(world, |tracer| tracer.truth(&action.guard))? {
            for (world, cost) in self.fork(world, |tracer| tracer.number(&action.cost))? {
                let mut worlds = self.block(&action.effects, vec![world])?;
                if worlds.iter().any(|world| !world.captures.is_empty()) {
                    worlds.iter_mut().for_each(|world| world.captures.clear());
                    worlds = self.merge(worlds)?;
                }
                worlds.retain(|world| world.fits(self.geometry));
                for world in worlds {
                    let Some(counters) = self.settle(world.counters) else { continue };
                    let cost = u32::try_from(cost).map_err(|_| MAY_FAIL)?.into();
                    let stencil = Stencil {
                        action: id,
                        args: args.clone(),
                        cost,
                        touches: world.touches,
                        counters,
                        anchors: None,
                    };
                    self.spend(args.len())?;
                    if stencil.has_effect() {
                        self.held.add(stencil.bytes()).map_err(|_| TOO_LARGE)?;
                        stencils.push(stencil);
                    }
                }
            }
        }
        if stencils.len() > MAX_STENCILS { Err(TOO_MANY_CASES) } else { Ok(()) }
    }
}

fn has_cell(action: &Action) -> bool {
    action.parameters.iter().any(|parameter| parameter.ty == Type::Cell)
}
