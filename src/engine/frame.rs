use std::sync::Arc;

use crate::grid::{Cell, Tile};
use crate::meter::{Exhausted, Meter};
use crate::model::{Slot, Value};

use super::{Collection, Selection};

/// The working memory of an evaluation: its local names, and how much it has done.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// By slot. Lowering sees to it that none is read before it is bound.
    values: Vec<Value>,
    collections: Vec<Option<Arc<Collection>>>,
    /// All the steps taken, those before the evaluation at hand, and those charged to the meter.
    pub(super) steps: u64,
    earlier_steps: u64,
    paid_steps: u64,
    /// The steps after which the meter and the limit are next looked at.
    pub(super) next_payment: u64,
    meter: Option<Meter>,
    /// The cells of a moving body, which count as blank to it.
    pub(super) lifted: Vec<Cell>,
    /// For each capture of the move at hand: the reaction it triggers, the cell and the tile.
    pub(super) captures: Vec<(usize, Cell, Tile)>,
}

/// The steps that are charged to the meter at a time.
const STEPS_PER_PAYMENT: u64 = 1 << 10;

impl Frame {
    /// A frame whose evaluations fail once the meter stops.
    pub fn metered(meter: &Meter) -> Self {
        Self { meter: Some(meter.clone()), ..Self::default() }
    }

    /// Charges the meter, and returns whether the evaluation is within so many steps.
    pub(super) fn pay(&mut self, most: u64) -> Result<bool, Exhausted> {
        let unpaid = self.steps - std::mem::replace(&mut self.paid_steps, self.steps);
        self.meter.iter().try_for_each(|meter| meter.spend(unpaid as usize))?;
        self.next_payment = (self.steps + STEPS_PER_PAYMENT).min(self.earlier_steps + most);
        Ok(self.steps() <= most)
    }

    /// Stops the meter unless it has room for so many bytes.
    pub(super) fn expect_room(&self, bytes: usize) {
        self.meter.iter().filter(|meter| meter.room() < bytes).for_each(Meter::run_out_of_memory);
    }

    /// Starts a new evaluation.
    #[inline]
    pub fn reset(&mut self) {
        self.captures.clear();
        self.rest();
    }

    /// How much has been done since the count was started.
    pub fn steps(&self) -> u64 {
        self.steps - self.earlier_steps
    }

    /// Starts a new count of steps, and keeps the names.
    #[inline]
    pub fn rest(&mut self) {
        self.earlier_steps = self.steps;
    }

    #[inline(always)]
    pub fn bind(&mut self, slot: Slot, value: Value) {
        if self.values.len() <= slot.index() {
            self.make_room(slot);
        }
        self.values[slot.index()] = value;
    }

    #[cold]
    fn make_room(&mut self, slot: Slot) {
        self.values.resize(slot.index() + 1, Value::Number(0));
    }

    /// Binds one of the `members`, as `Collection::iter` gives them.
    #[inline(always)]
    pub fn bind_member(&mut self, slot: Slot, members: &Collection, member: Value) {
        match (members, member) {
            (Collection::Sets(sets), Value::Number(place)) => {
                self.bind_set(slot, &sets[place as usize])
            }
            _ => self.bind(slot, member),
        }
    }

    #[inline(never)]
    fn bind_set(&mut self, slot: Slot, set: &Selection) {
        self.bind_collection(slot, Collection::Cells(set.clone()));
    }

    pub fn bind_collection(&mut self, slot: Slot, collection: Collection) {
        self.collections.resize(self.collections.len().max(slot.index() + 1), None);
        self.collections[slot.index()] = Some(Arc::new(collection));
    }

    #[inline]
    pub(super) fn value(&self, slot: Slot) -> Value {
        self.values[slot.index()]
    }

    pub(super) fn collection(&self, slot: Slot) -> &Collection {
        self.collections[slot.index()].as_ref().expect("lowering binds every local")
    }
}
