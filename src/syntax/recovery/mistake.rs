//! Where a line stops fitting the grammar, and what could have come there.

use std::ops::Range;

use itertools::Itertools;
use pest::Parser as _;
use pest::error::{ErrorVariant, InputLocation};

use super::usage::HOMES;
use crate::diagnostic::{Code, Source, Span, quoted};
use crate::sorting::Ordered;
use crate::syntax::grammar::{Grammar, Rule};
use crate::syntax::token::{KEYWORDS, Token, tokens};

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
    /// See [`failure`].
    pub expected: Option<Vec<Rule>>,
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

    pub fn expectations(&self) -> impl Iterator<Item = String> {
        let rules = self.expected.iter().flatten();
        let is_end = |rule: &&Rule| matches!(rule, Rule::END | Rule::EOI);
        rules.ordered_by(is_end).filter_map(|&rule| self.describe(rule)).unique()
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

    pub fn noun(&self) -> &str {
        if self.rule == Rule::hole { "hole" } else { "line" }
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
            AND | OR | ACROSS | IS | NOT | NO | SOME | ALL | ANY_WORD | MATCHES => return None,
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
