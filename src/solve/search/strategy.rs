//! Chooses how to search. Turns are counted in steps and not in seconds, so that the answer is the
//! same on every machine.

use crate::analysis::Compiled;
use crate::diagnostic::counted;
use crate::engine::Move;
use crate::meter::Exhausted;
use crate::solve::{Attempt, Task};

use super::Search;
use super::best_first::{BestFirst, Order, Outcome};
use super::deepening::Deepening;
use super::race::Race;
use super::space::{Halt, Space, Study, Successors};

/// Amounts of work, in units of `Options::patience`: for A* before a quick study, for all of
/// `Search::Glance`, and for A* before anything else is tried.
const PRELUDE: usize = 3;
const BRIEF_TURN: usize = 30;
const OPENING: usize = 200;
/// The most openings that A* gets while it is narrow: then it often ends before a race would,
/// unless every win is equally deep.
const NARROW_OPENINGS: usize = 4;
/// The rounds of a race after which a cheapest plan is left to A*.
const FUSSY_ROUNDS: usize = 60;
/// With more positions than this, in the same units, A* would soon fill the memory.
const VAST: u64 = 50_000;

/// A search in progress, and what it has shown so far.
struct SearchRun<'t, S> {
    space: S,
    task: &'t Task<'t>,
    positions: usize,
    /// No plan costs less.
    bound: u64,
    /// Whether it went on without remembering positions, for want of memory.
    has_filled_memory: bool,
}

pub fn solve(space: impl Space, task: &Task, extent: &Search) -> Result<Attempt, Halt> {
    let mut run = SearchRun { space, task, positions: 0, bound: 0, has_filled_memory: false };
    let outcome = run.decide(extent);
    // An evaluation that the meter stops ends in an error, and a study is cut short.
    match task.meter.is_running().map_err(Halt::from).and(outcome) {
        Err(Halt::Exhausted(what)) => {
            let SearchRun { positions, bound, has_filled_memory, .. } = run;
            let (what, then) = match what {
                Exhausted::Time if has_filled_memory => {
                    (Exhausted::Memory, ", and then out of time")
                }
                _ => (what, ""),
            };
            if positions == 0 {
                return Ok(unstarted(what));
            }
            Ok(Attempt::GaveUp(format!(
                "{what}{then} after {}; no plan costs less than {bound}",
                counted(positions, "position")
            )))
        }
        other => other,
    }
}

pub fn unstarted(what: Exhausted) -> Attempt {
    Attempt::GaveUp(format!("{what} before the search could start"))
}

