//! A pattern in words, for someone who does not know the language.

use itertools::Itertools;

use crate::diagnostic::Span;

/// The items of a pattern as they were written.
pub struct Line {
    before: Vec<String>,
    after: Vec<String>,
    /// Its `costs` and its `if`.
    pub terms: Option<Span>,
}

impl Line {
    pub fn of(pattern: &Span) -> Self {
        let (text, mut depth) = (pattern.text(), 0);
        let is_gap = |letter: char| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth == 0 && letter.is_whitespace()
        };
        let words = text.split(is_gap).filter(|it| !it.is_empty()).collect_vec();
        let (items, terms) = words.split_at(
            words.iter().position(|it| ["costs", "if"].contains(it)).unwrap_or(words.len()),
        );
        let start =
            |word: &&str| pattern.range().start + (word.as_ptr() as usize - text.as_ptr() as usize);
        let items = items.join("\n");
        let (before, after) = items.split_once("->").unwrap_or_default();
        let side =
            |text: &str| text.split('\n').filter(|it| !it.is_empty()).map(String::from).collect();
        Self {
            before: side(before),
            after: side(after),
            terms: terms.first().map(|it| pattern.source.span(start(it)..pattern.range().end)),
        }
    }

    pub fn in_words(&self, dirs: &str) -> String {
        let before = self.before.iter().map(|it| item(it, "anything")).join(", ");
        let after = self.after.iter().map(|it| item(it, "what was there")).join(", ");
        format!("consecutive cells, going {dirs}, hold {before}, they come to hold {after}")
    }
}

fn item(text: &str, wildcard: &str) -> String {
    match (text.strip_suffix('*'), text.strip_suffix('+')) {
        (Some(one), _) => format!("any number of {}", item(one, wildcard)),
        (_, Some(one)) => format!("one or more {}", item(one, wildcard)),
        _ if text == "_" => wildcard.into(),
        _ => text.replace('|', "or").replace('&', "and").replace('~', "not "),
    }
}
