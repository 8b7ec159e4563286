//! Arranges what is neither a clue nor a part of the solution: walls, regions and other marks.

use itertools::Itertools;

use crate::check::judge::offenders::offenders;
use crate::format::{Family, Sketch, Square};
use crate::generate::brush::{Brush, Freedom, TRIES};
use crate::generate::compose::pieces::neighbours;
use crate::generate::compose::{Composition, Scale, Style};
use crate::generate::played;
use crate::generate::{Generator, Obstacle, Worker};
use crate::grid::{Geometry, Tile};
use crate::model::{Layer, Marking, Node, Read};
use crate::solve::{Task, near_solution};

use super::{STEPS_PER_CALL, Setter};

/// The most cells in a hundred that are scenery at first, and the most that are added at once.
const MOST_SCENERY: usize = 39;
const MOST_WALLS: usize = 4;
/// Redrawing ends after so many changes in a row that bring a solution no nearer.
const MOST_REDRAWINGS: usize = 300;

impl Generator<'_> {
    /// Whether a tile is scenery that stands in some cells only.
    pub(super) fn is_wall(&self, tile: Tile) -> bool {
        let Self { samples, model, clues, .. } = self;
        samples.scenery.contains(tile.kind())
            && clues.iter().all(|it| !it.kinds.contains(tile.kind()))
            && model.blank.is_some_and(|it| it != tile)
            && model.glyph(tile, &[]) != " "
            && !samples.is_everywhere(Family::Tiles(tile.kind()))
    }
}

impl<'g> Worker<'g> {
    /// The single values of an input in which regions that it counts are as large as the sample's, whatever the board's size.
    pub(super) fn scaled_regions(&mut self, style: Style<'g>) -> Result<Sketch, Obstacle> {
        let (model, samples) = (self.generator.model, &self.generator.samples);
        let sample = style.sample.iter().flat_map(|it| &it.sheets).flat_map(|it| &it.grids);
        let counts = sample.cartesian_product(0..model.marks.len()).filter_map(|(grid, mark)| {
            let family = Some(Family::Marks(mark))
                .filter(|&it| samples.regions.contains(&it) && grid.is_covered_by(it))?;
            let mut inputs = Vec::new();
            model.marks[mark].numbers()?.part().visit(&mut |part| inputs.extend(part.operands().0));
            let [Read::Input(input)] = inputs[..] else { return None };
            let is_side =
                model.size.iter().any(|it| it.rows.reads(&|read| read == Read::Input(input)));
            (!is_side).then(|| {
                (
                    input,
                    grid.squares.iter().map(|it| it.value(family)).unique().count(),
                    grid.squares.len(),
                )
            })
        });
        let counts = counts.collect_vec();
        if counts.is_empty() || style.scale == Scale::Same {
            return Ok(Sketch::default());
        }
        let Composition { mut sketch, puzzles, .. } = self.repair(&Sketch::default(), style)?;
        for (sheet, puzzle) in sketch.sheets.iter_mut().rev().zip(puzzles.iter().rev()) {
            sheet.grids.clear();
            sheet.values.retain(|key, _| puzzle.inputs[key.0].is_some());
            for ((_, value), &(_, regions, area)) in sheet
                .values
                .iter_mut()
                .flat_map(|it| counts.iter().find(|own| own.0 == it.0.0).map(|own| (it, own)))
            {
                *value = vec![(regions * puzzle.geometry().area()).div_ceil(area) as i64];
            }
        }
        Ok(sketch)
    }
}

