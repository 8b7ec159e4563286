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
        let is_member = match set.op {
            Op::Kinds(kinds) => return Ok(self.appears_as(offset, self.alphabet.of_kinds(kinds))),
            Op::Holding => {
                return self
                    .tile(&args[0])
                    .map(|tile| self.appears_as(offset, self.alphabet.of_tile(tile)));
            }
            Op::Union => {
                return Ok(self.contains(&args[0], offset)? || self.contains(&args[1], offset)?);
            }
            Op::Intersection => {
                return Ok(self.contains(&args[0], offset)? && self.contains(&args[1], offset)?);
            }
            Op::Complement => {
                return Ok(self.holds(offset, all) && !self.contains(&args[0], offset)?);
            }
            Op::If => return self.branch(set).and_then(|branch| self.contains(branch, offset)),
            Op::Local(_) => {
                return self.in_snapshot(set, |tracer, set| tracer.contains(set, offset));
            }
            Op::Leaders => {
                return Ok(self.holds(
                    offset,
                    all.filter(|symbol| self.leads(self.alphabet.content(symbol).part)),
                ));
            }
            Op::Landings(verb) => return self.lands(verb, args, offset),
            Op::Mark(mark) => self
                .geometry
                .index(self.cell_at(offset)?)
                .is_some_and(|index| self.puzzle.marks[mark].contains(index)),
            Op::Row | Op::Column => {
                let (field, here) = (
                    if set.op == Op::Row { Operator::Row } else { Operator::Col },
                    Term::Near(offset),
                );
                let (own, wanted) = (self.apply(field, here, here)?, self.term(&args[0])?);
                self.apply(Operator::Equal, own, wanted)? == Term::Known(Value::Truth(true))
            }
            Op::Spread => {
                let sources: Vec<_> = self
                    .dirs(&args[1])?
                    .into_iter()
                    .map(|dir| self.step(offset, -dir))
                    .try_collect()?;
                self.any(&sources, |tracer, source| tracer.contains(&args[0], source))?
            }
            Op::Ray => {
                let first = self
                    .offset(&args[0])
                    .and_then(|origin| self.dir(&args[1]).and_then(|dir| self.step(origin, dir)))?;
                self.lists(set, offset)? && self.holds(first, all)
            }
            _ => self.lists(set, offset)?,
        };
        Ok(is_member && self.holds(offset, all))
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
        let (content, shapes) = (self.alphabet.content(symbol), &self.puzzle.shapes);
        let fellow = |(part, step)| {
            let (cell, symbol) = (
                self.step(offset, step)?,
                self.alphabet.symbol(Content { part, ..content }).ok_or(MAY_FAIL)?,
            );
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
