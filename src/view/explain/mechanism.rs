//! How each rule runs in a search, and what the slower ones cost.

use itertools::Itertools;

use crate::analysis::{Gap, Refusal};
use crate::diagnostic::Span;
use crate::engine::Puzzle;
use crate::model::Model;
use crate::solve::{self, Mechanism, Options};
use crate::sorting::Ordered;

use super::outline::Outline;

/// The most characters of a line that are quoted.
const QUOTED: usize = 80;

pub fn mechanism(puzzle: &Puzzle, options: &Options) -> String {
    let lines = match puzzle.model.is_game() {
        false => of_search(&puzzle.model, &solve::mechanism(puzzle, options)),
        true if solve::game::is_compiled(puzzle, options) => {
            Outline::of("The rules are compiled to operations on bit sets.")
        }
        true => Outline::of(
            "The engine runs the rules, which is much slower. They are compiled only for a board of at most 384 cells, with no rigid tile, no `once` and at most some 250 tiles and marks.",
        ),
    };
    let mut page = Outline::default();
    page.section("How the rules run", lines);
    page.to_string()
}

fn of_search(model: &Model, mechanism: &Mechanism) -> Outline {
    let mut lines = Outline::default();
    match &mechanism.gaps {
        Ok(gaps) => moves(model, gaps, &mut lines),
        Err(refusal) => refused(refusal, &mut lines),
    }
    for span in &mechanism.uncounted {
        let mut cost = quote(span);
        cost.say("That may slow a search. It makes no difference to `sat`.");
        lines.nest(
            "This line does not compile to stencils, so it is tested in each position:",
            cost,
        );
    }
    for (span, why) in mechanism.slow.iter().unique_by(|it| line_of(&it.0)) {
        lines.nest(
            format!("This line is interpreted, which is some 30 times slower, since {why}:"),
            quote(span),
        );
    }
    let maker = if mechanism.uses_stencils {
        "matching stencils"
    } else {
        "running the rules as a program"
    };
    lines.say(format!("A search finds the moves of a position by {maker}."));
    lines.say(match mechanism.bounds.as_slice() {
        [] => "It has no estimate of the moves that are left.".into(),
        bounds => {
            format!("It estimates the moves that are left from {}.", bounds.join(", and from "))
        }
    });
    lines
}

fn moves(model: &Model, gaps: &[(Gap, bool)], lines: &mut Outline) {
    let name = |gap: &Gap| model.action(gap.action).name.text();
    let names = model.actions.iter().map(|action| action.name.text()).unique();
    for whole in names.filter(|&it| gaps.iter().all(|(gap, _)| name(gap) != it)) {
        lines.say(format!(
            "`{whole}` compiles to stencils (small patterns of cells), which every solver can read."
        ));
    }
    // A reaction is part of every action, so its line is quoted once, under all their names.
    let owners = |gap: &Gap| {
        gaps.iter()
            .filter(|it| line_of(&it.0.span) == line_of(&gap.span))
            .map(|it| name(&it.0))
            .unique()
            .collect_vec()
    };
    let by_line = gaps.iter().unique_by(|it| line_of(&it.0.span));
    for ((names, why), alike) in &by_line.chunk_by(|it| (owners(&it.0), it.0.why)) {
        let (alike, mut cost) =
            (alike.ordered_by(|it| line_of(&it.0.span)).collect_vec(), Outline::default());
        alike.iter().for_each(|it| cost.show(&quotation(&it.0.span)));
        cost.say(if alike.iter().any(|it| it.1) {
            "The solvers that need stencils therefore decline, and a search has no distances for the tiles that it changes."
        } else {
            "Proofs and lower bounds still hold, but they leave this part out, and so may be weak."
        });
        let subject = names.iter().map(|it| format!("`{it}`")).join(", ");
        let subject = if names.len() > 1 { format!("Each of {subject}") } else { subject };
        lines.nest(format!("{subject} runs as a program, since it {why}:"), cost);
    }
}

fn refused(Refusal { why, span }: &Refusal, lines: &mut Outline) {
    let mut cost = span.as_ref().map(quote).unwrap_or_default();
    cost.say("The solvers that need stencils therefore decline.");
    let end = if span.is_some() { ':' } else { '.' };
    lines.nest(format!("Every rule runs as a program, since {why}{end}"), cost);
}

fn line_of(span: &Span) -> (&str, usize) {
    (span.source.name(), span.position().0)
}

fn quote(span: &Span) -> Outline {
    let mut quote = Outline::default();
    quote.show(&quotation(span));
    quote
}

fn quotation(span: &Span) -> String {
    let (line, (file, number)) = (span.line(), line_of(span));
    let text = line.text().trim();
    let end = text.char_indices().nth(QUOTED).map_or(text.len(), |(at, _)| at);
    let dots = if end < text.len() { "…" } else { "" };
    format!("{file}:{number}: {}{dots}", &text[..end])
}
