//! What the goals say of every region, as far as that narrows down which regions a won position can have.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::grid::{Axis, CellSet, Geometry};
use crate::ir::{Expr, Loop, Op, PartialEvaluator};
use crate::model::{Arithmetic, Slot, Type, Value};

/// Larger weights are not added up, so that no sum overflows.
const MAX_WEIGHT: i64 = 1 << 30;

#[derive(Default)]
pub struct Premises {
    pub bounds: Vec<Bound>,
    pub are_rectangles: bool,
}

/// That the weights of a region's cells add up to a number in a range.
pub struct Bound {
    pub weights: Vec<i64>,
    pub range: RangeInclusive<i64>,
    /// Whether no weight is negative, so that a sum which is too large stays so.
    pub is_rising: bool,
}

/// A weight for each cell of a region, and a number that is added to their sum.
type Sum = (Vec<i64>, i64);

struct Reader<'r, 'p> {
    fixed: &'r mut PartialEvaluator<'p>,
    geometry: Geometry,
    region: Slot,
}

impl Bound {
    pub fn new(weights: Vec<i64>, range: RangeInclusive<i64>) -> Self {
        // Turned so that most weights are positive, since a bound is of most use if all are.
        if weights.iter().map(|it| it.signum()).sum::<i64>() < 0 {
            let range = range.end().saturating_neg()..=range.start().saturating_neg();
            return Self::new(weights.iter().map(|it| -it).collect(), range);
        }
        Self { is_rising: weights.iter().all(|&it| it >= 0), weights, range }
    }
}

impl Premises {
    pub fn of(goals: &[&Loop], fixed: &mut PartialEvaluator, geometry: Geometry) -> Self {
        let mut premises = Self::default();
        for goal in goals {
            fixed.unbind(goal.slot);
            premises.note(&mut Reader { fixed, geometry, region: goal.slot }, &goal.body);
        }
        premises
    }

    fn note(&mut self, reader: &mut Reader, condition: &Expr) {
        match condition.op() {
            Op::And(left, right) => [left, right].into_iter().for_each(|it| self.note(reader, it)),
            Op::Equal(a, b) if reader.is_filled(a, b) || reader.is_filled(b, a) => {
                self.are_rectangles = true
            }
            _ => self.bounds.extend(reader.bound(condition)),
        }
    }

    /// The most cells in a region.
    pub fn most_cells(&self) -> Option<i64> {
        let sizes = self.bounds.iter().filter(|it| it.weights.iter().all(|&weight| weight > 0));
        sizes.map(|it| *it.range.end()).min()
    }

    /// Some cells of which each region has one at least, and whether it has just one.
    pub fn anchors(&self) -> Option<(Vec<usize>, bool)> {
        let needs = self.bounds.iter().filter(|it| it.is_rising && *it.range.start() > 0);
        let anchors = needs.map(|it| {
            (it.weights.iter().positions(|&it| it > 0).collect_vec(), *it.range.end() == 1)
        });
        anchors.min_by_key(|it| it.0.len())
    }

    /// The most cells in a region that has one of the `anchors`, and none of the others.
    pub fn most_cells_at(&self, anchor: usize, anchors: &[usize]) -> Option<i64> {
        let is_size = |bound: &&Bound| {
            bound
                .weights
                .iter()
                .enumerate()
                .all(|(index, &it)| it > 0 || anchors.binary_search(&index).is_ok())
        };
        let sizes = self.bounds.iter().filter(is_size);
        sizes.map(|it| it.range.end().saturating_sub(it.weights[anchor]).saturating_add(1)).min()
    }
}

impl Reader<'_, '_> {
    /// Whether these are the region's size and its width times its height.
    fn is_filled(&self, size: &Expr, area: &Expr) -> bool {
        let axis = |side: &Expr| match side.op() {
            Op::Extent { axis, set } if set.is_local(self.region) => Some(*axis == Axis::Row),
            _ => None,
        };
        matches!(size.op(), Op::Count(set) if set.is_local(self.region))
            && matches!(area.op(), Op::Arithmetic { operator: Arithmetic::Multiply, left, right }
                if axis(left).zip(axis(right)).is_some_and(|(a, b)| a != b))
    }

    fn bound(&mut self, condition: &Expr) -> Option<Bound> {
        let (holds, test) =
            if let Op::Not(inner) = condition.op() { (false, inner) } else { (true, condition) };
        let ((weights, added), low, high) = match (test.op(), holds) {
            (Op::Equal(a, b), true) if a.ty() == Type::Number => (self.combined(a, b, -1)?, 0, 0),
            (Op::Less(a, b), true) => (self.combined(b, a, -1)?, 1, i64::MAX),
            (Op::Less(a, b), false) => (self.combined(a, b, -1)?, 0, i64::MAX),
            (Op::Some(set), true) => (self.weighed(set, None)?, 1, i64::MAX),
            (Op::Some(set), false) => (self.weighed(set, None)?, 0, 0),
            (Op::Distinct(set), false) => (self.weighed(set, None)?, 2, i64::MAX),
            _ => return None,
        };
        Some(Bound::new(weights, low - added..=high.saturating_sub(added)))
    }

    fn combined(&mut self, left: &Expr, right: &Expr, sign: i64) -> Option<Sum> {
        let (left, right) = (self.sum(left)?, self.sum(right)?);
        Some((
            left.0.iter().zip(right.0).map(|(a, b)| a + sign * b).collect(),
            left.1 + sign * right.1,
        ))
    }

    fn sum(&mut self, number: &Expr) -> Option<Sum> {
        match number.op() {
            _ if !number.uses(self.region) => {
                Some((vec![0; self.geometry.area()], self.small(number)?))
            }
            Op::Count(set) => self.weighed(set, None),
            Op::Fold(Arithmetic::Add, each) if !each.body.uses(self.region) => {
                self.weighed(&each.domain, Some(each))
            }
            Op::Arithmetic { operator: Arithmetic::Add, left, right } => {
                self.combined(left, right, 1)
            }
            Op::Arithmetic { operator: Arithmetic::Subtract, left, right } => {
                self.combined(left, right, -1)
            }
            _ => None,
        }
    }

    fn small(&mut self, number: &Expr) -> Option<i64> {
        self.fixed.value(number)?.as_number().filter(|it| (-MAX_WEIGHT..MAX_WEIGHT).contains(it))
    }

    /// The count of a fixed part of the region, or the sum of a loop's body over it.
    fn weighed(&mut self, set: &Expr, each: Option<&Loop>) -> Option<Sum> {
        let mut weights = vec![0; self.geometry.area()];
        for index in part_of(set, self.region, self.fixed, self.geometry)?.iter() {
            each.iter().for_each(|each| {
                self.fixed.bind(each.slot, Value::Cell(self.geometry.cell(index)))
            });
            weights[index] = each.map_or(Some(1), |each| self.small(&each.body))?;
        }
        each.iter().for_each(|each| self.fixed.unbind(each.slot));
        Some((weights, 0))
    }
}

/// The fixed cells to which a set narrows a region down.
pub fn part_of(
    set: &Expr,
    region: Slot,
    fixed: &mut PartialEvaluator,
    geometry: Geometry,
) -> Option<CellSet> {
    let (own, others): (Vec<_>, Vec<_>) =
        set.factors().into_iter().partition(|it| it.is_local(region));
    let mut others = others.into_iter().map(|it| fixed.cell_set(it));
    own.first().and(
        others
            .try_fold(CellSet::full(geometry.area()), |all, cells| Some(all.intersection(&cells?))),
    )
}
