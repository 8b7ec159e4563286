//! Puzzles with no clues to lay or take away, whose tiles or regions alone must leave one solution.

use itertools::Itertools;

use crate::engine::{Game, Move};
use crate::format::Sketch;
use crate::generate::brush::Freedom;
use crate::generate::compose::Composition;
use crate::generate::played;
use crate::generate::violation::Violation;
use crate::solve::{Task, solutions_of};

use super::{Draft, STEPS_PER_CALL, Setter};

/// The most changes in a row that may be in vain.
const MOST_TRIES: usize = 300;
/// The steps for each cell in refuting all the rivals. A new start is likelier to succeed than a longer try.
const STEPS_FOR_RIVALS: u64 = 1_500_000;

impl<'g> Setter<'_, 'g> {
    /// Changes a board that starts full and has no solution, until its start is a quarter nearer to the goals.
    pub(super) fn approach(&mut self, sketch: &mut Sketch) -> Option<()> {
        let (case, sheet, roles) = (self.case, self.sheet, &self.worker.generator.bounds.roles);
        let faults = |it: &Composition| {
            Violation::new(Game::new(&it.puzzles[case]).scope(), &it.sketch, sheet).goals(roles)
        };
        let mut best = self.worker.sound(sketch, self.style)?;
        let ((mut least, mut repairs), mut failures) = (faults(&best), 0);
        let enough = least - least.div_ceil(4);
        while least > enough && failures < MOST_TRIES {
            let (mut new, repair) =
                (best.sketch.clone(), Vec::from_iter(self.worker.rng.pick(&repairs).cloned()));
            self.worker.apply_repairs(&repair, &best, &mut new, Freedom::All);
            failures += 1;
            if let Some(new) = self.unplayed(&new)
                && let (gap, rest) = faults(&new)
                && gap <= least
            {
                failures *= usize::from(gap == least);
                (least, repairs, best) = (gap, rest, new);
            }
        }
        *sketch = best.sketch;
        Some(())
    }

    /// A sound input that has none of the tiles that moves write.
    fn unplayed(&mut self, sketch: &Sketch) -> Option<Composition<'g>> {
        let answers = self.worker.generator.samples.answers;
        self.worker
            .sound(sketch, self.style)
            .filter(|it| it.puzzles[self.case].start.board.count(answers) == 0)
    }

    /// While there are two solutions, changes the board at a cell where they differ, so that only one of them wins.
    pub(super) fn refute_rivals(&mut self, mut draft: Draft<'g>) -> Option<Draft<'g>> {
        let area = draft.full.puzzles[self.case].geometry().area() as u64;
        self.end = self.worker.steps + STEPS_FOR_RIVALS * area;
        while self.has_time() {
            let puzzle = &draft.full.puzzles[self.case];
            let options = self.worker.generator.options(2 * STEPS_PER_CALL * area);
            let task = Task::new(puzzle, &options);
            let found = solutions_of(&task, 2);
            self.worker.steps += task.steps();
            drop(task);
            let found = found.ok().filter(|it| it.stop.is_none())?;
            let ending = |moves: &[Move]| played(puzzle, moves).0.position;
            let own = ending(&draft.solution);
            let differences = |moves: &[Move]| {
                let other = ending(moves);
                (0..puzzle.geometry().area())
                    .filter(|&it| {
                        own.board.tiles()[it] != other.board.tiles()[it]
                            || own.marks_at(it) != other.marks_at(it)
                    })
                    .collect_vec()
            };
            let rival = found
                .plans
                .iter()
                .map(|it| (it.moves(), differences(it.moves())))
                .find(|it| !it.1.is_empty());
            let Some((rival, cells)) = rival else {
                return Some(draft);
            };
            match (0..MOST_TRIES).find_map(|_| self.refute(&draft, rival, &cells)) {
                Some(new) => (draft.bare, draft.full) = (new.sketch.clone(), new),
                // One that cannot be refuted takes the solution's place.
                None => draft.solution = rival.into(),
            }
        }
        None
    }

    fn refute(
        &mut self,
        draft: &Draft<'g>,
        rival: &[Move],
        cells: &[usize],
    ) -> Option<Composition<'g>> {
        let (mut sketch, at) = (draft.full.sketch.clone(), *self.worker.rng.pick(cells)?);
        let at = self.at_or_beside(draft.full.puzzles[self.case].geometry(), at)?;
        self.rearrange(&mut sketch, &draft.full, at)?;
        let new = self.unplayed(&sketch)?;
        self.worker.steps += 20 * new.steps();
        let wins =
            |moves: &[Move]| played(&new.puzzles[self.case], moves).0.is_won().unwrap_or(false);
        (wins(&draft.solution) && !wins(rival)).then_some(new)
    }
}
