//! Runs the grammar, and holds what the builders of the `Ast` share.

use pest::Parser as _;

use super::ast::Ast;
use crate::diagnostic::{Code, Diagnostic, Source, Span};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/rules.pest"]
pub struct Grammar;

pub type Pair<'i> = pest::iterators::Pair<'i, Rule>;

/// The largest spec, in bytes.
const MAX_BYTES: usize = 1 << 20;

/// Parses a spec, adding its syntax errors to `diagnostics`.
pub fn parse(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Ast {
    let mut parser = Parser { source, base: 0, diagnostics, junk: Vec::new() };
    let mut declarations = Vec::new();
    if source.text().len() > MAX_BYTES {
        let error = Diagnostic::error(Code::TooLarge, "this spec is larger than 1 MB");
        parser.reject(error.help("keep boards in input files"), source.span(0..0));
    } else if let Some(file) = parser.run(Rule::file, source.text(), 0) {
        declarations = parser.lines(file, Rule::lone_declaration, Parser::declaration);
    }
    Ast { declarations, junk: parser.junk }
}

pub struct Parser<'a> {
    pub source: &'a Source,
    /// Where in the source the text being parsed starts.
    pub base: usize,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    junk: Vec<Span>,
}

impl Parser<'_> {
    /// Parses `text`, which stands at `base` in the source, or reports why not.
    pub fn run<'i>(&mut self, rule: Rule, text: &'i str, base: usize) -> Option<Pair<'i>> {
        let error = match Grammar::parse(rule, text) {
            Ok(mut pairs) => return pairs.next(),
            Err(error) => error,
        };
        let whole = self.source.span(base..base + text.len());
        self.reject(super::mistake::explain(&error, rule, &whole), whole);
        None
    }

    pub fn reject(&mut self, error: Diagnostic, junk: Span) {
        self.diagnostics.push(error);
        self.junk.push(junk);
    }

    /// Builds each line of a file or a block. `lone` is the rule that such a line must fit.
    pub fn lines<T>(&mut self, block: Pair, lone: Rule, build: fn(&mut Self, Pair) -> T) -> Vec<T> {
        let is_file = block.as_rule() == Rule::file;
        let inside =
            block.into_inner().skip_while(|pair| !is_file && pair.as_rule() != Rule::LBRACE);
        let mut lines = Vec::new();
        for pair in inside {
            match pair.as_rule() {
                Rule::RBRACE if !is_file => {}
                Rule::LBRACE | Rule::EOI => {}
                Rule::junk | Rule::RBRACE => {
                    drop(self.run(lone, pair.as_str(), pair.as_span().start()))
                }
                _ => lines.push(build(self, pair)),
            }
        }
        lines
    }

    /// The span of a pair, without the space that pest lets trail it.
    pub fn span(&self, pair: &Pair) -> Span {
        let mut last = pair.clone();
        while let Some(child) = last.clone().into_inner().rfind(|child| !child.as_str().is_empty())
        {
            last = child;
        }
        self.source.span(self.base + pair.as_span().start()..self.base + last.as_span().end())
    }

    pub fn names(&self, pair: &Pair) -> Vec<Span> {
        children(pair, Rule::name).map(|name| self.span(&name)).collect()
    }
}

pub fn children<'i>(pair: &Pair<'i>, rule: Rule) -> impl Iterator<Item = Pair<'i>> + use<'i> {
    pair.clone().into_inner().filter(move |child| child.as_rule() == rule)
}

pub fn find<'i>(pair: &Pair<'i>, rule: Rule) -> Option<Pair<'i>> {
    children(pair, rule).next()
}

pub fn has(pair: &Pair, rule: Rule) -> bool {
    find(pair, rule).is_some()
}

/// A child that the grammar guarantees.
pub fn child<'i>(pair: &Pair<'i>, rule: Rule) -> Pair<'i> {
    find(pair, rule).expect("the grammar requires this part")
}

pub fn first<'i>(pair: &Pair<'i>) -> Pair<'i> {
    pair.clone().into_inner().next().expect("the grammar leaves no rule empty")
}

/// The child that follows `keyword`.
pub fn after<'i>(pair: &Pair<'i>, keyword: Rule) -> Option<Pair<'i>> {
    pair.clone().into_inner().skip_while(|child| child.as_rule() != keyword).nth(1)
}
