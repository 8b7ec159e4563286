//! Says by what one plan is worse than another.

use crate::diagnostic::{Span, quoted};
use crate::engine::Score;

use crate::model::{Model, Node, Slot};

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
