//! Puzzles with one solution, where a solution is a board that has been filled in. A spec that declares its `clues` is
//! handed on to `setting`, and the rest of this file is for one that does not.
//!
//! A solution is chosen first, and the clues are read off it. While there is a rival, the puzzle is
//! changed so that the solution stands and the rival falls. Then clues are taken away for as long as none
//! turns up.

use itertools::Itertools;

use crate::engine::{Game, Move, Position, Puzzle};
use crate::format::{Family, Grid, Sketch, Square};
use crate::model::{Layer, Members, Node, Read};
use crate::solve::{Halt, Task, random_solution, solutions_of};

use super::brush::{Brush, Freedom};
use super::compose::{Composition, Scale, Style};
use super::violation::{Change, Repair, Violation};
use super::{Obstacle, Worker};

/// The steps for each cell of a case: in one call of the solver, and in felling all the rivals.
const STEPS_PER_CALL: u64 = 200_000;
const STEPS_FOR_RIVALS: u64 = 1_500_000;
/// The most changes in search of a solvable start, and the most tries to fell one.
const MOST_CHANGES: usize = 300;
const MOST_TRIES: usize = 300;

/// One case of an input, with moves that win it.
struct Planting<'w, 'g> {
    worker: &'w mut Worker<'g>,
    style: Style<'g>,
    case: usize,
    composition: Composition<'g>,
    solution: Vec<Move>,
}

pub fn no_solution() -> Obstacle {
    Obstacle(vec!["`unique`".into()])
}

