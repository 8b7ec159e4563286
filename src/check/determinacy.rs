//! Whether each input has just one right answer, so that a judge can compare texts.

use crate::analysis::WriteSet;
use crate::format::answer::Form;
use crate::model::{Model, Node, Outcome, Part, Read, Segment, Slot, Template};

/// It may say no where there is just one. `optimal` is the option of that name.
pub fn has_one_answer(model: &Model, optimal: bool) -> bool {
    if model.is_game() {
        let solutions =
            model.output.solved_templates().filter(|_| model.has_solutions()).map(|it| (it, None));
        let outcomes = model.told_outcomes().map(|(outcome, template)| (template, Some(outcome)));
        return solutions
            .chain(outcomes)
            .all(|(template, outcome)| is_settled_in_game(model, template, outcome));
    }
    let ranking = &model.ranking;
    let wants_cheapest = ranking.is_cheapest || optimal && ranking.objectives.is_empty();
    let by_cost = wants_cheapest || is_ranked_by_cost(model);
    let has_no_choice = matches!(&model.actions[..], [only] if only.parameters.is_empty());
    let has_one_plan = by_cost && model.has_uniform_cost() && has_no_choice;
    let has_one_board = has_one_plan || model.unique.is_some();
    let facts = Facts { model, writes: WriteSet::of_model(model), by_cost, has_one_board };
    let is_settled = |segment: &Segment| match segment {
        Segment::Text(_) => true,
        Segment::Hole(value, _) => facts.settle(value.part()),
        Segment::Board(_) => has_one_board,
        Segment::Moves => has_one_plan || ties_settle_moves(model),
    };
    let mut forms = model.output.solved.iter();
    forms.all(|it| {
        it.condition.iter().all(|it| facts.settle(it.part()))
            && it.template.segments.iter().all(is_settled)
    })
}

/// Whether every best plan is written alike, given that one of them is written in this form.
pub fn is_settled(model: &Model, form: Form) -> bool {
    let facts = Facts::of_best_plans(model);
    let mut conditions = model.output.solved.iter().flat_map(|line| &line.condition);
    conditions.all(|it| facts.settle(it.part()))
        && form.opening.holes().all(|hole| hole.expr().is_some_and(|it| facts.settle(it.part())))
}

/// Whether the best plans that end with one board are all written alike.
pub fn shows_all(model: &Model) -> bool {
    let facts = Facts { has_one_board: true, ..Facts::of_best_plans(model) };
    let mut conditions = model.output.solved.iter().flat_map(|line| &line.condition);
    model.vars.is_empty()
        && !model.has_changing_marks()
        && conditions.all(|it| model.metrics.iter().all(|metric| !it.uses(metric.slot)))
        && model
            .output
            .solved_templates()
            .flat_map(Template::exprs)
            .all(|it| facts.settle(it.part()))
}

/// Whether an objective is the cost, or a length that is in proportion to it.
fn is_ranked_by_cost(model: &Model) -> bool {
    let mut slots = model.ranking.objectives.iter().filter_map(|it| it.value.as_local());
    slots.any(|it| it == Slot::COST || it == Slot::LENGTH && model.has_uniform_cost())
}

/// Whether all lines of best play with an outcome, or else all solutions of a stipulation, fill a template alike.
pub fn is_settled_in_game(model: &Model, template: &Template, outcome: Option<Outcome>) -> bool {
    let by_length = model.ranking.objectives.is_empty() && outcome != Some(Outcome::Drawn);
    let facts = Facts {
        model,
        writes: WriteSet::of_model(model),
        by_cost: by_length && model.has_uniform_cost(),
        has_one_board: false,
    };
    !template.has_moves()
        && !template.has_board()
        && template.exprs().all(|it| facts.settle(it.part()))
}

struct Facts<'m> {
    model: &'m Model,
    writes: WriteSet,
    /// Whether all right plans cost the same, and whether they end in the same position.
    by_cost: bool,
    has_one_board: bool,
}

impl<'m> Facts<'m> {
    /// With no objective, the best plans are the cheapest.
    fn of_best_plans(model: &'m Model) -> Self {
        let by_cost = !model.ranking.is_elaborate() || is_ranked_by_cost(model);
        Self { model, writes: WriteSet::of_model(model), by_cost, has_one_board: false }
    }

    /// Whether an expression has the same value after every right plan.
    fn settle(&self, part: Part) -> bool {
        let (model, (read, operands)) = (self.model, part.operands());
        let is_fixed = match read {
            _ if model.ranking.objectives.iter().any(|it| are_alike(it.value.part(), part)) => {
                return true;
            }
            Some(Read::Local(Slot::COST)) => self.by_cost,
            Some(Read::Local(Slot::LENGTH)) => {
                self.by_cost && model.has_uniform_cost() || model.ranking.ties.is_some()
            }
            Some(Read::Local(slot)) => model.metrics.iter().all(|it| it.slot != slot),
            Some(read) => self.has_one_board || !self.writes.affects(read),
            None => true,
        };
        is_fixed && operands.into_iter().all(|it| self.settle(it))
    }
}

/// Whether all moves are written alike, with nothing but the numbers of `ties by`.
fn ties_settle_moves(model: &Model) -> bool {
    let is_shared = model
        .actions
        .iter()
        .all(|it| it.template.span.is_some() && it.template.span == model.actions[0].template.span);
    let shows_ties = |action: &crate::model::Action| {
        action
            .template
            .exprs()
            .all(|hole| action.ties.iter().any(|it| are_alike(it.part(), hole.part())))
    };
    model.ranking.ties.is_some() && is_shared && model.actions.iter().all(shows_ties)
}

/// Two that bind names of their own differ in their slots, so their texts are compared too.
fn are_alike(a: Part, b: Part) -> bool {
    let letters = |part: Part| String::from_iter(part.span().text().split_whitespace());
    a == b
        || letters(a) == letters(b)
            && a.operands().0 == b.operands().0
            && a.measure().size == b.measure().size
}
