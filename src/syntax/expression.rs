//! Gives a flat run of operators and operands its shape.

use std::{cell::RefCell, sync::LazyLock};

use pest::pratt_parser::{Assoc::Left, Op, PrattParser};

use super::ast::{Comparison, Expr, ExprForm as Form, Infix, Prefix, Quantifier};
use super::grammar::{Pair, Rule};
use super::parser::{Parser, after, child, children, first};
use crate::diagnostic::{Code, Diagnostic};

/// The most operators and operands in a run and the runs around it, which bounds the depth of
/// the tree.
const MAX_TERMS: usize = 1000;

/// Loosest first.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let infix = |rule| Op::infix(rule, Left);
    let equalities =
        infix(Rule::EQUAL) | infix(Rule::UNEQUAL) | infix(Rule::IS) | infix(Rule::is_not);
    let orders =
        infix(Rule::LESS) | infix(Rule::AT_MOST) | infix(Rule::GREATER) | infix(Rule::AT_LEAST);

    PrattParser::new()
        .op(Op::prefix(Rule::quantifier) | Op::prefix(Rule::choice))
        .op(infix(Rule::OR))
        .op(infix(Rule::AND))
        .op(Op::prefix(Rule::NOT))
        .op(Op::prefix(Rule::NO) | Op::prefix(Rule::SOME) | Op::prefix(Rule::all_on))
        .op(equalities | orders)
        .op(infix(Rule::DOTS))
        .op(infix(Rule::ACROSS))
        .op(infix(Rule::BAR))
        .op(infix(Rule::AMPERSAND))
        .op(infix(Rule::PLUS) | infix(Rule::MINUS))
        .op(infix(Rule::STAR) | infix(Rule::SLASH) | infix(Rule::PERCENT))
        .op(Op::prefix(Rule::NEGATE) | Op::prefix(Rule::TILDE))
        .op(Op::postfix(Rule::field))
});

impl Parser<'_> {
    pub fn expr_in(&mut self, owner: &Pair) -> Expr {
        self.expr(child(owner, Rule::expr))
    }

    pub fn all_exprs_in(&mut self, owner: &Pair) -> Vec<Expr> {
        children(owner, Rule::expr).map(|pair| self.expr(pair)).collect()
    }

    pub fn exprs_in<const N: usize>(&mut self, owner: &Pair) -> [Expr; N] {
        self.all_exprs_in(owner).try_into().expect("the grammar fixes how many there are")
    }

    pub fn expr_after(&mut self, owner: &Pair, keyword: Rule) -> Option<Expr> {
        after(owner, keyword).map(|pair| self.expr(pair))
    }

    fn expr(&mut self, pair: Pair) -> Expr {
        let terms = pair.clone().into_inner().len();
        self.terms += terms;
        let built = if self.terms > MAX_TERMS {
            let error = Diagnostic::error(Code::TooLarge, "this expression is too long")
                .label(&self.span(&pair), format!("more than {MAX_TERMS} operators and operands"));
            self.findings
                .push(error.help("use a set, a range, `all` or `any` in place of a long list"));
            None
        } else {
            self.nested(&pair, |parser| parser.shape(pair.clone()))
        };
        self.terms -= terms;
        built.unwrap_or_else(|| Expr { form: Form::Broken, span: self.span(&pair) })
    }

    fn shape(&mut self, pair: Pair) -> Expr {
        let parser = RefCell::new(self);
        PRECEDENCE
            .map_primary(|pair| parser.borrow_mut().primary(pair))
            .map_prefix(|operator, operand| parser.borrow_mut().prefix(&operator, operand))
            .map_postfix(|owner, field| {
                let name = parser.borrow().span(&child(&field, Rule::word));
                Expr { span: owner.span.to(&name), form: Form::Field(Box::new(owner), name) }
            })
            .map_infix(|left, operator, right| {
                let span = left.span.to(&right.span);
                let (infix, place) = (infix(operator.as_rule()), parser.borrow().span(&operator));
                Expr { span, form: Form::Infix(infix, place, left.into(), right.into()) }
            })
            .parse(pair.into_inner())
    }

    pub fn primary(&mut self, pair: Pair) -> Expr {
        let name = || self.span(&child(&pair, Rule::name));
        let form = match pair.as_rule() {
            Rule::number => self.number(&pair).map_or(Form::Broken, Form::Number),
            Rule::matches => Form::Matches(name()),
            Rule::call => Form::Call(name(), self.all_exprs_in(&pair)),
            Rule::bracketed => Form::Bracketed(self.expr_in(&pair).into()),
            _ => Form::Name,
        };
        Expr { form, span: self.span(&pair) }
    }

    pub fn number(&mut self, pair: &Pair) -> Option<i64> {
        let number = pair.as_str().parse().ok();
        if number.is_none() {
            let error = Diagnostic::error(Code::Overflow, "this number is too large")
                .label(&self.span(pair), format!("it has {} digits", pair.as_str().len()));
            self.findings.push(error.help(format!("numbers go up to {}", i64::MAX)));
        }
        number
    }

    fn prefix(&mut self, operator: &Pair, operand: Expr) -> Expr {
        let span = self.span(operator).to(&operand.span);
        let operand = Box::new(operand);
        let form = match operator.as_rule() {
            Rule::NEGATE => Form::Prefix(Prefix::Negate, operand),
            Rule::TILDE => Form::Prefix(Prefix::Complement, operand),
            Rule::NOT => Form::Prefix(Prefix::Not, operand),
            Rule::NO => Form::Prefix(Prefix::No, operand),
            Rule::SOME => Form::Prefix(Prefix::Some, operand),
            Rule::all_on => Form::AllOn(self.expr_in(operator).into(), operand),
            Rule::quantifier => Form::Quantified {
                quantifier: quantifier(first(operator).as_rule()),
                name: self.span(&child(operator, Rule::name)),
                domain: self.expr_in(operator).into(),
                body: operand,
            },
            _ => {
                let [condition, then] = self.exprs_in(operator);
                Form::If(condition.into(), then.into(), operand)
            }
        };
        Expr { form, span }
    }
}

fn quantifier(rule: Rule) -> Quantifier {
    match rule {
        Rule::ALL => Quantifier::All,
        Rule::SUM => Quantifier::Sum,
        Rule::PRODUCT => Quantifier::Product,
        Rule::MIN => Quantifier::Min,
        Rule::MAX => Quantifier::Max,
        Rule::COUNT => Quantifier::Count,
        _ => Quantifier::Any,
    }
}

fn infix(rule: Rule) -> Infix {
    match rule {
        Rule::PLUS => Infix::Add,
        Rule::MINUS => Infix::Subtract,
        Rule::STAR => Infix::Multiply,
        Rule::SLASH => Infix::Divide,
        Rule::PERCENT => Infix::Remainder,
        Rule::AMPERSAND => Infix::Intersection,
        Rule::BAR => Infix::Union,
        Rule::ACROSS => Infix::Across,
        Rule::DOTS => Infix::Range,
        Rule::EQUAL => Infix::Compare(Comparison::Equal),
        Rule::UNEQUAL => Infix::Compare(Comparison::Unequal),
        Rule::LESS => Infix::Compare(Comparison::Less),
        Rule::AT_MOST => Infix::Compare(Comparison::AtMost),
        Rule::GREATER => Infix::Compare(Comparison::Greater),
        Rule::AT_LEAST => Infix::Compare(Comparison::AtLeast),
        Rule::IS => Infix::Is,
        Rule::is_not => Infix::IsNot,
        Rule::AND => Infix::And,
        _ => Infix::Or,
    }
}
