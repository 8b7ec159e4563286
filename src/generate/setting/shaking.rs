//! Chance changes to a puzzle in the making: to where its clues are, and to its solution.

use itertools::Itertools;

use crate::format::{Family, Sketch, Square};
use crate::generate::compose::Composition;
use crate::grid::{CellSet, Geometry};

use super::slots::Slot;
use super::{Draft, Setter};

/// The least and the most clues that are scattered, for each hundred cells.
const DENSITY: std::ops::RangeInclusive<i64> = 14..=30;
/// Scenery is added only after so many tries without, since it makes the puzzle smaller.
const TRIES_BEFORE_SCENERY: usize = 7;

/// The cells that are at most so many rows and columns from one.
fn around(geometry: Geometry, index: usize, reach: i32) -> impl Iterator<Item = usize> {
    (0..geometry.area()).filter(move |&it| {
        let way = geometry.cell(it) - geometry.cell(index);
        way.rows.abs().max(way.cols.abs()) <= reach
    })
}

impl<'g> Setter<'_, 'g> {
    pub(super) fn scatter(&mut self, sketch: &mut Sketch, of: &Composition<'g>) {
        let area = of.puzzles[self.case].geometry().area();
        let clues = area * self.worker.rng.within(DENSITY) as usize / 100;
        let count = (clues >> u32::from(self.clues.is_symmetric)).max(1);
        for index in self.worker.rng.shuffled(0..area).into_iter().take(count) {
            self.place(sketch, of, index);
        }
    }

    /// The slot of a cell that clues are placed in first: its tile, or else a mark.
    pub(super) fn orbit_at(&self, index: usize) -> Option<Vec<Slot>> {
        let mut orbit =
            self.orbits.iter().find(|it| it.iter().any(|it| it.index() == Some(index)))?.clone();
        if orbit[0].index() != Some(index) {
            orbit.reverse();
        }
        Some(orbit)
    }

    /// Puts a clue in an empty cell, and another in its image. Their values are fitted to the solution later.
    fn place(&mut self, sketch: &mut Sketch, of: &Composition<'g>, index: usize) -> Option<()> {
        let (generator, legends) = (self.worker.generator, &of.legends[self.sheet]);
        let mut sheet = sketch.sheets[self.sheet].clone();
        for slot in self.orbit_at(index)? {
            let Slot::Square(grid, index, ..) = slot else { return None };
            let content = *self.worker.rng.pick(&generator.contents(
                &slot,
                legends,
                &of.puzzles[self.case],
            ))?;
            (sheet.grids[grid].squares[index].tile == legends[grid].ground().tile
                && slot.get(&sheet).is_none())
            .then_some(())?;
            // A clue that needs marks to be written is copied from a sample.
            if slot.put(&mut sheet, legends, content).is_none() {
                sheet.grids[grid].squares[index] = self.sample(content?.0?)?;
            }
        }
        sketch.sheets[self.sheet] = sheet;
        Some(())
    }

    fn sample(&mut self, family: Family) -> Option<Square> {
        let sheets = self.worker.generator.samples.sketches.iter().flat_map(|it| &it.sheets);
        let squares = sheets.flat_map(|it| &it.grids).flat_map(|it| &it.squares);
        self.worker
            .rng
            .pick(&squares.filter(|it| it.value(family).is_some()).collect_vec())
            .copied()
            .cloned()
    }

    /// Another puzzle, which differs only round one cell. Later tries reach farther.
    pub(super) fn shake(
        &mut self,
        draft: &Draft<'g>,
        at: usize,
        tries: usize,
    ) -> Option<Draft<'g>> {
        let (mut sketch, geometry) = (draft.bare.clone(), draft.full.puzzles[self.case].geometry());
        let mut reach =
            self.worker.rng.within(i64::from(self.is_scattered)..=2 + tries as i64 / 20) as i32;
        let mut near = around(geometry, at, reach).collect_vec();
        if self.is_scattered && self.worker.rng.below(4) > 0 {
            self.rescatter(&mut sketch, &draft.full, at, &near)?;
        } else if tries >= TRIES_BEFORE_SCENERY
            && self.worker.rng.one_in(2)
            && self.rearrange(&mut sketch, &draft.full, at).is_some()
            && self.worker.rng.one_in(2)
        {
            // The rest of the solution may well stand as it is.
            (near, reach) = (vec![at], 0);
        }
        near.extend(
            around(geometry, geometry.area() - 1 - at, reach).filter(|_| self.clues.is_symmetric),
        );
        let bare = self.worker.sound(&sketch, self.style)?;
        let grids = [&bare.sketch, &draft.bare].map(|it| &it.sheets[self.sheet].grids);
        for (new, old) in grids[0].iter().zip(grids[1]) {
            near.extend(
                (0..geometry.area()).filter(|&it| new.squares.get(it) != old.squares.get(it)),
            );
        }
        // An edge is named by the cell above it or to its left, which must be open too.
        let before = near.iter().flat_map(|&it| {
            geometry
                .lattice
                .forward_sides()
                .iter()
                .filter_map(move |&side| geometry.neighbour(geometry.cell(it), -side))
        });
        let before = before.filter(|_| !self.worker.generator.model.edges.is_empty());
        let open = CellSet::of(geometry.area(), before.chain(near.iter().copied()));
        let solution = self.solve(&bare, &draft.solution, Some(open)).ok()??;
        let is_same = solution.len() == draft.solution.len()
            && solution.iter().all(|it| draft.solution.contains(it));
        (!is_same || sketch != draft.bare).then_some(())?;
        self.draft(&bare, solution, Some(&draft.full.sketch), &near)
            .filter(|it| it.full.gap <= draft.full.gap)
    }

    /// Moves a clue that is near to a cell, or adds one, or takes one away.
    fn rescatter(
        &mut self,
        sketch: &mut Sketch,
        of: &Composition<'g>,
        at: usize,
        near: &[usize],
    ) -> Option<()> {
        let (sheet, legends) = (self.sheet, &of.legends[self.sheet]);
        let orbits = near.iter().filter_map(|&it| self.orbit_at(it)).collect_vec();
        let (full, empty): (Vec<_>, Vec<_>) =
            orbits.into_iter().partition(|it| it[0].get(&sketch.sheets[sheet]).is_some());
        let rng = &mut self.worker.rng;
        let target =
            empty.iter().find(|it| it[0].index() == Some(at) && rng.one_in(2)).or(rng.pick(&empty));
        let (target, source) = (target?.clone(), rng.pick(&full).cloned());
        match (rng.below(8), source) {
            (0..4, Some(source)) if source.len() == target.len() => {
                source.iter().zip(&target).try_for_each(|(from, to)| {
                    let (&Slot::Square(grid, from, ..), to) = (from, to.index()?) else {
                        return None;
                    };
                    let squares = &mut sketch.sheets[sheet].grids[grid].squares;
                    (squares[to].tile == legends[grid].ground().tile)
                        .then(|| squares.swap(from, to))
                })
            }
            (4, Some(source)) => {
                source.iter().try_for_each(|it| it.put(&mut sketch.sheets[sheet], legends, None))
            }
            _ => self.place(sketch, of, target[0].index()?),
        }
    }
}
