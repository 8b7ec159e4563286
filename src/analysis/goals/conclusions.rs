//! Turns counts into demands on single cells, which solvers can do far more with.

use std::ops::RangeInclusive;

use crate::analysis::{Region, SymbolSet, Tally};
use crate::grid::CellSet;

use super::Builder;
use super::sum::Sum;

impl Builder<'_> {
    /// A tally that is at one of its extremes becomes a demand on each cell.
    pub(super) fn tally(&mut self, Sum { mut terms, constant }: Sum, range: RangeInclusive<i64>) {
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
        let conserved = self.compiled.conserved() - symbols;
        let taken: usize = conserved.iter().map(|symbol| self.compiled.count(symbol)).sum();
        if region.whole_symbols().is_some() && (self.area() - taken) as i64 == needed {
            self.forbid(&self.by_symbol(self.compiled.live - symbols - conserved));
        }
        let supply: usize = symbols.iter().map(|symbol| self.compiled.count(symbol)).sum();
        if (symbols & self.compiled.growing).is_empty() && supply as i64 == needed {
            let area = self.area();
            self.forbid(&region.clone().map(|symbol, members| {
                if symbols.contains(symbol) { members.complement() } else { CellSet::empty(area) }
            }));
        }
    }

    /// A conserved symbol with just enough room must fill it, and one that is needed in as many
    /// cells as there are of it can be nowhere else.
    fn place_conserved(&mut self) {
        let (compiled, area) = (self.compiled, self.area());
        let movers = compiled.conserved() & compiled.changing();
        for symbol in compiled.meter.paced(4 * self.region_words(), movers.iter()) {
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

    pub(super) fn draw_conclusions(&mut self) {
        for tally in self.condition.tallies.clone() {
            if let [(1, region)] = tally.terms.as_slice() {
                self.cap(region, *tally.range.end());
            }
        }
        self.place_conserved();
    }

    /// A region that must have as many members as it may can have no others.
    fn cap(&mut self, region: &Region, most: i64) {
        let forbidden = &self.condition.forbidden;
        let sure = self.compiled.live.iter().fold(CellSet::full(self.area()), |sure, symbol| {
            sure.intersection(&region.cells(symbol).clone().union(forbidden.cells(symbol)))
        });
        if sure.len() as i64 == most {
            let others = sure.complement();
            self.forbid(&region.clone().map(|_, members| members.intersection(&others)));
        }
    }
}
