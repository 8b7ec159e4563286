use std::ops::Range;

use crate::diagnostic::Span;

use super::{Expr, Number, Slot};

/// What makes one plan better than another: each objective in turn, and then the ties.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// `optimal` is among them, as `minimize cost`.
    pub objectives: Vec<Objective>,
    /// The `ties by` line. Each action has its own numbers.
    pub ties: Option<Span>,
    /// Whether all that it asks for is a cheapest plan.
    pub is_cheapest: bool,
}

#[derive(Clone, Debug)]
pub struct Objective {
    pub value: Expr<Number>,
    pub is_maximized: bool,
    pub span: Span,
}

/// A number that adds up over the moves of a plan, and the name by which expressions read it.
#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    pub slot: Slot,
    /// The actions whose moves it counts. Otherwise it adds their costs.
    pub counted: Option<Range<u32>>,
}

impl Ranking {
    /// Whether it asks for more than any plan.
    pub fn is_asked(&self) -> bool {
        self.ties.is_some() || !self.objectives.is_empty()
    }

    /// Whether that is something else than a cheapest plan.
    pub fn is_elaborate(&self) -> bool {
        self.is_asked() && !self.is_cheapest
    }

    /// Whether plans are ranked by cost, and then by any ties. `optimal` is the option of that name.
    pub fn is_by_cost(&self, optimal: bool) -> bool {
        !self.is_elaborate() || optimal && self.objectives.is_empty()
    }
}

impl Objective {
    /// The built-in names that its value may use.
    pub const NAMES: [&str; 2] = ["length", "cost"];

    /// What its value is multiplied by, so that less is better.
    pub fn sign(&self) -> i128 {
        if self.is_maximized { -1 } else { 1 }
    }
}

impl Metric {
    /// What a move of this action and cost adds.
    #[inline]
    pub fn gain(&self, action: u32, cost: u64) -> u64 {
        self.counted.as_ref().map_or(cost, |actions| actions.contains(&action).into())
    }
}
