use std::sync::Arc;

use crate::grid::{Cell, Tile};
use crate::model::{Slot, Value};

use super::collection::Collection;

/// The working memory of an evaluation: its local names, and how much it has done.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Slots are widened, since a pair with padding is slow to copy.
    values: Vec<(u64, Value)>,
    collections: Vec<(Slot, Arc<Collection>)>,
    pub(super) steps: u64,
    /// The cells of a moving body, which count as blank to it.
    pub(super) lifted: Vec<Cell>,
    /// For each capture of the move at hand: the reaction it triggers, the cell and the tile.
    pub(super) captures: Vec<(usize, Cell, Tile)>,
}

/// How many names are bound.
#[derive(Clone, Copy, Default)]
pub struct Depth(usize, usize);

impl Frame {
    /// Starts a new evaluation.
    #[inline]
    pub fn reset(&mut self) {
        self.unwind(Depth::default());
        self.captures.clear();
        self.steps = 0;
    }

    /// How much has been done since the count was started.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Starts a new count of steps, and keeps the names.
    pub fn rest(&mut self) {
        self.steps = 0;
    }

    #[inline]
    pub fn bind(&mut self, slot: Slot, value: Value) {
        self.values.push((slot.0.into(), value));
    }

    pub(super) fn bind_collection(&mut self, slot: Slot, collection: Collection) {
        self.collections.push((slot, Arc::new(collection)));
    }

    #[inline]
    pub fn depth(&self) -> Depth {
        Depth(self.values.len(), self.collections.len())
    }

    /// Forgets the names bound since `depth`.
    #[inline]
    pub fn unwind(&mut self, depth: Depth) {
        self.values.truncate(depth.0);
        self.collections.truncate(depth.1);
    }

    #[inline]
    pub(super) fn value(&self, slot: Slot) -> Value {
        self.values
            .iter()
            .rfind(|bound| bound.0 == u64::from(slot.0))
            .expect("lowering binds every local")
            .1
    }

    pub(super) fn collection(&self, slot: Slot) -> &Collection {
        &self
            .collections
            .iter()
            .rfind(|bound| bound.0 == slot)
            .expect("lowering binds every local")
            .1
    }
}
