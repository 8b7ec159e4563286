//! Numbers the sceneries as they are met, and keeps a board for each.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::engine::{Change, Execution, Frame, Position, Puzzle};
use crate::grid::{Board, CellSet, Marks, Tile};
use crate::model::ActionId;
use crate::sorting::Ordered;

use super::scenic;
use super::variables::Variables;

/// There may be so many, with so many cells in all.
const MAX_SCENERIES: usize = 2048;
const MAX_CELLS: usize = 32 << 20;
const BYTES_PER_ENTRY: usize = 128;

/// Those of one mark, each with its value.
type MarkedCells = Vec<(usize, i64)>;

pub struct Sceneries<'t> {
    puzzle: &'t Puzzle,
    variables: &'t Variables,
    /// Each as the number of its marks, and the cells in which it differs from the start.
    keys: IndexSet<(usize, Vec<(u32, Tile)>), FxBuildHasher>,
    /// That of the scenery at hand is lent out.
    boards: Vec<Vec<Tile>>,
    /// By the cells and values of those that change.
    marks: IndexMap<Vec<MarkedCells>, Vec<Arc<Marks>>, FxBuildHasher>,
    /// What an action's scenic effects make of a scenery, and the cells that they write.
    sequels: FxHashMap<(usize, ActionId), (usize, CellSet)>,
    /// How many have come of what the pieces did.
    pub varied: usize,
    pub bytes: usize,
    pub steps: usize,
}

impl<'t> Sceneries<'t> {
    /// The scenery of the start has the number 0.
    pub fn new(puzzle: &'t Puzzle, variables: &'t Variables) -> Self {
        let mut sceneries = Self {
            puzzle,
            variables,
            keys: IndexSet::from_iter([(0, Vec::new())]),
            boards: vec![Vec::new()],
            marks: IndexMap::default(),
            sequels: FxHashMap::default(),
            varied: 0,
            bytes: size_of_val(puzzle.start.board.tiles()),
            steps: 0,
        };
        sceneries.number_of_marks(puzzle.start.marks.clone());
        sceneries
    }

    /// Whether there was no room for the last.
    pub fn is_full(&self) -> bool {
        let last = self.keys.len() - 1;
        last >= MAX_SCENERIES || last * self.puzzle.geometry().area() > MAX_CELLS
    }

    /// Takes back the board of one scenery, and lends that of another.
    #[inline]
    pub fn exchange(&mut self, board: &mut Vec<Tile>, old: usize, new: usize) {
        let lent = std::mem::take(&mut self.boards[new]);
        self.boards[old] = std::mem::replace(board, lent);
    }

    #[inline]
    pub fn marks(&self, scenery: usize) -> &[Arc<Marks>] {
        &self.marks[self.keys[scenery].0]
    }

    /// The scenery of a board that had another until these cells were written, if there is room for it.
    pub fn edited(
        &mut self,
        old: usize,
        board: &[Tile],
        cells: impl Iterator<Item = u32>,
    ) -> Option<usize> {
        let known = self.keys.len();
        let scenery = self.number(old, self.keys[old].0, board, cells);
        self.varied += self.keys.len() - known;
        scenery
    }

    /// What comes of an action's scenic effects, unless they fail. The board has this scenery.
    #[inline]
    pub fn sequel(
        &mut self,
        scenery: usize,
        action: ActionId,
        board: &[Tile],
    ) -> Option<&(usize, CellSet)> {
        if !self.sequels.contains_key(&(scenery, action)) {
            let sequel = self.run_effects(scenery, action, board)?;
            self.sequels.insert((scenery, action), sequel);
        }
        self.sequels.get(&(scenery, action))
    }

    #[inline(never)]
    fn run_effects(
        &mut self,
        scenery: usize,
        action: ActionId,
        board: &[Tile],
    ) -> Option<(usize, CellSet)> {
        let (puzzle, mut frame) = (self.puzzle, Frame::default());
        let mut position = Position::default();
        let tiles = board.iter().map(|&tile| self.variables.scenery(tile)).collect();
        position.board = Board::new(puzzle.geometry(), puzzle.model.kinds.len(), tiles);
        position.marks = self.marks(scenery).to_vec();
        let (_, effects) = scenic::of(&puzzle.model, self.variables, action);
        Execution { puzzle, position: &mut position, frame: &mut frame }.block(effects).ok()?;
        let written = position.log().iter().filter_map(Change::cell);
        let written = CellSet::of(board.len(), written);
        self.steps += 2 * board.len() + frame.steps() as usize;
        self.bytes += board.len() / 8 + BYTES_PER_ENTRY;
        let marks = self.number_of_marks(position.marks);
        let cells = written.iter().map(|index| index as u32);
        Some((self.number(scenery, marks, position.board.tiles(), cells)?, written))
    }

    fn number_of_marks(&mut self, marks: Vec<Arc<Marks>>) -> usize {
        let changing = marks.iter().zip(&self.puzzle.model.marks).filter(|it| it.1.changes);
        let key = changing.map(|it| it.0.iter().collect_vec()).collect_vec();
        let area = self.puzzle.geometry().area();
        let bytes: usize =
            key.iter().map(|it| size_of_val(&it[..]) + size_of::<i64>() * area).sum();
        let (number, old) = self.marks.insert_full(key, marks);
        self.bytes += if old.is_none() { bytes } else { 0 };
        number
    }

    fn number(
        &mut self,
        old: usize,
        marks: usize,
        board: &[Tile],
        cells: impl Iterator<Item = u32>,
    ) -> Option<usize> {
        let (variables, start) = (self.variables, self.puzzle.start.board.tiles());
        let cells = self.keys[old].1.iter().map(|it| it.0).merge(cells.ordered()).dedup();
        let tiles = cells.map(|cell| (cell, variables.scenery(board[cell as usize])));
        let changes = tiles
            .filter(|&(cell, tile)| tile != variables.scenery(start[cell as usize]))
            .collect_vec();
        let bytes = size_of_val(&changes[..]) + size_of_val(board) + BYTES_PER_ENTRY;
        self.steps += 20 + 4 * changes.len();
        let (scenery, is_new) = self.keys.insert_full((marks, changes));
        (!self.is_full()).then_some(())?;
        if is_new {
            self.boards.push(board.iter().map(|&tile| variables.scenery(tile)).collect());
            (self.steps, self.bytes) = (self.steps + start.len() / 2, self.bytes + bytes);
        }
        Some(scenery)
    }
}
