//! Counts the positions that are first reached at each depth. An arena can only go back along its own line, so
//! each depth walks through those before it again.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::arena::{Arena, Halt, Key};
use crate::engine::Puzzle;
use crate::meter::{Exhausted, Reservation};
use crate::solve::{Options, Task};

use super::goal::Turns;
use super::prover::DEEPEST;
use super::{Answer, in_arena};

/// With the map's spare room.
const BYTES_PER_POSITION: usize = 80;

struct Walk<'a> {
    arena: &'a mut dyn Arena,
    /// Each position's depth, and that of the last walk that has passed it.
    seen: FxHashMap<Key, [Turns; 2]>,
    depth: Turns,
    memory: Reservation,
}

/// Tells `each` the counts from depth 0, until it returns false or no position is new.
pub fn count_positions(
    puzzle: &Puzzle,
    options: &Options,
    mut each: impl FnMut(u128) -> bool,
) -> Answer<()> {
    let (task, mut told) = (Task::new(puzzle, options), 0);
    in_arena(&task, |arena| {
        let mut walk = Walk {
            arena,
            seen: FxHashMap::default(),
            depth: 0,
            memory: Reservation::new(&task.meter),
        };
        loop {
            let count = walk.new_positions(0, 0)?;
            walk.arena.check()?;
            task.note(count as usize);
            if count == 0 || walk.depth == told && !each(count) {
                return Ok(());
            }
            walk.depth += 1;
            told = told.max(walk.depth);
        }
    })
}

impl Walk<'_> {
    /// So many turns are complete, and so many moves made.
    fn new_positions(&mut self, turns: Turns, moves: Turns) -> Result<u128, Halt> {
        match self.seen.entry(self.arena.key()) {
            Entry::Occupied(mut it) if it.get()[0] == turns && it.get()[1] < self.depth => {
                it.get_mut()[1] = self.depth
            }
            Entry::Occupied(_) => return Ok(0),
            Entry::Vacant(it) => drop(it.insert([turns, self.depth])),
        }
        self.memory.set(BYTES_PER_POSITION * self.seen.len())?;
        if turns == self.depth {
            return Ok(1);
        } else if moves > DEEPEST {
            return Err(Exhausted::Memory.into());
        }
        self.arena.check()?;
        let (mut offers, mut count) = (Vec::new(), 0);
        if self.arena.outcome_if(false).is_none() {
            self.arena.offers(&mut offers);
        }
        for offer in offers {
            if self.arena.make(offer) {
                let goes_on = self.arena.turn().is_begun && self.arena.has_move();
                count += self.new_positions(turns + Turns::from(!goes_on), moves + 1)?;
                self.arena.undo();
            }
        }
        Ok(count)
    }
}
