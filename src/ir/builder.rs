use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::diagnostic::Span;
use crate::engine::{Collection, Puzzle};
use crate::grid::{Dir, KindSet};
use crate::meter::Meter;
use crate::model::{Arithmetic, Read, Slot, Type, Value};

use crate::sorting::Ordered;

use super::expr::Node;
use super::{Choice, Expr, Op, PartialEvaluator};

/// The work of making one expression.
const STEPS_PER_NODE: usize = 30;

/// Makes the expressions of one puzzle, each in its normal form and only once.
pub struct Builder<'p> {
    pub puzzle: &'p Puzzle,
    meter: &'p Meter,
    nodes: FxHashMap<Op, Expr>,
    constants: PartialEvaluator<'p>,
    /// The slots that only ever hold a cell of the board.
    pub on_board: FxHashSet<Slot>,
    /// Where the expression at hand is written.
    pub span: Option<&'p Span>,
}

impl<'p> Builder<'p> {
    pub fn new(puzzle: &'p Puzzle, meter: &'p Meter) -> Self {
        let constants = PartialEvaluator::new(puzzle, meter, Read::is_position);
        let (nodes, on_board, span) = Default::default();
        Self { puzzle, meter, nodes, constants, on_board, span }
    }

    /// The normal form of an operation.
    pub fn make(&mut self, op: Op) -> Expr {
        let _ = self.meter.spend(STEPS_PER_NODE);
        let expr = self.simplified(&op).unwrap_or_else(|| self.intern(op));
        self.folded(&expr).map_or(expr, |constant| self.intern(constant))
    }

    /// All that it has made, by number.
    pub(super) fn into_nodes(self) -> Vec<Expr> {
        self.nodes.into_values().ordered_by(|it| it.node().number).collect()
    }

    /// The operation as it is.
    pub(super) fn intern(&mut self, op: Op) -> Expr {
        if let Some(known) = self.nodes.get(&op) {
            return known.clone();
        }
        let expr = Expr::new(self.node(op.clone()));
        self.nodes.insert(op, expr.clone());
        expr
    }

    fn node(&self, mut op: Op) -> Node {
        let operands: SmallVec<[Expr; 4]> =
            op.operands_mut().into_iter().map(|operand| operand.clone()).collect();
        let mut locals =
            if let Op::Local(slot, _) = op { smallvec![slot] } else { SmallVec::new() };
        operands.iter().for_each(|operand| locals.extend_from_slice(&operand.node().locals));
        if let Op::All(each) | Op::Fold(_, each) | Op::Gather(each) = &op {
            locals.retain(|slot| *slot != each.slot);
        }
        locals.sort_unstable();
        locals.dedup();
        let (read, is_partial) = (self.read(&op), self.is_partial(&op));
        Node {
            ty: op.ty(),
            number: self.nodes.len(),
            size: operands.iter().fold(1, |size: usize, it| size.saturating_add(it.size())),
            locals,
            read,
            reads_position: read.is_some() || operands.iter().any(Expr::reads_position),
            is_partial,
            may_fail: is_partial || operands.iter().any(Expr::may_fail),
            span: self.span.cloned(),
            operands,
            op,
        }
    }

    fn read(&self, op: &Op) -> Option<Read> {
        let read = match *op {
            Op::Var(var) => Read::Var(var),
            Op::MarkValue { mark, .. } | Op::Marked { mark, .. } | Op::ByValue(mark) => mark.read(),
            Op::Kinds(kinds) if !kinds.is_empty() && kinds != self.all_kinds() => {
                Read::Kinds(kinds)
            }
            Op::TileAt(_) | Op::Holding(_) | Op::Distinct(_) | Op::ByTile(_) => Read::Tiles,
            Op::Matches { grid } => Read::Grid(grid),
            Op::Body(_) | Op::Leaders | Op::Landings(_) => Read::Bodies,
            _ => return None,
        };
        read.is_position().then_some(read)
    }

    fn is_partial(&self, op: &Op) -> bool {
        match op {
            Op::Arithmetic { operator, .. } => {
                !matches!(operator, Arithmetic::Min | Arithmetic::Max)
            }
            Op::Scale { by, .. } => by.constant_number() != Some(-1),
            Op::TileAt(cell) => !self.is_on_board(cell),
            Op::Fault(_) | Op::Abs(_) | Op::MarkValue { .. } | Op::Entry { .. } => true,
            Op::Fold(..) | Op::At { .. } | Op::Step { .. } | Op::Sum(..) => true,
            Op::Blocks { .. } | Op::Runs(_) => true,
            _ => false,
        }
    }

