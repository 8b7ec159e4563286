//! Sets a puzzle that is filled in and has one solution.
//!
//! 1. A solution is chosen at random, for a board with no clues or, if the rules need some, with a few at random places.
//! 2. Every clue that fits the solution is laid.
//! 3. Cells in which another solution differs are pinned, until there is no other. Each pin is then pulled out, and the
//!    board round it is made anew until the solution stands without the pin. So there is always progress to measure.
//! 4. Clues are taken away for as long as one solution is left.
//!
//! Clues that only make sense in pairs go another way, which is in `links`. A puzzle with no clues at all is in `clueless`.

mod clueless;
mod clues;
mod links;
mod reading;
mod scenery;
mod shaking;
mod slots;

use std::sync::Arc;

use itertools::Itertools;

use crate::engine::{Game, Move, Puzzle};
use crate::format::Sketch;
use crate::grid::CellSet;
use crate::model::{Clues, Layer, Model, Node, Value};
use crate::solve::{Difficulty, Halt, Narrowing, Task, doubts, random_solution};

use super::compose::{Composition, Style};

use super::{Obstacle, Worker, played};
pub use clues::inferred_clues;
use clues::{without_clues, without_tests_of_clues};
use slots::Slot;

/// The steps for each cell of a case: in one call of the solver, in coming to one solution, and in taking clues away.
const STEPS_PER_CALL: u64 = 100_000;
const STEPS_FOR_PINS: u64 = 16_000_000;
const STEPS_FOR_THINNING: u64 = 2_000_000;
/// The most tries at a first solution, and at pulling out one pin.
const MOST_STARTS: usize = 60;
/// One start in so many is without clues again.
const RETRY_BARE: usize = 8;
const MOST_SHAKES: usize = 60;
const TRIES_BEFORE_SHRINKING: usize = 14;

struct Setter<'w, 'g> {
    worker: &'w mut Worker<'g>,
    style: Style<'g>,
    clues: &'g Clues,
    case: usize,
    sheet: usize,
    orbits: Vec<Vec<Slot>>,
    /// The most that the user's conditions allow.
    skill: Difficulty,
    /// Whether clues must be placed before a solution is sought.
    is_scattered: bool,
    /// The rules by which a solution is chosen if they must, and if they need not.
    unclued: Arc<Model>,
    clueless: Arc<Model>,
    /// The worker's steps at which it gives up.
    end: u64,
}

/// A puzzle in the making.
struct Draft<'g> {
    /// With only the clues that were placed before the solution.
    bare: Sketch,
    full: Composition<'g>,
    solution: Vec<Move>,
}

impl<'g> Worker<'g> {
    /// A new input. There is none if the puzzle is not one of filling in.
    pub fn set(&mut self, style: Style<'g>) -> Result<Option<Composition<'g>>, Obstacle> {
        let Some(clues) = &self.generator.clues else { return Ok(None) };
        let style = Style { is_unplayed: true, ..style };
        let start = self.scaled_regions(style)?;
        let mut input = self.repair(&start, style)?;
        for case in 0..input.puzzles.len() {
            let Some(set) = self.set_case(clues, input, case, style)? else { return Ok(None) };
            input = set;
        }
        let input = self.compose(&input.sketch, Style { is_unplayed: false, ..style })?;
        if input.gap > 0 { Err(input.obstacle()) } else { Ok(Some(input)) }
    }

    /// The input with one case set anew.
    fn set_case(
        &mut self,
        clues: &'g Clues,
        old: Composition<'g>,
        case: usize,
        style: Style<'g>,
    ) -> Result<Option<Composition<'g>>, Obstacle> {
        let (sheet, generator) = (old.sheet_of(case), self.generator);
        let end = self.steps + STEPS_FOR_PINS * old.puzzles[case].geometry().area() as u64;
        let orbits = generator.orbits(clues, &old.sketch.sheets[sheet]);
        let (query, mut game) = (&generator.model.query, Game::new(&old.puzzles[case]));
        let mut is_allowed = |skill: Difficulty| {
            let mut scope = game.scope();
            scope.frame.bind(query.difficulty, Value::Number(skill as i64));
            let is_own = |slot| slot == query.difficulty;
            let others = generator
                .model
                .metrics
                .iter()
                .map(|it| it.slot)
                .chain(query.slots())
                .filter(|&it| !is_own(it));
            let mut own =
                generator.solved.iter().filter(|it| !others.clone().any(|slot| it.uses(slot)));
            own.all(|it| scope.truth(it).unwrap_or(true))
        };
        let skill =
            Difficulty::ALL.into_iter().rfind(|&it| is_allowed(it)).unwrap_or(Difficulty::Search);
        let unclued = without_clues(generator.model, clues, generator.samples.scenery);
        let mut setter = Setter {
            worker: self,
            style,
            clues,
            case,
            sheet,
            orbits,
            skill,
            is_scattered: false,
            clueless: without_tests_of_clues(&unclued, clues).into(),
            unclued: unclued.into(),
            end,
        };
        let (bare, steps) =
            (setter.cleared(&old), STEPS_FOR_THINNING * old.puzzles[case].geometry().area() as u64);
        if let Some(linked) = setter.linked(&bare, 2 * steps) {
            return Ok(Some(linked));
        }
        let draft = match setter.begin(&old, &bare) {
            Ok(draft) => draft.ok_or_else(|| {
                Obstacle(vec![
                    "finding any solution of a board without clues; perhaps this size has none"
                        .into(),
                ])
            })?,
            Err(_) => return Ok(None),
        };

        let draft = if setter.orbits.is_empty() && clues.inputs.is_empty() {
            setter.refute_rivals(draft)
        } else {
            setter.unpin(draft)
        }
        .ok_or_else(|| Obstacle(vec!["`unique`".into()]))?;
        let end = setter.worker.steps + steps;
        Ok(Some(setter.thin(draft, end)))
    }
}

