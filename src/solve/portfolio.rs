use std::{fmt, sync::atomic::Ordering::Relaxed, time::Duration};

use crate::diagnostic::Result;
use crate::engine::{Move, Plan, Puzzle, Verdict};

use super::schedule::{Run, Schedule};
use super::search::{Effort, SEARCH, shorten};
use super::solver::{NoAnswer, Outcome};
use super::table::{BuiltIn, SOLVERS, Work};
use super::turn::finish;
use super::{Attempt, Options, Solver, Task, game, path};

/// The most cases that share any work. Their answers wait for each other.
const CASES_AT_ONCE: usize = 1000;
/// The steps in which a solver must say whether it takes a puzzle, and so many more for each cell.
const SURVEY_STEPS: u64 = 50_000_000;
const SURVEY_STEPS_PER_CELL: u64 = 500;
/// What a solver says in place of an objection, if those steps were not enough.
pub const SLOW_TO_SET_UP: &str = "takes long to set up, and may or may not take it";
/// How long past the limit a plan that came in time may take to replay.
const REPLAY_GRACE: Duration = Duration::from_millis(100);

/// Solvers that share the work on a puzzle, until one of them decides it.
pub struct Portfolio {
    /// Those for one player.
    members: Vec<Member>,
    /// Whether it has the solver of games.
    has_minimax: bool,
}

enum Member {
    BuiltIn(BuiltIn),
    /// It cannot be paused, so its first turn lasts until it ends.
    Custom(Box<dyn Solver>),
}

/// A verdict, and the solver that reached it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// What is known of the puzzle.
    pub verdict: Verdict,
    /// For an undecided puzzle, the last solver that tried.
    pub solver: String,
    /// How many positions were looked at: a measure of how hard the verdict was to reach.
    pub positions: u64,
    /// Why `path` took the puzzle and then left it to slower solvers, which a rewording can often mend.
    pub(crate) given_up: Option<String>,
}

impl Member {
    fn name(&self) -> &str {
        match self {
            Self::BuiltIn(solver) => solver.name,
            Self::Custom(solver) => solver.name(),
        }
    }

    fn start<'t>(&'t self, task: &'t Task<'t>) -> Work<'t> {
        match self {
            Self::BuiltIn(solver) => (solver.start)(task),
            Self::Custom(solver) => Box::pin(async { solver.solve(task).map_err(NoAnswer::Error) }),
        }
    }

    fn shortening(&self) -> Option<Effort> {
        if let Self::BuiltIn(solver) = self { solver.shortening } else { Some(Effort::Thorough) }
    }

    fn attempt(&self, outcome: Outcome, task: &Task) -> Result<Attempt> {
        let stopped = |what| Ok(Attempt::GaveUp(format!("{what} in `{}`", self.name())));
        match (outcome, task.meter.is_running()) {
            (Ok(attempt), _) if matches!(self, Self::Custom(_)) => Ok(attempt),
            (Err(NoAnswer::GaveUp(why)), _) => Ok(Attempt::GaveUp(why)),
            // What it read may have been cut short, so after a stop not even a proof counts.
            (_, Err(what)) | (Err(NoAnswer::Exhausted(what)), _) => stopped(what),
            (Ok(attempt), _) => Ok(attempt),
            (Err(NoAnswer::Declined(why)), _) => Ok(Attempt::Declined(why)),
            (Err(NoAnswer::Error(error)), _) => Err(error),
        }
    }
}

impl Default for Portfolio {
    /// The built-in solvers.
    fn default() -> Self {
        Self { members: SOLVERS.into_iter().map(Member::BuiltIn).collect(), has_minimax: true }
    }
}

impl fmt::Debug for Portfolio {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

impl Portfolio {
    /// Adds a solver, to be tried before all the others. It is given only puzzles for one player.
    pub fn with(mut self, solver: impl Solver + 'static) -> Self {
        self.members.insert(0, Member::Custom(Box::new(solver)));
        self
    }

    /// Keeps only the solver with this name, if there is one.
    pub fn only(mut self, name: &str) -> Option<Self> {
        self.members.retain(|member| member.name() == name);
        self.has_minimax &= name == game::NAME;
        (!self.members.is_empty() || self.has_minimax).then_some(self)
    }

