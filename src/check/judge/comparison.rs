//! Says by what one plan is worse than another, and what all the best plans have in common.

use crate::diagnostic::{Span, quoted};
use crate::engine::Score;
use crate::format::answer::Form;
use crate::model::{Metric, Model, Node, Part, Read, Slot, Template};

/// The first difference between two scores in words, and the line that it is by. `whose` names the
/// other plan.
pub fn difference<'m>(
    model: &'m Model,
    optimal: bool,
    [own, other]: [&Score; 2],
    whose: &str,
) -> (String, Option<&'m Span>) {
    let ranking = &model.ranking;
    let mut lines = own.lines.iter().zip(&other.lines).enumerate();
    match lines.find(|(_, (a, b))| a != b) {
        Some((_, (a, b))) if ranking.is_by_cost(optimal) => {
            (format!("this plan costs {a}, and {whose} costs {b}"), None)
        }
        Some((line, (a, b))) => {
            let objective = &ranking.objectives[line];
            let (name, sign) = (quoted(objective.value.span.text()), objective.sign());
            let name =
                if objective.value.as_local() == Some(Slot::COST) { "`cost`".into() } else { name };
            (
                format!("{name} is {} for this plan, and {} for {whose}", sign * a, sign * b),
                Some(&objective.span),
            )
        }
        None => {
            let same = own.ties.iter().zip(&other.ties).take_while(|(a, b)| a == b).count();
            let place = same / model.actions[0].ties.len() + 1;
            let order = if own < other { "after" } else { "before" };
            (
                format!("{whose} is as good as this plan, and at move {place} it comes {order} it"),
                ranking.ties.as_ref(),
            )
        }
    }
}

/// Whether every best plan is written alike, given that one of them is written in this form.
pub fn is_settled(model: &Model, form: Form) -> bool {
    let is_objective = |part: Part| {
        model.ranking.objectives.iter().any(|it| it.value.span.text() == part.span().text())
    };
    let is_known = |part: Part| is_objective(part) || is_fixed(model, part);
    let mut conditions = model.output.solved.iter().flat_map(|line| &line.condition);
    conditions.all(|condition| is_known(condition.part()))
        && form.opening.holes().all(|hole| hole.expr().is_some_and(|expr| is_known(expr.part())))
}

/// Whether an expression has one value for all the best plans.
fn is_fixed(model: &Model, part: Part) -> bool {
    let (read, parts) = part.operands();
    let is_open = |read| match read {
        Read::Local(slot) => {
            model.metrics.iter().any(|it| it.slot == slot) && !is_ranked(model, slot)
        }
        other => other.is_position(),
    };
    model.ranking.objectives.iter().any(|it| it.value.part() == part)
        || !read.is_some_and(is_open) && parts.into_iter().all(|part| is_fixed(model, part))
}

fn is_ranked(model: &Model, metric: Slot) -> bool {
    let mut ranked =
        model.ranking.objectives.iter().map(|it| it.value.as_local()).collect::<Vec<_>>();
    ranked.extend((!model.ranking.is_elaborate()).then_some(Some(Slot::COST)));
    let is_measure = |slot| [Some(Slot::LENGTH), Some(Slot::COST)].contains(&slot);
    ranked.contains(&Some(metric))
        || model.has_uniform_cost()
            && is_measure(Some(metric))
            && ranked.into_iter().any(is_measure)
}

/// Whether the best plans that end with one board are all written alike.
pub fn shows_all(model: &Model) -> bool {
    let is_open = |metric: &Metric| {
        let mut conditions =
            model.output.solved.iter().flat_map(|line| &line.condition).map(Node::part);
        let mut holes = model.output.solved_templates().flat_map(Template::exprs).map(Node::part);
        conditions.any(|it| it.uses(metric.slot))
            || holes.any(|it| it.uses(metric.slot)) && !is_ranked(model, metric.slot)
    };
    model.vars.is_empty() && !model.has_changing_marks() && !model.metrics.iter().any(is_open)
}
