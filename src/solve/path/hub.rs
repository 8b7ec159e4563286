//! A *hub* is an action that offers the same jumps from all cells that agree in the values of some marks, as gates
//! of one colour do. It need only be tried from the cheapest of them, which saves the square of their number.

use crate::grid::{KindSet, Tile};
use crate::model::{
    Action, Cells, Condition, Effect, Expr, MarkId, Node, Number, Part, Read, Scalar, Slot,
};

/// The marks that a hub goes by, if the action is one for these pieces on this ground.
pub fn hub(action: &Action, pieces: KindSet, ground: Tile) -> Option<Vec<MarkId>> {
    let ([Effect::Move(carry)], [from, to]) = (&action.effects[..], &action.parameters[..]) else {
        return None;
    };
    let is_plain = [carry.from.as_local(), carry.to.as_local()] == [from.slot, to.slot].map(Some)
        && carry.leaving.constant() == Some(ground)
        && from.domain.cells()?.factors().into_iter().any(|it| it.kinds() == Some(pieces));
    is_plain.then(|| marks(action))?
}

/// The offers may differ in the cells that the piece stands on, since the ways there are known.
fn marks(action: &Action) -> Option<Vec<MarkId>> {
    let [from, to] = &action.parameters[..] else { return None };
    let is_itself =
        |set: &Expr<Cells>| set.single().is_some_and(|it| it.as_local() == Some(from.slot));
    let is_cell_by_cell = |set: &Expr<Cells>| match set.form() {
        Cells::Complement { set } => set.kinds().is_some() || is_itself(set),
        _ => set.kinds().is_some(),
    };
    let is_elsewhere = |test: &Expr<Condition>| {
        matches!(test.form(), Condition::Not { condition }
            if matches!(condition.form(), Condition::Equal { left: Scalar::Cell(a), right: Scalar::Cell(b) }
                if [[a, b], [b, a]].iter().any(|it| it.map(Node::as_local) == [from.slot, to.slot].map(Some))))
    };
    let targets =
        to.domain.cells()?.factors().into_iter().filter(|it| !is_cell_by_cell(it)).map(Node::part);
    let tests = action.guard.conjuncts().into_iter().filter(|it| !is_elsewhere(it)).map(Node::part);
    let mut marks = Vec::new();
    let mut parts = targets.chain(tests).chain([action.cost.part()]);
    parts.all(|part| goes_by_marks(part, from.slot, &mut marks)).then_some(marks)
}

/// Whether an expression reads no position, and of a cell only the values of `marks`.
fn goes_by_marks(part: Part, slot: Slot, marks: &mut Vec<MarkId>) -> bool {
    if let Part::Number(number) = part
        && let Number::Marked { mark, cell } = number.form()
        && cell.as_local() == Some(slot)
    {
        marks.push(*mark);
        return true;
    }
    let (read, parts) = part.operands();
    !read.is_some_and(|read| read.is_position() || read == Read::Local(slot))
        && parts.into_iter().all(|part| goes_by_marks(part, slot, marks))
}
