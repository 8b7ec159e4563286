//! Says why a line does not parse, in words that name no grammar rule.

use super::misconception::misconception;
use super::mistake::Mistake;
use super::usage::usage;
use crate::diagnostic::{Code, Diagnostic, one_of, quoted};
use crate::syntax::grammar::Rule;
use crate::syntax::nesting::too_deep;
use crate::syntax::token::tokens;

impl Mistake<'_> {
    /// What to say when no small change mends it.
    pub fn explain(&self) -> Diagnostic {
        if self.expected.is_none() {
            return too_deep(&self.span(self.found.range()));
        }
        if let Some(home) = self.home() {
            let first = tokens(self.text).next().unwrap_or_default();
            return Diagnostic::error(Code::Misplaced, "this line is in the wrong place")
                .label(&self.span(first.range()), "not allowed here")
                .help(format!("it belongs {home}"));
        }
        let message = match self.found.text {
            "" => format!("this {} ends too early", self.noun()),
            found => format!("unexpected {}", quoted(found)),
        };
        let label = match one_of(self.expectations()) {
            expected if expected.is_empty() => "not expected here".into(),
            expected => format!("expected {expected}"),
        };
        let error = Diagnostic::error(self.code(), message);
        error
            .label(&self.span(self.found.range()), label)
            .help(misconception(self).map_or_else(|| self.advice(), String::from))
    }

    fn advice(&self) -> String {
        let last = self.before.last().map_or("", |token| token.text);
        let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let wants_value = self.expects("a value");
        let found = self.found.text;
        match found {
            "+=" | "-=" | "*=" => format!("write `{last} = {last} {} …`", &found[..1]),
            "++" => format!("write `{last} = {last} + 1`"),
            "^" | "**" => "there is no such operator; write `n * n` for a square".into(),
            "?" => "to choose a value, write `if CONDITION then A else B`".into(),
            "{" if wants_value && ["=", ":", "in", "is", "onto"].contains(&last) => {
                "write a set as `A | B`, without braces".into()
            }
            _ if is_number(found) && last == "." => "numbers are whole; scale them up".into(),
            _ if is_number(found) && found.parse::<f64>().is_err() => {
                "a name starts with a letter, and a product is written `2 * n`".into()
            }
            _ if found.starts_with('"') && wants_value && !self.expects("text in quotes") => {
                "rules call a tile by its name, not by its glyph, and have no other text".into()
            }
            _ if self.rule == Rule::lone_statement && self.text.starts_with("if ") => {
                usage(self.rule, "if")
            }
            _ if self.expects("`then`") || self.expects("`else`") && last != "}" => {
                "a choice of values has all three parts: `if CONDITION then A else B`".into()
            }
            _ if self.expects("`on`") && self.before.iter().any(|token| token.text == "all") => {
                "write `all SET on SET`, or `all x in SET: CONDITION`".into()
            }
            _ if self.before.iter().rev().take(2).any(|token| token.text == "any") => {
                "write `any x in SET: CONDITION`, or `some SET` for a set that is not empty".into()
            }
            _ => {
                let mut words = tokens(self.text).map(|token| token.text);
                let keyword = words.find(|&word| word != "replace" || self.before.len() < 2);
                usage(self.rule, keyword.unwrap_or_default())
            }
        }
    }
}
