use std::{path::PathBuf, sync::Arc};

use clap::Args;

use crate::check::example::{self, Trial};
use crate::model::{Example, Model};

use super::console::{Failure, Outcome, Status, note, print_verdict, show};
use super::solving::Solving;
use super::spec::Settings;

/// Run the `example` blocks of specs
#[derive(Args)]
#[command(after_help = "Example:\n  qimen test my-puzzle.rules")]
pub struct Test {
    /// .rules files, or names of built-in specs
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    solving: Solving,
}

/// How many examples came out each way. A spec with errors counts as one failure.
#[derive(Default)]
struct ExampleCounts {
    passed: usize,
    failed: usize,
    undecided: usize,
}

impl Test {
    pub fn execute(self) -> Outcome {
        let mut counts = ExampleCounts::default();
        for spec in &self.specs {
            let name = spec.display().to_string();
            match self.settings.load(spec) {
                Ok(model) => self.test_spec(&name, &model, &mut counts)?,
                Err(error) => {
                    show(error.diagnostics());
                    counts.failed += 1;
                }
            }
        }
        print_verdict(&counts.summary())?;
        Ok(counts.status())
    }

    fn test_spec(
        &self,
        name: &str,
        model: &Arc<Model>,
        counts: &mut ExampleCounts,
    ) -> Result<(), Failure> {
        if model.examples.is_empty() {
            note(&format!(
                "{name} has no examples; add one: example \"NAME\" {{ input \"…\"; expect solved }}"
            ));
        }
        for example in &model.examples {
            let (word, count, report) = match self.attempt(model, example) {
                Trial::Passed => ("ok", &mut counts.passed, None),
                Trial::Undecided(why) => ("undecided", &mut counts.undecided, Some(why)),
                Trial::Failed(why) => ("FAILED", &mut counts.failed, Some(why)),
            };
            *count += 1;
            print_verdict(&format!(
                "{name}: {} ... {word}\n",
                example.title.replace(char::is_control, " ")
            ))?;
            show(report.as_slice());
        }
        Ok(())
    }

    fn attempt(&self, model: &Arc<Model>, example: &Example) -> Trial {
        example::read(model, example).map_or_else(Trial::Failed, |input| {
            show(&input.warnings);
            let portfolio = self.solving.portfolio();
            let options = self.solving.options();
            example::run(example, &input.puzzles, &portfolio, &options)
        })
    }
}

impl ExampleCounts {
    fn summary(&self) -> String {
        let mut text = format!("{} passed", self.passed);
        for (count, word) in [(self.failed, "failed"), (self.undecided, "undecided")] {
            text.extend((count > 0).then(|| format!(", {count} {word}")));
        }
        text + "\n"
    }

    fn status(&self) -> Status {
        match self {
            Self { failed: 1.., .. } => Status::MISTAKE,
            Self { undecided: 1.., .. } => Status::UNDECIDED,
            _ => Status::DONE,
        }
    }
}
