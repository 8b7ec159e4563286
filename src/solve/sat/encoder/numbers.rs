//! Numbers, as amounts.

use itertools::{Itertools, iproduct};

use crate::engine::checked;
use crate::grid::Axis;
use crate::ir::{Expr, Loop, Op, Scalars, mistyped};
use crate::model::{Arithmetic, Fault, MarkId, Value};
use crate::solve::sat::Halt;
use crate::solve::sat::linear_expr::{LinearExpr, TOO_MANY_VALUES};
use crate::solve::sat::lit::{Cases, Lit};
use crate::sorting::Ordered;

use super::floods::counted_flood;
use super::{Binding, Encoder, MAX_FORKS};

/// A flood whose size is compared with no more than this is written out step by step.
pub(super) const SMALL_FLOOD: i128 = 40;

impl Encoder<'_> {
    pub fn amount(&mut self, expr: &Expr) -> Result<LinearExpr, Halt> {
        if let Some(Value::Number(number)) = self.fixed.value(expr) {
            return Ok(number.into());
        }
        let amount = match expr.op() {
            Op::Local(slot, _) => match &self.locals[slot.index()] {
                Binding::LinearExpr(metric) => metric.clone(),
                other => checked(other.value().and_then(Value::as_number)).into(),
            },
            Op::Fault(_) => self.by_cases(|_| Err(Halt::Fault))?,
            Op::If(choice) => {
                let test = self.condition(&choice.test)?;
                let then = self.assuming(test, |it| it.amount(&choice.then))?;
                let otherwise = self.assuming(!test, |it| it.amount(&choice.otherwise))?;
                self.either(test, then, otherwise)?
            }
            Op::Entry { .. } => self.by_cases(|it| it.entry_number(expr))?,
            Op::Var(var) => self.var(*var)?,
            Op::Arithmetic { operator, left, right } => {
                let (left, right) = (self.amount(left)?, self.amount(right)?);
                self.arithmetic(*operator, left, right)?
            }
            Op::Abs(number) => {
                let number = self.amount(number)?;
                self.pairwise(number, 0.into(), |it, _| it.checked_abs().ok_or(Fault::Overflow))?
            }
            Op::Coordinate { axis, of } => {
                self.by_cases(|it| Ok(checked(it.scalar(of)?.along(*axis))))?
            }
            Op::ValueOf(tile) => {
                LinearExpr::of(self.tile_cases(tile)?.map(&mut self.circuit, |it| it.value()))?
            }
            Op::Count(set) => LinearExpr::count(self.cells(set, None)?.into_iter().map(|it| it.1)),
            Op::MarkValue { mark, cell } => self.by_cases(|it| it.mark_value(*mark, cell))?,
            Op::Run { .. } => return Err("a move takes a whole run of cells".into()),
            Op::Fold(operator, each) => self.fold(*operator, each)?,
            Op::Extent { axis, set } => self.extent(set, *axis)?,
            _ => mistyped(expr),
        };
        self.circuit.pay(1 + amount.terms.len())?;
        if amount.is_in_range() { Ok(amount) } else { Err("a number may overflow".into()) }
    }

    /// The spec's objectives as numbers to make least. The metrics that they read must be bound.
    pub fn objectives(&mut self) -> Result<Vec<LinearExpr>, Halt> {
        let lines = self.puzzle.model.ranking.objectives.iter().zip(&self.ir.objectives);
        lines.map(|(line, value)| self.amount(value)?.times(line.sign() as i64)).collect()
    }

    /// The two sides of a comparison. The size of a flood matters only as far as the other side goes.
    pub(super) fn operands(
        &mut self,
        left: &Expr,
        right: &Expr,
    ) -> Result<(LinearExpr, LinearExpr), Halt> {
        let mut beside = |own, other| {
            let other = self.amount(other)?;
            Ok::<_, Halt>(match counted_flood(own).filter(|_| other.most() <= SMALL_FLOOD) {
                Some(set) => (self.flood_size(set, other.most().max(1) as usize)?, other),
                None => (self.amount(own)?, other),
            })
        };
        if counted_flood(left).is_some() {
            beside(left, right)
        } else {
            beside(right, left).map(|(b, a)| (a, b))
        }
    }

    fn by_cases(
        &mut self,
        number: impl FnMut(&mut Self) -> Result<i64, Halt>,
    ) -> Result<LinearExpr, Halt> {
        let cases = self.split(0, number)?;
        LinearExpr::of(Cases::merged(&mut self.circuit, cases.0))
    }

    fn either(
        &mut self,
        test: Lit,
        then: LinearExpr,
        otherwise: LinearExpr,
    ) -> Result<LinearExpr, Halt> {
        let circuit = &mut self.circuit;
        if then.terms.len().max(otherwise.terms.len()) > 1 || test.constant().is_some() {
            return then.only_if(circuit, test)?.plus(otherwise.only_if(circuit, !test)?);
        }
        let sides = [(test, then.cases(circuit)?), (!test, otherwise.cases(circuit)?)];
        let cases =
            sides.iter().flat_map(|(test, cases)| cases.iter().map(move |case| (*test, case)));
        let cases = cases.map(|(test, &(lit, value))| (circuit.and([test, lit]), value)).collect();
        LinearExpr::of(Cases::merged(circuit, cases))
    }

    pub fn var(&mut self, var: usize) -> Result<LinearExpr, Halt> {
        let mut sum = LinearExpr::from(self.puzzle.start.vars[var]);
        for index in 0..self.cells.len() as u32 {
            let (states, circuit) = self.states(index);
            sum = sum.plus(LinearExpr::of(states.map(circuit, |state| state.added[var]))?)?;
        }
        Ok(sum)
    }

    /// Within `split`.
    fn mark_value(&mut self, mark: MarkId, cell: &Expr) -> Result<i64, Halt> {
        let index = self.index(cell)?.ok_or(Halt::Fault)?;
        let values = self.mark_in(mark, index);
        self.fork(&values).ok_or(Halt::Fault)
    }

    pub(super) fn mark_in(&mut self, mark: MarkId, index: u32) -> Cases<Option<i64>> {
        if !mark.changes {
            return Cases::one(self.puzzle.start.marks[mark.index].get(index as usize));
        }
        let (states, circuit) = self.states(self.site(index, mark.index));
        states.map(circuit, |state| state.mark(mark.index))
    }

    fn arithmetic(
        &mut self,
        operator: Arithmetic,
        a: LinearExpr,
        b: LinearExpr,
    ) -> Result<LinearExpr, Halt> {
        Ok(match (operator, a.constant(), b.constant()) {
            (_, Some(a), Some(b)) if let Ok(result) = operator.apply(a, b) => result.into(),
            (Arithmetic::Add, None, _) | (Arithmetic::Add, _, None) => a.plus(b)?,
            (Arithmetic::Subtract, None, _) | (Arithmetic::Subtract, _, None) => a.minus(b)?,
            (Arithmetic::Multiply, None, Some(factor)) => a.times(factor)?,
            (Arithmetic::Multiply, Some(factor), None) => b.times(factor)?,
            _ => self.pairwise(a, b, |a, b| operator.apply(a, b))?,
        })
    }

    /// Works out an operation for every pair of values.
    fn pairwise(
        &mut self,
        a: LinearExpr,
        b: LinearExpr,
        apply: impl Fn(i64, i64) -> Result<i64, Fault>,
    ) -> Result<LinearExpr, Halt> {
        let (a, b) = (a.cases(&mut self.circuit)?, b.cases(&mut self.circuit)?);
        if a.len() * b.len() > MAX_FORKS {
            return Err(TOO_MANY_VALUES.into());
        }
        let case = |(&(x, a), &(y, b)): (&(Lit, i64), &(Lit, i64))| {
            let both = self.circuit.and([x, y]);
            (both, apply(a, b).inspect_err(|_| self.fault(both)).unwrap_or(0))
        };
        let cases = iproduct!(a.iter(), b.iter()).map(case).collect();
        LinearExpr::of(Cases::merged(&mut self.circuit, cases))
    }

    fn fold(
        &mut self,
        operator: Arithmetic,
        Loop { slot, domain, body }: &Loop,
    ) -> Result<LinearExpr, Halt> {
        let mut each = Vec::new();
        for (is_member, binding) in self.members(domain)? {
            self.bind(*slot, binding);
            each.push((is_member, self.assuming(is_member, |it| it.amount(body))?));
        }
        if operator == Arithmetic::Add {
            return each.into_iter().try_fold(LinearExpr::default(), |sum, (is_member, amount)| {
                sum.plus(amount.only_if(&mut self.circuit, is_member)?)
            });
        }
        if operator == Arithmetic::Multiply {
            return each.into_iter().try_fold(1.into(), |product, (is_member, amount)| {
                let factor = self.either(is_member, amount, 1.into())?;
                self.arithmetic(operator, product, factor)
            });
        }
        let is_empty = !self.circuit.or(each.iter().map(|it| it.0));
        self.fault(is_empty);
        let sign = if operator == Arithmetic::Max { 1 } else { -1 };
        let each = each.into_iter().map(|(lit, amount)| Ok((lit, amount.times(sign)?)));
        self.greatest(&each.collect::<Result<Vec<_>, Halt>>()?)?.times(sign)
    }

    /// The greatest of the numbers whose literals hold.
    fn greatest(&mut self, numbers: &[(Lit, LinearExpr)]) -> Result<LinearExpr, Halt> {
        let values = numbers.iter().map(|(_, amount)| amount.values(&mut self.circuit));
        let values: Vec<i64> = values.flatten_ok().try_collect()?;
        let values = values.into_iter().ordered().dedup().collect_vec();
        let (mut cases, mut is_more) = (Cases(Default::default()), Lit::FALSE);
        for (place, &value) in values.iter().enumerate().rev() {
            let reaches = |(lit, amount): &(Lit, LinearExpr)| {
                let is_enough = amount.at_least(&mut self.circuit, value.into());
                self.circuit.and([*lit, is_enough])
            };
            let ways = numbers.iter().map(reaches).chain([Lit::from(place == 0)]).collect_vec();
            let is_enough = self.circuit.or(ways);
            cases.0.push((self.circuit.and([is_enough, !is_more]), value));
            is_more = is_enough;
            self.circuit.pay(numbers.len())?;
        }
        match values.is_empty() {
            true => Ok(LinearExpr::default()),
            false => LinearExpr::of(Cases::merged(&mut self.circuit, cases.0)),
        }
    }

    /// How many rows or columns have a cell of the set both at or before them and at or after.
    fn extent(&mut self, set: &Expr, axis: Axis) -> Result<LinearExpr, Halt> {
        let (cells, geometry) = (self.cells(set, None)?, self.geometry());
        let mut lines = vec![Vec::new(); geometry.side(axis) as usize];
        cells.iter().for_each(|&(at, lit)| {
            lines[geometry.cell(at as usize).along(axis) as usize - 1].push(lit)
        });
        let lines = lines.into_iter().map(|line| self.circuit.or(line)).collect_vec();
        let is_spanned = |place: usize| {
            let sides = [&lines[..=place], &lines[place..]]
                .map(|side| self.circuit.or(side.iter().copied()));
            self.circuit.and(sides)
        };
        Ok(LinearExpr::count((0..lines.len()).map(is_spanned)))
    }
}
