use std::{ops::RangeInclusive, sync::Arc};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::grid::{Board, Cell, Content, Geometry, Shapes, Tile};
use crate::model::{Action, Effect, Model, Stipulation, Value};

use super::{Frame, Move, Position, Scope};

pub type Indices = SmallVec<[i64; 2]>;

/// A spec on one board: one case of an input.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) model: Arc<Model>,
    /// Counted from 1.
    pub(crate) case: usize,
    /// The values and grids of the input; none where one has not been read.
    pub(crate) inputs: Vec<Option<Value>>,
    pub(crate) grids: Vec<Option<Arc<[Tile]>>>,
    /// The lists and indexed values, by their place in `Model::inputs` and their indices.
    pub(crate) entries: Arc<FxHashMap<(usize, Indices), Vec<i64>>>,
    pub(crate) shapes: Shapes,
    /// The grids that a move can put on the board, with their bodies; none if no tile is rigid.
    pub(super) assembled: Vec<(usize, Board)>,
    pub(crate) var_ranges: Vec<RangeInclusive<i64>>,
    pub(crate) limit: Option<u64>,
    pub(crate) stipulation: Option<Stipulation>,
    pub(crate) start: Position,
}

impl Puzzle {
    pub(crate) fn starting_at(&self, start: Position) -> Self {
        Self { start, ..self.clone() }
    }

    /// The cells that a move names. For one on an edge, they are those on its two sides.
    pub(crate) fn cells_of(&self, chosen: &super::Move) -> Vec<Cell> {
        let geometry = self.geometry();
        let mut cells: Vec<_> = match self.model.action(chosen.action).edge(&chosen.args) {
            Some(edge) => {
                edge.cells(geometry).into_iter().filter(|&it| geometry.contains(it)).collect()
            }
            None => chosen.args.iter().filter_map(|arg| arg.as_cell()).collect(),
        };
        cells.dedup();
        cells
    }

    /// The number of rows.
    pub fn rows(&self) -> i32 {
        self.geometry().rows
    }

    /// The number of columns.
    pub fn cols(&self) -> i32 {
        self.geometry().cols
    }

    /// The most moves that a plan may have, if the spec has a `limit`.
    pub fn limit(&self) -> Option<u64> {
        self.limit
    }

    /// The name in a tile's declaration, which the tiles of a family share. `None` for a tile of
    /// another spec.
    pub fn tile_name(&self, tile: Tile) -> Option<&str> {
        Some(self.model.kinds.get(tile.kind().index())?.name.text())
    }

    /// Whether a cell has the `mark` with this name at the start.
    pub fn has_mark(&self, cell: Cell, name: &str) -> bool {
        self.mark_in(&self.start, cell, name).is_some()
    }

    pub(super) fn mark_in(&self, position: &Position, cell: Cell, name: &str) -> Option<i64> {
        let mark = self.model.marks.iter().position(|mark| mark.name.text() == name)?;
        position.marks[mark].get(self.geometry().index(cell)?)
    }

    /// The name of a move's `action` or `piece`. `None` for a move of another spec.
    pub fn action_name(&self, chosen: &Move) -> Option<&str> {
        Some(self.action_of(chosen)?.name.text())
    }

    /// A move's argument for the parameter with this name. The parameters of a piece or a rewrite
    /// are `from`, `dir` and `to`.
    pub fn argument(&self, chosen: &Move, name: &str) -> Option<Value> {
        let parameters = &self.action_of(chosen)?.parameters;
        Some(chosen.args[parameters.iter().position(|parameter| parameter.name == name)?])
    }

    /// A move's action, if there is one and it takes arguments of these types.
    pub(crate) fn action_of(&self, chosen: &Move) -> Option<&Action> {
        let action = self.model.actions.get(chosen.action.0 as usize)?;
        let types = action.parameters.iter().map(|parameter| parameter.ty);
        types.eq(chosen.args.iter().map(|arg| arg.ty())).then_some(action)
    }

    /// A puzzle of which nothing has been read yet; its board has no cells.
    pub(crate) fn unread(model: Arc<Model>) -> Self {
        Self {
            case: 1,
            inputs: vec![None; model.inputs.len()],
            grids: vec![None; model.grids.len()],
            entries: Arc::default(),
            shapes: Shapes::default(),
            assembled: Vec::new(),
            var_ranges: Vec::new(),
            limit: None,
            stipulation: None,
            start: Position::default(),
            model,
        }
    }

    /// Fixes the rigid bodies, once the board and the grids have been read.
    pub(crate) fn assemble_bodies(&mut self) {
        if !self.shapes.is_empty() {
            return;
        }
        let rigid = self.model.rigid_kinds();
        let geometry = self.geometry();
        self.shapes.join(&mut self.start.board, rigid);
        for action in self.model.actions.iter().filter(|_| !rigid.is_empty()) {
            Effect::walk(&action.effects, &mut |effect| {
                if let Effect::Restore { grid, .. } = *effect
                    && let Some(tiles) = &self.grids[grid]
                {
                    let mut board = Board::new(geometry, self.model.kinds.len(), tiles.to_vec());
                    self.shapes.join(&mut board, rigid);
                    self.assembled.push((grid, board));
                }
            });
        }
    }

    /// The starting board, and those that a move can put in its place.
    pub(crate) fn boards(&self) -> impl Iterator<Item = &Board> {
        self.assembled.iter().map(|(_, board)| board).chain([&self.start.board])
    }

    /// What `board = grid` puts in a cell.
    pub(crate) fn restored(&self, grid: usize, index: usize) -> Option<Content> {
        let bodies = self.assembled.iter().find(|(assembled, _)| *assembled == grid);
        bodies
            .map(|(_, board)| board.content(index))
            .or(self.grids[grid].as_ref().map(|tiles| tiles[index].into()))
    }

    /// A scope on the starting position.
    pub(crate) fn scope<'a>(&'a self, frame: &'a mut Frame) -> Scope<'a> {
        Scope { puzzle: self, position: &self.start, frame }
    }

    pub(crate) fn geometry(&self) -> Geometry {
        self.start.board.geometry()
    }

    /// Whether another case of the same spec has the same size, values, grids and marks.
    pub(crate) fn differs_only_in_tiles(&self, other: &Self) -> bool {
        let [a, b] = [self, other]
            .map(|it| (it.geometry(), &it.inputs, &it.entries, &it.grids, &it.var_ranges));
        a == b
            && self.start.marks.iter().zip(&other.start.marks).all(|(a, b)| a.iter().eq(b.iter()))
    }

    /// Whether a plan of this many moves is within the limit.
    pub(crate) fn allows(&self, length: u64) -> bool {
        self.limit.is_none_or(|limit| length <= limit)
    }
}
