//! Works out what is *fixed*: an expression that reads nothing that moves can change, and whose local names
//! all have known values. It has the same value in every position, so it is evaluated on the start.

mod sets;
mod values;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::engine::{Collection, Puzzle, Scope, checked};
use crate::grid::{CellSet, Dir};
use crate::meter::{Meter, Reservation};
use crate::model::{Read, Slot, Type, Value};

use super::{Expr, Op, Scalars, Undefined};

/// Each question gives nothing if its expression is not fixed, fails, or takes too many steps. A back end
/// then goes through the expression as through any other.
pub struct PartialEvaluator<'p> {
    puzzle: &'p Puzzle,
    meter: Meter,
    may_change: Box<dyn Fn(Read) -> bool + 'p>,
    /// By the number of an expression, once it has been asked.
    is_changing: Vec<Option<bool>>,
    /// By slot.
    locals: Vec<Option<Known>>,
    /// What expressions without local names have come to, so that no loop works one out twice.
    closed: FxHashMap<Expr, Option<Known>>,
    memory: Reservation,
    /// All the steps so far, and those at which the question at hand is given up.
    steps: u64,
    last_step: u64,
}

#[derive(Clone)]
enum Known {
    Value(Value),
    Members(Rc<Collection>),
}

impl<'p> PartialEvaluator<'p> {
    pub fn new(puzzle: &'p Puzzle, meter: &Meter, may_change: impl Fn(Read) -> bool + 'p) -> Self {
        Self {
            puzzle,
            meter: meter.clone(),
            may_change: Box::new(may_change),
            is_changing: Vec::new(),
            locals: Vec::new(),
            closed: FxHashMap::default(),
            memory: Reservation::new(meter),
            steps: 0,
            last_step: 0,
        }
    }

    /// The work that it has done.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn bind(&mut self, slot: Slot, value: Value) {
        self.set(slot, Some(Known::Value(value)));
    }

    /// Binds one of the `members`, as `Collection::iter` gives them.
    pub fn bind_member(&mut self, slot: Slot, members: &Collection, member: Value) {
        let known = match (members, member) {
            (Collection::Sets(sets), Value::Number(place)) => {
                Known::Members(Collection::Cells(sets[place as usize].clone()).into())
            }
            _ => Known::Value(member),
        };
        self.set(slot, Some(known));
    }

    /// Binds a slot to an expression if that is fixed, and otherwise unbinds it. Returns which.
    pub fn bind_if_fixed(&mut self, slot: Slot, expr: &Expr) -> bool {
        let known = self.ask(expr);
        self.set(slot, known);
        self.locals[slot.index()].is_some()
    }

    /// What reads this slot is no longer fixed.
    pub fn unbind(&mut self, slot: Slot) {
        self.set(slot, None);
    }

    /// The single value that a slot is bound to.
    pub fn bound(&self, slot: Slot) -> Option<Value> {
        match self.locals.get(slot.index()) {
            Some(Some(Known::Value(value))) => Some(*value),
            _ => None,
        }
    }

    fn set(&mut self, slot: Slot, known: Option<Known>) {
        self.locals.resize(self.locals.len().max(slot.index() + 1), None);
        self.locals[slot.index()] = known;
    }

    #[inline]
    pub fn is_fixed(&mut self, expr: &Expr) -> bool {
        let is_bound = |slot: &Slot| self.locals.get(slot.index()).is_some_and(Option::is_some);
        expr.node().locals.iter().all(is_bound) && !self.is_changing(expr)
    }

    fn is_changing(&mut self, expr: &Expr) -> bool {
        let node = expr.node();
        if !node.reads_position {
            return false;
        }
        self.is_changing.resize(self.is_changing.len().max(node.number + 1), None);
        self.is_changing[node.number].unwrap_or_else(|| {
            let is_changing = node.read.is_some_and(&self.may_change)
                || node.operands.iter().any(|operand| self.is_changing(operand));
            *self.is_changing[node.number].insert(is_changing)
        })
    }

    /// Whether evaluating it may be a mistake in the spec, given what is fixed.
    pub fn may_fail(&mut self, expr: &Expr) -> bool {
        if !expr.may_fail() || self.is_fixed(expr) {
            return expr.may_fail() && self.ask(expr).is_none();
        }
        expr.node().is_partial || expr.operands().iter().any(|operand| self.may_fail(operand))
    }

    #[inline]
    pub fn value(&mut self, expr: &Expr) -> Option<Value> {
        expr.constant().or_else(|| match self.ask(expr)? {
            Known::Value(value) => Some(value),
            Known::Members(_) => None,
        })
    }

    pub fn holds(&mut self, condition: &Expr) -> Option<bool> {
        self.value(condition).map(|value| value == Value::Truth(true))
    }

    pub fn collection(&mut self, domain: &Expr) -> Option<Rc<Collection>> {
        match self.ask(domain)? {
            Known::Members(members) => Some(members),
            Known::Value(_) => None,
        }
    }

    pub fn cell_set(&mut self, set: &Expr) -> Option<CellSet> {
        let Collection::Cells(cells) = Rc::unwrap_or_clone(self.collection(set)?) else {
            return None;
        };
        Some(cells.into_set(self.puzzle.geometry().area()))
    }

    pub fn dir_list(&mut self, dirs: &Expr) -> Option<Vec<Dir>> {
        self.collection(dirs)?.iter(self.puzzle.geometry()).map(Value::as_dir).collect()
    }

    fn ask(&mut self, expr: &Expr) -> Option<Known> {
        self.is_fixed(expr).then_some(())?;
        self.last_step = self.steps + Scope::most_steps(self.puzzle.geometry());
        self.known(expr).ok()
    }

    fn known(&mut self, expr: &Expr) -> Result<Known, Undefined> {
        if let Op::Local(slot, _) = expr.op() {
            return Ok(checked(self.locals[slot.index()].clone()));
        } else if !expr.node().locals.is_empty() {
            return self.evaluate(expr);
        } else if let Some(known) = self.closed.get(expr) {
            return known.clone().ok_or(Undefined);
        }
        let known = self.evaluate(expr).ok();
        let bytes = if let Some(Known::Members(members)) = &known { members.bytes() } else { 0 };
        if self.memory.add(bytes).is_ok() {
            self.closed.insert(expr.clone(), known.clone());
        }
        known.ok_or(Undefined)
    }

    fn evaluate(&mut self, expr: &Expr) -> Result<Known, Undefined> {
        self.charge(1)?;
        let members = match expr.ty() {
            Type::Number => return self.any_number(expr).map(Value::Number).map(Known::Value),
            Type::Truth => return self.any_truth(expr).map(Value::Truth).map(Known::Value),
            Type::Cell | Type::Dir | Type::Tile => return self.scalar(expr).map(Known::Value),
            Type::Cells => Collection::Cells(self.any_cells(expr)?),
            Type::Sets => Collection::Sets(self.sets(expr)?),
            Type::Dirs | Type::Tiles | Type::Range => self.plain_members(expr)?,
            _ => return Err(Undefined),
        };
        Ok(Known::Members(members.into()))
    }

    fn members(&mut self, domain: &Expr) -> Result<Rc<Collection>, Undefined> {
        match self.known(domain)? {
            Known::Members(members) => Ok(members),
            Known::Value(_) => super::mistyped(domain),
        }
    }
}
