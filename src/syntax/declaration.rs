//! Builds declarations and the lines of their blocks.

use super::ast::*;
use super::grammar::{Pair, Rule};
use super::parser::{Parser, after, child, children, find, first, has};
use crate::diagnostic::{Code, Diagnostic};

impl Parser<'_> {
    pub fn declaration(&mut self, whole: Pair) -> Declaration {
        let pair = after(&whole, Rule::REPLACE).unwrap_or_else(|| first(&whole));
        let name = match pair.as_rule() {
            Rule::glyph | Rule::example => find(&pair, Rule::string),
            Rule::look => after(&pair, Rule::LOOK),
            Rule::drop => after(&pair, Rule::word).filter(|it| it.as_rule() != Rule::BY),
            _ => find(&pair, Rule::name),
        };
        Declaration {
            replace: has(&whole, Rule::REPLACE),
            keyword: self.keyword(&first(&pair)),
            name: name.map(|name| self.span(&name)),
            span: self.span(&pair),
            item: self.item(pair),
            wording: None,
        }
    }

    /// A keyword that has two spellings is known by one.
    fn keyword(&mut self, word: &Pair) -> Text {
        let mut keyword = self.text(word);
        keyword.value = keyword.value.replace("imise", "imize");
        keyword
    }

    fn item(&mut self, pair: Pair) -> Item {
        match pair.as_rule() {
            Rule::extends => Item::Extends(self.text_in(&pair)),
            Rule::drop => Item::Drop(self.keyword(&child(&pair, Rule::word))),
            Rule::title => Item::Title(self.text_in(&pair)),
            Rule::board => Item::Board {
                size: has(&pair, Rule::BY).then(|| self.exprs_in(&pair)),
                wrapping: has(&pair, Rule::WRAPPING),
                hex: has(&pair, Rule::HEX),
            },
            Rule::edge => self.edge(&pair),
            Rule::clues => {
                Item::Clues { names: self.expr_in(&pair), symmetric: has(&pair, Rule::SYMMETRIC) }
            }
            Rule::players => Item::Players(
                children(&pair, Rule::player)
                    .map(|it| (self.span(&first(&it)), self.all_exprs_in(&it).pop()))
                    .collect(),
            ),
            Rule::constant => Item::Const(self.expr_in(&pair)),
            Rule::tile => Item::Tile {
                glyphs: self.glyphs(&pair),
                rival: find(&pair, Rule::rival).map(|it| self.glyphs(&it)),
                blank: find(&pair, Rule::BLANK).map(|blank| self.span(&blank)),
                rigid: has(&pair, Rule::RIGID),
            },
            Rule::mark => {
                Item::Mark((pair.clone().into_inner().len() > 2).then(|| self.glyphs(&pair)))
            }
            Rule::glyph => {
                let named = |it: &Pair| matches!(it.as_rule(), Rule::name | Rule::call);
                let names = pair.clone().into_inner().filter(named);
                let marks = names.skip(1).map(|it| self.primary(it)).collect();
                let (tile, spare) = (self.span(&child(&pair, Rule::name)), has(&pair, Rule::SPARE));
                let rival = after(&pair, Rule::VS).map(|it| self.text(&it));
                Item::Glyph { glyph: self.text_in(&pair), rival, tile, marks, spare }
            }
            Rule::look => Item::Look(self.look(&pair)),
            Rule::var => {
                let [range, start] = self.exprs_in(&pair);
                Item::Var { range, start }
            }
            Rule::definition => {
                Item::Let { parameters: self.names(&pair).split_off(1), body: self.expr_in(&pair) }
            }
            Rule::layout => Item::Layout(self.text_in(&pair)),
            Rule::piece => Item::Piece {
                terms: self.terms(&pair),
                movements: self.lines(pair, Rule::movement, Self::movement),
            },
            Rule::action => self.action(&pair),
            Rule::reaction => Item::Reaction {
                captures: self.expr_after(&pair, Rule::OF),
                body: self.block_in(&pair),
            },
            Rule::goal => Item::Goal(self.captioned(&pair)),
            Rule::never => match outcome(first(&pair).as_rule()) {
                Some(outcome) => Item::Ending(outcome, self.captioned(&pair)),
                None => Item::Never(self.captioned(&pair)),
            },
            Rule::objective => Item::Objective {
                is_maximized: has(&pair, Rule::MAXIMIZE),
                value: self.expr_in(&pair),
            },
            Rule::ties => Item::Ties(self.all_exprs_in(&pair)),
            Rule::limit => Item::Limit(self.expr_in(&pair)),
            Rule::optimal => Item::Optimal,
            Rule::unique => Item::Unique,
            Rule::input => Item::Input(self.block_in(&pair)),
            Rule::output => Item::Output(self.lines(pair, Rule::wording, Self::wording)),
            _ => self.example(pair),
        }
    }

    fn edge(&mut self, pair: &Pair) -> Item {
        let texts: Vec<_> = children(pair, Rule::string).map(|glyph| self.text(&glyph)).collect();
        let glyphs = if texts.is_empty() {
            Glyphs::Numbers(self.expr_in(pair))
        } else {
            Glyphs::Listed(texts)
        };
        let style = match () {
            _ if has(pair, Rule::LINKING) => EdgeStyle::Linking,
            _ if has(pair, Rule::PARTING) => EdgeStyle::Parting,
            _ => EdgeStyle::Plain,
        };
        Item::Edge { glyphs, style, value: self.expr_after(pair, Rule::ASSIGN) }
    }

    fn look(&mut self, pair: &Pair) -> Look {
        let mut parts = pair.clone().into_inner().skip(1);
        let subject = self.primary(parts.next().expect("the grammar requires this part"));
        let is_trait = |it: &Pair| matches!(it.as_rule(), Rule::string | Rule::name);
        let traits = parts.filter(is_trait).map(|it| self.text(&it)).collect();
        let rival = children(pair, Rule::rival_look)
            .flat_map(Pair::into_inner)
            .filter(is_trait)
            .map(|it| self.text(&it))
            .collect();
        let place = find(pair, Rule::place).map(|place| Place {
            first: self.expr_in(&place),
            second: self.names(&place).pop(),
            condition: self.expr_after(&place, Rule::IF),
        });
        Look { subject, traits, rival, place }
    }

    fn captioned(&mut self, line: &Pair) -> Captioned {
        Captioned {
            words: find(line, Rule::string).map(|words| self.text(&words)),
            condition: self.expr_in(line),
        }
    }

    fn glyphs(&mut self, tile: &Pair) -> Glyphs {
        if has(tile, Rule::expr) {
            return Glyphs::Numbers(self.expr_in(tile));
        }
        let mut texts: Vec<_> =
            children(tile, Rule::string).map(|glyph| self.text(&glyph)).collect();
        if has(tile, Rule::DOTS) {
            Glyphs::Letters(texts.remove(0), texts.remove(0))
        } else {
            Glyphs::Listed(texts)
        }
    }

    fn action(&mut self, pair: &Pair) -> Item {
        let (once, terms) = (has(pair, Rule::ONCE), self.terms(pair));
        if let Some(along) = self.expr_after(pair, Rule::ALONG) {
            return Item::Rewrite { once, terms, along, patterns: self.patterns_in(pair) };
        }
        let parameters = children(pair, Rule::parameter)
            .map(|parameter| (self.span(&first(&parameter)), self.expr_in(&parameter)))
            .collect();
        Item::Action { once, terms, parameters, body: self.block_in(pair) }
    }

    fn terms(&mut self, owner: &Pair) -> Terms {
        let terms = child(owner, Rule::terms);
        Terms {
            cost: self.expr_after(&terms, Rule::COSTS),
            guard: self.expr_after(&terms, Rule::IF),
        }
    }

    fn movement(&mut self, pair: Pair) -> Movement {
        let verb = match first(&pair).as_rule() {
            Rule::LEAP => Verb::Leap,
            Rule::SLIDE => Verb::Slide,
            Rule::GLIDE => Verb::Glide,
            _ => Verb::Hop,
        };
        let clauses = [Rule::WITHIN, Rule::THROUGH, Rule::ONTO, Rule::LEAVING, Rule::BECOMING];
        let [within, through, onto, leaving, becoming] = clauses.map(|clause| {
            self.at_most_once(children(&pair, clause), "join sets with `|` in one clause");
            self.expr_after(&pair, clause)
        });
        let (directions, terms) = (self.expr_in(&pair), self.terms(&pair));
        Movement {
            verb,
            directions,
            within,
            through,
            onto,
            leaving,
            becoming,
            terms,
            span: self.span(&pair),
        }
    }

    pub fn patterns_in(&mut self, owner: &Pair) -> Vec<Pattern> {
        self.lines(child(owner, Rule::patterns), Rule::pattern, |parser, pair| {
            let mut sides = children(&pair, Rule::items).map(Pair::into_inner);
            let mut side = || {
                sides.next().into_iter().flatten().map(|item| parser.pattern_item(&item)).collect()
            };
            let (before, after) = (side(), side());
            Pattern { before, after, terms: parser.terms(&pair), span: parser.span(&pair) }
        })
    }

    fn pattern_item(&mut self, item: &Pair) -> PatternItem {
        let length = match item.clone().into_inner().nth(1).map(|sign| sign.as_rule()) {
            None => Length::One,
            Some(Rule::STAR) => Length::Any,
            Some(_) => Length::Some,
        };
        PatternItem { set: self.primary(first(item)), length, span: self.span(item) }
    }

    fn wording(&mut self, pair: Pair) -> Wording {
        let string = find(&pair, Rule::string);
        Wording {
            keyword: self.text(&first(&pair)),
            action: self.names(&pair).pop(),
            parts: string.as_ref().map(|string| self.template(string)).unwrap_or_default(),
            condition: self.expr_after(&pair, Rule::IF),
            span: self.span(string.as_ref().unwrap_or(&pair)),
        }
    }

    fn example(&mut self, pair: Pair) -> Item {
        let claims =
            |keyword| children(&pair, Rule::claim).filter(move |claim| has(claim, keyword));
        let [input, play] = [Rule::INPUT, Rule::PLAY].map(|keyword| {
            self.at_most_once(
                claims(keyword).map(|claim| first(&claim)),
                "write a second `example`",
            );
            claims(keyword).next().map(|claim| self.text_in(&claim))
        });
        let verdicts = claims(Rule::EXPECT).filter(|it| {
            [Rule::SOLVED, Rule::IMPOSSIBLE, Rule::WON, Rule::LOST, Rule::DRAWN]
                .into_iter()
                .any(|keyword| has(it, keyword))
        });
        self.at_most_once(verdicts.map(|claim| first(&claim)), "write a second `example`");
        let expect = claims(Rule::EXPECT)
            .map(|claim| (self.expectation(&claim), self.span(&claim)))
            .collect();
        Item::Example { title: self.text_in(&pair), input, play, expect }
    }

    fn expectation(&mut self, claim: &Pair) -> Expectation {
        let numbers: Vec<_> =
            children(claim, Rule::number).map(|it| self.number(&it).unwrap_or(0) as u64).collect();
        match (after(claim, Rule::EXPECT).map(|it| it.as_rule()), numbers.first().copied()) {
            (Some(Rule::PERFT), _) => Expectation::Perft(numbers),
            (Some(keyword), turns) if let Some(outcome) = outcome(keyword) => {
                Expectation::Outcome(outcome, turns)
            }
            (_, Some(cost)) => Expectation::SolvedIn(cost),
            (Some(Rule::SOLVED), _) => Expectation::Solved,
            (Some(Rule::UNIQUE), _) => Expectation::Unique,
            (Some(Rule::ILLEGAL), _) => Expectation::Illegal,
            (Some(Rule::BOARD), _) => Expectation::Board(self.text_in(claim)),
            (Some(Rule::OUTPUT), _) => Expectation::Output(self.text_in(claim)),
            _ => Expectation::Impossible,
        }
    }

    fn at_most_once<'i>(&mut self, mut keywords: impl Iterator<Item = Pair<'i>>, help: &str) {
        if let (Some(earlier), Some(later)) = (keywords.next(), keywords.next()) {
            let error =
                Diagnostic::error(Code::Duplicate, format!("`{}` is given twice", later.as_str()))
                    .label(&self.span(&later), "again here")
                    .label(&self.span(&earlier), "first here");
            self.findings.push(error.help(help));
        }
    }
}

fn outcome(keyword: Rule) -> Option<Outcome> {
    match keyword {
        Rule::WIN | Rule::WON => Some(Outcome::Won),
        Rule::LOSE | Rule::LOST => Some(Outcome::Lost),
        Rule::DRAW | Rule::DRAWN => Some(Outcome::Drawn),
        _ => None,
    }
}
