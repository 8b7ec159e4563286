//! Changing one case of an input by hand: painting its cells, and adding or removing lines.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::format::{Family, Grid, Legend, Sheet, Sketch, Square};
use crate::grid::{Axis, Cell, Dir, Geometry};
use crate::model::{EdgeMark, Layer, Marking, Number};

use super::bounds::Role;
use super::compose::dealing::{families, values};
use super::compose::{Composition, Scale, Style};
use super::{Generator, Rng};

/// The most members of one family that are offered by themselves.
const MAX_OFFERED: usize = 36;

pub struct Canvas<'g> {
    generator: &'g Generator<'g>,
    old: Composition<'g>,
    sheet: usize,
}

/// A family that some grid can show.
pub struct Paint {
    pub family: Family,
    /// Its least members.
    pub offered: Vec<i64>,
    /// Of a family of numbers that has more.
    pub range: Option<RangeInclusive<i64>>,
}

impl<'g> Canvas<'g> {
    /// Cases count from 0.
    pub fn new(generator: &'g Generator<'g>, sketch: &Sketch, case: usize) -> Result<Self> {
        let old = compose(generator, sketch)?;
        Ok(Self { generator, sheet: old.sheet_of(case), old })
    }

    /// Each grid of the case, with the numbers of its sheet and of its place there.
    fn grids(&self) -> impl Iterator<Item = ([usize; 2], &Grid, &Legend<'g>)> {
        [self.sheet, 0].into_iter().dedup().flat_map(|sheet| {
            let grids = self.old.sketch.sheets[sheet].grids.iter().zip(&self.old.legends[sheet]);
            grids.enumerate().map(move |(place, (grid, legend))| ([sheet, place], grid, legend))
        })
    }

    pub fn paints(&self) -> Vec<Paint> {
        let paints = self.grids().flat_map(|(_, grid, legend)| {
            families(legend).into_iter().filter(|&it| shows(grid, legend, it)).map(|family| {
                let numbers =
                    legend.numbers.iter().find(|it| it.0 == family).map(|it| it.1.clone());
                let range = numbers.filter(|it| it.clone().nth(MAX_OFFERED).is_some());
                let most = if range.is_some() { 10 } else { MAX_OFFERED };
                Paint { family, offered: values(legend, family, most), range }
            })
        });
        paints.chain(self.edge_paints()).unique_by(|it| it.family).collect()
    }

    /// Each edge that a drawn board can have, as the first of its marks.
    fn edge_paints(&self) -> impl Iterator<Item = Paint> {
        let model = self.generator.model;
        model.edges.iter().filter(|_| model.reads_edges()).filter_map(|edge| {
            let offered =
                edge.range.as_ref().map_or(Some(0..=0), |it| it.constant())?.take(10).collect();
            Some(Paint { family: Family::Marks(edge.first_mark?), offered, range: None })
        })
    }

    /// The input with an edge on some sides of cells, or else with none there.
    pub fn ruled(&self, sides: &[(Cell, Dir)], member: Option<(Family, i64)>) -> Result<String> {
        let (model, mut sketch) = (self.generator.model, self.old.sketch.clone());
        let boards = self.grids().filter(|it| it.1.layer == Layer::Board);
        for (([sheet, place], old, _), &(cell, side)) in
            boards.collect_vec().into_iter().cartesian_product(sides)
        {
            let Some(edge) = old.geometry.edge(cell, side) else { continue };
            let square = &mut sketch.sheets[sheet].grids[place].squares
                [old.geometry.index(edge.cell).unwrap_or_default()];
            let is_meant =
                |it: &&EdgeMark| member.map(|it| it.0) == it.first_mark.map(Family::Marks);
            let mark =
                model.edges.iter().find(is_meant).and_then(|it| it.mark(model.lattice, edge.side));
            let new = mark.zip(member).map(|(mark, (_, value))| Marking { mark, value });
            square.marks.retain(|it| model.marks[it.mark].side() != Some(edge.side));
            square.marks.extend(new);
            square.marks.sort_unstable();
        }
        Ok(compose(self.generator, &sketch)?.text)
    }

