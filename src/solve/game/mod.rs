//! Games of two players: their outcomes, the solutions of stipulations, perft, and a move to play.

mod analyst;
mod goal;
mod graph;
mod lines;
mod mcts;
mod perft;
mod positions;
mod prover;
mod replay;
mod study;
mod table;

use crate::arena::{Arena, Halt, Referee, machine, with_arena};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::{Game, Move, Plan, Puzzle, Verdict};
use crate::meter::{Exhausted, Meter, Reservation};
use crate::model::{Outcome, Stipulation};

use super::{Options, Solutions, Task};

use analyst::Analyst;
use goal::Claim;
use lines::{Lines, Shape};
pub use mcts::Level;
pub use perft::count_paths;
pub use positions::count_positions;
use replay::Replay;
pub use study::Study;

pub const NAME: &str = "minimax";

/// The answer to a question about a game, unless time or memory ran out first.
pub type Answer<T> = Result<Result<T, Exhausted>>;

/// Asks an analyst at the start of a game.
fn ask<T>(task: &Task, mut question: impl FnMut(&mut Analyst) -> Result<T, Halt>) -> Answer<T> {
    in_arena(task, |arena| question(&mut Analyst::new(arena, task)))
}

fn in_arena<T>(task: &Task, work: impl FnMut(&mut dyn Arena) -> Result<T, Halt>) -> Answer<T> {
    match (with_arena(task.puzzle, &task.meter, work), task.meter.is_running()) {
        // Once the meter has stopped, the engine fails to evaluate.
        (Err(_), Err(what)) | (Err(Halt::Exhausted(what)), _) => Ok(Err(what)),
        (Err(Halt::Error(error)), _) => Err(error),
        (Err(Halt::Fault), _) => Err(Diagnostic::error(
            Code::CannotJudge,
            "the engine does not confirm what the search of this game found",
        )),
        (Ok(answer), _) => Ok(Ok(answer)),
    }
}

pub(super) fn solve(task: &Task) -> Result<Verdict> {
    let Solutions { mut plans, proof, stop, .. } = solutions(task, None)?;
    Ok(match (plans.pop(), proof) {
        (Some(plan), _) => Verdict::Solved(plan),
        (_, Some(proof)) => Verdict::Impossible(proof),
        _ => Verdict::Undecided(format!("{} in `{NAME}`", stop.unwrap_or(Exhausted::Time))),
    })
}

/// What the player to move should do: the solution of the stipulation, or best play if that is soon found, or else
/// a turn that seems good.
pub fn advise(puzzle: &Puzzle, level: Level, options: &Options) -> Result<Verdict> {
    let step_limit = puzzle.stipulation().is_none().then_some(level.steps() / 2);
    let verdict =
        solve(&Task::new(puzzle, &Options { optimal: true, step_limit, ..options.clone() }))?;
    if step_limit.is_none() || matches!(verdict, Verdict::Solved(_)) {
        return Ok(verdict);
    }
    let (mut game, mut turn, mut seen) = (Game::new(puzzle), Vec::new(), Vec::new());
    while (turn.is_empty() || game.is_mid_turn())
        && !seen.contains(&game.state())
        && let Some(chosen) = mcts::choose_move(&game.remainder(turn.len()), level, options)?
    {
        seen.push(game.state());
        game.apply(&chosen)?;
        turn.push(chosen);
    }
    Ok(Plan::replay(puzzle, turn, &Meter::default())?.map_or(verdict, Verdict::Solved))
}

impl Game<'_> {
    /// The moves of a good turn for the player to move. There are none if the game is over, or has no `players`.
    pub fn suggest(&self, level: Level) -> Result<Vec<Move>> {
        let Some(mover) = self.mover() else { return Ok(Vec::new()) };
        let (puzzle, options) =
            (self.remainder(0).asking(None), Options { time_limit: None, ..Options::default() });
        let Verdict::Solved(plan) = advise(&puzzle, level, &options)? else {
            return Ok(Vec::new());
        };
        Ok(plan
            .moves()
            .iter()
            .take_while(|it| puzzle.model.action(it.action).side == Some(mover))
            .cloned()
            .collect())
    }
}

