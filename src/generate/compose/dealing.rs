//! Makes up a grid in the proportions of another.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::format::{Family, Grid, Legend, Square};
use crate::generate::{Rng, Samples};
use crate::grid::{Dir, Geometry, Tile};
use crate::model::{Layer, Model, Node, Read};
use crate::sorting::{Order as _, Ordered};

use super::Shape;
use super::pieces::{self, Body};

/// Without a sample, a family of numbers goes this far above its least.
const SMALL_NUMBERS: i64 = 9;

pub struct Dealer<'a> {
    pub model: &'a Model,
    pub samples: &'a Samples,
    pub legend: &'a Legend<'a>,
    pub rng: &'a mut Rng,
    pub shape: Option<Shape>,
    /// Whether each family may be far rarer or commoner than in the sample.
    pub is_varied: bool,
    /// Whether numbers come from the whole of their range.
    pub is_wide: bool,
    /// Whether the tiles that moves write are left out.
    pub is_unplayed: bool,
}

/// What a sample has of one family.
struct Lot {
    family: Family,
    values: Vec<i64>,
    bodies: Vec<Body>,
}

/// A grid that is being filled.
struct Table {
    grid: Grid,
    free: Vec<usize>,
    /// Those of the sample.
    old_area: usize,
    old_rows: i32,
}

/// The families that a grid can show, with the tiles first.
pub fn families(legend: &Legend) -> Vec<Family> {
    let squares = glyph_squares(legend).collect_vec();
    let families = squares.iter().flat_map(Square::members).map(|(family, _)| family);
    let numbers = legend.numbers.iter().filter(|it| !it.1.is_empty()).map(|it| it.0);
    families.chain(numbers).ordered().dedup().collect()
}

/// The same, and the edges of a drawn board. Those of a puzzle with `clues` are left to its setter.
pub fn families_and_edges(legend: &Legend, layer: Layer) -> Vec<Family> {
    let model = legend.glyphs.model;
    let is_drawn = layer == Layer::Board && model.reads_edges() && model.clues.is_none();
    let edges = model.marks.iter().positions(|it| is_drawn && it.side().is_some());
    families(legend).into_iter().chain(edges.map(Family::Marks)).collect()
}

/// The values that a family may have, if it is drawn on edges.
fn edge_values(model: &Model, family: Family) -> Option<RangeInclusive<i64>> {
    let Family::Marks(mark) = family else { return None };
    let mark = Some(&model.marks[mark]).filter(|it| it.side().is_some())?;
    mark.range.as_ref().map_or(Some(0..=0), |it| it.constant())
}

fn glyph_squares(legend: &Legend) -> impl Iterator<Item = Square> {
    legend.glyphs.all.iter().map(|it| Square { tile: it.tile, marks: it.marks[..].into() })
}

/// The least values of a family, at most so many.
pub fn values(legend: &Legend, family: Family, most: usize) -> Vec<i64> {
    match legend.numbers.iter().find(|it| it.0 == family) {
        Some((_, range)) => range.clone().take(most).collect(),
        None if let Some(range) = edge_values(legend.glyphs.model, family) => {
            range.take(most).collect()
        }
        // The rooms of a drawn grid are numbered by its walls.
        None if legend.glyphs.model.rooms_in(Layer::Board).map(Family::Marks) == Some(family) => {
            (1..).take(most).collect()
        }
        None => {
            glyph_squares(legend).filter_map(|it| it.value(family)).unique().take(most).collect()
        }
    }
}

/// Any value of a family, though seldom a large one.
pub fn any_value(legend: &Legend, family: Family, rng: &mut Rng) -> Option<i64> {
    match legend.numbers.iter().find(|it| it.0 == family) {
        Some((_, range)) if range.end().abs_diff(*range.start()) > 99 => {
            Some(rng.skewed(range.clone()))
        }
        Some((_, range)) => Some(rng.within(range.clone())),
        None if let Some(range) = edge_values(legend.glyphs.model, family) => {
            Some(rng.within(range))
        }
        None => rng
            .pick(&glyph_squares(legend).filter_map(|it| it.value(family)).collect_vec())
            .copied(),
    }
}

