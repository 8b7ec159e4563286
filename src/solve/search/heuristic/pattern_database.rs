//! Builds pattern databases (Culberson and Schaeffer, 1998): the exact distance to the goal in a smaller puzzle that
//! keeps only a few of the pieces. That is a lower bound on the distance in the whole puzzle.

use crate::meter::{Exhausted, Meter, Reservation, STEPS_PER_LOOK};

/// The distance of a position from which the search has found no way to the goal.
pub const LOST: u8 = u8::MAX;

/// Where the distances of the smaller puzzle's positions are kept.
pub trait Table {
    type Position: Copy;
    /// The work of finding one entry.
    const STEPS: usize;

    /// It is `LOST` at first.
    fn entry(&mut self, position: &Self::Position) -> &mut u8;

    fn bytes(&self) -> usize;

    fn is_full(&self) -> bool {
        false
    }
}

/// Fills a table by breadth-first search backward from the goals. `predecessors` gives the positions one move before,
/// each with whether that move is counted.
///
/// Returns the least distance of a position that the table lacks, which is `LOST` unless the table got full.
pub fn build<T: Table, I: Iterator<Item = (T::Position, bool)>>(
    table: &mut T,
    goals: Vec<T::Position>,
    predecessors: impl Fn(T::Position) -> I,
    meter: &Meter,
) -> Result<u8, Exhausted> {
    let (mut level, mut next, mut memory) = (goals, Vec::new(), Reservation::new(meter));
    let (mut distance, mut steps) = (0, 0);
    level.iter().for_each(|goal| *table.entry(goal) = 0);
    while !level.is_empty() {
        let further = (distance + 1).min(LOST - 1);
        while let Some(position) = level.pop() {
            // Threads that build tables side by side would slow each other at the meter.
            if steps > STEPS_PER_LOOK as usize {
                meter.spend(std::mem::take(&mut steps))?;
                memory
                    .set(table.bytes() + size_of::<T::Position>() * (level.len() + next.len()))?;
            }
            if table.is_full() {
                return Ok(further);
            }
            predecessors(position).for_each(|(before, is_counted)| {
                let (own, queue) =
                    if is_counted { (further, &mut next) } else { (distance, &mut level) };
                let known = table.entry(&before);
                if own < *known {
                    *known = own;
                    queue.push(before);
                }
                steps += T::STEPS;
            });
        }
        next.retain(|position| *table.entry(position) == further);
        (distance, level, next) = (further, next, level);
    }
    meter.spend(steps).map(|()| LOST)
}
