//! Makes an input smaller and plainer for as long as it stays valid and keeps some property.

use std::ops::Range;

use itertools::Itertools;

use crate::format::{Grid, Legend, Sheet, Sketch, Square};
use crate::grid::{Axis, Geometry};
use crate::model::{Node, Read};

use super::bounds::Role;
use super::compose::{Composition, Style};
use super::search::{Allowance, Demands, GeneratedInput, Order};
use super::{Generator, Rng, Worker};

/// The steps for solving a case, where a condition needs that.
const ALLOWANCE: u64 = 100_000_000;

/// What a test makes of a smaller input.
pub enum Reply {
    Keeps,
    Loses,
    /// No more are wanted.
    Enough,
}

struct Shrinker<'t, 'g> {
    worker: Worker<'g>,
    style: Style<'g>,
    demands: Demands,
    least: Composition<'g>,
    test: &'t mut dyn FnMut(GeneratedInput) -> Reply,
    is_over: bool,
}

impl Generator<'_> {
    /// `test` sees only valid inputs that fit the query, each smaller than the last that it kept.
    pub fn shrink(
        &self,
        generated: &GeneratedInput,
        rng: &mut Rng,
        test: &mut dyn FnMut(GeneratedInput) -> Reply,
    ) {
        let (mut worker, order) =
            (Worker::new(self, rng.fork()), Order { needs_answer: false, ..self.order() });
        let style = Style::of(order.scale);
        let Some(least) = worker.sound(&generated.sketch, style) else { return };
        let mut shrinker = Shrinker {
            demands: Demands::new(&worker, &order),
            worker,
            style,
            least,
            test,
            is_over: false,
        };
        let mut before = None;
        while before.replace(weight(&shrinker.least)) != Some(weight(&shrinker.least)) {
            shrinker.pass();
        }
    }
}

/// What is made less, in this order: cases, cells and values, what is on the cells, and the numbers.
fn weight(composition: &Composition) -> (usize, usize, usize, u128) {
    let sheets = &composition.sketch.sheets;
    let grids = || sheets.iter().flat_map(|it| &it.grids).zip(composition.legends.iter().flatten());
    let numbers = || sheets.iter().flat_map(|it| it.values.values()).flatten();
    let members = grids().flat_map(|it| &it.0.squares).flat_map(Square::members).map(|it| it.1);
    let things = grids().map(|(grid, legend)| {
        let plain = plainest(legend);
        grid.squares
            .iter()
            .map(|it| usize::from(it.tile != plain.tile) + it.marks.len())
            .sum::<usize>()
    });
    (
        sheets.len(),
        grids().map(|it| it.0.squares.len()).sum::<usize>() + numbers().count(),
        things.sum(),
        numbers().copied().chain(members).map(|it| u128::from(it.unsigned_abs())).sum(),
    )
}

/// The blank tile, or else the first.
fn plainest(legend: &Legend) -> Square {
    let first =
        legend.glyphs.all.first().map(|it| it.tile).filter(|_| legend.glyphs.blank.is_none());
    first.map_or(legend.ground(), Square::from)
}

impl Shrinker<'_, '_> {
    fn pass(&mut self) {
        self.chunks(
            |it| it.sheets.len() - 1,
            |this, sketch, cases| {
                this.lower(&mut sketch.sheets[0], cases.len(), |input| {
                    this.role(input) == Role::Cases
                });
                sketch.sheets.drain(cases.start + 1..cases.end + 1);
            },
        );
        for sheet in 0..self.least.sketch.sheets.len() {
            for axes in [&[Axis::Row][..], &[Axis::Col], &[Axis::Row, Axis::Col]] {
                let side = |it: &Sketch| {
                    Some(it.sheets.get(sheet)?.grids.first()?.geometry.side(axes[0]) as usize)
                };
                self.chunks(
                    |it| side(it).unwrap_or(0),
                    |this, sketch, lines| this.cut(&mut sketch.sheets[sheet], axes, &lines),
                );
            }
            self.values(sheet);
            self.cells(sheet);
        }
    }

    fn role(&self, input: usize) -> Role {
        self.worker.generator.bounds.roles[input]
    }

    /// Tries a change to ever shorter runs of some things, of which a sketch has `count`.
    fn chunks(
        &mut self,
        count: impl Fn(&Sketch) -> usize,
        change: impl Fn(&Self, &mut Sketch, Range<usize>),
    ) {
        let mut length = count(&self.least.sketch);
        while length > 0 && !self.is_over {
            let mut end = count(&self.least.sketch);
            while end > 0 && !self.is_over {
                let mut sketch = self.least.sketch.clone();
                change(self, &mut sketch, end.saturating_sub(length)..end);
                self.offer(&sketch);
                end = end.saturating_sub(length).min(count(&self.least.sketch));
            }
            length /= 2;
        }
    }

    /// A change that breaks a condition is mended if it can be, as by taking a goal away with its box.
    fn offer(&mut self, sketch: &Sketch) -> bool {
        let is_empty =
            sketch.sheets.iter().flat_map(|it| &it.grids).any(|it| it.squares.is_empty());
        if self.is_over || is_empty || *sketch == self.least.sketch {
            return false;
        }
        let Ok(new) = self.worker.repair(sketch, self.style) else { return false };
        if new.puzzles.is_empty() || weight(&new) >= weight(&self.least) {
            return false;
        }
        let Ok(candidate) =
            self.worker.appraise(new, None, &self.demands, Allowance::of(ALLOWANCE))
        else {
            return false;
        };
        match (candidate.rank.gap == 0)
            .then(|| (self.test)(self.worker.generator.input_of(&candidate)))
        {
            Some(Reply::Keeps) => self.least = candidate.composition,
            reply => {
                self.is_over =
                    matches!(reply, Some(Reply::Enough)) || self.worker.generator.is_cancelled();
                return false;
            }
        }
        true
    }

