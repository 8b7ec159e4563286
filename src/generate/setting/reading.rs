//! Reads the clues off a solution, by trying each on the board that the solution ends with.

use itertools::Itertools;

use crate::engine::{Game, Move, Puzzle};
use crate::format::{Family, Sketch};
use crate::generate::compose::Composition;
use crate::generate::played;
use crate::generate::violation::{Change, Repair, Violation};
use crate::model::{Node, Read};
use crate::sorting::Ordered;

use super::Setter;
use super::slots::{Content, Slot};

/// The steps that one look at the goals is charged, for each cell.
const STEPS_PER_LOOK: u64 = 30;

/// An input, and the same case as a puzzle that starts where the solution ends.
struct Reading<'r, 'g> {
    of: &'r Composition<'g>,
    sheet: usize,
    sketch: Sketch,
    ended: Puzzle,
    looks: u64,
}

impl Reading<'_, '_> {
    fn get(&self, slot: &Slot) -> Content {
        slot.get(&self.sketch.sheets[self.sheet])
    }

    fn put(&mut self, slot: &Slot, content: Content) -> Option<()> {
        let sheet = &mut self.sketch.sheets[self.sheet];
        slot.put(sheet, &self.of.legends[self.sheet], content)?;
        slot.copy(sheet, &mut self.ended);
        Some(())
    }

    /// Whether the goals still hold after a slot has changed. Only those that read a mark can depend on it.
    fn is_won(&mut self, slot: &Slot) -> bool {
        self.looks += 1;
        let may_depend = |read: Read| {
            slot.families().iter().any(|&it| it.kind().is_some() || matches!(read, Read::Mark(mark) | Read::ChangingMark(mark) if it == Family::Marks(mark)))
        };
        let mut goals = self
            .ended
            .model
            .goals
            .iter()
            .filter(|it| slot.index().is_none() || it.reads(&may_depend));
        let mut game = Game::new(&self.ended);
        goals.all(|it| game.scope().truth(it).unwrap_or(false))
    }
}

