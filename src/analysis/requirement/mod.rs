//! Compiles goals and `never` lines to a `Condition`, by meaning and not by wording.

mod conclusions;
mod connection;
mod local;
mod sum;

use std::cell::{Cell, RefCell};

use crate::diagnostic::Result;
use crate::engine::{Frame, Scope};
use crate::grid::CellSet;
use crate::meter::Held;
use crate::model::{Expr, Op, Operator, Slot, Type};

use super::{Compiled, Condition, Region, SymbolSet};
use connection::has_reach;

const UNBOUNDED: i64 = 1 << 62;
/// Past so many steps of evaluating and tracing, what is left of a condition is left to the engine.
const MAX_STEPS: u64 = 20_000_000;
/// Quantifiers are written out only until their regions take so many words, or their tallies and
/// separations are so many.
const MAX_WORDS: usize = 5_000_000;
const MAX_PARTS: usize = 64;

/// The condition that each of `exprs` is `wanted`.
pub fn compile(compiled: &Compiled, exprs: &[Expr], wanted: bool, held: &mut Held) -> Condition {
    let (symbols, area) = (compiled.alphabet.len(), compiled.start.len());
    let condition = Condition::new(symbols, area);
    if exprs.is_empty() {
        return condition;
    }

    let mut builder = Builder {
        compiled,
        condition,
        unsettled: compiled.unsettled(),
        words_left: MAX_WORDS,
        steps: Cell::new(0),
        held: RefCell::new(held),
    };
    exprs.iter().for_each(|expr| builder.require(expr, wanted));
    builder.draw_conclusions();
    builder.condition
}

struct Builder<'c> {
    compiled: &'c Compiled<'c>,
    condition: Condition,
    unsettled: SymbolSet,
    words_left: usize,
    steps: Cell<u64>,
    /// For the regions that the condition keeps.
    held: RefCell<&'c mut Held>,
}

