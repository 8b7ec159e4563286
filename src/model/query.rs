use super::{Condition, Expr, Slot};

/// What is asked of the inputs that are generated.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// On the starting position. They also see a plan's metrics, and the two slots below.
    pub conditions: Vec<Expr<Condition>>,
    pub solvable: Slot,
    pub solutions: Slot,
}
