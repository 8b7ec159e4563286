//! Small changes to one grid, each of which leaves every cell with a glyph.

use itertools::Itertools;

use crate::format::{Family, Grid, Legend, Square};
use crate::grid::Dir;
use crate::model::Layer;
use crate::sorting::Order as _;

use super::compose::dealing::{any_value, families_and_edges};
use super::compose::pieces::{self, bodies};
use super::fit::Fit;
use super::{Generator, Rng};

/// How often a change is tried before it is given up.
pub const TRIES: usize = 12;

/// What may change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    /// Where the pieces and marks are.
    Pieces,
    /// Also the scenery within the outer walls.
    Scenery,
    /// Also how many there are of each.
    All,
}

pub struct Brush<'a> {
    generator: &'a Generator<'a>,
    pub grid: &'a mut Grid,
    legend: &'a Legend<'a>,
    pub rng: &'a mut Rng,
    freedom: Freedom,
    /// The cells that may change, rising.
    pub free: Vec<usize>,
    families: Vec<Family>,
}

impl<'a> Brush<'a> {
    pub fn new(
        generator: &'a Generator<'a>,
        grid: &'a mut Grid,
        legend: &'a Legend<'a>,
        freedom: Freedom,
        rng: &'a mut Rng,
    ) -> Self {
        let scenery = generator.samples.scenery;
        let (mut free, _) = pieces::interior(grid, scenery, legend);
        let is_fixed = |square: &Square| {
            square.tile != legend.ground().tile && scenery.contains(square.tile.kind())
        };
        free.retain(|&index| freedom > Freedom::Pieces || !is_fixed(&grid.squares[index]));
        let families = families_and_edges(legend, grid.layer);
        Self { generator, grid, legend, rng, freedom, free, families }
    }

    /// Makes one change anywhere.
    pub fn stroke(&mut self) {
        let _ = (0..TRIES).find_map(|_| {
            // What is rare is likely to matter, so a cell is drawn twice for it.
            let cells = [*self.rng.pick(&self.free)?, *self.rng.pick(&self.free)?];
            let index = cells.into_iter().find(|&it| self.grid.squares[it] != self.legend.ground());
            self.stroke_at(index.unwrap_or(cells[0]))
        });
    }

    pub fn stroke_at(&mut self, index: usize) -> Option<()> {
        let regions = &self.generator.samples.regions;
        let region = self.grid.squares[index].members().find(|it| regions.contains(&it.0));
        let has_bodies = !self.generator.model.rigid_kinds().is_empty();
        match region {
            Some((family, _)) if self.rng.below(4) > 0 => self.cede(index, family),
            _ if has_bodies && self.rng.below(8) > 0 => self.rearrange(),
            _ if self.freedom > Freedom::Pieces && self.rng.one_in(2) => self.repaint(index),
            _ => {
                let other = if self.rng.one_in(2) {
                    self.near(index)?
                } else {
                    *self.rng.pick(&self.free)?
                };
                self.exchange([index, other])
            }
        }
    }

    /// A free cell that touches this one.
    pub fn near(&mut self, index: usize) -> Option<usize> {
        let [rows, cols] = [(); 2].map(|()| self.rng.within(-1..=1) as i32);
        let cell = self.grid.geometry.cell(index) + Dir::new(rows, cols);
        self.grid.geometry.index(cell).filter(|it| self.free.binary_search(it).is_ok())
    }

    /// Fails unless it is a change, and can be written.
    pub fn put(&mut self, index: usize, square: Square) -> Option<()> {
        self.legend.spell(&square, true).filter(|_| square != self.grid.squares[index])?;
        self.grid.squares[index] = square;
        Some(())
    }

    fn is_loose(&self, square: &Square) -> bool {
        let is_region = |family| self.generator.samples.regions.contains(&family);
        !self.generator.model.kind(square.tile.kind()).rigid
            && !is_region(Family::Tiles(square.tile.kind()))
    }

    /// Exchanges the tiles of two cells, or their marks.
    pub fn exchange(&mut self, [a, b]: [usize; 2]) -> Option<()> {
        let [mut first, mut second] = [a, b].map(|it| self.grid.squares[it].clone());
        let is_region = |it: (Family, i64)| self.generator.samples.regions.contains(&it.0);
        if first.marks == second.marks
            || first.members().any(is_region)
            || self.rng.one_in(2) && first.tile != second.tile
        {
            (self.is_loose(&first) && self.is_loose(&second)).then_some(())?;
            std::mem::swap(&mut first.tile, &mut second.tile);
        } else {
            std::mem::swap(&mut first.marks, &mut second.marks);
        }
        self.legend.spell(&second, true)?;
        self.put(a, first)?;
        self.put(b, second)
    }

    /// Whether there may come to be more or fewer of a family.
    fn is_plentiful(&self, family: Family) -> bool {
        let samples = &self.generator.samples;
        let Some(kind) = family.kind() else {
            let is_wall = matches!(family, Family::Marks(mark) if self.generator.model.marks[mark].side().is_some());
            return (self.freedom == Freedom::All || is_wall)
                && !samples.regions.contains(&family)
                && !samples.placed.contains(&family);
        };
        let is_ground = self.generator.model.blank.is_some_and(|it| it.kind() == kind);
        let is_open = self.freedom == Freedom::All || samples.scenery.contains(kind);
        is_ground || is_open && samples.usual.contains(kind) && !samples.singular.contains(kind)
    }

