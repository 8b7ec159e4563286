//! What the clues are where a spec does not say, and the parts of a goal that only say what a clue must be, given the solution.

use itertools::Itertools;

use crate::format::Family;
use crate::generate::samples::Samples;
use crate::grid::KindSet;
use crate::model::*;

/// The tiles that moves write and inputs have, the families of tiles and the marks that no move changes, and the arrays
/// that a goal holds equal to something.
pub fn inferred_clues(model: &Model, samples: &Samples) -> Clues {
    let is_free = |family| !samples.regions.contains(&family) && !samples.placed.contains(&family);
    let families = (samples.scenery & samples.usual)
        .iter()
        .filter(|&it| model.kind(it).range().is_some() && is_free(Family::Tiles(it)));
    let is_fixed = |mark: &Mark| !mark.changes && mark.home != Home::Rooms;
    let marks = model.marks.iter().positions(is_fixed).filter(|&it| is_free(Family::Marks(it)));
    let mut inputs = Vec::new();
    for goal in &model.goals {
        goal.part().visit(&mut |part| {
            if let Part::Truth(test) = part
                && let Condition::Equal { .. } | Condition::SameList { .. } = test.form()
            {
                inputs.extend(part.operands().1.into_iter().filter_map(array));
            }
        });
    }
    Clues {
        kinds: samples.answers & (samples.usual | samples.played) | families.collect(),
        marks: marks.collect(),
        inputs,
        is_symmetric: false,
    }
}

/// The input of which an expression is an entry.
fn array(part: Part) -> Option<usize> {
    match part {
        Part::Number(it) if let Number::Entry { entry, .. } = it.form() => Some(entry.input),
        Part::List(it) if let List::Entry(entry) = it.form() => Some(entry.input),
        _ => None,
    }
}

/// The rules without those parts, so that any board that fits the rest can be given its clues afterwards.
pub fn without_clues(model: &Model, clues: &Clues, scenery: KindSet) -> Model {
    let goals = model.goals.iter().map(|goal| relax(goal, (model, clues, scenery), &[])).collect();
    Model { goals, ..model.clone() }
}

/// `fixed` are the names of cells whose tiles no move changes.
fn relax(
    condition: &Expr<Condition>,
    (model, clues, scenery): (&Model, &Clues, KindSet),
    fixed: &[Slot],
) -> Expr<Condition> {
    let part = |part| relax(part, (model, clues, scenery), fixed);
    let is_clue = |number| reads_clue(number, model, clues, scenery, fixed);
    let form = match condition.form() {
        Condition::And { left, right } => return part(left).and(part(right)),
        // `any x in D: C` is `not all x in D: not C`.
        Condition::Not { condition: all }
            if let Condition::All { slot, domain, body } = all.form()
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
                body: relax(body, (model, clues, scenery), &fixed),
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

/// Whether a number depends on the value of a clue.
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
pub fn without_tests_of_clues(unclued: &Model, clues: &Clues) -> Model {
    Model {
        goals: unclued.goals.iter().map(|goal| drop_tests(goal, clues)).collect(),
        ..unclued.clone()
    }
}

fn drop_tests(condition: &Expr<Condition>, clues: &Clues) -> Expr<Condition> {
    let form = match condition.form() {
        Condition::And { left, right } => {
            return drop_tests(left, clues).and(drop_tests(right, clues));
        }
        Condition::All { slot, domain, body } => {
            Condition::All { slot: *slot, domain: domain.clone(), body: drop_tests(body, clues) }
        }
        _ if clues.are_read_by(condition) => Condition::Const(true),
        _ => return condition.clone(),
    };
    Expr::new(form, &condition.span)
}
