//! What is best, as weights on moves. Most objectives are so much for each move, and a rest that
//! depends only on the last position.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::engine::{Frame, Puzzle};
use crate::model::{ActionId, Arithmetic, Expr, Node, Number, Read, Slot};

/// A factor beyond this makes an objective opaque, so that no weighted sum overflows.
const MAX_FACTOR: i128 = 1 << 50;
const ANY_NUMBER: RangeInclusive<i128> = i64::MIN as i128..=i64::MAX as i128;

/// One for each line of a `Score`.
pub struct Criteria {
    pub lines: Vec<Criterion>,
    /// The metrics of objectives that are no weighted sums. They count as part of the position.
    pub opaque: Vec<usize>,
}

/// A weighted sum of the metrics, and a rest. Less is better.
#[derive(Clone)]
pub struct Criterion {
    weights: Vec<i128>,
    pub rest: RangeInclusive<i128>,
}

/// What stencils and bounds take a move to cost.
#[derive(Clone)]
pub struct Price {
    /// By action; 0 beyond its end.
    per_move: Vec<u64>,
    per_cost: u64,
}

impl Criteria {
    /// `optimal` is the option of that name.
    pub fn new(puzzle: &Puzzle, optimal: bool) -> Self {
        let (model, mut opaque) = (&puzzle.model, Vec::new());
        if model.ranking.is_by_cost(optimal) {
            return Self { lines: vec![Criterion::metric(puzzle, Slot::COST)], opaque };
        }
        let lines = model.ranking.objectives.iter().map(|line| {
            Criterion::of(puzzle, &line.value).and_then(|it| it.times(line.sign())).unwrap_or_else(
                || {
                    opaque.extend(
                        model.metrics.iter().positions(|metric| line.value.uses(metric.slot)),
                    );
                    Criterion::rest(puzzle, ANY_NUMBER)
                },
            )
        });
        Self { lines: lines.collect(), opaque }
    }

    /// The line that bounds are for: the first, if moves can only worsen it.
    pub fn bounded(&self) -> Option<&Criterion> {
        self.lines
            .first()
            .filter(|it| it.is_monotone() && it.weights.iter().any(|&weight| weight > 0))
    }

    /// That of the `bounded` line, or else 1 for each move.
    pub fn price(&self, puzzle: &Puzzle) -> Price {
        let length = Criterion::metric(puzzle, Slot::LENGTH);
        let (line, model) = (self.bounded().unwrap_or(&length), &puzzle.model);
        let price = |action: ActionId, cost| {
            let gains =
                model.metrics.iter().map(|metric| metric.gain(action.0, cost)).collect_vec();
            line.weigh(&gains) as u64
        };
        let per_cost = line.weights[Slot::COST.index()] as u64;
        Price { per_move: model.action_ids().map(|action| price(action, 0)).collect(), per_cost }
    }

    /// Whether going round in a circle may improve a plan.
    pub fn may_reward_circles(&self) -> bool {
        let mut lines = self.lines.iter();
        let decisive = lines.find(|it| !it.is_monotone() || it.weights[Slot::LENGTH.index()] > 0);
        decisive.is_some_and(|line| !line.is_monotone())
    }
}

impl Criterion {
    #[inline]
    pub fn weigh(&self, metrics: &[u64]) -> i128 {
        self.weights.iter().zip(metrics).map(|(weight, &sum)| weight * i128::from(sum)).sum()
    }

    /// Whether no move lowers the weighted sum.
    #[inline]
    pub fn is_monotone(&self) -> bool {
        self.weights.iter().all(|&weight| weight >= 0)
    }

    fn rest(puzzle: &Puzzle, rest: RangeInclusive<i128>) -> Self {
        Self { weights: vec![0; puzzle.model.metrics.len()], rest }
    }

    fn metric(puzzle: &Puzzle, slot: Slot) -> Self {
        Self {
            weights: puzzle.model.metrics.iter().map(|it| (it.slot == slot).into()).collect(),
            rest: 0..=0,
        }
    }

    fn of(puzzle: &Puzzle, expr: &Expr<Number>) -> Option<Self> {
        let is_metric = |read| puzzle.model.metrics.iter().any(|it| read == Read::Local(it.slot));
        let rest = |low: i64, high: i64| Some(Self::rest(puzzle, low.into()..=high.into()));
        let of = |expr| Self::of(puzzle, expr);
        if !expr.reads(&is_metric) && !expr.reads_position() {
            return puzzle
                .scope(&mut Frame::default())
                .number(expr)
                .ok()
                .and_then(|it| rest(it, it));
        }
        match expr.form() {
            Number::Local(slot) => Some(Self::metric(puzzle, *slot)),
            Number::Negate { number } => of(number)?.times(-1),
            Number::Binary { operator: Arithmetic::Add, left, right } => {
                Some(of(left)?.plus(of(right)?))
            }
            Number::Binary { operator: Arithmetic::Subtract, left, right } => {
                Some(of(left)?.plus(of(right)?.times(-1)?))
            }
            Number::Binary { operator: Arithmetic::Multiply, left, right }
                if let Some(product) = of(left).zip(of(right)).and_then(|(a, b)| a.product(b)) =>
            {
                Some(product)
            }
            _ if expr.reads(&is_metric) => None,
            Number::Count { .. } => rest(0, puzzle.geometry().area() as i64),
            Number::Var(var) => {
                let (range, start) = (&puzzle.var_ranges[*var], puzzle.start.vars[*var]);
                rest(start.min(*range.start()), start.max(*range.end()))
            }
            _ => Some(Self::rest(puzzle, ANY_NUMBER)),
        }
    }

    fn plus(self, other: Self) -> Self {
        let weights = self.weights.iter().zip(&other.weights).map(|(a, b)| a + b).collect();
        Self {
            weights,
            rest: self.rest.start() + other.rest.start()..=self.rest.end() + other.rest.end(),
        }
    }

    fn product(self, other: Self) -> Option<Self> {
        let constant = |it: &Self| {
            (it.rest.start() == it.rest.end() && it.weights.iter().all(|&weight| weight == 0))
                .then_some(*it.rest.start())
        };
        match constant(&self) {
            Some(factor) => other.times(factor),
            None => self.times(constant(&other)?),
        }
    }

    fn times(self, factor: i128) -> Option<Self> {
        let scaled = |weight: &i128| weight.checked_mul(factor).filter(|it| it.abs() < MAX_FACTOR);
        let weights = self.weights.iter().map(scaled).collect::<Option<_>>()?;
        let [a, b] = [self.rest.start(), self.rest.end()]
            .map(|end| end.saturating_mul(factor).clamp(-1 << 100, 1 << 100));
        Some(Self { weights, rest: a.min(b)..=a.max(b) })
    }
}

impl Default for Price {
    /// The move's own cost.
    fn default() -> Self {
        Self { per_move: Vec::new(), per_cost: 1 }
    }
}

impl Price {
    /// It may be too low, since bounds take no move to cost more than the rules allow.
    pub fn of(&self, action: ActionId, cost: u64) -> u64 {
        let fixed = self.per_move.get(action.0 as usize).copied().unwrap_or(0);
        self.per_cost.saturating_mul(cost).saturating_add(fixed).min(u32::MAX.into())
    }
}
