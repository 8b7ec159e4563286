//! All that a package holds, apart from how a judge wants it laid out.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use crate::check::determinacy::has_one_answer;
use crate::cli::console::Failure;
use crate::cli::fault::Fault;
use crate::cli::generating::GeneratorSetup;
use crate::cli::submission::{Answer, Submission};
use crate::engine::Puzzle;
use crate::format::Family;
use crate::generate::{GeneratedInput, Rng};
use crate::model::{Layer, Model};
use crate::view::explain::{Statement, StatementSample};

/// The time limit is so many times what the slowest test took, which is what the judges' tools ask for.
pub const TIME_MARGIN: u32 = 2;
/// And the time is taken to vary by so much from run to run.
const NOISE: f64 = 1.25;
/// A larger board cannot be made out on a page.
const MOST_CELLS_DRAWN: usize = 2_500;
/// A test that stands in for a sample has at most so many bytes, if any is that short.
const SHORT_SAMPLE: usize = 200;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub input: GeneratedInput,
    pub answer: Answer,
}

pub struct Problem<'a> {
    pub setup: &'a GeneratorSetup,
    /// Those that `--set` has changed.
    pub constants: Vec<(String, i64)>,
    pub seed: u64,
    pub solution: Option<Submission>,
    pub samples: Vec<Case>,
    pub secrets: Vec<Case>,
    /// Each with how it fails first, and on which input.
    pub wrong: Vec<(Submission, Fault, String)>,
}

impl<'a> Problem<'a> {
    pub fn new(
        setup: &'a GeneratorSetup,
        constants: Vec<(String, i64)>,
        seed: u64,
        solution: Option<Submission>,
    ) -> Self {
        Self {
            setup,
            constants,
            seed,
            solution,
            samples: Vec::new(),
            secrets: Vec::new(),
            wrong: Vec::new(),
        }
    }

    /// An input with its answer, if it gets one.
    pub fn case(&self, name: &str, input: GeneratedInput) -> Result<Option<Case>, Failure> {
        let answer = self.setup.answer(name, &input, self.solution.as_ref())?;
        Ok(answer.map(|answer| Case { name: name.into(), input, answer }))
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.samples.iter().chain(&self.secrets)
    }

    /// Judges need tests of both kinds, and a spec may have no example or only one input. Returns whether there are any.
    pub fn share_out(&mut self) -> bool {
        if self.secrets.is_empty() && self.setup.model.query.conditions.is_empty() {
            self.secrets.clone_from(&self.samples);
        }
        let moves = |case: &Case| {
            case.input.findings.iter().filter_map(|it| Some(it.plan.as_ref()?.length)).max()
        };
        let is_telling =
            |case: &Case| case.input.text.len() <= SHORT_SAMPLE && moves(case) > Some(1);
        let shortest = self.secrets.iter().min_by_key(|it| (!is_telling(it), it.input.text.len()));
        let stand_in = shortest
            .filter(|_| self.samples.is_empty())
            .map(|it| Case { name: "sample".into(), ..it.clone() });
        if let Some(sample) = stand_in.as_ref().filter(|_| self.secrets.len() > 1) {
            self.secrets.retain(|it| it.input.text != sample.input.text);
        }
        self.samples.extend(stand_in);
        !self.secrets.is_empty()
    }

    pub fn slowest(&self) -> Duration {
        self.cases().map(|it| it.answer.time).max().unwrap_or_default()
    }

    /// In whole seconds.
    pub fn time_limit(&self) -> u64 {
        ((self.slowest() * TIME_MARGIN).as_secs_f64() * NOISE).ceil().max(1.0) as u64
    }

    pub fn has_one_answer(&self) -> bool {
        has_one_answer(&self.setup.model, self.setup.options.optimal)
    }

    /// It depends on the rules and the tests alone.
    pub fn uuid(&self) -> uuid::Uuid {
        let mut hasher = DefaultHasher::new();
        self.setup.model.sources.iter().for_each(|it| it.text().hash(&mut hasher));
        self.cases().for_each(|it| it.input.text.hash(&mut hasher));
        let mut rng = Rng::new(hasher.finish());
        uuid::Builder::from_random_bytes(std::array::from_fn(|_| rng.below(256) as u8)).into_uuid()
    }

    /// The first case of the first sample, under `--optimal` if that was given.
    fn first_puzzle(&self) -> Puzzle {
        let mut model = Model::clone(&self.setup.model);
        model.ranking.is_cheapest |= self.setup.options.optimal && !model.ranking.is_elaborate();
        let first = self.samples.first().and_then(|it| it.input.puzzles.first());
        let mut puzzle = first.cloned().unwrap_or_else(|| Puzzle::unread(self.setup.model.clone()));
        puzzle.model = Arc::new(model);
        puzzle
    }

    /// The puzzle that the statement shows, if it is small enough.
    pub fn picture(&self) -> Option<Puzzle> {
        Some(self.first_puzzle())
            .filter(|it| (1..=MOST_CELLS_DRAWN).contains(&it.geometry().area()))
    }

    pub fn statement(&self) -> Statement {
        let grids = self.cases().flat_map(|it| &it.input.sketch.sheets).flat_map(|it| &it.grids);
        let families = grids.flat_map(|grid| {
            let members = grid.squares.iter().dedup().flat_map(|it| it.members()).map(|it| it.0);
            members.filter(|it| {
                matches!(it, Family::Marks(_)) || !matches!(grid.layer, Layer::Mark(_))
            })
        });
        Statement::new(&self.first_puzzle(), &families.collect())
    }

    pub fn sample_texts(&self) -> Vec<StatementSample<'_>> {
        self.samples.iter().map(|it| (it.input.text.as_str(), it.answer.text.as_str())).collect()
    }
}
