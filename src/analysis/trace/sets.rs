//! Traces collections. A set is never built: its *candidates* are listed, and each is tested.

use itertools::Itertools;

use crate::analysis::{Symbol, SymbolSet};
use crate::grid::{Content, Dir, Part};
use crate::model::{Expr, Op, Operator, Type, Value};

use super::values::Term;
use super::{Binding, MAY_FAIL, Traced, Tracer, WHOLE_BOARD};

impl<'a> Tracer<'a> {
    pub(super) fn is(&mut self, value: Term, collection: &'a Expr) -> Traced<bool> {
        if collection.ty == Type::Cells {
            return self.contains(collection, self.offset_of(value)?);
        }
        let value = self.known(value)?;
        match (&collection.op, value) {
            (Op::Range, Value::Number(number)) => Ok((self.number(&collection.args[0])?
                ..=self.number(&collection.args[1])?)
                .contains(&number)),
            _ => Ok(self.values(collection)?.contains(&value)),
        }
    }

    pub(super) fn contains(&mut self, set: &'a Expr, offset: Dir) -> Traced<bool> {
        let (args, all) = (&*set.args, self.alphabet.all);
        Ok(match set.op {
            Op::Kinds(kinds) => self.appears_as(offset, self.alphabet.of_kinds(kinds)),
            Op::Holding => {
                let tile = self.tile(&args[0])?;
                self.appears_as(offset, self.alphabet.of_tile(tile))
            }
            Op::Union => self.contains(&args[0], offset)? || self.contains(&args[1], offset)?,
            Op::Intersection => {
                self.contains(&args[0], offset)? && self.contains(&args[1], offset)?
            }
            Op::Complement => self.holds(offset, all) && !self.contains(&args[0], offset)?,
            Op::If => self.branch(set).and_then(|branch| self.contains(branch, offset))?,
            Op::Local(_) => self.in_snapshot(set, |tracer, set| tracer.contains(set, offset))?,
            Op::Leaders => {
                let leaders = all.filter(|symbol| self.leads(self.alphabet.content(symbol).part));
                self.holds(offset, leaders)
            }
            Op::Landings(verb) => self.lands(verb, args, offset)?,
            _ => self.covers(set, offset)? && self.holds(offset, all),
        })
    }

    /// Membership of a set of places, but for being on the board.
    fn covers(&mut self, set: &'a Expr, offset: Dir) -> Traced<bool> {
        let args = &*set.args;
        Ok(match set.op {
            Op::Mark(mark) => {
                let index = self.geometry.index(self.cell_at(offset)?);
                index.is_some_and(|index| self.puzzle.marks[mark].contains(index))
            }
            Op::Row | Op::Column => {
                let field = if set.op == Op::Row { Operator::Row } else { Operator::Col };
                let own = self.apply(field, Term::Near(offset), Term::Near(offset))?;
                let wanted = self.term(&args[0])?;
                self.apply(Operator::Equal, own, wanted)? == Term::Known(Value::Truth(true))
            }
            Op::Spread => {
                let dirs = self.dirs(&args[1])?.into_iter();
                let sources: Vec<_> = dirs.map(|dir| self.step(offset, -dir)).try_collect()?;
                self.any(&sources, |tracer, source| tracer.contains(&args[0], source))?
            }
            Op::Ray => {
                let (origin, dir) = (self.offset(&args[0])?, self.dir(&args[1])?);
                self.lists(set, offset)? && self.holds(self.step(origin, dir)?, self.alphabet.all)
            }
            _ => self.lists(set, offset)?,
        })
    }

    pub(super) fn any(
        &mut self,
        offsets: &[Dir],
        mut test: impl FnMut(&mut Self, Dir) -> Traced<bool>,
    ) -> Traced<bool> {
        offsets
            .iter()
            .map(|&offset| test(self, offset))
            .find(|found| !matches!(found, Ok(false)))
            .unwrap_or(Ok(false))
    }

    /// Membership of a set whose candidates are exactly its cells, but for being on the board.
    fn lists(&mut self, set: &'a Expr, offset: Dir) -> Traced<bool> {
        Ok(self.offsets(set)?.ok_or(WHOLE_BOARD)?.contains(&offset))
    }

    fn appears_as(&mut self, offset: Dir, symbols: SymbolSet) -> bool {
        if !self.lifted.contains(&offset) {
            return self.holds(offset, symbols);
        }
        self.blank().is_some_and(|blank| symbols.contains(blank))
    }

    pub(super) fn blank(&self) -> Option<Symbol> {
        self.alphabet.symbol(self.puzzle.model.blank?.into())
    }

    fn leads(&self, part: Part) -> bool {
        self.puzzle.shapes.fellows(part).next().is_some_and(|(first, _)| first == part)
    }

    pub(super) fn in_snapshot<T>(
        &mut self,
        local: &Expr,
        inside: impl FnOnce(&mut Self, &'a Expr) -> Traced<T>,
    ) -> Traced<T> {
        let Op::Local(slot) = local.op else { return Err(MAY_FAIL) };
        let Binding::Snapshot(collection, view) = self.binding(slot)? else { return Err(MAY_FAIL) };
        self.viewing(&view, |tracer| inside(tracer, collection))
    }

    /// The cells of the body at a cell. Bodies stay whole, since an action that could break one
    /// is not compiled.
    pub(super) fn body(&mut self, offset: Dir) -> Traced<Vec<Dir>> {
        if !self.holds(offset, self.alphabet.parts) {
            return Ok(vec![offset]);
        }
        let symbol = self.symbol_at(offset);
        let content = self.alphabet.content(symbol);
        let shapes = &self.puzzle.shapes;
        let fellow = |(part, step)| {
            let cell = self.step(offset, step)?;
            let symbol = self.alphabet.symbol(Content { part, ..content }).ok_or(MAY_FAIL)?;
            self.assume(cell, SymbolSet::of(symbol));
            Ok(cell)
        };
        shapes.fellows(content.part).map(fellow).collect()
    }

    /// How many cells a set has, counting no further than `enough`.
    pub(super) fn count(&mut self, set: &'a Expr, enough: usize) -> Traced<usize> {
        let mut count = 0;
        for member in self.bounded_candidates(set)? {
            count += usize::from(count < enough && self.is(member, set)?);
        }
        Ok(count)
    }

    pub(super) fn extent(&mut self, set: &'a Expr, coordinate: fn(Dir) -> i32) -> Traced<i64> {
        let mut places = Vec::new();
        for member in self.bounded_candidates(set)? {
            let offset = self.offset_of(member)?;
            let place = if self.geometry.wrapping {
                self.cell_at(offset)? - self.cell_at(Dir::ZERO)?
            } else {
                offset
            };
            places.extend(self.contains(set, offset)?.then(|| coordinate(place)));
        }
        Ok(places
            .into_iter()
            .minmax()
            .into_option()
            .map_or(0, |(low, high)| i64::from(high - low + 1)))
    }
}