impl<S: Space> SearchRun<'_, S> {
    fn decide(&mut self, extent: &Search) -> Result<Attempt, Halt> {
        self.task.enter("descent");
        if let Some(plan) = self.descend()? {
            return Ok(Attempt::Cheapest(plan));
        }
        self.positions = 0;
        self.task.enter("first A*");
        let mut exact = self.search(Order::Cheapest)?;
        if let Some(attempt) = self.turn(&mut exact, PRELUDE)? {
            return Ok(attempt);
        }
        if let Search::Glance = extent {
            let attempt = self.turn(&mut exact, BRIEF_TURN)?;
            return Ok(attempt.unwrap_or_else(|| Attempt::GaveUp("a glance found no plan".into())));
        }
        self.task.enter("studied A*");
        let unstudied = self.space.clone();
        self.study(Study::Quick, &mut exact)?;
        let is_graded = self.space.traits().is_graded;
        for _ in 0..NARROW_OPENINGS {
            if let Some(attempt) = unless_full(self.turn(&mut exact, OPENING))? {
                return Ok(attempt);
            } else if is_graded || !exact.is_narrow() {
                break;
            }
        }
        if let Search::Opening = extent {
            return Ok(Attempt::GaveUp("a short search found no plan".into()));
        }
        // Where the depth of a win is all but fixed, any plan is likely to meet the bound.
        let is_fussy = self.task.wants_cheapest();
        if !is_fussy || is_graded {
            let reversed = self
                .task
                .compiled()
                .ok()
                .filter(|_| unstudied.traits().has_stencils)
                .and_then(Compiled::reversed);
            let mut race = Race::new(exact, &self.space, self.task)?;
            if let Some(reversed) = &reversed {
                unless_full(race.add_both_ends(unstudied, reversed, self.task))?;
            }
            match self.race(&mut race, if is_fussy { FUSSY_ROUNDS } else { usize::MAX })? {
                Some(Attempt::Found(_)) if is_fussy => {}
                Some(attempt) => return Ok(attempt),
                None => {}
            }
            exact = race.into_exact();
        }
        self.task.enter("last A*");
        self.study(Study::Thorough, &mut exact)?;
        self.conclude(exact)
    }

    /// A* to the end, or IDA* where that would not fit in memory.
    fn conclude(&mut self, mut exact: BestFirst) -> Result<Attempt, Halt> {
        let traits = self.space.traits();
        let is_vast = traits.step_cost.is_some()
            && traits.arrangements > Some(VAST * self.task.options.patience as u64);
        let attempt = if is_vast { Ok(None) } else { self.turn(&mut exact, usize::MAX) };
        drop(exact);
        match (attempt, traits.step_cost) {
            (Ok(Some(attempt)), _) => Ok(attempt),
            (Ok(None), Some(step_cost)) => self.deepen(step_cost),
            // Without a clock, IDA* might never end where there is no plan.
            (Err(Halt::Exhausted(Exhausted::Memory)), Some(step_cost))
                if self.task.options.time_limit.is_some() && self.bound_grows() =>
            {
                self.has_filled_memory = true;
                self.deepen(step_cost)
            }
            (other, _) => Err(other.err().unwrap_or(Exhausted::Memory.into())),
        }
    }

    /// Makes only moves that lower the bound by their whole cost. Where the bound is exact, as it
    /// is for a lone piece, that reaches the goal by a cheapest plan and stores no position.
    fn descend(&mut self) -> Result<Option<Vec<Move>>, Halt> {
        let space = &mut self.space;
        let (mut plan, words) = (Vec::new(), space.words());
        let mut successors = Successors::with_moves();
        space.start();
        let mut bound = space.estimate().map_or(0, |estimate| estimate.bound);
        self.bound = bound;
        while bound > 0 && (plan.len() as u64) < self.task.limit() {
            self.task.meter.spend(space.words())?;
            self.positions += 1;
            self.task.note(1);
            self.task.hold_plan(plan.len())?;
            successors.clear();
            space.expand(&mut successors)?;
            let is_exact = |&(place, &cost): &(usize, &u64)| {
                cost > 0
                    && space
                        .estimate_after(place, &successors.keys[place * words..][..words], bound)
                        .is_some_and(|after| after.bound + cost == bound)
            };
            let Some((place, cost)) = successors.costs.iter().enumerate().find(is_exact) else {
                return Ok(None);
            };
            bound -= cost;
            space.follow(&successors, place, &mut plan);
        }
        Ok((bound == 0 && space.is_won()?).then_some(plan))
    }

    fn study(&mut self, depth: Study, exact: &mut BestFirst) -> Result<(), Halt> {
        // A study for which there is no room is done without.
        if unless_full(self.space.study(depth, self.task).map_err(Halt::from))? {
            *exact = self.search(Order::Cheapest)?;
        }
        Ok(())
    }

    fn search(&mut self, order: Order) -> Result<BestFirst, Halt> {
        BestFirst::new(&[order], &mut self.space, &self.task.meter)
    }

    fn bound_grows(&mut self) -> bool {
        self.space.start();
        self.space.estimate().is_some_and(|estimate| estimate.bound > 1)
    }

    fn race(&mut self, race: &mut Race<S>, rounds: usize) -> Result<Option<Attempt>, Halt> {
        self.task.enter("race");
        let ended = race.run(self.task, rounds).map(|it| {
            it.map(|(outcome, search)| {
                (outcome, search.is_exact(), search.positions(), search.met_limit)
            })
        });
        (self.positions, self.bound) =
            (self.positions.max(race.positions), self.bound.max(race.exact().bound()));
        Ok(ended?.and_then(|(outcome, is_exact, positions, met_limit)| {
            self.attempt(outcome, is_exact, positions, met_limit)
        }))
    }

    /// Lets a search do some work.
    fn turn(&mut self, search: &mut BestFirst, work: usize) -> Result<Option<Attempt>, Halt> {
        let outcome = search.run(&mut self.space, self.task, work);

        self.task.note(std::mem::take(&mut search.looked_at));
        self.positions = self.positions.max(search.positions());
        self.bound = self.bound.max(search.bound());
        Ok(self.attempt(outcome?, search.is_exact(), search.positions(), search.met_limit))
    }

    fn attempt(
        &self,
        outcome: Outcome,
        is_exact: bool,
        positions: usize,
        met_limit: bool,
    ) -> Option<Attempt> {
        match outcome {
            Outcome::Won(moves) => {
                let cost = self.space.traits().step_cost.map(|cost| cost * moves.len() as u64);
                let is_cheapest = is_exact || cost == Some(self.bound);
                Some(if is_cheapest { Attempt::Cheapest(moves) } else { Attempt::Found(moves) })
            }
            Outcome::Exhausted { is_proof: true } => {
                Some(Attempt::Impossible(exhausted(self.task, positions, met_limit)))
            }
            Outcome::Exhausted { is_proof: false } | Outcome::Paused => None,
        }
    }

    fn deepen(&mut self, step_cost: u64) -> Result<Attempt, Halt> {
        self.task.enter("IDA*");
        let mut search = Deepening::new(self.bound);
        let outcome = search.run(&mut self.space, self.task, step_cost);
        (self.positions, self.bound) = (self.positions + search.positions, search.bound);
        Ok(outcome?.map_or_else(
            || Attempt::Impossible(exhausted(self.task, self.positions, search.bound < u64::MAX)),
            Attempt::Cheapest,
        ))
    }
}

/// The proof that a search has, once no position is left.
pub fn exhausted(task: &Task, positions: usize, met_limit: bool) -> String {
    let within = if met_limit {
        format!(" within {}", counted(task.limit(), "move"))
    } else {
        String::new()
    };
    match positions {
        0 => {
            "the pieces cannot all get to where the goal needs them, even with nothing in their way"
                .into()
        }
        _ => format!(
            "every line of play{within} has been followed, through {}, and none wins",
            counted(positions, "position")
        ),
    }
}

/// For a stage that later ones can do without: running out of memory is as if it found nothing.
pub fn unless_full<T: Default>(outcome: Result<T, Halt>) -> Result<T, Halt> {
    match outcome {
        Err(Halt::Exhausted(Exhausted::Memory)) => Ok(T::default()),
        other => other,
    }
}