impl<'g> Setter<'_, 'g> {
    /// The input with every clue that a solution allows, if its own clues can be made to fit. `near` cells have changed
    /// since the `old` one was made, and elsewhere its clues are tried first.
    pub(super) fn with_clues(
        &mut self,
        bare: &Composition<'g>,
        solution: &[Move],
        old: Option<&Sketch>,
        near: &[usize],
    ) -> Option<(Sketch, Sketch)> {
        let puzzle = &bare.puzzles[self.case];
        let ended = puzzle.starting_at(played(puzzle, solution).0.position);
        let mut reading =
            Reading { of: bare, sheet: self.sheet, sketch: bare.sketch.clone(), ended, looks: 0 };
        let fitted = self.fit(&mut reading, near).map(|()| reading.sketch.clone());
        if fitted.is_some() {
            self.saturate(&mut reading, old, near);
        }
        self.worker.steps += reading.looks * STEPS_PER_LOOK * puzzle.geometry().area() as u64;
        Some((fitted?, reading.sketch))
    }

    fn gap(&self, reading: &mut Reading) -> (u64, Vec<Repair>) {
        reading.looks += 5;
        let mut game = Game::new(&reading.ended);
        Violation::new(game.scope(), &reading.sketch, self.sheet)
            .goals(&self.worker.generator.bounds.roles)
    }

    /// Gives the clues the values with which the goals hold. Where a goal says what a value must be, that
    /// is taken. Otherwise each is tried.
    fn fit(&self, reading: &mut Reading, near: &[usize]) -> Option<()> {
        let slots = self.orbits.iter().flatten();
        // The lack of a mark may be what is wrong.
        let is_mark = |slot: &Slot| {
            !self.is_scattered
                && slot.families().iter().all(|&it| {
                    it.kind().is_none() && !self.worker.generator.samples.is_everywhere(it)
                })
        };
        let slots =
            slots.filter(|it| it.index().is_none() || reading.get(it).is_some() || is_mark(it));
        let (mut slots, far): (Vec<_>, Vec<_>) =
            slots.partition(|it| it.index().is_some_and(|it| near.contains(&it)));
        slots.extend(far);
        let mut gap = self.follow_repairs(reading, &slots);
        for &slot in &slots {
            if self.is_word(slot) {
                gap = self.reword(reading, slot, &slots, gap);
                continue;
            }
            let (own, before) = (reading.get(slot), gap);
            let mut best = own;
            let mut contents = self.worker.generator.contents(
                slot,
                &reading.of.legends[self.sheet],
                &reading.ended,
            );
            contents.splice(
                ..0,
                (is_mark(slot) && slot.index().is_some() && own.is_some()).then_some(None),
            );
            for content in contents {
                if gap == 0 {
                    break;
                }
                let Some(()) = reading.put(slot, content) else { continue };
                let new = self.gap(reading).0;
                // Past the right number, each greater one is worse.
                if new < gap {
                    (gap, best) = (new, content);
                } else if new > gap
                    && (gap < before || content > own)
                    && content.is_some_and(|it| it.1 > 9)
                {
                    break;
                }
            }
            reading.put(slot, best);
        }
        (gap == 0 || self.follow_repairs(reading, &self.orbits.iter().flatten().collect_vec()) == 0)
            .then_some(())
    }

    pub(super) fn is_word(&self, slot: &Slot) -> bool {
        matches!(slot, Slot::Value(key) if self.worker.generator.model.words.contains_key(&key.0))
    }

    /// A word says what the numbers mean, so each is tried with the numbers that it calls for.
    fn reword(&self, reading: &mut Reading, slot: &Slot, slots: &[&Slot], mut gap: u64) -> u64 {
        for content in self.worker.generator.contents(slot, &[], &reading.ended) {
            if gap > 0 && content != reading.get(slot) {
                let before = (reading.sketch.clone(), reading.ended.clone());
                reading.put(slot, content);
                match self.follow_repairs(reading, slots) {
                    new if new < gap => gap = new,
                    _ => (reading.sketch, reading.ended) = before,
                }
            }
        }
        gap
    }

    fn follow_repairs(&self, reading: &mut Reading, slots: &[&Slot]) -> u64 {
        let (gap, repairs) = self.gap(reading);
        for repair in &repairs {
            if let Change::Value { key, to: Some(list) } = &repair.change
                && self.clues.inputs.contains(&key.0)
                && self.worker.generator.is_list(key.0)
            {
                let sheet = &mut reading.sketch.sheets[repair.sheet];
                sheet.values.insert(key.clone(), list.clone());
                Slot::Value(key.clone()).copy(sheet, &mut reading.ended);
            }
            let found = slots.iter().find_map(|&slot| match (&repair.change, slot) {
                (Change::Value { key, to: Some(to) }, Slot::Value(own)) if key == own => {
                    Some((slot, (None, *to.first()?)))
                }
                (&Change::Member { index, family, value }, _)
                    if slot.index() == Some(index) && slot.families().contains(&family) =>
                {
                    Some((slot, (Some(family), value)))
                }
                _ => None,
            });
            found.into_iter().for_each(|(slot, content)| _ = reading.put(slot, Some(content)));
        }
        if repairs.is_empty() { gap } else { self.gap(reading).0 }
    }

    /// Lays a clue in each empty slot that has one which fits. What moves write is given as it is.
    fn saturate(&self, reading: &mut Reading, old: Option<&Sketch>, near: &[usize]) {
        let (generator, puzzle) = (self.worker.generator, &reading.of.puzzles[self.case]);
        let geometry = puzzle.geometry();
        let is_near = |index: usize| {
            near.iter().any(|&it| (geometry.cell(it) - geometry.cell(index)).length() <= 2)
        };
        let takes_room = |slot: &Slot| {
            self.is_scattered
                && slot
                    .families()
                    .iter()
                    .any(|it| it.kind().is_some_and(|it| !generator.samples.answers.contains(it)))
        };
        for orbit in self
            .orbits
            .iter()
            .filter(|orbit| orbit.iter().all(|it| reading.get(it).is_none() && !takes_room(it)))
            .collect_vec()
        {
            let are_laid = orbit.iter().all(|slot| {
                let known = old.map(|it| slot.get(&it.sheets[self.sheet]));
                let written = slot.index().map(|it| reading.ended.start.board.tiles()[it]);
                let written = written.filter(|&it| {
                    slot.families().iter().any(|family| family.kind().is_some())
                        && Some(it) != slot.index().map(|it| puzzle.start.board.tiles()[it])
                });
                if let Some(tile) = written {
                    let family =
                        slot.families().iter().copied().find(|it| it.kind() == Some(tile.kind()));
                    return family.is_some()
                        && reading.put(slot, Some((family, tile.value()))).is_some();
                }
                let is_far = known == Some(None) && slot.index().is_some_and(|it| !is_near(it));
                let all = (!is_far)
                    .then(|| generator.contents(slot, &reading.of.legends[self.sheet], puzzle));
                // A value changes little, if at all.
                let change = |it: &Content| {
                    known
                        .flatten()
                        .zip(*it)
                        .map(|(old, new)| (old.0 != new.0, old.1.abs_diff(new.1)))
                };
                let mut contents = all.into_iter().flatten().ordered_by(change);
                let before = reading.get(slot);
                let is_laid =
                    contents.any(|it| reading.put(slot, it).is_some() && reading.is_won(slot));
                if !is_laid && reading.get(slot) != before {
                    reading.put(slot, before);
                }
                is_laid
            });
            // A clue must not be left without its image.
            for slot in orbit.iter().filter(|_| !are_laid) {
                if reading.get(slot).is_some() {
                    reading.put(slot, None);
                }
            }
        }
    }
}