impl<'g> Setter<'_, 'g> {
    /// An input with its scenery alone.
    fn cleared(&mut self, old: &Composition<'g>) -> Sketch {
        let (mut bare, samples) = (old.sketch.clone(), &self.worker.generator.samples);
        let is_loose = |slot: &&Slot| {
            slot.index().is_some() && !slot.families().iter().any(|&it| self.is_kept(it, samples))
        };
        for slot in self.orbits.iter().flatten().filter(is_loose) {
            slot.put(&mut bare.sheets[self.sheet], &old.legends[self.sheet], None);
        }
        let (model, sample) =
            (self.worker.generator.model, self.style.sample.and_then(|it| it.sheets.last()));
        for (grid, legend) in bare.sheets[self.sheet].grids.iter_mut().zip(&old.legends[self.sheet])
        {
            // A tile that is written as a space shapes the board. It stays as in a sample of the same size, or else goes.
            let like = sample
                .iter()
                .flat_map(|it| &it.grids)
                .find(|it| (it.layer, it.geometry) == (Layer::Board, grid.geometry));
            let is_void = |tile| model.blank != Some(tile) && model.glyph(tile, &[]) == " ";
            for (index, square) in
                grid.squares.iter_mut().enumerate().filter(|_| grid.layer == Layer::Board)
            {
                square.marks.retain(|it| {
                    model.marks[it.mark].side().is_none() || !self.clues.marks.contains(&it.mark)
                });
                match like.map(|it| it.squares[index].tile).filter(|&it| is_void(it)) {
                    Some(void) => *square = void.into(),
                    None if samples.answers.contains(square.tile.kind())
                        || is_void(square.tile) =>
                    {
                        square.tile = legend.ground().tile
                    }
                    None => {}
                }
            }
        }
        self.choose_words(&mut bare);
        self.mirror(&mut bare);
        self.furnish(&mut bare, old);
        bare
    }

    /// It fails if `sat` does not take the puzzle.
    fn begin(&mut self, old: &Composition<'g>, bare: &Sketch) -> Result<Option<Draft<'g>>, Halt> {
        let (mut bare, answers) = (bare.clone(), self.worker.generator.samples.answers);
        let can_scatter = !self.clues.kinds.without(answers).is_empty()
            || !self.clues.marks.is_empty() && self.clues.kinds.is_empty();
        for start in 0..if can_scatter { MOST_STARTS } else { MOST_STARTS / 6 } {
            let mut sketch = bare.clone();
            if self.is_scattered {
                self.scatter(&mut sketch, old);
            }
            let Ok(input) = self.worker.compose(&sketch, self.style) else { continue };
            let solution = self.solve(&input, &[], None)?.filter(|it| !it.is_empty());
            let is_solved = solution.is_some();
            let draft = solution.and_then(|it| self.draft(&input, it, None, &[]));
            let has_clue = |it: &Draft| {
                self.orbits
                    .iter()
                    .any(|orbit| orbit[0].get(&it.full.sketch.sheets[self.sheet]).is_some())
            };
            match draft.filter(|it| !can_scatter || has_clue(it)) {
                Some(draft) => return Ok(Some(draft)),
                None if !self.has_time() => break,
                // If a board without clues has no solution, or none that allows a clue, then clues take up room.
                None => self.is_scattered = can_scatter && start % RETRY_BARE != RETRY_BARE - 1,
            }
            if !is_solved && self.worker.generator.model.blank.is_none() {
                self.approach(&mut bare);
            } else if self.orbits.is_empty() {
                break;
            } else if !is_solved {
                self.unclutter(&mut bare, old);
                if !can_scatter {
                    self.redraw(&mut bare, old);
                }
            }
        }
        Ok(None)
    }

    /// With the conditions on clues.
    fn strictly(&self) -> Style<'g> {
        Style { is_unplayed: false, ..self.style }
    }

    /// Brings the clues that are words as near as it can to what the input requires of them.
    fn choose_words(&mut self, sketch: &mut Sketch) -> Option<()> {
        let mut best = self.worker.compose(sketch, self.strictly()).ok()?;
        for slot in
            self.orbits.iter().flatten().filter(|it| self.is_word(it)).cloned().collect_vec()
        {
            for content in self.worker.generator.contents(&slot, &[], &best.puzzles[self.case]) {
                slot.put(&mut sketch.sheets[self.sheet], &[], content);
                let new = (best.gap > 0).then(|| self.worker.compose(sketch, self.strictly()).ok());
                best = new.flatten().filter(|it| it.gap < best.gap).unwrap_or(best);
                sketch.clone_from(&best.sketch);
            }
        }
        Some(())
    }

    /// Whether a family is in every cell of the samples, and is not what moves write.
    fn is_kept(&self, family: crate::format::Family, samples: &super::samples::Samples) -> bool {
        samples.is_everywhere(family)
            && family.kind().is_none_or(|it| !samples.answers.contains(it))
    }

    fn draft(
        &mut self,
        bare: &Composition<'g>,
        solution: Vec<Move>,
        old: Option<&Sketch>,
        near: &[usize],
    ) -> Option<Draft<'g>> {
        let (bare, full) = self.with_clues(bare, &solution, old, near)?;
        let full = self.worker.compose(&full, self.strictly()).ok()?;
        played(&full.puzzles[self.case], &solution).0.is_won().ok()?.then_some(Draft {
            bare,
            full,
            solution,
        })
    }

    /// The puzzle after those moves of a solution that are outside the `open` cells, and those moves.
    fn pinned(
        &self,
        of: &Composition,
        solution: &[Move],
        open: Option<&CellSet>,
    ) -> (Puzzle, Vec<Move>) {
        let puzzle = &of.puzzles[self.case];
        let cell = |it: &Move| puzzle.geometry().index(it.args.iter().find_map(|it| it.as_cell())?);
        let is_pinned =
            |it: &&Move| open.zip(cell(it)).is_some_and(|(open, index)| !open.contains(index));
        let kept = solution.iter().filter(is_pinned).cloned().collect_vec();
        (puzzle.starting_at(played(puzzle, &kept).0.position), kept)
    }

    /// A solution at random, whatever the values of the clues. Outside the `open` cells it is the `old` one.
    fn solve(
        &mut self,
        bare: &Composition,
        old: &[Move],
        open: Option<CellSet>,
    ) -> Result<Option<Vec<Move>>, Halt> {
        let (generator, (mut puzzle, kept)) =
            (self.worker.generator, self.pinned(bare, old, open.as_ref()));
        puzzle.model = if self.is_scattered { &self.unclued } else { &self.clueless }.clone();
        let options = generator.options(10 * STEPS_PER_CALL * puzzle.geometry().area() as u64);
        let task = Task::new(&puzzle, &options);
        let found = random_solution(&task, open, |count| self.worker.rng.below(count));
        self.worker.steps += task.steps();
        match found {
            Err(why @ Halt::Declined(_)) => Err(why),
            found => Ok(found.ok().flatten().map(|it| [kept, it].concat())),
        }
    }

    /// The cells that are not settled, given those that are pinned. It fails if that is not found out.
    fn doubts(
        &mut self,
        of: &Composition,
        solution: &[Move],
        pins: &[usize],
    ) -> Option<Vec<usize>> {
        let area = of.puzzles[self.case].geometry().area();
        let open = (!pins.is_empty()).then(|| CellSet::of(area, pins.iter().copied()).complement());
        let (puzzle, _) = self.pinned(of, solution, open.as_ref());
        let options = self.worker.generator.options(STEPS_PER_CALL * area as u64);
        let (task, ending) =
            (Task::new(&puzzle, &options), played(&of.puzzles[self.case], solution).0.position);
        let found =
            doubts(&task, &Narrowing { greatest_tile: None, cells: open }, &ending, self.skill);
        self.worker.steps += task.steps();
        found.ok()
    }

    fn unpin(&mut self, mut draft: Draft<'g>) -> Option<Draft<'g>> {
        let (mut pins, least) = (Vec::new(), draft.solution.len() / 2);
        self.pin(&draft, &mut pins)?;
        while let Some(pin) = pins.pop() {
            let open = self.doubts(&draft.full, &draft.solution, &pins).unwrap_or(vec![pin]);
            for tries in (0..).take_while(|_| !open.is_empty()) {
                (tries < MOST_SHAKES && self.has_time()).then_some(())?;
                let at =
                    if self.worker.rng.one_in(2) { pin } else { *self.worker.rng.pick(&open)? };
                let new = self.shake(&draft, at, tries).filter(|it| it.solution.len() >= least);
                let Some(new) = new else { continue };
                // A puzzle with less to solve is progress even if it leaves doubts, since that cannot go on for ever.
                let is_smaller = tries >= TRIES_BEFORE_SHRINKING
                    && new.solution.len() < draft.solution.len()
                    && new.bare != draft.bare;
                if is_smaller
                    || self.doubts(&new.full, &new.solution, &pins).is_some_and(|it| it.is_empty())
                {
                    draft = new;
                    if is_smaller {
                        self.pin(&draft, &mut pins)?;
                    }
                    break;
                }
            }
        }
        Some(draft)
    }

    /// Adds pins until no doubt is left.
    fn pin(
        &mut self,
        Draft { full, solution, .. }: &Draft<'g>,
        pins: &mut Vec<usize>,
    ) -> Option<()> {
        while self.has_time() {
            let all =
                (0..full.puzzles[self.case].geometry().area()).filter(|it| !pins.contains(it));
            let open = self.doubts(full, solution, pins).unwrap_or_else(|| all.collect());
            if open.is_empty() {
                return Some(());
            }
            let count = 1 + open.len() / 12;
            pins.extend(self.worker.rng.shuffled(open).into_iter().take(count));
        }
        None
    }

    fn has_time(&self) -> bool {
        self.worker.steps < self.end && !self.worker.generator.is_cancelled()
    }

    /// Several clues go at once for as long as that succeeds. What moves write goes first, so that the other clues matter.
    /// None goes if the user's conditions would be the worse for it.
    fn thin(&mut self, Draft { full, solution, .. }: Draft<'g>, end: u64) -> Composition<'g> {
        let (generator, style, mut best) = (self.worker.generator, self.strictly(), full);

        let is_loose = |orbit: &&Vec<Slot>| {
            orbit[0].get(&best.sketch.sheets[self.sheet]).is_some()
                && !self.is_word(&orbit[0])
                && !orbit[0].families().iter().any(|&it| self.is_kept(it, &generator.samples))
        };
        let is_answer = |it: &Vec<Slot>| {
            it[0]
                .families()
                .iter()
                .any(|it| it.kind().is_some_and(|it| generator.samples.answers.contains(it)))
        };
        let loose = self.orbits.iter().filter(is_loose).cloned().collect_vec();
        let (answers, others): (Vec<_>, Vec<_>) =
            self.worker.rng.shuffled(loose).into_iter().partition(is_answer);
        let (all, mut done) = ([answers, others].concat(), 0);
        let mut count = 1 + all.len() / 8;
        while done < all.len() && self.worker.steps < end && !generator.is_cancelled() {
            let (mut sketch, batch) =
                (best.sketch.clone(), &all[done..all.len().min(done + count)]);
            let cleared = batch.iter().flatten().try_for_each(|it| {
                it.put(&mut sketch.sheets[self.sheet], &best.legends[self.sheet], None)
            });
            let new = cleared
                .and_then(|()| self.worker.compose(&sketch, style).ok())
                .filter(|new| new.gap <= best.gap);
            let new = new
                .filter(|it| played(&it.puzzles[self.case], &solution).0.is_won().unwrap_or(false));
            match new.filter(|it| self.doubts(it, &solution, &[]).is_some_and(|it| it.is_empty())) {
                Some(new) => (best, done) = (new, done + count),
                None if count > 1 => count /= 2,
                None => done += 1,
            }
        }
        best
    }
}
