//! Sees to it that each wrong solution fails on some test.

use std::time::Duration;

use crate::cli::console::{Failure, Status};
use crate::cli::fault::Fault;
use crate::cli::harness::{Finding, Harness};
use crate::cli::submission::Submission;
use crate::generate::{GeneratedInput, Generator, Rng, Trials};

use super::problem::{Case, Problem};

/// One that passes every test is given so many stress tests, each of so many inputs from small to large.
const ROUNDS: usize = 10;
const TRIALS: usize = 200;

impl Problem<'_> {
    pub fn catch(
        &mut self,
        wrong: Submission,
        generator: &Generator,
        rng: &mut Rng,
    ) -> Result<(), Failure> {
        let harness =
            Harness::new(self.setup, &wrong.command, Some(Duration::from_secs(self.time_limit())));
        let (fault, input) = match self.first_fault(&harness, &wrong)? {
            Some(found) => found,
            None => {
                let (case, fault) = self.hunt(&harness, &wrong, generator, rng)?;
                let input = case.input.text.clone();
                self.secrets.push(case);
                (fault, input)
            }
        };
        self.wrong.push((wrong, fault, input));
        Ok(())
    }

    fn first_fault(
        &self,
        harness: &Harness,
        wrong: &Submission,
    ) -> Result<Option<(Fault, String)>, Failure> {
        for Case { name, input, answer } in self.cases() {
            self.setup.show(&format!("{} on the test {name}", wrong.name()));
            let finding = harness
                .output(input)?
                .map_or_else(|it| it, |it| harness.judge(input, &it, &answer.text));
            if let Finding::Faulty(fault) = finding {
                return Ok(Some((fault, input.text.clone())));
            }
        }
        Ok(None)
    }

    /// A new test on which it fails, as small as `stress` would make it.
    fn hunt(
        &self,
        harness: &Harness,
        wrong: &Submission,
        generator: &Generator,
        rng: &mut Rng,
    ) -> Result<(Case, Fault), Failure> {
        let name = format!("against-{}", wrong.path.file_stem().unwrap_or_default().display());
        let mut tried = 0;
        for _ in 0..ROUNDS {
            let mut trials = Trials::new(generator, generator.order(), TRIALS);
            for _ in (0..TRIALS).take_while(|_| !self.setup.is_cancelled()) {
                let Ok(input) = trials.next(rng, &|_| {}) else { break };
                tried += 1;
                self.setup.show(&format!("{} on new input {tried}", wrong.name()));
                if let Some((input, fault)) = counterexample(harness, generator, input, rng)?
                    && let Some(case) = self.case(&name, input)?
                {
                    return Ok((case, fault));
                }
            }
        }
        let why = format!(
            "{} passes every test and {tried} more inputs, so nothing was written\n\
             if it is wrong, give an input on which it fails with `--add`",
            wrong.name()
        );
        Err(Failure::Refusal(Status::MISTAKE, why))
    }
}

/// An input on which a program is only just too slow would make a poor test, so that one is not shrunk.
fn counterexample(
    harness: &Harness,
    generator: &Generator,
    input: GeneratedInput,
    rng: &mut Rng,
) -> Result<Option<(GeneratedInput, Fault)>, Failure> {
    Ok(match harness.test(&input)? {
        Finding::Faulty(fault @ Fault::TimeOut(_)) => Some((input, fault)),
        Finding::Faulty(fault) => Some(harness.shrink(generator, input, fault, rng)),
        Finding::Right | Finding::Unjudged => None,
    })
}
