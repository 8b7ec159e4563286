//! Builds effects and the statements of `input`.

use super::ast::{Block, Cases, Notation, Reading, Statement, StatementForm as Form};
use super::grammar::{Pair, Rule};
use super::parser::{Parser, after, child, children, first, has};
use crate::diagnostic::Span;

impl Parser<'_> {
    pub fn block_in(&mut self, owner: &Pair) -> Block {
        self.block(child(owner, Rule::block))
    }

    fn block(&mut self, block: Pair) -> Block {
        let is_statement =
            |pair: &Pair| !matches!(pair.as_rule(), Rule::LBRACE | Rule::RBRACE | Rule::junk);
        block
            .into_inner()
            .filter(is_statement)
            .filter_map(|pair| self.nested(&pair, |parser| parser.statement(pair.clone())))
            .collect()
    }

    fn statement(&mut self, pair: Pair) -> Statement {
        let name = || self.span(&child(&pair, Rule::name));
        let span = self.span(&pair);
        let form = match pair.as_rule() {
            Rule::branch => {
                self.branch(&first(&pair), &mut pair.clone().into_inner().skip(1), &span)
            }
            Rule::each => Form::For(name(), self.expr_in(&pair), self.block_in(&pair)),
            Rule::snapshot => Form::Let(name(), self.expr_in(&pair)),
            Rule::assignment => Form::Assign(name(), self.expr_in(&pair)),
            Rule::swap | Rule::carry => {
                let [a, b] = self.exprs_in(&pair);
                match pair.as_rule() {
                    Rule::swap => Form::Swap(a, b),
                    _ if has(&pair, Rule::BY) => Form::MoveBy(a, b),
                    _ => Form::Move(a, b),
                }
            }
            Rule::rotate if has(&pair, Rule::BY) => {
                let [cells, dir] = self.exprs_in(&pair);
                Form::RotateBy(cells, dir)
            }
            Rule::rotate => Form::Rotate(self.all_exprs_in(&pair)),
            Rule::line => Form::Line(self.block_in(&pair)),
            Rule::rewrite => Form::Rewrite(self.expr_in(&pair), self.patterns_in(&pair)),
            Rule::repeat => Form::Repeat(self.block_in(&pair)),
            Rule::require => Form::Require(self.expr_in(&pair)),
            Rule::read => Form::Read(
                children(&pair, Rule::reading).map(|reading| self.reading(&reading)).collect(),
            ),
            Rule::grid => Form::Grid {
                name: self.names(&pair).pop(),
                spaced: has(&pair, Rule::SPACED),
                inline: has(&pair, Rule::INLINE),
                drawn: has(&pair, Rule::DRAWN),
            },
            Rule::fen => {
                let [castling, passant] = [Rule::CASTLING, Rule::PASSANT]
                    .map(|keyword| after(&pair, keyword).map(|it| self.span(&it)));
                Form::Fen { castling, passant }
            }
            Rule::AGAIN => Form::Again,
            Rule::MOVES => Form::Moves,
            Rule::STIPULATION => Form::Stipulation,
            Rule::skip => Form::Skip,
            Rule::cases => Form::Cases(self.cases(&pair), self.block_in(&pair)),
            _ => self.write(&pair),
        };
        Statement { form, span }
    }

    /// An `if`, with the `rest` of its `chain` nested in its `else`.
    fn branch<'i>(
        &mut self,
        arm: &Pair,
        rest: &mut impl Iterator<Item = Pair<'i>>,
        chain: &Span,
    ) -> Form {
        let (condition, then) = (self.expr_in(arm), self.block_in(arm));
        let otherwise = match rest.find(|pair| pair.as_rule() != Rule::ELSE) {
            Some(arm) if arm.as_rule() == Rule::arm => {
                Block::from_iter(self.nested(&arm, |parser| {
                    let span = parser.span(&arm).to(chain);
                    Statement { form: parser.branch(&arm, rest, chain), span }
                }))
            }
            block => block.map(|block| self.block(block)).unwrap_or_default(),
        };
        Form::If(condition, then, otherwise)
    }

    fn write(&mut self, pair: &Pair) -> Form {
        let mut tiles = self.all_exprs_in(pair);
        let cells = tiles.remove(0);
        if has(pair, Rule::CYCLES) {
            Form::Cycles(cells, tiles)
        } else if has(pair, Rule::GAINS) {
            Form::Gains(cells, tiles.remove(0))
        } else if has(pair, Rule::LOSES) {
            Form::Loses(cells, tiles.remove(0))
        } else {
            Form::Becomes(cells, tiles.remove(0))
        }
    }

    fn reading(&mut self, pair: &Pair) -> Reading {
        let notation = match () {
            _ if has(pair, Rule::CHESS) => Notation::Chess,
            _ if has(pair, Rule::LIST) => Notation::List,
            _ if has(pair, Rule::wordage) => Notation::Word,
            _ => Notation::Number,
        };
        let (name, indices) = match first(pair) {
            call if call.as_rule() == Rule::call => (first(&call), self.all_exprs_in(&call)),
            name => (name, Vec::new()),
        };
        let word = |entry: Pair| (self.expr_in(&entry), self.worded(&child(&entry, Rule::worded)));
        let words = children(pair, Rule::wordage).map(word).collect();
        Reading { name: self.span(&name), indices, notation, words }
    }

    fn cases(&mut self, pair: &Pair) -> Cases {
        if has(pair, Rule::UNTIL) {
            Cases::Until(self.text_in(pair))
        } else {
            self.all_exprs_in(pair).pop().map_or(Cases::ToEnd, Cases::Counted)
        }
    }
}