impl Dealer<'_> {
    pub fn deal(&mut self, layer: Layer, geometry: Geometry, sample: Option<&Grid>) -> Grid {
        let squares = vec![self.legend.ground(); geometry.area()];
        let mut table = Table {
            grid: Grid { layer, geometry, squares },
            free: (0..geometry.area()).collect(),
            old_area: geometry.area(),
            old_rows: geometry.rows,
        };
        let mut lots = sample.map(|it| self.follow(it, &mut table)).unwrap_or_default();
        for family in families_and_edges(self.legend, layer) {
            if lots.iter().all(|lot| lot.family != family) && self.is_missed(family, sample) {
                lots.push(self.invent(family, table.old_area, sample.is_none()));
            }
        }
        self.fill(lots, &mut table);
        table.grid
    }

    /// Whether to deal a family that the sample lacks.
    fn is_missed(&mut self, family: Family, sample: Option<&Grid>) -> bool {
        let is_usual = family
            .kind()
            .map_or(sample.is_none() && !self.samples.placed.contains(&family), |it| {
                self.samples.usual.contains(it)
            });
        match self.samples.families.contains(&family) {
            // Without a blank tile, a board of one colour says little.
            true => {
                sample.is_none()
                    || self.model.blank.is_none()
                    || self.is_varied && self.rng.one_in(2)
            }
            false => is_usual,
        }
    }

    /// Copies the outline of a sample, and takes stock of what is within it.
    fn follow(&mut self, old: &Grid, table: &mut Table) -> Vec<Lot> {
        let (inner, wall) = pieces::interior(old, self.samples.scenery, self.legend);
        let (geometry, squares) = (table.grid.geometry, &mut table.grid.squares);
        if let Some(wall) = wall.filter(|_| geometry.rows > 2 && geometry.cols > 2) {
            table.free.retain(|&it| pieces::neighbours(geometry, it).count() == 4);
            squares.fill(wall.into());
        } else if old.geometry == geometry {
            table.free = inner.clone();
            squares.clone_from(&old.squares);
        }
        table.free.iter().for_each(|&index| squares[index] = self.legend.ground());
        (table.old_area, table.old_rows) = (inner.len().max(1), old.geometry.rows);
        let members = inner.iter().flat_map(|&index| old.squares[index].members());
        let bodies = pieces::bodies(old, self.model.rigid_kinds());
        let lot = |(family, values): (Family, _)| {
            let own = bodies.iter().filter(|it| family.kind() == Some(it.tile.kind()));
            Lot { family, values, bodies: own.cloned().collect() }
        };
        members.into_group_map().into_iter().ordered().map(lot).collect()
    }

    /// A lot for a family that the sample lacks.
    fn invent(&mut self, family: Family, area: usize, is_alone: bool) -> Lot {
        let is_number = self.legend.numbers.iter().any(|it| it.0 == family);
        let kinds = self.model.kinds.len();
        let count = match family {
            // Rules that read a number mostly take every cell to have one.
            Family::Marks(_) if is_number || self.samples.regions.contains(&family) => area,
            Family::Tiles(kind)
                if self.model.blank.is_none() && !self.samples.scenery.contains(kind) =>
            {
                area.div_ceil(kinds)
            }
            // A skewed number of walls would leave most large boards nearly empty.
            Family::Tiles(kind) if is_alone && self.samples.scenery.contains(kind) => {
                self.rng.within(1..=(area / kinds) as i64) as usize
            }
            _ => self.rng.skewed(1..=(area / if is_alone { kinds } else { 8 }) as i64) as usize,
        };
        let few = values(self.legend, family, SMALL_NUMBERS as usize + 1);
        let values = (0..count).filter_map(|_| self.rng.pick(&few).copied()).collect_vec();
        let rigid = family.kind().filter(|&kind| self.model.kind(kind).rigid);
        let mut bar = |tile| {
            let along = if self.rng.one_in(2) { Dir::DOWN } else { Dir::RIGHT };
            Body { tile, cells: Vec::new(), steps: vec![Dir::ZERO, along] }
        };
        let tiles =
            rigid.into_iter().flat_map(|kind| few.iter().map(move |&it| Tile::new(kind, it)));
        Lot { family, bodies: tiles.take(count).map(&mut bar).collect(), values }
    }

    /// The blank tile, or else the commonest, goes wherever no other does.
    fn fill(&mut self, mut lots: Vec<Lot>, table: &mut Table) {
        let blank = self.model.blank.map(|it| Family::Tiles(it.kind()));
        let is_played =
            |lot: &Lot| lot.family.kind().is_some_and(|it| self.samples.answers.contains(it));
        lots.retain(|lot| Some(lot.family) != blank && !(self.is_unplayed && is_played(lot)));
        lots.order_by(|lot| (lot.family.kind().is_none(), lot.bodies.is_empty(), lot.values.len()));
        self.shape.into_iter().for_each(|shape| self.lay_walls(shape, &mut lots, table));
        let last_tiles = lots.iter().rposition(|lot| lot.family.kind().is_some());
        let mut vacant = self.rng.shuffled(table.free.iter().copied());
        for (place, lot) in lots.iter().enumerate() {
            let is_filler = blank.is_none() && Some(place) == last_tiles;
            if self.samples.regions.contains(&lot.family) {
                self.partition(lot, table);
            } else if !lot.bodies.is_empty() {
                self.deal_bodies(lot, table);
                vacant.retain(|&index| table.grid.squares[index] == self.legend.ground());
            } else if lot.family.kind().is_some() {
                let count =
                    if is_filler { vacant.len() } else { self.count(lot, lot.values.len(), table) };
                let cells = vacant.split_off(vacant.len().saturating_sub(count));
                self.lay(lot, cells, count, table);
            } else {
                let cells = self.rng.shuffled(table.free.iter().copied());
                let count = self.count(lot, lot.values.len(), table);
                self.lay(lot, cells, count, table);
            }
        }
    }

    /// Lays one family in a shape, and leaves few of the others, which would only block it. Of a family that covers
    /// the board, the high values take the shape.
    fn lay_walls(&mut self, shape: Shape, lots: &mut Vec<Lot>, table: &mut Table) {
        let is_plain = |lot: &Lot| {
            let is_singular =
                lot.family.kind().is_some_and(|it| self.samples.singular.contains(it));
            lot.bodies.is_empty() && !is_singular && !self.samples.regions.contains(&lot.family)
        };
        let is_scenery =
            |lot: &Lot| lot.family.kind().is_some_and(|it| self.samples.scenery.contains(it));
        let candidates = self.rng.shuffled(lots.iter().positions(is_plain));
        let Some(place) =
            candidates.into_iter().max_by_key(|&it| (is_scenery(&lots[it]), lots[it].values.len()))
        else {
            return;
        };
        let (geometry, lot) = (table.grid.geometry, lots.remove(place));
        let walls = shape.walls(
            geometry,
            geometry.cell(table.free.first().copied().unwrap_or(0)),
            self.rng,
        );
        let (mut cells, open): (Vec<_>, Vec<_>) =
            self.rng.shuffled(table.free.iter().copied()).into_iter().partition(|&it| walls[it]);
        let covers =
            lot.values.len() >= table.old_area || lots.is_empty() && self.model.blank.is_none();
        cells.extend(open.iter().filter(|_| covers));
        let values = self
            .members(&lot, cells.len(), table)
            .into_iter()
            .ordered_by(|&it| std::cmp::Reverse(it));
        for (&index, value) in cells.iter().zip(values) {
            let square = table.grid.squares[index].with(lot.family, value);
            if self.legend.spell(&square, true).is_some() {
                table.grid.squares[index] = square;
            }
        }
        if lot.family.kind().is_some() {
            table.free.retain(|&index| !covers && !walls[index]);
        }
        for lot in
            lots.iter_mut().filter(|lot| lot.values.len() < table.old_area && lot.bodies.is_empty())
        {
            lot.values.truncate(self.rng.skewed(1..=lot.values.len() as i64) as usize);
        }
    }

    /// How many stand for so many in the sample.
    fn count(&mut self, lot: &Lot, old: usize, table: &Table) -> usize {
        let is_singular =
            lot.family.kind().map_or(old == 1, |it| self.samples.singular.contains(it));
        let (area, old_area) = (table.free.len() as u64, table.old_area as u64);
        let count = ((old as u64 * area + old_area / 2) / old_area).max(1) as i64;
        let is_whole = old >= table.old_area || self.is_permutation(lot, table);
        match () {
            _ if is_singular => 1,
            _ if self.is_permutation(lot, table) => {
                table.free.len().saturating_sub(table.old_area - old)
            }
            _ if self.is_varied && !is_whole && self.rng.one_in(4) => {
                self.rng.skewed(0..=area as i64) as usize
            }
            _ if self.is_varied && !is_whole => self.rng.skewed(0..=2 * count) as usize,
            _ => count as usize,
        }
    }

    fn is_permutation(&self, lot: &Lot, table: &Table) -> bool {
        lot.bodies.is_empty()
            && 2 * lot.values.len() > table.old_area
            && lot.values.iter().all_unique()
    }

    /// Puts members in the first so many of these cells that can show them.
    fn lay(&mut self, lot: &Lot, cells: Vec<usize>, count: usize, table: &mut Table) {
        let count = count.min(cells.len());
        let mut members = self.members(lot, count, table).into_iter().peekable();
        for index in cells {
            let Some(&value) = members.peek() else { break };
            let square = table.grid.squares[index].with(lot.family, value);
            if self.legend.spell(&square, true).is_some() {
                table.grid.squares[index] = square;
                members.next();
            }
        }
    }

    fn members(&mut self, lot: &Lot, count: usize, table: &Table) -> Vec<i64> {
        let range = self.legend.numbers.iter().find(|it| it.0 == lot.family).map(|it| it.1.clone());
        let is_resized = table.free.len() != table.old_area && self.varies_with_size(lot.family);
        let pool = match range {
            Some(range) if self.is_wide && !self.varies_with_size(lot.family) => {
                (0..count).map(|_| self.rng.within(range.clone())).collect()
            }
            Some(range) if is_resized || !lot.values.iter().all(|it| range.contains(it)) => {
                match self.is_permutation(lot, table) {
                    true => range.take(count).collect(),
                    false => (0..count).map(|_| self.rng.within(range.clone())).collect(),
                }
            }
            _ => lot.values.clone(),
        };
        self.rng.shuffled(pool).into_iter().cycle().take(count).collect()
    }

    fn varies_with_size(&self, family: Family) -> bool {
        let range = match family {
            Family::Tiles(kind) => self.model.kind(kind).range(),
            Family::Marks(mark) => self.model.marks[mark].range.as_ref(),
        };
        range.is_some_and(|it| it.reads(&|read| matches!(read, Read::Size | Read::Input(_))))
    }

    /// The largest go first, while there is room.
    fn deal_bodies(&mut self, lot: &Lot, table: &mut Table) {
        let count = self.count(lot, lot.bodies.len(), table);
        let bodies = self.rng.shuffled(&lot.bodies).into_iter().cycle().take(count);
        for body in bodies.ordered_by(|body| std::cmp::Reverse(body.steps.len())) {
            body.place(&mut table.grid, &table.free, self.legend, self.rng);
        }
    }

    /// Grows a region for each value from a seed, a cell at a time and by turns.
    fn partition(&mut self, lot: &Lot, table: &mut Table) {
        let (geometry, old) = (table.grid.geometry, lot.values.iter().unique().count());
        let count = match () {
            _ if self.varies_with_size(lot.family) => geometry.area(),
            _ if old == table.old_rows as usize || self.samples.sketches.is_empty() => {
                geometry.rows as usize
            }
            _ => (old * geometry.area()).div_ceil(table.old_area),
        };
        let mut spare = values(self.legend, lot.family, geometry.area()).into_iter();
        let seeds = self.rng.shuffled(0..geometry.area());
        let mut fronts = spare
            .by_ref()
            .take(count)
            .zip(&seeds)
            .map(|(value, &seed)| (value, vec![seed], 0))
            .collect_vec();
        // In a puzzle that is being set, a region that outgrew the sample's might have no solution.
        let is_capped = self.is_unplayed
            && self.model.clues.is_some()
            && spare.len() >= count
            && !self.samples.sketches.is_empty();
        let most = lot.values.iter().counts().into_values().max().filter(|_| is_capped);
        let mut is_taken = vec![false; geometry.area()];
        while !fronts.is_empty() {
            fronts.retain_mut(|(value, front, size)| {
                front.retain(|&index| !is_taken[index]);
                let Some(&index) = self.rng.pick(front) else { return false };
                (is_taken[index], *size) = (true, *size + 1);
                table.grid.squares[index] = table.grid.squares[index].with(lot.family, *value);
                front.extend(pieces::neighbours(geometry, index));
                most != Some(*size)
            });
            let left = seeds.iter().filter(|_| fronts.is_empty()).find(|&&it| !is_taken[it]);
            fronts.extend(left.and_then(|&seed| Some((spare.next()?, vec![seed], 0))));
        }
    }
}
