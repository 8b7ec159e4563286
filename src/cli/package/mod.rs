mod layout;

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::diagnostic::{counted, quoted};
use crate::generate::{GeneratedInput, Generator, Order, Rng, Status as Search, Test};

use super::console::{Failure, Outcome, Status, note, print};
use super::generating::{Generating, GeneratorSetup};
use super::saving::expect_absent;
use super::solving::{Interrupt, Solving};
use super::spec::SpecArg;
use layout::{Case, Problem};

/// Write a problem package in the Kattis/ICPC format: tests, answers, validator, checker and statement
#[derive(Args)]
#[command(after_help = "Exit status: 3 if no test could be made.

Examples:
  qimen package dominoes -o dominoes
  qimen package bricks --optimal --seed 7 -o bricks")]
pub struct Package {
    #[command(flatten)]
    spec: SpecArg,
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    generating: Generating,
    #[command(flatten)]
    solving: Solving,
}

/// Gathers tests that all differ.
struct Setter<'a> {
    setup: &'a GeneratorSetup,
    generator: &'a Generator<'a>,
    rng: Rng,
    texts: FxHashSet<String>,
    /// How the last search failed.
    failure: Search,
}

impl Package {
    pub fn execute(self) -> Outcome {
        if !self.output.read_dir().is_ok_and(|mut files| files.next().is_none()) {
            expect_absent(&self.output)?;
        }
        let setup = &self.generating.open(&self.spec, &self.solving)?;
        let (generator, interrupt) =
            (&setup.generator(), Interrupt::catch(&setup.options).and_termination());
        for name in generator.unbounded() {
            note(&format!(
                "warning: no `require` gives `{name}` an upper bound, so the statement has none, and the validator takes any."
            ));
        }
        let rng = self.generating.rng();
        let mut setter = Setter {
            setup,
            generator,
            rng,
            texts: FxHashSet::default(),
            failure: Search::default(),
        };
        let mut samples = setter.samples()?;
        let (mut secrets, missing) =
            setter.secrets(&generator.suite(&self.generating.order(generator)))?;
        setup.progress.clear();
        if interrupt.has_come() {
            return Err(Failure::Refusal(
                Interrupt::STATUS,
                "Interrupted. Nothing was written.".into(),
            ));
        }
        // The format needs tests of both kinds, and a spec may have only one input.
        match (samples.first(), secrets.first()) {
            (None, None) => return Err(setup.shortfall(&setter.failure, &interrupt)),
            (Some(_), None) if setup.model.query.conditions.is_empty() => {
                secrets.clone_from(&samples)
            }
            (Some(_), None) => return Err(setup.shortfall(&setter.failure, &interrupt)),
            (None, Some(_)) if secrets.len() > 1 => samples.push(secrets.remove(0)),
            (None, Some(_)) => samples.clone_from(&secrets),
            (Some(_), Some(_)) => {}
        }
        let constants = self.spec.split_settings(&setup.model.sources[0]).0;
        let problem = Problem { setup, constants, seed: self.generating.seed(), samples, secrets };
        problem.write(&self.output)?;
        self.conclude(&problem, &missing)
    }

    fn conclude(&self, problem: &Problem, missing: &[String]) -> Outcome {
        if !missing.is_empty() {
            note(&format!("No input was found for these tests: {}.", missing.join(", ")));
        }
        if !is_short_name(&self.output) {
            note("Contest systems want a folder whose name has only the letters a-z and digits.");
        }
        let (samples, secrets) = (
            counted(problem.samples.len(), "sample"),
            counted(problem.secrets.len(), "secret test"),
        );
        print(&format!("Wrote {samples} and {secrets} to {}.\n", self.output.display()))?;
        Ok(Status::DONE)
    }
}

fn is_short_name(folder: &Path) -> bool {
    let folder = folder.canonicalize().unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().as_encoded_bytes();
    name.iter().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
}

impl Setter<'_> {
    fn samples(&mut self) -> Result<Vec<Case>, Failure> {
        let mut samples = Vec::new();
        for (title, sample) in self.generator.samples() {
            let lack = match sample {
                Ok(specimen) if self.texts.contains(&specimen.text) => continue,
                Ok(specimen) => match self.answer(title, specimen)? {
                    Some(case) => {
                        samples.push(case);
                        continue;
                    }
                    None => "a verdict within the time limit".into(),
                },
                Err(conditions) => conditions.join(" and "),
            };
            note(&format!("The example {} is no sample, since it lacks {lack}.", quoted(title)));
        }
        Ok(samples)
    }

    /// With the names of which there is none.
    fn secrets(&mut self, tests: &[Test]) -> Result<(Vec<Case>, Vec<String>), Failure> {
        let mut cases = Vec::new();
        for (place, test) in tests.iter().enumerate() {
            let name = format!("test {} of {}, {}: ", place + 1, tests.len(), test.name);
            self.setup.show(&name);
            let Some(specimen) = test.orders.iter().find_map(|order| self.find(order, &name))
            else {
                continue;
            };
            cases.extend(self.answer(&test.name, specimen)?);
        }
        let missing = tests
            .iter()
            .unique_by(|it| &it.name)
            .filter(|test| cases.iter().all(|it| it.name != test.name) && !self.is_covered(test));
        let missing = missing.map(|it| it.name.clone()).collect();
        Ok((cases, missing))
    }

    /// Whether an input of this kind is there already, under another name.
    fn is_covered(&mut self, test: &Test) -> bool {
        test.orders.last().is_some_and(|order| {
            let brief = Order { budget: order.budget / 16, effort: None, ..order.clone() };
            let found = self.generator.find(&brief, &mut self.rng, &|_| {});
            found.is_ok_and(|it| self.texts.contains(&it.text))
        })
    }

    fn find(&mut self, order: &Order, name: &str) -> Option<GeneratedInput> {
        let order = Order { excluded: self.texts.clone(), ..order.clone() };
        let found = self.generator.find(&order, &mut self.rng, &self.setup.watcher(name));
        found
            .map_err(|search| self.failure = search)
            .ok()
            .filter(|_| !self.generator.is_cancelled())
    }

    fn answer(&mut self, name: &str, specimen: GeneratedInput) -> Result<Option<Case>, Failure> {
        self.texts.insert(specimen.text.clone());
        Ok(self.setup.answer(&specimen)?.map(|answer| Case { name: name.into(), specimen, answer }))
    }
}
