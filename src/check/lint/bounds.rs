//! What can be said of an expression on any board.

use crate::analysis::Inference;
use crate::grid::{Kind, KindSet};
use crate::model::{
    Condition, Domain, Effect, Expr, Layer, Model, Node, Number, Part, Range, Step,
};

/// An inference that knows which kinds a board can ever hold.
pub fn on_any_board(model: &Model) -> Inference<'_> {
    let anything = Inference::new(model, model.all_kinds());
    let mut present = KindSet::of(model.blank.map_or(Kind(0), |blank| blank.kind()));
    visit_effects(model, |effect| present = present | written(&anything, effect));
    let reads_board =
        Step::find(&model.input, |it| matches!(it, Step::Grid { layer: Layer::Board, .. }));
    if reads_board.is_some() { anything } else { Inference::new(model, present) }
}

/// Visits every effect of the moves and of the input.
pub fn visit_effects<'m>(model: &'m Model, mut visit: impl FnMut(&'m Effect)) {
    model.actions.iter().for_each(|action| Effect::walk(&action.effects, &mut visit));
    Step::walk(&model.input, &mut |step| {
        if let Step::Effect(effect) = step {
            Effect::walk(std::slice::from_ref(effect), &mut visit);
        }
    });
}

/// The kinds that an effect can bring onto the board.
fn written(inference: &Inference, effect: &Effect) -> KindSet {
    match effect {
        Effect::Becomes { tile, .. } => inference.kinds(tile.part()),
        Effect::Move(carry) => inference.kinds(carry.leaving.part()),
        Effect::Shift(shift) => inference.kinds(shift.leaving.part()),
        Effect::Cycles { tiles, .. } => {
            tiles.iter().flat_map(|it| inference.kinds(it.part()).iter()).collect()
        }
        Effect::Restore { .. } => inference.present,
        _ => KindSet::default(),
    }
}

pub fn is_empty(inference: &Inference, domain: &Domain) -> bool {
    match domain {
        Domain::Cells(set) => inference.kinds(set.part()).is_empty(),
        Domain::Dirs(dirs) => dirs.constant().is_some_and(|dirs| dirs.is_empty()),
        Domain::Range(range) if let Range::Ends { low, high } = range.form() => {
            literal(low).zip(literal(high)).is_some_and(|(low, high)| low > high)
        }
        _ => false,
    }
}

/// Whether a condition holds, if that is the same everywhere.
pub fn truth(inference: &Inference, condition: &Expr<Condition>) -> Option<bool> {
    if let Some((cell, set)) = condition.membership() {
        return (inference.kinds(cell.part()) & inference.kinds(set.part()))
            .is_empty()
            .then_some(false);
    }
    match condition.form() {
        Condition::Const(holds) => is_literal(condition.part()).then_some(*holds),
        Condition::Not { condition } => truth(inference, condition).map(|holds| !holds),
        Condition::Equal { left, right } => (left == right).then_some(true),
        Condition::Some { set } => inference.kinds(set.part()).is_empty().then_some(false),
        Condition::And { left, right } | Condition::Or { left, right } => {
            let decisive = matches!(condition.form(), Condition::Or { .. });
            let parts = [left, right].map(|part| truth(inference, part));
            if parts.contains(&Some(decisive)) { Some(decisive) } else { parts[0].and(parts[1]) }
        }
        _ => None,
    }
}

/// A constant that rests on no name. One that does may be a switch, which `--set` turns.
pub fn literal(number: &Expr<Number>) -> Option<i64> {
    number.constant().filter(|_| is_literal(number.part()))
}

fn is_literal(constant: Part) -> bool {
    !constant.span().text().contains(char::is_alphabetic)
}
