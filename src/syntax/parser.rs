//! Runs the grammar, and holds what the builders of the `Ast` share.

use std::ops::Range;

use pest::Parser as _;

use super::ast::Ast;
use super::mending::{Mending, REPORTED};
use super::mistake::{MAX_NESTING, Mistake, too_deep};
use super::token::{indentation, tokens};
use super::{lexical, repair, structure, usage::starts_declaration};
use crate::diagnostic::{Code, Diagnostic, Findings, Result, Source, Span};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/rules.pest"]
pub struct Grammar;

pub type Pair<'i> = pest::iterators::Pair<'i, Rule>;

/// The largest spec, in bytes, and its longest line, in characters.
const MAX_BYTES: usize = 1 << 20;
const MAX_LINE: usize = 20_000;
/// The most repairs to one line.
const MAX_REPAIRS: usize = 6;

/// Parses a spec, adding its syntax errors to `findings`.
pub fn parse(source: &Source, findings: &mut Findings) -> Ast {
    let prepared = prepare(source, findings).map_err(|error| findings.push(error));
    let mut parser =
        Parser { source: source.clone(), findings, junk: Vec::new(), nesting: 0, terms: 0 };
    let build = |parser: &mut Parser, file: Pair| {
        parser.lines(file, Rule::declaration, Parser::declaration)
    };
    let declarations = prepared.ok().and_then(|text| parser.part(Rule::file, text, build));
    Ast {
        is_unread: declarations.is_none(),
        declarations: declarations.unwrap_or_default(),
        junk: parser.junk,
    }
}

/// Makes a text fit for the grammar: within the limits, with its strings and brackets closed.
fn prepare(source: &Source, findings: &mut Findings) -> Result<Source> {
    check_size(source)?;
    // Stray bytes may lie in comments, which are no tokens.
    if source.expect_utf8().is_err() {
        tokens(source.text()).try_for_each(|token| source.span(token.range()).expect_utf8())?;
    }
    check_is_spec(source)?;
    let mut mending = Mending::new(source, findings);
    lexical::mend(&mut mending);
    let source = mending.finish().unwrap_or_else(|| source.clone());
    if findings.is_full() {
        return Ok(source);
    }
    let mut mending = Mending::new(&source, findings);
    structure::mend(&mut mending)?;
    Ok(mending.finish().unwrap_or(source))
}

fn check_size(source: &Source) -> Result<()> {
    let error = |message: String, at: usize, label| {
        Diagnostic::error(Code::TooLarge, message).label(&source.span(at..at + 1), label)
    };
    if source.text().len() > MAX_BYTES {
        let error =
            error(format!("this spec is larger than {} MB", MAX_BYTES >> 20), 0, "too large");
        return Err(error.help("keep boards in input files, and use sets in place of long lists"));
    }
    let mut start = 0;
    for line in source.text().split('\n') {
        if line.chars().nth(MAX_LINE).is_some() {
            let error =
                error(format!("this line has more than {MAX_LINE} characters"), start, "too long");
            return Err(error.help("break it after an operator, or use `\"\"\"` for a long string"));
        }
        start += line.len() + 1;
    }
    Ok(())
}

/// A board or a program given by mistake gets one error, and not one for each line.
fn check_is_spec(source: &Source) -> Result<()> {
    let starts_right = |line: &str| {
        tokens(line).next().map(|first| starts_declaration(&first.text.to_lowercase()))
    };
    let starts: Vec<bool> = source.text().lines().filter_map(starts_right).collect();
    if starts.len() < 3 || starts.contains(&true) {
        return Ok(());
    }
    let first = tokens(source.text()).next().unwrap_or_default();
    Err(Diagnostic::error(Code::Syntax, format!("{} is not a spec", source.name()))
        .label(&source.span(first.range()), "expected a declaration, such as `tile` or `goal`")
        .help("name a .rules file; `qimen new NAME` writes one to start from"))
}

pub struct Parser<'a> {
    /// The text being parsed: the file or a hole, as mended.
    pub source: Source,
    pub findings: &'a mut Findings,
    junk: Vec<Span>,
    /// How many blocks and expressions are being built, and how many terms those have.
    nesting: usize,
    pub terms: usize,
}

impl Parser<'_> {
    /// Parses and builds a file or a hole, having repaired what can be.
    pub fn part<T>(
        &mut self,
        rule: Rule,
        mut source: Source,
        build: impl FnOnce(&mut Self, Pair) -> T,
    ) -> Option<T> {
        let mut repairs = 0..MAX_REPAIRS;
        while !self.findings.is_full() {
            let parsed =
                Grammar::parse(rule, source.text()).ok().and_then(|mut pairs| pairs.next());
            let junk =
                parsed.as_ref().map_or(vec![(Some(rule), 0..source.text().len())], junk_lines);
            let mistakes = || {
                junk.iter().filter_map(|(rule, place)| {
                    Some(Mistake::new((*rule)?, &source, place.clone()))
                })
            };
            let mut mending = Mending::new(&source, self.findings);
            if repairs.next().is_some() {
                mistakes()
                    .take(Findings::MAX)
                    .for_each(|mistake| repair::mend(&mistake, &mut mending));
            }
            if let Some(mended) = mending.finish() {
                source = mended;
                continue;
            }
            self.findings.extend(mistakes().map(|mistake| mistake.explain()));
            self.junk.extend(junk.iter().map(|(_, place)| source.span(place.clone())));
            let outer = std::mem::replace(&mut self.source, source.clone());
            let built = parsed.map(|pair| build(self, pair));
            self.source = outer;
            return built;
        }
        None
    }

    /// Builds each line of a file or a block that is a `line`.
    pub fn lines<T>(&mut self, block: Pair, line: Rule, build: fn(&mut Self, Pair) -> T) -> Vec<T> {
        children(&block, line).map(|pair| build(self, pair)).collect()
    }

    /// Builds something that may hold more of its kind, unless that nests too deeply.
    pub fn nested<T>(&mut self, pair: &Pair, build: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.nesting > MAX_NESTING {
            let start = pair.as_span().start();
            let is_new = !self.findings.has(Code::TooLarge);
            self.findings.extend(is_new.then(|| too_deep(&self.source.span(start..start + 1))));
            self.junk.push(self.span(pair));
            return None;
        }
        self.nesting += 1;
        let built = build(self);
        self.nesting -= 1;
        Some(built)
    }

    /// The span of a pair, without the space that pest lets trail it.
    pub fn span(&self, pair: &Pair) -> Span {
        let mut last = pair.clone();
        while let Some(child) = last.clone().into_inner().rfind(|child| !child.as_str().is_empty())
        {
            last = child;
        }
        self.source.span(pair.as_span().start()..last.as_span().end())
    }

    pub fn names(&self, pair: &Pair) -> Vec<Span> {
        children(pair, Rule::name).map(|name| self.span(&name)).collect()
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