    fn lower(&self, sheet: &mut Sheet, by: usize, is_affected: impl Fn(usize) -> bool) {
        let affected = sheet.values.iter_mut().filter(|(key, _)| is_affected(key.0));
        affected.flat_map(|it| it.1).for_each(|number| *number -= by as i64);
    }

    /// Takes some rows or columns out of every grid, and lowers the numbers that give the size.
    fn cut(&self, sheet: &mut Sheet, axes: &[Axis], lines: &Range<usize>) {
        let size = self.worker.generator.model.size.as_ref();
        let side =
            |axis: &Axis| size.map(|it| if *axis == Axis::Row { &it.rows } else { &it.cols });
        self.lower(sheet, lines.len(), |input| {
            axes.iter().filter_map(side).any(|it| it.reads(&|read| read == Read::Input(input)))
        });
        let is_cut = |axis, line: i32| axes.contains(&axis) && lines.contains(&(line as usize - 1));
        for Grid { geometry, squares, .. } in &mut sheet.grids {
            let mut cells = geometry.cells();
            squares.retain(|_| {
                cells
                    .next()
                    .is_some_and(|it| !is_cut(Axis::Row, it.row) && !is_cut(Axis::Col, it.col))
            });
            let left =
                |axis| (1..=geometry.side(axis)).filter(|&line| !is_cut(axis, line)).count() as i32;
            *geometry = Geometry { rows: left(Axis::Row), cols: left(Axis::Col), ..*geometry };
        }
    }

    fn values(&mut self, sheet: usize) {
        let keys = self
            .least
            .sketch
            .sheets
            .get(sheet)
            .into_iter()
            .flat_map(|it| it.values.keys().cloned());
        for key in keys.collect_vec() {
            let value = |this: &Self| {
                this.least.sketch.sheets.get(sheet)?.values.get(&key)?.first().copied()
            };
            let mut by = value(self).unwrap_or(0);
            while by != 0
                && let Some(number) = value(self)
            {
                let mut sketch = self.least.sketch.clone();
                sketch.sheets[sheet].values.entry(key.clone()).and_modify(|it| it[0] = number - by);
                if !self.offer(&sketch) {
                    by /= 2;
                }
            }
            // A loop loses its last turn, so each of its values is tried in the place of that.
            let mut sketch = self.least.sketch.clone();
            if self.role(key.0) == Role::Item
                && let Some(own) = sketch.sheets.get_mut(sheet)
            {
                self.drop_turn(own, &key.1);
                self.offer(&sketch);
            }
        }
    }

    fn drop_turn(&self, sheet: &mut Sheet, turn: &[i64]) {
        let items =
            sheet.values.keys().filter(|it| self.role(it.0) == Role::Item && it.1[..] == *turn);
        for key in items.cloned().collect_vec() {
            let last = sheet.values_of(key.0).next_back().map(|it| it.1.clone());
            sheet.values.extend(last.map(|last| (key, last)));
        }
        let size = self.worker.generator.model.size.as_ref();
        let is_side = |input| {
            size.is_some_and(|it| {
                [&it.rows, &it.cols].iter().any(|it| it.reads(&|read| read == Read::Input(input)))
            })
        };
        self.lower(sheet, 1, |input| self.role(input) == Role::Size && !is_side(input));
    }

    /// Clears cells in all grids at once and then in each, and failing that lowers their numbers.
    fn cells(&mut self, sheet: usize) {
        let grids = self.least.sketch.sheets.get(sheet).map_or(0, |it| it.grids.len());
        let area = |it: &Sketch| {
            it.sheets.get(sheet).and_then(|it| it.grids.first()).map_or(0, |it| it.squares.len())
        };
        let changes: [fn(&Square, &Legend) -> Square; 3] = [
            |_, legend| plainest(legend),
            |square, legend| Square { tile: plainest(legend).tile, ..square.clone() },
            |square, legend| {
                let (family, value) =
                    square.members().last().unwrap_or_else(|| unreachable!("it has a tile"));
                let least = legend
                    .numbers
                    .iter()
                    .find(|it| it.0 == family)
                    .map_or(value, |it| *it.1.start());
                square.with(family, least.midpoint(value))
            },
        ];
        let layers = std::iter::once(0..grids).chain((0..grids).map(|it| it..it + 1)).dedup();
        for (change, places) in changes.into_iter().cartesian_product(layers.collect_vec()) {
            self.chunks(area, |this, sketch, cells| {
                let grids = sketch.sheets[sheet].grids.iter_mut().zip(&this.least.legends[sheet]);
                for (grid, legend) in grids.skip(places.start).take(places.len()) {
                    let numbers = legend.numbers.iter().map(|it| it.0);
                    let needed = numbers
                        .filter(|&it| it.kind().is_none() && grid.is_covered_by(it))
                        .collect_vec();
                    let squares = grid.squares.iter_mut().skip(cells.start).take(cells.len());
                    // A piece of which there is one would only have to be put back.
                    let is_singular = |it: &Square| {
                        this.worker.generator.samples.singular.contains(it.tile.kind())
                    };
                    for square in squares.filter(|it| cells.len() == 1 || !is_singular(it)) {
                        let new = change(square, legend);
                        if needed.iter().all(|&it| new.value(it).is_some()) {
                            *square = new;
                        }
                    }
                }
            });
        }
    }
}
