//! The values that a number may take, given those before it, if the rest of the input is to keep to its
//! bounds.
//!
//! A comparison is taken to turn true or false once as the number grows, so its end is found by
//! bisection. What that gets wrong is left to repair.

use std::ops::RangeInclusive;

use crate::diagnostic::{Code, Result};
use crate::engine::{Indices, Position, Scope};
use crate::format::Draft;
use crate::grid::{Axis, Board, Geometry};
use crate::model::{Cases, Expr, Node, Notation, Number, Read, Value};

use crate::generate::bounds::{Authority, Bounds, End, FAR, Limit, Variable, is_just, sides};

pub struct Interval {
    pub range: RangeInclusive<i64>,
    /// Whether the spec or the user gives it an upper end.
    pub is_bounded: bool,
    /// Whether a sum over the cases does.
    pub is_shared: bool,
}

/// How far the cases have got.
#[derive(Clone, Default)]
pub struct Ledger<'m> {
    pub until: Option<&'m Cases>,
    /// Where the input does not say how many there are.
    pub planned: i64,
    pub done: i64,
    /// So far, for each of `Bounds::totals`.
    pub sums: Vec<i64>,
    /// The case at hand leaves room for so many of its size, itself among them.
    pub weight: i64,
}

/// Tries values for one variable. Those that are read after it are each supposed to be at an end of their range.
pub struct Lookahead<'a, 'm> {
    pub bounds: &'a Bounds,
    pub ledger: &'a Ledger<'m>,
    pub draft: &'a mut Draft<'m>,
    pub variable: Variable,
    pub indices: Indices,
    /// Those of a grid whose rows have been chosen.
    pub rows: Option<i64>,
}

/// One guess at the input as a whole.
#[derive(Clone, Copy)]
struct Hypothesis {
    /// Of the variable. Without one, every number of its case is at the `end`.
    value: Option<i64>,
    end: End,
}

