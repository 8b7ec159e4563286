//! Compiles goals and `never` lines to a `Requirement`, by meaning and not by wording.

mod conclusions;
mod connection;
mod local;
mod sum;

use std::cell::{Cell, RefCell};

use crate::diagnostic::Result;
use crate::engine::{Evaluator, Frame, Scope};
use crate::grid::CellSet;
use crate::meter::Held;
use crate::model::{
    Cells, Choice, Condition, Domain, Expr, Node, Number, OneCell, Read, Scalar, Slot, Value,
};

use super::{Compiled, Region, Requirement, SymbolSet};
use connection::has_reach;

const UNBOUNDED: i64 = 1 << 62;
/// Past so many steps of evaluating and tracing, what is left of a condition is left to a program.
const MAX_STEPS: u64 = 20_000_000;
/// Quantifiers are written out only until their regions take so many words, or their tallies and
/// separations are so many.
const MAX_WORDS: usize = 5_000_000;
const MAX_PARTS: usize = 64;
/// The most cases of a goal that can be met in several ways, and the largest board for them.
const MAX_CASES: usize = 1024;
const MAX_AREA_OF_CASES: usize = 1024;

/// The condition that each of `exprs` is `wanted`.
pub fn compile(
    compiled: &Compiled,
    exprs: &[Expr<Condition>],
    wanted: bool,
    held: &mut Held,
) -> Requirement {
    let (symbols, area) = (compiled.alphabet.len(), compiled.start.len());
    let condition = Requirement::new(symbols, area);
    if exprs.is_empty() {
        return condition;
    }

    let mut builder = Builder {
        compiled,
        condition,
        unsettled: compiled.unsettled(),
        words_left: MAX_WORDS,
        bound: Vec::new(),
        steps: Cell::new(0),
        held: RefCell::new(held),
    };
    exprs.iter().for_each(|expr| builder.require(expr, wanted));
    builder.draw_conclusions();
    builder.condition
}

struct Builder<'c> {
    compiled: &'c Compiled<'c>,
    condition: Requirement,
    unsettled: SymbolSet,
    words_left: usize,
    /// The members at hand of the quantifiers that are being written out.
    bound: Vec<(Slot, Value)>,
    steps: Cell<u64>,
    /// For the regions that the condition keeps.
    held: RefCell<&'c mut Held>,
}

