use std::ops::Range;

use super::mending::{Mending, REPORTED};
use super::mistake::Mistake;
use super::repair;
use crate::diagnostic::{Findings, Source, Span};
use crate::syntax::grammar::{Pair, Rule};
use crate::syntax::token::indentation;

/// The parts of a text that did not parse.
pub struct Junk<'a> {
    source: &'a Source,
    lines: Vec<(Option<Rule>, Range<usize>)>,
}

impl<'a> Junk<'a> {
    /// Where nothing was `parsed` by the `rule`, the whole text is junk.
    pub fn new(rule: Rule, source: &'a Source, parsed: Option<&Pair>) -> Self {
        let lines = parsed.map_or(vec![(Some(rule), 0..source.text().len())], junk_lines);
        Self { source, lines }
    }

    /// The text with one more mistake mended and reported in each line, if any can be.
    pub fn repair(&self, findings: &mut Findings) -> Option<Source> {
        let mut mending = Mending::new(self.source, findings);
        self.mistakes().take(Findings::MAX).for_each(|it| repair::mend(&it, &mut mending));
        mending.finish()
    }

    pub fn report(&self, findings: &mut Findings) {
        findings.extend(self.mistakes().map(|mistake| mistake.explain()));
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.lines.iter().map(|(_, place)| self.source.span(place.clone()))
    }

    fn mistakes(&self) -> impl Iterator<Item = Mistake<'a>> {
        let lines = self.lines.iter();
        lines.filter_map(|(rule, place)| Some(Mistake::new((*rule)?, self.source, place.clone())))
    }
}

/// Each line that did not parse, with the rule that it must fit. It has none if it is already
/// reported, or if it is indented under another such line and so is likely part of that.
fn junk_lines(whole: &Pair) -> Vec<(Option<Rule>, Range<usize>)> {
    let mut lines = Vec::new();
    for block in [whole.clone()].into_iter().chain(whole.clone().into_inner().flatten()) {
        let rule = match block.as_rule() {
            Rule::file => Rule::lone_declaration,
            Rule::block => Rule::lone_statement,
            Rule::piece => Rule::lone_movement,
            Rule::patterns => Rule::lone_pattern,
            Rule::output => Rule::lone_wording,
            Rule::example => Rule::lone_claim,
            _ => continue,
        };
        let mut margin = None;
        for line in block.into_inner() {
            let place = line.as_span().start()..line.as_span().end();
            let indent =
                (line.as_rule() == Rule::junk).then(|| indentation(line.get_input(), place.start));
            let is_part = margin.is_some() && indent > margin;
            margin = if is_part { margin } else { indent };
            let is_new = || !is_part && !line.as_str().contains(REPORTED);
            lines.extend(indent.map(|_| (is_new().then_some(rule), place)));
        }
    }
    lines
}