    /// The constant that an expression comes to. Sets of cells stay as they are written, since the tracer
    /// moves them about the board, and they may be large.
    fn folded(&mut self, expr: &Expr) -> Option<Op> {
        match (expr.op(), expr.ty()) {
            (Op::Const(_) | Op::ConstList(..) | Op::Gated { .. }, _) => None,
            (_, Type::Cells | Type::Sets | Type::Range | Type::List) => None,
            (_, ty @ (Type::Dirs | Type::Tiles)) => match &*self.constants.collection(expr)? {
                Collection::Values(values) => Some(Op::ConstList(ty, values[..].into())),
                _ => None,
            },
            _ => self.constants.value(expr).map(Op::Const),
        }
    }

    /// Whether a cell is known to be on the board.
    pub fn is_on_board(&self, cell: &Expr) -> bool {
        match cell.op() {
            Op::Local(slot, _) => self.on_board.contains(slot),
            Op::Const(Value::Cell(cell)) => self.puzzle.geometry().contains(*cell),
            _ => false,
        }
    }

    /// An expression with `new` in the place of each `old`.
    pub fn replaced(&mut self, expr: &Expr, old: &Expr, new: &Expr) -> Expr {
        if expr == old {
            return new.clone();
        }
        let mut op = expr.op().clone();
        op.operands_mut().into_iter().for_each(|it| *it = self.replaced(it, old, new));
        if op == *expr.op() { expr.clone() } else { self.make(op) }
    }

    pub fn all_kinds(&self) -> KindSet {
        self.puzzle.model.all_kinds()
    }

    pub fn truth(&mut self, holds: bool) -> Expr {
        self.intern(Op::Const(Value::Truth(holds)))
    }

    pub fn number(&mut self, number: i64) -> Expr {
        self.intern(Op::Const(Value::Number(number)))
    }

    pub fn not(&mut self, condition: Expr) -> Expr {
        self.make(Op::Not(condition))
    }

    pub fn and(&mut self, left: Expr, right: Expr) -> Expr {
        self.make(Op::And(left, right))
    }

    pub fn or(&mut self, left: Expr, right: Expr) -> Expr {
        let (left, right) = (self.not(left), self.not(right));
        let neither = self.and(left, right);
        self.not(neither)
    }

    pub fn choice(&mut self, test: Expr, then: Expr, otherwise: Expr) -> Expr {
        self.make(Op::If(Choice { test, then, otherwise }))
    }

    pub fn is(&mut self, value: Expr, domain: Expr) -> Expr {
        self.make(Op::Is { value, domain })
    }

    pub fn board(&mut self) -> Expr {
        self.intern(Op::Kinds(self.all_kinds()))
    }

    pub fn no_cells(&mut self) -> Expr {
        self.intern(Op::Kinds(KindSet::default()))
    }

    pub fn intersection(&mut self, left: Expr, right: Expr) -> Expr {
        self.make(Op::Intersection(left, right))
    }

    /// Whether two sets share a cell.
    pub fn meet(&mut self, left: Expr, right: Expr) -> Expr {
        let shared = self.intersection(left, right);
        self.make(Op::Some(shared))
    }

    pub fn opposite(&mut self, dir: Expr) -> Expr {
        let by = self.number(-1);
        self.make(Op::Scale { dir, operator: Arithmetic::Multiply, by })
    }

    /// Each value of a list of directions or tiles, after its guard.
    pub fn items(&mut self, list: &Expr) -> Vec<(Expr, Expr)> {
        let always = self.truth(true);
        match list.op() {
            Op::GuardedList(_, items) => items.to_vec(),
            Op::ConstList(_, values) => {
                values.iter().map(|&it| (always.clone(), self.intern(Op::Const(it)))).collect()
            }
            _ => vec![(always, self.intern(Op::Fault(crate::engine::checked(list.ty().member()))))],
        }
    }

    /// A list of directions, with each one changed.
    pub fn each_dir(&mut self, dirs: &Expr, change: impl Fn(&mut Self, Expr) -> Expr) -> Expr {
        let items = self.items(dirs).into_iter().map(|(guard, dir)| (guard, change(self, dir)));
        let items = items.collect();
        self.make(Op::GuardedList(Type::Dirs, items))
    }

    pub fn only_dir(&mut self, dir: Expr) -> Expr {
        let always = self.truth(true);
        self.make(Op::GuardedList(Type::Dirs, [(always, dir)].into()))
    }

    /// A flood and the cells one step beyond it, where a path may end without being able to go on.
    pub fn flood_and_rim(&mut self, seeds: Expr, through: Expr, dirs: Expr) -> Expr {
        let mut steps = self.items(&dirs);
        steps.push((self.truth(true), self.intern(Op::Const(Value::Dir(Dir::ZERO)))));
        let set = self.make(Op::Flood { seeds, through, dirs });
        let dirs = self.make(Op::GuardedList(Type::Dirs, steps.into()));
        self.make(Op::Spread { set, dirs })
    }
}
