//! Conditions on a few cells at a time, which are traced as moves are.

use crate::analysis::trace::{Halt, Tracer};
use crate::analysis::{Compiled, Region, SymbolSet, Touch};
use crate::grid::{Cell, Dir};
use crate::model::{Condition, Domain, Expr, Slot};

use super::sum::Sum;
use super::{Builder, UNBOUNDED};

/// The ways to break a condition, one cell at a time.
struct Breaches {
    region: Region,
    /// Whether each member of a domain is judged by its own cell alone.
    is_cell_by_cell: bool,
}

impl Builder<'_> {
    /// A condition on a few named cells.
    pub(super) fn named_cells(&mut self, condition: &Expr<Condition>, wanted: bool) -> Option<()> {
        self.breaches(None, condition, wanted).map(|breaches| self.forbid(&breaches.region))
    }

    /// That `body` holds of every cell of a domain, or with `wanted` false that it fails of some.
    pub(super) fn each_cell(
        &mut self,
        each: (Slot, &Domain),
        body: &Expr<Condition>,
        wanted: bool,
    ) -> Option<()> {
        let Breaches { region, is_cell_by_cell } = self.breaches(Some(each), body, true)?;
        if wanted {
            self.forbid(&region);
        } else {
            is_cell_by_cell.then(|| self.tally(Sum::size(region), 1..=UNBOUNDED))?;
        }
        Some(())
    }

    fn breaches(
        &self,
        each: Option<(Slot, &Domain)>,
        body: &Expr<Condition>,
        wanted: bool,
    ) -> Option<Breaches> {
        self.has_steps_left().then_some(())?;
        let Compiled { puzzle, alphabet, meter, .. } = self.compiled;
        let mut tracer = Tracer::new(puzzle, alphabet, meter);
        self.bound.iter().for_each(|&(slot, value)| tracer.assume_value(slot, value));
        let breaches = self.trace(&mut tracer, each, body, wanted);
        self.steps.update(|steps| steps + tracer.steps() as u64);
        breaches
    }

    fn trace(
        &self,
        tracer: &mut Tracer,
        each: Option<(Slot, &Domain)>,
        body: &Expr<Condition>,
        wanted: bool,
    ) -> Option<Breaches> {
        let geometry = self.compiled.geometry;
        let everywhere = match tracer.demands(None, each, body, wanted) {
            Err(Halt::NeedsAnchor) => None,
            other => Some(other.ok()?),
        };
        let never =
            [Touch { offset: Dir::ZERO, allowed: SymbolSet::default(), map: Default::default() }];
        let mut breaches =
            Breaches { region: self.by_symbol(SymbolSet::default()), is_cell_by_cell: true };
        for anchor in geometry.cells().take(if each.is_some() { usize::MAX } else { 1 }) {
            let demands = match &everywhere {
                Some(demands) => demands,
                None => &tracer.demands(Some(anchor), each, body, wanted).ok()?,
            };
            for touch in demands.as_deref().unwrap_or(&never) {
                self.compiled.meter.spend(self.compiled.alphabet.len()).ok()?;
                breaches.is_cell_by_cell &= touch.offset == Dir::ZERO;
                self.note(&mut breaches.region, anchor, touch);
            }
        }
        Some(breaches)
    }

    fn note(&self, breaches: &mut Region, anchor: Cell, demand: &Touch) {
        let all = self.compiled.alphabet.all;
        let (index, symbols) = match self.compiled.geometry.neighbour(anchor, demand.offset) {
            Some(index) => (index, all - demand.allowed),
            None if demand.is_firm() => (0, all),
            None => return,
        };
        symbols.iter().for_each(|symbol| breaches.insert(index, symbol));
    }
}
