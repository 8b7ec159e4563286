//! Traces effects. A world in which the move is illegal is dropped.

use std::rc::Rc;

use itertools::Itertools;

use crate::analysis::{Map, Symbol, SymbolSet};
use crate::grid::Dir;
use crate::model::{Effect, Expr, Type, Value};

use super::values::Term;
use super::world::World;
use super::{Binding, Halt, MAY_FAIL, Traced, Tracer};

const BREAKS_BODY: Halt = Halt::Unsupported("can break a rigid body");

impl<'a> Tracer<'a> {
    pub(super) fn block(
        &mut self,
        effects: &'a [Effect],
        mut worlds: Vec<World>,
    ) -> Traced<Vec<World>> {
        for (at, effect) in effects.iter().enumerate() {
            let (rest, mut next) = (&effects[at + 1..], Vec::new());
            for world in worlds {
                next.extend(self.effect(effect, rest, world)?);
            }
            worlds = self.merge(next)?;
            if let Effect::Let { .. } = effect {
                break;
            }
        }
        Ok(worlds)
    }

    /// A `let` also runs the `rest` of its block, once for each value that it may take.
    fn effect(
        &mut self,
        effect: &'a Effect,
        rest: &'a [Effect],
        world: World,
    ) -> Traced<Vec<World>> {
        match effect {
            Effect::Becomes { cells, tile } => self.branches(
                world,
                |tracer| tracer.written(tile),
                |tracer, world, new| {
                    let kept = tracer.alphabet.of_tile(tracer.alphabet.content(new).tile);
                    tracer.rewrite(cells, world, &|old| if kept.contains(old) { old } else { new })
                },
            ),
            Effect::Cycles { cells, tiles } => {
                let cycle = |tracer: &mut Self| {
                    tiles.iter().map(|tile| tracer.written(tile)).collect::<Traced<Vec<_>>>()
                };
                self.branches(world, cycle, |tracer, world, cycle| {
                    let tile = |symbol| tracer.alphabet.content(symbol).tile;
                    let next = |old| {
                        cycle
                            .iter()
                            .position(|&symbol| tile(symbol) == tile(old))
                            .map(|at| cycle[(at + 1) % cycle.len()])
                    };
                    let map = Map::new(tracer.alphabet.all, |old| {
                        next(old).filter(|&new| tile(new) != tile(old)).unwrap_or(old)
                    });
                    tracer.rewrite(cells, world, &|old| map.apply(old))
                })
            }
            Effect::Swap(a, b) => self.worlds_where(world, |tracer| tracer.swap(a, b)),
            Effect::Move { from, to, leaving, triggers } => {
                self.worlds_where(world, |tracer| tracer.carry(from, to, leaving, triggers))
            }
            Effect::Require(condition) => {
                self.worlds_where(world, |tracer| tracer.truth(condition))
            }
            Effect::If { condition, then, otherwise } => {
                let (passing, failing) = self.split(world, |tracer| tracer.truth(condition))?;
                Ok([self.block(then, passing)?, self.block(otherwise, failing)?].concat())
            }
            Effect::Let { slot, value } if value.ty.member().is_some() => {
                self.with(*slot, Binding::Snapshot(value, Rc::new(world.clone())), |tracer| {
                    tracer.block(rest, vec![world])
                })
            }
            Effect::Let { slot, value } => self.branches(
                world,
                |tracer| tracer.term(value),
                |tracer, world, term| {
                    tracer
                        .with(*slot, Binding::Term(term), |tracer| tracer.block(rest, vec![world]))
                },
            ),
            // On a wrapping board, only the anchor says which cell comes first.
            Effect::For { domain, .. }
                if domain.ty == Type::Cells && self.geometry.wrapping && self.anchor.is_none() =>
            {
                Err(Halt::NeedsAnchor)
            }
            Effect::For { slot, domain, body } => {
                self.each(domain, world, |tracer, member, worlds| {
                    tracer.with(*slot, Binding::Term(member), |tracer| tracer.block(body, worlds))
                })
            }
            Effect::OnCapture { reaction, to, captured, body } => {
                let captures = world
                    .captures
                    .iter()
                    .filter(|capture| capture.0 == *reaction)
                    .copied()
                    .collect_vec();
                captures.into_iter().try_fold(vec![world], |worlds, (_, cell, symbol)| {
                    let tile = Term::Known(Value::Tile(self.alphabet.content(symbol).tile));
                    self.with(*to, Binding::Term(Term::Near(cell)), |tracer| {
                        tracer.with(*captured, Binding::Term(tile), |tracer| {
                            tracer.block(body, worlds)
                        })
                    })
                })
            }
            Effect::Repeat { .. } => Err(Halt::Unsupported("uses `repeat`")),
            Effect::Assign { .. } => Err(Halt::Unsupported("uses a `var`")),
            Effect::Restore { .. } => Err(Halt::Unsupported("replaces the whole board")),
        }
    }

