//! What each word and sign of a spec is, as far as the grammar can tell. The `Ast` keeps only what has a meaning.

use std::ops::Range;

use super::ast::Look;
use super::grammar::{Pair, Rule};
use super::home::Home;
use super::token::{self, Token, is_keyword, tokens};
use crate::diagnostic::{Source, Span};
use crate::sorting::Ordered;

#[derive(Clone, Debug)]
pub struct Lexeme {
    pub span: Span,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Comment,
    Number,
    /// A string, or a part of one between the lexemes of its holes.
    Text,
    /// The string after `extends`.
    Base,
    Operator,
    Bracket,
    Keyword(Home),
    /// A name in an expression, which may be local.
    Value,
    /// The name that a parameter, a loop or a snapshot binds.
    Binder,
    /// The name of a value, where no local one can stand.
    Global,
    /// A name before its arguments.
    Callee,
    Field,
    /// The name of an action. In a template or in `uses` it may be a piece's.
    Action,
    Reaction,
    Colour,
    /// A word on a line that does not parse.
    Unparsed,
}

/// Those of a file or a hole that was parsed from this source, in no order.
pub fn of(whole: &Pair, source: &Source) -> Vec<Lexeme> {
    let mut lexemes = Vec::from_iter(comments(source).filter(|_| whole.as_rule() == Rule::file));
    let mut pending = vec![(whole.clone(), Home::Declarations.within(whole.as_rule(), Rule::file))];
    while let Some((parent, home)) = pending.pop() {
        let mut before = Vec::new();
        for pair in parent.clone().into_inner() {
            let range = pair.as_span().start()..pair.as_span().end();
            if pair.as_rule() == Rule::junk {
                lexemes.extend(guesses(source, range));
            } else if parent.as_rule() == Rule::place
                && Look::SIDES.iter().any(|it| it.0 == pair.as_str().trim())
            {
                lexemes.push(Lexeme {
                    span: source.span(range.start..range.start + pair.as_str().trim().len()),
                    role: Role::Colour,
                });
            } else if is_label(&pair, &parent) {
                let words =
                    guesses(source, range).enumerate().map(|(place, it)| match (place, it.role) {
                        (0, _) => Lexeme { role: Role::Global, ..it },
                        (_, Role::Unparsed) => Lexeme { role: Role::Binder, ..it },
                        _ => it,
                    });
                lexemes.extend(words);
            } else if !pair.clone().into_inner().is_empty() {
                pending.push((pair.clone(), home.within(pair.as_rule(), parent.as_rule())));
            } else {
                let role = role(&pair, parent.as_rule(), &before, home);
                let holes =
                    pair.as_str().match_indices('{').filter(|_| parent.as_rule() == Rule::glyph);
                let holes =
                    holes.filter_map(|(at, _)| Some(at + 1..at + pair.as_str()[at..].find('}')?));
                let holes =
                    holes.map(|it| source.span(range.start + it.start..range.start + it.end));
                lexemes.extend(
                    holes
                        .filter(|it| super::is_name(it.text()))
                        .map(|span| Lexeme { span, role: Role::Global }),
                );
                lexemes.push(Lexeme { span: source.span(range), role });
            }
            before.push(pair);
        }
    }
    lexemes
}

/// Whether it is the subject of a `look` that places a value, and so binds the names of its indices.
fn is_label(pair: &Pair, parent: &Pair) -> bool {
    (pair.as_rule(), parent.as_rule()) == (Rule::call, Rule::look)
        && parent.clone().into_inner().any(|it| it.as_rule() == Rule::place)
}

/// `before` are the earlier children of the same parent.
fn role(token: &Pair, parent: Rule, before: &[Pair], home: Home) -> Role {
    let is_first_name = || {
        before.iter().all(|it| !matches!(it.as_rule(), Rule::name | Rule::call | Rule::bracketed))
    };
    match (token.as_rule(), parent) {
        (Rule::string, Rule::extends) => Role::Base,
        (Rule::string | Rule::spelt | Rule::worded, _) => Role::Text,
        (Rule::number, _) => Role::Number,
        (Rule::word, Rule::field) => Role::Field,
        (Rule::name, Rule::drop) => match before.last().map(Pair::as_str) {
            Some("action") => Role::Action,
            Some("reaction") => Role::Reaction,
            _ => Role::Global,
        },
        (Rule::name, Rule::expr | Rule::item) => Role::Value,
        (Rule::name, Rule::call) => Role::Callee,
        (Rule::name, Rule::action | Rule::wording) => Role::Action,
        (Rule::name, Rule::reaction) => Role::Reaction,
        (Rule::name, Rule::parameter | Rule::each | Rule::snapshot | Rule::quantifier) => {
            Role::Binder
        }
        (Rule::name, Rule::definition) if !is_first_name() => Role::Binder,
        (Rule::name, Rule::look) if !is_first_name() => Role::Colour,
        (Rule::name, Rule::rival_look) => Role::Colour,
        (Rule::name, _) => Role::Global,
        _ if token.as_str().starts_with(char::is_alphabetic) => Role::Keyword(home),
        _ => sign(token.as_str()),
    }
}

fn sign(text: &str) -> Role {
    if matches!(text, "(" | ")" | "{" | "}" | "," | ":" | "." | ";") {
        Role::Bracket
    } else {
        Role::Operator
    }
}

pub fn comments(source: &Source) -> impl Iterator<Item = Lexeme> {
    token::comments(source.text())
        .map(|it| Lexeme { span: source.span(it.range()), role: Role::Comment })
}

/// For a part of a text that does not parse.
pub fn guesses(source: &Source, part: Range<usize>) -> impl Iterator<Item = Lexeme> {
    let text = &source.text()[part.clone()];
    tokens(text).map(move |token: Token| {
        let span = source.span(part.start + token.start..part.start + token.end());
        let role = match () {
            _ if span.text().starts_with('"') => Role::Text,
            _ if !token.is_word() => sign(span.text()),
            _ if token.text.starts_with(|c: char| c.is_ascii_digit()) => Role::Number,
            _ if token.is_reserved() => Role::Keyword(Home::Expression),
            _ if token.start == 0 && is_keyword(token.text) => Role::Keyword(Home::Declarations),
            _ if text[..token.start].ends_with('.') && !text[..token.start].ends_with("..") => {
                Role::Field
            }
            _ => Role::Unparsed,
        };
        Lexeme { span, role }
    })
}

/// Sorts them so that none overlaps another. A template is cut round what its holes hold.
pub fn in_order(lexemes: Vec<Lexeme>) -> Vec<Lexeme> {
    let typed = lexemes.into_iter().filter(|it| !it.span.text().trim().is_empty());
    let mut sorted = Vec::<Lexeme>::new();
    for lexeme in typed.ordered_by(|it| (it.span.range().start, it.role != Role::Text)) {
        let inner = lexeme.span.range();
        match sorted.pop_if(|last| inner.start < last.span.range().end) {
            Some(Lexeme { span, role: Role::Text }) if span.contains(&lexeme.span) => {
                let part = |range| Lexeme { span: span.source.span(range), role: Role::Text };
                let parts = [
                    part(span.range().start..inner.start),
                    lexeme,
                    part(inner.end..span.range().end),
                ];
                sorted.extend(parts.into_iter().filter(|it| !it.span.text().is_empty()));
            }
            // Mending has made several tokens of what was typed as one.
            earlier => sorted.push(earlier.unwrap_or(lexeme)),
        }
    }
    sorted
}
