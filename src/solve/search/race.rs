//! Several orders of search take turns, since it cannot be told beforehand which suits a puzzle.
//! They run side by side, and the first in the list to end in a round wins, so the result is the
//! same on any number of threads.

use itertools::Itertools;

use crate::analysis::PlanningTask;
use crate::meter::Exhausted;
use crate::solve::{Task, side_by_side};

use super::backward::Backward;
use super::best_first::{BestFirst, Order, Outcome};
use super::space::{Halt, Space};

/// The work of each rival in one round, in units of `Options::patience`.
const TURN: usize = 50;

/// The orders of each rival, its turns in a round, and the round after which it drops out. Those that
/// drop out win soon or not at all.
const RIVALS: [(&[Order], usize, usize); 5] = [
    (&[Order::Novel, Order::Broad], 5, usize::MAX),
    (&[Order::Novel, Order::Varied], 3, usize::MAX),
    (&[Order::Weighted], 1, 120),
    (&[Order::Roomy], 1, 8),
    (&[Order::Cramped], 3, 14),
];
/// Where every win is equally deep, the brief rivals are the likeliest: they go first, and stay
/// for so many rounds.
const ROUNDS_IF_GRADED: usize = 60;
/// Those that stay to the end start with one turn, and gain one in so many rounds.
const ROUNDS_PER_TURN: usize = 5;
/// The order of the rival that searches from both ends, and its turns at each.
const BOTH_ENDS: (Order, usize) = (Order::Thrifty(10), 3);

struct Rival<'c, S> {
    search: BestFirst,
    space: S,
    backward: Option<Backward<'c>>,
    turns: usize,
    last_round: usize,
}

pub struct Race<'c, S> {
    /// The last is A*.
    rivals: Vec<Rival<'c, S>>,
    pub positions: usize,
}

impl<S: Space> Rival<'_, S> {
    fn turn(&mut self, round: usize, task: &Task) -> Result<Outcome, Halt> {
        let Self { search, space, backward, turns, last_round } = self;
        let is_lasting = *last_round == usize::MAX;
        let work =
            TURN * if is_lasting { round.div_ceil(ROUNDS_PER_TURN).min(*turns) } else { *turns };
        match (search.run(space, task, task.after(work))?, backward) {
            (Outcome::Paused, Some(backward)) => backward.run(search, space, task, work),
            (outcome, _) => Ok(outcome),
        }
    }

    fn memory(&self) -> usize {
        self.search.memory() + self.backward.as_ref().map_or(0, |it| it.search.memory())
    }
}

impl<'c, S: Space> Race<'c, S> {
    pub fn new(exact: BestFirst, space: &S, task: &Task) -> Result<Self, Halt> {
        let is_graded = space.traits().is_graded;
        let least = if is_graded { ROUNDS_IF_GRADED } else { 0 };
        let rival = |(orders, turns, last_round): (_, _, usize)| {
            let mut space = space.clone();
            Ok::<_, Halt>(Rival {
                search: BestFirst::new(orders, &mut space, &task.meter)?,
                space,
                backward: None,
                turns,
                last_round: last_round.max(least),
            })
        };
        let mut rivals: Vec<_> = RIVALS.into_iter().map(rival).try_collect()?;
        if is_graded {
            rivals.reverse();
        }
        rivals.push(Rival {
            search: exact,
            space: space.clone(),
            backward: None,
            turns: 1,
            last_round: usize::MAX,
        });
        Ok(Self { rivals, positions: 0 })
    }

    /// Adds a rival that searches from both ends, if the goal means only a few positions.
    pub fn add_both_ends(
        &mut self,
        mut space: S,
        reversed: &'c PlanningTask<'c>,
        task: &Task,
    ) -> Result<(), Halt> {
        let (order, turns) = BOTH_ENDS;
        if let backward @ Some(_) = Backward::new(order, reversed, &mut space, task)? {
            let search = BestFirst::new(&[order], &mut space, &task.meter)?;
            self.rivals.insert(0, Rival { search, space, backward, turns, last_round: usize::MAX });
        }
        Ok(())
    }

    /// A*, as far as it has got.
    pub fn exact(&self) -> &BestFirst {
        &self.rivals[self.rivals.len() - 1].search
    }

    pub fn search(&self, place: usize) -> &BestFirst {
        &self.rivals[place].search
    }

    pub fn into_exact(mut self) -> BestFirst {
        self.rivals.swap_remove(self.rivals.len() - 1).search
    }

    /// Goes on until a search ends with a plan or a proof, and returns that with the search's place. When memory runs out the
    /// largest leaves its room to the rest, until only A* is left.
    pub async fn run(
        &mut self,
        task: &Task<'_>,
        rounds: usize,
    ) -> Result<Option<(Outcome, usize)>, Halt> {
        for round in (1..=rounds).take_while(|_| task.options.patience > 0) {
            task.wait_for(task.steps_of(TURN * self.rivals.len())).await;
            let mut is_full = false;
            for (place, outcome) in self.round(round, task).into_iter().enumerate() {
                let Rival { search, last_round, .. } = &mut self.rivals[place];
                task.note(std::mem::take(&mut search.looked_at));
                self.positions = self.positions.max(search.positions());
                match outcome {
                    Ok(Outcome::Paused) => {}
                    Ok(Outcome::Exhausted { is_proof: false }) => *last_round = round,
                    Ok(outcome) => {
                        return Ok(Some((outcome, place)));
                    }
                    Err(Halt::Exhausted(Exhausted::Memory)) => is_full = true,
                    Err(halt) => return Err(halt),
                }
            }
            let others = &self.rivals[..self.rivals.len() - 1];
            if let Some(largest) =
                others.iter().position_max_by_key(|it| it.memory()).filter(|_| is_full)
            {
                self.rivals.remove(largest);
            }
            self.rivals.retain(|rival| rival.last_round > round);
            if self.rivals.len() == 1 {
                break;
            }
        }
        Ok(None)
    }

    /// The outcomes in order, at least as far as the first that ends the race.
    fn round(&mut self, round: usize, task: &Task) -> Vec<Result<Outcome, Halt>> {
        let turn = |rival: &mut Rival<S>| rival.turn(round, task);
        side_by_side(&mut self.rivals, task.options.threads, turn, |it| {
            matches!(it, Ok(Outcome::Won(_)))
        })
    }
}
