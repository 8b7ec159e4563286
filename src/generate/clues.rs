//! The parts of a goal that only say what a clue must be, given the solution.

use crate::grid::KindSet;
use crate::model::*;

/// The rules without those parts, so that any board that fits the rest can be given its clues afterwards.
pub fn without_clues(model: &Model, scenery: KindSet) -> Model {
    let goals = model.goals.iter().map(|goal| relax(goal, scenery, &[])).collect();
    Model { goals, ..model.clone() }
}

/// `fixed` are the names of cells whose tiles no move changes.
fn relax(condition: &Expr<Condition>, scenery: KindSet, fixed: &[Slot]) -> Expr<Condition> {
    let part = |part| relax(part, scenery, fixed);
    let is_clue = |number: &Expr<Number>| match number.form() {
        Number::Entry { .. } => true,
        Number::Marked { mark, .. } => !mark.changes,
        Number::ValueOf { tile } => {
            matches!(tile.form(), OneTile::At { cell } if cell.as_local().is_some_and(|it| fixed.contains(&it)))
        }
        _ => false,
    };
    let form = match condition.form() {
        Condition::And { left, right } => return part(left).and(part(right)),
        Condition::Or { left, right } => Condition::Or { left: part(left), right: part(right) },
        Condition::If(Choice { test, then, otherwise }) => Condition::If(Choice {
            test: test.clone(),
            then: part(then),
            otherwise: part(otherwise),
        }),
        Condition::All { slot, domain, body } => {
            let is_scenery =
                |set: &&Expr<Cells>| set.kinds().is_some_and(|it| it.without(scenery).is_empty());
            let is_fixed =
                matches!(domain, Domain::Cells(set) if set.factors().iter().any(is_scenery));
            let fixed = [fixed, &Vec::from_iter(is_fixed.then_some(*slot))].concat();
            Condition::All {
                slot: *slot,
                domain: domain.clone(),
                body: relax(body, scenery, &fixed),
            }
        }
        Condition::Equal { left: Scalar::Number(left), right: Scalar::Number(right) }
            if is_clue(left) != is_clue(right) =>
        {
            Condition::Const(true)
        }
        Condition::SameList { left, right }
            if [left, right].iter().any(|it| matches!(it.form(), List::Entry(_))) =>
        {
            Condition::Const(true)
        }
        _ => return condition.clone(),
    };
    Expr::new(form, &condition.span)
}
