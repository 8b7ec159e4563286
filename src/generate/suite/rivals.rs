//! Wrong solutions that qimen writes itself: solvers for mutants of the rules, and searches that slip.

use std::sync::Arc;

use itertools::Itertools;

use crate::check::determinacy::has_one_answer;
use crate::check::judge::{Judge, Judgement};
use crate::diagnostic::{Code, Result, Source, quoted};
use crate::engine::{Puzzle, Verdict};
use crate::format;
use crate::generate::search::BUDGET;
use crate::generate::{GeneratedInput, Generator};
use crate::model::Model;
use crate::solve::{Options, Portfolio, Task, side_by_side};

use super::Test;
use super::mutants::{self, Edit};
use super::slips::Slip;

/// Of a long spec, so many mutants are taken at even intervals.
const MAX_MUTANTS: usize = 200;
/// A rival may take so many times the steps of the true solver, and so many more.
const LEEWAY: u64 = 3;
const LEAST_STEPS: u64 = 400_000;
/// The steps for trying the survivors on the tests that the pool did not make.
const LAST_BUDGET: u64 = BUDGET / 4;

pub struct Rivals {
    pub all: Vec<Rival>,
    has_one_answer: bool,
}

pub struct Rival {
    kind: Kind,
    description: String,
    /// How many inputs it is known to fail on.
    pub failures: usize,
}

enum Kind {
    Mutant { model: Arc<Model>, is_numeric: bool },
    Slip(Slip),
}

impl Rivals {
    pub fn new(generator: &Generator, settings: &[(String, i64)]) -> Self {
        let (model, edits) = (generator.model, mutants::edits(generator));
        let mutant = |Edit { span, text, change, is_numeric }: &Edit| {
            let kind = Kind::Mutant {
                model: Model { asked: model.asked, ..model.edited(settings, span, text)? }.into(),
                is_numeric: *is_numeric,
            };
            let (line, column) = span.position();
            let place = format!("{}:{line}:{column}", span.source.name());
            Some((kind, format!("{place}: {} {change}", quoted(span.text()))))
        };
        let mutants = edits.iter().step_by(1 + edits.len() / MAX_MUTANTS).filter_map(mutant);
        let slips = Slip::all(model).into_iter().map(|it| (Kind::Slip(it), it.describe(model)));
        Self {
            all: mutants
                .chain(slips)
                .map(|(kind, description)| Rival { kind, description, failures: 0 })
                .collect(),
            has_one_answer: has_one_answer(model, generator.options.optimal),
        }
    }

    pub fn survivors(&self) -> Vec<String> {
        self.all.iter().filter(|it| it.failures == 0).map(|it| it.description.clone()).collect()
    }

    /// Whether a rival's answer to an input is wrong, and the steps that it took to find out.
    pub fn fails(
        &self,
        rival: usize,
        input: &GeneratedInput,
        generator: &Generator,
    ) -> (bool, u64) {
        let most = input.findings.iter().map(|it| it.steps).max().unwrap_or(0);
        let (options, mut steps) =
            (generator.options(LEAST_STEPS + LEEWAY * most), 10 * input.text.len() as u64);
        let truths: Option<Vec<_>> =
            input.findings.iter().map(|it| it.verdict.as_deref()).collect();
        let verdicts = truths.and_then(|truths| {
            let jury = written(&input.puzzles, truths.iter().copied()).ok()?;
            Some((self.all[rival].answer(input, &truths, &options, &mut steps)?, jury))
        });
        let fails = verdicts.is_some_and(|(answer, jury)| match answer {
            Ok(answer) if answer == jury => false,
            Ok(answer) if !self.has_one_answer => {
                let judge = Judge::new(Portfolio::default(), options)
                    .with_jury(Source::new("the jury", jury));
                let judgement = judge.verify(&input.puzzles, &Source::new("a rival", answer));
                matches!(judgement, Judgement::Wrong(_) | Judgement::Malformed(_))
            }
            // A mistake in evaluating its rules is a crash.
            _ => true,
        });
        (fails, steps)
    }

    /// Cheap tests come first. Where numbers are at their bounds, mutants of numbers do.
    pub fn try_on_large(&mut self, generator: &Generator, tests: &[Test]) {
        let price = |test: &Test| test.input.findings.iter().map(|it| it.steps).sum::<u64>();
        let is_likely = |rival: &Rival, test: &Test| {
            matches!(rival.kind, Kind::Mutant { is_numeric: true, .. })
                && test.name.starts_with("max")
        };
        let live = (0..self.all.len()).filter(|&it| self.all[it].failures == 0).collect_vec();
        let trial = |rival: usize| {
            let (mut spent, share) = (0, LAST_BUDGET / live.len() as u64);
            let mut tests =
                tests.iter().sorted_by_key(|it| (!is_likely(&self.all[rival], it), price(it)));
            tests.any(|test| {
                let may_try = (spent + price(test) < share
                    || is_likely(&self.all[rival], test) && spent < 4 * share)
                    && !generator.is_cancelled();
                let (fails, steps) =
                    if may_try { self.fails(rival, &test.input, generator) } else { (false, 0) };
                spent += steps;
                fails
            })
        };
        let failed =
            side_by_side(live.iter().copied(), generator.options.threads, trial, |_| false);
        live.into_iter()
            .zip(failed)
            .for_each(|(rival, fails)| self.all[rival].failures += usize::from(fails));
    }
}

impl Rival {
    /// There is none if it runs out of steps.
    fn answer(
        &self,
        input: &GeneratedInput,
        truths: &[&Verdict],
        options: &Options,
        steps: &mut u64,
    ) -> Option<Result<String>> {
        let puzzles = match &self.kind {
            Kind::Mutant { model, .. } => {
                match format::read(model, &Source::new("the input", &input.text)) {
                    Ok(input) => input.puzzles,
                    // A contestant does not validate the input.
                    Err(error) if error.kind() == Code::UnmetRequirement => return None,
                    Err(error) => return Some(Err(error)),
                }
            }
            Kind::Slip(_) => input.puzzles.clone(),
        };
        let model = &puzzles.first()?.model;
        let any_plan = !options.optimal && !model.ranking.is_asked() && !model.is_game();
        let (options, mut verdicts) = (Options { any_plan, ..options.clone() }, Vec::new());
        for (puzzle, truth) in puzzles.iter().zip(truths) {
            let (task, meter) = (Task::new(puzzle, &options), options.meter());
            let verdict = match self.kind {
                Kind::Mutant { .. } => {
                    Portfolio::default().solve_task(&task).map(|it| Some(it.verdict))
                }
                Kind::Slip(slip) => Ok(slip.solve(puzzle, truth, &meter)),
            };
            *steps += task.steps() + meter.steps();
            match verdict {
                Ok(None | Some(Verdict::Undecided(_))) => return None,
                Ok(Some(verdict)) => verdicts.push(verdict),
                Err(error) => return Some(Err(error)),
            }
        }
        Some(written(&puzzles, verdicts.iter()))
    }
}

fn written<'v>(puzzles: &[Puzzle], verdicts: impl Iterator<Item = &'v Verdict>) -> Result<String> {
    puzzles
        .iter()
        .zip(verdicts)
        .map(|(puzzle, verdict)| format::Writer::new(puzzle).answer(verdict))
        .collect()
}