    /// The solvers' names, in the order in which they take their turns.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(Member::name).chain(self.has_minimax.then_some(game::NAME))
    }

    /// Each solver's name and, if it does not take the puzzle, why not.
    pub(crate) fn survey(
        &self,
        puzzle: &Puzzle,
        options: &Options,
    ) -> Result<Vec<(&str, Option<String>)>> {
        if puzzle.model.is_game() {
            return Ok(vec![(game::NAME, None)]);
        }
        let steps = SURVEY_STEPS + SURVEY_STEPS_PER_CELL * puzzle.geometry().area() as u64;
        let options = Options {
            step_limit: Some(steps),
            time_limit: options.time_limit,
            ..Options::default()
        };
        let (mut task, mut replies) = (Task::new(puzzle, &options).survey(), Vec::new());
        for member in &self.members {
            let objection = match member.attempt(finish(member.start(&task)), &task)? {
                Attempt::Declined(why) => Some(why),
                _ if task.meter.is_running().is_err() => {
                    task = Task::new(puzzle, &options).survey();
                    Some(SLOW_TO_SET_UP.into())
                }
                _ => None,
            };
            replies.push((member.name(), objection));
        }
        Ok(replies)
    }

    /// Solves a puzzle. An error is a mistake in the spec, met while evaluating it.
    pub fn solve(&self, puzzle: &Puzzle, options: &Options) -> Result<Solution> {
        self.solve_task(&Task::new(puzzle, options))
    }

    /// The solutions of those of some cases that are quicker to solve together than one by one.
    pub(crate) fn solve_together(
        &self,
        puzzles: &[Puzzle],
        options: &Options,
    ) -> impl Iterator<Item = Option<Solution>> {
        puzzles.chunks(CASES_AT_ONCE).flat_map(|cases| self.solve_batch(cases, options))
    }

    fn solve_batch(&self, puzzles: &[Puzzle], options: &Options) -> Vec<Option<Solution>> {
        let mut solutions = vec![None; puzzles.len()];
        for member in &self.members {
            if solutions.iter().any(Option::is_some) || puzzles[0].model.is_game() {
                break;
            }
            let Member::BuiltIn(BuiltIn { name, solve_together, .. }) = member else { break };
            let attempts = solve_together.iter().flat_map(|solve| solve(puzzles, options));
            for ((attempt, puzzle), solution) in attempts.zip(puzzles).zip(&mut solutions) {
                let verdict = attempt.map(|it| judge(it, name, &Task::new(puzzle, options)));
                if let Some(Ok(verdict @ (Verdict::Solved(_) | Verdict::Impossible(_)))) = verdict {
                    *solution = Some(Solution {
                        verdict,
                        solver: (*name).into(),
                        positions: 0,
                        given_up: None,
                    });
                }
            }
        }
        solutions
    }

    pub(crate) fn solve_task(&self, task: &Task) -> Result<Solution> {
        let is_game = task.puzzle.model.is_game();
        if is_game && self.has_minimax {
            let verdict = game::solve(task)?;
            return Ok(Solution {
                verdict,
                solver: game::NAME.into(),
                positions: task.positions.load(Relaxed),
                given_up: None,
            });
        }
        let mut given_up = None;
        let Some((mut verdict, Some(member))) =
            (!is_game).then(|| self.decide(task, &mut given_up)).transpose()?
        else {
            let (solver, players) = (
                self.names().last().unwrap_or_default().into(),
                if is_game { "one player" } else { "two players" },
            );
            let verdict = Verdict::Undecided(format!("`{solver}` declines: it is for {players}"));
            return Ok(Solution { verdict, solver, positions: 0, given_up: None });
        };
        let positions = task.positions.load(Relaxed);
        if let Verdict::Solved(plan) = &mut verdict
            && !plan.optimal
            && !task.options.any_plan
            && let Some(attempt) =
                member.shortening().and_then(|effort| shorten(task, plan, effort))
            && let Ok(Verdict::Solved(better)) = judge(attempt, member.name(), task)
            && (better.cost(), better.moves().len()) <= (plan.cost(), plan.moves().len())
        {
            *plan = better;
        }
        Ok(Solution { verdict, solver: member.name().into(), positions, given_up })
    }