impl<'g> Worker<'g> {
    /// There is none if the rules are not of this kind.
    pub fn plant(&mut self, style: Style<'g>) -> Result<Option<Composition<'g>>, Obstacle> {
        let style = Style { is_unplayed: true, ..style };
        let start = self.scaled_regions(style)?;
        let mut composition = self.repair(&start, style)?;
        let (cases, generator) = (composition.puzzles.len(), self.generator);
        for case in 0..cases {
            if let Some(clues) = &generator.model.clues {
                let Some(set) = self.set(clues, composition, case, style)? else { return Ok(None) };
                composition = set;
                continue;
            }
            let mut planting =
                Planting { worker: self, style, case, composition, solution: Vec::new() };
            if !planting.choose_solution()? {
                return Ok(None);
            }
            planting.give_away();
            planting.fell_rivals()?;
            planting.take_away();
            composition = planting.composition;
        }
        let composition =
            self.compose(&composition.sketch, Style { is_unplayed: false, ..style })?;
        if composition.gap > 0 { Err(composition.obstacle()) } else { Ok(Some(composition)) }
    }

    /// The single values of an input in which regions that it counts are as large as the sample's, whatever the board's size.
    fn scaled_regions(&mut self, style: Style<'g>) -> Result<Sketch, Obstacle> {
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

impl<'g> Planting<'_, 'g> {
    fn sheet(&self) -> usize {
        self.composition.sheet_of(self.case)
    }

    fn area(&self) -> u64 {
        self.composition.puzzles[self.case].geometry().area() as u64
    }

    /// Where the rules cannot be met even without the clues, a start that is full is brought nearer to them.
    fn choose_solution(&mut self) -> Result<bool, Obstacle> {
        let generator = self.worker.generator;
        for _ in 0..MOST_CHANGES {
            let mut puzzle = self.composition.puzzles[self.case].clone();
            puzzle.model = generator.unclued.clone();
            let options = generator.options(self.area() * STEPS_FOR_RIVALS);
            let task = Task::new(&puzzle, &options);
            let found = random_solution(&task, None, |count| self.worker.rng.below(count));
            self.worker.steps += task.steps();
            match found {
                Ok(Some(solution)) => {
                    let sketch = self.composition.sketch.clone();
                    return self.adopt(&sketch, solution).map(|()| true).ok_or_else(no_solution);
                }
                Ok(None) if generator.model.blank.is_none() && self.approach() => {}
                Err(Halt::Declined(_)) => return Ok(false),
                _ => break,
            }
        }
        Err(no_solution())
    }

    /// Returns whether the start has come nearer to the goal.
    fn approach(&mut self) -> bool {
        let (first, mut repairs) = self.faults(&self.composition, &[]);
        let (mut least, mut idle) = (first, 0..MOST_TRIES / 4);
        while idle.next().is_some() {
            let mut sketch = self.composition.sketch.clone();
            let hint = Vec::from_iter(self.worker.rng.pick(&repairs).cloned());
            self.worker.apply_repairs(&hint, &self.composition, &mut sketch, Freedom::All);
            let Some(new) =
                self.worker.sound(&sketch, self.style).filter(|it| self.is_unplayed(it))
            else {
                continue;
            };
            let (gap, rest) = self.faults(&new, &[]);
            idle = if gap < least { 0..MOST_TRIES } else { idle };
            if gap <= least {
                (least, repairs, self.composition) = (gap, rest, new);
            }
            if least + first / 8 < first {
                break;
            }
        }
        least < first
    }

    fn is_unplayed(&self, composition: &Composition) -> bool {
        composition.puzzles[self.case].start.board.count(self.worker.generator.samples.answers) == 0
    }

    /// How far the goals are from holding after those of the moves that are legal.
    fn faults(&self, composition: &Composition, moves: &[Move]) -> (u64, Vec<Repair>) {
        let puzzle = &composition.puzzles[self.case];
        let (mut game, made) = played(puzzle, moves);
        let violation = Violation::new(game.scope(), &composition.sketch, self.sheet());
        let (gap, repairs) = violation.goals(&self.worker.generator.bounds.roles);
        (gap.saturating_add(u64::from(!puzzle.allows(made))), repairs)
    }

    /// The input with the clues that make these moves win, if any do.
    fn with_clues(&mut self, sketch: &Sketch, moves: &[Move]) -> Option<Composition<'g>> {
        let generator = self.worker.generator;
        let first = self.worker.compose(sketch, self.style).ok()?;
        let (gap, repairs) = self.faults(&first, moves);
        self.worker.steps += 20 * first.steps();
        let is_clue = |hint: &&Repair| match &hint.change {
            Change::Value { to, .. } => to.is_some(),
            Change::Member { family, .. } => {
                family.kind().is_none_or(|it| generator.samples.scenery.contains(it))
            }
            Change::Cells { .. } => false,
        };
        let mut sketch = first.sketch.clone();
        repairs.iter().filter(is_clue).for_each(|hint| generator.assign(hint, &mut sketch));
        if gap == 0 || sketch == first.sketch {
            return (gap == 0 && first.gap == 0).then_some(first);
        }
        self.worker.sound(&sketch, self.style).filter(|it| self.faults(it, moves).0 == 0)
    }

    fn adopt(&mut self, sketch: &Sketch, solution: Vec<Move>) -> Option<()> {
        self.composition = self.with_clues(sketch, &solution)?;
        self.solution = solution;
        Some(())
    }

    /// Writes the whole solution into the input, if inputs hold what moves write.
    fn give_away(&mut self) {
        let generator = self.worker.generator;
        if (generator.samples.answers & generator.samples.usual).is_empty() {
            return;
        }
        let (mut sketch, sheet) = (self.composition.sketch.clone(), self.sheet());
        let ending = self.ending(&self.composition, &self.solution);
        for (grid, legend) in
            sketch.sheets[sheet].grids.iter_mut().zip(&self.composition.legends[sheet])
        {
            let given = Grid::of(grid.layer, generator.model, &ending).squares.into_iter();
            let given =
                grid.squares.iter_mut().zip(given).filter(|it| legend.spell(&it.1, true).is_some());
            given.for_each(|(square, given)| *square = given);
        }
        self.adopt(&sketch, self.solution.clone());
    }

    fn ending(&self, composition: &Composition, moves: &[Move]) -> Position {
        played(&composition.puzzles[self.case], moves).0.position
    }

    /// The cells in which the boards after two lists of moves differ.
    fn differences(&self, composition: &Composition, moves: [&[Move]; 2]) -> Vec<usize> {
        let (model, [one, other]) =
            (self.worker.generator.model, moves.map(|it| self.ending(composition, it)));
        let differs = |&index: &usize| {
            one.board.tiles()[index] != other.board.tiles()[index]
                || model.has_changing_marks() && one.marks_at(index) != other.marks_at(index)
        };
        (0..one.board.tiles().len()).filter(differs).collect()
    }

    /// Another solution, if there is one. It fails if that is not found out.
    fn rival(&mut self, composition: &Composition) -> Result<Option<Vec<Move>>, Obstacle> {
        let options = self.worker.generator.options(self.area() * STEPS_PER_CALL);
        let task = Task::new(&composition.puzzles[self.case], &options);
        let found = solutions_of(&task, 2);
        self.worker.steps += task.steps();
        let found = found?;
        let is_other =
            |moves: &&[Move]| !self.differences(composition, [moves, &self.solution]).is_empty();
        match found.plans.iter().map(|it| it.moves()).find(is_other) {
            Some(rival) if found.plans.len() > 1 => Ok(Some(rival.into())),
            _ if found.stop.is_none() && found.plans.len() == 1 => Ok(None),
            _ => Err(no_solution()),
        }
    }

    fn fell_rivals(&mut self) -> Result<(), Obstacle> {
        let end = self.worker.steps + self.area() * STEPS_FOR_RIVALS;
        while self.worker.steps < end {
            let Some(rival) = self.rival(&self.composition.clone())? else { return Ok(()) };
            let cells = self.differences(&self.composition, [&rival, &self.solution]);
            // What cannot be felled takes the solution's place.
            if (0..MOST_TRIES).find_map(|_| self.fell(&rival, &cells)).is_none() {
                self.solution = rival;
            }
        }
        Err(no_solution())
    }

    /// Tries one change, to the input or to the solution, near the `cells` in which a rival differs.
    fn fell(&mut self, rival: &[Move], cells: &[usize]) -> Option<()> {
        let (mut sketch, mut solution, sheet) =
            (self.composition.sketch.clone(), self.solution.clone(), self.sheet());
        let (generator, rng) = (self.worker.generator, &mut self.worker.rng);
        let grids = sketch.sheets[sheet].grids.iter_mut().zip(&self.composition.legends[sheet]);
        match rng.shuffled(grids.filter(|it| !matches!(it.0.layer, Layer::Named(_)))).pop() {
            Some((grid, legend)) if rng.below(3) > 0 => {
                let index = *rng.pick(cells)?;
                let mut brush = Brush::new(generator, grid, legend, Freedom::All, rng);
                let index = if brush.rng.one_in(2) { index } else { brush.near(index)? };
                brush.stroke_at(index)?;
            }
            _ => {
                let own = rival.iter().filter(|it| !solution.contains(it)).collect_vec();
                match rng.pick(&own) {
                    Some(&chosen) => solution.insert(0, chosen.clone()),
                    None => solution.retain(|it| rival.contains(it) || rng.one_in(2)),
                }
            }
        }
        let new = self.with_clues(&sketch, &solution)?;
        let is_felled = self.faults(&new, rival).0 > 0 && new.sketch != self.composition.sketch;
        let may_give = !(generator.samples.answers & generator.samples.usual).is_empty();
        (is_felled && (may_give || self.is_unplayed(&new)))
            .then(|| (self.composition, self.solution) = (new, solution))
    }

    /// No clue goes if the user's conditions would be the worse for it.
    fn take_away(&mut self) {
        let (sheet, style) = (self.sheet(), Style { is_unplayed: false, ..self.style });
        let grids = self.composition.sketch.sheets[sheet].grids.iter().enumerate();
        let places = grids
            .flat_map(|(place, grid)| (0..grid.squares.len()).map(move |index| (place, index)));
        let Ok(mut gap) = self.worker.compose(&self.composition.sketch, style).map(|it| it.gap)
        else {
            return;
        };
        for (place, index) in self.worker.rng.shuffled(places.collect_vec()) {
            let mut sketch = self.composition.sketch.clone();
            let square = &mut sketch.sheets[sheet].grids[place].squares[index];
            let Some(plainer) = self.plainer(square) else { continue };
            *square = plainer;
            if let Ok(new) = self.worker.compose(&sketch, style)
                && new.gap <= gap
                && self.worker.sound(&sketch, self.style).is_some()
                && self.faults(&new, &self.solution).0 == 0
                && matches!(self.rival(&new), Ok(None))
            {
                (gap, self.composition) = (new.gap, new);
            }
        }
    }

    /// What a cell says without its clue. A number that is scenery leaves a wall, if there are walls.
    fn plainer(&self, square: &Square) -> Option<Square> {
        let (model, samples) = (self.worker.generator.model, &self.worker.generator.samples);
        let kind = square.tile.kind();
        if let Some(clue) =
            square.marks.iter().find(|it| !samples.is_everywhere(Family::Marks(it.mark)))
        {
            return Some(square.without(clue.mark));
        }
        let plain = |kind| {
            if let Members::One(tile) = model.kind(kind).members { Some(tile) } else { None }
        };
        let wall = (samples.scenery & samples.usual).iter().find_map(plain);
        let tile = match plain(kind) {
            _ if samples.answers.contains(kind) => model.blank?,
            None if samples.scenery.contains(kind) => wall.or(model.blank)?,
            _ => return None,
        };
        Some(Square { tile, ..square.clone() })
    }
}

/// The game after those of the moves that are legal, and their number.
pub fn played<'p>(puzzle: &'p Puzzle, moves: &[Move]) -> (Game<'p>, u64) {
    let mut game = Game::new(puzzle);
    let made = moves.iter().filter(|chosen| game.play(chosen).is_ok()).count();
    (game, made as u64)
}
