//! Inputs that differ a little from a given one: by a stroke of the brush, or by playing.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::engine::{self, Game, Plan, Position, Puzzle, Verdict};
use crate::format::{Family, Grid, Sheet, Sketch};
use crate::grid::CellSet;
use crate::model::{Condition, Expr, Layer, Node, Part};
use crate::solve::{Options, Task, farthest};

use super::Worker;
use super::bounds::Role;
use super::brush::{Brush, Freedom, TRIES};
use super::compose::{Composition, Style};
use super::violation::{Change, Violation};

/// Random play stops after so many steps. A move that is listed takes about so many.
const MOST_PLAY: u64 = 20_000_000;
const STEPS_PER_MOVE: u64 = 100;
/// The most random moves at the start of a detour.
const LONGEST_DETOUR: i64 = 10;

impl<'g> Worker<'g> {
    /// Makes one small change to a sheet, or to the one outside the cases if it has nothing to change.
    pub fn mutate(
        &mut self,
        old: &Composition,
        sketch: &mut Sketch,
        sheet: usize,
        freedom: Freedom,
    ) {
        let roles = &self.generator.bounds.roles;
        let is_free = |input: usize| {
            roles[input] == Role::Item || roles[input] == Role::Parameter && freedom == Freedom::All
        };
        let Sheet { values, grids, play } = &mut sketch.sheets[sheet];
        let keys = values.keys().filter(|key| is_free(key.0)).cloned().collect_vec();
        if play.moves.is_some() && (grids.is_empty() || self.rng.one_in(4)) {
            play.moves = None;
        } else if !keys.is_empty() && (grids.is_empty() || self.rng.one_in(4)) {
            values.remove(&keys[self.rng.below(keys.len())]);
        } else if !grids.is_empty() {
            let place = self.rng.below(grids.len());
            Brush::new(
                self.generator,
                &mut grids[place],
                &old.legends[sheet][place],
                freedom,
                &mut self.rng,
            )
            .stroke();
        } else if sheet > 0 {
            self.mutate(old, sketch, 0, freedom);
        }
    }

    /// Changes a cell that a plan uses, which is far likelier than any other change to force a longer or stranger one.
    pub fn obstruct(
        &mut self,
        old: &Composition,
        sketch: &mut Sketch,
        case: usize,
        plan: &Plan,
    ) -> Option<()> {
        let (sheet, geometry) = (old.sheet_of(case), old.puzzles[case].geometry());
        let cells =
            self.rng.pick(plan.moves())?.args.iter().filter_map(|it| it.as_cell()).collect_vec();
        let index = geometry.index(*self.rng.pick(&cells)?)?;
        let place = self.rng.below(sketch.sheets[sheet].grids.len());
        let (grid, legend) =
            (sketch.sheets[sheet].grids.get_mut(place)?, &old.legends[sheet][place]);
        let mut brush = Brush::new(self.generator, grid, legend, Freedom::All, &mut self.rng);
        brush.free.binary_search(&index).ok()?;
        (0..TRIES).find_map(|_| brush.repaint(index))
    }

    /// Wins a case by way of some random moves, and fills in the cells that this plan does not touch. Moves that no
    /// sensible plan would make may then be the only way.
    pub fn enclose(
        &mut self,
        old: &Composition,
        sketch: &mut Sketch,
        case: usize,
        steps: u64,
    ) -> Option<()> {
        let (puzzle, sheet) = (&old.puzzles[case], old.sheet_of(case));
        let game = self.detour(Some(puzzle).filter(|it| !it.model.is_game())?, steps)?;
        let touched = touched(&game);
        let place = self.rng.below(sketch.sheets[sheet].grids.len());
        let (grid, legend) =
            (sketch.sheets[sheet].grids.get_mut(place)?, &old.legends[sheet][place]);
        let mut brush = Brush::new(self.generator, grid, legend, Freedom::All, &mut self.rng);
        let is_idle = |&index: &usize| {
            !touched.contains(index) && brush.grid.squares[index] == legend.ground()
        };
        let idle = brush.free.iter().copied().filter(is_idle).collect_vec();
        (0..TRIES).find_map(|_| brush.repaint(*idle.first()?))?;
        let filling = brush.grid.squares[idle[0]].clone();
        idle.into_iter().for_each(|index| brush.grid.squares[index] = filling.clone());
        Some(())
    }

