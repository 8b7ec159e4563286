//! Shortens a plan that is not proved cheapest, with work in proportion to what finding it took.

use crate::engine::{Move, Plan};
use crate::solve::turn::finish;
use crate::solve::{Attempt, Task};

use super::best_first::{BestFirst, Order, Outcome};
use super::mechanism::{Purpose, Spaces, with_space};
use super::neighbourhood::{Neighbourhood, Path};
use super::space::{Halt, Precomputation, Space, retrace};

/// Amounts of work, in units of `Options::patience`. The neighbourhood gets the first at once and
/// half as much again in each round, until it has had the second in all. Each search for another plan gets the third.
const FIRST_ROUND: usize = 4;
const NEIGHBOURHOOD: usize = 1500;
const FRESH_SEARCH: usize = 600;
/// All of it takes at most so many times the steps that the task has had so far, and so many units more.
const SEARCHES_WORTH: u64 = 10;
const LEAST_WORK: usize = 100;
/// For A*, after a specialist.
const BRIEF_SEARCH: usize = 15;
/// After a specialist, the work goes on only while a round takes this share off the cost.
const WORTHWHILE: u64 = 50;
/// A plan whose positions have more cells than this in all is left as it is.
const MAX_CELLS: usize = 20_000_000;
/// One of a specialist's that is no longer than this may be within reach of a search.
const SHORT: usize = 40;
/// The searches for another plan, each nearer to A* than the last.
const FRESH_ORDERS: [Order; 3] = [Order::Thrifty(20), Order::Thrifty(14), Order::Cheapest];

struct Shortening<'t, 'b, S> {
    task: &'t Task<'t>,
    space: S,
    /// It outlives a stop.
    best: &'b mut Option<Attempt>,
    cost: u64,
    /// This thread's steps at which to stop.
    end: u64,
}

/// How much work a plan deserves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Only if it is short: a long one has been chosen from many like it, and has no detours.
    Slight,
    /// While there is much to gain: it is a specialist's, made in a moment.
    Brief,
    Thorough,
}

/// A plan that is no worse, or the same with a proof. What goes wrong on the way loses no plan.
pub fn shorten(task: &Task, plan: &Plan, effort: Effort) -> Option<Attempt> {
    // Then every plan costs the same, or nearly.
    let is_fixed = task.planning().is_ok_and(|it| {
        it.is_graded() && task.puzzle.model.has_uniform_cost() && it.goal.is_countable()
    });
    let effort = if is_fixed { Effort::Slight } else { effort };
    if effort == Effort::Slight && plan.moves().len() > SHORT
        || plan.moves().len() * task.puzzle.geometry().area() > MAX_CELLS
    {
        return None;
    }
    let mut best = None;
    let end = task.meter.own_steps() + SEARCHES_WORTH * task.steps() + task.steps_of(LEAST_WORK);
    let _ = finish(with_space(task, Purpose::Solve, async |space: Spaces<'_>| {
        let (best, cost) = (&mut best, plan.cost());
        match space {
            Spaces::Stencils(space) => {
                Shortening { task, space: *space, best, cost, end }.run(plan.moves(), effort)
            }
            Spaces::Program(space) => Shortening { task, space: space.guided(), best, cost, end }
                .run(plan.moves(), effort),
        }
    }));
    best
}

impl<S: Space> Shortening<'_, '_, S> {
    fn run(mut self, moves: &[Move], effort: Effort) -> Result<(), Halt> {
        if self.is_plain(moves) {
            return Ok(());
        }
        let is_thorough = effort == Effort::Thorough;
        if is_thorough {
            self.space.precompute(Precomputation::Quick, self.task)?;
        }
        self.polish(moves, is_thorough, NEIGHBOURHOOD)?;
        let (orders, work) = match is_thorough {
            true => (&FRESH_ORDERS[..], FRESH_SEARCH),
            false if moves.len() <= SHORT => (&[Order::Cheapest][..], BRIEF_SEARCH),
            false => return Ok(()),
        };
        for &order in orders {
            let mut search = BestFirst::new(&[order], &mut self.space, &self.task.meter)?;
            search.ceiling = self.cost;
            match search.run(&mut self.space, self.task, self.task.after(work).min(self.end))? {
                Outcome::Won(moves) if order == Order::Cheapest => {
                    self.keep(Attempt::Cheapest(moves))?
                }
                Outcome::Won(moves) => self.polish(&moves, true, NEIGHBOURHOOD / 8)?,
                Outcome::Exhausted { .. } if order == Order::Cheapest => {
                    let moves =
                        if let Some(Attempt::Found(found)) = self.best { found } else { moves };
                    let proved = Attempt::Cheapest(moves.to_vec());
                    self.keep(proved)?;
                }
                // Those that are nearer to A* take longer still.
                Outcome::Paused => break,
                Outcome::Exhausted { .. } => {}
            }
        }
        Ok(())
    }

    /// Whether a long plan has just one move for each fault. Then there is seldom a move that mends two.
    fn is_plain(&mut self, moves: &[Move]) -> bool {
        self.space.start();
        let guess = self.space.estimate().map(|it| it.guess);
        moves.len() > SHORT && guess == Some(moves.len() as u64)
    }

    /// What is worked out after a stop may be wrong.
    fn keep(&mut self, attempt: Attempt) -> Result<(), Halt> {
        self.task.meter.is_running()?;
        *self.best = Some(attempt);
        Ok(())
    }

    /// Looks for short cuts ever further from a plan, and follows those that it finds.
    fn polish(&mut self, moves: &[Move], is_thorough: bool, most: usize) -> Result<(), Halt> {
        let (mut graph, end) = (
            Neighbourhood::new(self.task, self.space.words()),
            self.task.after(most).min(self.end),
        );
        let keys = self.keys(moves)?;
        graph.add(&mut self.space, &keys)?;
        let (mut step, mut has_more) = (FIRST_ROUND, true);
        while let Some(path) = graph.cheapest()? {
            let gain = self.cost.saturating_sub(path.cost);
            if gain > 0 {
                self.follow(&path)?;
                graph.add(&mut self.space, &path.keys)?;
            }
            if self.task.meter.own_steps() >= end
                || gain == 0 && !has_more
                || !is_thorough && gain * WORTHWHILE < self.cost
            {
                break;
            }
            has_more = graph.grow(&mut self.space, step)?;
            step = (step * 3 / 2).min(most / 4);
        }
        Ok(())
    }

    fn follow(&mut self, path: &Path) -> Result<(), Halt> {
        let words = self.space.words();
        let moves = retrace(&mut self.space, path.keys.chunks_exact(words).skip(1))?;
        if self.task.puzzle.allows(moves.len() as u64) {
            self.keep(Attempt::Found(moves))?;
            self.cost = path.cost;
        }
        Ok(())
    }

    fn keys(&mut self, moves: &[Move]) -> Result<Vec<u64>, Halt> {
        let (mut game, mut keys) = (self.task.game(), self.space.start());
        let _memory = self.task.meter.reserve(8 * keys.len() * moves.len())?;
        for chosen in moves {
            game.forget_history();
            game.apply(chosen)?;
            keys.extend(self.space.mirror(&game)?);
        }
        Ok(keys)
    }
}
