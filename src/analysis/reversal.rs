//! A puzzle with time running backward.

use itertools::Itertools;

use crate::grid::CellSet;

use super::{
    CellEffect, GroundOperator, Map, PlanningTask, Region, Requirement, Stencil, Symbol, SymbolSet,
};

/// The most operators that are worth going through.
const MAX_OPERATORS: usize = 2_000_000;

impl PlanningTask<'_> {
    /// The positions that the goal can mean, if each of its cases leaves only one. They may still
    /// fail what the goal asks besides.
    pub fn endings(&self) -> Option<Vec<Vec<Symbol>>> {
        let each = self.goal.cases().map(|case| self.ending(&case));
        self.meter
            .paced(8 * self.start.len(), each)
            .collect::<Option<Vec<_>>>()
            .map(|it| it.into_iter().flatten().collect())
    }

    /// The inner option is empty for a case that no position meets.
    fn ending(&self, forbidden: &Region) -> Option<Option<Vec<Symbol>>> {
        let permitted =
            |index| self.reachable().at(index).filter(|it| !forbidden.contains(index, it));
        let cells = (0..self.start.len()).map(permitted).collect_vec();
        let placed = cells.iter().filter_map(|cell| cell.only()).counts();
        let used_up = self
            .conserved()
            .filter(|it| placed.get(&it).is_some_and(|&count| count >= self.count(it)));
        let cells = cells
            .into_iter()
            .map(|cell| if cell.len() > 1 { cell - used_up } else { cell })
            .collect_vec();
        if cells.iter().any(|cell| cell.is_empty()) {
            return Some(None);
        }
        let board: Vec<_> = cells.into_iter().map(SymbolSet::only).collect::<Option<_>>()?;
        let counts = board.iter().copied().counts();
        let is_all_there = |it| counts.get(&it).copied().unwrap_or(0) == self.count(it);
        Some(self.conserved().iter().all(is_all_there).then_some(board))
    }

    /// Stencils that undo these, and the start as their goal. Each must say what its cells held.
    pub(super) fn undoing(&self) -> Option<(Vec<Stencil>, Requirement)> {
        let area = self.start.len();
        (self.puzzle.model.vars.is_empty()
            && self.safe.is_countable()
            && area * self.stencils.len() <= MAX_OPERATORS)
            .then_some(())?;
        let undo = |effect: &CellEffect| {
            if effect.map.is_identity() {
                return Some(effect.clone());
            }
            let (old, allowed) = (effect.allowed.only()?, effect.map.image(effect.allowed));
            Some(CellEffect { offset: effect.offset, allowed, map: Map::new(allowed, |_| old) })
        };
        let stencils = self.stencils.iter().enumerate().map(|(id, stencil)| {
            // Elsewhere it would write what the cell can never hold.
            let operator = |index| GroundOperator::new(id, self.geometry.cell(index));
            let fitting = (0..area).filter(|&it| self.fits(operator(it), self.reachable()));
            let anchors = CellSet::of(area, fitting);
            let effects = stencil.effects.iter().map(undo).collect::<Option<_>>()?;
            Some(Stencil { effects, anchors: Some(anchors), ..stencil.clone() })
        });
        let mut goal = Requirement::new(self.alphabet.len(), area);
        for (index, &own) in self.start.iter().enumerate() {
            (self.reachable().at(index) - SymbolSet::of(own))
                .iter()
                .for_each(|it| goal.forbidden.insert(index, it));
        }
        Some((stencils.collect::<Option<_>>()?, goal))
    }
}
