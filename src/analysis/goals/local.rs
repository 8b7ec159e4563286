//! Conditions on a few cells at a time, which are traced as moves are.

use crate::analysis::trace::{Claim, Halt, Tracer};
use crate::analysis::{CellEffect, PlanningTask, Region, Requirement, SymbolSet};
use crate::grid::{Cell, Dir};

use super::GoalAnalysis;

/// The ways to break a condition, one cell at a time.
pub struct Breaches {
    pub region: Region,
    /// Whether each member of a domain is judged by its own cell alone.
    pub is_cell_by_cell: bool,
}

impl GoalAnalysis<'_> {
    /// A claim as cells that are forbidden, if that says all of it. Only a condition has no anchor, and the
    /// other claims are made of every cell.
    pub(super) fn traced(&mut self, claim: Claim) -> Option<Requirement> {
        let anchors = if let Claim::Condition(..) = claim { 1 } else { usize::MAX };
        let breaches = self.breaches(claim, self.planning.geometry.cells().take(anchors))?;
        Some(Requirement::forbidding(breaches.region))
    }

    pub(super) fn breaches(
        &mut self,
        claim: Claim,
        anchors: impl IntoIterator<Item = Cell>,
    ) -> Option<Breaches> {
        self.has_steps_left().then_some(())?;
        let PlanningTask { puzzle, ir, alphabet, meter, .. } = self.planning;
        let mut tracer = Tracer::new(puzzle, ir, alphabet, meter);
        self.bound.iter().for_each(|&(slot, value)| tracer.assume_value(slot, value));
        let breaches = self.trace(&mut tracer, claim, &mut anchors.into_iter());
        self.traced_steps += tracer.steps() as u64;
        breaches
    }

    fn trace(
        &self,
        tracer: &mut Tracer,
        claim: Claim,
        anchors: &mut dyn Iterator<Item = Cell>,
    ) -> Option<Breaches> {
        let everywhere = match tracer.demands(None, claim) {
            Err(Halt::NeedsAnchor) => None,
            other => Some(other.ok()?),
        };
        let never = [CellEffect::test(Dir::ZERO, SymbolSet::default())];
        let mut breaches =
            Breaches { region: self.by_symbol(SymbolSet::default()), is_cell_by_cell: true };
        for anchor in anchors {
            let demands = match &everywhere {
                Some(demands) => demands,
                None => &tracer.demands(Some(anchor), claim).ok()?,
            };
            for effect in demands.as_deref().unwrap_or(&never) {
                self.planning.meter.spend(self.planning.alphabet.len()).ok()?;
                breaches.is_cell_by_cell &= effect.offset == Dir::ZERO;
                self.note(&mut breaches.region, anchor, effect);
            }
        }
        Some(breaches)
    }

    fn note(&self, breaches: &mut Region, anchor: Cell, demand: &CellEffect) {
        let all = self.planning.alphabet.all;
        let (index, symbols) = match self.planning.geometry.neighbour(anchor, demand.offset) {
            Some(index) => (index, all - demand.allowed),
            None if demand.is_firm() => (0, all),
            None => return,
        };
        symbols.iter().for_each(|symbol| breaches.insert(index, symbol));
    }
}
