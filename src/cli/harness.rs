//! Runs a program on inputs, and judges it.

use std::ffi::OsString;
use std::mem::discriminant;
use std::time::{Duration, Instant};

use crate::check::judge::{Judge, Judgement};
use crate::diagnostic::{Source, counted, quoted};
use crate::generate::{GeneratedInput, Generator, Reply, Rng};
use crate::solve::Options;

use super::console::{Failure, usage};
use super::fault::Fault;
use super::generating::GeneratorSetup;
use super::program::{Ending, Program};

/// Shrinking ends after so many runs, and for a time-out after so many times the limit.
const MOST_RUNS: usize = 3_000;
const MOST_TIME_OUTS: u32 = 12;

pub struct Harness<'a> {
    setup: &'a GeneratorSetup,
    program: Program<'a>,
}

pub enum Finding {
    Right,
    Unjudged,
    Faulty(Fault),
}

impl<'a> Harness<'a> {
    pub fn new(
        setup: &'a GeneratorSetup,
        words: &'a [OsString],
        time_limit: Option<Duration>,
    ) -> Self {
        Self { setup, program: Program { words, time_limit, cancel: &setup.options.cancel } }
    }

    pub fn test(&self, generated: &GeneratedInput) -> Result<Finding, Failure> {
        Ok(match self.output(generated)? {
            Ok(output) => self.judge(generated, &output, ""),
            Err(finding) => finding,
        })
    }

    /// What the program prints, if it ends well.
    pub fn output(&self, generated: &GeneratedInput) -> Result<Result<Source, Finding>, Failure> {
        let ending = self.program.run(&generated.text).map_err(|error| self.unstarted(&error))?;
        Ok(match ending {
            Ending::Finished(output) => {
                Source::read("the program's output", output).map_err(Fault::Malformed)
            }
            Ending::Crashed(status, complaint) => Err(Fault::Crash(status, complaint)),
            Ending::TimedOut(limit) => Err(Fault::TimeOut(limit)),
            Ending::Flooded => Err(Fault::Flood),
            Ending::Cancelled => return Ok(Err(Finding::Unjudged)),
        }
        .map_err(Finding::Faulty))
    }

    /// The jury's answer may be empty.
    pub fn judge(&self, generated: &GeneratedInput, output: &Source, jury: &str) -> Finding {
        // A tight limit on the program must not leave the judge undecided.
        let time_limit =
            self.program.time_limit.map(|it| it.max(Options::default().time_limit.unwrap_or(it)));
        let judge = Judge::new(
            self.setup.solving.portfolio(),
            Options { time_limit, ..self.setup.options.clone() },
        );
        match judge
            .with_jury(Source::new("the jury's answer", jury))
            .verify(&generated.puzzles, output)
        {
            Judgement::Accepted => Finding::Right,
            Judgement::CannotJudge(_) => Finding::Unjudged,
            Judgement::Wrong(why) => Finding::Faulty(Fault::Wrong(why)),
            Judgement::Malformed(why) => Finding::Faulty(Fault::Malformed(why)),
        }
    }

    fn unstarted(&self, error: &std::io::Error) -> Failure {
        self.setup.progress.clear();
        let name = self.program.words[0].to_string_lossy();
        usage(format!(
            "cannot start {}: {}\n\
             give an executable and its arguments as separate words, as in `-- ./solution` or `-- python3 solution.py`",
            quoted(&name),
            error
        ))
    }

    /// The smallest input that is found to fail in the same way.
    pub fn shrink(
        &self,
        generator: &Generator,
        generated: GeneratedInput,
        fault: Fault,
        rng: &mut Rng,
    ) -> (GeneratedInput, Fault) {
        let (mut least, mut runs, began) = ((generated.clone(), fault), 0, Instant::now());
        generator.shrink(&generated, rng, &mut |smaller| {
            runs += 1;
            let is_late = matches!(least.1, Fault::TimeOut(limit) if began.elapsed() / MOST_TIME_OUTS > limit);
            if runs > MOST_RUNS || is_late {
                return Reply::Enough;
            }
            self.setup.show(&format!("shrinking: {}", counted(least.0.text.len(), "byte")));
            match self.test(&smaller) {
                Ok(Finding::Faulty(fault)) if discriminant(&fault) == discriminant(&least.1) => {
                    least = (smaller, fault);
                    Reply::Keeps
                }
                Ok(_) => Reply::Loses,
                Err(_) => Reply::Enough,
            }
        });
        least
    }
}
