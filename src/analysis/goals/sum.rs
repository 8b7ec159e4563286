use crate::analysis::{PlanningTask, Region};
use crate::ir::{Expr, Op};
use crate::model::Arithmetic;

use super::GoalAnalysis;

/// Weights and constants stay below this, so that no sum overflows.
const MAX_NUMBER: u64 = 1 << 30;

/// A number that depends on the position only through the sizes of regions.
#[derive(Default)]
pub struct Sum {
    /// Each region with its weight.
    pub terms: Vec<(i64, Region)>,
    pub constant: i64,
}

impl Sum {
    pub fn size(region: Region) -> Self {
        Self { terms: vec![(1, region)], constant: 0 }
    }

    pub fn constant(number: i64) -> Option<Self> {
        Self { terms: Vec::new(), constant: 1 }.times(number)
    }

    pub fn plus(mut self, other: Self) -> Option<Self> {
        self.terms.extend(other.terms);
        self.constant += other.constant;
        self.times(1)
    }

    /// Unless a number grows too large.
    pub fn times(mut self, factor: i64) -> Option<Self> {
        let weights = self.terms.iter_mut().map(|term| &mut term.0);
        for number in weights.chain([&mut self.constant]) {
            *number = number.checked_mul(factor).filter(|it| it.unsigned_abs() < MAX_NUMBER)?;
        }
        self.terms.retain(|term| term.0 != 0);
        Some(self)
    }
}

impl GoalAnalysis<'_> {
    pub(super) fn difference(&mut self, a: &Expr, b: &Expr) -> Option<Sum> {
        self.sum(a)?.plus(self.sum(b)?.times(-1)?)
    }

    /// How many cells are in all of these sets.
    pub(super) fn size(&mut self, factors: &[&Expr]) -> Option<Sum> {
        let region = self.kept_region(factors)?;
        if self.is_constant(&region) {
            Sum::constant(region.size(&self.planning.start) as i64)
        } else {
            Some(Sum::size(region))
        }
    }

    fn sum(&mut self, expr: &Expr) -> Option<Sum> {
        if let Op::Count(set) = expr.op()
            && let Some(size) = self.size(&[set])
        {
            return Some(size);
        }
        if let Some(number) =
            self.has_steps_left().then(|| self.fixed.value(expr)?.as_number()).flatten()
        {
            return Sum::constant(number);
        }
        let Op::Arithmetic { operator, left, right } = expr.op() else { return None };
        match (operator, self.sum(left)?, self.sum(right)?) {
            (Arithmetic::Add, a, b) => a.plus(b),
            (Arithmetic::Subtract, a, b) => a.plus(b.times(-1)?),
            (Arithmetic::Multiply, factor, sum) | (Arithmetic::Multiply, sum, factor)
                if factor.terms.is_empty() =>
            {
                sum.times(factor.constant)
            }
            _ => None,
        }
    }

    /// Whether no move changes the size of a region: it is fixed, or it is all cells of some
    /// tiles that are together conserved.
    fn is_constant(&self, region: &Region) -> bool {
        let PlanningTask { live, .. } = *self.planning;
        let is_plain = |symbol| [0, self.area()].contains(&region.cells(symbol).len());
        let members = region.symbols();
        live.iter().all(|symbol| region.cells(symbol) == region.cells(live.first().unwrap_or(0)))
            || live.iter().all(is_plain)
                && self.planning.stencils.iter().all(|stencil| stencil.gain(members) == (0..=0))
    }
}
