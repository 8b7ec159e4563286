//! What stands between two tokens, before anything is aligned.

use std::fmt;

use crate::syntax::grammar::Rule;

use super::item::Item;

const INDENT: usize = 2;
/// The spaces between code and its comment.
const BEFORE_COMMENT: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    Spaces(usize),
    Semicolon,
    /// The start of a line, after so many line ends.
    Line {
        ends: usize,
        indent: usize,
    },
}

/// The brackets that are open at some token.
#[derive(Default)]
struct Nesting {
    blocks: usize,
    /// For each round one, the indentation of the line on which it opens.
    round: Vec<usize>,
}

/// The gap before each item.
pub fn gaps(items: &[Item], text: &str) -> Vec<Gap> {
    let (mut gaps, mut nesting, mut indent) = (Vec::new(), Nesting::default(), 0);
    // The first item from here on that is no comment.
    let mut code = 0;
    for (place, item) in items.iter().enumerate() {
        code = (code.max(place)..items.len())
            .find(|&it| !items[it].is_comment())
            .unwrap_or(items.len());
        let Some(last) = items[..place].last() else {
            gaps.push(Gap::Line { ends: 0, indent });
            continue;
        };
        let ends = text[last.token.end()..item.token.start].matches('\n').count();
        gaps.push(if starts_line(last, item, ends) {
            indent = nesting.indent(items.get(code), item.is_comment());
            let is_between_lines =
                items.get(code).is_none_or(|it| it.is_first || it.rule == Rule::RBRACE);
            let is_within = last.rule != Rule::LBRACE && item.rule != Rule::RBRACE;
            Gap::Line {
                ends: if is_between_lines && is_within { ends.clamp(1, 2) } else { 1 },
                indent,
            }
        } else {
            within_line(last, item)
        });
        nesting.pass(item, indent);
    }
    gaps
}

fn starts_line(last: &Item, item: &Item, ends: usize) -> bool {
    match (last.rule, item.rule) {
        (Rule::COMMENT, _) | (_, Rule::COMMENT) => ends > 0,
        (Rule::LBRACE, _) => last.is_spread,
        (_, Rule::RBRACE) => item.is_spread,
        (Rule::RBRACE, Rule::ELSE) if last.is_spread => false,
        _ => ends > 0,
    }
}

fn within_line(last: &Item, next: &Item) -> Gap {
    use Rule::*;
    match (last.rule, next.rule, next.parent) {
        (_, COMMENT, _) => Gap::Spaces(BEFORE_COMMENT),
        _ if next.is_first && last.rule != LBRACE => Gap::Semicolon,
        (OPEN | DOT | DOTS | NEGATE | TILDE, ..)
        | (_, CLOSE | COMMA | COLON | DOT | DOTS | worded, _)
        | (_, OPEN, call | definition | action)
        | (_, STAR | PLUS, item) => Gap::Spaces(0),
        _ => Gap::Spaces(1),
    }
}

impl Nesting {
    /// Of a line that starts with this code, or with a comment before it.
    fn indent(&self, code: Option<&Item>, is_comment: bool) -> usize {
        let Some(code) = code else { return 0 };
        let (block, closes) = (self.blocks * INDENT, if is_comment { 0 } else { INDENT });
        match (code.rule, self.round.last()) {
            (Rule::RBRACE, _) => block - closes,
            (Rule::CLOSE, Some(outer)) => outer + INDENT - closes,
            (_, Some(outer)) => outer + INDENT,
            _ if code.is_first || code.parent == Rule::branch => block,
            _ => block + INDENT,
        }
    }

    fn pass(&mut self, item: &Item, indent: usize) {
        match item.rule {
            Rule::LBRACE => self.blocks += 1,
            Rule::RBRACE => self.blocks -= 1,
            Rule::OPEN => self.round.push(indent),
            Rule::CLOSE => drop(self.round.pop()),
            _ => {}
        }
    }
}

impl Gap {
    /// The columns that it takes on its last line.
    pub fn width(self) -> usize {
        match self {
            Self::Spaces(width) | Self::Line { indent: width, .. } => width,
            Self::Semicolon => 2,
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Spaces(count) => f.write_str(&" ".repeat(count)),
            Self::Semicolon => f.write_str("; "),
            Self::Line { ends, indent } => write!(f, "{}{}", "\n".repeat(ends), " ".repeat(indent)),
        }
    }
}
