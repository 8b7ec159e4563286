//! How far a condition is from holding, and which changes to an input might bring it nearer.

use std::sync::Arc;

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::engine::{Indices, Scope};
use crate::format::{Family, Key, Sketch};
use crate::grid::CellSet;
use crate::model::*;

use super::bounds::Role;
use super::fit::Fit;

/// The gap of what is said of a plan that is not known. It is more than any other is likely to be.
pub const UNKNOWN: u64 = 1 << 40;
/// The most repairs for one condition.
const MAX_REPAIRS: usize = 4096;

#[derive(Clone)]
pub struct Repair {
    pub sheet: usize,
    pub change: Change,
}

#[derive(Clone)]
pub enum Change {
    /// So many cells should come into a set, or leave it.
    Cells { fit: Arc<Fit>, is_wanted: bool, amount: usize },
    /// A cell should hold this member of a family.
    Member { index: usize, family: Family, value: i64 },
    /// A value should be this, or else any other.
    Value { key: Key, to: Option<Vec<i64>> },
}

pub struct Violation<'a> {
    scope: Scope<'a>,
    sketch: &'a Sketch,
    sheet: usize,
    /// The names that have no value. Nothing that is said of them holds, and nor does its opposite.
    pub unknown: &'a [Slot],
    pub repairs: Vec<Repair>,
}

impl<'a> Violation<'a> {
    pub fn new(scope: Scope<'a>, sketch: &'a Sketch, sheet: usize) -> Self {
        Self { scope, sketch, sheet, unknown: &[], repairs: Vec::new() }
    }

    /// How far the goals are from holding. The repairs are for the board, and for values of which there
    /// are many.
    pub fn goals(mut self, roles: &[Role]) -> (u64, Vec<Repair>) {
        let goals = self.scope.puzzle.model.goals.iter();
        let gap = goals.map(|goal| self.gap(goal).unwrap_or(1)).fold(0, u64::saturating_add);
        self.repairs.retain(
            |it| !matches!(&it.change, Change::Value { key, .. } if roles[key.0] != Role::Item),
        );
        (gap, self.repairs)
    }

    /// It is 0 if and only if the condition holds.
    pub fn gap(&mut self, condition: &Expr<Condition>) -> Result<u64> {
        self.scope.frame.rest();
        self.towards(condition, true)
    }

    fn towards(&mut self, condition: &Expr<Condition>, wanted: bool) -> Result<u64> {
        let is_unknown = |part: Part| self.unknown.iter().any(|&slot| part.uses(slot));
        match condition.form() {
            Condition::Not { condition } => self.towards(condition, !wanted),
            Condition::And { left, right } => self.pair([left, right], wanted, wanted),
            Condition::Or { left, right } => self.pair([left, right], wanted, !wanted),
            Condition::If(choice) if !is_unknown(choice.test.part()) => {
                let branch = self.scope.branch(choice)?;
                self.towards(branch, wanted)
            }
            _ if is_unknown(condition.part()) => Ok(UNKNOWN),
            _ if self.scope.truth(condition)? == wanted => Ok(0),
            Condition::All { slot, domain, body } => self.all(*slot, domain, body, wanted),
            _ => Ok(self.broken(condition, wanted)?.max(1)),
        }
    }

    /// The second part may rely on the first, and fail to evaluate without it.
    fn pair(
        &mut self,
        [left, right]: [&Expr<Condition>; 2],
        wanted: bool,
        needs_both: bool,
    ) -> Result<u64> {
        let first = self.towards(left, wanted)?;
        if first == 0 {
            return if needs_both { self.towards(right, wanted) } else { Ok(0) };
        }
        let before = self.repairs.len();
        let second = self.towards(right, wanted).unwrap_or(1);
        if !needs_both && second == 0 {
            self.repairs.truncate(before);
        }
        Ok(if needs_both { first.saturating_add(second) } else { first.min(second) })
    }

