//! A rough split of any text into tokens, for finding and mending what the grammar rejects.

use std::{ops::Range, sync::LazyLock};

use pest::Parser as _;

use super::grammar::{Grammar, Rule};

/// Longest first. Some are operators of other languages.
const OPERATORS: [&str; 22] = [
    "===", "!==", "...", "..=", "-->", "==", "!=", "<=", ">=", "->", "..", "&&", "||", "<>", "=>",
    "=<", ":=", "+=", "-=", "*=", "++", "**",
];

pub static KEYWORDS: LazyLock<Vec<(Rule, String)>> = LazyLock::new(|| {
    let spelt = Rule::all_rules().iter().map(|&rule| (rule, format!("{rule:?}")));
    spelt
        .filter(|(_, name)| name.starts_with(char::is_uppercase))
        .map(|(rule, name)| (rule, name.trim_end_matches("_WORD").to_lowercase()))
        .filter(|(rule, word)| Grammar::parse(*rule, word).is_ok())
        .collect()
});

#[derive(Clone, Copy, Default)]
pub struct Token<'t> {
    pub start: usize,
    pub text: &'t str,
}

impl<'t> Token<'t> {
    /// The token at `start`, which may be a space or a comment. Of a string that is never
    /// closed, it is the opening quotes.
    pub fn at(text: &'t str, start: usize) -> Self {
        let rest = &text[start..];
        let length = match rest.chars().next() {
            None => 0,
            Some('#') => rest.find('\n').unwrap_or(rest.len()),
            Some('"') => string_length(rest),
            Some(first) if is_letter(first) => rest.find(|c| !is_letter(c)).unwrap_or(rest.len()),
            Some(first) => OPERATORS
                .iter()
                .find(|operator| rest.starts_with(**operator))
                .map_or(first.len_utf8(), |operator| operator.len()),
        };
        Self { start, text: &rest[..length] }
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_word(self) -> bool {
        self.text.starts_with(is_letter)
    }

    pub fn is_reserved(self) -> bool {
        Grammar::parse(Rule::reserved, self.text).is_ok()
    }
}

/// The tokens of a text, without its spaces, line breaks and comments.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    all_tokens(text).filter(|token| !token.text.starts_with([' ', '\t', '\n', '#']))
}

pub fn all_tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::successors(Some(Token::at(text, 0)), |last| Some(Token::at(text, last.end())))
        .take_while(|token| !token.text.is_empty())
}

pub fn comments(text: &str) -> impl Iterator<Item = Token<'_>> {
    let comments = all_tokens(text).filter(|token| token.text.starts_with('#'));
    comments.map(|token| Token { text: token.text.trim_end_matches([' ', '\t']), ..token })
}

/// Whether the grammar gives a word a meaning anywhere.
pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| keyword.1 == word.replace("imise", "imize"))
}

pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|name| name.as_str() == text)
}

/// The runs of letters in a text, also those in strings.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_letter(character)).filter(|word| !word.is_empty())
}

/// How far the line that holds `offset` is indented.
pub fn indentation(text: &str, offset: usize) -> usize {
    let line = &text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..];
    line.bytes()
        .map_while(|byte| [(b' ', 1), (b'\t', 4)].into_iter().find(|space| space.0 == byte))
        .map(|space| space.1)
        .sum()
}

/// Names in many scripts hold joiners and combining marks, which only the grammar knows.
fn is_letter(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !character.is_ascii() && pest::unicode::XID_CONTINUE(character)
}

fn string_length(text: &str) -> usize {
    if let Some(inside) = text.strip_prefix("\"\"\"") {
        return inside.find("\"\"\"").map_or(3, |end| end + 6);
    }
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1).take_while(|&(_, byte)| byte != b'\n') {
        if byte == b'"' && !is_escaped {
            return at + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    1
}