    /// The input with a tile or a mark put in some cells, of the board or else of a grid with a name.
    /// Without one, the cells are cleared.
    pub fn painted(
        &self,
        named: Option<usize>,
        cells: &[Cell],
        member: Option<(Family, i64)>,
    ) -> Result<String> {
        let is_meant = |grid: &Grid, legend| {
            let name = if let Layer::Named(name) = grid.layer { Some(name) } else { None };
            name == named && member.is_none_or(|(family, _)| shows(grid, legend, family))
        };
        let Some(([sheet, place], old, legend)) = self.grids().find(|it| is_meant(it.1, it.2))
        else {
            return Err(Diagnostic::error(
                Code::UnknownGlyph,
                "the input has no grid that can show this",
            ));
        };
        let mut sketch = self.old.sketch.clone();
        for index in cells.iter().filter_map(|&cell| old.geometry.index(cell)) {
            // What cannot share a glyph with the cell's other contents replaces them.
            let over = |square: &Square| member.map(|(family, value)| square.with(family, value));
            let shared = over(&old.squares[index]).filter(|it| legend.spell(it, true).is_some());
            let mut square = shared.or(over(&legend.ground())).unwrap_or(legend.ground());
            for kept in old.squares[index]
                .marks
                .iter()
                .filter(|it| self.generator.model.marks[it.mark].side().is_some())
            {
                square = square.with(Family::Marks(kept.mark), kept.value);
            }
            sketch.sheets[sheet].grids[place].squares[index] = square;
        }
        let added = compose(self.generator, &sketch)?;
        let is_alone = |family: &Family| {
            family.kind().is_some_and(|it| self.generator.samples.singular.contains(it))
        };
        let Some(family) =
            member.map(|it| it.0).filter(is_alone).filter(|_| added.gap > self.old.gap)
        else {
            return Ok(added.text);
        };
        // Where a second one would break a `require`, the one that there is moves.
        for (cell, square) in
            old.geometry.cells().zip(&mut sketch.sheets[sheet].grids[place].squares)
        {
            if square.value(family).is_some() && !cells.contains(&cell) {
                square.tile = legend.ground().tile;
            }
        }
        let moved = compose(self.generator, &sketch).ok().filter(|it| it.gap < added.gap);
        Ok(moved.unwrap_or(added).text)
    }

    /// Whether the input says how many rows there are, or columns.
    pub fn is_resizable(&self, axis: Axis) -> bool {
        let is_measured = self.generator.model.size.is_none() && self.grids().next().is_some();
        is_measured || self.side_input(axis).is_some()
    }

    fn side_input(&self, axis: Axis) -> Option<usize> {
        let size = self.generator.model.size.as_ref()?;
        let side = if axis == Axis::Row { &size.rows } else { &size.cols };
        if let Number::Input(input) = side.form() { Some(*input) } else { None }
    }

    /// The input with so many rows, or columns. New cells are empty, and new values are made up.
    pub fn resized(&self, axis: Axis, side: i32) -> Result<String> {
        let (mut sketch, input) = (self.old.sketch.clone(), self.side_input(axis));
        for sheet in [0, self.sheet] {
            let values = sketch.sheets[sheet].values.iter_mut().filter(|it| Some(it.0.0) == input);
            values.for_each(|(_, value)| *value = vec![side.into()]);
        }
        for ([sheet, place], old, legend) in self.grids() {
            let new_side = |own| {
                let is_changed = own == axis || input.is_some() && self.side_input(own) == input;
                if is_changed { side } else { old.geometry.side(own) }
            };
            let geometry =
                Geometry { rows: new_side(Axis::Row), cols: new_side(Axis::Col), ..old.geometry };
            let square = |cell| {
                let kept = old.geometry.index(cell).map(|index| old.squares[index].clone());
                let options = kept.into_iter().chain([legend.ground(), old.squares[0].clone()]);
                options.find_or_last(|it| legend.spell(it, true).is_some()).unwrap_or_default()
            };
            let squares = geometry.cells().map(square).collect();
            sketch.sheets[sheet].grids[place] = Grid { layer: old.layer, geometry, squares };
        }
        Ok(compose(self.generator, &sketch)?.text)
    }
}

impl Generator<'_> {
    /// All their cases in one. It fails unless they have cases, and agree in all that is read outside those.
    pub fn merged<'s>(&self, sketches: impl Iterator<Item = &'s Sketch> + Clone) -> Option<Sketch> {
        let cases = sketches.clone().flat_map(|it| &it.sheets[1..]).cloned().collect_vec();
        let outer = |sketch: &Sketch| {
            let mut sheet: Sheet = sketch.sheets[0].clone();
            let counts =
                sheet.values.iter_mut().filter(|(key, _)| self.bounds.roles[key.0] == Role::Cases);
            counts.for_each(|(_, count)| *count = vec![cases.len() as i64]);
            sheet
        };
        let outer = sketches.map(outer).all_equal_value().ok().filter(|_| !cases.is_empty())?;
        Some(Sketch { sheets: [vec![outer], cases].concat() })
    }

    /// The text of a sketch, whether or not it keeps to the spec's conditions.
    pub fn written(&self, sketch: &Sketch) -> Result<String> {
        Ok(compose(self, sketch)?.text)
    }
}

fn compose<'g>(generator: &'g Generator<'g>, sketch: &Sketch) -> Result<Composition<'g>> {
    generator.compose(sketch, Style::of(Scale::Same), &mut Rng::new(0))
}

fn shows(grid: &Grid, legend: &Legend, family: Family) -> bool {
    match grid.layer {
        Layer::Mark(mark) => family == Family::Marks(mark),
        Layer::Named(_) => family.kind().is_some(),
        Layer::Board => families(legend).contains(&family),
    }
}
