//! Turns a failed parse into a message that names no grammar rule.

use itertools::Itertools;
use pest::error::{ErrorVariant, InputLocation};

use super::parser::Rule;
use crate::diagnostic::{Code, Diagnostic, Span, one_of, quoted};

/// Explains why `whole` does not fit `rule`.
pub fn explain(error: &pest::error::Error<Rule>, rule: Rule, whole: &Span) -> Diagnostic {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        return Diagnostic::error(Code::TooLarge, "this is nested too deeply").label(whole, "here");
    };
    let start = whole.range().start + offset;
    let found = token(whole.text().get(offset..).unwrap_or_default());
    let expected = one_of(positives.iter().filter_map(|&rule| describe(rule)).unique());
    let what = if rule == Rule::hole { "hole" } else { "line" };
    let message = if found.is_empty() {
        format!("this {what} ends too early")
    } else {
        format!("unexpected {}", quoted(found))
    };
    Diagnostic::error(Code::Syntax, message)
        .label(&whole.source.span(start..start + found.len()), format!("expected {expected}"))
}

/// The word or the single character that `text` starts with.
fn token(text: &str) -> &str {
    let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let first = text.chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8);
    &text[..word.max(first)]
}

fn describe(rule: Rule) -> Option<String> {
    let phrase = match rule {
        Rule::END | Rule::EOI => "the end of the line",
        Rule::name | Rule::word | Rule::parameter | Rule::reading | Rule::items => "a name",
        Rule::string => "text in quotes",
        Rule::expr | Rule::number | Rule::spelling => "a value",
        Rule::block | Rule::patterns | Rule::LBRACE => "`{`",
        Rule::RBRACE => "`}`",
        Rule::OPEN => "`(`",
        Rule::CLOSE => "`)`",
        Rule::COMMA => "`,`",
        Rule::COLON => "`:`",
        Rule::ARROW => "`->`",
        Rule::ASSIGN => "`=`",
        Rule::declaration | Rule::lone_declaration => "a declaration",
        _ => return keyword(rule),
    };
    Some(phrase.into())
}

fn keyword(rule: Rule) -> Option<String> {
    let name = format!("{rule:?}");
    let is_operator = name.starts_with("AT_") || "DOT DOTS NEGATE TILDE STAR SLASH PERCENT PLUS MINUS AMPERSAND BAR EQUAL UNEQUAL LESS GREATER IS AND OR".split(' ').contains(name.as_str());
    (!is_operator && name == name.to_uppercase())
        .then(|| format!("`{}`", name.trim_end_matches("_WORD").to_lowercase()))
}
