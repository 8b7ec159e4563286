//! Solves a candidate, and says how near it is to what is wanted.

use std::sync::Arc;

use itertools::Itertools;

use crate::diagnostic::{Source, quoted};
use crate::engine::{Game, Move, Puzzle, Record, Verdict};
use crate::format;
use crate::generate::bounds::sides;
use crate::generate::compose::Composition;
use crate::generate::played;
use crate::generate::violation::{Repair, UNKNOWN, Violation};
use crate::generate::{Obstacle, Worker};
use crate::model::{Condition, Expr, Node, Number, Outcome, Part, Scalar, Slot, Value};
use crate::solve::{
    Difficulty, Narrowing, Options, SEARCH, Solution, Solutions, Task, doubts, game, solutions_of,
};

use super::Order;

/// Solutions are counted this far at most, and where no condition names a number.
const MOST_SOLUTIONS: i64 = 10_000;
const SOME_SOLUTIONS: i64 = 100;

/// What the solver must find out.
pub struct Demands {
    /// Each with its name in a message.
    conditions: Vec<(Expr<Condition>, String)>,
    needs_verdict: bool,
    /// Whether the plan must be one that `run` would print, and whether a cheapest.
    needs_answer: bool,
    pub needs_length: bool,
    most_solutions: Option<usize>,
    needs_difficulty: bool,
    needs_positions: bool,
    /// No longer plan fits.
    pub most_moves: Option<u64>,
    /// Whether the fewest moves are all that there is to find out.
    pub is_by_length: bool,
    pub is_hardest: bool,
    is_sound: bool,
}

/// What solving one case may take.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub steps: u64,
    /// Whether to look only for plans that are short enough to fit. That says less of a case that has none.
    pub is_shallow: bool,
    /// The fewest moves, if those are taken on trust.
    pub presumed: Option<u64>,
}

impl Allowance {
    pub const fn of(steps: u64) -> Self {
        Self { steps, is_shallow: false, presumed: None }
    }
}

/// What is known of one case.
#[derive(Clone, Default)]
pub struct Finding {
    pub is_solvable: Option<bool>,
    pub plan: Option<Record>,
    /// Unless it is undecided, or taken on trust; and the positions that were looked at.
    pub verdict: Option<Arc<Verdict>>,
    pub positions: u64,
    difficulty: Option<Difficulty>,
    /// With whether there may be more.
    solutions: Option<(usize, bool)>,
    pub steps: u64,
    pub is_out_of_steps: bool,
    /// Whether it took a search to find the plan.
    was_searched: bool,
    pub gap: u64,
    /// Towards a start that is nearer to the goal, for a case without a plan.
    pub repairs: Arc<[Repair]>,
    remoteness: u64,
    broken: Vec<String>,
}

#[derive(Clone)]
pub struct Candidate<'g> {
    pub composition: Composition<'g>,
    /// As read from the text.
    pub puzzles: Vec<Puzzle>,
    pub findings: Vec<Finding>,
    pub rank: Rank,
}

/// Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub gap: u64,
    /// How far the goals are from holding at the start, where there is no plan to go by.
    pub remoteness: u64,
    /// If the hardest is wanted: the length of the plans or the positions of the proofs, negated.
    pub ease: i64,
}

