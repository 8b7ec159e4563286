//! Makes inputs, with no help from the spec beyond its rules, its `input` and its examples.
//!
//! | Step | Does |
//! | --- | --- |
//! | `compose` | Runs `input` backwards, from a `Sketch` to a text. |
//! | `violation`, `repair` | Measure how far each condition is from holding, and change the sketch until it does. |
//! | `search` | Varies a sketch by `mutation`, with the solver as the judge. |
//! | `setting` | Builds a puzzle with one solution round that solution. |
//! | `shrinking` | Makes a sketch smaller. |
//! | `trials`, `suite` | Choose the inputs of a stress test and of a problem package. |
//!
//! No text is handed out until `format::validate` has read it.

mod bounds;
mod brush;
mod canvas;

mod compose;
mod fit;
mod mutation;

mod repair;
mod rng;
mod samples;
mod search;
mod setting;
mod shrinking;
mod suite;
mod trials;
mod violation;

use std::sync::{Arc, atomic::Ordering::Relaxed};

use crate::analysis::Traces;
use crate::diagnostic::Diagnostic;
use crate::engine::{Game, Move, Puzzle};
use crate::format::{Glyphs, Sketch};
use crate::model::{Clues, Condition, Expr, Model, Node};
use crate::solve::{Options, Portfolio, SEARCH};

use bounds::Bounds;
use brush::Freedom;
pub use canvas::Canvas;
pub use compose::Scale;
use compose::Style;
pub use rng::Rng;
use samples::Samples;
pub use search::{GeneratedInput, Order, Status};
pub use shrinking::Reply;
pub use suite::{Brief, Suite, Test};
pub use trials::Trials;

/// The most cells of a board that is made up only to have one.
const LARGEST_MOCK_UP: i64 = 100_000;

/// What is worked out once for all the inputs of a spec.
pub struct Generator<'m> {
    model: &'m Arc<Model>,
    /// Those that the spec declares or, for a puzzle that is filled in and has one solution, those that it seems to have.
    clues: Option<Clues>,
    glyphs: Glyphs<'m>,
    bounds: Bounds,
    samples: Samples,
    freedom: Freedom,
    /// The conditions of the query that need no solving, and those that do.
    plain: Vec<Expr<Condition>>,
    solved: Vec<Expr<Condition>>,
    portfolio: &'m Portfolio,
    /// The general search alone, unless the user has chosen another solver.
    search: Option<Portfolio>,
    options: &'m Options,
}

/// One thread's share of the work.
struct Worker<'g> {
    generator: &'g Generator<'g>,
    rng: Rng,
    steps: u64,
    traces: Traces,
}

/// What kept a candidate from fitting, by name.
#[derive(Clone, Default)]
struct Obstacle(Vec<String>);

impl<'m> Generator<'m> {
    /// Inputs keep to the model's query, and are `like` a given one if there is one.
    pub fn new(
        model: &'m Arc<Model>,
        like: Option<Sketch>,
        portfolio: &'m Portfolio,
        options: &'m Options,
    ) -> Self {
        let query = &model.query;
        let slots = model.metrics.iter().map(|it| it.slot).chain(query.slots());
        let parts = query.conditions.iter().flat_map(|it| {
            let is_mixed = slots.clone().any(|slot| it.uses(slot));
            if is_mixed { it.conjuncts() } else { vec![it] }
        });
        let (solved, plain) =
            parts.cloned().partition(|it| slots.clone().any(|slot| it.uses(slot)));
        let freedom = if like.is_some() { Freedom::Pieces } else { Freedom::All };
        let samples = Samples::new(model, like);
        Self {
            model,
            clues: model.clues.clone().or_else(|| {
                is_pencil_puzzle(model).then(|| setting::inferred_clues(model, &samples))
            }),
            glyphs: Glyphs::new(model),
            bounds: Bounds::new(model),
            samples,
            freedom,
            plain,
            solved,
            portfolio,
            search: Portfolio::default()
                .only(SEARCH)
                .filter(|_| portfolio.names().any(|it| it == SEARCH)),
            options,
        }
    }

    /// An input of the usual size and its first case, made without solving. It may break the spec's conditions.
    pub fn mock_up(&self) -> Option<(String, Puzzle)> {
        let sides = self.model.size.iter().flat_map(|size| [&size.rows, &size.cols]);
        if sides.filter_map(|it| it.constant()).fold(1, i64::saturating_mul) > LARGEST_MOCK_UP {
            return None;
        }
        let style = Style::of(Scale::Usual { growth: 0 });
        let mut worker = Worker::new(self, Rng::new(0));
        let sound = worker.repair(&Sketch::default(), style).ok();
        let made =
            sound.or_else(|| self.compose(&Sketch::default(), style, &mut worker.rng).ok())?;
        Some((made.text, made.puzzles.into_iter().next()?))
    }

    /// For one candidate. They leave the clock out, so that a seed gives the same input on every machine.
    fn options(&self, steps: u64) -> Options {
        Options {
            time_limit: None,
            step_limit: Some(steps),
            threads: 1,
            wants_reason: false,
            ..self.options.clone()
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.options.cancel.load(Relaxed)
    }

    /// Whether neither the user nor the spec has a say in what solving finds.
    fn is_verdict_free(&self) -> bool {
        self.solved.is_empty() && !self.model.is_unique_wanted()
    }

    fn is_planted(&self) -> bool {
        is_pencil_puzzle(self.model)
    }
}

impl<'g> Worker<'g> {
    fn new(generator: &'g Generator<'g>, rng: Rng) -> Self {
        Self { generator, rng, steps: 0, traces: Traces::default() }
    }
}

impl From<Diagnostic> for Obstacle {
    fn from(error: Diagnostic) -> Self {
        Self(vec![format!("an input without errors ({error})")])
    }
}

/// Whether a solution is a board that has been filled in, and there must be just one.
fn is_pencil_puzzle(model: &Model) -> bool {
    model.is_unique_wanted() && model.output.is_only_board()
}

/// The game after those of the moves that are legal, and their number.
fn played<'p>(puzzle: &'p Puzzle, moves: &[Move]) -> (Game<'p>, u64) {
    let mut game = Game::new(puzzle);
    let made = moves.iter().filter(|chosen| game.play(chosen).is_ok()).count();
    (game, made as u64)
}
