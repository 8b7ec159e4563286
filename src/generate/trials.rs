//! The inputs of a stress test: all different, growing, and as often impossible as not.

use super::{GeneratedInput, Generator, Order, Rng, Scale, Status};

/// Whether each input in turn is to be solvable.
const MIX: [Option<bool>; 4] = [Some(true), Some(false), Some(true), None];
/// How far the sizes of small inputs come to lie above the least.
const GROWTH: usize = 12;
/// The steps for a small input and for one of full size, if the user's conditions need no solving.
const SMALL_BUDGET: u64 = 30_000_000;
const FULL_BUDGET: u64 = 200_000_000;
/// The candidates for each input, if all are to be hard.
const EFFORT: usize = 100;

pub struct Trials<'g> {
    generator: &'g Generator<'g>,
    usual: Order,
    order: Order,
    tests: usize,
    /// For each of the `MIX`.
    backoffs: [Backoff; 4],
}

/// A kind of input that is not found is asked for ever more rarely. Larger sizes may yet have it.
#[derive(Clone, Copy, Default)]
struct Backoff {
    length: usize,
    end: usize,
}

impl<'g> Trials<'g> {
    /// Each is as the `usual` order has it, but for its size and its verdict.
    pub fn new(generator: &'g Generator<'g>, usual: Order, tests: usize) -> Self {
        let effort = usual.effort.or(usual.is_hardest.then_some(EFFORT));
        let usual = Order { needs_answer: true, effort, is_patient: effort.is_some(), ..usual };
        Self { generator, order: usual.clone(), usual, tests, backoffs: Default::default() }
    }

    /// It fails if no input is found that has not come before.
    pub fn next(
        &mut self,
        rng: &mut Rng,
        report: &dyn Fn(&Status),
    ) -> Result<GeneratedInput, Status> {
        let number = self.order.excluded.len();
        let found = self.planned(number, rng, report).map_or_else(
            || {
                let Order { scale, budget, .. } = self.usual;
                let scale = if scale == Scale::Full { Scale::Usual { growth: 0 } } else { scale };
                (self.order.scale, self.order.budget, self.order.is_solvable) =
                    (scale, budget, None);
                self.generator.find(&self.order, rng, report)
            },
            Ok,
        )?;
        self.order.excluded.insert(found.text.clone());
        Ok(found)
    }

    fn planned(
        &mut self,
        number: usize,
        rng: &mut Rng,
        report: &dyn Fn(&Status),
    ) -> Option<GeneratedInput> {
        let turn = number % MIX.len();
        let is_free = self.generator.is_verdict_free() && !self.usual.is_hardest;
        self.order.is_solvable = MIX[turn].filter(|_| is_free);
        self.order.is_varied = true;
        (self.order.scale, self.order.budget) = match self.usual.scale {
            _ if number < self.backoffs[turn].end || self.generator.is_planted() => return None,
            Scale::Same => (Scale::Same, SMALL_BUDGET),
            Scale::Full if 10 * number >= 9 * self.tests => (Scale::Full, FULL_BUDGET),
            _ => (Scale::Small { most: (1 + GROWTH * number / self.tests) as i64 }, SMALL_BUDGET),
        };
        let found = self.generator.find(&self.order, rng, report).ok();
        let length = if found.is_some() { 0 } else { 2 * self.backoffs[turn].length + MIX.len() };
        self.backoffs[turn] = Backoff { length, end: number + length };
        found
    }
}
