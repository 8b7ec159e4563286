//! Solves a candidate, and says how near it is to what is wanted.

use std::sync::Arc;

use crate::diagnostic::{Source, quoted};
use crate::engine::{Game, Puzzle, Record, Verdict};
use crate::format;
use crate::generate::compose::Composition;
use crate::generate::gauge::{Gauge, UNKNOWN, Wish};
use crate::generate::{Obstacle, Worker};
use crate::model::{Condition, Expr, Node, Number, Part, Slot, Value};
use crate::solve::{Options, Task, solutions_of};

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
    pub is_hardest: bool,
}

/// What is known of one case.
#[derive(Clone, Default)]
pub struct Finding {
    pub is_solvable: Option<bool>,
    pub plan: Option<Record>,
    /// With whether there may be more.
    solutions: Option<(usize, bool)>,
    pub steps: u64,
    pub gap: u64,
    /// Towards a start that is nearer to the goal, for a case without a plan.
    pub wishes: Arc<[Wish]>,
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
    /// The length of the plans, negated, if the hardest is wanted.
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
        if model.unique.is_some() {
            let [left, right] = [Number::Local(query.solutions), Number::Const(1)]
                .map(|it| Expr::new(it, span).into());
            conditions.push((Expr::new(Condition::Equal { left, right }, span), "`unique`".into()));
        }
        let uses = |slot: Slot| conditions.iter().any(|it| it.0.uses(slot));
        let needs_length = order.is_hardest || model.tallies.iter().any(|it| uses(it.slot));
        let counted = conditions.iter().filter(|it| it.0.uses(query.solutions));
        let most_solutions = counted.map(|it| enough(&it.0, query.solutions)).max();
        let needs_verdict = needs_length || order.needs_answer || uses(query.solvable);
        Self {
            needs_verdict,
            needs_answer: order.needs_answer,
            needs_length,
            most_solutions,
            is_hardest: order.is_hardest,
            conditions,
        }
    }

    pub fn needs_solving(&self) -> bool {
        self.needs_verdict || self.most_solutions.is_some()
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
        Obstacle(self.findings.iter().flat_map(|it| it.broken.clone()).collect())
    }

    pub fn length(&self) -> Option<u64> {
        self.findings.iter().map(|it| Some(it.plan.as_ref()?.length)).sum()
    }
}

impl<'g> Worker<'g> {
    /// Each case has so many `steps`, unless it is as in the `parent`.
    pub fn appraise(
        &mut self,
        composition: Composition<'g>,
        parent: Option<&Candidate>,
        demands: &Demands,
        steps: u64,
    ) -> Result<Candidate<'g>, Obstacle> {
        let text = &composition.text;
        let puzzles = format::validate(
            self.generator.model,
            &Source::new("the input", text),
            text.as_bytes(),
        )?;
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
            let known = parent
                .filter(is_kept)
                .and_then(|old| old.findings.get(case))
                .filter(|it| it.gap < UNKNOWN);
            findings.push(match known {
                Some(known) => known.clone(),
                None => self.examine(puzzle, &composition, demands, steps)?,
            });
        }
        let sum =
            |part: fn(&Finding) -> u64| findings.iter().map(part).fold(0, u64::saturating_add);
        let length = if demands.is_hardest {
            sum(|it| it.plan.as_ref().map_or(0, |it| it.length))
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

    fn examine(
        &mut self,
        puzzle: &Puzzle,
        composition: &Composition,
        demands: &Demands,
        steps: u64,
    ) -> Result<Finding, Obstacle> {
        let before = self.steps;
        let mut finding = self.solve(puzzle, demands, self.generator.options(steps))?;
        finding.steps = self.steps - before;
        let (model, mut game) = (&puzzle.model, Game::new(puzzle));
        let (sketch, sheet) = (&composition.sketch, composition.sheet_of(puzzle.case - 1));
        let mut unknown = Vec::from_iter(
            model.tallies.iter().map(|it| it.slot).filter(|_| finding.plan.is_none()),
        );
        unknown.extend(finding.is_solvable.is_none().then_some(model.query.solvable));
        unknown.extend(finding.solutions.is_none().then_some(model.query.solutions));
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
                let mut gauge = Gauge::new(scope, sketch, sheet);
                gauge.unknown = &unknown;
                gap = if gap == 0 {
                    gauge.gap(condition)?.min(if count == 1 << 24 { 1 } else { u64::MAX })
                } else {
                    gap
                };
            }
            finding.gap = finding.gap.saturating_add(gap);
            finding.broken.extend((gap > 0).then(|| name.clone()));
        }
        if demands.needs_verdict && finding.is_solvable.is_none() {
            finding.gap = finding.gap.max(UNKNOWN);
            finding.broken = vec!["a verdict in the time that a candidate has".into()];
        }
        if finding.gap > 0 && finding.is_solvable != Some(true) {
            let (gap, wishes) =
                Gauge::new(game.scope(), sketch, sheet).goals(&self.generator.bounds.roles);
            (finding.remoteness, finding.wishes) = (gap, wishes.into());
        }
        Ok(finding)
    }

    fn solve(
        &mut self,
        puzzle: &Puzzle,
        demands: &Demands,
        options: Options,
    ) -> Result<Finding, Obstacle> {
        let mut finding = Finding::default();
        if let Some(most) = demands.most_solutions {
            let mut task = Task::uncompiled(puzzle, &options);
            let found = solutions_of(&mut task, most);
            self.steps += task.steps();
            let found = found?;
            finding.solutions = found.stop.is_none().then_some((found.plans.len(), found.has_more));
            finding.is_solvable = (found.stop.is_none() || !found.plans.is_empty())
                .then_some(!found.plans.is_empty());
            if !demands.needs_length {
                return Ok(finding);
            }
        }
        if demands.needs_verdict {
            let is_fussy = options.optimal
                || !puzzle.model.ranking.objectives.is_empty()
                || puzzle.model.ranking.is_elaborate();
            let any_plan = !(demands.needs_length || demands.needs_answer && is_fussy);
            let options = Options { optimal: !any_plan, any_plan, ..options };
            let mut task = Task::uncompiled(puzzle, &options);
            let solution = self.generator.portfolio.solve_task(&mut task);
            self.steps += task.steps();
            (finding.is_solvable, finding.plan) = match solution?.verdict {
                Verdict::Solved(plan) => (Some(true), Some(plan.record)),
                Verdict::Impossible(_) => (Some(false), None),
                Verdict::Undecided(_) => (None, None),
            };
        }
        Ok(finding)
    }
}