/// Whether the rules are compiled. If not, the engine runs them.
pub fn is_compiled(puzzle: &Puzzle, options: &Options) -> bool {
    let task = Task::new(puzzle, options);
    machine(puzzle, task.ir(), &task.meter).is_some()
}

/// Up to `most` solutions, or one with no thought of others. Without a stipulation they are lines of best play,
/// one for each best turn.
pub(super) fn solutions(task: &Task, most: Option<usize>) -> Result<Solutions> {
    let mut list =
        List { task, most, found: Solutions::default(), memory: Reservation::new(&task.meter) };
    let stop = ask(task, |analyst| {
        list.found = Solutions::default();
        match task.puzzle.stipulation() {
            Some(stipulation) => list.add_solutions(analyst, stipulation),
            None => list.add_best_play(analyst),
        }
    })?;
    Ok(Solutions { solver: NAME, stop: stop.err(), ..list.found })
}

struct List<'a> {
    task: &'a Task<'a>,
    most: Option<usize>,
    found: Solutions,
    memory: Reservation,
}

impl List<'_> {
    /// Has the engine replay a line, and returns whether to look for another.
    fn add(&mut self, moves: &[Move], end: Option<Outcome>) -> Result<bool, Halt> {
        let (puzzle, is_exact) = (self.task.puzzle, self.task.puzzle.stipulation().is_none());
        let plan =
            Plan::replay(puzzle, moves.into(), &self.task.meter)?.map_err(|_| Halt::Fault)?;
        let reached = Game::after(puzzle, moves)?.0.outcome(puzzle.mover().unwrap_or_default())?;
        // A line that stops before the end has come back to a position.
        if end.is_some_and(|end| end != reached.unwrap_or(Outcome::Drawn)) {
            return Err(Halt::Fault);
        }
        self.found.add(
            plan.with_outcome(end.filter(|_| is_exact), is_exact),
            self.most.unwrap_or(1),
            &mut self.memory,
        )?;
        Ok(self.most.is_some() && !self.found.has_more)
    }

    fn add_solutions(
        &mut self,
        analyst: &mut Analyst,
        stipulation: Stipulation,
    ) -> Result<(), Halt> {
        let why = match stipulation {
            _ if analyst.arena().outcome().is_some() => "the game is over at the start",
            Stipulation::Helpmate(_) => self
                .add_helpmates(analyst, stipulation)
                .map(|()| "no line of that length ends so")?,
            _ => self.add_keys(analyst, stipulation).map(|()| "every first move has a defence")?,
        };
        self.found.proof =
            self.found.plans.is_empty().then(|| format!("there is no {stipulation}: {why}"));
        Ok(())
    }

    fn add_helpmates(
        &mut self,
        analyst: &mut Analyst,
        stipulation: Stipulation,
    ) -> Result<(), Halt> {
        let (claim, length) = (claim_from_here(analyst, stipulation), stipulation.turns());
        let mut lines = Lines::new(
            analyst,
            claim.as_slice(),
            Shape { length, branching: length, is_exact: true },
        );
        while lines.advance(analyst)? && self.add(&lines.moves, Some(Outcome::Lost))? {}
        self.found.has_more |= lines.is_endless;
        Ok(())
    }

    fn add_keys(&mut self, analyst: &mut Analyst, stipulation: Stipulation) -> Result<(), Halt> {
        let (claim, rest) =
            (claim_from_here(analyst, stipulation), claim_of(analyst, stipulation).after(1));
        let mut replay = Replay::new(Referee::new(self.task.puzzle, &self.task.meter));
        let mut keys = Lines::new(analyst, claim.as_slice(), Shape::EACH_TURN);
        while keys.advance(analyst)? {
            replay.confirm(analyst, &keys.moves, rest.ok_or(Halt::Fault)?)?;
            if !self.add(&keys.moves, None)? {
                break;
            }
        }
        self.found.has_more |= keys.is_endless;
        Ok(())
    }

    fn add_best_play(&mut self, analyst: &mut Analyst) -> Result<(), Halt> {
        let (value, Task { puzzle, options, .. }) = (analyst.outcome()?, self.task);
        let is_told = puzzle.model.output.outcomes[value.outcome as usize].tells_of_play();
        let is_needed = self.most.is_some()
            || !options.any_plan
                && (is_told || options.optimal || puzzle.model.ranking.is_cheapest);
        if !is_needed {
            // If time runs out on the line, this stands.
            let bare =
                Plan::replay(puzzle, Vec::new(), &self.task.meter)?.map_err(|_| Halt::Fault)?;
            self.found.plans.push(bare.with_outcome(Some(value.outcome), false));
            if !options.wants_line {
                return Ok(());
            }
        }
        if analyst.arena().outcome().is_some() {
            self.found.plans.clear();
            return self.add(&[], Some(value.outcome)).map(drop);
        }
        let (claims, branching) = (analyst.exact(&value)?, self.most.is_some().into());
        let mut lines = Lines::new(analyst, &claims, Shape { branching, ..Shape::TO_THE_END });
        while lines.advance(analyst)? {
            self.found.plans.retain(Plan::is_optimal);
            if !self.add(&lines.moves, Some(value.outcome))? {
                break;
            }
        }
        self.found.has_more |= lines.is_endless;
        Ok(())
    }
}

