//! Clues that the solution links in pairs. They cannot be read off it, or taken away one at a time. Instead the board is
//! packed with links of one move each, and those are joined and drawn out for as long as one solution is left.

use itertools::Itertools;

use crate::engine::{Game, Move};
use crate::format::Sketch;
use crate::generate::compose::Composition;
use crate::generate::played;
use crate::grid::Cell;

use super::Setter;
use super::slots::{Content, Slot};

/// How often each move is tried. A link that has grown has a new end to grow from.
const PASSES: usize = 3;

#[derive(Clone)]
struct Links<'g> {
    input: Composition<'g>,
    solution: Vec<Move>,
}

impl<'g> Setter<'_, 'g> {
    /// A whole puzzle, if two like clues on the cells of any one move are met by that move, whatever other such pairs
    /// there are.
    pub(super) fn linked(&mut self, bare: &Sketch, steps: u64) -> Option<Composition<'g>> {
        let mut links =
            Links { input: self.worker.compose(bare, self.style).ok()?, solution: Vec::new() };
        let mut game = Game::new(&links.input.puzzles[self.case]);
        let moves = game.is_won().ok()?.then(|| game.moves().ok())??;
        let moves = self.worker.rng.shuffled(moves);
        for chosen in &moves {
            links = self.with_image(&links, chosen, &moves, true).unwrap_or(links);
        }
        (links.solution.len() > 2 && self.is_unique(&links)).then_some(())?;
        let end = self.worker.steps + steps;
        for chosen in (0..PASSES).flat_map(|_| &moves) {
            if self.worker.steps < end && !self.worker.generator.is_cancelled() {
                links = self
                    .with_image(&links, chosen, &moves, false)
                    .filter(|it| self.is_unique(it))
                    .unwrap_or(links);
            }
        }
        let (sheet, slots) = (&links.input.sketch.sheets[self.sheet], self.orbits.concat());
        let used =
            slots.iter().map(|it| it.get(sheet)).filter(Option::is_some).unique().collect_vec();
        let least = self.contents(&links, &slots[0]);
        let changes = slots.iter().filter_map(|slot| {
            Some((slot, least[used.iter().position(|&it| it == slot.get(sheet))?]))
        });
        Some(self.changed(&links, &changes.collect_vec(), None).unwrap_or(links).input)
    }

    fn is_unique(&mut self, links: &Links) -> bool {
        self.doubts(&links.input, &links.solution, &[]).is_some_and(|it| it.is_empty())
    }

    fn contents(&self, Links { input, .. }: &Links, slot: &Slot) -> Vec<Content> {
        self.worker.generator.contents(slot, &input.legends[self.sheet], &input.puzzles[self.case])
    }

    /// Links by a move, and by the one that a half turn makes of it if the clues are symmetric.
    fn with_image(
        &mut self,
        links: &Links<'g>,
        chosen: &Move,
        all: &[Move],
        is_new: bool,
    ) -> Option<Links<'g>> {
        let (new, puzzle) = (self.link(links, chosen, is_new)?, &links.input.puzzles[self.case]);
        let turned =
            |cell: &Cell| Cell::new(puzzle.rows() + 1 - cell.row, puzzle.cols() + 1 - cell.col);
        let cells = puzzle.cells_of(chosen).iter().rev().map(turned).collect_vec();
        match all
            .iter()
            .filter(|_| self.clues.is_symmetric)
            .find(|&it| it != chosen && puzzle.cells_of(it) == cells)
        {
            Some(image) => self.link(&new, image, is_new),
            None => Some(new),
        }
    }

    /// Adds a move to the solution. Either it is a new link, or one of its cells at least is the end of an old one.
    fn link(&mut self, links: &Links<'g>, chosen: &Move, is_new: bool) -> Option<Links<'g>> {
        let (sheet, puzzle) =
            (&links.input.sketch.sheets[self.sheet], &links.input.puzzles[self.case]);
        let slot = |cell| Some(self.orbit_at(puzzle.geometry().index(cell)?)?.swap_remove(0));
        let [near, far] = puzzle.cells_of(chosen).into_iter().filter_map(slot).collect_array()?;
        let holder = |content| {
            self.orbits.iter().flatten().find(|&it| *it != far && it.get(sheet) == content).cloned()
        };
        let (own, other) = (near.get(sheet), far.get(sheet));
        let mate = holder(other);
        let changes = match (own, other) {
            (None, None) if is_new => {
                let fresh =
                    self.contents(links, &near).into_iter().find(|&it| holder(it).is_none())?;
                vec![(&near, fresh), (&far, fresh)]
            }
            _ if is_new || own == other => return None,
            (Some(_), Some(_)) => vec![(&near, None), (&far, None), (mate.as_ref()?, own)],
            _ => vec![(&near, other), (&far, own)],
        };
        self.changed(links, &changes, Some(chosen))
    }

    /// It fails unless the solution still wins.
    fn changed(
        &mut self,
        links: &Links<'g>,
        changes: &[(&Slot, Content)],
        added: Option<&Move>,
    ) -> Option<Links<'g>> {
        let mut sketch = links.input.sketch.clone();
        for (slot, content) in changes {
            slot.put(&mut sketch.sheets[self.sheet], &links.input.legends[self.sheet], *content)?;
        }
        let input = self.worker.compose(&sketch, self.style).ok()?;
        let solution = links.solution.iter().chain(added).cloned().collect_vec();
        let is_won = played(&input.puzzles[self.case], &solution).0.is_won().ok()?;
        is_won.then_some(Links { input, solution })
    }
}
