//! Compiles goals and `never` lines to a `Requirement`.
//!
//! Each part of a condition gives a requirement that every position which meets the part also meets. If
//! the requirement says less than the part, it has a *rest*, which a program tests.

mod conclusions;
mod connection;
mod local;
mod quantifiers;
mod regions;
mod sum;

use crate::ir::{Choice, Expr, Op, PartialEvaluator};
use crate::meter::Reservation;
use crate::model::{Read, Slot, Type, Value};

use super::trace::Claim;
use super::{PlanningTask, Requirement, SymbolSet};
use sum::Sum;

const UNBOUNDED: i64 = 1 << 62;
/// Past so many steps of evaluating and tracing, what is left of a condition is left to a program.
const MAX_STEPS: u64 = 20_000_000;
/// Conditions are written out only until their regions take so many words.
const MAX_WORDS: usize = 5_000_000;

/// The requirement that each of `conditions` is as `wanted`. `memory` pays for the regions that it keeps.
pub fn compile(
    planning: &PlanningTask,
    conditions: &[Expr],
    wanted: bool,
    memory: &mut Reservation,
) -> Requirement {
    let mut requirement = Requirement::new(planning.alphabet.len(), planning.start.len());
    if conditions.is_empty() {
        return requirement;
    }
    let unsettled = planning.unsettled();
    let may_change = move |read| match read {
        Read::Kinds(kinds) => ![SymbolSet::default(), unsettled]
            .contains(&(planning.alphabet.of_kinds(kinds) & unsettled)),
        _ => true,
    };
    let fixed = PartialEvaluator::new(planning.puzzle, &planning.meter, may_change);
    let mut analysis = GoalAnalysis {
        planning,
        fixed,
        unsettled,
        words_left: MAX_WORDS,
        bound: Vec::new(),
        traced_steps: 0,
        memory,
    };
    for condition in conditions {
        requirement = requirement.and(analysis.requirement(condition, wanted));
    }
    analysis.with_conclusions(requirement)
}

struct GoalAnalysis<'c> {
    planning: &'c PlanningTask<'c>,
    fixed: PartialEvaluator<'c>,
    unsettled: SymbolSet,
    words_left: usize,
    /// The members at hand of the quantifiers that are being written out.
    bound: Vec<(Slot, Value)>,
    traced_steps: u64,
    memory: &'c mut Reservation,
}

impl GoalAnalysis<'_> {
    fn area(&self) -> usize {
        self.planning.start.len()
    }

    fn has_steps_left(&self) -> bool {
        self.traced_steps + self.fixed.steps() < MAX_STEPS
            && self.planning.meter.is_running().is_ok()
    }

    fn holds(&mut self, condition: &Expr) -> Option<bool> {
        self.has_steps_left().then(|| self.fixed.holds(condition))?
    }

    /// The requirement that always holds.
    fn nothing(&self) -> Requirement {
        Requirement::new(self.planning.alphabet.len(), self.area())
    }

    /// The requirement for a condition of which nothing can be said.
    fn rest(&self) -> Requirement {
        Requirement { has_rest: true, ..self.nothing() }
    }

    fn requirement(&mut self, condition: &Expr, wanted: bool) -> Requirement {
        match (condition.op(), self.holds(condition)) {
            (_, Some(holds)) if holds == wanted => self.nothing(),
            (Op::Not(inner), _) => self.requirement(inner, !wanted),
            (Op::And(left, right), _) if wanted => {
                self.requirement(left, true).and(self.requirement(right, true))
            }
            (_, holds) => match self.by_form(condition, wanted) {
                whole if !whole.has_rest => whole,
                _ if let Some(whole) = self.traced(Claim::Condition(condition, wanted)) => whole,
                _ if holds.is_some() => self.constraint(Sum::default(), 1..=1),
                partial => partial,
            },
        }
    }

    fn by_form(&mut self, condition: &Expr, wanted: bool) -> Requirement {
        let whole = match condition.op() {
            Op::And(left, right) => return self.not_both(left, right),
            Op::If(choice) => return self.choice(choice, wanted),
            Op::Some(set) if wanted => return self.occupied(set),
            Op::Some(set) => return self.vacant(&set.factors()),
            Op::All(each) => return self.quantified(each, wanted),
            Op::Is { value, domain } if domain.ty() == Type::Cells => {
                self.membership(value, domain, wanted)
            }
            Op::Less(left, right) => {
                let range = if wanted { -UNBOUNDED..=-1 } else { 0..=UNBOUNDED };
                self.difference(left, right).map(|sum| self.constraint(sum, range))
            }
            Op::Equal(left, right) if wanted && left.ty() == Type::Number => {
                self.difference(left, right).map(|sum| self.constraint(sum, 0..=0))
            }
            Op::Matches { grid } if wanted => self.mismatches(*grid).map(Requirement::forbidding),
            _ => None,
        };
        whole.unwrap_or_else(|| self.rest())
    }

    fn not_both(&mut self, left: &Expr, right: &Expr) -> Requirement {
        match (self.holds(left), self.holds(right)) {
            (Some(false), _) => self.nothing(),
            (Some(true), _) => self.requirement(right, false),
            (_, Some(true)) => self.requirement(left, false),
            _ => self.one_of([left, right], |analysis, side| analysis.requirement(side, false)),
        }
    }

    /// An `if` says something only if its test is fixed, or one of its branches is ruled out.
    fn choice(&mut self, Choice { test, then, otherwise }: &Choice, wanted: bool) -> Requirement {
        let is_taken = match (self.holds(test), self.holds(then), self.holds(otherwise)) {
            (Some(holds), ..) => holds,
            (_, Some(holds), _) if holds != wanted => false,
            (.., Some(holds)) if holds != wanted => true,
            _ => return self.rest(),
        };
        self.requirement(test, is_taken)
            .and(self.requirement(if is_taken { then } else { otherwise }, wanted))
    }

    /// That a set has some cell.
    fn occupied(&mut self, set: &Expr) -> Requirement {
        let factors = set.factors();
        match self.size(&factors) {
            Some(size) => self.constraint(size, 1..=UNBOUNDED),
            None => self.outside_flood(&factors).unwrap_or_else(|| self.somewhere(&factors, None)),
        }
    }

    /// That no cell is in all of these sets.
    fn vacant(&mut self, factors: &[&Expr]) -> Requirement {
        if let Some(size) = self.size(factors) {
            return self.constraint(size, 0..=0);
        }
        let whole = self.unreached(factors).or_else(|| self.traced(Claim::Outside(factors)));
        whole.or_else(|| self.each_side_vacant(factors)).unwrap_or_else(|| self.rest())
    }

    /// The same, for each side of a union among the sets by itself.
    fn each_side_vacant(&mut self, factors: &[&Expr]) -> Option<Requirement> {
        let place = factors.iter().position(|set| matches!(set.op(), Op::Union(..)))?;
        self.words_left = self
            .words_left
            .checked_sub(factors.len() * self.region_words())
            .filter(|_| self.has_steps_left())?;
        let side = |side: &Expr| {
            self.vacant(&[&factors[..place], &side.factors(), &factors[place + 1..]].concat())
        };
        factors[place].operands().iter().map(side).reduce(Requirement::and)
    }
}