impl Builder<'_> {
    fn area(&self) -> usize {
        self.compiled.start.len()
    }

    /// Asks the engine about something that no move affects, such as where the walls are.
    fn fixed<T>(&self, expr: &impl Node, ask: impl FnOnce(&mut Scope) -> Result<T>) -> Option<T> {
        let may_change = |read| match read {
            Read::Kinds(kinds) => {
                let symbols = self.compiled.alphabet.of_kinds(kinds) & self.unsettled;
                !symbols.is_empty() && symbols != self.unsettled
            }
            other => other.is_position(),
        };
        (!expr.reads(&may_change) && self.has_steps_left()).then_some(())?;
        let mut frame = Frame::metered(&self.compiled.meter);
        self.bound.iter().for_each(|&(slot, value)| frame.bind(slot, value));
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
    fn kept_region(&self, set: &Expr<Cells>) -> Option<Region> {
        self.held.borrow_mut().add(8 * self.region_words()).ok()?;
        self.region(set)
    }

    fn truth(&self, condition: &Expr<Condition>) -> Option<bool> {
        self.fixed(condition, |scope| scope.truth(condition))
    }

    /// Takes a condition apart into those that must all hold.
    fn require(&mut self, expr: &Expr<Condition>, wanted: bool) {
        if self.truth(expr) != Some(wanted) {
            let whole = self.demand(expr, wanted).or_else(|| self.named_cells(expr, wanted));
            self.condition.has_rest |= whole.is_none();
        }
    }

    /// Adds what a condition asks, if its form says so.
    fn demand(&mut self, expr: &Expr<Condition>, wanted: bool) -> Option<()> {
        if let Some((set, is_some)) = emptiness_test(expr) {
            return self.occupancy(set, is_some == wanted);
        }
        match expr.form() {
            Condition::Not { condition } => self.require(condition, !wanted),
            Condition::And { left, right } => self.connective([left, right], wanted, wanted)?,
            Condition::Or { left, right } => self.connective([left, right], !wanted, wanted)?,
            Condition::If(choice) => {
                let holds = self.choice(choice, wanted)?;
                self.require(&choice.test, holds);
                self.require(if holds { &choice.then } else { &choice.otherwise }, wanted);
            }
            Condition::Is { .. } => {
                let (cell, set) = expr.membership().filter(|(_, set)| has_reach(set))?;
                let left = Expr::new(Cells::Single { cell: cell.clone() }, &cell.span);
                let both = Cells::Intersection { left, right: set.clone() };
                self.occupancy(&Expr::new(both, &expr.span), wanted)?;
            }
            Condition::Less { left, right } => {
                let range = if wanted { -UNBOUNDED..=-1 } else { 0..=UNBOUNDED };
                self.difference(left, right).map(|sum| self.tally(sum, range))?;
            }
            Condition::Equal { left: Scalar::Number(left), right: Scalar::Number(right) }
                if wanted =>
            {
                self.difference(left, right).map(|sum| self.tally(sum, 0..=0))?;
            }
            Condition::Matches { grid } if wanted => self.matches(*grid)?,
            Condition::All { slot, domain, body } => {
                self.quantified(*slot, domain, body, wanted)?
            }
            Condition::Connected { start, end, through, dirs } if !wanted => {
                let separation = self.separation([start, end, through], dirs)?;
                self.condition.separations.push(separation);
            }
            Condition::Const(_)
            | Condition::Local(_)
            | Condition::Equal { .. }
            | Condition::KindIn { .. }
            | Condition::Some { .. }
            | Condition::Connected { .. }
            | Condition::Matches { .. }
            | Condition::Distinct { .. }
            | Condition::OnePiece { .. }
            | Condition::SameList { .. } => return None,
        }
        Some(())
    }

    /// That both conditions are as `wanted`, or that one of them is.
    fn connective(
        &mut self,
        [a, b]: [&Expr<Condition>; 2],
        needs_both: bool,
        wanted: bool,
    ) -> Option<()> {
        match (needs_both, self.truth(a), self.truth(b)) {
            (true, ..) => [a, b].into_iter().for_each(|part| self.require(part, wanted)),
            (_, Some(holds), _) if holds == wanted => {}
            (_, Some(_), _) => self.require(b, wanted),
            (_, _, Some(holds)) if holds != wanted => self.require(a, wanted),
            _ => return self.alternatives([a, b], |builder, part| builder.require(part, wanted)),
        }
        Some(())
    }

    /// What the test of an `if` must come to, if that is settled.
    fn choice(
        &self,
        Choice { test, then, otherwise }: &Choice<Condition>,
        wanted: bool,
    ) -> Option<bool> {
        let is_ruled_out = |branch| self.truth(branch) == Some(!wanted);
        let by_branches =
            || is_ruled_out(then).then_some(false).or(is_ruled_out(otherwise).then_some(true));
        self.truth(test).or_else(by_branches)
    }

    /// That a set has some cell, or has none.
    fn occupancy(&mut self, set: &Expr<Cells>, is_some: bool) -> Option<()> {
        if let Some(size) = self.size(set) {
            self.tally(size, if is_some { 1..=UNBOUNDED } else { 0..=0 });
        } else {
            let separation = self.unreached(set.factors(), is_some)?;
            self.condition.separations.push(separation);
        }
        Some(())
    }

    /// Cell by cell if it can be, and otherwise written out for each member of a fixed domain.
    fn quantified(
        &mut self,
        slot: Slot,
        domain: &Domain,
        body: &Expr<Condition>,
        wanted: bool,
    ) -> Option<()> {
        if domain.cells().is_some() && self.each_cell((slot, domain), body, wanted).is_some() {
            return Some(());
        }
        let Some(members) = self.fixed(domain, |scope| scope.collection(domain)) else {
            return domain
                .cells()
                .filter(|_| !wanted)
                .and_then(|set| self.somewhere(slot, set, body));
        };
        if let Domain::Sets(_) = domain {
            return None;
        }
        let geometry = self.compiled.geometry;
        let members = || members.iter(geometry);
        let require = |builder: &mut Self, member| {
            builder.bound.push((slot, member));
            builder.require(body, wanted);
            builder.bound.pop();
        };
        if !wanted && members().take(2).count() != 1 {
            return self.alternatives(members(), require);
        }
        // Each operation may come to a region.
        let mut words = 0;
        body.part().visit(&mut |_| words += self.region_words());
        for member in members() {
            self.words_left = self.words_left.checked_sub(words)?;
            let parts = self.condition.tallies.len() + self.condition.separations.len();
            (parts < MAX_PARTS && self.has_steps_left()).then_some(())?;
            require(self, member);
        }
        Some(())
    }

    /// That `body` fails for some cell of a set that moves change, which may then be any cell.
    fn somewhere(&mut self, slot: Slot, set: &Expr<Cells>, body: &Expr<Condition>) -> Option<()> {
        let value = Expr::new(OneCell::Local(slot), &set.span).into();
        let is_member = Expr::new(Condition::Is { value, domain: set.clone().into() }, &set.span);
        let (geometry, start) = (self.compiled.geometry, &self.compiled.start);
        let moving = self.unsettled;
        let region = self.region(set)?;
        let cells = (0..start.len())
            .filter(|&it| moving.contains(start[it]) || region.contains(it, start[it]));
        self.alternatives(cells, |builder, index| {
            builder.bound.push((slot, Value::Cell(geometry.cell(index))));
            builder.require(&is_member, true);
            builder.require(body, false);
            builder.bound.pop();
        })
    }

    /// Notes what each of some cases forbids, of which one must hold. That is never all of it.
    fn alternatives<T>(
        &mut self,
        cases: impl IntoIterator<Item = T>,
        require: impl Fn(&mut Self, T),
    ) -> Option<()> {
        (self.condition.alternatives.is_empty() && self.area() <= MAX_AREA_OF_CASES)
            .then_some(())?;
        let mut regions = Vec::new();
        for case in cases {
            self.words_left = self
                .words_left
                .checked_sub(self.region_words())
                .filter(|_| regions.len() < MAX_CASES)?;
            let none = Requirement::new(self.compiled.alphabet.len(), self.area());
            let outer = std::mem::replace(&mut self.condition, none);
            require(self, case);
            regions.extend(
                std::mem::replace(&mut self.condition, outer)
                    .cases()
                    .filter(|it| self.may_avoid(it)),
            );
        }
        self.held.borrow_mut().add(8 * self.region_words() * regions.len()).ok()?;
        self.condition.alternatives = regions;
        None
    }

    /// Whether each cell may come to hold something that is not in a region.
    fn may_avoid(&self, forbidden: &Region) -> bool {
        self.compiled.start.iter().enumerate().all(|(index, &own)| {
            let symbols =
                if self.unsettled.contains(own) { self.unsettled } else { SymbolSet::of(own) };
            symbols.iter().any(|symbol| !forbidden.contains(index, symbol))
        })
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

    fn region(&self, set: &Expr<Cells>) -> Option<Region> {
        self.compiled.meter.spend(self.region_words()).ok()?;
        let alphabet = &self.compiled.alphabet;
        Some(match set.form() {
            Cells::Kinds(kinds) => self.by_symbol(alphabet.of_kinds(*kinds)),
            Cells::Holding { tile } => {
                self.by_symbol(alphabet.of_tile(self.fixed(tile, |scope| scope.tile(tile))?))
            }
            Cells::Complement { set } => self.region(set)?.map(|_, cells| cells.complement()),
            Cells::Union { left, right } => {
                self.region(left)?.joined(&self.region(right)?, CellSet::union)
            }
            Cells::Intersection { left, right } => {
                self.region(left)?.joined(&self.region(right)?, CellSet::intersection)
            }
            Cells::If(choice) => self.region(if self.truth(&choice.test)? {
                &choice.then
            } else {
                &choice.otherwise
            })?,
            Cells::Local(_)
            | Cells::Single { .. }
            | Cells::Mark(_)
            | Cells::Marked { .. }
            | Cells::Spread { .. }
            | Cells::Line { .. }
            | Cells::Ray { .. }
            | Cells::Between { .. }
            | Cells::Region { .. }
            | Cells::Reach { .. }
            | Cells::Body { .. }
            | Cells::Leaders
            | Cells::Landings(_) => {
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
fn emptiness_test(condition: &Expr<Condition>) -> Option<(&Expr<Cells>, bool)> {
    let (count, is_some) = if let Condition::Some { set } = condition.form() {
        return Some((set, true));
    } else if let Condition::Less { left, right } = condition.form() {
        let is_some = left.constant() == Some(0);
        (is_some || right.constant() == Some(1))
            .then_some((if is_some { right } else { left }, is_some))?
    } else if let Condition::Equal { left: Scalar::Number(a), right: Scalar::Number(b) } =
        condition.form()
    {
        [(a, b), (b, a)]
            .into_iter()
            .find(|(_, it)| it.constant() == Some(0))
            .map(|it| (it.0, false))?
    } else {
        return None;
    };
    if let Number::Count { set } = count.form() { Some((set, is_some)) } else { None }
}