impl Demands {
    pub fn new(worker: &Worker, order: &Order) -> Self {
        let (generator, model) = (worker.generator, &**worker.generator.model);
        let (query, span) = (&model.query, &model.sources[0].span(0..0));
        let named = |it: &Expr<Condition>| (it.clone(), quoted(it.span.text()));
        let mut conditions: Vec<_> = generator.solved.iter().map(named).collect();
        let solvable = Expr::new(Condition::Local(query.solvable), span);
        match order.is_solvable.or(order.is_hardest.then_some(true)) {
            Some(true) => conditions.push((solvable, "`solvable`".into())),
            Some(false) => conditions.push((solvable.negated(), "`not solvable`".into())),
            None => {}
        }
        if model.is_unique_wanted() || order.is_sound {
            let [left, right] = [Number::Local(query.solutions), Number::Const(1)]
                .map(|it| Expr::new(it, span).into());
            conditions.push((
                Expr::new(Condition::Equal { left, right }, span),
                if order.is_sound { "just one solution, and no shorter one" } else { "`unique`" }
                    .into(),
            ));
        }
        let uses = |slot: Slot| conditions.iter().any(|it| it.0.uses(slot));
        let needs_length = order.needs_length || model.metrics.iter().any(|it| uses(it.slot));
        let counted = conditions.iter().filter(|it| it.0.uses(query.solutions));
        let most_solutions = counted.map(|it| enough(&it.0, query.solutions)).max();
        let is_by_length =
            !model.is_game() && model.has_uniform_cost() && !model.ranking.is_elaborate();
        let most_moves =
            conditions.iter().filter_map(|it| most_moves(&it.0)).min().filter(|_| is_by_length);
        let needs_verdict = needs_length
            || order.is_hardest
            || order.needs_answer
            || uses(query.solvable)
            || uses(query.positions)
            || uses(query.difficulty);
        Self {
            needs_difficulty: uses(query.difficulty),
            needs_positions: uses(query.positions),
            needs_verdict,
            needs_answer: order.needs_answer,
            needs_length,
            most_solutions,
            most_moves,
            is_by_length: is_by_length
                && most_solutions.is_none()
                && model.metrics.len() == 2
                && !uses(query.positions)
                && !uses(query.difficulty),
            is_hardest: order.is_hardest,
            is_sound: order.is_sound,
            conditions,
        }
    }

    pub fn needs_solving(&self) -> bool {
        self.needs_verdict || self.most_solutions.is_some()
    }
}

/// One that is not ruled out in time counts too.
fn has_shortcut(puzzle: &Puzzle, options: &Options) -> Result<bool, Obstacle> {
    let Some(asked) = puzzle.stipulation() else { return Ok(false) };
    Ok(game::shortcut(puzzle, asked, options)? != Ok(None))
}

/// The bound that a condition puts on the length, or on a cost that is no less.
fn most_moves(condition: &Expr<Condition>) -> Option<u64> {
    let bound = |(own, end): (&Expr<Number>, &Expr<Number>)| {
        own.as_local().filter(|it| [Slot::LENGTH, Slot::COST].contains(it))?;
        end.constant()?.try_into().ok()
    };
    match condition.form() {
        Condition::Equal { left: Scalar::Number(left), right: Scalar::Number(right) } => {
            bound((left, right)).or(bound((right, left)))
        }
        _ => {
            sides(condition).and_then(|([own, end], by)| bound((own, end))?.checked_sub(by as u64))
        }
    }
}

/// One more than any number with which a condition may compare the solutions.
fn enough(condition: &Expr<Condition>, solutions: Slot) -> usize {
    let mut most = 0;
    condition.part().visit(&mut |part| match part {
        Part::Number(number) if number.as_local() != Some(solutions) => {
            most = most.max(number.constant().unwrap_or(SOME_SOLUTIONS))
        }
        _ => {}
    });
    most.min(MOST_SOLUTIONS) as usize + 1
}

impl Candidate<'_> {
    pub fn obstacle(&self) -> Obstacle {
        Obstacle(self.findings.iter().flat_map(|it| it.broken.clone()).unique().collect())
    }

    pub fn length(&self) -> Option<u64> {
        self.findings.iter().map(|it| Some(it.plan.as_ref()?.length)).sum()
    }
}

