mod fault;
mod process_group;
mod program;

use std::ffi::OsString;
use std::mem::discriminant;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};

use crate::check::judge::{Judge, Judgement};
use crate::diagnostic::{Source, counted, quoted};
use crate::generate::{GeneratedInput, Generator, Reply, Rng, Trials};
use crate::solve::Options;

use super::console::{Failure, Outcome, Status, note, print_verdict, usage};
use super::generating::{Generating, GeneratorSetup};
use super::solving::{Interrupt, Solving};
use super::spec::SpecArg;
use fault::Fault;
use program::{Ending, Program};

const TIME_LIMIT: Duration = Duration::from_secs(2);
/// Shrinking ends after so many runs, and for a time-out after so many times the limit.
const MOST_RUNS: usize = 3_000;
const MOST_TIME_OUTS: u32 = 12;

/// Run a program on generated inputs, and print the smallest on which it fails
#[derive(Args)]
#[command(
    mut_arg("time_limit", |it| it.help("Time for each run of the program; 0 for no limit [default: 2]")),
    after_help = "The program reads standard input and writes standard output. It is started without a shell.
Exit status: 0 if no fault is found, 1 if one is, 2 if the program cannot be started, 3 if nothing could be tested.

Examples:
  qimen stress dominoes -- ./solution
  qimen stress bricks --optimal --tests 1000 -- python3 solution.py > failing.in"
)]
pub struct Stress {
    #[command(flatten)]
    spec: SpecArg,
    /// The program and its arguments
    #[arg(last = true, required = true)]
    program: Vec<OsString>,
    /// The inputs to try
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..))]
    tests: u32,
    #[command(flatten)]
    generating: Generating,
    #[command(flatten)]
    solving: Solving,
}

/// Runs the program and judges it.
struct Harness<'a> {
    setup: &'a GeneratorSetup,
    program: Program<'a>,
    judge: Judge,
}

enum Finding {
    Right,
    Unjudged,
    Faulty(Fault),
}

impl Stress {
    pub fn execute(self) -> Outcome {
        let setup = &self.generating.open(&self.spec, &self.solving)?;
        let interrupt = Interrupt::catch(&setup.options).and_termination();
        let (generator, harness) = (setup.generator(), self.harness(setup));
        let (tests, rng) = (self.tests as usize, &mut self.generating.rng());
        let mut trials = Trials::new(&generator, self.generating.order(&generator), tests);
        let (mut right, mut unjudged) = (0, 0);
        for number in 1..=tests {
            let name = format!("test {number} of {tests}");
            setup.show(&name);
            let specimen = match trials.next(rng, &setup.watcher(&format!("{name}: "))) {
                Ok(specimen) if !interrupt.has_come() => specimen,
                Err(search) if number == 1 => return Err(setup.shortfall(&search, &interrupt)),
                _ => break,
            };
            match harness.test(&specimen)? {
                Finding::Right => right += 1,
                Finding::Unjudged => unjudged += usize::from(!interrupt.has_come()),
                Finding::Faulty(fault) => {
                    let (least, fault) = harness.shrink(&generator, specimen.clone(), fault, rng);
                    setup.progress.clear();

                    note(&format!(
                        "Test {number} failed. This is the smallest such input that was found:"
                    ));
                    print_verdict(&least.text)?;
                    fault.tell();
                    return Ok(Status::MISTAKE);
                }
            }
        }
        setup.progress.clear();
        Ok(self.conclude(right, unjudged, &interrupt))
    }

    fn harness<'a>(&'a self, setup: &'a GeneratorSetup) -> Harness<'a> {
        let time_limit =
            Some(self.solving.time_limit.unwrap_or(TIME_LIMIT)).filter(|it| !it.is_zero());
        // A tight limit on the program must not leave the judge undecided.
        let for_judge = time_limit.map(|it| it.max(Options::default().time_limit.unwrap_or(it)));
        let options = Options { time_limit: for_judge, ..setup.options.clone() };
        Harness {
            setup,
            program: Program { words: &self.program, time_limit, cancel: &setup.options.cancel },
            judge: Judge::new(self.solving.portfolio(), options),
        }
    }

    fn conclude(&self, right: usize, unjudged: usize, interrupt: &Interrupt) -> Status {
        note(&format!("No fault was found in {}.", counted(right, "test")));
        if unjudged > 0 {
            note(&format!("The judge was undecided on {unjudged} more."));
        }
        if interrupt.has_come() {
            return Interrupt::STATUS;
        }
        if right + unjudged < self.tests as usize {
            note("No other input was found.");
        }
        if right == 0 { Status::UNDECIDED } else { Status::DONE }
    }
}

impl Harness<'_> {
    fn test(&self, specimen: &GeneratedInput) -> Result<Finding, Failure> {
        let ending = self.program.run(&specimen.text).map_err(|error| self.unstarted(&error))?;
        Ok(Finding::Faulty(match ending {
            Ending::Finished(output) => {
                let judge = |answer| self.judge.verify(&specimen.puzzles, &answer);
                match Source::read("the program's output", output)
                    .map_or_else(Judgement::Malformed, judge)
                {
                    Judgement::Accepted => return Ok(Finding::Right),
                    Judgement::CannotJudge(_) => return Ok(Finding::Unjudged),
                    Judgement::Wrong(why) => Fault::Wrong(why),
                    Judgement::Malformed(why) => Fault::Malformed(why),
                }
            }
            Ending::Crashed(status, complaint) => Fault::Crash(status, complaint),
            Ending::TimedOut(limit) => Fault::TimeOut(limit),
            Ending::Flooded => Fault::Flood,
            Ending::Cancelled => return Ok(Finding::Unjudged),
        }))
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
    fn shrink(
        &self,
        generator: &Generator,
        specimen: GeneratedInput,
        fault: Fault,
        rng: &mut Rng,
    ) -> (GeneratedInput, Fault) {
        let (mut least, mut runs, began) = ((specimen.clone(), fault), 0, Instant::now());
        generator.shrink(&specimen, rng, &mut |smaller| {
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
