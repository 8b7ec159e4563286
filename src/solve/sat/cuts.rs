//! Holds the variables of floods to the truth. That a flood spreads is said at once. That it does
//! not spring from nothing is said lazily: wherever a model has it so, a clause asks for an opening
//! in the fence between.
//!
//! Claim: each cut holds in every position. Reason: a path from outside an area to a cell inside it has
//! a first cell in the fence, which is open, and which is met from outside; or it starts at a seed in
//! the area or in the fence. `exposed` follows every cell that may be open, so it lists that first cell.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::grid::{CellSet, Geometry};
use crate::meter::Exhausted;

use super::cases::{membership, united};
use super::formula::Formula;
use super::gate::{Reach, ReachId};
use super::lit::{Clause, Lit, Members};

/// A claim, and the clause that it implies.
type Cut = (Lit, Clause);

impl Formula<'_> {
    /// Says what it means that a flood gets to a cell, or that it does not.
    pub fn define_reached(&mut self, lit: Lit, id: ReachId, index: u32) -> Result<(), Exhausted> {
        let ((reach, cells), holds) = (self.circuit.flood(id), lit.is_positive());
        if let Some(written) = self.written_out(id, &reach)? {
            return self.implication(&[lit], &[membership(&written, index).signed(holds)]);
        }
        if holds {
            let ways = [membership(&reach.seeds, index), reach.through[index as usize]];
            self.implication(&[lit], &ways)?;
        }
        if !self.connections.met.insert((id, holds)) {
            return Ok(());
        }
        if holds {
            self.connections.floods.push(id);
            self.watch(reach.inputs());
            return Ok(());
        }
        for &(index, reached) in cells.iter() {
            self.implication(&[!reached], &[!membership(&reach.seeds, index)])?;
            for before in reach.steps(self.circuit.geometry, index as usize, -1) {
                let before = membership(&cells, before as u32);
                self.implication(&[before, !reached], &[!reach.through[index as usize]])?;
            }
        }
        Ok(())
    }

    pub fn define_one_piece(&mut self, lit: Lit, pieces: Rc<Reach>) {
        self.watch(pieces.inputs());
        self.connections.pieces.push((lit, pieces));
    }

    /// A flood is the union of those from its seeds. If the facts keep each of them small, they are
    /// written out already.
    fn written_out(
        &mut self,
        id: ReachId,
        reach: &Reach,
    ) -> Result<Option<Rc<Members>>, Exhausted> {
        if let Some(known) = self.connections.written.get(&id) {
            return Ok(known.clone());
        }
        let parts = self.circuit.small_floods.iter().filter(|part| {
            part.is_small.iter().any(|&lit| self.fact(lit) == Lit::TRUE)
                && part.reach.seeds.iter().all(|seed| reach.seeds.binary_search(seed).is_ok())
                && (&part.reach.through, &part.reach.dirs, &part.reach.graph)
                    == (&reach.through, &reach.dirs, &reach.graph)
        });
        let seeds: FxHashSet<_> = parts.clone().flat_map(|part| &part.reach.seeds).collect();
        let cells = (seeds.len() == reach.seeds.len())
            .then(|| parts.flat_map(|part| part.last.iter().copied()).collect());
        let cells = cells.map(|cells| Rc::new(united(self.circuit, cells)));
        self.connections.written.insert(id, cells.clone());
        self.circuit.pay(self.circuit.small_floods.len())?;
        Ok(cells)
    }

    /// Claim: a flood of at most n cells has ended after n - 1 steps. Reason: it starts with a cell,
    /// and each step before its end adds one.
    pub fn end_small_floods(&mut self) -> Result<(), Exhausted> {
        let bounded = self.circuit.small_floods.iter();
        let small = bounded.filter(|it| it.is_small.iter().any(|&lit| self.fact(lit) == Lit::TRUE));
        let ends = small
            .flat_map(|it| it.last.iter().map(|&(at, lit)| [!lit, membership(&it.earlier, at)]));
        ends.collect_vec().iter().try_for_each(|clause| self.require(clause))
    }

    /// Adds clauses that the model breaks, and returns whether there were any.
    pub fn add_cuts(&mut self) -> Result<bool, Exhausted> {
        let mut cuts = Vec::new();
        for id in self.connections.floods.clone() {
            self.flood_cuts(id, &mut cuts)?;
        }
        for (lit, pieces) in self.connections.pieces.clone() {
            if self.holds(lit) {
                self.piece_cuts(lit, &pieces, &mut cuts)?;
            }
        }
        for (claim, openings) in &cuts {
            self.implication(&[*claim], openings)?;
        }
        Ok(!cuts.is_empty())
    }

    /// Where a flood is claimed to get to an area that it does not, that area must open.
    fn flood_cuts(&mut self, id: ReachId, cuts: &mut Vec<Cut>) -> Result<(), Exhausted> {
        let ((reach, cells), geometry) = (self.circuit.flood(id), self.circuit.geometry);
        let reached = reach.cells(geometry, |lit| self.holds(lit));
        let is_false = |it: &&(u32, Lit)| self.is_claimed(it.1) && !reached.contains(it.0 as usize);
        let mut claims = cells.iter().filter(is_false).copied().collect_vec();
        self.circuit.pay(reach.work())?;
        while let Some(&(index, _)) = claims.first() {
            let is_open = |index: usize| self.holds(reach.through[index]);
            let inside = reach.flood(geometry, ([index as usize], -1), is_open);
            let mut openings = self.openings(&reach, &inside);
            let alike = claims.extract_if(.., |it| inside.contains(it.0 as usize)).collect_vec();
            if alike.len() > 1 {
                openings = Clause::from_slice(&[self.circuit.or(openings)]);
            }
            cuts.extend(alike.into_iter().map(|(_, claim)| (claim, openings.clone())));
            self.circuit.pay(3 * reach.work())?;
        }
        Ok(())
    }

    /// A flood gets into an area only from a seed in it or beside it, or through its fence.
    fn openings(&self, reach: &Reach, inside: &CellSet) -> Clause {
        let fence = fence(reach, inside, self.circuit.geometry);
        let seeds = reach.seeds.iter().map(|&(index, lit)| (index as usize, lit));
        let near = seeds.clone().filter(|it| inside.contains(it.0) || fence.contains(it.0));
        let gates = self.exposed(reach, (inside, &fence), seeds.map(|seed| seed.0));
        near.map(|seed| seed.1).chain(gates).collect()
    }

    /// Each piece but the largest must open toward that one, or lose its seeds.
    fn piece_cuts(
        &mut self,
        whole: Lit,
        set: &Reach,
        cuts: &mut Vec<Cut>,
    ) -> Result<(), Exhausted> {
        let geometry = self.circuit.geometry;
        let (mut pieces, mut seen) = (Vec::new(), CellSet::empty(set.through.len()));
        for &(index, lit) in &set.seeds {
            if self.holds(lit) && !seen.contains(index as usize) {
                let piece =
                    set.flood(geometry, ([index as usize], -1), |it| self.holds(set.through[it]));
                seen = seen.union(&piece);
                pieces.push(piece);
            }
        }
        self.circuit.pay(set.work() * (1 + pieces.len()))?;
        let Some(largest) = pieces.iter().position_max_by_key(|piece| piece.len()) else {
            return Ok(());
        };
        let largest = pieces.swap_remove(largest);
        let seeds = |piece: &CellSet| {
            set.seeds.iter().filter(|it| piece.contains(it.0 as usize)).copied().collect_vec()
        };
        // One that is in every model drops out of the clauses.
        let present = seeds(&largest).into_iter().filter(|seed| self.holds(seed.1));
        let Some((anchor, is_anchored)) =
            present.min_by_key(|seed| self.fixed(seed.1) != Lit::TRUE)
        else {
            return Ok(());
        };
        for piece in pieces {
            let fence = fence(set, &piece, geometry);
            let mut clause = Clause::from(self.exposed(set, (&piece, &fence), [anchor as usize]));
            clause.extend([
                !self.circuit.or(seeds(&piece).into_iter().map(|seed| seed.1)),
                !is_anchored,
            ]);
            cuts.push((whole, clause));
        }
        Ok(())
    }

    /// The literals of those cells of a fence that some path from the `sources` could meet first.
    fn exposed(
        &self,
        reach: &Reach,
        (inside, fence): (&CellSet, &CellSet),
        sources: impl IntoIterator<Item = usize>,
    ) -> Vec<Lit> {
        let geometry = self.circuit.geometry;
        let is_outside = |index: usize| !inside.contains(index) && !fence.contains(index);
        let sources = sources.into_iter().filter(|&index| is_outside(index));
        let outside = reach
            .flood(geometry, (sources, 1), |it| is_outside(it) && reach.through[it] != Lit::FALSE);
        let is_met =
            |&index: &usize| reach.steps(geometry, index, -1).any(|it| outside.contains(it));
        fence.iter().filter(is_met).map(|index| reach.through[index]).collect()
    }
}

/// The nodes outside an area from which one step leads into it.
fn fence(reach: &Reach, area: &CellSet, geometry: Geometry) -> CellSet {
    let next = area.iter().flat_map(|index| reach.steps(geometry, index, -1));
    CellSet::of(reach.through.len(), next.filter(|&index| !area.contains(index)))
}
