//! The parts of a goal that only say what a clue must be, given the solution.

use crate::grid::KindSet;
use crate::model::*;

/// The rules without those parts, so that any board that fits the rest can be given its clues afterwards.
pub fn without_clues(model: &Model, scenery: KindSet) -> Model {
    let goals = model.goals.iter().map(|goal| relax(goal, (model, scenery), &[])).collect();
    Model { goals, ..model.clone() }
}

/// `fixed` are the names of cells whose tiles no move changes.
fn relax(
    condition: &Expr<Condition>,
    (model, scenery): (&Model, KindSet),
    fixed: &[Slot],
) -> Expr<Condition> {
    let part = |part| relax(part, (model, scenery), fixed);
    let is_clue = |number: &Expr<Number>| match number.form() {
        _ if let Some(clues) = &model.clues => reads_clue(number, model, clues, scenery, fixed),
        Number::Entry { .. } => true,
        Number::Marked { mark, .. } => !mark.changes,
        Number::ValueOf { tile } => {
            matches!(tile.form(), OneTile::At { cell } if cell.as_local().is_some_and(|it| fixed.contains(&it)))
        }
        _ => false,
    };
    let form = match condition.form() {
        Condition::And { left, right } => return part(left).and(part(right)),
        // `any x in D: C` is `not all x in D: not C`.
        Condition::Not { condition: all }
            if model.clues.is_some()
                && let Condition::All { slot, domain, body } = all.form()
                && let Condition::Not { condition: inner } = body.form() =>
        {
            let body = part(inner).negated();
            return Expr::new(
                Condition::All { slot: *slot, domain: domain.clone(), body },
                &all.span,
            )
            .negated();
        }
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
                body: relax(body, (model, scenery), &fixed),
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

/// Whether a number depends on the value of a declared clue.
fn reads_clue(
    number: &Expr<Number>,
    model: &Model,
    clues: &Clues,
    scenery: KindSet,
    fixed: &[Slot],
) -> bool {
    let mut families = model.all_kinds().iter().filter(|&it| model.kind(it).range().is_some());
    let are_values_clues = families.all(|it| (clues.kinds & scenery).contains(it));
    let mut is_found = false;
    number.part().visit(&mut |part| {
        let Part::Number(number) = part else { return };
        is_found |= match number.form() {
            Number::Entry { .. } => matches!(part.operands().0, Some(Read::Input(it)) if clues.inputs.contains(&it) && !model.words.contains_key(&it)),
            Number::Marked { mark, .. } => !mark.changes && clues.marks.contains(&mark.index),
            Number::ValueOf { tile } => {
                are_values_clues || !(clues.kinds & scenery).is_empty() && matches!(tile.form(), OneTile::At { cell } if cell.as_local().is_some_and(|it| fixed.contains(&it)))
            }
            _ => false,
        };
    });
    is_found
}

/// The rules without any test of a clue, so that even where there is none, the solution is free. Such a test may say what
/// the lack of a clue means.
pub fn without_tests_of_clues(unclued: &Model) -> Model {
    fn drop_tests(
        condition: &Expr<Condition>,
        is_test: &impl Fn(&Expr<Condition>) -> bool,
    ) -> Expr<Condition> {
        let form = match condition.form() {
            Condition::And { left, right } => {
                return drop_tests(left, is_test).and(drop_tests(right, is_test));
            }
            Condition::All { slot, domain, body } => Condition::All {
                slot: *slot,
                domain: domain.clone(),
                body: drop_tests(body, is_test),
            },
            _ if is_test(condition) => Condition::Const(true),
            _ => return condition.clone(),
        };
        Expr::new(form, &condition.span)
    }
    let is_test =
        |it: &Expr<Condition>| unclued.clues.as_ref().is_some_and(|clues| clues.are_read_by(it));
    Model {
        goals: unclued.goals.iter().map(|goal| drop_tests(goal, &is_test)).collect(),
        ..unclued.clone()
    }
}
