use std::ffi::OsString;
use std::time::Duration;

use clap::{Args, value_parser};

use crate::diagnostic::counted;
use crate::generate::Trials;

use super::console::{Outcome, Status, note, print_verdict};
use super::generating::Generating;
use super::harness::{Finding, Harness};
use super::solving::{Interrupt, Solving};
use super::spec::SpecArg;

const TIME_LIMIT: Duration = Duration::from_secs(2);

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

impl Stress {
    pub fn execute(self) -> Outcome {
        let setup = &self.generating.open(&self.spec, &self.solving)?;
        let interrupt = Interrupt::catch(&setup.options).and_termination();
        let time_limit =
            Some(self.solving.time_limit.unwrap_or(TIME_LIMIT)).filter(|it| !it.is_zero());
        let (generator, harness) =
            (setup.generator(), Harness::new(setup, &self.program, time_limit));
        let (tests, rng) = (self.tests as usize, &mut self.generating.rng());
        let mut trials = Trials::new(&generator, self.generating.order(&generator), tests);
        let (mut right, mut unjudged) = (0, 0);
        for number in 1..=tests {
            let name = format!("test {number} of {tests}");
            setup.show(&name);
            let generated = match trials.next(rng, &setup.watcher(&format!("{name}: "))) {
                Ok(generated) if !interrupt.has_come() => generated,
                Err(search) if number == 1 => return Err(setup.shortfall(&search, &interrupt)),
                _ => break,
            };
            match harness.test(&generated)? {
                Finding::Right => right += 1,
                Finding::Unjudged => unjudged += usize::from(!interrupt.has_come()),
                Finding::Faulty(fault) => {
                    let (least, fault) = harness.shrink(&generator, generated.clone(), fault, rng);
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

    fn conclude(&self, right: usize, unjudged: usize, interrupt: &Interrupt) -> Status {
        let stopped = if interrupt.has_come() { "Stopped early. " } else { "" };
        note(&format!("{stopped}No fault was found in {}.", counted(right, "test")));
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
