//! Typed expressions. Lowering leaves few operations: `no S` is `not some S`, `a > b` is
//! `b < a`, `any` is `not all not`, and a `let` is replaced by its body.

use std::{ops::RangeInclusive, sync::Arc};

use crate::diagnostic::{Diagnostic, Span};
use crate::grid::Dir;

use super::{Op, Operator, Slot, Type, Value};

#[derive(Clone, Debug)]
pub struct Expr {
    pub op: Op,
    pub args: Arc<[Expr]>,
    pub ty: Type,
    pub span: Span,
    /// How many operations it has in all, and how deep they nest.
    pub(super) size: u32,
    pub(super) depth: u32,
}

impl Expr {
    /// Builds an operation, worked out at once where its arguments are constant.
    pub fn new(op: Op, args: impl Into<Vec<Self>>, ty: Type, span: &Span) -> Self {
        let args: Vec<Self> = args.into();
        if ty != Type::Unknown && args.iter().any(|arg| arg.ty == Type::Unknown) {
            return Self::unknown(span);
        }
        if let (Op::If, Some(Value::Truth(holds))) = (&op, args.first().and_then(Self::constant)) {
            return args[if holds { 1 } else { 2 }].clone().at(span);
        }
        let (op, args) = fold(&op, &args, ty).map_or((op, args), |folded| (folded, Vec::new()));
        let size = args.iter().fold(1, |size: u32, arg| size.saturating_add(arg.size));
        let depth = 1 + args.iter().map(|arg| arg.depth).max().unwrap_or(0);
        Self { op, args: args.into(), ty, span: span.clone(), size, depth }
    }

    pub fn leaf(op: Op, ty: Type, span: &Span) -> Self {
        Self::new(op, [], ty, span)
    }

    pub fn of(value: Value, span: &Span) -> Self {
        Self::leaf(Op::Const(value), value.ty(), span)
    }

    pub fn pure(operator: Operator, args: impl Into<Vec<Self>>, ty: Type, span: &Span) -> Self {
        Self::new(Op::Pure(operator), args, ty, span)
    }

    pub(super) fn unknown(span: &Span) -> Self {
        Self::leaf(Op::Const(Value::Number(0)), Type::Unknown, span)
    }

    /// The same expression, reported at another place.
    pub fn at(self, span: &Span) -> Self {
        Self { span: span.clone(), ..self }
    }

    pub fn negated(self) -> Self {
        let span = self.span.clone();
        match self.op {
            Op::Pure(Operator::Not) => self.args[0].clone().at(&span),
            _ => Self::pure(Operator::Not, [self], Type::Truth, &span),
        }
    }

    pub fn and(self, other: Self) -> Self {
        let span = self.span.to(&other.span);
        match (self.constant(), other.constant()) {
            (Some(Value::Truth(true)), _) => other,
            (_, Some(Value::Truth(true))) => self,
            _ => Self::new(Op::And, [self, other], Type::Truth, &span),
        }
    }

    pub fn constant(&self) -> Option<Value> {
        match self.op {
            Op::Const(value) if self.ty != Type::Unknown => Some(value),
            _ => None,
        }
    }

    pub fn constant_number(&self) -> Option<i64> {
        self.constant()?.as_number()
    }

    pub fn constant_range(&self) -> Option<RangeInclusive<i64>> {
        let (Op::Range, [low, high]) = (&self.op, &*self.args) else { return None };
        Some(low.constant_number()?..=high.constant_number()?)
    }

    /// The error that this operation meets whenever it is evaluated.
    pub fn fault(&self) -> Option<Diagnostic> {
        let (Op::Pure(operator), [first, ..]) = (&self.op, &*self.args) else { return None };
        let last = self.args.last()?.constant()?;
        let divides = matches!(operator, Operator::Divide | Operator::Remainder);
        let first = first.constant().or(divides.then_some(Value::Number(1)))?;
        Some(operator.apply(first, last).err()?.at(&self.span))
    }

    /// Whether the two are the same operations on the same things, wherever they are written.
    pub fn is_same(&self, other: &Self) -> bool {
        self.op == other.op
            && self.args.len() == other.args.len()
            && self.args.iter().zip(&*other.args).all(|(a, b)| a.is_same(b))
    }

    /// Visits it and all its parts.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.visit(visit));
    }

    /// Whether any operation in it passes `test`.
    pub fn mentions(&self, test: &impl Fn(&Op) -> bool) -> bool {
        test(&self.op) || self.args.iter().any(|arg| arg.mentions(test))
    }

    /// Whether it reads this local name.
    pub fn uses(&self, slot: Slot) -> bool {
        self.mentions(&|op| *op == Op::Local(slot))
    }

    /// The operands of nested uses of `op`; itself, if it is another operation.
    pub fn operands(&self, op: &Op) -> Vec<&Self> {
        if self.op == *op {
            self.args.iter().flat_map(|arg| arg.operands(op)).collect()
        } else {
            vec![self]
        }
    }

    /// The conditions that must all hold for this one to.
    pub fn conjuncts(&self) -> Vec<&Self> {
        let mut parts = self.operands(&Op::And);
        parts.retain(|part| part.constant() != Some(Value::Truth(true)));
        parts
    }

    /// Whether a move can change its value.
    pub fn reads_position(&self) -> bool {
        self.mentions(&Op::reads_position)
    }

    /// The same expression with a value in place of a local name.
    pub fn with(&self, slot: Slot, value: Value) -> Self {
        if self.op == Op::Local(slot) {
            return Self::of(value, &self.span);
        }
        let args: Vec<_> = self.args.iter().map(|arg| arg.with(slot, value)).collect();
        Self::new(self.op.clone(), args, self.ty, &self.span)
    }
}

fn fold(op: &Op, args: &[Expr], ty: Type) -> Option<Op> {
    let directions = |dirs: Vec<Dir>| {
        let sorted: std::collections::BTreeSet<_> = dirs.into_iter().collect();
        Some(Op::Directions(sorted.into_iter().collect()))
    };
    let operand = |index: usize| args.get(index).map(|arg| &arg.op);
    match (op, operand(0)?, operand(1)) {
        // Only the engine knows where a cell wraps to.
        (Op::Pure(operator), &Op::Const(first), _) if ty != Type::Cell => {
            operator.apply(first, args.last()?.constant()?).ok().map(Op::Const)
        }
        (Op::Union, &Op::Kinds(a), Some(&Op::Kinds(b))) => Some(Op::Kinds(a | b)),
        (Op::Intersection, &Op::Kinds(a), Some(&Op::Kinds(b))) => Some(Op::Kinds(a & b)),
        (Op::Union, Op::Directions(a), Some(Op::Directions(b))) => {
            directions([&a[..], &b[..]].concat())
        }
        (Op::Except, Op::Directions(a), Some(Op::Directions(b))) => {
            directions(a.iter().copied().filter(|dir| !b.contains(dir)).collect())
        }
        (Op::Single, &Op::Const(Value::Dir(dir)), _) => directions(vec![dir]),
        (Op::Symmetric, &Op::Const(Value::Dir(dir)), _) => directions(dir.images().into()),
        _ => None,
    }
}
