//! A guard such as `abs(a.row - b.row) + abs(a.col - b.col) <= 3` keeps one cell near another. Interval arithmetic finds
//! the steps between them that it may allow, so that moves need not be sought all over the board.

use itertools::{Itertools, iproduct};

use crate::grid::{Axis, Dir};
use crate::ir::builder::Builder;
use crate::ir::{Expr, Op};
use crate::model::{Arithmetic, Slot, Type};

/// The most rows or columns that such a step may span.
const FARTHEST: i64 = 12;

/// The least value and the greatest. A condition's are 0 or 1.
type Interval = (i64, i64);

/// What is assumed of the step from one cell of the board to another.
struct Step<'a> {
    ir: &'a Builder<'a>,
    ends: [Slot; 2],
    rows: Interval,
    cols: Interval,
}

/// The steps from one cell to another outside which some guards are false, and do not fail, if those are few.
pub fn steps_allowed(ir: &Builder, ends: [Slot; 2], guards: &[Expr]) -> Option<Vec<Dir>> {
    let geometry = ir.puzzle.geometry();
    let [rows, cols] =
        [geometry.rows, geometry.cols].map(|side| (-i64::from(side), i64::from(side)));
    let forbids = |rows, cols| Step { ir, ends, rows, cols }.is_forbidden(guards);
    let reach = |(low, high): Interval, forbids: &dyn Fn(Interval) -> bool| {
        let is_enough = |&most: &i64| forbids((low, -most - 1)) && forbids((most + 1, high));
        let farthest = FARTHEST.min(high / 2 - 1);
        is_enough(&farthest).then(|| (0..=farthest).find(is_enough))?
    };
    let (down, right) =
        (reach(rows, &|it| forbids(it, cols))?, reach(cols, &|it| forbids(rows, it))?);
    let steps = iproduct!(-down..=down, -right..=right).filter(|&(a, b)| !forbids((a, a), (b, b)));
    Some(steps.map(|(rows, cols)| Dir::new(rows as i32, cols as i32)).collect())
}

impl Step<'_> {
    fn is_forbidden(&self, guards: &[Expr]) -> bool {
        guards.iter().map_while(|guard| self.interval(guard)).any(|(_, most)| most == 0)
    }

    /// There is none for what may fail.
    fn interval(&self, expr: &Expr) -> Option<Interval> {
        let truth = |always: bool, ever: bool| Some((always.into(), ever.into()));
        match expr.op() {
            _ if let Some(number) = expr.constant_number() => Some((number, number)),
            Op::Coordinate { axis, of } if let Op::Difference { to, from } = of.op() => {
                self.between(from, to, *axis)
            }
            Op::Coordinate { axis, of } if self.ir.is_on_board(of) => {
                Some((1, self.ir.puzzle.geometry().side(*axis).into()))
            }
            Op::Arithmetic { operator: Arithmetic::Subtract, left, right } => {
                self.difference(left, right)
            }
            Op::Arithmetic { operator: Arithmetic::Divide | Arithmetic::Remainder, .. } => None,
            Op::Arithmetic { operator, left, right }
                if left == right && *operator == Arithmetic::Multiply =>
            {
                let size = magnitude(self.interval(left)?)?;
                combined(*operator, size, size)
            }
            Op::Arithmetic { operator, left, right } => {
                combined(*operator, self.interval(left)?, self.interval(right)?)
            }
            Op::Abs(number) => magnitude(self.interval(number)?),
            Op::Less(left, right) if let Some((low, high)) = self.difference(left, right) => {
                truth(high < 0, low < 0)
            }
            Op::Equal(left, right) if let Some((low, high)) = self.difference(left, right) => {
                truth((low, high) == (0, 0), (low..=high).contains(&0))
            }
            Op::Not(condition) => self.interval(condition).map(|(low, high)| (1 - high, 1 - low)),
            Op::And(left, right) => {
                combined(Arithmetic::Min, self.interval(left)?, self.interval(right)?)
            }
            _ => (expr.ty() == Type::Truth && !expr.may_fail()).then_some((0, 1)),
        }
    }

    fn difference(&self, left: &Expr, right: &Expr) -> Option<Interval> {
        match (left.op(), right.op()) {
            _ if left.ty() != Type::Number => None,
            (Op::Coordinate { axis, of: to }, Op::Coordinate { axis: other, of: from })
                if axis == other
                    && let Some(step) = self.between(from, to, *axis) =>
            {
                Some(step)
            }
            _ => combined(Arithmetic::Subtract, self.interval(left)?, self.interval(right)?),
        }
    }

    /// The rows or the columns from one cell to another, if those are its ends.
    fn between(&self, from: &Expr, to: &Expr, axis: Axis) -> Option<Interval> {
        let ([start, end], (low, high)) =
            (self.ends, if axis == Axis::Row { self.rows } else { self.cols });
        let is_back = from.is_local(end) && to.is_local(start);
        (from.is_local(start) && to.is_local(end))
            .then_some((low, high))
            .or(is_back.then_some((-high, -low)))
    }
}

/// For an operator that is least and greatest where its operands are.
fn combined(operator: Arithmetic, left: Interval, right: Interval) -> Option<Interval> {
    let corners =
        iproduct!([left.0, left.1], [right.0, right.1]).map(|(a, b)| operator.apply(a, b));
    corners.process_results(|values| values.minmax().into_option()).ok()?
}

fn magnitude((low, high): Interval) -> Option<Interval> {
    Some((low.max(high.checked_neg()?).max(0), low.checked_abs()?.max(high.abs())))
}
