//! Traces collections. A set is never built: its *candidates* are listed, and each is tested.

use itertools::Itertools;

use crate::analysis::{Symbol, SymbolSet};
use crate::engine::{Collection, Evaluator, checked};
use crate::grid::{Axis, Content, Dir, Part};
use crate::model::{Cells, Domain, Expr, MarkId, Slot};

use super::term::{Relation, Term};
use super::{Binding, MAY_FAIL, Traced, Tracer, WHOLE_BOARD};

impl Tracer<'_> {
    pub(super) fn is(&mut self, value: Term, domain: &Domain) -> Traced<bool> {
        if let Domain::Cells(set) = domain {
            return self.contains(set, self.offset_of(value)?);
        }
        let value = self.known(value)?;
        Ok(match self.members(domain)? {
            Collection::Range(range) => range.contains(&checked(value.as_number())),
            members => members.iter(self.geometry).contains(&value),
        })
    }

    pub(super) fn contains(&mut self, set: &Expr<Cells>, offset: Dir) -> Traced<bool> {
        let all = self.alphabet.all;
        let is_in_place = match set.form() {
            Cells::Kinds(kinds) => {
                return Ok(self.appears_as(offset, self.alphabet.of_kinds(*kinds)));
            }
            Cells::Holding { tile } => {
                let tile = self.tile(tile)?;
                return Ok(self.appears_as(offset, self.alphabet.of_tile(tile)));
            }
            Cells::Union { left, right } => {
                return Ok(self.contains(left, offset)? || self.contains(right, offset)?);
            }
            Cells::Intersection { left, right } => {
                return Ok(self.contains(left, offset)? && self.contains(right, offset)?);
            }
            Cells::Complement { set } => {
                return Ok(self.holds(offset, all) && !self.contains(set, offset)?);
            }
            Cells::If(choice) => {
                return self.branch(choice).and_then(|it| self.contains(it, offset));
            }
            Cells::Local(slot) => {
                return self.in_snapshot(*slot, |tracer, set| tracer.contains(set, offset));
            }
            Cells::Leaders => {
                let leaders = all.filter(|symbol| self.leads(self.alphabet.content(symbol).part));
                return Ok(self.holds(offset, leaders));
            }
            Cells::Landings(piece) => return self.lands(piece, offset),
            Cells::Mark(mark) | Cells::Marked { mark, .. } if mark.changes => {
                return Ok(self.holds(offset, all) && self.guess()?);
            }
            Cells::Mark(mark) => self.marking(*mark, offset)?.is_some(),
            Cells::Marked { mark, value } => {
                Some(self.number(value)?) == self.marking(*mark, offset)?
            }
            Cells::Line { axis, number } => {
                let (own, wanted) =
                    (self.coordinate(Term::Near(offset), *axis)?, self.amount(number)?);
                self.relate(Relation::Equal, own, wanted)?
            }
            Cells::Spread { set, dirs } => {
                let dirs = self.dirs(dirs)?.into_iter();
                let sources: Vec<_> = dirs.map(|dir| self.step(offset, -dir)).try_collect()?;
                self.any(&sources, |tracer, source| tracer.contains(set, source))?
            }
            Cells::Ray { origin, dir } => {
                let (origin, dir) = (self.offset(origin)?, self.dir(dir)?);
                self.lists(set, offset)? && self.holds(self.step(origin, dir)?, all)
            }
            Cells::Single { .. } | Cells::Between { .. } | Cells::Body { .. } => {
                self.lists(set, offset)?
            }
            Cells::Region { .. } | Cells::Reach { .. } => return Err(WHOLE_BOARD),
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
    fn lists(&mut self, set: &Expr<Cells>, offset: Dir) -> Traced<bool> {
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
        inside: impl FnOnce(&mut Self, &Expr<Cells>) -> Traced<T>,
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
    pub(super) fn count(&mut self, set: &Expr<Cells>, enough: usize) -> Traced<usize> {
        let mut count = 0;
        for offset in self.bounded_offsets(set)? {
            count += usize::from(count < enough && self.contains(set, offset)?);
        }
        Ok(count)
    }

    pub(super) fn extent(&mut self, set: &Expr<Cells>, axis: Axis) -> Traced<i64> {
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
