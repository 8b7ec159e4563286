//! IDA*: depth-first search under a rising bound on cost. It remembers only the path it is on.

use crate::engine::Move;
use crate::meter::Held;
use crate::solve::Task;

use super::space::{Estimate, Halt, Space, Successors, retrace};

/// How many positions are shown as progress at a time.
const NOTED_TOGETHER: usize = 1024;

pub struct Deepening {
    /// No plan costs less.
    pub bound: u64,
    pub positions: usize,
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

impl Deepening {
    pub fn new(bound: u64) -> Self {
        Self { bound, positions: 0, path: Vec::new(), branches: Vec::new(), keys: Vec::new() }
    }

    /// A cheapest plan, unless there is none within the limit. Every move must cost `step_cost`.
    pub fn run(
        &mut self,
        space: &mut impl Space,
        task: &Task,
        step_cost: u64,
    ) -> Result<Option<Vec<Move>>, Halt> {
        while self.bound / step_cost <= task.limit() && self.bound < u64::MAX {
            if self.pass(space, task)? {
                return retrace(space, self.path.chunks_exact(space.words()).skip(1)).map(Some);
            }
        }
        Ok(None)
    }

    /// Returns whether the path ends in a win; if not, the bound has risen.
    fn pass(&mut self, space: &mut impl Space, task: &Task) -> Result<bool, Halt> {
        let words = space.words();
        let mut successors = Successors::default();
        let (mut next_bound, mut held) = (u64::MAX, Held::new(&task.meter));
        self.keys = space.start();
        self.branches.extend(space.estimate().map(|estimate| Branch {
            length: 0,
            cost: 0,
            bound: estimate.bound,
        }));
        while let Some(branch) = self.branches.pop() {
            self.path.truncate(branch.length * words);
            self.path.extend(self.keys.drain(self.branches.len() * words..));
            space.load(&self.path[branch.length * words..]);
            if space.is_won()? {
                return Ok(true);
            }
            self.positions += 1;
            if self.positions.is_multiple_of(NOTED_TOGETHER) {
                task.note(NOTED_TOGETHER);
            }
            successors.clear();
            space.expand(&mut successors)?;
            let most = 8 * (self.path.len() + self.keys.len() + successors.keys.len())
                + size_of::<Branch>() * (self.branches.len() + successors.costs.len());
            held.set(most.max(held.bytes()))?;
            task.meter.spend(words + successors.keys.len())?;
            next_bound = next_bound.min(self.sprout(branch, &successors, space));
        }
        self.bound = next_bound;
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
