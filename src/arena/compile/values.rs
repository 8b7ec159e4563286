//! Compiles conditions and numbers.

use std::rc::Rc;

use crate::arena::node::{Node, Number, Set, Test};
use crate::ir::{Expr, Loop, Op, Scalars};
use crate::model::{Arithmetic, MarkId, Type, Value};

use super::{Compiler, Gap};

/// A condition of more operations is compiled only once, if it uses no local name.
const SHARED_SIZE: usize = 20;

impl<'a, const N: usize> Compiler<'a, N> {
    pub(super) fn test(&mut self, condition: &'a Expr) -> Test<'a, N> {
        if let Some(holds) = self.fixed.holds(condition) {
            return Test::Const(holds);
        } else if self.is_sharing || !condition.is_closed() || condition.size() < SHARED_SIZE {
            return self.node(|it| it.changing_test(condition));
        }
        if !self.shared.contains_key(condition) {
            let outer = std::mem::take(&mut self.context);
            let test = self.any_holds(std::slice::from_ref(condition));
            self.shared.insert(condition, Rc::new(test));
            self.context = outer;
        }
        Test::Shared(self.shared[condition].clone())
    }

    fn changing_test(&mut self, condition: &'a Expr) -> Result<Test<'a, N>, Gap> {
        Ok(match condition.op() {
            Op::Local(slot, _) => {
                Test::Less([Number::Const(0), Number::Register(slot.index())].into())
            }
            Op::If(choice) => {
                let holds = self.truth(&choice.test)?;
                self.test(if holds { &choice.then } else { &choice.otherwise })
            }
            Op::Not(condition) => self.test(condition).negated(),
            Op::And(..) => Test::all(condition.operands().iter().map(|it| self.test(it))),
            Op::Less(a, b) => Test::Less([self.amount(a), self.amount(b)].into()),
            Op::Equal(a, b) if a.ty() == Type::Number => {
                Test::Equal([self.amount(a), self.amount(b)].into())
            }
            Op::Equal(a, b) if a.ty() != Type::List => {
                Test::Const(self.scalar(a)? == self.scalar(b)?)
            }
            Op::KindIn { tile, kinds } => Test::Const(kinds.contains(self.tile(tile)?.kind())),
            Op::Is { value, domain } if domain.ty() == Type::Cells => {
                self.index(value)?.map_or(Test::Const(false), |cell| self.contains(domain, cell))
            }
            Op::Is { value, domain } => {
                let value = self.scalar(value)?;
                Test::Const(self.is_among(value, domain)?)
            }
            Op::Some(set) => self.meet(set)?,
            Op::All(each) => self.exists(each, |it| it.test(&each.body).negated())?.negated(),
            Op::OnePiece { set, dirs } => {
                let shifts = self.shifts(dirs)?;
                let piece =
                    Set::Flood([Set::First(self.set(set).into()), self.set(set)].into(), shifts);
                Test::Some(Set::Difference([self.set(set), piece].into()), false)
            }
            _ => return Err(Gap::Fault),
        })
    }

    /// Whether a test holds for some member of the domain of a loop.
    pub(super) fn exists(
        &mut self,
        each: &'a Loop,
        test: impl Fn(&mut Self) -> Test<'a, N> + 'a,
    ) -> Result<Test<'a, N>, Gap> {
        if each.domain.ty() != Type::Cells {
            return Ok(Test::any(self.unrolled(each.slot, &each.domain, test)?));
        }
        Ok(match self.set(&each.domain) {
            none if none.is_idle() => Test::Const(false),
            members => Test::Exists(self.each_in(each.slot, members, test)?),
        })
    }

    pub(super) fn amount(&mut self, number: &'a Expr) -> Number<'a, N> {
        match self.fixed.value(number) {
            Some(Value::Number(value)) => Number::Const(value),
            _ => self.node(|it| it.changing_amount(number)),
        }
    }

    fn changing_amount(&mut self, number: &'a Expr) -> Result<Number<'a, N>, Gap> {
        let geometry = self.puzzle.geometry();
        Ok(match number.op() {
            Op::Local(slot, _) => Number::Register(slot.index()),
            Op::Var(var) => Number::Var(*var),
            Op::If(choice) => match self.test(&choice.test) {
                Test::Const(holds) => {
                    self.amount(if holds { &choice.then } else { &choice.otherwise })
                }
                test => Number::If(
                    (test, self.amount(&choice.then), self.amount(&choice.otherwise)).into(),
                ),
            },
            Op::Arithmetic { operator, left, right } => {
                Number::Binary(*operator, [self.amount(left), self.amount(right)].into())
            }
            Op::Abs(number) => {
                let opposite = Number::Binary(
                    Arithmetic::Subtract,
                    [Number::Const(0), self.amount(number)].into(),
                );
                Number::Binary(Arithmetic::Max, [self.amount(number), opposite].into())
            }
            Op::Coordinate { axis, of } if of.ty() == Type::Cell => {
                Number::Const(self.cell(of)?.along(*axis).into())
            }
            Op::Coordinate { axis, of } => Number::Const(self.dir(of)?.along(*axis).into()),
            Op::ValueOf(tile) if let Op::TileAt(cell) = tile.op() => {
                Number::ValueAt(self.index(cell)?.ok_or(Gap::Fault)?)
            }
            Op::ValueOf(tile) => Number::Const(self.tile(tile)?.value()),
            Op::MarkValue { mark, cell } => self.mark_value(*mark, cell)?,
            Op::Entry { .. } => Number::Const(self.entry_number(number)?),
            Op::Count(set) => Number::Count(self.set(set)),
            Op::Run { origin, dir, set } => {
                let origin = self.cell(origin)?;
                let line = [origin].into_iter().chain(geometry.ray(origin, self.dir(dir)?));
                Number::Run(line.map_while(|it| geometry.index(it)).collect(), self.set(set))
            }
            Op::Fold(operator, Loop { slot, domain, body }) if domain.ty() == Type::Cells => {
                let members = self.set(domain);
                Number::FoldCells(*operator, self.each_in(*slot, members, |it| it.amount(body))?)
            }
            Op::Fold(operator, Loop { slot, domain, body }) => {
                Number::Fold(*operator, self.unrolled(*slot, domain, |it| it.amount(body))?)
            }
            _ => return Err(Gap::Fault),
        })
    }

    fn mark_value(&mut self, mark: MarkId, cell: &Expr) -> Result<Number<'a, N>, Gap> {
        let cell = self.index(cell)?.ok_or(Gap::Fault)?;
        Ok(match &self.layout.marks[mark.index] {
            Some(family) => Number::MarkAt(cell, family.clone()),
            None => Number::Const(self.puzzle.start.marks[mark.index].get(cell).ok_or(Gap::Fault)?),
        })
    }
}
