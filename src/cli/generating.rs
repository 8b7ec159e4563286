//! The options of every command that makes inputs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};

use crate::diagnostic::{Diagnostic, Error, Source, counted};
use crate::engine::Verdict;
use crate::format::{self, Sketch, Writer};
use crate::generate::{GeneratedInput, Generator, Order, Rng, Status as Search};
use crate::model::Model;
use crate::solve::{Options, Portfolio};

use super::console::{Failure, Status, note};
use super::solving::{Interrupt, Progress, Solving};
use super::spec::{SpecArg, input_source};

/// A search shows its progress once it has taken this long.
const QUIET: Duration = Duration::from_millis(300);

#[derive(Args)]
#[command(next_help_heading = "Inputs")]
pub struct Generating {
    /// The same seed gives the same inputs [default: 1, and a new one each time for `generate`]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Start from this input: its size, its scenery, and as many of each tile
    #[arg(long, value_name = "INPUT")]
    like: Option<PathBuf>,
    /// A condition on each starting board, which also sees `solvable`, `length`, `cost` and `solutions`
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    conditions: Vec<String>,
    /// Climb towards the longest cheapest plan
    #[arg(long)]
    hardest: bool,
    /// The candidates to try for one input [default: what fits a fixed amount of work, and at most 3000 for --hardest]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    effort: Option<u32>,
}

/// What a generator borrows.
pub struct GeneratorSetup {
    pub model: Arc<Model>,
    like: Option<Sketch>,
    pub portfolio: Portfolio,
    pub options: Options,
    pub progress: Progress,
    began: Instant,
}

impl Generating {
    pub fn open(&self, spec: &SpecArg, solving: &Solving) -> Result<GeneratorSetup, Error> {
        let model = spec.load_with_query(&self.conditions)?;
        let like = self.like.as_deref().map(|path| read_like(&model, path));
        Ok(GeneratorSetup {
            like: like.transpose()?,
            model,
            portfolio: solving.portfolio(),
            options: Options { wants_reason: false, ..solving.options() },
            progress: Progress::new(),
            began: Instant::now(),
        })
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    pub fn rng(&self) -> Rng {
        Rng::new(self.seed())
    }

    pub fn order(&self, generator: &Generator) -> Order {
        let order = Order { effort: self.effort.map(|it| it as usize), ..generator.order() };
        if self.hardest { order.hardest() } else { order }
    }
}

/// Where a grid has the size in which it is typed, a last column of spaces could not be written again.
fn read_like(model: &Arc<Model>, path: &Path) -> Result<Sketch, Diagnostic> {
    let source = input_source(Some(path))?;
    let lines =
        source.text().split('\n').map(|it| if model.size.is_none() { it.trim_end() } else { it });
    format::sketch(model, &Source::new(source.name(), lines.collect::<Vec<_>>().join("\n")))
}

impl GeneratorSetup {
    pub fn generator(&self) -> Generator<'_> {
        Generator::new(&self.model, self.like.clone(), &self.portfolio, &self.options)
    }

    pub fn show(&self, text: &str) {
        if self.began.elapsed() > QUIET {
            self.progress.draw(text);
        }
    }

    /// What shows a search for the input with this name.
    pub fn watcher(&self, name: &str) -> impl Fn(&Search) {
        move |search| {
            let best =
                search.length.map(|it| format!("; the best so far takes {}", counted(it, "move")));
            self.show(&format!(
                "{name}{}{}",
                counted(search.candidates, "candidate"),
                best.unwrap_or_default()
            ));
        }
    }

    /// What `run` prints for an input, unless some case is undecided.
    pub fn answer(&self, specimen: &GeneratedInput) -> Result<Option<String>, Failure> {
        // The best so far is answered even after Ctrl-C.
        let (mut text, options) =
            (String::new(), Options { cancel: Arc::default(), ..self.options.clone() });
        for puzzle in &specimen.puzzles {
            match self.portfolio.solve(puzzle, &options)?.verdict {
                Verdict::Undecided(_) => return Ok(None),
                verdict => text += &Writer::new(puzzle).answer(&verdict)?,
            }
        }
        Ok(Some(text))
    }

    /// Tells the user where an input is not all that was asked for.
    pub fn remark(&self, specimen: &GeneratedInput) {
        self.progress.clear();
        if specimen.has_new_scenery {
            note(
                "No input was found with the scenery of `--like` as it is, so some of it has changed.",
            );
        }
        if let Some(unmet) = specimen.unmet.first() {
            note(&format!("Interrupted. This is the best so far, and it still lacks {unmet}."));
        }
    }

    pub fn shortfall(&self, search: &Search, interrupt: &Interrupt) -> Failure {
        self.progress.clear();
        if interrupt.has_come() {
            return Failure::Refusal(
                Interrupt::STATUS,
                "Interrupted before any input was found.".into(),
            );
        }
        Failure::Refusal(
            Status::UNDECIDED,
            search.shortfall()
                + "\nloosen the conditions, give `--like` an input to start from, or raise `--effort`",
        )
    }
}
