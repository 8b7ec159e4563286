//! Lowers `example` blocks.

use super::*;
use crate::syntax::ast::Text;

impl Lowerer<'_> {
    pub fn example(
        &mut self,
        title: &Text,
        [input, play]: [&Option<Text>; 2],
        expect: &[(Expectation, Span)],
    ) {
        for (_, line) in expect.iter().filter(|it| matches!(it.0, Expectation::Outcome(..))) {
            self.needs_players(line, "; for one player, write `expect solved`");
        }
        let needs_moves = expect.iter().any(|it| matches!(it.0, Expectation::Illegal));
        let nothing =
            (!self.reads_text()).then(|| Text { value: String::new(), span: title.span.clone() });
        let (part, line) = match input.clone().or(nothing) {
            None => ("input", "input \"\"\"…\"\"\""),
            Some(_) if expect.is_empty() => ("expect", "expect solved"),
            Some(_) if needs_moves && play.is_none() => ("play", "play \"…\""),
            Some(input) => {
                let (title, play, expect) = (title.value.clone(), play.clone(), expect.into());
                return self.model.examples.push(Example { title, input, play, expect });
            }
        };
        let error = Diagnostic::error(Code::Incomplete, format!("this example has no `{part}`"));
        if self.spec.lost_words.is_empty() {
            self.report(
                error.label(&title.span, "incomplete").help(format!("add a line `{line}`")),
            );
        }
    }
}