    /// A game that is won after a few random moves.
    fn detour<'p>(&mut self, puzzle: &'p Puzzle, steps: u64) -> Option<Game<'p>> {
        let (mut game, length) = (Game::new(puzzle), self.rng.within(1..=LONGEST_DETOUR) as usize);
        let mut made = 0;
        while made < length && puzzle.allows(made as u64 + 1) {
            let candidates = self.rng.shuffled(game.all_candidates().ok()?);
            self.steps += STEPS_PER_MOVE * candidates.len() as u64;
            // One that doubles back would leave a short cut.
            let before = touched(&game);
            let mut is_onward = |candidate| {
                let is_made = game.play(candidate).is_ok();
                let is_onward = is_made && touched(&game) != before;
                if is_made && !is_onward {
                    game.undo();
                }
                is_onward
            };
            if !candidates.iter().any(&mut is_onward) {
                break;
            }
            made += 1;
        }
        let (rest, options) =
            (game.remainder(made), Options { any_plan: true, ..self.generator.options(steps) });
        let task = Task::new(&rest, &options);
        let solution = self.generator.portfolio.solve_task(&task);
        self.steps += task.steps();
        let Verdict::Solved(plan) = solution.ok()?.verdict else { return None };
        plan.moves().iter().try_for_each(|it| game.play(it).ok().map(drop)).map(|()| game)
    }

    /// Shuffles the pieces, in batches that are halved whenever one breaks a condition.
    pub fn stir(&mut self, mut old: Composition<'g>, style: Style<'g>) -> Composition<'g> {
        let mut share = 1;
        for _ in 0..24 {
            let mut sketch = old.sketch.clone();
            for (grid, legend) in sketch
                .sheets
                .iter_mut()
                .flat_map(|it| &mut it.grids)
                .zip(old.legends.iter().flatten())
            {
                let mut brush =
                    Brush::new(self.generator, grid, legend, Freedom::Pieces, &mut self.rng);
                (0..brush.free.len().div_ceil(share)).for_each(|_| brush.stroke());
            }
            match self.sound(&sketch, style) {
                Some(new) if share == 1 && self.rng.one_in(2) => return new,
                Some(new) => old = new,
                None => share *= 2,
            }
        }
        old
    }

    /// The position after at most so many random moves.
    fn wander(&mut self, puzzle: &Puzzle, mut moves: usize) -> Position {
        let (mut game, end) = (Game::new(puzzle), self.steps + MOST_PLAY);
        while moves > 0 && self.steps < end {
            let candidates = self.rng.shuffled(game.all_candidates().unwrap_or_default());
            self.steps +=
                STEPS_PER_MOVE * candidates.len() as u64 + 10 * puzzle.geometry().area() as u64;
            // Most of one list are still legal after a few of them are made.
            let batch = moves.min(1 + candidates.len() / 4);
            match candidates.iter().filter(|it| game.play(it).is_ok()).take(batch).count() {
                0 => break,
                made => moves -= made,
            }
            game.forget_history();
        }
        game.position
    }

    /// Lets a case start a few moves later.
    pub fn play_on(
        &mut self,
        old: &Composition,
        sketch: &mut Sketch,
        case: usize,
        freedom: Freedom,
    ) {
        let moves = self.rng.skewed(1..=8) as usize;
        let position = self.wander(&old.puzzles[case], moves);
        self.start_at(&position, &mut sketch.sheets[old.sheet_of(case)], freedom);
    }

    /// Makes the second grids and the lists of a case say what its board becomes in play, so that they can be reached.
    pub fn plant_targets(&mut self, old: &Composition, sketch: &mut Sketch, case: usize) {
        let (puzzle, grids) = (&old.puzzles[case], &mut sketch.sheets[old.sheet_of(case)].grids);
        for grid in grids.iter_mut().filter(|it| matches!(it.layer, Layer::Named(_))) {
            let most = puzzle.limit.unwrap_or(u64::MAX).min(4 * grid.squares.len() as u64) as i64;
            let moves = self.rng.within(most / 8..=most) as usize;
            *grid = Grid::of(grid.layer, &puzzle.model, &self.wander(puzzle, moves));
        }
        let has_lists = |goal: &Expr<Condition>| goal.part().any(&|it| matches!(it, Part::List(_)));
        if puzzle.model.goals.iter().any(has_lists) {
            let (area, mut game) = (puzzle.geometry().area() as i64, Game::new(puzzle));
            let moves = self.rng.within(area / 4..=area * 3 / 4) as u64;
            game.position = self.wander(puzzle, moves.min(puzzle.limit.unwrap_or(moves)) as usize);
            let violation = Violation::new(game.scope(), &old.sketch, old.sheet_of(case));
            let repairs = violation.goals(&self.generator.bounds.roles).1.into_iter();
            let clues = repairs.filter(|it| matches!(it.change, Change::Value { to: Some(_), .. }));
            clues.for_each(|hint| self.generator.assign(&hint, sketch));
        }
    }

    /// Lets a case start as far from a win as play can take it, as `farthest` does. Returns how far
    /// that is, which is 0 if there is no such start, and whether the sketch could take it. It fails if that is
    /// not found out within so many steps.
    pub fn retreat(
        &mut self,
        old: &Composition,
        sketch: &mut Sketch,
        case: usize,
        moves: RangeInclusive<u64>,
        steps: u64,
    ) -> Option<(u64, bool)> {
        let (puzzle, options) = (&old.puzzles[case], self.generator.options(steps));
        let task = Task::new(puzzle, &options);
        let found = farthest(&task, &mut self.traces, moves);
        self.steps += task.steps();
        let Some(found) = found.ok()? else { return Some((0, false)) };
        let (game, _) = Game::after(puzzle, &found.moves).ok()?;
        let sheet = &mut sketch.sheets[old.sheet_of(case)];
        Some((found.distance, self.start_at(&game.position, sheet, self.generator.freedom)))
    }

    /// Returns whether it could, which takes a grid of the board, and a right to change what is on it.
    /// A tile that `input` places must not be in the grid as well, or there would be two.
    fn start_at(&self, position: &Position, sheet: &mut Sheet, freedom: Freedom) -> bool {
        let (model, placed) = (self.generator.model, &self.generator.samples.placed);
        let grid_at = |old: &Grid| {
            let mut grid = Grid::of(old.layer, model, position);
            for square in &mut grid.squares {
                square.marks.retain(|it| {
                    !placed.contains(&Family::Marks(it.mark)) && !model.is_fen_mark(it.mark)
                });
            }
            grid
        };
        let stock = |grid: &Grid| grid.squares.iter().flat_map(|it| it.members()).counts();
        let is_allowed =
            |grid: &Grid| freedom == Freedom::All || stock(&grid_at(grid)) == stock(grid);
        let is_taken = position.board.count(placed.iter().filter_map(|it| it.kind()).collect())
            == 0
            && sheet.grids.iter().any(|it| it.layer == Layer::Board && is_allowed(it));
        for grid in
            sheet.grids.iter_mut().filter(|it| is_taken && !matches!(it.layer, Layer::Named(_)))
        {
            *grid = grid_at(grid);
        }
        is_taken
    }
}

/// The cells that the moves so far have written.
fn touched(game: &Game) -> CellSet {
    let written = game.position.log().iter().filter_map(|it| match it {
        engine::Change::Cell { index, .. } => Some(*index),
        _ => None,
    });
    CellSet::of(game.puzzle.geometry().area(), written)
}
