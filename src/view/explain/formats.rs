//! The input and answer formats in words.

use itertools::Itertools;

use crate::model::{Cases, Datum, GridStyle, Model, Segment, Spelling, Step, Template};

use super::formula::as_written;
use super::outline::Outline;
use super::phrase::Phrases;

pub fn input(words: &Phrases, steps: &[Step]) -> Outline {
    let mut outline = Outline::default();
    steps.iter().for_each(|step| input_step(words, step, &mut outline));
    outline
}

fn input_step(words: &Phrases, step: &Step, outline: &mut Outline) {
    let model = words.model;
    match step {
        Step::Read(values) => {
            let value = |&Datum { input, is_chess }| {
                let kind = if is_chess { " (a cell such as e4)" } else { "" };
                format!("`{}`{kind}", model.inputs[input].text())
            };
            outline.say(format!("A line with {}.", values.iter().map(value).join(", ")));
        }
        Step::Grid { grid, style } => outline.say(grid_format(model, *grid, *style)),
        Step::Skip => outline.say("Any titles and comments, which are skipped."),
        Step::Cases { until, body, .. } => {
            let cases = match until {
                Cases::Counted(count) => format!("{} cases", words.value(count)),
                Cases::Until(end) => format!("Cases until `{end}`"),
                Cases::ToEnd => "Cases until the input ends".into(),
            };
            outline.nest(cases + ", each with:", input(words, body));
        }
        Step::Require { condition, .. } => {
            outline.say(format!("It must hold that `{}`.", as_written(&condition.span)));
        }
        Step::If { condition, then, otherwise } => {
            outline.nest(format!("If {}:", words.claim(condition, true)), input(words, then));
            if !otherwise.is_empty() {
                outline.nest("Otherwise:", input(words, otherwise));
            }
        }
        Step::For { slot, domain, body } => {
            let name = words.local(*slot);
            let members = words.member(domain);
            outline.nest(format!("For each {name} ({members}):"), input(words, body));
        }
        Step::Mark { cells, mark } => {
            let mark = model.marks[*mark].name.text();
            outline.say(format!("Lay {mark} under {}.", words.each(cells)));
        }
        Step::Effect(effect) => words.effect(effect, outline),
    }
}

fn grid_format(model: &Model, grid: Option<usize>, style: GridStyle) -> String {
    let name = grid.map(|grid| format!("The grid `{}`", model.grids[grid].name.text()));
    format!(
        "{}, {}{}.",
        name.as_deref().unwrap_or("The board"),
        if style.inline { "all on one line" } else { "a line of glyphs for each row" },
        if style.spaced { ", with spaces between its cells" } else { "" },
    )
}

pub fn answer(model: &Model) -> Outline {
    let words = Phrases { model };
    let mut outline = Outline::default();
    let mut add = |heading: String, text: &str| {
        let mut inner = Outline::default();
        inner.show(text);
        outline.nest(heading, inner);
    };
    add("If it is solved:".into(), &template(&words, &model.output.solved));
    if model.output.solved.has_moves() {
        let parted = match model.output.joined.as_str() {
            "\n" => "a line each".into(),
            "" => "with nothing between them".into(),
            joined => format!("with {joined:?} between them"),
        };
        let moves = model.actions.iter().map(|action| {
            let text = template(&words, &action.template);
            (action.name.text(), text)
        });
        let moves = moves.dedup().collect_vec();
        let labelled = |(name, text): &(&str, String)| match text.starts_with(name) {
            true => text.clone(),
            false => format!("{text}    (for {name})"),
        };
        let lines = match moves.iter().map(|(_, text)| text).all_equal_value() {
            Ok(text) => text.clone(),
            Err(_) => moves.iter().map(labelled).join("\n"),
        };
        add(format!("The moves, {parted}:"), &lines);
    }
    add("If it is impossible:".into(), &template(&words, &model.output.impossible));
    outline
}

fn template(words: &Phrases, template: &Template) -> String {
    let segment = |segment: &Segment| match segment {
        Segment::Text(text) => text.clone(),
        Segment::Moves => "<moves>".into(),
        Segment::Board => "<board>".into(),
        Segment::Hole(expr, Spelling::Plain) => format!("<{}>", words.code(expr)),
        Segment::Hole(expr, Spelling::Chess) => format!("<{}, as in e4>", words.code(expr)),
        Segment::Hole(expr, Spelling::Table(table)) => {
            let entry = |(value, text): &(_, _)| format!("{text} for {}", words.constant(*value));
            format!("<{}: {}>", words.code(expr), table.iter().map(entry).join(", "))
        }
    };
    template.segments.iter().map(segment).collect()
}