fn claim_of(analyst: &mut Analyst, stipulation: Stipulation) -> Claim {
    Claim::of(stipulation, analyst.arena().turn().mover)
}

/// The input may end in the middle of a turn, which is then the first of the stipulation's.
fn claim_from_here(analyst: &mut Analyst, stipulation: Stipulation) -> Option<Claim> {
    claim_of(analyst, stipulation).after(analyst.arena().turn().is_begun.into())
}

/// A line that does what is asked in fewer turns, if there is one. Under a helpmate, it is not a solution.
pub fn shortcut(
    puzzle: &Puzzle,
    stipulation: Stipulation,
    options: &Options,
) -> Answer<Option<Vec<Move>>> {
    ask(&Task::new(puzzle, options), |analyst| {
        match claim_from_here(analyst, stipulation).and_then(|it| it.after(1)) {
            Some(claim) if analyst.is_true(claim)? => {
                let claim = analyst.tightened(claim)?;
                analyst.best_line(&claim.and_no_sooner()).map(Some)
            }
            _ => Ok(None),
        }
    })
}

/// Why a legal turn is no key: the defence that refutes it, which is empty if none is needed.
pub fn refutation(
    puzzle: &Puzzle,
    stipulation: Stipulation,
    turn: &[Move],
    options: &Options,
) -> Answer<Option<Vec<Move>>> {
    ask(&Task::new(puzzle, options), |analyst| {
        let claim = claim_of(analyst, stipulation);
        turn.iter().try_for_each(|it| analyst.make(it))?;
        Ok(analyst.refutations(claim, 1)?.map(|it| it.concat()))
    })
}

pub fn study(
    puzzle: &Puzzle,
    stipulation: Stipulation,
    key: &[Move],
    options: &Options,
) -> Answer<Study> {
    ask(&Task::new(puzzle, options), |analyst| {
        let claim = claim_of(analyst, stipulation);
        analyst.study(claim, key)
    })
}

/// How many moves at the start of a legal line are best play.
pub fn best_moves(puzzle: &Puzzle, line: &[Move], options: &Options) -> Answer<usize> {
    ask(&Task::new(puzzle, options), |analyst| {
        let (value, mut spent) = (analyst.outcome()?, 0);
        let claims = analyst.exact(&value)?;
        for (place, chosen) in line.iter().enumerate() {
            let turn = analyst.arena().turn();
            spent += u32::from(!turn.is_begun);
            analyst.make(chosen)?;
            if !analyst.keeps(&claims, turn.mover, spent)? {
                return Ok(place);
            }
        }
        Ok(line.len())
    })
}
