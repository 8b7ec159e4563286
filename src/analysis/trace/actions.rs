//! Traces whole actions into stencils.

use rustc_hash::FxHashMap;

use crate::analysis::Stencil;
use crate::analysis::stencil::Argument;
use crate::grid::{Cell, CellSet, Dir};
use crate::model::{Action, ActionId, Type};

use super::values::Term;
use super::world::World;
use super::{Binding, Halt, MAY_FAIL, TOO_MANY_CASES, Traced, Tracer};

const MAX_STENCILS: usize = 200_000;
/// The largest board on which an action is traced anchor by anchor.
const MAX_ANCHORS: usize = 250_000;

impl<'a> Tracer<'a> {
    /// The stencils of every action, but for those that change nothing; or why there are none.
    pub fn stencils(mut self) -> Result<Vec<Stencil>, String> {
        let (model, mut all) = (&self.puzzle.model, Vec::new());
        for id in model.action_ids() {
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

    fn action(&mut self, id: ActionId, anchor: Option<Cell>) -> Traced<Vec<Stencil>> {
        let action = self.puzzle.model.action(id);
        if anchor.is_none() && !has_cell(action) {
            return Err(Halt::NeedsAnchor);
        }
        self.start(anchor);
        let mut stencils = Vec::new();
        self.parameters(id, &mut Vec::new(), self.beginning(), &mut stencils)?;
        Ok(stencils)
    }

    /// Traces an action at each anchor, and joins the stencils that come out the same.
    fn anchored_action(&mut self, id: ActionId) -> Traced<Vec<Stencil>> {
        let (geometry, mut places) = (self.geometry, FxHashMap::default());
        let anchors = if has_cell(self.puzzle.model.action(id)) { geometry.area() } else { 1 };
        let mut stencils: Vec<Stencil> = Vec::new();
        for index in 0..if anchors <= MAX_ANCHORS { anchors } else { return Err(TOO_MANY_CASES) } {
            for stencil in self.action(id, Some(geometry.cell(index)))? {
                let place = *places.entry(stencil.clone()).or_insert(stencils.len());
                if place == stencils.len() {
                    self.spend(geometry.area() / 64)?;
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
                    self.with(parameter.slot, Binding::Term(candidate), |tracer| {
                        tracer.parameters(id, args, world, stencils)
                    })?;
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
                    stencils.extend(Some(stencil).filter(Stencil::has_effect));
                }
            }
        }
        if stencils.len() > MAX_STENCILS { Err(TOO_MANY_CASES) } else { Ok(()) }
    }
}

fn has_cell(action: &Action) -> bool {
    action.parameters.iter().any(|parameter| parameter.ty == Type::Cell)
}
