//! What each cell can ever hold, if whatever a cell has once held is taken to stay available.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::grid::CellSet;
use crate::sorting::Ordered;

use super::{Compiled, Placement, Stencil, Symbol, SymbolSet};

/// The most cells, and touches over all anchors, for which each cell is worked out by itself.
const MAX_FINE_CELLS: usize = 50_000;
const MAX_FINE_WORK: usize = 2_000_000;

#[derive(Clone, Debug)]
pub enum Possible {
    /// By the symbol that the cell starts with.
    Coarse {
        start: Vec<Symbol>,
        by_symbol: Vec<SymbolSet>,
    },
    Fine(Vec<SymbolSet>),
}

impl Possible {
    /// Follows what each symbol can become, wherever it is.
    pub fn coarse(compiled: &Compiled) -> Self {
        let mut by_symbol: Vec<_> = compiled.alphabet.all.iter().map(SymbolSet::of).collect();
        for touch in compiled.stencils.iter().flat_map(Stencil::writes) {
            for symbol in touch.changed().iter() {
                by_symbol[usize::from(symbol)] =
                    by_symbol[usize::from(symbol)].with(touch.map.apply(symbol));
            }
        }
        for middle in compiled.alphabet.all.iter() {
            let onward = by_symbol[usize::from(middle)];
            by_symbol
                .iter_mut()
                .filter(|set| set.contains(middle))
                .for_each(|set| *set = *set | onward);
        }
        Self::Coarse { start: compiled.start.clone(), by_symbol }
    }

    /// Follows each cell, unless the board is too large for that.
    pub(super) fn fine(compiled: &Compiled) -> Self {
        let (geometry, area) = (compiled.geometry, compiled.start.len());
        let touches = || compiled.stencils.iter().flat_map(|stencil| &stencil.touches);
        if area > MAX_FINE_CELLS || area * touches().count() > MAX_FINE_WORK {
            return Self::coarse(compiled);
        }
        let offsets = touches().map(|touch| touch.offset).ordered().dedup().collect_vec();
        let mut possible = Self::Fine(compiled.start.iter().copied().map(SymbolSet::of).collect());
        let (mut anchors, mut queued) = (VecDeque::from_iter(0..area), CellSet::full(area));
        while let Some(anchor) = anchors.pop_front()
            && compiled.meter.spend(offsets.len()).is_ok()
        {
            queued.remove(anchor);
            for stencil in 0..compiled.stencils.len() {
                for index in
                    possible.widen(compiled, Placement::new(stencil, geometry.cell(anchor)))
                {
                    let affected = offsets
                        .iter()
                        .filter_map(|&offset| geometry.neighbour(geometry.cell(index), -offset));
                    anchors.extend(affected.filter(|&anchor| queued.insert(anchor)));
                }
            }
        }
        possible
    }

    /// Adds what a placement can write, and returns the cells to which that is new.
    #[inline]
    fn widen(&mut self, compiled: &Compiled, placement: Placement) -> Vec<usize> {
        if !compiled.fits(placement, self) {
            return Vec::new();
        }
        let afters = compiled.grounded(placement, self).map(|touch| (touch.index, touch.after()));
        let gains =
            afters.filter(|&(index, after)| !(after - self.at(index)).is_empty()).collect_vec();
        if let Self::Fine(cells) = self {
            gains.iter().for_each(|&(index, after)| cells[index] = cells[index] | after);
        }
        gains.into_iter().map(|(index, _)| index).collect()
    }

    /// The cells that can hold one of `symbols`.
    pub fn holders(&self, symbols: SymbolSet) -> Vec<usize> {
        let meets = |possible: &SymbolSet| !(*possible & symbols).is_empty();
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
