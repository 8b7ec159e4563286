//! What each cell can ever hold, if whatever a cell has once held is taken to stay available.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::grid::CellSet;
use crate::sorting::Ordered;

use super::{GroundOperator, PlanningTask, Stencil, Symbol, SymbolSet};

/// The most cells, and effects over all anchors, for which each cell is worked out by itself.
const MAX_FINE_CELLS: usize = 50_000;
const MAX_FINE_WORK: usize = 2_000_000;
/// Each effect at each anchor is looked at several times over.
const STEPS_PER_EFFECT: u64 = 8;

#[derive(Clone, Debug)]
pub enum RelaxedReachability {
    /// By the symbol that the cell starts with.
    Coarse {
        start: Vec<Symbol>,
        by_symbol: Vec<SymbolSet>,
    },
    Fine(Vec<SymbolSet>),
}

impl RelaxedReachability {
    /// Follows what each symbol can become, wherever it is.
    pub fn coarse(planning: &PlanningTask) -> Self {
        let mut by_symbol: Vec<_> = planning.alphabet.all.iter().map(SymbolSet::of).collect();
        for effect in planning.stencils.iter().flat_map(Stencil::writes) {
            for symbol in effect.changed().iter() {
                by_symbol[usize::from(symbol)].insert(effect.map.apply(symbol));
            }
        }
        for middle in planning.alphabet.all.iter() {
            let onward = by_symbol[usize::from(middle)];
            by_symbol
                .iter_mut()
                .filter(|set| set.contains(middle))
                .for_each(|set| *set = *set | onward);
        }
        Self::Coarse { start: planning.start.clone(), by_symbol }
    }

    /// The steps that following each cell is expected to take, unless the board is too large for it.
    pub fn fine_steps(planning: &PlanningTask) -> Option<u64> {
        let (area, effects) =
            (planning.start.len(), planning.stencils.iter().map(|it| it.effects.len()));
        let work = area * effects.sum::<usize>();
        (area <= MAX_FINE_CELLS && work <= MAX_FINE_WORK).then_some(STEPS_PER_EFFECT * work as u64)
    }

    /// Follows each cell, unless the board is too large for that.
    pub(super) fn fine(planning: &PlanningTask) -> Self {
        let (geometry, area) = (planning.geometry, planning.start.len());
        if Self::fine_steps(planning).is_none() {
            return Self::coarse(planning);
        }
        let effects = planning.stencils.iter().flat_map(|stencil| &stencil.effects);
        let offsets = effects.map(|effect| effect.offset).ordered().dedup().collect_vec();
        let mut reachable = Self::Fine(planning.start.iter().copied().map(SymbolSet::of).collect());
        let (mut anchors, mut queued) = (VecDeque::from_iter(0..area), CellSet::full(area));
        while let Some(anchor) = anchors.pop_front()
            && planning.meter.spend(offsets.len()).is_ok()
        {
            queued.remove(anchor);
            for stencil in 0..planning.stencils.len() {
                for index in
                    reachable.widen(planning, GroundOperator::new(stencil, geometry.cell(anchor)))
                {
                    let affected = offsets
                        .iter()
                        .filter_map(|&offset| geometry.neighbour(geometry.cell(index), -offset));
                    anchors.extend(affected.filter(|&anchor| queued.insert(anchor)));
                }
            }
        }
        reachable
    }

    /// Adds what an operator can write, and returns the cells to which that is new.
    #[inline]
    fn widen(&mut self, planning: &PlanningTask, operator: GroundOperator) -> Vec<usize> {
        if !planning.fits(operator, self) {
            return Vec::new();
        }
        let afters = planning.grounded(operator, self).map(|effect| (effect.index, effect.after()));
        let gains =
            afters.filter(|&(index, after)| !(after - self.at(index)).is_empty()).collect_vec();
        if let Self::Fine(cells) = self {
            gains.iter().for_each(|&(index, after)| cells[index] = cells[index] | after);
        }
        gains.into_iter().map(|(index, _)| index).collect()
    }

    /// The cells that can hold one of `symbols`.
    pub fn holders(&self, symbols: SymbolSet) -> Vec<usize> {
        let meets = |reachable: &SymbolSet| !(*reachable & symbols).is_empty();
        match self {
            Self::Fine(cells) => cells.iter().positions(meets).collect(),
            Self::Coarse { start, by_symbol } => {
                let sources = by_symbol.iter().map(meets).collect_vec();
                start.iter().positions(|&symbol| sources[usize::from(symbol)]).collect()
            }
        }
    }

    #[inline]
    pub fn at(&self, index: usize) -> SymbolSet {
        match self {
            Self::Coarse { start, by_symbol } => by_symbol[usize::from(start[index])],
            Self::Fine(cells) => cells[index],
        }
    }
}
