//! Sets in which a cell's membership depends only on what it holds.

use crate::analysis::{Region, SymbolSet};
use crate::grid::CellSet;
use crate::ir::{Expr, Op};

use super::GoalAnalysis;

impl GoalAnalysis<'_> {
    /// The words in one region.
    pub(super) fn region_words(&self) -> usize {
        self.planning.alphabet.len() * (4 + self.area() / 64)
    }

    /// The intersection of some sets as a region that the requirement may keep, if there is room for one more.
    pub(super) fn kept_region(&mut self, factors: &[&Expr]) -> Option<Region> {
        let mut regions = factors.iter().map(|set| self.region(set));
        let first = regions.next().flatten()?;
        let region =
            regions.try_fold(first, |all, more| Some(all.joined(&more?, CellSet::intersection)))?;
        self.memory.add(8 * self.region_words()).ok().map(|()| region)
    }

    pub(super) fn by_symbol(&self, members: SymbolSet) -> Region {
        let cells = |symbol| {
            if members.contains(symbol) {
                CellSet::full(self.area())
            } else {
                CellSet::empty(self.area())
            }
        };
        Region::new(self.planning.alphabet.len(), cells)
    }

    /// The region of these cells, whatever they hold.
    pub(super) fn by_cell(&self, cells: &CellSet) -> Region {
        Region::new(self.planning.alphabet.len(), |_| cells.clone())
    }

    fn region(&mut self, set: &Expr) -> Option<Region> {
        self.planning.meter.spend(self.region_words()).ok()?;
        let alphabet = &self.planning.alphabet;
        Some(match set.op() {
            Op::Kinds(kinds) => self.by_symbol(alphabet.of_kinds(*kinds)),
            Op::Holding(tile) => {
                let tile = self.fixed.value(tile)?.as_tile()?;
                self.by_symbol(alphabet.of_tile(tile))
            }
            Op::Complement(set) => self.region(set)?.map(|_, cells| cells.complement()),
            Op::Union(left, right) => {
                self.region(left)?.joined(&self.region(right)?, CellSet::union)
            }
            Op::Intersection(left, right) => {
                self.region(left)?.joined(&self.region(right)?, CellSet::intersection)
            }
            Op::If(choice) => {
                let is_taken = self.holds(&choice.test)?;
                self.region(if is_taken { &choice.then } else { &choice.otherwise })?
            }
            _ => {
                let cells = self.has_steps_left().then(|| self.fixed.cell_set(set))??;
                self.by_cell(&cells)
            }
        })
    }

    /// The cells whose tiles are not as in a grid.
    pub(super) fn mismatches(&self, grid: usize) -> Option<Region> {
        let (target, alphabet) =
            (self.planning.puzzle.grids[grid].as_deref()?, &self.planning.alphabet);
        let differs = |symbol| {
            let cells = self.planning.meter.paced(1, 0..target.len());
            cells.filter(move |&index| target[index] != alphabet.content(symbol).tile)
        };
        Some(Region::new(alphabet.len(), |symbol| CellSet::of(target.len(), differs(symbol))))
    }
}