impl Builder<'_> {
    fn area(&self) -> usize {
        self.compiled.start.len()
    }

    /// Asks the engine about something that no move affects, such as where the walls are.
    fn fixed<T>(&self, expr: &Expr, ask: impl FnOnce(&mut Scope) -> Result<T>) -> Option<T> {
        let may_change = |op: &Op| match *op {
            Op::Kinds(kinds) => {
                let symbols = self.compiled.alphabet.of_kinds(kinds) & self.unsettled;
                !symbols.is_empty() && symbols != self.unsettled
            }
            _ => op.reads_position(),
        };
        (!expr.mentions(&may_change) && self.has_steps_left()).then_some(())?;
        let mut frame = Frame::metered(&self.compiled.meter);
        let answer = ask(&mut self.compiled.puzzle.scope(&mut frame));
        self.steps.update(|steps| steps + frame.steps());
        answer.ok()
    }

    fn has_steps_left(&self) -> bool {
        self.steps.get() < MAX_STEPS && self.compiled.meter.is_running().is_ok()
    }

    /// The words in one region.
    fn region_words(&self) -> usize {
        self.compiled.alphabet.len() * (4 + self.area() / 64)
    }

    /// A region that the condition may keep, if there is room for one more.
    fn kept_region(&self, set: &Expr) -> Option<Region> {
        self.held.borrow_mut().add(8 * self.region_words()).ok()?;
        self.region(set)
    }

    fn truth(&self, condition: &Expr) -> Option<bool> {
        self.fixed(condition, |scope| scope.truth(condition))
    }

    /// Takes a condition apart into those that must all hold.
    fn require(&mut self, expr: &Expr, wanted: bool) {
        match (&expr.op, &*expr.args, wanted) {
            _ if self.truth(expr) == Some(wanted) => {}
            (Op::Pure(Operator::Not), [inner], _) => self.require(inner, !wanted),
            (Op::And, both, true) | (Op::Or, both, false) => {
                both.iter().for_each(|part| self.require(part, wanted))
            }
            (Op::And | Op::Or, [a, b], _) if self.truth(a) == Some(!wanted) => {
                self.require(b, wanted)
            }
            (Op::And | Op::Or, [a, b], _) if self.truth(b) == Some(!wanted) => {
                self.require(a, wanted)
            }
            (Op::And | Op::Or, [a, _], _) if self.truth(a) == Some(wanted) => {}
            (Op::If, [test, then, otherwise], _)
                if let Some(holds) = self.choice(test, then, otherwise, wanted) =>
            {
                self.require(test, holds);
                self.require(if holds { then } else { otherwise }, wanted);
            }
            _ => self.condition.has_rest |= self.atom(expr, wanted).is_none(),
        }
    }

    /// What the test of an `if` must come to, if that is settled.
    fn choice(&self, test: &Expr, then: &Expr, otherwise: &Expr, wanted: bool) -> Option<bool> {
        let is_ruled_out = |branch| self.truth(branch) == Some(!wanted);
        let by_branches =
            || is_ruled_out(then).then_some(false).or(is_ruled_out(otherwise).then_some(true));
        self.truth(test).or_else(by_branches)
    }

    fn atom(&mut self, expr: &Expr, wanted: bool) -> Option<()> {
        let whole = match (&expr.op, &*expr.args, wanted) {
            _ if let Some((set, is_some)) = emptiness_test(expr) => {
                self.occupancy(set, is_some == wanted)
            }
            (Op::Is, [cell, set], _) if cell.ty == Type::Cell && has_reach(set) => {
                let cell = Expr::new(Op::Single, [cell.clone()], Type::Cells, &cell.span);
                self.occupancy(
                    &Expr::new(Op::Intersection, [cell, set.clone()], Type::Cells, &expr.span),
                    wanted,
                )
            }
            (Op::Pure(Operator::Less), [a, b], _) => {
                let range = if wanted { -UNBOUNDED..=-1 } else { 0..=UNBOUNDED };
                self.difference(a, b).map(|sum| self.tally(sum, range))
            }
            (Op::Pure(Operator::Equal), [a, b], true) if a.ty == Type::Number => {
                self.difference(a, b).map(|sum| self.tally(sum, 0..=0))
            }
            (Op::Matches(grid), _, true) => self.matches(*grid),
            (Op::All(slot), [domain, body], _) => self.quantified(*slot, domain, body, wanted),
            (Op::Connected, [start, end, through, steps], false) => {
                let separation = self.separation([start, end, through, steps]);
                separation.map(|separation| self.condition.separations.push(separation))
            }
            _ => None,
        };
        whole.or_else(|| self.named_cells(expr, wanted))
    }

    /// That a set has some cell, or has none.
    fn occupancy(&mut self, set: &Expr, is_some: bool) -> Option<()> {
        if let Some(size) = self.size(set) {
            self.tally(size, if is_some { 1..=UNBOUNDED } else { 0..=0 });
        } else {
            let separation = self.unreached(set.operands(&Op::Intersection), is_some)?;
            self.condition.separations.push(separation);
        }
        Some(())
    }

    /// Cell by cell if it can be, and otherwise written out for each member of a fixed domain.
    fn quantified(&mut self, slot: Slot, domain: &Expr, body: &Expr, wanted: bool) -> Option<()> {
        if domain.ty == Type::Cells && self.each_cell((slot, domain), body, wanted).is_some() {
            return Some(());
        }
        let members = self.fixed(domain, |scope| scope.collection(domain))?;
        let geometry = self.compiled.geometry;
        let members = || members.iter(geometry);
        (wanted || members().take(2).count() == 1).then_some(())?;
        // Each operation may come to a region.
        let mut words = 0;
        body.visit(&mut |_| words += self.region_words());
        for member in members() {
            self.words_left = self.words_left.checked_sub(words)?;
            let parts = self.condition.tallies.len() + self.condition.separations.len();
            (parts < MAX_PARTS && self.has_steps_left()).then_some(())?;
            self.require(&body.with(slot, member), wanted);
        }
        Some(())
    }

    fn by_symbol(&self, members: SymbolSet) -> Region {
        let cells = |symbol| {
            if members.contains(symbol) {
                CellSet::full(self.area())
            } else {
                CellSet::empty(self.area())
            }
        };
        Region::new(self.compiled.alphabet.len(), cells)
    }

    fn region(&self, set: &Expr) -> Option<Region> {
        self.compiled.meter.spend(self.region_words()).ok()?;
        let alphabet = &self.compiled.alphabet;
        Some(match (&set.op, &*set.args) {
            (Op::Kinds(kinds), _) => self.by_symbol(alphabet.of_kinds(*kinds)),
            (Op::Holding, [tile]) => {
                self.by_symbol(alphabet.of_tile(self.fixed(tile, |scope| scope.tile(tile))?))
            }
            (Op::Complement, [inner]) => self.region(inner)?.map(|_, cells| cells.complement()),
            (Op::Union, [a, b]) => self.region(a)?.joined(&self.region(b)?, CellSet::union),
            (Op::Intersection, [a, b]) => {
                self.region(a)?.joined(&self.region(b)?, CellSet::intersection)
            }
            _ => {
                let cells = self.fixed(set, |scope| scope.cell_set(set))?;
                Region::new(alphabet.len(), |_| cells.clone())
            }
        })
    }

    fn forbid(&mut self, region: &Region) {
        self.condition.forbidden = self.condition.forbidden.clone().joined(region, CellSet::union);
    }

    fn matches(&mut self, grid: usize) -> Option<()> {
        let target = self.compiled.puzzle.grids[grid].as_deref()?;
        let alphabet = &self.compiled.alphabet;
        let differs = |symbol| {
            let cells = self.compiled.meter.paced(1, 0..target.len());
            cells.filter(move |&index| target[index] != alphabet.content(symbol).tile)
        };
        self.forbid(&Region::new(alphabet.len(), |symbol| {
            CellSet::of(target.len(), differs(symbol))
        }));
        Some(())
    }
}

/// The set of which a condition says only that it has some cell, or that it has none.
fn emptiness_test(condition: &Expr) -> Option<(&Expr, bool)> {
    use Operator::{Equal, Less};
    let numbers = [0, 1].map(|side| condition.args.get(side).and_then(Expr::constant_number));
    let (count, is_some) = match (&condition.op, numbers) {
        (Op::Some, _) => return Some((&condition.args[0], true)),
        (Op::Pure(Less), [Some(0), _]) => (&condition.args[1], true),
        (Op::Pure(Equal), [Some(0), _]) => (&condition.args[1], false),
        (Op::Pure(Less), [_, Some(1)]) | (Op::Pure(Equal), [_, Some(0)]) => {
            (&condition.args[0], false)
        }
        _ => return None,
    };
    (count.op == Op::Count).then(|| (&count.args[0], is_some))
}