    /// The first verdict, or else the last word of a solver that took the puzzle if any did.
    fn decide(
        &self,
        task: &Task,
        given_up: &mut Option<String>,
    ) -> Result<(Verdict, Option<&Member>)> {
        let runs = self.members.iter().enumerate().map(|(place, member)| {
            let reads_stencils = matches!(member, Member::BuiltIn(it) if it.reads_stencils);
            Run::new(place, member.start(task), reads_stencils)
        });
        let (mut last, mut has_any_tried) =
            ((Verdict::Undecided(String::new()), None::<&Member>), false);
        for (place, outcome) in Schedule::new(task, runs.collect()) {
            let member = &self.members[place];
            let attempt = member.attempt(outcome, task)?;
            if let Attempt::GaveUp(why) = &attempt
                && member.name() == path::NAME
                && task.meter.is_running().is_ok()
            {
                *given_up = Some(why.clone());
            }
            let has_tried = !matches!(attempt, Attempt::Declined(_));
            let verdict = judge(attempt, member.name(), task)?;
            // A search says how far it got, which tells more than why another solver gave up.
            let has_searched = has_any_tried
                && last.1.is_some_and(|it| it.name() == SEARCH)
                && task.meter.is_running().is_ok();
            if !matches!(verdict, Verdict::Undecided(_))
                || !has_searched && (has_tried || !has_any_tried)
            {
                (last, has_any_tried) = ((verdict, Some(member)), has_tried);
            }
            let Verdict::Undecided(why) = &mut last.0 else { break };
            if has_tried
                && let Err(what) = task.meter.look()
                && !why.contains(&what.to_string())
            {
                *why = format!("{what} in `{}`", member.name());
            }
        }
        Ok(last)
    }
}

impl Task<'_> {
    /// A plan for another puzzle, if the built-in solvers find one within so many units of this task's work.
    pub(super) fn solve_sequel(&self, puzzle: &Puzzle, work: usize) -> Option<Vec<Move>> {
        let options = Options { any_plan: true, wants_reason: false, ..self.options.clone() };
        let sequel = Task::metered(puzzle, &options, self.meter.part(self.steps_of(work)));
        let solution = Portfolio::default().solve_task(&sequel);
        self.meter.spend(sequel.steps() as usize).ok()?;
        if let Verdict::Solved(plan) = solution.ok()?.verdict {
            Some(plan.moves().into())
        } else {
            None
        }
    }
}

/// No plan is believed until the engine has replayed it.
fn judge(attempt: Attempt, solver: &str, task: &Task) -> Result<Verdict> {
    let (moves, is_cheapest, is_best) = match attempt {
        Attempt::Declined(why) => {
            return Ok(Verdict::Undecided(format!("`{solver}` declines: {why}")));
        }
        Attempt::GaveUp(why) => return Ok(Verdict::Undecided(why)),
        Attempt::Impossible(proof) => return Ok(Verdict::Impossible(proof)),
        Attempt::Found(moves) => (moves, false, false),
        Attempt::Cheapest(moves) => (moves, true, false),
        Attempt::Best(moves) => (moves, false, true),
    };
    let meter = task.meter.extended(REPLAY_GRACE);
    let replayed = match task.replayed(&moves) {
        Some(plan) => Ok(Ok(plan)),
        None => Plan::replay(task.puzzle, moves, &meter),
    };
    if let Err(what) = meter.is_running() {
        return Ok(Verdict::Undecided(format!(
            "{what} in replaying the plan that `{solver}` found"
        )));
    }
    let ranking = &task.puzzle.model.ranking;
    let is_optimal = |plan: &Plan| {
        if ranking.is_elaborate() {
            is_best
        } else {
            is_cheapest || is_best && ranking.is_cheapest || plan.cost() == 0
        }
    };
    let fault = match replayed? {
        Ok(plan) if task.is_ranked() && !is_optimal(&plan) => "is not proved best".into(),
        Ok(plan) if task.wants_cheapest() && !is_optimal(&plan) => "is not proved cheapest".into(),
        Ok(mut plan) => {
            plan.optimal = is_optimal(&plan);
            return Ok(Verdict::Solved(plan));
        }
        Err(flaw) => flaw.to_string(),
    };
    Ok(Verdict::Undecided(format!("the plan that `{solver}` found {fault}")))
}
