//! Arranges the cells that a list names, which chance alone would only scatter.
//!
//! Nothing says whether they are walls or the only floor. So either is dealt, and the solver finds which gives plans.

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::generate::Rng;
use crate::grid::{Axis, Cell, Dir, Geometry};
use crate::model::{Datum, Notation, Step};

use super::{Composer, Scale, Shape};

/// The tries at bending a trail, for each cell that it is to have.
const TRIES_PER_CELL: usize = 8;

impl Composer<'_, '_> {
    /// The cells for so many turns of a loop, the last first. There may be fewer, or none.
    pub(super) fn arrangement(&mut self, body: &[Step], turns: usize) -> Result<Vec<Cell>> {
        let is_list =
            body.iter().any(|it| matches!(it, Step::Read(data) if self.is_one_cell(data)));
        let is_new = self.old_sheet().is_none_or(|it| it.values.is_empty());
        if !is_list || !is_new || self.style.scale == Scale::Same {
            return Ok(Vec::new());
        }
        let Some(geometry) = self.draft.geometry()? else { return Ok(Vec::new()) };
        let mut cells = match (self.style.shape, self.rng.one_in(2)) {
            (None, true) => Vec::new(),
            (Some(shape), true) => {
                let walls = shape.walls(geometry, Cell::new(1, 1), self.rng).into_iter();
                walls.positions(|it| it).take(turns).map(|it| geometry.cell(it)).collect()
            }
            (shape, false) => {
                trail(geometry, turns, if shape == Some(Shape::Crowded) { 1 } else { 2 }, self.rng)
            }
        };
        let ends = [0, geometry.area() - 1].map(|it| geometry.cell(it));
        cells = self.rng.shuffled(cells);
        // Where a trail has more cells than the list, its ends must not be among those that are left out.
        let kept = cells.iter().positions(|it| ends.contains(it)).collect_vec();
        kept.into_iter().enumerate().for_each(|(place, end)| cells.swap(place, end));
        cells.truncate(turns);
        Ok(self.rng.shuffled(cells))
    }

    pub(super) fn is_one_cell(&self, data: &[Datum]) -> bool {
        let axes = &self.generator.bounds.axes;
        let names = |axis, it: &Datum| {
            it.notation == Notation::Chess || axes.get(&it.entry.input) == Some(&axis)
        };
        [Axis::Row, Axis::Col].map(|axis| data.iter().filter(|it| names(axis, it)).count())
            == [1, 1]
    }
}

/// A winding way of about so many cells, from the first cell to the last. Its turns are `spacing` cells apart, so with
/// 2 it never touches itself.
fn trail(geometry: Geometry, length: usize, spacing: i32, rng: &mut Rng) -> Vec<Cell> {
    let strides = |side: i32| ((side - 1) / spacing) as usize;
    let downs = vec![Dir::DOWN * spacing; strides(geometry.rows)];
    let steps = rng.shuffled([downs, vec![Dir::RIGHT * spacing; strides(geometry.cols)]].concat());
    let (mut stops, mut onward) = (vec![Cell::new(1, 1)], vec![None; geometry.area()]);
    let board = Geometry { wrapping: false, ..geometry };
    let place = |cell| board.index(cell).unwrap_or(0);
    for step in steps {
        let last = stops[stops.len() - 1];
        onward[place(last)] = Some(step);
        stops.push(last + step);
    }
    let end = stops[stops.len() - 1];
    onward[place(end)] = Some(Dir::ZERO);
    // Each bend moves one stretch sideways.
    for _ in 0..TRIES_PER_CELL * length.min(geometry.area()) {
        let from = stops[rng.below(stops.len())];
        let Some(step) = onward[place(from)] else { continue };
        let side = Dir::new(step.cols, step.rows) * if rng.one_in(2) { 1 } else { -1 };
        let bend = [from + side, from + side + step];
        let is_free = |cell: &Cell| board.index(*cell).is_some_and(|it| onward[it].is_none());
        if (stops.len() + 2) * spacing as usize <= length && bend.iter().all(is_free) {
            onward[place(from)] = Some(side);
            (onward[place(bend[0])], onward[place(bend[1])]) = (Some(step), Some(side * -1));
            stops.extend(bend);
        }
    }
    let halfway = |cell: Cell| {
        Some(cell + onward[place(cell)].map(|it| Dir::new(it.rows.signum(), it.cols.signum()))?)
    };
    let tail = [Cell::new(board.rows, end.col), Cell::new(board.rows, board.cols)];
    stops.iter().flat_map(|&it| [Some(it), halfway(it)]).flatten().chain(tail).unique().collect()
}
