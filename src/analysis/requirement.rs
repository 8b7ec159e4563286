//! Compiles goals and `never` lines to a `Condition`, by meaning and not by wording.

use std::{ops::RangeInclusive, time::Instant};

use crate::engine::{Frame, Scope};
use crate::grid::{Cell, CellSet, Dir};
use crate::model::{Expr, Op, Operator, Slot, Type};

use super::sum::Sum;
use super::trace::{Halt, Tracer};
use super::{Compiled, Condition, Region, Separation, SymbolSet, Tally, Touch};

const UNBOUNDED: i64 = 1 << 62;

/// The condition that each of `exprs` is `wanted`.
pub fn compile(
    compiled: &Compiled,
    exprs: &[Expr],
    wanted: bool,
    deadline: Option<Instant>,
) -> Condition {
    let condition = Condition::new(compiled.alphabet.len(), compiled.start.len());
    let mut builder = Builder { compiled, condition, deadline };
    exprs.iter().for_each(|expr| builder.require(expr, wanted));
    if !exprs.is_empty() {
        builder.draw_conclusions();
    }
    builder.condition
}

struct Builder<'c> {
    compiled: &'c Compiled<'c>,
    condition: Condition,
    deadline: Option<Instant>,
}

impl Builder<'_> {
    fn area(&self) -> usize {
        self.compiled.start.len()
    }

    /// Asks the engine about something that no move affects.
    fn fixed<T>(
        &self,
        expr: &Expr,
        ask: impl FnOnce(&mut Scope) -> crate::diagnostic::Result<T>,
    ) -> Option<T> {
        (!expr.reads_position())
            .then(|| ask(&mut self.compiled.puzzle.scope(&mut Frame::default())).ok())?
    }

    fn require(&mut self, expr: &Expr, wanted: bool) {
        match (&expr.op, &*expr.args, wanted) {
            (Op::Pure(Operator::Not), [inner], _) => self.require(inner, !wanted),
            (Op::And, both, true) | (Op::Or, both, false) => {
                both.iter().for_each(|part| self.require(part, wanted))
            }
            (Op::If, [test, then, otherwise], _)
                if let Some(holds) = self.fixed(test, |scope| scope.truth(test)) =>
            {
                self.require(if holds { then } else { otherwise }, wanted);
            }
            _ => {
                self.condition.has_rest |=
                    self.atom(expr, wanted).or_else(|| self.traced(None, expr, wanted)).is_none()
            }
        }
    }

    fn atom(&mut self, expr: &Expr, wanted: bool) -> Option<()> {
        match (&expr.op, &*expr.args, wanted) {
            (Op::Some, [set], _) => {
                self.tally(Sum::size(self.region(set)?), if wanted { 1..=UNBOUNDED } else { 0..=0 })
            }
            (Op::Pure(Operator::Less), [a, b], _) => self.tally(
                self.difference(a, b)?,
                if wanted { -UNBOUNDED..=-1 } else { 0..=UNBOUNDED },
            ),
            (Op::Pure(Operator::Equal), [a, b], true) if a.ty == Type::Number => {
                self.tally(self.difference(a, b)?, 0..=0)
            }
            (Op::Matches(grid), _, true) => self.matches(*grid)?,
            (Op::All(slot), [domain, body], true) if domain.ty == Type::Cells => {
                self.traced(Some((*slot, domain)), body, true)?
            }
            (Op::Connected, [start, end, through, steps], false) => {
                let start = self.region(start)?;
                let end = self.region(end)?;
                let through = self.region(through)?;
                let dirs = self.fixed(steps, |scope| scope.dirs(steps))?.into_vec();
                self.condition.separations.push(Separation { start, end, through, dirs });
            }
            _ => return None,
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
        let alphabet = &self.compiled.alphabet;
        Some(match (&set.op, &*set.args) {
            (Op::Kinds(kinds), _) => self.by_symbol(alphabet.of_kinds(*kinds)),
            (Op::Holding, [tile]) => {
                self.by_symbol(alphabet.of_tile(self.fixed(tile, |scope| scope.tile(tile))?))
            }
            (Op::Complement, [inner]) => self.region(inner)?.map(|_, cells| cells.complement()),
            (Op::Union | Op::Intersection, [a, b]) => {
                let b = self.region(b)?;
                let join = if set.op == Op::Union { CellSet::union } else { CellSet::intersection };
                self.region(a)?.map(|symbol, cells| join(cells, b.cells(symbol)))
            }
            _ => {
                let cells = self.fixed(set, |scope| scope.cell_set(set))?;
                Region::new(alphabet.len(), |_| cells.clone())
            }
        })
    }

    fn difference(&self, a: &Expr, b: &Expr) -> Option<Sum> {
        self.sum(a)?.plus(self.sum(b)?.times(-1)?)
    }

    fn sum(&self, expr: &Expr) -> Option<Sum> {
        match (&expr.op, &*expr.args) {
            (Op::Count, [set]) => {
                let region = self.region(set)?;
                if self.is_constant(&region) {
                    Sum::constant(region.size(&self.compiled.start) as i64)
                } else {
                    Some(Sum::size(region))
                }
            }
            _ if let Some(number) = self.fixed(expr, |scope| scope.number(expr)) => {
                Sum::constant(number)
            }
            (Op::Pure(Operator::Add), [a, b]) => self.sum(a)?.plus(self.sum(b)?),
            (Op::Pure(Operator::Subtract), [a, b]) => self.difference(a, b),
            (Op::Pure(Operator::Multiply), [a, b]) => match (self.sum(a)?, self.sum(b)?) {
                (factor, sum) | (sum, factor) if factor.terms.is_empty() => {
                    sum.times(factor.constant)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether no move changes the size of a region: it is fixed, or it is all cells of some
    /// tiles that are together conserved.
    fn is_constant(&self, region: &Region) -> bool {
        let Compiled { live, .. } = *self.compiled;
        let is_plain = |symbol| [0, self.area()].contains(&region.cells(symbol).len());
        let members = region.symbols();
        live.iter().all(|symbol| region.cells(symbol) == region.cells(live.first().unwrap_or(0)))
            || live.iter().all(is_plain)
                && self.compiled.stencils.iter().all(|stencil| stencil.gain(members) == (0..=0))
    }

    /// A tally that is at one of its extremes becomes a demand on each cell.
    fn tally(&mut self, Sum { mut terms, constant }: Sum, range: RangeInclusive<i64>) {
        let mut range = range.start() - constant..=range.end() - constant;
        if terms.iter().all(|term| term.0 < 0) {
            terms.iter_mut().for_each(|term| term.0 = -term.0);
            range = -range.end()..=-range.start();
        }
        let least = terms.iter().map(|term| term.0).min().unwrap_or(1);
        if least > 0 && range.contains(&0) && *range.end() < least {
            return terms.iter().for_each(|(_, region)| self.forbid(region));
        }
        if let [(1, region)] = terms.as_slice() {
            self.fill(region, *range.start());
        }
        self.condition.tallies.push(Tally { terms, range });
    }

    /// Forbids what would leave a region with fewer than `needed` members.
    fn fill(&mut self, region: &Region, needed: i64) {
        let symbols = region.symbols() & self.compiled.live;
        let cells = symbols
            .iter()
            .fold(CellSet::empty(self.area()), |all, symbol| all.union(region.cells(symbol)));
        if cells.len() as i64 == needed {
            self.forbid(
                &region.clone().map(|_, members| members.complement().intersection(&cells)),
            );
        }
        let supply: usize = symbols.iter().map(|symbol| self.compiled.count(symbol)).sum();
        if (symbols & self.compiled.growing).is_empty() && supply as i64 == needed {
            let area = self.area();
            self.forbid(&region.clone().map(|symbol, members| {
                if symbols.contains(symbol) { members.complement() } else { CellSet::empty(area) }
            }));
        }
    }

    fn forbid(&mut self, region: &Region) {
        let forbidden = self.condition.forbidden.clone();
        self.condition.forbidden = forbidden.map(|symbol, cells| cells.union(region.cells(symbol)));
    }

    fn matches(&mut self, grid: usize) -> Option<()> {
        let target = self.compiled.puzzle.grids[grid].as_deref()?;
        let alphabet = &self.compiled.alphabet;
        let differs = |symbol| {
            (0..target.len()).filter(move |&index| target[index] != alphabet.content(symbol).tile)
        };
        self.forbid(&Region::new(alphabet.len(), |symbol| {
            CellSet::of(target.len(), differs(symbol))
        }));
        Some(())
    }

    /// A condition on a few named cells, or on `each` cell of a domain.
    fn traced(&mut self, each: Option<(Slot, &Expr)>, body: &Expr, wanted: bool) -> Option<()> {
        let Compiled { puzzle, alphabet, geometry, .. } = self.compiled;
        let mut tracer = Tracer::new(puzzle, alphabet, self.deadline);
        let everywhere = match tracer.demands(None, each, body, wanted) {
            Err(Halt::NeedsAnchor) => None,
            other => Some(other.ok()?),
        };
        let never =
            [Touch { offset: Dir::ZERO, allowed: SymbolSet::default(), map: Default::default() }];
        let mut forbidden = self.condition.forbidden.clone();
        for anchor in geometry.cells().take(if each.is_some() { usize::MAX } else { 1 }) {
            let own = if everywhere.is_none() {
                Some(tracer.demands(Some(anchor), each, body, wanted).ok()?)
            } else {
                None
            };
            for touch in everywhere.as_ref().or(own.as_ref())?.as_deref().unwrap_or(&never) {
                self.demand(&mut forbidden, anchor, touch);
            }
        }
        self.condition.forbidden = forbidden;
        Some(())
    }

    fn demand(&self, forbidden: &mut Region, anchor: Cell, touch: &Touch) {
        let all = self.compiled.alphabet.all;
        match self.compiled.geometry.neighbour(anchor, touch.offset) {
            Some(index) => {
                (all - touch.allowed).iter().for_each(|symbol| forbidden.insert(index, symbol))
            }
            None if touch.is_firm() => all.iter().for_each(|symbol| forbidden.insert(0, symbol)),
            None => {}
        }
    }

    /// A conserved symbol with just enough room must fill it, and one that is needed in as many
    /// cells as there are of it can be nowhere else.
    fn draw_conclusions(&mut self) {
        let (compiled, area) = (self.compiled, self.area());
        for symbol in (compiled.conserved() & compiled.changing()).iter() {
            let forbidden = &self.condition.forbidden;
            let others = compiled.live - SymbolSet::of(symbol);
            let needed = others.iter().fold(CellSet::full(area), |cells, other| {
                cells.intersection(forbidden.cells(other))
            });
            for cells in [needed, forbidden.cells(symbol).clone().complement()] {
                if cells.len() == compiled.count(symbol) {
                    let misplaced = |other| {
                        if other == symbol { cells.clone().complement() } else { cells.clone() }
                    };
                    self.forbid(&Region::new(compiled.alphabet.len(), misplaced));
                }
            }
        }
    }
}
