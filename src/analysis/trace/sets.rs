//! Traces collections. A set is never built: its *candidates* are listed, and each is tested.

use itertools::Itertools;

use crate::analysis::{Symbol, SymbolSet};
use crate::grid::{Axis, Content, Dir, Part};
use crate::ir::{Expr, Op, Scalars, mistyped};
use crate::model::{MarkId, Slot, Type};

use super::term::{Relation, Term};
use super::{Binding, MAY_FAIL, Traced, Tracer, WHOLE_BOARD};

impl Tracer<'_> {
    pub(super) fn is(&mut self, value: Term, domain: &Expr) -> Traced<bool> {
        match domain.ty() {
            Type::Cells => self.contains(domain, self.offset_of(value)?),
            _ => self.known(value).and_then(|value| self.is_among(value, domain)),
        }
    }

    pub(super) fn contains(&mut self, set: &Expr, offset: Dir) -> Traced<bool> {
        let all = self.alphabet.all;
        let is_in_place = match set.op() {
            Op::Kinds(kinds) => {
                return Ok(self.appears_as(offset, self.alphabet.of_kinds(*kinds)));
            }
            Op::Holding(tile) => {
                let tile = self.tile(tile)?;
                return Ok(self.appears_as(offset, self.alphabet.of_tile(tile)));
            }
            Op::Union(left, right) => {
                return Ok(self.contains(left, offset)? || self.contains(right, offset)?);
            }
            Op::Intersection(left, right) => {
                return Ok(self.contains(left, offset)? && self.contains(right, offset)?);
            }
            Op::Complement(set) => {
                return Ok(self.holds(offset, all) && !self.contains(set, offset)?);
            }
            Op::If(choice) => {
                return self.branch(choice).and_then(|it| self.contains(it, offset));
            }
            Op::Local(slot, _) => {
                return self.in_snapshot(*slot, |tracer, set| tracer.contains(set, offset));
            }
            Op::Leaders => {
                let leaders = all.filter(|symbol| self.leads(self.alphabet.content(symbol).part));
                return Ok(self.holds(offset, leaders));
            }
            Op::Landings(piece) => return self.lands(piece, offset),
            Op::Marked { mark, .. } if mark.changes => {
                return Ok(self.holds(offset, all) && self.guess()?);
            }
            Op::Marked { mark, value: None } => self.marking(*mark, offset)?.is_some(),
            Op::Marked { mark, value: Some(value) } => {
                Some(self.number(value)?) == self.marking(*mark, offset)?
            }
            Op::Line { axis, number } => {
                let (own, wanted) =
                    (self.coordinate(Term::Near(offset), *axis)?, self.amount(number)?);
                self.relate(Relation::Equal, own, wanted)?
            }
            Op::Spread { set, dirs } => {
                let dirs = self.dirs(dirs)?.into_iter();
                let sources: Vec<_> = dirs.map(|dir| self.step(offset, -dir)).try_collect()?;
                self.any(&sources, |tracer, source| tracer.contains(set, source))?
            }
            Op::Ray { origin, dir } => {
                let (origin, dir) = (self.offset(origin)?, self.dir(dir)?);
                self.lists(set, offset)? && self.holds(self.step(origin, dir)?, all)
            }
            Op::Single(..) | Op::Between { .. } | Op::Body(..) => self.lists(set, offset)?,
            Op::Flood { .. } | Op::Gather(_) => return Err(WHOLE_BOARD),
            _ => mistyped(set),
        };
        Ok(is_in_place && self.holds(offset, all))
    }

    fn marking(&self, mark: MarkId, offset: Dir) -> Traced<Option<i64>> {
        let index = self.geometry.index(self.cell_at(offset)?);
        Ok(index.and_then(|index| self.puzzle.start.marks[mark.index].get(index)))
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
    fn lists(&mut self, set: &Expr, offset: Dir) -> Traced<bool> {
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
        slot: Slot,
        inside: impl FnOnce(&mut Self, &Expr) -> Traced<T>,
    ) -> Traced<T> {
        let Binding::Snapshot(set, view) = self.binding(slot).clone() else { return Err(MAY_FAIL) };
        self.viewing(&view, |tracer| inside(tracer, &set))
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
    pub(super) fn count(&mut self, set: &Expr, enough: usize) -> Traced<usize> {
        let mut count = 0;
        for offset in self.bounded_offsets(set)? {
            count += usize::from(count < enough && self.contains(set, offset)?);
        }
        Ok(count)
    }

    pub(super) fn extent(&mut self, set: &Expr, axis: Axis) -> Traced<i64> {
        let mut places = Vec::new();
        for offset in self.bounded_offsets(set)? {
            let place = if self.geometry.wrapping {
                self.cell_at(offset)? - self.cell_at(Dir::ZERO)?
            } else {
                offset
            };
            places.extend(self.contains(set, offset)?.then(|| place.along(axis)));
        }
        Ok(places
            .into_iter()
            .minmax()
            .into_option()
            .map_or(0, |(low, high)| i64::from(high - low + 1)))
    }
}