impl<'g> Setter<'_, 'g> {
    /// For symmetric clues, keeps only the walls on the rim, with their images. The rest are then added in pairs.
    pub(super) fn mirror(&mut self, sketch: &mut Sketch) -> Option<()> {
        let (mut new, blank) = (
            sketch.clone(),
            self.worker.generator.model.blank.filter(|_| self.clues.is_symmetric)?,
        );
        let grid = new.sheets[self.sheet].grids.iter_mut().find(|it| it.layer == Layer::Board)?;
        let (geometry, old) = (grid.geometry, grid.squares.clone());
        for (index, (square, image)) in grid.squares.iter_mut().zip(old.iter().rev()).enumerate() {
            let is_rim = neighbours(geometry, index).count() < geometry.lattice.sides().len();
            match [square.tile, image.tile]
                .into_iter()
                .find(|&it| self.worker.generator.is_wall(it))
            {
                Some(wall) if is_rim => *square = wall.into(),
                Some(_) => *square = blank.into(),
                None => {}
            }
        }
        *sketch = self.worker.sound(&new, self.style)?.sketch;
        Some(())
    }

    /// Changes regions where the rules cannot be met, for as long as that leaves no more of them unmet.
    pub(super) fn redraw(&mut self, sketch: &mut Sketch, of: &Composition<'g>) -> Option<()> {
        (!self.worker.generator.samples.regions.is_empty()).then_some(())?;
        let ((mut unmet, mut cells), mut failures) = (self.trouble(sketch)?, 0);
        while unmet > 0 && failures < MOST_REDRAWINGS && self.has_time() {
            let (mut new, geometry) = (sketch.clone(), of.puzzles[self.case].geometry());
            let at = self
                .worker
                .rng
                .pick(&cells)
                .copied()
                .unwrap_or_else(|| self.worker.rng.below(geometry.area()));
            let at = self.at_or_beside(geometry, at)?;
            failures += 1;
            if let Some(found) = self
                .rearrange(&mut new, of, at)
                .and_then(|()| self.trouble(&new))
                .filter(|it| it.0 <= unmet)
            {
                failures *= usize::from(found.0 == unmet);
                (*sketch, (unmet, cells)) = (new, found);
            }
        }
        Some(())
    }

    /// A cell or, more often, one of its neighbours.
    pub(super) fn at_or_beside(&mut self, geometry: Geometry, at: usize) -> Option<usize> {
        self.worker.rng.pick(&neighbours(geometry, at).chain([at; 2]).collect_vec()).copied()
    }

    /// How many demands of the rules a board cannot meet, and the cells at which a near solution breaks them.
    fn trouble(&mut self, sketch: &Sketch) -> Option<(usize, Vec<usize>)> {
        let mut puzzle = self.worker.sound(sketch, self.style)?.puzzles.swap_remove(self.case);
        puzzle.model = self.clueless.clone();
        let options =
            self.worker.generator.options(10 * STEPS_PER_CALL * puzzle.geometry().area() as u64);
        let task = Task::new(&puzzle, &options);
        let found = near_solution(&task);
        self.worker.steps += task.steps();
        let (moves, unmet) = found.ok()?;
        let mut game = played(&puzzle, &moves).0;
        let cells = puzzle
            .model
            .goals
            .iter()
            .flat_map(|goal| offenders(&mut game, goal, true).unwrap_or_default());
        Some((unmet, cells.filter_map(|it| puzzle.geometry().index(it)).collect()))
    }

    /// Adds scenery until the board has as much as the sample, within reason. Repairs may have taken some away.
    pub(super) fn furnish(&mut self, sketch: &mut Sketch, of: &Composition<'g>) -> Option<()> {
        let sheets = self.style.sample?.sheets.iter().flat_map(|it| &it.grids);
        let sample = &sheets.into_iter().find(|it| it.layer == Layer::Board)?.squares;
        let wall = sample.iter().map(|it| it.tile).find(|&it| self.worker.generator.is_wall(it))?;
        let share = (100 * sample.iter().filter(|it| it.tile == wall).count() / sample.len())
            .min(MOST_SCENERY);
        for at in self.worker.rng.shuffled(0..of.puzzles[self.case].geometry().area()) {
            let board = &sketch.sheets[self.sheet]
                .grids
                .iter()
                .find(|it| it.layer == Layer::Board)?
                .squares;
            (100 * board.iter().filter(|it| it.tile == wall).count() < share * board.len())
                .then_some(())?;
            self.wall_up(sketch, at, wall);
        }
        Some(())
    }

    /// Takes away about a third of the marks that are scenery, unless the input requires them. Too many leave no solution.
    pub(super) fn unclutter(&mut self, sketch: &mut Sketch, of: &Composition<'g>) {
        let (mut new, samples) = (sketch.clone(), &self.worker.generator.samples);
        for (grid, legend) in new.sheets[self.sheet].grids.iter_mut().zip(&of.legends[self.sheet]) {
            for square in &mut grid.squares {
                let is_loose = |it: &&Marking| {
                    !self.clues.marks.contains(&it.mark)
                        && !samples.is_everywhere(Family::Marks(it.mark))
                };
                let plainer = square.marks.iter().find(is_loose).map(|it| square.without(it.mark));
                let plainer = plainer
                    .filter(|it| legend.spell(it, true).is_some() && self.worker.rng.one_in(3));
                plainer.into_iter().for_each(|it| *square = it);
            }
        }
        self.worker.sound(&new, self.style).into_iter().for_each(|it| *sketch = it.sketch);
    }

    /// Puts scenery in a cell, and in those beside it that must follow for the input to keep to what it requires.
    fn wall_up(&mut self, sketch: &mut Sketch, at: usize, wall: Tile) -> Option<()> {
        let place =
            sketch.sheets[self.sheet].grids.iter().position(|it| it.layer == Layer::Board)?;
        let (mut new, geometry) = (sketch.clone(), sketch.sheets[self.sheet].grids[place].geometry);
        let mut walled = Vec::new();
        while walled.len() < MOST_WALLS {
            let next = walled
                .iter()
                .flat_map(|&it| neighbours(geometry, it))
                .chain(walled.is_empty().then_some(at));
            let options = next.unique().filter_map(|index| {
                let mut sketch = new.clone();
                let squares = &mut sketch.sheets[self.sheet].grids[place].squares;
                (squares[index].tile != wall).then_some(())?;
                let image = self.clues.is_symmetric.then(|| squares.len() - 1 - index);
                [index].into_iter().chain(image).for_each(|it| squares[it] = wall.into());
                Some((self.worker.compose(&sketch, self.style).ok()?.gap, index, sketch))
            });
            let (gap, index, best) = options.min_by_key(|it| it.0)?;
            new = best;
            walled.push(index);
            if gap == 0 {
                *sketch = new;
                return Some(());
            }
        }
        None
    }

    /// Changes the scenery at a cell: its regions or marks, or else a tile that no move writes.
    pub(super) fn rearrange(
        &mut self,
        sketch: &mut Sketch,
        of: &Composition<'g>,
        at: usize,
    ) -> Option<()> {
        let walls = of.puzzles[self.case]
            .start
            .board
            .tiles()
            .iter()
            .copied()
            .filter(|&it| self.worker.generator.is_wall(it))
            .collect_vec();
        if let Some(&wall) = self.worker.rng.pick(&walls) {
            return self.wall_up(sketch, at, wall);
        }
        let (generator, rng) = (self.worker.generator, &mut self.worker.rng);
        let is_scenery = |family: Family| {
            generator.samples.is_everywhere(family)
                && family
                    .kind()
                    .is_none_or(|it| generator.model.blank.is_none_or(|blank| blank.kind() != it))
                || matches!(family, Family::Marks(mark) if !self.clues.marks.contains(&mark))
        };
        let grids = sketch.sheets[self.sheet].grids.iter_mut().zip(&of.legends[self.sheet]);
        let grids = grids
            .filter(|it| it.0.squares.iter().flat_map(Square::members).any(|it| is_scenery(it.0)));
        let (grid, legend) = rng.shuffled(grids).pop()?;
        // Without a blank tile, even the tiles that moves take away are the setter's to choose.
        let freedom = if generator.model.blank.is_none() { Freedom::All } else { Freedom::Scenery };
        let mut brush = Brush::new(generator, grid, legend, freedom, rng);
        (0..TRIES).find_map(|_| brush.stroke_at(at))
    }
}
