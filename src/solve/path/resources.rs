//! A *resource* is a `var` that moves only use up, such as fuel or a number of walls that may be broken.
//!
//! Claim: of two positions that differ only in a resource, the one that has used less *dominates*: whatever wins from
//! the other wins from it, for the same cost. Reason: each stencil adds a constant to the `var`, and allows every value from
//! that of the start up to some bound. The goals and `never`s, too, set only such bounds.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::analysis::{PlanningTask, Update};
use crate::ir::{Effect, Expr, Op};
use crate::solve::Task;

use super::ranks::{Rank, Ranks};
use super::state::FIRST_VAR;
use super::weights::{coefficient, reads};

/// Stencils are done without if they take more than so many steps, and so many for each cell.
const TRACING_STEPS: u64 = 100_000;
const TRACING_STEPS_PER_CELL: u64 = 8;

/// The stencils, if they are quickly traced and leave nothing out.
pub fn exact_stencils<'t>(task: &'t Task) -> Option<&'t PlanningTask<'t>> {
    let steps = TRACING_STEPS + TRACING_STEPS_PER_CELL * task.puzzle.geometry().area() as u64;
    (task.has_stencils() || task.compile_within(steps)).then_some(())?;
    task.planning().ok().filter(|it| it.gaps.is_empty())
}

/// Whether it may be that moves only add constants to a `var`. This saves tracing stencils in vain.
pub fn is_counter(task: &Task, var: usize) -> bool {
    let sets = |effect: &Effect| match effect {
        Effect::Assign { var: own, value } if *own == var => {
            coefficient(value, var) != Some(1)
                || value.any(&|it| matches!(it.op(), Op::MarkValue { .. }))
        }
        _ => false,
    };
    !task.ir().actions.iter().any(|action| Effect::any(&action.effects, sets))
}

/// The sign of what moves add to a `var`, if they agree in it, and if no move needs the `var` to have changed.
pub fn direction(planning: &PlanningTask, var: usize) -> Option<i64> {
    let start = planning.puzzle.start.vars[var];
    let counters = planning.stencils.iter().flat_map(|it| &it.counters).filter(|it| it.var == var);
    let signs = counters.map(|counter| match counter.update {
        Update::Add(amount) if counter.allowed.contains(&start) => Some(amount.signum()),
        _ => None,
    });
    signs.filter(|&sign| sign != Some(0)).dedup().at_most_one().ok()?.unwrap_or(Some(0))
}

/// Whether the claim above holds of a `var`.
pub fn is_resource(task: &Task, var: usize) -> bool {
    let ir = task.ir();
    let is_bounded = |sign: i64| {
        ir.goals.iter().all(|goal| favours(goal, var, sign > 0))
            && ir.nevers.iter().all(|never| favours(never, var, sign < 0))
    };
    is_counter(task, var)
        && task.puzzle.var_ranges[var].contains(&task.puzzle.start.vars[var])
        && !ir.objectives.iter().any(|it| reads(it, var))
        && exact_stencils(task)
            .and_then(|it| direction(it, var))
            .is_some_and(|sign| sign == 0 || is_bounded(sign))
}

/// Whether a condition that holds still does when a `var` is lower, or else when it is higher.
fn favours(condition: &Expr, var: usize, lower: bool) -> bool {
    match condition.op() {
        _ if !reads(condition, var) => true,
        Op::Not(inner) => favours(inner, var, !lower),
        Op::And(left, right) => favours(left, var, lower) && favours(right, var, lower),
        Op::Less(left, right) => coefficient(left, var)
            .zip(coefficient(right, var))
            .is_some_and(|(left, right)| left == right || (left > right) == lower),
        _ => false,
    }
}

/// Tells whether a position is dominated by one that was taken before it.
pub struct Dominance {
    var: usize,
    start: i64,
    /// Each is a class without the resource.
    families: IndexSet<Box<[i64]>, FxBuildHasher>,
    /// By class: its family, and how much is left of a byte when what it has used is taken off.
    classes: Vec<(usize, u8)>,
    /// By family and place: the most that a position has had left.
    most_left: Vec<Vec<u8>>,
}

impl Dominance {
    /// For the first resource that has too many values to be part of the place.
    pub fn of(task: &Task, ranks: &Ranks) -> Option<Self> {
        let vars = &task.puzzle.start.vars;
        let var = (0..vars.len())
            .find(|&var| ranks.is_wide(FIRST_VAR + var) && is_resource(task, var))?;
        let (families, classes, most_left) = Default::default();
        Some(Self { var, start: vars[var], families, classes, most_left })
    }

    /// Takes in the classes that have been met.
    pub fn grow(&mut self, ranks: &Ranks) {
        for class in self.classes.len()..ranks.classes() {
            let (family, value) = ranks.without(class, FIRST_VAR + self.var);
            let used = u8::try_from(value.abs_diff(self.start)).unwrap_or(u8::MAX);
            self.classes.push((self.families.insert_full(family).0, u8::MAX - used));
        }
        self.most_left.resize_with(self.families.len(), || vec![0; ranks.places]);
    }

    #[inline]
    pub fn is_dominated(&self, ranks: &Ranks, rank: Rank) -> bool {
        let (class, place) = ranks.split(rank);
        let (family, left) = self.classes[class];
        self.most_left[family][place] > left
    }

    /// Notes a position that is not dominated.
    #[inline]
    pub fn take(&mut self, ranks: &Ranks, rank: Rank) {
        let (class, place) = ranks.split(rank);
        let (family, left) = self.classes[class];
        self.most_left[family][place] = left;
    }

    pub fn bytes(&self) -> usize {
        self.most_left.iter().map(Vec::len).sum()
    }
}
