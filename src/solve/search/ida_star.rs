//! IDA*: depth-first search under a rising bound on cost. It remembers only the path it is on.

use crate::engine::Move;
use crate::meter::Reservation;
use crate::solve::Task;

use super::space::{Estimate, Halt, Space, Successors, retrace};

/// How many positions are looked at between two chances to pause.
const POSITIONS_PER_ADVANCE: usize = 1024;

pub struct IdaStar {
    /// No plan costs less.
    pub bound: u64,
    pub positions: usize,
    /// The least total that this pass has cut off.
    next_bound: u64,
    /// The keys of the path, and the branches not yet taken from it, each with its key.
    path: Vec<u64>,
    branches: Vec<Branch>,
    keys: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Branch {
    length: usize,
    cost: u64,
    bound: u64,
}

impl IdaStar {
    pub fn new(bound: u64) -> Self {
        Self {
            bound,
            positions: 0,
            next_bound: u64::MAX,
            path: Vec::new(),
            branches: Vec::new(),
            keys: Vec::new(),
        }
    }

    /// A cheapest plan, unless there is none within the limit. Every move must cost `step_cost`.
    pub async fn run(
        &mut self,
        space: &mut impl Space,
        task: &Task<'_>,
        step_cost: u64,
    ) -> Result<Option<Vec<Move>>, Halt> {
        let mut memory = Reservation::new(&task.meter);
        while self.bound / step_cost <= task.limit() && self.bound < u64::MAX {
            (self.keys, self.next_bound) = (space.start(), u64::MAX);
            self.branches.extend(space.estimate().map(|it| Branch {
                length: 0,
                cost: 0,
                bound: it.bound,
            }));
            while !self.branches.is_empty() {
                task.pause().await;
                if self.advance(space, task, &mut memory)? {
                    return retrace(space, self.path.chunks_exact(space.words()).skip(1)).map(Some);
                }
            }
            self.bound = self.next_bound;
        }
        Ok(None)
    }

    /// Goes on with the pass for a few positions, and returns whether the path then ends in a win.
    fn advance(
        &mut self,
        space: &mut impl Space,
        task: &Task,
        memory: &mut Reservation,
    ) -> Result<bool, Halt> {
        let (words, mut successors, before) =
            (space.words(), Successors::default(), self.positions);
        while self.positions < before + POSITIONS_PER_ADVANCE
            && let Some(branch) = self.branches.pop()
        {
            self.path.truncate(branch.length * words);
            self.path.extend(self.keys.drain(self.branches.len() * words..));
            space.load(&self.path[branch.length * words..]);
            if space.is_won()? {
                return Ok(true);
            }
            self.positions += 1;

            successors.clear();
            space.expand(&mut successors)?;
            let most = 8 * (self.path.len() + self.keys.len() + successors.keys.len())
                + size_of::<Branch>() * (self.branches.len() + successors.costs.len());
            memory.set(most.max(memory.bytes()))?;
            task.meter.spend(words + successors.keys.len())?;
            self.next_bound = self.next_bound.min(self.sprout(branch, &successors, space));
        }
        task.note(self.positions - before);
        Ok(false)
    }

    /// Adds the successors that are within the bound, and returns the least total of the others.
    #[inline]
    fn sprout(&mut self, branch: Branch, successors: &Successors, space: &mut impl Space) -> u64 {
        let (words, mut least) = (space.words(), u64::MAX);
        let previous = &self.path[branch.length.saturating_sub(1) * words..];
        for (place, (key, cost)) in
            successors.keys.chunks_exact(words).zip(&successors.costs).enumerate()
        {
            let is_retreat = key.iter().zip(previous).all(|(a, b)| a == b);
            if !is_retreat
                && let Some(Estimate { bound, .. }) = space.estimate_after(place, key, branch.bound)
            {
                let next = Branch { length: branch.length + 1, cost: branch.cost + cost, bound };
                if next.cost + bound > self.bound {
                    least = least.min(next.cost + bound);
                } else {
                    self.branches.push(next);
                    self.keys.extend(key.iter().copied());
                }
            }
        }
        least
    }
}
