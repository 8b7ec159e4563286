//! Says why a line does not parse, in words that name no grammar rule.

use std::ops::Range;

use itertools::Itertools;
use pest::Parser as _;
use pest::error::{ErrorVariant, InputLocation};

use super::misconception::misconception;
use super::parser::{Grammar, Rule};
use super::token::{KEYWORDS, Token, tokens};
use super::usage::{HOMES, usage};
use crate::diagnostic::{Code, Diagnostic, Source, Span, one_of, quoted};

/// The deepest nesting of brackets, blocks and `else if`.
pub const MAX_NESTING: usize = 200;

pub fn too_deep(place: &Span) -> Diagnostic {
    Diagnostic::error(Code::TooLarge, "this is nested too deeply")
        .label(place, format!("brackets, blocks and `else if` nest up to {MAX_NESTING} deep"))
        .help("use fewer levels, and name the parts with `let`")
}

/// Where a parse stops, and what could have come next. Nothing could if it ran out of stack.
pub fn failure(rule: Rule, text: &str) -> Option<(usize, Option<Vec<Rule>>)> {
    let error = Grammar::parse(rule, text).err()?;
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    match error.variant {
        ErrorVariant::ParsingError { positives, .. } => Some((offset, Some(positives))),
        ErrorVariant::CustomError { .. } => Some((offset, None)),
    }
}

/// A line or a hole that does not fit its rule. Offsets count from its own start.
pub struct Mistake<'a> {
    pub rule: Rule,
    pub text: &'a str,
    /// The token at which parsing stops. At the end of the line it is empty.
    pub found: Token<'a>,
    /// The tokens before that.
    pub before: Vec<Token<'a>>,
    expected: Option<Vec<Rule>>,
    source: &'a Source,
    pub start: usize,
}

impl<'a> Mistake<'a> {
    pub fn new(rule: Rule, source: &'a Source, place: Range<usize>) -> Self {
        let text = &source.text()[place.clone()];
        let (offset, expected) = failure(rule, text).unwrap_or((0, Some(Vec::new())));
        let before: Vec<_> = tokens(text).take_while(|token| token.end() <= offset).collect();
        let end = Token { start: before.last().map_or(0, |last| last.end()), text: "" };
        let found = tokens(text).nth(before.len());
        let found = found.filter(|token| token.start <= offset).unwrap_or(end);
        Self { rule, text, found, before, expected, source, start: place.start }
    }

    pub fn span(&self, place: Range<usize>) -> Span {
        self.source.span(self.start + place.start..self.start + place.end)
    }

    pub fn code(&self) -> Code {
        if self.rule == Rule::hole { Code::BadTemplate } else { Code::Syntax }
    }

    pub fn expects(&self, phrase: &str) -> bool {
        self.expectations().any(|expected| expected == phrase)
    }

    fn expectations(&self) -> impl Iterator<Item = String> {
        let rules = self.expected.iter().flatten();
        let is_end = |rule: &&Rule| matches!(rule, Rule::END | Rule::EOI);
        rules.sorted_by_key(is_end).filter_map(|&rule| self.describe(rule)).unique()
    }

    /// Where the line would be right, if it is only in the wrong place.
    pub fn home(&self) -> Option<&'static str> {
        // Outside a block, `x = 1` only lacks its `let`.
        let is_definition = tokens(self.text).nth(1).is_some_and(|token| token.text == "=");
        let fits = |rule| rule != self.rule && failure(rule, self.text).is_none();
        let home =
            HOMES.iter().find(|home| self.rule != Rule::hole && !is_definition && fits(home.0));
        home.map(|home| home.1)
    }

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

    fn noun(&self) -> &str {
        if self.rule == Rule::hole { "hole" } else { "line" }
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

    /// Operators are left out: one could follow any value.
    fn describe(&self, rule: Rule) -> Option<String> {
        use Rule::*;
        let phrase = match rule {
            END | EOI => return Some(format!("the end of the {}", self.noun())),
            name | IF if self.has(NEGATE) => return None,
            name | word | parameter | reading | items | pattern => "a name",
            string => "text in quotes",
            expr | spelling | bracketed | NEGATE | hole => "a value",
            block | patterns | LBRACE => "`{`",
            CLOSE => "`)`",
            COMMA => "`,`",
            COLON => "`:`",
            ARROW => "`->`",
            ASSIGN | spelt => "`=`",
            declaration | title => "a declaration",
            movement => "`leap`, `slide`, `glide` or `hop`",
            wording => "`move`, `joined`, `solved` or `impossible`",
            claim => "`input` or `expect`",
            number if !self.has(NEGATE) => "a number",
            OPEN if self.has(ALONG) => "`(`",
            AND | OR | IS | NOT | NO | SOME | ALL | ANY_WORD | MATCHES => return None,
            _ => {
                return KEYWORDS.iter().find(|known| known.0 == rule).map(|known| quoted(&known.1));
            }
        };
        Some(phrase.into())
    }

    fn has(&self, rule: Rule) -> bool {
        self.expected.iter().flatten().any(|&expected| expected == rule)
    }
}
