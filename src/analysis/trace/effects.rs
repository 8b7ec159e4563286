//! Traces effects. A world in which the move is illegal is dropped.

use std::rc::Rc;

use itertools::Itertools;

use crate::ir::{Effect, Expr, Pass, Scalars};
use crate::model::{Slot, Type, Value};

use super::term::Term;
use super::world::World;
use super::{Binding, Halt, Stage, Traced, Tracer, WHOLE_BOARD};

impl Tracer<'_> {
    pub(super) fn block(
        &mut self,
        effects: &[Effect],
        mut worlds: Vec<World>,
    ) -> Traced<Vec<World>> {
        for (at, effect) in effects.iter().enumerate() {
            let (rest, mut next) = (&effects[at + 1..], Vec::new());
            if let Some(place) = self.effects.element_offset(effect) {
                self.stage = Stage::Effect(place);
                if self.relaxation.skips(self.stage) {
                    continue;
                }
            }
            for world in worlds {
                next.extend(self.effect(effect, rest, world)?);
            }
            worlds = self.merge(next)?;
            if let Effect::Let(_) = effect {
                break;
            }
        }
        Ok(worlds)
    }

    /// A `let` also runs the `rest` of its block, once for each value that it may take.
    fn effect(&mut self, effect: &Effect, rest: &[Effect], world: World) -> Traced<Vec<World>> {
        match effect {
            Effect::Mark { .. } => Ok(vec![world]),
            _ if is_only_marking(effect) => Ok(vec![world]),
            Effect::Becomes { cells, tile } => self.becomes(cells, tile, world),
            Effect::Cycles { cells, tiles } => self.cycles(cells, tiles, world),
            Effect::Swap(a, b) => self.worlds_where(world, |tracer| tracer.swap(a, b)),
            Effect::Move(transport) => {
                self.worlds_where(world, |tracer| tracer.transport(transport))
            }
            Effect::Rotate { .. } => Err(Halt::Unsupported("uses `rotate`")),

            Effect::Require(condition) => {
                self.worlds_where(world, |tracer| tracer.truth(condition))
            }
            Effect::If { condition, then, otherwise } => {
                let (passing, failing) = self.split(world, |tracer| tracer.truth(condition))?;
                Ok([self.block(then, passing)?, self.block(otherwise, failing)?].concat())
            }
            Effect::Let(bindings) => self.remember(bindings, rest, world),
            // On a wrapping board, only the anchor says which cell comes first.
            Effect::For { .. } | Effect::Pass(_)
                if self.geometry.wrapping
                    && self.anchor.is_none()
                    && effect.exprs().iter().any(|it| it.ty() == Type::Cells) =>
            {
                Err(Halt::NeedsAnchor)
            }
            Effect::For { slot, domain, body } => {
                self.each(domain, world, |tracer, member, worlds| {
                    tracer.bind(*slot, Binding::Term(member));
                    tracer.block(body, worlds)
                })
            }
            Effect::Pass(pass) => self.each(&pass.along, world, |tracer, dir, worlds| {
                tracer.bind(pass.dir, Binding::Term(dir));
                worlds.into_iter().map(|world| tracer.scan(pass, world)).flatten_ok().collect()
            }),
            Effect::OnCapture { reaction, to, captured, body } => {
                self.react(*reaction, [*to, *captured], body, world)
            }
            Effect::Repeat(_) => Err(Halt::Unsupported("uses `repeat`")),
            Effect::Assign { var, value } => {
                self.worlds_where(world, |tracer| tracer.assign(*var, value))
            }
            Effect::Restore { .. } => Err(Halt::Unsupported("replaces the whole board")),
        }
    }

    fn remember(
        &mut self,
        bindings: &[(Slot, Expr)],
        rest: &[Effect],
        world: World,
    ) -> Traced<Vec<World>> {
        let Some(((slot, value), later)) = bindings.split_first() else {
            return self.block(rest, vec![world]);
        };
        let go_on = |tracer: &mut Self, world, binding| {
            tracer.bind(*slot, binding);
            tracer.remember(later, rest, world)
        };
        match value.ty() {
            Type::Sets => Err(WHOLE_BOARD),
            Type::Cells => {
                let snapshot = Binding::Snapshot(value.clone(), Rc::new(world.clone()));
                go_on(self, world, snapshot)
            }
            _ => self.branches(world, |tracer| tracer.term(value).map(Binding::Term), go_on),
        }
    }

    fn scan(&mut self, pass: &Pass, world: World) -> Traced<Vec<World>> {
        self.everywhere()?.into_iter().try_fold(vec![world], |worlds, cell| {
            let mut next = Vec::new();
            for world in worlds {
                let (inside, outside) =
                    self.split(world, |tracer| tracer.is(cell, &pass.starts))?;
                self.bind(pass.from, Binding::Term(cell));
                next.extend(self.block(&pass.body, inside)?);
                next.extend(outside);
            }
            self.merge(next)
        })
    }

    /// Runs `body` for each capture that set a reaction off, with its cell and its tile bound.
    fn react(
        &mut self,
        reaction: usize,
        [to, captured]: [Slot; 2],
        body: &[Effect],
        world: World,
    ) -> Traced<Vec<World>> {
        let mut captures = world.captures.clone();
        captures.retain(|capture| capture.0 == reaction);
        captures.into_iter().try_fold(vec![world], |worlds, (_, cell, symbol)| {
            let tile = Term::Known(Value::Tile(self.alphabet.content(symbol).tile));
            self.bind(to, Binding::Term(Term::Near(cell)));
            self.bind(captured, Binding::Term(tile));
            self.block(body, worlds)
        })
    }

    /// Runs `then` for each answer that `question` may have.
    pub(super) fn branches<T>(
        &mut self,
        world: World,
        question: impl FnMut(&mut Self) -> Traced<T>,
        then: impl Fn(&mut Self, World, T) -> Traced<Vec<World>>,
    ) -> Traced<Vec<World>> {
        self.fork(world, question)?
            .into_iter()
            .map(|(world, answer)| then(self, world, answer))
            .flatten_ok()
            .collect()
    }

    /// The worlds in which a test passes, and those in which it fails.
    fn split(
        &mut self,
        world: World,
        test: impl FnMut(&mut Self) -> Traced<bool>,
    ) -> Traced<(Vec<World>, Vec<World>)> {
        let side = |(world, passes)| {
            if passes { itertools::Either::Left(world) } else { itertools::Either::Right(world) }
        };
        let (passing, failing) = self.fork(world, test)?.into_iter().partition_map(side);
        Ok((self.merge(passing)?, self.merge(failing)?))
    }

    /// Runs `body` on each member of a domain as it stands now.
    pub(super) fn each(
        &mut self,
        domain: &Expr,
        world: World,
        body: impl Fn(&mut Self, Term, Vec<World>) -> Traced<Vec<World>>,
    ) -> Traced<Vec<World>> {
        let view = Rc::new(world.clone());
        let candidates =
            |tracer: &mut Self| tracer.candidates(domain)?.map_or_else(|| tracer.everywhere(), Ok);
        self.branches(world, candidates, |tracer, world, members| {
            members.into_iter().try_fold(vec![world], |worlds, member| {
                let mut next = Vec::new();
                for world in worlds {
                    let (inside, outside) = tracer.split(world, |tracer| {
                        tracer.viewing(&view, |tracer| tracer.is(member, domain))
                    })?;
                    next.extend(body(tracer, member, inside)?.into_iter().chain(outside));
                }
                tracer.merge(next)
            })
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
