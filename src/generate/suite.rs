//! The tests of a problem package.

use itertools::Itertools;

use crate::format::{self, Sketch};
use crate::grid::Axis;

use super::bounds::{End, Variable};
use super::compose::Style;
use super::search::{Allowance, BUDGET, Demands};
use super::{GeneratedInput, Generator, Obstacle, Order, Rng, Scale, Worker};

/// How far the sizes of each small test may lie above the least.
const SMALL: [i64; 4] = [1, 2, 4, 8];
/// The steps for a test that there may be none of, such as an impossible one.
const TRIAL_BUDGET: u64 = BUDGET / 16;

/// One test, as the orders for it from the most wanted to the least.
pub struct Test {
    pub name: String,
    pub orders: Vec<Order>,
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
            Ok(self.specimen(&candidate))
        }
    }

    /// The names of the numbers that have no upper bound.
    pub fn unbounded(&self) -> impl Iterator<Item = &str> {
        self.bounds.unbounded(self.model).into_iter().map(|it| self.name(it))
    }

    fn name(&self, variable: Variable) -> &str {
        match variable {
            Variable::Input(input) => self.model.inputs[input].text(),
            Variable::Side(Axis::Row) => "rows",
            Variable::Side(Axis::Col) => "cols",
        }
    }

    /// Small tests, those at each bound, large ones, impossible ones and the hardest. All keep to the
    /// `usual` order where that leaves no choice.
    pub fn suite(&self, usual: &Order) -> Vec<Test> {
        let is_free = self.is_verdict_free();
        let budget = if is_free { TRIAL_BUDGET } else { BUDGET / 2 };
        let plain = Order { needs_answer: true, budget, ..self.order() };
        let test = |name: &str, scale: Scale, verdicts: &[Option<bool>]| {
            let order = |&is_solvable: &Option<bool>| Order {
                scale: if plain.scale == Scale::Same { Scale::Same } else { scale },
                is_solvable,
                is_varied: !self.is_planted(),
                ..plain.clone()
            };
            let verdicts = if is_free { verdicts } else { &[None] };
            Test { name: name.into(), orders: verdicts.iter().map(order).collect() }
        };
        let (any, impossible) = (&[Some(true), None][..], &[Some(false)][..]);
        let small = |most| if is_free { Scale::Small { most } } else { plain.scale };
        let mut tests = SMALL.map(|most| test("small", small(most), any)).into_iter().collect_vec();
        for (variable, end) in self.bounds.stated().filter(|_| plain.scale != Scale::Same) {
            let name = self.name(variable);
            let name = format!("{}-{name}", if end == End::Low { "min" } else { "max" });
            tests.push(test(&name, Scale::Extreme { variable, end }, any));
        }
        tests.extend([any, any, &[None]].map(|verdicts| test("large", plain.scale, verdicts)));
        if is_free {
            let scales = [small(SMALL[1]), small(SMALL[3]), plain.scale];
            tests.extend(scales.map(|scale| test("impossible", scale, impossible)));
        }
        let (count, budget) = if usual.is_hardest { (3, BUDGET) } else { (1, BUDGET / 4) };
        let hardest = Order { effort: usual.effort, budget, ..plain.clone() }.hardest();
        tests.extend(
            (0..count).map(|_| Test { name: "hardest".into(), orders: vec![hardest.clone()] }),
        );
        tests
    }
}
