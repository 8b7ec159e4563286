//! Runs `SET becomes TILE` again on a large board, where little has changed since the last time.
//!
//! Claim: if whether a cell is in the set depends only on the tiles near it, then only cells near a change need be
//! written. Reason: any other cell of the set was in it the last time too, got the tile then, and has not changed since.

use itertools::{Itertools, iproduct};
use smallvec::{SmallVec, smallvec};

use crate::diagnostic::Result;
use crate::grid::{Dir, Tile};
use crate::model::{Cells, Expr};

use super::{Execution, Scope, Selection};

/// Testing one cell takes as long as working on whole sets does for so many.
const CELLS_PER_TEST: usize = 100;
const MAX_STEPS: usize = 32;

type Steps = SmallVec<[Dir; 9]>;

impl Execution<'_> {
    /// Writes a constant tile to a set that has this `influence`.
    pub(super) fn write_incrementally(
        &mut self,
        set: &Expr<Cells>,
        steps: &[Dir],
        tile: Tile,
    ) -> Result<()> {
        // An effect stays where it is in memory for as long as any game plays by its rules.
        let name = std::ptr::from_ref(set).addr();
        let (board, mut scope) = (
            &self.position.board,
            Scope { puzzle: self.puzzle, position: self.position, frame: self.frame },
        );
        let is_few =
            |changes: &&[u32]| changes.len() * steps.len() * CELLS_PER_TEST < board.tiles().len();
        let cells = match board.journal.since(name).filter(is_few) {
            Some(changes) => scope.near(changes, steps, set, tile)?,
            None => scope.cells(set)?,
        };
        scope.charge(cells.len(), &set.span)?;
        self.position.board.journal.bookmark(name);
        cells.iter().for_each(|index| self.position.fill(index, tile));
        Ok(())
    }
}

impl Scope<'_> {
    /// The cells of a set that lack a tile, among those at some step from a change.
    fn near(
        &mut self,
        changes: &[u32],
        steps: &[Dir],
        set: &Expr<Cells>,
        tile: Tile,
    ) -> Result<Selection> {
        let (geometry, tiles) = (self.geometry(), self.position.board.tiles());
        self.charge(changes.len() * steps.len(), &set.span)?;
        let kinds = set.factors().into_iter().find_map(|it| it.kinds());
        let kinds = kinds.unwrap_or(self.puzzle.model.all_kinds());
        let changes = Vec::from_iter(changes.iter().map(|&index| geometry.cell(index as usize)));
        let (mut candidates, mut count) = (vec![0; changes.len() * steps.len()], 0);
        for &step in steps {
            for index in changes.iter().filter_map(|&cell| geometry.neighbour(cell, step)) {
                // Which cells are kept is hard to predict, so all are written.
                candidates[count] = index as u32;
                count += usize::from((tiles[index] != tile) & kinds.contains(tiles[index].kind()));
            }
        }
        candidates.truncate(count);
        // Those of each step are mostly in order already, which a stable sort makes use of.
        candidates.sort();
        self.filter(candidates.into_iter().dedup().map(|index| index as usize), set)
    }
}

/// The steps from a cell to itself, and to all those for which its tile may decide whether they are in a set. There
/// are none if anything else that changes may decide that.
pub fn influence(set: &Expr<Cells>) -> Option<Steps> {
    let own: Steps = smallvec![Dir::new(0, 0)];
    let mut steps = match set.form() {
        Cells::Kinds(_) => own,
        Cells::Mark(mark) if !mark.changes => own,
        Cells::Holding { tile } if tile.constant().is_some() => own,
        Cells::Complement { set } => influence(set)?,
        Cells::Union { left, right } | Cells::Intersection { left, right } => {
            influence(left)?.into_iter().chain(influence(right)?).collect()
        }
        Cells::Spread { set, dirs } => {
            let dirs = dirs.constant().filter(|it| it.len() <= MAX_STEPS)?;
            iproduct!(influence(set)?, dirs).map(|(step, &dir)| step + dir).chain(own).collect()
        }
        _ => return None,
    };
    steps.sort_unstable();
    steps.dedup();
    (steps.len() <= MAX_STEPS).then_some(steps)
}
