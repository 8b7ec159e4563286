//! What is best, as one weight for each move and one for the last position. Less is better.
//!
//! A `var` that moves only add to, and that only objectives read, is an *accumulator*. It is no part of the position,
//! and what a move adds to it is part of the move's weight. Its range is then ignored, which only adds plans: so the best
//! plan is truly best if it passes its replay.
//!
//! So is a *bottleneck*: a `var` that keeps the worst value so far, and that is itself the only objective. A plan's score is
//! then the greatest of its moves' weights, and not their sum.

use itertools::Itertools;

use crate::analysis::Criteria;
use crate::ir::{Effect, Expr, Ir, Op};
use crate::model::Arithmetic;
use crate::solve::Task;

/// Of two objectives, the second has so many low bits of a score.
pub const LOW_BITS: u32 = 36;

pub struct Weights {
    /// One or two.
    pub lines: Vec<Line>,
    pub accumulators: Vec<usize>,
    pub is_bottleneck: bool,
}

#[derive(Clone)]
pub struct Line {
    /// By action.
    pub per_move: Vec<i64>,
    pub per_cost: i64,
    /// By accumulator.
    pub per_unit: Vec<i64>,
    /// If it depends on the last position too: what that objective is multiplied by.
    pub ending: Option<i64>,
}

impl Weights {
    pub fn of(task: &Task) -> Result<Self, &'static str> {
        let (model, ir) = (&task.puzzle.model, task.ir());
        if !task.is_ranked() {
            let line = Line {
                per_move: vec![0; model.actions.len()],
                per_cost: 1,
                per_unit: Vec::new(),
                ending: None,
            };
            return Ok(Self { lines: vec![line], accumulators: Vec::new(), is_bottleneck: false });
        }
        let criteria = Criteria::new(task.puzzle, task.options.optimal);
        if model.ranking.ties.is_some() || !criteria.opaque.is_empty() || criteria.lines.len() > 2 {
            return Err(
                "it takes at most two objectives that are sums over the moves, and no `ties by`",
            );
        }
        let bottleneck = bottleneck(task);
        let adds_to = |var| is_accumulator(ir, var, |value| coefficient(value, var) == Some(1));
        let accumulators = (0..model.vars.len())
            .filter(|&var| bottleneck == Some(var) || adds_to(var))
            .collect_vec();
        let lines = criteria.lines.iter().zip(&model.ranking.objectives).zip(&ir.objectives).map(
            |((line, objective), expr)| {
                let weigh = |action, cost| {
                    line.weigh(&model.metrics.iter().map(|it| it.gain(action, cost)).collect_vec())
                        as i64
                };
                let sign = objective.sign() as i64;
                Line {
                    per_move: model.action_ids().map(|action| weigh(action.0, 0)).collect(),
                    per_cost: weigh(0, 1) - weigh(0, 0),
                    per_unit: accumulators
                        .iter()
                        .map(|&var| sign * coefficient(expr, var).unwrap_or(0))
                        .collect(),
                    ending: (line.rest.start() != line.rest.end()).then_some(sign),
                }
            },
        );
        Ok(Self { lines: lines.collect(), accumulators, is_bottleneck: bottleneck.is_some() })
    }

    /// Whether the first win, in the order of scores, is a best one.
    pub fn is_monotone(&self) -> bool {
        self.lines.iter().all(|line| line.ending.is_none()) && self.is_rising()
    }

    /// Whether no move is a gain, if the accumulators are left aside.
    pub fn is_rising(&self) -> bool {
        let is_rising =
            |line: &Line, least| line.per_cost >= 0 && line.per_move.iter().all(|&it| it >= least);
        is_rising(&self.lines[0], 1) || self.lines.iter().all(|line| is_rising(line, 0))
    }

    /// The weight of every move, if it is one number.
    pub fn uniform(&self, ir: &Ir) -> Option<i64> {
        let ([line], []) = (&self.lines[..], &self.accumulators[..]) else { return None };
        let weight = |(action, per_move): (&crate::ir::Action, &i64)| {
            let cost = if line.per_cost == 0 { 0 } else { action.cost.constant_number()? };
            cost.checked_mul(line.per_cost)?.checked_add(*per_move)
        };
        ir.actions.iter().zip(&line.per_move).map(weight).all_equal_value().ok()?
    }
}

fn bottleneck(task: &Task) -> Option<usize> {
    let ([expr], [objective]) =
        (&task.ir().objectives[..], &task.puzzle.model.ranking.objectives[..])
    else {
        return None;
    };
    let &Op::Var(var) = expr.op() else { return None };
    let worse = if objective.sign() > 0 { Arithmetic::Max } else { Arithmetic::Min };
    let keeps_worse = |value: &Expr| {
        matches!(value.op(), Op::Arithmetic { operator, left, right } if *operator == worse
            && [[left, right], [right, left]].iter().any(|[own, other]| *own.op() == Op::Var(var) && !reads(other, var)))
    };
    is_accumulator(task.ir(), var, keeps_worse).then_some(var)
}

/// Whether a `var` is read only by objectives, and by updates of one kind.
fn is_accumulator(ir: &Ir, var: usize, is_update: impl Fn(&Expr) -> bool) -> bool {
    let is_unread = |expr: &Expr| !reads(expr, var);
    let reads_it = |effect: &Effect| match effect {
        Effect::Assign { var: own, value } if *own == var => !is_update(value),
        _ => !effect.exprs().into_iter().all(is_unread),
    };
    ir.actions
        .iter()
        .all(|action| action.head().all(is_unread) && !Effect::any(&action.effects, reads_it))
        && ir.goals.iter().chain(&ir.nevers).all(is_unread)
        && ir.objectives.iter().all(|it| coefficient(it, var).is_some())
        && !ir.objectives.iter().all(is_unread)
}

pub fn reads(expr: &Expr, var: usize) -> bool {
    expr.any(&|part| *part.op() == Op::Var(var))
}

/// By how much a number grows with each unit of a `var`, if that is a constant.
pub fn coefficient(expr: &Expr, var: usize) -> Option<i64> {
    match expr.op() {
        _ if !reads(expr, var) => Some(0),
        Op::Var(_) => Some(1),
        Op::Arithmetic { operator, left, right } => {
            let [a, b] = [coefficient(left, var)?, coefficient(right, var)?];
            match (operator, left.constant_number(), right.constant_number()) {
                (Arithmetic::Add | Arithmetic::Subtract, ..) => operator.apply(a, b).ok(),
                (Arithmetic::Multiply, Some(factor), _)
                | (Arithmetic::Multiply, _, Some(factor)) => (a + b).checked_mul(factor),
                _ => None,
            }
            .filter(|&it| it != i64::MIN)
        }
        _ => None,
    }
}