    /// Runs `then` for each answer that `question` may have.
    fn branches<T>(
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
    fn each(
        &mut self,
        domain: &'a Expr,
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

    fn rewrite(
        &mut self,
        cells: &'a Expr,
        world: World,
        change: &dyn Fn(Symbol) -> Symbol,
    ) -> Traced<Vec<World>> {
        self.each(cells, world, |tracer, cell, worlds| {
            let write = |world| {
                tracer.world = world;
                let offset = tracer.offset_of(cell)?;
                if (tracer.current(offset) & tracer.alphabet.parts)
                    .iter()
                    .any(|part| change(part) != part)
                {
                    return Err(BREAKS_BODY);
                }
                tracer.write(offset, change);
                Ok(std::mem::take(&mut tracer.world))
            };
            worlds.into_iter().map(write).collect()
        })
    }

    fn write(&mut self, offset: Dir, change: impl Fn(Symbol) -> Symbol) {
        let allowed = self.initial(offset);
        let touch = self.world.restrict(offset, allowed);
        touch.map = Map::new(allowed, |symbol| change(touch.map.apply(symbol)));
    }

    fn written(&mut self, tile: &'a Expr) -> Traced<Symbol> {
        self.tile(tile).and_then(|tile| self.alphabet.symbol(tile.into()).ok_or(MAY_FAIL))
    }

    /// The offsets of two cells, if both are on the board.
    fn ends(&mut self, a: &'a Expr, b: &'a Expr) -> Traced<Option<(Dir, Dir)>> {
        let (a, b) = (self.offset(a)?, self.offset(b)?);
        Ok((self.holds(a, self.alphabet.all) && self.holds(b, self.alphabet.all)).then_some((a, b)))
    }

    fn swap(&mut self, a: &'a Expr, b: &'a Expr) -> Traced<bool> {
        let Some((a, b)) = self.ends(a, b)? else { return Ok(false) };
        let symbols = [self.symbol_at(a), self.symbol_at(b)];
        if symbols.iter().any(|&symbol| self.alphabet.parts.contains(symbol)) {
            return Err(BREAKS_BODY);
        }
        self.write(a, |_| symbols[1]);
        self.write(b, |_| symbols[0]);
        Ok(true)
    }

    fn carry(
        &mut self,
        from: &'a Expr,
        to: &'a Expr,
        leaving: &'a Expr,
        triggers: &'a [(usize, Expr)],
    ) -> Traced<bool> {
        let Some((from, to)) = self.ends(from, to)? else { return Ok(false) };
        let (leaving, body) = (self.written(leaving)?, self.body(from)?);
        let occupied = self.alphabet.all - SymbolSet::from_iter(self.blank());
        let (mut parts, mut captures) = (Vec::new(), Vec::new());
        for &cell in &body {
            let landing = self.step(cell, to - from)?;
            if self.world.is_impossible() || !self.holds(landing, self.alphabet.all) {
                return Ok(false);
            }
            parts.push((landing, self.symbol_at(cell)));
            if body.contains(&landing) {
                continue;
            }
            if self.holds(landing, self.alphabet.parts) {
                return Err(BREAKS_BODY);
            }
            for (reaction, set) in triggers {
                if self.holds(landing, occupied) && self.contains(set, landing)? {
                    captures.push((*reaction, landing, self.symbol_at(landing)));
                }
            }
        }
        self.world.captures.extend(captures);
        body.into_iter().for_each(|cell| self.write(cell, |_| leaving));
        parts.into_iter().for_each(|(landing, symbol)| self.write(landing, |_| symbol));
        Ok(true)
    }
}