    fn all(
        &mut self,
        slot: Slot,
        domain: &Domain,
        body: &Expr<Condition>,
        wanted: bool,
    ) -> Result<u64> {
        let (members, mut gaps) = (self.scope.collection(domain)?, Vec::new());
        for member in members.iter(self.scope.geometry()).take(1 << 22) {
            self.scope.frame.rest();
            self.scope.frame.bind_member(slot, &members, member);
            gaps.push(self.towards(body, wanted).unwrap_or(1));
        }
        if let (Domain::Cells(set), false) = (domain, wanted) {
            self.cells(set, 1)?;
        }
        let gaps = gaps.into_iter();
        Ok(if wanted { gaps.fold(0, u64::saturating_add) } else { gaps.min().unwrap_or(1) }.max(1))
    }

    /// The gap of a condition without parts, which is not as wanted.
    fn broken(&mut self, condition: &Expr<Condition>, wanted: bool) -> Result<u64> {
        let sign = if wanted { 1 } else { -1 };
        match condition.form() {
            Condition::Less { left, right } => {
                let excess = self.scope.number(left)?.saturating_sub(self.scope.number(right)?);
                self.shift([left, right], excess.saturating_add(wanted.into()))
            }
            Condition::Equal { left: Scalar::Number(left), right: Scalar::Number(right) } => {
                let excess = self.scope.number(left)?.saturating_sub(self.scope.number(right)?);
                self.shift([left, right], if wanted { excess } else { 1 })
            }
            Condition::Is { value: Scalar::Number(number), domain: Domain::Range(range) }
                if wanted =>
            {
                let (value, range) = (self.scope.number(number)?, self.scope.range(range)?);
                let by = value.min(*range.end()).max(*range.start()).saturating_sub(value);
                self.push(number, by).map(|()| by.unsigned_abs())
            }
            Condition::Some { set } => {
                let by = if wanted { 1 } else { -(self.scope.count(set)? as i64) };
                self.cells(set, by).map(|()| by.unsigned_abs())
            }
            Condition::Is { value: Scalar::Cell(cell), domain: Domain::Cells(set) } => {
                let index = self.scope.geometry().index(self.scope.cell(cell)?);
                let fit = Fit::of(set, &mut self.scope)?.only_at(index, self.scope.geometry());
                self.hint(
                    self.sheet,
                    Change::Cells { fit: fit.into(), is_wanted: wanted, amount: 1 },
                );
                self.blame(cell.part())
            }
            Condition::Connected { through: set, .. } | Condition::OnePiece { set, .. } => {
                self.cells(set, sign * (1 + self.scope.geometry().area() as i64 / 16)).map(|()| 1)
            }
            Condition::Distinct { set } if wanted => self.twins(set),
            Condition::Matches { grid } if wanted => {
                let (target, board) =
                    (self.scope.grid(*grid, &condition.span)?, &self.scope.position.board);
                let wrong =
                    (0..target.len()).filter(|&it| target[it] != board.tiles()[it]).collect_vec();
                for &index in &wrong {
                    let (family, value) =
                        (Family::Tiles(target[index].kind()), target[index].value());
                    self.hint(self.sheet, Change::Member { index, family, value });
                }
                Ok(wrong.len() as u64)
            }
            Condition::SameList { left, right } if wanted => {
                for (own, other) in [(left, right), (right, left)] {
                    if let List::Entry(entry) = own.form() {
                        let to = self.scope.list(other)?.to_vec();
                        self.entry(entry, Some(to))?;
                    }
                }
                Ok(1)
            }
            _ => self.blame(condition.part()),
        }
    }

    /// The left side is too large by so much.
    fn shift(&mut self, [left, right]: [&Expr<Number>; 2], excess: i64) -> Result<u64> {
        self.push(left, excess.saturating_neg())?;
        self.push(right, excess)?;
        Ok(excess.unsigned_abs().min(UNKNOWN / 1024))
    }