    /// What a cell might say with one tile or mark changed, mostly to one that the grid has.
    fn variation(&mut self, index: usize) -> Option<(Family, Square)> {
        let model = self.rng.pick(&self.grid.squares)?.members().collect_vec();
        let (family, value) = match self.rng.one_in(2) {
            true => *self.rng.pick(&model)?,
            false => {
                let family = *self.rng.pick(&self.families)?;
                (family, any_value(self.legend, family, self.rng)?)
            }
        };
        let own = &self.grid.squares[index];
        match family {
            Family::Marks(mark)
                if own.value(family) == Some(value) && !self.grid.is_covered_by(family) =>
            {
                Some((family, own.without(mark)))
            }
            _ => Some((family, own.with(family, value))),
        }
    }

    pub fn repaint(&mut self, index: usize) -> Option<()> {
        let (family, square) = self.variation(index)?;
        let own = &self.grid.squares[index];
        let is_tile_free = || {
            self.is_loose(own)
                && self.is_loose(&square)
                && self.is_plentiful(Family::Tiles(own.tile.kind()))
        };
        (self.is_plentiful(family) && (family.kind().is_none() || is_tile_free())).then_some(())?;
        self.put(index, square)
    }

    /// Gives a cell to a region beside it, if its own stays in one piece.
    fn cede(&mut self, index: usize, family: Family) -> Option<()> {
        let (geometry, squares) = (self.grid.geometry, &self.grid.squares);
        let beside = pieces::neighbours(geometry, index).collect_vec();
        let value = squares[*self.rng.pick(&beside)?].value(family)?;
        let is_own =
            |it: usize| it != index && squares[it].value(family) == squares[index].value(family);
        let parts = pieces::components(geometry, |a, b| is_own(a) && is_own(b));
        parts.iter().filter(|part| is_own(part[0])).exactly_one().ok()?;
        self.put(index, squares[index].with(family, value))
    }

    /// Moves some bodies elsewhere, or adds, removes or turns one.
    fn rearrange(&mut self) -> Option<()> {
        let before = self.grid.clone();
        let all = self.rng.shuffled(bodies(self.grid, self.generator.model.rigid_kinds()));
        let lifted = self.rng.skewed(1..=3) as usize;
        let mut moved = all.iter().take(lifted).cloned().collect_vec();
        moved.iter().for_each(|body| body.lift(self.grid, self.legend));
        let common =
            all.iter().filter(|it| self.is_plentiful(Family::Tiles(it.tile.kind()))).collect_vec();
        if let Some(&model) = self.rng.pick(&common) {
            let is_common = self.is_plentiful(Family::Tiles(moved[0].tile.kind()));
            if is_common && common.len() > 1 && self.rng.one_in(2) {
                moved.remove(0);
            }
            let mut new = model.clone();
            if self.rng.one_in(2) {
                new.steps.iter_mut().for_each(|step| *step = Dir::new(step.cols, step.rows));
            }
            moved.extend((self.rng.below(3) > 0).then_some(new));
        }
        let placed = moved
            .iter()
            .try_for_each(|body| body.place(self.grid, &self.free, self.legend, self.rng));
        if placed.is_none() {
            self.grid.clone_from(&before);
        }
        placed.filter(|()| *self.grid != before)
    }

    /// Brings up to so many cells into a set or out of it, the `preferred` ones first. Returns them.
    pub fn apply_repairs(
        &mut self,
        fit: &Fit,
        is_wanted: bool,
        amount: usize,
        preferred: &[usize],
    ) -> Vec<usize> {
        let (model, layer) = (&**self.generator.model, self.grid.layer);
        let fits = |index, square: &Square| fit.holds(index, square, layer, model) == is_wanted;
        let wrong = (0..self.grid.squares.len()).filter(|&it| !fits(it, &self.grid.squares[it]));
        let mut wrong = self.rng.shuffled(wrong.collect_vec());
        wrong.order_by(|it| {
            (self.free.binary_search(it).is_err(), self.grid.squares[*it] != self.legend.ground())
        });
        let (named, mut changed) = (fit.named(), Vec::new());
        for &index in preferred.iter().rev().chain(&wrong) {
            if changed.len() == amount {
                break;
            }
            let options =
                self.options(index, &named).filter(|_| !fits(index, &self.grid.squares[index]));
            let Some(square) = options.into_iter().flatten().find(|it| fits(index, it)) else {
                continue;
            };
            changed.extend(self.put(index, square).map(|()| index));
        }
        // The set depends on other cells, or on what they hold between them.
        if changed.is_empty() && !matches!(layer, Layer::Named(_)) {
            for &index in wrong.iter().take(amount) {
                let index =
                    if self.rng.one_in(4) { self.near(index).unwrap_or(index) } else { index };
                let _ = (0..TRIES).find_map(|_| self.stroke_at(index));
            }
        }
        changed
    }

    /// What a cell might say instead, with the slightest changes first.
    fn options(&mut self, index: usize, named: &[(Family, i64)]) -> Option<Vec<Square>> {
        let own = self.grid.squares[index].clone();
        let ground = self.generator.model.blank.map(|tile| Square { tile, ..own.clone() });
        let bare = own.marks.iter().map(|it| own.without(it.mark));
        let mut options =
            named.iter().map(|it| own.with(it.0, it.1)).chain(bare).chain(ground).collect_vec();
        let common = self.rng.pick(&self.grid.squares)?.tile;
        options.push(Square { tile: common, ..own.clone() });
        for family in self.rng.shuffled(self.families.iter().copied()) {
            let value = any_value(self.legend, family, self.rng)?;
            options.extend([own.with(family, value), self.legend.ground().with(family, value)]);
        }
        let is_whole =
            |it: &Square| it.tile == own.tile || self.is_loose(it) && self.is_loose(&own);
        options.retain(|it| is_whole(it) && self.legend.spell(it, true).is_some());
        Some(options)
    }
}
