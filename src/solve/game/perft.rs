//! Counts the paths of each length, which is how move generators are compared.

use crate::arena::{Arena, Halt, Ply, salt};
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::Puzzle;
use crate::solve::{Options, Task};

use super::goal::Turns;
use super::prover::DEEPEST;
use super::table::Table;
use super::{Answer, in_arena};

struct Perft<'a> {
    arena: &'a mut dyn Arena,
    /// By position and turns.
    table: Table<[u64; 2]>,
    offers: Vec<Ply>,
    positions: u64,
}

/// Tells `each` the number of paths of 0 turns, of 1 turn and so on, until it returns false.
pub fn count_paths(
    puzzle: &Puzzle,
    options: &Options,
    mut each: impl FnMut(u128) -> bool,
) -> Answer<()> {
    let (task, mut turns) = (Task::new(puzzle, options), 0);
    in_arena(&task, |arena| {
        let is_begun = arena.turn().is_begun;
        let mut perft =
            Perft { arena, table: Table::new(&task.meter), offers: Vec::new(), positions: 0 };
        loop {
            // The rest of a turn that has begun counts as one.
            let paths =
                if turns == 0 { 1 } else { perft.paths(turns - Turns::from(is_begun), 0)? };
            perft.arena.check()?;
            task.note(std::mem::take(&mut perft.positions) as usize);
            turns += 1;
            if !each(paths) {
                return Ok(());
            }
        }
    })
}

fn too_large(message: String) -> Halt {
    Diagnostic::error(Code::TooLarge, message)
        .help("count to a smaller `--depth`")
        .on_page("")
        .into()
}

impl Perft<'_> {
    /// The `depth` is in moves.
    #[inline]
    fn paths(&mut self, turns: Turns, depth: Turns) -> Result<u128, Halt> {
        match self.arena.turn().is_begun {
            false if turns == 0 => Ok(1),
            false if self.arena.outcome_if(false).is_some() => Ok(0),
            is_begun => self.recall_or_expand(turns - Turns::from(!is_begun), depth),
        }
    }

    fn recall_or_expand(&mut self, turns: Turns, depth: Turns) -> Result<u128, Halt> {
        let key = self.arena.key() ^ salt(!u64::from(turns) << 32);
        if let Some([low, high]) = self.table.get(key) {
            return Ok(u128::from(high) << 64 | u128::from(low));
        } else if depth > DEEPEST {
            return Err(too_large(format!("a path has more than {DEEPEST} moves")));
        }
        self.arena.check()?;
        let (first, before, mut sum) = (self.offers.len(), self.positions, 0u128);
        self.positions += 1;
        self.arena.offers(&mut self.offers);
        for place in first..self.offers.len() {
            if self.arena.make(self.offers[place]) {
                let paths = self.paths(turns, depth + 1)?;
                sum = sum
                    .checked_add(paths)
                    .ok_or_else(|| too_large("there are 2^128 paths or more".into()))?;
                self.arena.undo();
            }
        }
        self.offers.truncate(first);
        // A turn is over if its player is stuck in the middle of it.
        if sum == 0 && turns == 0 && self.arena.turn().is_begun {
            sum = 1;
        }
        self.table.insert(key, [sum as u64, (sum >> 64) as u64], self.positions - before)?;
        Ok(sum)
    }
}
