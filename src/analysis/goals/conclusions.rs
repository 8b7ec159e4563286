//! Turns counts into demands on single cells, which solvers can do far more with.

use std::ops::RangeInclusive;

use crate::analysis::{LinearConstraint, Region, Requirement, SymbolSet};
use crate::grid::CellSet;

use super::GoalAnalysis;
use super::sum::Sum;

impl GoalAnalysis<'_> {
    /// A constraint that is at one of its extremes becomes a demand on each cell.
    pub(super) fn constraint(
        &self,
        Sum { mut terms, constant }: Sum,
        range: RangeInclusive<i64>,
    ) -> Requirement {
        let (mut range, mut requirement) =
            (range.start() - constant..=range.end() - constant, self.nothing());
        if terms.iter().all(|term| term.0 < 0) {
            terms.iter_mut().for_each(|term| term.0 = -term.0);
            range = -range.end()..=-range.start();
        }
        let least = terms.iter().map(|term| term.0).min().unwrap_or(1);
        if least > 0 && range.contains(&0) && *range.end() < least {
            terms.iter().for_each(|(_, region)| requirement.forbid(region));
            return requirement;
        }
        if let [(1, region)] = terms.as_slice() {
            self.fill(&mut requirement, region, *range.start());
        }
        Requirement { constraints: vec![LinearConstraint { terms, range }], ..requirement }
    }

    /// Forbids what would leave a region with fewer than `needed` members.
    fn fill(&self, requirement: &mut Requirement, region: &Region, needed: i64) {
        let (symbols, area) = (region.symbols() & self.planning.live, self.area());
        let cells = symbols
            .iter()
            .fold(CellSet::empty(area), |all, symbol| all.union(region.cells(symbol)));
        if cells.len() as i64 == needed {
            requirement.forbid(
                &region.clone().map(|_, members| members.complement().intersection(&cells)),
            );
        }
        let conserved = self.planning.conserved() - symbols;
        let taken = self.planning.total(conserved);
        if region.whole_symbols().is_some() && (area - taken) as i64 == needed {
            requirement.forbid(&self.by_symbol(self.planning.live - symbols - conserved));
        }
        let supply = self.planning.total(symbols);
        if (symbols & self.planning.growing).is_empty() && supply as i64 == needed {
            requirement.forbid(&region.clone().map(|symbol, members| {
                if symbols.contains(symbol) { members.complement() } else { CellSet::empty(area) }
            }));
        }
    }

    /// Adds what follows from several parts together.
    pub(super) fn with_conclusions(&self, mut requirement: Requirement) -> Requirement {
        for constraint in requirement.constraints.clone() {
            if let [(1, region)] = constraint.terms.as_slice() {
                self.cap(&mut requirement, region, *constraint.range.end());
            }
        }
        self.place_conserved(&mut requirement);
        requirement
    }

    /// A region that must have as many members as it may can have no others.
    fn cap(&self, requirement: &mut Requirement, region: &Region, most: i64) {
        let sure = self.planning.live.iter().fold(CellSet::full(self.area()), |sure, symbol| {
            sure.intersection(
                &region.cells(symbol).clone().union(requirement.forbidden.cells(symbol)),
            )
        });
        if sure.len() as i64 == most {
            let others = sure.complement();
            requirement.forbid(&region.clone().map(|_, members| members.intersection(&others)));
        }
    }

    /// A conserved symbol with just enough room must fill it, and one that is needed in as many
    /// cells as there are of it can be nowhere else.
    fn place_conserved(&self, requirement: &mut Requirement) {
        let (planning, area) = (self.planning, self.area());
        let movers = planning.conserved() & planning.changing();
        for symbol in planning.meter.paced(4 * self.region_words(), movers.iter()) {
            let (forbidden, others) =
                (&requirement.forbidden, planning.live - SymbolSet::of(symbol));
            let needed = others.iter().fold(CellSet::full(area), |cells, other| {
                cells.intersection(forbidden.cells(other))
            });
            for cells in [needed, forbidden.cells(symbol).clone().complement()] {
                if cells.len() == planning.count(symbol) {
                    let misplaced = |other| {
                        if other == symbol { cells.clone().complement() } else { cells.clone() }
                    };
                    requirement.forbid(&Region::new(planning.alphabet.len(), misplaced));
                }
            }
        }
    }
}
