//! Uniform-cost search on the engine.

use crate::diagnostic::Result;
use crate::engine::{Game, Move};

use super::{Attempt, Solver, Task};

pub struct Search;

impl Solver for Search {
    fn name(&self) -> &str {
        "search"
    }

    fn solve(&self, task: &Task) -> Result<Attempt> {
        let mut queue =
            std::collections::BinaryHeap::from([std::cmp::Reverse((0, 0, Vec::<Move>::new()))]);
        let mut seen = rustc_hash::FxHashMap::default();
        while let Some(std::cmp::Reverse((cost, length, path))) = queue.pop() {
            let mut game = Game::new(task.puzzle);
            path.iter().for_each(|chosen| drop(game.make(chosen)));
            let spent: std::collections::BTreeSet<_> =
                game.position.spent.iter().cloned().collect();
            let key = (game.board().tiles().to_vec(), game.position.vars.clone(), spent);
            if seen.get(&key).is_some_and(|&fewest| fewest <= length) {
                continue;
            }
            seen.insert(key, length);
            if game.is_won()? {
                return Ok(Attempt::Cheapest(path));
            }
            if task.is_over() {
                return Ok(Attempt::GaveUp("out of time".into()));
            }
            if task.puzzle.allows(length + 1) {
                game.each_move(|_, chosen, price| {
                    queue.push(std::cmp::Reverse((
                        cost + price,
                        length + 1,
                        [&path[..], &[chosen]].concat(),
                    )))
                })?;
            }
        }
        Ok(Attempt::Impossible("no reachable position is won".into()))
    }
}
