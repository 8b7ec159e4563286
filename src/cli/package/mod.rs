mod archive;
mod layout;
mod problem;
mod report;
mod wrong;

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use crate::diagnostic::quoted;
use crate::generate::{Brief, GeneratedInput, Generator, Rng, Suite, Test};

use super::console::{Failure, Outcome, Status, note, print};
use super::generating::Generating;
use super::solving::{Interrupt, Solving};
use super::spec::{SpecArg, input_source};
use super::submission::Submission;
use layout::Layout;
use problem::{Case, Problem};

/// Write a problem package for a judge: tests, answers, a statement, and a validator and a checker if they are needed
#[derive(Args)]
#[command(
    after_help = "Exit status: 1 if a solution or a test of yours is at fault, 3 if no test could be made.

Examples:
  qimen package dominoes -o dominoes
  qimen package bricks --optimal --for hydro -o bricks.zip
  qimen package maze.rules --solution bfs.cpp --wrong dfs.cpp greedy.py -o maze"
)]
pub struct Package {
    #[command(flatten)]
    spec: SpecArg,
    /// The folder to write, which must be new or empty, or a name that ends in .zip
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The judge that will read it
    #[arg(long = "for", value_name = "JUDGE", default_value = "kattis")]
    layout: Layout,
    /// Your own solution: a program, or C++ or Python source. It answers what qimen cannot, and sets the time limit
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// Solutions that must fail. Tests are added until each does
    #[arg(long, value_name = "FILE", num_args = 1..)]
    wrong: Vec<PathBuf>,
    /// Tests of your own
    #[arg(long, value_name = "INPUT", num_args = 1..)]
    add: Vec<PathBuf>,
    #[command(flatten)]
    generating: Generating,
    #[command(flatten)]
    solving: Solving,
}

impl Package {
    pub fn execute(self) -> Outcome {
        archive::expect_free(&self.output)?;
        let setup = &self.generating.open(&self.spec, &self.solving)?;
        let solution = self.solution.as_deref().map(Submission::open).transpose()?;
        let wrong: Vec<_> = self.wrong.iter().map(|it| Submission::open(it)).try_collect()?;
        let (generator, interrupt) =
            (&setup.generator(), Interrupt::catch(&setup.options).and_termination());
        let added = self.added(generator)?;
        for name in generator.unbounded() {
            note(&format!(
                "warning: no `require` gives `{name}` an upper bound, so the statement has none, and the validator takes any."
            ));
        }
        let (constants, seed) =
            (self.spec.split_settings(&setup.model.sources[0]).0, self.generating.fresh_seed());
        let mut problem = Problem::new(setup, constants, seed, solution);
        let rng = &mut Rng::new(seed);
        let suite = self.fill(&mut problem, generator, added, rng).and_then(|suite| {
            wrong.into_iter().try_for_each(|it| problem.catch(it, generator, rng)).map(|()| suite)
        });
        setup.progress.clear();
        if interrupt.has_come() {
            return Err(Failure::Refusal(
                Interrupt::STATUS,
                "Interrupted. Nothing was written.".into(),
            ));
        }
        let suite = suite?;
        if !problem.share_out() {
            return Err(setup.shortfall(&suite.failure, &interrupt));
        }
        archive::write(&self.output, &self.layout.files(&problem)?)?;
        print(&report::report(&problem, &suite, self.layout, &self.output))?;
        Ok(Status::DONE)
    }

    fn added(&self, generator: &Generator) -> Result<Vec<Test>, Failure> {
        let test = |path: &PathBuf| match generator.adopted(&input_source(Some(path))?)? {
            Ok(input) => Ok(Test {
                name: format!("own-{}", path.file_stem().unwrap_or_default().display()),
                input,
            }),
            Err(lacks) => {
                let why = format!(
                    "the test {} lacks {}",
                    quoted(&path.to_string_lossy()),
                    lacks.join(" and ")
                );
                Err(Failure::Refusal(Status::MISTAKE, why))
            }
        };
        self.add.iter().map(test).collect()
    }

    /// The setter's own inputs are answered first, so that a fault in them or in the solution is met soon.
    fn fill(
        &self,
        problem: &mut Problem,
        generator: &Generator,
        added: Vec<Test>,
        rng: &mut Rng,
    ) -> Result<Suite, Failure> {
        let setup = problem.setup;
        problem.samples = samples(problem, generator)?;
        let answered = |Test { name, input }| {
            let why = format!(
                "the test {name} is undecided within the time limit; raise `--time-limit`, or give `--solution`"
            );
            problem.case(&name, input)?.ok_or(Failure::Refusal(Status::UNDECIDED, why))
        };
        let added: Vec<_> = added.into_iter().map(answered).try_collect()?;
        let brief = Brief {
            usual: self.generating.order(generator),
            settings: &problem.constants,
            has_solution: problem.solution.is_some(),
            taken: problem.samples.iter().chain(&added).map(|it| it.input.text.clone()).collect(),
            progress: &|text| setup.show(text),
        };
        let mut suite = generator.suite(brief, rng);
        let tests = std::mem::take(&mut suite.tests);
        let count = tests.len();
        for (place, Test { name, input }) in
            tests.into_iter().enumerate().take_while(|_| !setup.is_cancelled())
        {
            setup.show(&format!("answering test {} of {count}, {name}", place + 1));
            match problem.case(&name, input)? {
                Some(case) => problem.secrets.push(case),
                None => suite.missing.push(name),
            }
        }
        problem.secrets.extend(added);
        Ok(suite)
    }
}

fn samples(problem: &Problem, generator: &Generator) -> Result<Vec<Case>, Failure> {
    let mut samples = Vec::<Case>::new();
    for (title, sample) in generator.samples() {
        let is_known =
            |input: &GeneratedInput| samples.iter().any(|it| it.input.text == input.text);
        let lack = match sample {
            Ok(input) if is_known(&input) => continue,
            Ok(input) => match problem.case(title, input)? {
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