impl<'g> Worker<'g> {
    /// A case that is as in the `parent` is not solved again.
    pub fn appraise(
        &mut self,
        composition: Composition<'g>,
        parent: Option<&Candidate>,
        demands: &Demands,
        allowance: Allowance,
    ) -> Result<Candidate<'g>, Obstacle> {
        let text = &composition.text;
        let puzzles = format::validate(
            self.generator.model,
            &Source::new("the input", text),
            text.as_bytes(),
        )?
        .puzzles;
        let is_same = |a: &Puzzle, b: &Puzzle| {
            a.start.state(&a.model) == b.start.state(&b.model) && a.geometry() == b.geometry()
        };
        if puzzles.len() != composition.puzzles.len()
            || !puzzles.iter().zip(&composition.puzzles).all(|(a, b)| is_same(a, b))
        {
            return Err(Obstacle(vec!["a text that is read as it was meant".into()]));
        }
        self.steps += composition.steps();
        let mut findings = Vec::new();
        for (case, puzzle) in puzzles.iter().enumerate() {
            let is_kept = |old: &&Candidate| {
                let sheets = [&old.composition.sketch.sheets, &composition.sketch.sheets];
                [0, composition.sheet_of(case)]
                    .iter()
                    .all(|&it| sheets[0].get(it) == sheets[1].get(it))
            };
            let old = parent.and_then(|old| old.findings.get(case));
            findings.push(
                match old.filter(|it| it.gap < UNKNOWN && parent.as_ref().is_some_and(is_kept)) {
                    Some(known) => known.clone(),
                    None => {
                        let before = self.steps;
                        let finding = self.solve(
                            puzzle,
                            demands,
                            allowance,
                            old.is_some_and(|it| it.was_searched),
                        )?;
                        self.examine(
                            Finding { steps: self.steps - before, ..finding },
                            puzzle,
                            &composition,
                            demands,
                        )?
                    }
                },
            );
        }
        let sum =
            |part: fn(&Finding) -> u64| findings.iter().map(part).fold(0, u64::saturating_add);
        let length = if demands.is_hardest {
            sum(|it| {
                let line = it.plan.as_ref().filter(|it| it.outcome.is_none() || it.length > 0);
                line.map_or(if it.gap == 0 { it.positions } else { 0 }, |it| it.length)
            })
        } else {
            0
        };
        let rank = Rank {
            gap: sum(|it| it.gap),
            remoteness: sum(|it| it.remoteness),
            ease: -(length as i64),
        };
        Ok(Candidate { composition, puzzles, findings, rank })
    }

    /// Holds what was found to the conditions.
    fn examine(
        &self,
        mut finding: Finding,
        puzzle: &Puzzle,
        composition: &Composition,
        demands: &Demands,
    ) -> Result<Finding, Obstacle> {
        let (model, mut game) = (&puzzle.model, Game::new(puzzle));
        let (sketch, sheet) = (&composition.sketch, composition.sheet_of(puzzle.case - 1));
        let mut unknown = Vec::from_iter(
            model.metrics.iter().map(|it| it.slot).filter(|_| finding.plan.is_none()),
        );
        unknown.extend(finding.is_solvable.is_none().then_some(model.query.solvable));
        unknown.extend(finding.solutions.is_none().then_some(model.query.solutions));
        unknown.extend(finding.difficulty.is_none().then_some(model.query.difficulty));
        let (count, has_more) = finding.solutions.unwrap_or_default();
        for (condition, name) in &demands.conditions {
            // Where the count was cut short, a condition must hold however far it would have gone.
            let mut gap = 0;
            for count in [count as i64, if has_more { 1 << 24 } else { count as i64 }] {
                let scope = game.answer_scope(&finding.plan.clone().unwrap_or_default());
                scope
                    .frame
                    .bind(model.query.solvable, Value::Truth(finding.is_solvable == Some(true)));
                scope.frame.bind(model.query.solutions, Value::Number(count));
                scope.frame.bind(model.query.positions, Value::Number(finding.positions as i64));
                scope.frame.bind(
                    model.query.difficulty,
                    Value::Number(finding.difficulty.map_or(0, |it| it as i64)),
                );
                let mut violation = Violation::new(scope, sketch, sheet);
                violation.unknown = &unknown;
                gap = if gap == 0 {
                    violation.gap(condition)?.min(if count == 1 << 24 { 1 } else { u64::MAX })
                } else {
                    gap
                };
            }
            finding.gap = finding.gap.saturating_add(gap);
            finding.broken.extend((gap > 0).then(|| name.clone()));
        }
        if finding.is_out_of_steps {
            finding.gap = finding.gap.max(UNKNOWN);
            finding.broken = vec!["a verdict in the time that a candidate has".into()];
        }
        if finding.gap > 0 && finding.is_solvable != Some(true) {
            let (gap, repairs) =
                Violation::new(game.scope(), sketch, sheet).goals(&self.generator.bounds.roles);
            (finding.remoteness, finding.repairs) = (gap, repairs.into());
        }
        Ok(finding)
    }

    /// There is none for a puzzle that is not filled in.
    fn difficulty(
        &mut self,
        puzzle: &Puzzle,
        moves: &[Move],
        options: &Options,
    ) -> Option<Difficulty> {
        let ending = played(puzzle, moves).0.position;
        for skill in [Difficulty::Propagation, Difficulty::Trials] {
            let task = Task::new(puzzle, options);
            let open = doubts(&task, &Narrowing::default(), &ending, skill);
            self.steps += task.steps();
            if open.ok()?.is_empty() {
                return Some(skill);
            }
        }
        Some(Difficulty::Search)
    }

    /// Where its parent `was_searched`, the specialists would most likely only lose time again.
    fn solve(
        &mut self,
        puzzle: &Puzzle,
        demands: &Demands,
        allowance: Allowance,
        was_searched: bool,
    ) -> Result<Finding, Obstacle> {
        let (mut finding, options) = (Finding::default(), self.generator.options(allowance.steps));
        if let Some(length) = allowance.presumed {
            let mut plan = Record::default();
            (plan.length, plan.cost) =
                (length, length * puzzle.model.actions[0].cost.constant().unwrap_or(1) as u64);
            return Ok(Finding {
                is_solvable: Some(true),
                plan: Some(plan),
                was_searched,
                ..finding
            });
        }
        if let Some(most) = demands.most_solutions {
            let task = Task::new(puzzle, &options);
            let found = solutions_of(&task, most);
            self.steps += task.steps();
            let Solutions { plans, has_more, stop, .. } = found?;
            finding.is_out_of_steps = stop.is_some();
            // A quicker way spoils a problem as a second one does.
            let cooks = usize::from(
                demands.is_sound && plans.len() == 1 && has_shortcut(puzzle, &options)?,
            );
            finding.solutions = stop.is_none().then_some((plans.len() + cooks, has_more));
            finding.is_solvable = stop.is_none().then_some(!plans.is_empty());
            if !(demands.needs_length || demands.needs_positions || demands.needs_difficulty)
                || finding.is_solvable != Some(true)
            {
                return Ok(finding);
            }
        }
        if !demands.needs_verdict {
            return Ok(finding);
        }
        let ranking = &puzzle.model.ranking;
        let is_fussy = options.optimal
            || puzzle.model.told_outcomes().any(|it| it.1.tells_of_play())
            || ranking.is_cheapest
            || ranking.is_elaborate();
        let any_plan = !(demands.needs_length || demands.needs_answer && is_fussy);
        let (options, mut puzzle) =
            (Options { optimal: !any_plan, any_plan, ..options }, puzzle.clone());
        let shallow = demands.most_moves.filter(|&it| allowance.is_shallow && puzzle.allows(it));
        puzzle.limit = shallow.or(puzzle.limit);
        let task = Task::new(&puzzle, &options);
        let is_searched = was_searched && demands.needs_length || shallow.is_some();
        let search = self.generator.search.as_ref().filter(|_| is_searched);
        let solution = search.unwrap_or(self.generator.portfolio).solve_task(&task);
        self.steps += task.steps();
        let Solution { verdict, solver, positions, .. } = solution?;
        match &verdict {
            Verdict::Solved(plan) => {
                // A game is solvable if the player to move wins it.
                let is_won = plan.outcome().is_none_or(|it| it == Outcome::Won);
                (finding.is_solvable, finding.plan) = (Some(is_won), Some(plan.record.clone()));
                finding.was_searched = solver == SEARCH;
                if demands.needs_difficulty {
                    finding.difficulty = self.difficulty(&puzzle, plan.moves(), &options);
                }
            }
            Verdict::Impossible(_) => finding.is_solvable = shallow.is_none().then_some(false),
            Verdict::Undecided(_) => (finding.is_solvable, finding.is_out_of_steps) = (None, true),
        }
        (finding.verdict, finding.positions) =
            (finding.is_solvable.map(|_| verdict.into()), positions);
        Ok(finding)
    }
}
