//! The options of every command that makes inputs.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Arc, atomic::Ordering::Relaxed};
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
use super::submission::{Answer, Submission};

/// The steps for a case that the setter's solution can answer as well: a fraction of a second.
const SHORT_TRY: u64 = 50_000_000;
/// A search shows its progress once it has taken this long.
const QUIET: Duration = Duration::from_millis(300);

#[derive(Args)]
#[command(next_help_heading = "Inputs")]
pub struct Generating {
    /// The same seed gives the same inputs [default: a new one, which is printed; 1 for `stress`]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Rearrange this input, keeping its size, its walls and the number of each tile
    #[arg(long, value_name = "INPUT")]
    like: Option<PathBuf>,
    /// A condition that each board must meet. It may use `solvable`, `length`, `cost`, `solutions` and `difficulty`
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    conditions: Vec<String>,
    /// Look for the input whose shortest solution is longest
    #[arg(long)]
    hardest: bool,
    /// The most candidate inputs to try [default: as many as take about 20 s, and at most 3000 for --hardest]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    effort: Option<u32>,
}

/// What a generator borrows.
pub struct GeneratorSetup {
    pub model: Arc<Model>,
    like: Option<Sketch>,
    pub solving: Solving,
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
            solving: solving.clone(),
            portfolio: solving.portfolio(),
            options: Options { wants_reason: false, ..solving.options() },
            progress: Progress::new(),
            began: Instant::now(),
        })
    }

    /// A new one is told, so that the same inputs can be had again.
    pub fn fresh_seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| {
            let seed = RandomState::new().hash_one(()) % 1_000_000_000_000;
            note(&format!("--seed {seed}"));
            seed
        })
    }

    pub fn rng(&self) -> Rng {
        Rng::new(self.seed.unwrap_or(1))
    }

    pub fn order(&self, generator: &Generator) -> Order {
        let effort = self.effort.map(|it| it as usize);
        let order = Order { effort, is_patient: effort.is_some(), ..generator.order() };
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

    pub fn is_cancelled(&self) -> bool {
        self.options.cancel.load(Relaxed)
    }

    /// What `run` prints for an input or, if some case is undecided, what the setter's solution does.
    pub fn answer(
        &self,
        name: &str,
        input: &GeneratedInput,
        solution: Option<&Submission>,
    ) -> Result<Option<Answer>, Failure> {
        // With a solution at hand, an input that the solvers have not answered yet gets only a short try.
        let is_doubtful =
            solution.is_some() && input.findings.iter().any(|it| it.is_solvable.is_none());
        let own = self.solved(input, is_doubtful.then_some(SHORT_TRY))?;
        match solution {
            Some(solution) => solution.answer(self, name, input, own).map(Some),
            None => Ok(own),
        }
    }

    fn solved(
        &self,
        input: &GeneratedInput,
        step_limit: Option<u64>,
    ) -> Result<Option<Answer>, Failure> {
        // The best so far is answered even after Ctrl-C.
        let options = Options { cancel: Arc::default(), step_limit, ..self.options.clone() };
        let (mut text, began) = (String::new(), Instant::now());
        for (puzzle, known) in
            input.puzzles.iter().zip(self.portfolio.solve_together(&input.puzzles, &options))
        {
            match known.map_or_else(|| self.portfolio.solve(puzzle, &options), Ok)?.verdict {
                Verdict::Undecided(_) => return Ok(None),
                verdict => text += &Writer::new(puzzle).answer(&verdict)?,
            }
        }
        Ok(Some(Answer { text, time: began.elapsed(), is_solved: true }))
    }

    /// Tells the user where an input is not all that was asked for.
    pub fn remark(&self, generated: &GeneratedInput) {
        self.progress.clear();
        if generated.has_new_scenery {
            note(
                "No input was found with the scenery of `--like` as it is, so some of it has changed.",
            );
        }
        if let Some(unmet) = generated.unmet.first() {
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
                + "\nask for less or for another size, state the bounds of the input with `require`, give `--like` an input to start from, or raise `--effort`",
        )
    }
}
