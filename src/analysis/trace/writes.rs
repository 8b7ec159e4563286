//! Traces the effects that write cells.

use itertools::Itertools;

use crate::analysis::{Map, Symbol, SymbolSet};
use crate::grid::Dir;
use crate::ir::{Expr, Load, Scalars, Transport};

use super::state::{States, SymbolicState};
use super::{Halt, MAY_FAIL, Traced, Tracer};

const BREAKS_BODY: Halt = Halt::Unsupported("can break a rigid body");

impl Tracer<'_> {
    pub(super) fn becomes(
        &mut self,
        cells: &Expr,
        tile: &Expr,
        state: SymbolicState,
    ) -> Traced<States> {
        let write = |tracer: &mut Self, state, new| {
            let kept = tracer.alphabet.of_tile(tracer.alphabet.content(new).tile);
            tracer.rewrite(cells, state, &|old| if kept.contains(old) { old } else { new })
        };
        self.branches(state, |tracer| tracer.written(tile), write)
    }

    pub(super) fn cycles(
        &mut self,
        cells: &Expr,
        tiles: &[Expr],
        state: SymbolicState,
    ) -> Traced<States> {
        let cycle = |tracer: &mut Self| tiles.iter().map(|tile| tracer.written(tile)).try_collect();
        self.branches(state, cycle, |tracer, state, cycle: Vec<Symbol>| {
            let tile = |symbol| tracer.alphabet.content(symbol).tile;
            let next = |old| {
                let place = cycle.iter().position(|&symbol| tile(symbol) == tile(old))?;
                Some(cycle[(place + 1) % cycle.len()]).filter(|&new| tile(new) != tile(old))
            };
            let map = Map::new(tracer.alphabet.all, |old| next(old).unwrap_or(old));
            tracer.rewrite(cells, state, &|old| map.apply(old))
        })
    }

    fn rewrite(
        &mut self,
        cells: &Expr,
        state: SymbolicState,
        change: &dyn Fn(Symbol) -> Symbol,
    ) -> Traced<States> {
        self.each(cells, state, |tracer, cell, states| {
            let write = |state| {
                tracer.state = state;
                let offset = tracer.offset_of(cell)?;
                if (tracer.current(offset) & tracer.alphabet.parts)
                    .iter()
                    .any(|part| change(part) != part)
                {
                    return Err(BREAKS_BODY);
                }
                tracer.write(offset, change);
                Ok(std::mem::take(&mut tracer.state))
            };
            states.into_iter().map(write).collect()
        })
    }

    fn write(&mut self, offset: Dir, change: impl Fn(Symbol) -> Symbol) {
        let allowed = self.initial(offset);
        let effect = self.state.restrict(offset, allowed);
        effect.map = Map::new(allowed, |symbol| change(effect.map.apply(symbol)));
    }

    fn written(&mut self, tile: &Expr) -> Traced<Symbol> {
        self.tile(tile).and_then(|tile| self.alphabet.symbol(tile.into()).ok_or(MAY_FAIL))
    }

    /// The offsets of two cells, if both are on the board.
    fn ends(&mut self, a: &Expr, b: &Expr) -> Traced<Option<(Dir, Dir)>> {
        let (a, b) = (self.offset(a)?, self.offset(b)?);
        Ok((self.holds(a, self.alphabet.all) && self.holds(b, self.alphabet.all)).then_some((a, b)))
    }

    pub(super) fn swap(&mut self, a: &Expr, b: &Expr) -> Traced<bool> {
        let Some((a, b)) = self.ends(a, b)? else { return Ok(false) };
        let symbols = [self.symbol_at(a), self.symbol_at(b)];
        if symbols.iter().any(|&symbol| self.alphabet.parts.contains(symbol)) {
            return Err(BREAKS_BODY);
        }
        self.write(a, |_| symbols[1]);
        self.write(b, |_| symbols[0]);
        Ok(true)
    }

    pub(super) fn transport(
        &mut self,
        Transport { load, leaving, triggers }: &Transport,
    ) -> Traced<bool> {
        let (group, step) = match load {
            Load::Cells { cells, dir } => (self.whole_bodies(cells)?, self.dir(dir)?),
            Load::Body { from, to } => match self.ends(from, to)? {
                Some((from, to)) => (self.body(from)?, to - from),
                None => return Ok(false),
            },
        };
        let leaving = self.written(leaving)?;
        self.transfer(group, step, leaving, triggers)
    }

    /// The cells of a set, which must have all of each body or none.
    fn whole_bodies(&mut self, cells: &Expr) -> Traced<Vec<Dir>> {
        let mut group = Vec::new();
        for offset in self.bounded_offsets(cells)? {
            group.extend(self.contains(cells, offset)?.then_some(offset));
        }
        for &offset in &group {
            if !self.body(offset)?.iter().all(|fellow| group.contains(fellow)) {
                return Err(BREAKS_BODY);
            }
        }
        Ok(group)
    }

    /// Moves the tiles of some cells all at once.
    fn transfer(
        &mut self,
        body: Vec<Dir>,
        step: Dir,
        leaving: Symbol,
        triggers: &[(usize, Expr)],
    ) -> Traced<bool> {
        let occupied = self.alphabet.all - SymbolSet::from_iter(self.blank());
        let (mut parts, mut captures) = (Vec::new(), Vec::new());
        for &cell in &body {
            let landing = self.step(cell, step)?;
            if self.state.is_impossible() || !self.holds(landing, self.alphabet.all) {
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
        self.state.captures.extend(captures);
        body.into_iter().for_each(|cell| self.write(cell, |_| leaving));
        parts.into_iter().for_each(|(landing, symbol)| self.write(landing, |_| symbol));
        Ok(true)
    }
}
