//! The tests of a problem package.
//!
//! `kinds` orders the usual ones: small, at each bound, large, impossible and hardest. `rivals` stand for the wrong
//! solutions that contestants write, and `pool` looks among small inputs for those that tell each from the rules.

mod kinds;
mod mutants;
mod packing;
mod pool;
mod rivals;
mod slips;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Source};
use crate::format::{self, Sketch};
use crate::grid::Axis;

use super::bounds::Variable;
use super::compose::Style;
use super::search::{Allowance, BUDGET, Demands};
use super::{GeneratedInput, Generator, Obstacle, Order, Rng, Scale, Status, Worker};
use rivals::Rivals;

/// What the setter has asked for.
pub struct Brief<'a> {
    pub usual: Order,
    /// The values of constants.
    pub settings: &'a [(String, i64)],
    /// Whether a solution of the setter's can answer what the solvers cannot.
    pub has_solution: bool,
    /// The texts of the samples and of the setter's own tests.
    pub taken: FxHashSet<String>,
    /// Hears what is being done.
    pub progress: &'a dyn Fn(&str),
}

pub struct Test {
    pub name: String,
    pub input: GeneratedInput,
}

#[derive(Default)]
pub struct Suite {
    pub tests: Vec<Test>,
    /// The names of which no test was found, and how the last search failed.
    pub missing: Vec<String>,
    pub failure: Status,
    /// Whether the solvers could not answer inputs of full size.
    pub is_beyond_solvers: bool,
    /// How many wrong versions of the rules there are, and those that no test tells apart.
    pub rivals: usize,
    pub survivors: Vec<String>,
}

impl Generator<'_> {
    /// The inputs of the examples, written as `validate` wants them. One that breaks a condition has the
    /// names of those in its place.
    pub fn samples(&self) -> Vec<(&str, Result<GeneratedInput, Vec<String>>)> {
        let examples = self.model.examples.iter().map(|example| {
            let sketch = format::sketch(self.model, &example.input.source());
            let exact = sketch.map_err(Into::into).and_then(|it| self.exact(&it));
            (example.title.as_str(), exact.map_err(|obstacle| obstacle.0))
        });
        examples.collect()
    }

    fn exact(&self, sketch: &Sketch) -> Result<GeneratedInput, Obstacle> {
        let mut worker = Worker::new(self, Rng::new(0));
        let style = Style::of(Scale::Same);
        let composition = self.compose(sketch, style, &mut worker.rng)?;
        if composition.gap > 0 {
            return Err(composition.obstacle());
        }
        let demands = Demands::new(&worker, &self.order());
        let candidate = worker.appraise(composition, None, &demands, Allowance::of(BUDGET))?;
        if candidate.rank.gap > 0 {
            Err(candidate.obstacle())
        } else {
            Ok(self.input_of(&candidate))
        }
    }

    /// The names of the numbers that have no upper bound.
    pub fn unbounded(&self) -> impl Iterator<Item = &str> {
        self.bounds.unbounded(self.model).into_iter().map(|it| self.name(it))
    }

    fn name(&self, variable: Variable) -> &str {
        match variable {
            _ if self.bounds.is_total(variable) => "cases",
            Variable::Input(input) => self.model.inputs[input].text(),
            Variable::Side(Axis::Row) => "rows",
            Variable::Side(Axis::Col) => "cols",
        }
    }

    /// The setter's own input, written as `validate` wants it, or else the names of the conditions that it breaks.
    pub fn adopted(
        &self,
        source: &Source,
    ) -> Result<Result<GeneratedInput, Vec<String>>, Diagnostic> {
        format::read(self.model, source)?;
        Ok(self.exact(&format::sketch(self.model, source)?).map_err(|obstacle| obstacle.0))
    }

    pub fn suite(&self, mut brief: Brief, rng: &mut Rng) -> Suite {
        let mut suite = self.usual_tests(&mut brief, rng);
        if self.is_planted() || self.is_cancelled() {
            return suite;
        }
        let mut rivals = Rivals::new(self, brief.settings);
        let found = self.explore(&mut rivals, &brief, rng);
        let fresh =
            self.pack(found).into_iter().filter(|test| brief.taken.insert(test.input.text.clone()));
        let small = suite.tests.iter().take_while(|it| it.name.starts_with("small")).count();
        suite.tests.splice(small..small, Vec::from_iter(fresh));
        (brief.progress)("wrong versions of the rules on the large tests");
        rivals.try_on_large(self, &suite.tests);
        Suite { rivals: rivals.all.len(), survivors: rivals.survivors(), ..suite }
    }
}
