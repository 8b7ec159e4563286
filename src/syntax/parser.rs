//! Runs the grammar, and holds what the builders of the `Ast` share.

use itertools::Itertools;
use pest::Parser as _;

use super::ast::{Ast, Captioned, Declaration, Expr, Item};
use super::grammar::{Grammar, Pair, Rule};
use super::lexeme::{self, Lexeme};
use super::nesting::{MAX_NESTING, too_deep};
use super::recovery::{Junk, prepare};
use crate::diagnostic::{Code, Diagnostic, Findings, Source, Span};

/// The most repairs to one line.
const MAX_REPAIRS: usize = 6;

/// Parses a spec, adding its syntax errors to `findings`.
pub fn parse(source: &Source, findings: &mut Findings) -> Ast {
    read(source, findings, None)
}

/// The same, and adds its `lexemes` in the order of the text.
pub fn parse_with_lexemes(
    source: &Source,
    findings: &mut Findings,
    lexemes: &mut Vec<Lexeme>,
) -> Ast {
    let mut own = Vec::new();
    let ast = read(source, findings, Some(&mut own));
    if ast.is_unread {
        own = lexeme::guesses(source, 0..source.text().len())
            .chain(lexeme::comments(source))
            .collect();
    }
    lexemes.extend(lexeme::in_order(own));
    ast
}

fn read(source: &Source, findings: &mut Findings, lexemes: Option<&mut Vec<Lexeme>>) -> Ast {
    let prepared = prepare(source, findings).map_err(|error| findings.push(error));
    let mut parser = Parser {
        source: source.clone(),
        findings,
        lexemes,
        junk: Vec::new(),
        nesting: 0,
        terms: 0,
    };
    let build = |parser: &mut Parser, file: Pair| {
        parser.lines(file, Rule::declaration, Parser::declaration)
    };
    let declarations = prepared.ok().and_then(|text| parser.part(Rule::file, text, build));
    Ast {
        is_unread: declarations.is_none(),
        declarations: with_wordings(declarations.unwrap_or_default()),
        junk: parser.junk,
    }
}

/// A line of more than two `#` is a rule across the page, and no wording.
fn with_wordings(mut declarations: Vec<Declaration>) -> Vec<Declaration> {
    let mut end = 0;
    for Declaration { span, wording, .. } in &mut declarations {
        let gap = span.source.text().get(end..span.range().start).unwrap_or_default();
        // The first line may end the declaration before, and the last starts this one.
        let lines = Vec::from_iter(gap.split('\n').skip(usize::from(end > 0)));
        let words = |line: &&str| {
            let text = line.trim().strip_prefix("##").filter(|it| !it.starts_with('#'))?;
            Some(text.strip_prefix(' ').unwrap_or(text).to_owned())
        };
        let mut above = Vec::from_iter(lines.iter().rev().skip(1).map_while(words));
        above.reverse();
        *wording = Some(above.join("\n").trim_matches('\n').to_owned()).filter(|it| !it.is_empty());
        end = span.range().start + span.text().trim_end().len();
    }
    declarations
}

/// Parses a text that is one condition, within the limits of a line of a spec.
pub fn parse_condition(source: &Source, findings: &mut Findings) -> Option<Expr> {
    let (whole, was_sound) = (0..source.text().len(), findings.is_empty());
    let line = source.edited(whole.clone(), &[(0..0, "never ".into())]);
    let ast = (!source.text().trim().is_empty()).then(|| parse(&line, findings));
    let items = ast.into_iter().flat_map(|ast| ast.declarations).map(|line| line.item);
    if let Ok(Item::Never(Captioned { words: None, condition })) = items.exactly_one() {
        return Some(condition);
    } else if was_sound && findings.is_empty() {
        let error = Diagnostic::error(Code::Syntax, "expected one condition");
        findings.push(
            error.label(&source.span(whole), "here").help("write, for example, `length >= 10`"),
        );
    }
    None
}

pub struct Parser<'a> {
    /// The text being parsed: the file or a hole, as mended.
    pub source: Source,
    pub findings: &'a mut Findings,
    lexemes: Option<&'a mut Vec<Lexeme>>,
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
            let junk = Junk::new(rule, &source, parsed.as_ref());
            if let Some(mended) = repairs.next().and_then(|_| junk.repair(self.findings)) {
                source = mended;
                continue;
            }
            junk.report(self.findings);
            self.junk.extend(junk.spans());
            if let Some((lexemes, pair)) = self.lexemes.as_mut().zip(parsed.as_ref()) {
                lexemes.extend(lexeme::of(pair, &source));
            }
            let outer = std::mem::replace(&mut self.source, source.clone());
            let built = parsed.map(|pair| build(self, pair));
            self.source = outer;
            return built;
        }
        None
    }

    /// Builds each line of a file or a block that is of this rule.
    pub fn lines<T>(&mut self, block: Pair, rule: Rule, build: fn(&mut Self, Pair) -> T) -> Vec<T> {
        children(&block, rule).map(|pair| build(self, pair)).collect()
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
