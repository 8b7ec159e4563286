use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use crate::diagnostic::Span;
use crate::grid::{Dir, KindSet};
use crate::model::{Read, Slot, Type, Value};

use super::Op;

/// An operation on its operands. Expressions are hash-consed: the equal ones of a puzzle are one node.
#[derive(Clone)]
pub struct Expr(Arc<Node>);

/// An operation, with what is known of it once and for all.
pub(super) struct Node {
    pub op: Op,
    pub operands: SmallVec<[Expr; 4]>,
    pub ty: Type,
    /// Its place among the nodes of its puzzle.
    pub number: usize,
    /// How many operations it has, as a tree.
    pub size: usize,
    /// The local names that it reads and does not bind, rising.
    pub locals: SmallVec<[Slot; 4]>,
    /// What the operation itself reads of the position.
    pub read: Option<Read>,
    pub reads_position: bool,
    /// Whether the operation itself has no value for some operands.
    pub is_partial: bool,
    pub may_fail: bool,
    /// Where it was first written.
    pub span: Option<Span>,
}

impl Expr {
    pub(super) fn new(node: Node) -> Self {
        Self(Arc::new(node))
    }

    #[inline]
    pub(super) fn node(&self) -> &Node {
        &self.0
    }

    #[inline]
    pub fn op(&self) -> &Op {
        &self.0.op
    }

    #[inline]
    pub fn ty(&self) -> Type {
        self.0.ty
    }

    pub fn operands(&self) -> &[Self] {
        &self.0.operands
    }

    pub fn size(&self) -> usize {
        self.0.size
    }

    pub fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    pub fn uses(&self, slot: Slot) -> bool {
        self.0.locals.contains(&slot)
    }

    /// Whether it reads no local name.
    pub fn is_closed(&self) -> bool {
        self.0.locals.is_empty()
    }

    pub fn reads_position(&self) -> bool {
        self.0.reads_position
    }

    /// Whether evaluating it may be a mistake in the spec. Only what cannot fail may be skipped.
    pub fn may_fail(&self) -> bool {
        self.0.may_fail
    }

    /// Whether it or anything in it passes `test`.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }

    /// Visits it and all that is in it.
    pub fn visit<'e>(&'e self, visit: &mut dyn FnMut(&'e Self)) {
        visit(self);
        self.operands().iter().for_each(|operand| operand.visit(visit));
    }

    #[inline]
    pub fn constant(&self) -> Option<Value> {
        if let Op::Const(value) = *self.op() { Some(value) } else { None }
    }

    pub fn is_always(&self, holds: bool) -> bool {
        self.constant() == Some(Value::Truth(holds))
    }

    pub fn constant_number(&self) -> Option<i64> {
        self.constant()?.as_number()
    }

    /// The directions or the tiles, if it is a fixed list of them.
    pub fn constant_list(&self) -> Option<&[Value]> {
        if let Op::ConstList(_, values) = self.op() { Some(values) } else { None }
    }

    pub fn is_local(&self, slot: Slot) -> bool {
        matches!(self.op(), Op::Local(own, _) if *own == slot)
    }

    /// The kinds, if it is just the cells that hold them.
    pub fn kinds(&self) -> Option<KindSet> {
        if let Op::Kinds(kinds) = *self.op() { Some(kinds) } else { None }
    }

    /// The cell, if it is a set of just that.
    pub fn single(&self) -> Option<&Self> {
        if let Op::Single(cell) = self.op() { Some(cell) } else { None }
    }

    /// Of the directions of a flood: the plain list, and the gates.
    pub fn ungated(&self) -> (&Self, &[(Dir, Self)]) {
        if let Op::Gated { dirs, gates } = self.op() { (dirs, gates) } else { (self, &[]) }
    }

    /// The sets of which it is the intersection; itself, if it is none.
    pub fn factors(&self) -> Vec<&Self> {
        match self.op() {
            Op::Intersection(left, right) => [left.factors(), right.factors()].concat(),
            _ => vec![self],
        }
    }

    /// Whether a set has far fewer cells than the board, or is worked out whole in any case.
    pub fn is_sparse(&self) -> bool {
        match self.op() {
            Op::Local(..) | Op::Single(_) | Op::Body(_) | Op::Flood { .. } => true,
            Op::Line { .. } | Op::Ray { .. } | Op::Between { .. } => true,
            Op::Kinds(kinds) => kinds.is_empty(),
            Op::If(choice) => choice.then.is_sparse() && choice.otherwise.is_sparse(),
            Op::Spread { set, .. } => set.is_sparse(),
            Op::Union(left, right) => left.is_sparse() && right.is_sparse(),
            Op::Intersection(left, right) => left.is_sparse() || right.is_sparse(),
            _ => false,
        }
    }

    /// Whether one cell can be tested without listing the set.
    pub fn is_testable(&self) -> bool {
        match self.op() {
            Op::Local(..) | Op::Single(_) | Op::Line { .. } | Op::Leaders => true,
            Op::Kinds(_) | Op::Holding(_) | Op::Marked { .. } => true,
            Op::Complement(set) | Op::Spread { set, .. } => set.is_testable(),
            Op::Union(left, right) | Op::Intersection(left, right) => {
                left.is_testable() && right.is_testable()
            }
            _ => false,
        }
    }

    /// Whether a cell's membership of a set depends on no other cell of the position.
    pub fn is_pointwise(&self) -> bool {
        match self.op() {
            Op::Union(..) | Op::Intersection(..) | Op::Complement(_) => {
                self.operands().iter().all(Self::is_pointwise)
            }
            Op::Kinds(_) | Op::Holding(_) | Op::Marked { .. } => {
                !self.operands().iter().any(Self::reads_position)
            }
            _ => !self.reads_position(),
        }
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.number.hash(hasher);
    }
}

/// Prints the whole tree of operations.
impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.op().fmt(f)
    }
}
