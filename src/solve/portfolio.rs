use std::{fmt, sync::atomic::Ordering::Relaxed, time::Duration};

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::engine::{Plan, Puzzle, Verdict};

use super::path::Path;
use super::sat::Sat;
use super::search::{Effort, Search, shorten};
use super::solver::Specialist;
use super::{Attempt, Options, Solver, Task, cut, flow, linear, push, refute, sat, sweep};

/// How long past the limit a plan that came in time may take to replay.
const REPLAY_GRACE: Duration = Duration::from_millis(100);

/// Solvers that are tried in turn: cheap proofs, then the specialists, then general search.
pub struct Portfolio {
    turns: Vec<Turn>,
}

struct Turn {
    solver: Box<dyn Solver>,
    /// For shortening the plans that it finds.
    effort: Option<Effort>,
    reads_stencils: bool,
}

impl Turn {
    fn new(solver: impl Solver + 'static, effort: Effort) -> Self {
        Self { solver: Box::new(solver), effort: Some(effort), reads_stencils: true }
    }

    /// It makes its own plans cheaper.
    fn sat(turn: Sat) -> Self {
        Self { solver: Box::new(turn), effort: None, reads_stencils: turn == Sat::Second }
    }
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
}

impl Default for Portfolio {
    /// The built-in solvers. Those that can take long have a short turn first.
    fn default() -> Self {
        use Effort::{Brief, Slight, Thorough};
        let specialist = |name, method, effort| {
            Turn::new(Specialist { name, method, makes_plans: true }, effort)
        };
        let refuter =
            |method| Turn::new(Specialist { name: "refute", method, makes_plans: false }, Slight);
        let turns = vec![
            Turn { reads_stencils: false, ..Turn::new(Path, Brief) },
            Turn::sat(Sat::First),
            refuter(refute::quickly),
            specialist("flow", flow::solve, Brief),
            specialist("cut", cut::briefly, Brief),
            specialist("linear", linear::solve, Brief),
            Turn::sat(Sat::Second),
            specialist("sweep", sweep::briefly, Slight),
            refuter(refute::thoroughly),
            Turn::new(Search::Glance, Thorough),
            specialist("ferry", flow::ferry::solve, Brief),
            specialist("cut", cut::thoroughly, Brief),
            specialist("sweep", sweep::doggedly, Slight),
            Turn::new(push::Opening, Thorough),
            specialist("push", push::solve, Thorough),
            Turn::new(sat::Opening, Thorough),
            Turn::sat(Sat::Last),
            Turn::new(Search::Full, Thorough),
        ];
        Self { turns }
    }
}

impl fmt::Debug for Portfolio {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

impl Portfolio {
    /// Adds a solver, to be tried before all the others.
    pub fn with(mut self, solver: impl Solver + 'static) -> Self {
        self.turns.insert(0, Turn::new(solver, Effort::Thorough));
        self
    }

    /// Keeps only the solver with this name, if there is one.
    pub fn only(mut self, name: &str) -> Option<Self> {
        self.turns.retain(|turn| turn.solver.name() == name);
        (!self.turns.is_empty()).then_some(self)
    }

    /// The solvers' names, in the order in which they are tried.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.turns.iter().map(|turn| turn.solver.name()).unique()
    }

    /// Each solver's name and, if none of its turns takes the puzzle, why the last does not.
    pub(crate) fn survey(&self, puzzle: &Puzzle) -> Result<Vec<(&str, Option<String>)>> {
        let options = Options::default();
        let task = Task::new(puzzle, &options).survey();
        let objection = |name| {
            let mut last = None;
            for turn in self.turns.iter().filter(|turn| turn.solver.name() == name) {
                let Attempt::Declined(why) = turn.solver.solve(&task)? else { return Ok(None) };
                last = Some(why);
            }
            Ok(last)
        };
        self.names().map(|name| objection(name).map(|why| (name, why))).collect()
    }

    /// Solves a puzzle. An error is a mistake in the spec, met while evaluating it.
    pub fn solve(&self, puzzle: &Puzzle, options: &Options) -> Result<Solution> {
        self.solve_task(&mut Task::uncompiled(puzzle, options))
    }

    pub(crate) fn solve_task(&self, task: &mut Task) -> Result<Solution> {
        let mut solution = Solution {
            verdict: Verdict::Undecided("there is no solver".into()),
            solver: String::new(),
            positions: 0,
        };
        let (mut last_effort, mut has_any_tried) = (None, false);
        for Turn { solver, effort, reads_stencils } in &self.turns {
            last_effort = *effort;
            if *reads_stencils {
                task.compile();
            }
            let attempt = solver.solve(task)?;
            // The one that ran out of time has the last word.
            let has_tried = !matches!(attempt, Attempt::Declined(_));
            if has_tried || !has_any_tried {
                has_any_tried = has_tried;
                solution = Solution {
                    verdict: judge(attempt, solver.name(), task)?,
                    solver: solver.name().into(),
                    positions: 0,
                };
            }
            let Verdict::Undecided(why) = &mut solution.verdict else { break };
            if has_tried && let Err(what) = task.meter.look() {
                if !why.contains(&what.to_string()) {
                    *why = format!("{what} in `{}`", solver.name());
                }
                break;
            }
        }
        solution.positions = task.positions.load(Relaxed);
        if let Verdict::Solved(plan) = &mut solution.verdict
            && !plan.optimal
            && !task.options.any_plan
            && let Some(attempt) = last_effort.and_then(|effort| {
                task.compile();
                shorten(task, plan, effort)
            })
            && let Ok(Verdict::Solved(better)) = judge(attempt, &solution.solver, task)
            && (better.cost(), better.moves().len()) <= (plan.cost(), plan.moves().len())
        {
            *plan = better;
        }
        Ok(solution)
    }
}

/// No plan is believed until the engine has replayed it.
pub(super) fn judge(attempt: Attempt, solver: &str, task: &Task) -> Result<Verdict> {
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
    let replayed = Plan::replay(task.puzzle, moves, &meter);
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
