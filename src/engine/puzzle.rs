use std::{ops::RangeInclusive, sync::Arc};

use crate::grid::{CellSet, Geometry, Shapes, Tile};
use crate::model::{Model, Value};

use super::Position;

/// A spec on one board: one case of an input.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) model: Arc<Model>,
    /// Counted from 1.
    pub(crate) case: usize,
    /// The values and grids of the input; none where one has not been read.
    pub(crate) inputs: Vec<Option<Value>>,
    pub(crate) grids: Vec<Option<Arc<[Tile]>>>,
    pub(crate) marks: Vec<CellSet>,
    pub(crate) shapes: Shapes,
    pub(crate) var_ranges: Vec<RangeInclusive<i64>>,
    pub(crate) limit: Option<u64>,
    pub(crate) start: Position,
}

impl Puzzle {
    /// A puzzle of which nothing has been read yet; its board has no cells.
    pub(crate) fn unread(model: Arc<Model>) -> Self {
        Self {
            case: 1,
            inputs: vec![None; model.inputs.len()],
            grids: vec![None; model.grids.len()],
            marks: Vec::new(),
            shapes: Shapes::default(),
            var_ranges: Vec::new(),
            limit: None,
            start: Position::default(),
            model,
        }
    }

    pub(crate) fn geometry(&self) -> Geometry {
        self.start.board.geometry()
    }

    /// The marks under a cell, rising.
    pub(crate) fn marks_at(&self, index: usize) -> Vec<usize> {
        (0..self.marks.len()).filter(|&mark| self.marks[mark].contains(index)).collect()
    }

    /// Whether a plan of this many moves is within the limit.
    pub(crate) fn allows(&self, length: u64) -> bool {
        self.limit.is_none_or(|limit| length <= limit)
    }
}
