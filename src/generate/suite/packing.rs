//! Turns what the pool has found into tests. Where an input holds many cases, small ones share a test.

use itertools::Itertools;

use crate::generate::{GeneratedInput, Generator};
use crate::model::{Cases, Step};

use super::Test;
use super::pool::{Found, Niche};

/// The most cases in one test, and the most where the spec gives no bound.
const MOST_CASES: usize = 1_000;
const UNBOUNDED_CASES: usize = 20;
/// The most tests with a spread of answers.
const VARIED_TESTS: usize = 8;

impl Generator<'_> {
    pub(super) fn cases_per_test(&self) -> usize {
        let count = self.bounds.case_count();
        match Step::find(&self.model.input, |it| matches!(it, Step::Cases { .. })) {
            Some(_) if count.is_some_and(|it| !self.bounds.unbounded(self.model).contains(&it)) => {
                let ends = count.and_then(|it| self.bounds.ends.get(&it));
                ends.map_or(1, |it| it[1].clamp(1, MOST_CASES as i64) as usize)
            }
            Some(Step::Cases { until: Cases::Counted(_), .. }) if count.is_none() => 1,
            Some(_) => UNBOUNDED_CASES,
            None => 1,
        }
    }

    pub(super) fn pack(&self, Found { witnesses, elites }: Found) -> Vec<Test> {
        let room = self.cases_per_test();
        // Every niche gives its hardest input before any gives its second.
        let ranked = elites.iter().filter(|it| room > 1 || matches!(it.0, Niche::Answer(..)));
        let ranked =
            ranked.flat_map(|(_, inputs)| inputs.iter().rev().enumerate()).sorted_by_key(|it| it.0);
        let ranked = ranked
            .filter(|it| room > 1 || it.0 == 0)
            .map(|it| &**it.1)
            .unique_by(|it| &it.text)
            .collect_vec();
        let varied = if room == 1 {
            spread(ranked)
        } else {
            ranked.into_iter().take(VARIED_TESTS * room).collect()
        };
        let named = |name: &str, inputs: Vec<&GeneratedInput>| {
            let (tests, name) = (inputs.len().div_ceil(room), name.to_owned());
            // Neighbours are alike, so they go to different tests.
            let groups = (0..tests)
                .map(|first| inputs.iter().skip(first).step_by(tests).copied().collect_vec());
            groups
                .flat_map(|it| self.joined(&it))
                .map(|input| Test { name: name.clone(), input })
                .collect_vec()
        };
        named("tricky", witnesses.iter().collect())
            .into_iter()
            .chain(spread(named("varied", varied)))
            .collect()
    }

    /// As few inputs as hold all their cases within the bounds.
    fn joined(&self, inputs: &[&GeneratedInput]) -> Vec<GeneratedInput> {
        match inputs {
            [] => Vec::new(),
            [only] => vec![GeneratedInput::clone(only)],
            _ if let Some(whole) = self.as_one(inputs) => vec![whole],
            _ => {
                inputs.chunks(inputs.len().div_ceil(2)).flat_map(|half| self.joined(half)).collect()
            }
        }
    }

    fn as_one(&self, inputs: &[&GeneratedInput]) -> Option<GeneratedInput> {
        let whole = self.exact(&self.merged(inputs.iter().map(|it| &it.sketch))?).ok()?;
        let findings = inputs.iter().flat_map(|it| it.findings.iter().cloned()).collect_vec();
        (findings.len() == whole.puzzles.len()).then_some(GeneratedInput { findings, ..whole })
    }
}

/// A few at even intervals, the last among them.
fn spread<T>(items: Vec<T>) -> Vec<T> {
    let interval = items.len().div_ceil(VARIED_TESTS).max(1);
    items.into_iter().rev().step_by(interval).rev().collect()
}
