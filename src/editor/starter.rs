//! What a new spec starts as.

use itertools::Itertools;

use crate::model::{Example, Model};

/// A small, whole spec with comments.
pub fn spec(title: &str) -> String {
    include_str!("starter.rules").replace("\"TITLE\"", &literal(title))
}

/// A spec that extends `base` and changes nothing yet. Examples are not inherited, so it gets a copy of
/// the first.
pub fn variant(title: &str, base: &str, model: &Model) -> String {
    let moves = model.actions.iter().map(|action| action.name.text()).unique().join(", ");
    format!(
        "extends {}\npuzzle {}\n\n\
         # A new declaration adds to the rules. `replace` before a declaration changes one, and\n\
         # `drop KIND NAME` removes one. The moves so far: {moves}.\n{}",
        literal(base),
        literal(title),
        model.examples.first().map(example).unwrap_or_default(),
    )
}

fn example(example: &Example) -> String {
    let play = example.play.iter().map(|play| format!("  play {}\n", play.span.text()));
    let expect = example.expect.iter().map(|(_, line)| format!("  {}\n", line.text()));
    let (title, input) = (literal(&example.title), example.input.span.text());
    let input = (example.input.span.text() != title).then(|| format!("  input {input}\n"));
    format!("\nexample {title} {{\n{}}}\n", input.into_iter().chain(play).chain(expect).join(""))
}

/// Text as a spec writes it, in quotes.
fn literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
