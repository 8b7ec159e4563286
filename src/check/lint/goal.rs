//! Goals that no move brings nearer.

use crate::analysis::{Inference, WriteSet};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Node;

use super::bounds::truth;

const ONE_TILE: &str =
    "a cell holds exactly one tile; for what lies under the tiles, declare a `mark`";

pub fn goals(inference: &Inference) -> impl Iterator<Item = Diagnostic> {
    let write_set = WriteSet::of_rules(inference);
    inference.model.goals.iter().filter_map(move |goal| {
        // A constant is a goal that a `const` has turned on or off.
        let is_static = goal.constant().is_none() && !goal.reads(&|read| write_set.affects(read));
        let (message, label, help) = match truth(inference, goal) {
            Some(false) => ("this goal can never be reached", "this never holds", ONE_TILE),
            Some(true) => ("this goal is always met", "this always holds", ONE_TILE),
            None if is_static => (
                "no move affects this goal",
                "this stays as it starts",
                "add a move that changes what it names; \
                 a piece captures only what its `onto` allows",
            ),
            None => return None,
        };
        Some(Diagnostic::warning(Code::StaticGoal, message).label(&goal.span, label).help(help))
    })
}
