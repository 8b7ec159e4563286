use super::{Condition, Expr, Slot};

/// What is asked of the inputs that are generated.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// On the starting position. They also see a plan's metrics, and the slots below.
    pub conditions: Vec<Expr<Condition>>,
    pub solvable: Slot,
    pub solutions: Slot,
    pub difficulty: Slot,
    pub positions: Slot,
}

impl Query {
    /// Those of its own names, which all need solving.
    pub fn slots(&self) -> [Slot; 4] {
        [self.solvable, self.solutions, self.difficulty, self.positions]
    }
}
