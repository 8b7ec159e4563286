//! Rewrites of one operation whose operands are in normal form. Each goes one way, never to more work.
//! None drops or reorders an operand that may fail, so that every mistake in a spec is still met.

use itertools::Itertools;

use crate::grid::KindSet;
use crate::model::{Arithmetic, Members, Type, Value};

use super::builder::Builder;
use super::{Choice, Expr, Op};

impl Builder<'_> {
    pub(super) fn simplified(&mut self, op: &Op) -> Option<Expr> {
        match op {
            Op::If(choice) => self.simple_choice(choice),
            Op::Not(condition) if let Op::Not(inner) = condition.op() => Some(inner.clone()),
            Op::And(left, right) => simple_conjunction(left, right).cloned(),
            Op::Less(left, right) => self.simple_order(left, right),
            Op::Equal(a, b) => self.simple_equality(a, b).or_else(|| self.simple_equality(b, a)),
            Op::KindIn { tile, kinds } => {
                let (cell, set) = (self.sure_cell(tile)?, self.make(Op::Kinds(*kinds)));
                Some(self.is(cell, set))
            }
            Op::Is { value, domain } => self.simple_membership(value, domain),
            Op::Some(set) => self.simple_occupancy(set),
            Op::All(each) => self.all_as_sets(each),
            Op::Fold(Arithmetic::Add, each) => self.sum_as_count(each),
            Op::Union(left, right) if left.ty() == Type::Cells => self.simple_union(left, right),
            Op::Intersection(left, right) => self.simple_intersection(left, right),
            Op::Complement(set) => self.simple_complement(set),
            Op::Holding(tile) => {
                let kind = tile.constant()?.as_tile()?.kind();
                let is_alone = matches!(self.puzzle.model.kind(kind).members, Members::One(_));
                is_alone.then(|| self.make(Op::Kinds(KindSet::of(kind))))
            }
            Op::Body(cell) if !self.has_bodies() => Some(self.make(Op::Single(cell.clone()))),
            Op::Leaders if !self.has_bodies() => Some(self.board()),
            _ => None,
        }
    }

    fn has_bodies(&self) -> bool {
        !self.puzzle.shapes.is_empty()
    }

    fn simple_choice(&mut self, Choice { test, then, otherwise }: &Choice) -> Option<Expr> {
        if let Some(Value::Truth(holds)) = test.constant() {
            return Some(if holds { then } else { otherwise }.clone());
        }
        // With a constant on one side, a choice between conditions is an `and` or an `or`.
        let (test, holds, other) = match (then.constant(), otherwise.constant()) {
            (Some(Value::Truth(holds)), _) => (test.clone(), holds, otherwise.clone()),
            (_, Some(Value::Truth(holds))) => (self.not(test.clone()), holds, then.clone()),
            _ => return None,
        };
        let opposite = self.not(test.clone());
        Some(if holds { self.or(test, other) } else { self.and(opposite, other) })
    }

    /// `0 < count(X)` is `some X`, and `count(X) < 1` is `no X`.
    fn simple_order(&mut self, left: &Expr, right: &Expr) -> Option<Expr> {
        match (left.op(), right.op()) {
            (Op::Const(Value::Number(0)), Op::Count(set)) => Some(self.make(Op::Some(set.clone()))),
            (Op::Count(set), Op::Const(Value::Number(1))) => Some(self.is_empty(set.clone())),
            _ => None,
        }
    }

    /// `count(X) == 0` is `no X`, and `c.tile == T` is `c is T`.
    fn simple_equality(&mut self, own: &Expr, other: &Expr) -> Option<Expr> {
        if let (Op::Count(set), Some(0)) = (own.op(), other.constant_number()) {
            return Some(self.is_empty(set.clone()));
        }
        let cell = self.sure_cell(own).filter(|_| !other.reads_position())?;
        let set = self.make(Op::Holding(other.clone()));
        Some(self.is(cell, set))
    }

    /// The cell whose tile this is, if asking what set it is in says the same. To a moving body, its own
    /// cells are in the blank's set and yet keep their tiles.
    fn sure_cell(&self, tile: &Expr) -> Option<Expr> {
        let Op::TileAt(cell) = tile.op() else { return None };
        (self.is_on_board(cell) && !self.has_bodies()).then(|| cell.clone())
    }

    pub(super) fn is_empty(&mut self, set: Expr) -> Expr {
        let is_some = self.make(Op::Some(set));
        self.not(is_some)
    }

    fn simple_membership(&mut self, value: &Expr, domain: &Expr) -> Option<Expr> {
        let is_everywhere = domain.kinds() == Some(self.all_kinds());
        (is_everywhere && self.is_on_board(value)).then(|| self.truth(true))
    }

    /// `some c & X` is `c is X`.
    fn simple_occupancy(&mut self, set: &Expr) -> Option<Expr> {
        let mut factors = set.factors();
        let place = factors.iter().position(|it| it.single().is_some())?;
        let cell = factors.remove(place).single()?.clone();
        (!factors.iter().any(|it| it.may_fail())).then(|| {
            let rest = self.product(factors);
            self.is(cell, rest)
        })
    }

    /// The intersection of any number of sets.
    pub(super) fn product<'e>(&mut self, factors: impl IntoIterator<Item = &'e Expr>) -> Expr {
        let board = self.board();
        factors.into_iter().fold(board, |all, factor| self.intersection(all, factor.clone()))
    }

    fn simple_union(&mut self, left: &Expr, right: &Expr) -> Option<Expr> {
        match (left.kinds(), right.kinds()) {
            (Some(a), Some(b)) => Some(self.make(Op::Kinds(a | b))),
            (Some(kinds), _) if kinds.is_empty() => Some(right.clone()),
            (_, Some(kinds)) if kinds.is_empty() => Some(left.clone()),
            _ => (left == right).then(|| left.clone()),
        }
    }

    /// All the factors that name kinds become one, and none stands twice.
    fn simple_intersection(&mut self, left: &Expr, right: &Expr) -> Option<Expr> {
        let board = self.board();
        if *left == board || *right == board {
            return Some(if *left == board { right } else { left }.clone());
        } else if left.may_fail() || right.may_fail() {
            return None;
        }
        let factors = [left.factors(), right.factors()].concat();
        let kinds = factors.iter().filter_map(|it| it.kinds()).fold(self.all_kinds(), |a, b| a & b);
        let kinds = self.intern(Op::Kinds(kinds));
        if kinds == self.no_cells() {
            return Some(kinds);
        }
        let merged = factors.into_iter().map(|it| if it.kinds().is_some() { &kinds } else { it });
        merged.unique().cloned().reduce(|all, factor| self.intern(Op::Intersection(all, factor)))
    }

    /// Complements go inward, by De Morgan's laws.
    fn simple_complement(&mut self, set: &Expr) -> Option<Expr> {
        let op = match set.op() {
            Op::Complement(inner) => return Some(inner.clone()),
            Op::Kinds(kinds) => Op::Kinds(self.all_kinds().without(*kinds)),
            Op::Union(a, b) => Op::Intersection(self.complement(a), self.complement(b)),
            Op::Intersection(a, b) => Op::Union(self.complement(a), self.complement(b)),
            _ => return None,
        };
        Some(self.make(op))
    }

    pub(super) fn complement(&mut self, set: &Expr) -> Expr {
        self.make(Op::Complement(set.clone()))
    }
}

fn simple_conjunction<'e>(left: &'e Expr, right: &'e Expr) -> Option<&'e Expr> {
    if left.is_always(true) || right.is_always(false) && !left.may_fail() {
        Some(right)
    } else {
        (left.is_always(false) || right.is_always(true) || left == right).then_some(left)
    }
}