    /// Repairs a number larger by so much.
    fn push(&mut self, number: &Expr<Number>, by: i64) -> Result<()> {
        let value = self.scope.number(number)?.saturating_add(by);
        match number.form() {
            Number::Count { set } => self.cells(set, by)?,
            Number::Input(input) => self.value(*input, Indices::new(), Some(vec![value])),
            Number::Entry { entry, reading: Reading::Place(_) }
                if self.scope.entry(entry, &number.span)?.len() == 1 =>
            {
                self.entry(entry, Some(vec![value]))?
            }
            Number::Marked { mark, cell } => {
                self.member(cell, Some(Family::Marks(mark.index)), value)?
            }
            Number::ValueOf { tile } if let OneTile::At { cell } = tile.form() => {
                self.member(cell, None, value)?
            }
            Number::Binary { operator: Arithmetic::Add, left, right } => {
                self.push(left, by).and_then(|()| self.push(right, by))?
            }
            Number::Binary { operator: Arithmetic::Subtract, left, right } => {
                self.shift([left, right], by.saturating_neg())?;
            }
            Number::Binary { operator: Arithmetic::Multiply, left, right } => {
                for (own, other) in [(left, right), (right, left)] {
                    let factor = self.scope.number(other)?.max(1);
                    self.push(own, by / factor + if by % factor == 0 { 0 } else { by.signum() })?;
                }
            }
            _ => drop(self.blame(number.part())?),
        }
        Ok(())
    }

    fn cells(&mut self, set: &Expr<Cells>, by: i64) -> Result<()> {
        if self.repairs.len() < MAX_REPAIRS {
            let (fit, amount) = (Fit::of(set, &mut self.scope)?.into(), by.unsigned_abs() as usize);
            self.hint(self.sheet, Change::Cells { fit, is_wanted: by > 0, amount });
        }
        self.blame(set.part()).map(drop)
    }

    fn twins(&mut self, set: &Expr<Cells>) -> Result<u64> {
        let (cells, tiles) = (self.scope.cell_set(set)?, self.scope.position.board.tiles());
        let counts = cells.iter().counts_by(|index| tiles[index]);
        let twins = CellSet::of(tiles.len(), cells.iter().filter(|&it| counts[&tiles[it]] > 1));
        self.hint(
            self.sheet,
            Change::Cells { fit: Fit::Place(twins).into(), is_wanted: false, amount: 1 },
        );
        Ok((cells.len() - counts.len()) as u64)
    }

    fn member(&mut self, cell: &Expr<OneCell>, family: Option<Family>, value: i64) -> Result<()> {
        if let Some(index) = self.scope.geometry().index(self.scope.cell(cell)?) {
            let own = Family::Tiles(self.scope.position.board.tiles()[index].kind());
            self.hint(self.sheet, Change::Member { index, family: family.unwrap_or(own), value });
        }
        Ok(())
    }

    /// Repairs for other values wherever an expression reads the input. Returns the least gap.
    fn blame(&mut self, expr: Part) -> Result<u64> {
        match (expr, expr.operands()) {
            (Part::Number(number), _) if let Number::Entry { entry, .. } = number.form() => {
                self.entry(entry, None)?
            }
            (_, (Some(Read::Input(input)), parts)) if parts.is_empty() => {
                self.value(input, Indices::new(), None)
            }
            // What follows the first part may use names that are not bound.
            (_, (_, parts)) => {
                let bound =
                    parts.into_iter().take(if expr.is_conditional() { 1 } else { usize::MAX });
                bound.into_iter().try_for_each(|part| self.blame(part).map(drop))?
            }
        }
        Ok(1)
    }

    fn entry(&mut self, entry: &Entry, to: Option<Vec<i64>>) -> Result<()> {
        let indices = entry.indices.iter().map(|index| self.scope.number(index)).try_collect()?;
        self.value(entry.input, indices, to);
        Ok(())
    }

    /// Without indices, it is the value that was read last.
    fn value(&mut self, input: usize, indices: Indices, to: Option<Vec<i64>>) {
        let key = (input, indices);
        let find = |number: usize| {
            let sheet = &self.sketch.sheets[number];
            let last = sheet.values_of(input).next_back().filter(|_| key.1.is_empty());
            Some((number, last.or(sheet.values.get_key_value(&key))?.0.clone()))
        };
        if let Some((sheet, key)) = find(self.sheet).or_else(|| find(0)) {
            self.hint(sheet, Change::Value { key, to });
        }
    }

    fn hint(&mut self, sheet: usize, change: Change) {
        self.repairs.extend((self.repairs.len() < MAX_REPAIRS).then_some(Repair { sheet, change }));
    }
}