impl<'a> Lookahead<'a, '_> {
    fn limits(&self) -> &'a [Limit] {
        self.bounds.limits.get(&self.variable).map_or(&[], Vec::as_slice)
    }

    pub fn interval(&mut self) -> Interval {
        let least = self.bounds.ends.get(&self.variable).map_or(1, |ends| ends[0]);
        let is_total = |input: &usize| self.bounds.is_total(Variable::Input(*input));
        let is_shared = self
            .limits()
            .iter()
            .any(|it| it.authority == Authority::Stated && it.inputs.iter().any(is_total));
        let mut interval = Interval { range: -FAR..=FAR, is_bounded: false, is_shared };
        let variable = self.variable;
        let is_direct = |it: &Limit| {
            sides(&it.condition)
                .is_some_and(|(sides, _)| sides.iter().any(|it| is_just(it, variable)))
        };
        // A product is only monotone once its factors are known not to be negative.
        for limit in
            self.limits().iter().filter(|it| is_direct(it) && it.authority != Authority::Prudent)
        {
            self.narrow(&mut interval, limit);
        }
        if *interval.range.start() == -FAR {
            interval.range = least.min(*interval.range.end())..=*interval.range.end();
        }
        for limit in
            self.limits().iter().filter(|it| !is_direct(it) || it.authority == Authority::Prudent)
        {
            self.narrow(&mut interval, limit);
        }
        interval
    }

    fn narrow(&mut self, interval: &mut Interval, limit: &Limit) {
        let (low, high) = (*interval.range.start(), *interval.range.end());
        if sides(&limit.condition).is_none() {
            return;
        }
        match (self.holds(limit, low), self.holds(limit, high)) {
            (true, false) => {
                interval.range = low..=self.bisect(limit, low, high);
                interval.is_bounded |= limit.authority != Authority::Prudent;
            }
            (false, true) => interval.range = self.bisect(limit, high, low)..=high,
            _ => {}
        }
    }

    /// The last value that keeps to a limit, on the way from a `good` one to a `bad` one.
    fn bisect(&mut self, limit: &Limit, mut good: i64, mut bad: i64) -> i64 {
        while good.abs_diff(bad) > 1 {
            // Most ends are small, so those are tried first.
            let mut usual = [0, 1, 64, 4096].into_iter();
            let middle = usual
                .find(|&it| good.min(bad) < it && it < good.max(bad))
                .unwrap_or(good.midpoint(bad));
            *if self.holds(limit, middle) { &mut good } else { &mut bad } = middle;
        }
        good
    }

    /// The nearest value in a range that also passes the tests that are no comparisons.
    pub fn nearest(&mut self, value: i64, range: &RangeInclusive<i64>) -> i64 {
        let limits = self.limits().iter().filter(|it| sides(&it.condition).is_none());
        let nearby = (0..64).flat_map(|by| [value - by, value + by]);
        let mut nearby = nearby.filter(|it| range.contains(it));
        nearby.find(|&it| limits.clone().all(|limit| self.holds(limit, it))).unwrap_or(value)
    }

    /// Whether it does with all that is not yet read at one end or the other.
    fn holds(&mut self, limit: &Limit, value: i64) -> bool {
        [End::Low, End::High].into_iter().any(|end| {
            let holds = self.test(limit, Hypothesis { value: Some(value), end });
            holds.unwrap_or_else(|error| error.kind() == Code::NotYetRead)
        })
    }

    fn test(&mut self, limit: &Limit, hypothesis: Hypothesis) -> Result<bool> {
        let mut inputs = self.inputs(hypothesis);
        for ((input, term), &sum) in self.bounds.totals.iter().zip(&self.ledger.sums) {
            if limit.inputs.contains(input) {
                inputs[*input] =
                    Some(Value::Number(self.total(term, hypothesis)?.saturating_add(sum)));
            }
        }
        self.evaluate(inputs, hypothesis, |scope| scope.truth(&limit.condition))
    }

    /// Over the cases that are not done.
    fn total(&mut self, term: &Expr<Number>, hypothesis: Hypothesis) -> Result<i64> {
        let (ledger, smallest) = (self.ledger, Hypothesis { value: None, end: End::Low });
        let (own, count) = self.evaluate(self.inputs(hypothesis), hypothesis, |scope| {
            let count = match ledger.until {
                Some(Cases::Counted(count))
                    if !count.reads(&|it| !matches!(it, Read::Input(_))) =>
                {
                    scope.number(count)?
                }
                _ => ledger.planned,
            };
            Ok((scope.number(term)?, count))
        })?;
        let least = self.evaluate(self.inputs(smallest), smallest, |scope| scope.number(term))?;
        let left = (count - ledger.done).max(1);
        let weight = if ledger.weight == 0 { left } else { ledger.weight.min(left) };
        Ok(own.saturating_mul(weight).saturating_add(least.saturating_mul(left - weight)))
    }

    fn guess(&self, variable: Variable, end: End) -> i64 {
        self.bounds.ends.get(&variable).map_or(1, |ends| ends[end as usize])
    }

    /// The values of the input under a hypothesis, with one more place for a `total` that the bounds add.
    fn inputs(&self, Hypothesis { value, end }: Hypothesis) -> Vec<Option<Value>> {
        let own = if let Variable::Input(input) = self.variable { input } else { usize::MAX };
        let first_unknown = if value.is_some() { own } else { own.min(self.bounds.first_of_case) };
        let mut inputs = [&self.draft.puzzle.inputs[..], &[None]].concat();
        for &input in &self.bounds.numbers {
            if input >= first_unknown || inputs[input].is_none() {
                inputs[input] = Some(Value::Number(self.guess(Variable::Input(input), end)));
            }
        }
        inputs
    }

    /// Evaluates something with these values in place of the draft's, on an empty board of the supposed size.
    fn evaluate<T>(
        &mut self,
        inputs: Vec<Option<Value>>,
        hypothesis: Hypothesis,
        evaluate: impl FnOnce(&mut Scope) -> Result<T>,
    ) -> Result<T> {
        let known = std::mem::replace(&mut self.draft.puzzle.inputs, inputs);
        if let (Variable::Input(input), Some(value)) = (self.variable, hypothesis.value) {
            self.draft.set_value(input, self.indices.clone(), Notation::Number, &[value]);
        }
        let result =
            self.position(hypothesis).and_then(|position| evaluate(&mut self.scope(&position)));
        self.draft.puzzle.inputs = known;
        result
    }

    fn position(&mut self, Hypothesis { value, end }: Hypothesis) -> Result<Position> {
        let mut position = Position::default();
        let side = |axis, chosen: Option<i64>| {
            let own = value.filter(|_| self.variable == Variable::Side(axis));
            own.or(value.and(chosen)).unwrap_or(self.guess(Variable::Side(axis), end))
        };
        let sides = match &self.draft.model.size {
            Some(size) => [
                self.scope(&position).number(&size.rows)?,
                self.scope(&position).number(&size.cols)?,
            ],
            None if self.draft.has_board() => {
                [self.draft.puzzle.rows(), self.draft.puzzle.cols()].map(i64::from)
            }
            None => [side(Axis::Row, self.rows), side(Axis::Col, None)],
        };
        let [rows, cols] = sides.map(|side| side.clamp(0, i32::MAX.into()) as i32);
        position.board = Board::new(Geometry { rows, cols, ..Geometry::default() }, 0, Vec::new());
        Ok(position)
    }

    fn scope<'s>(&'s mut self, position: &'s Position) -> Scope<'s> {
        self.draft.frame.rest();
        Scope { puzzle: &self.draft.puzzle, position, frame: &mut self.draft.frame }
    }
}
