//! The usual kinds of test.

use itertools::Itertools;

use crate::generate::bounds::{End, FAR, Role, Variable};
use crate::generate::compose::{Shape, Style};
use crate::generate::search::{BUDGET, Candidate, Climber, Demands};
use crate::generate::{GeneratedInput, Generator, Order, Rng, Scale, Worker};
use crate::solve::side_by_side;

use super::{Brief, Suite, Test};

/// How far the sizes of each small test may lie above the least.
const SMALL: [i64; 3] = [1, 3, 8];
/// The steps for a test that there may be none of, such as an impossible one.
const TRIAL_BUDGET: u64 = BUDGET / 32;
/// A test at a bound or of full size is the hardest of so many candidates, or of as many as those steps allow.
const BEST_OF: usize = 100;
/// The steps for solving one large case: a second or two.
const LARGE_ALLOWANCE: u64 = 250_000_000;
/// The solvers reach a size if they answer at least half of so many inputs of that size.
const PROBES: usize = 4;

/// One test, as the orders for it from the most wanted to the least.
struct Kind {
    name: String,
    /// What the report calls it if it is missing. Tests with one label stand in for each other.
    label: String,
    orders: Vec<Order>,
}

impl Kind {
    fn new(name: &str, orders: Vec<Order>) -> Self {
        Self { name: name.into(), label: name.into(), orders }
    }
}

impl Generator<'_> {
    pub(super) fn usual_tests(&self, brief: &mut Brief, rng: &mut Rng) -> Suite {
        (brief.progress)("how large an input can be answered");
        let full = self.full_side(rng);
        let reach = self.reach(full, rng);
        let mut suite = Suite { is_beyond_solvers: reach < full, ..Suite::default() };
        let (kinds, mut covered) = (self.kinds(brief, full, reach), Vec::new());
        for (place, Kind { name, label, orders }) in kinds.iter().enumerate() {
            let mut is_covered = false;
            let found = orders.iter().find_map(|order| {
                let report = |_: &_| {
                    (brief.progress)(&format!("test {} of {}, {name}", place + 1, kinds.len()))
                };
                report(&suite.failure);
                let found =
                    self.find(order, rng, &report).map_err(|status| suite.failure = status).ok();
                let found = found.filter(|it| !self.is_cancelled() && !is_trivial(order, it))?;
                is_covered = !brief.taken.insert(found.text.clone());
                (!is_covered).then_some(found)
            });
            covered.extend((found.is_some() || is_covered).then_some(label));
            suite.tests.extend(found.map(|input| Test { name: name.clone(), input }));
        }
        suite.missing = kinds
            .iter()
            .map(|it| &it.label)
            .unique()
            .filter(|it| !covered.contains(it))
            .cloned()
            .collect();
        let large = suite.tests.iter().filter(|it| it.name.starts_with("large"));
        let mut findings = large.flat_map(|it| &it.input.findings).peekable();
        if findings.peek().is_some() && findings.all(|it| it.is_solvable == Some(false)) {
            suite.missing.push("large with a plan".into());
        }
        suite
    }

    /// The side of the largest board. Under a bound on the area, it is that of a square and not of a strip.
    fn full_side(&self, rng: &mut Rng) -> i64 {
        let mut sides = |most| {
            let made =
                self.compose(&Default::default(), Style::of(Scale::Largest { most }), rng).ok()?;
            made.puzzles
                .first()
                .map(|it| (it.geometry().area() as i64, i64::from(it.rows().max(it.cols()))))
        };
        let Some((area, _)) = sides(FAR) else { return FAR };
        match sides(area.isqrt()) {
            Some((square, _))
                if 10 * square >= 9 * area
                    && sides(FAR).is_some_and(|it| it.1 > 2 * area.isqrt()) =>
            {
                area.isqrt()
            }
            _ => FAR,
        }
    }

    /// The largest side at which the solvers answer inputs that are dealt as usual.
    fn reach(&self, full: i64, rng: &mut Rng) -> i64 {
        let (mut most, order) =
            (full, Order { needs_answer: true, is_solvable: None, ..self.order() });
        while order.scale == Scale::Full && !self.is_cancelled() {
            let probe = Order {
                scale: Scale::Largest { most },
                allowance: LARGE_ALLOWANCE,
                ..order.clone()
            };
            let (decided, side) = self.probe(&probe, rng);
            let next = side.min(most) * 2 / 3;
            // A board whose size is fixed stays as it is.
            if 2 * decided >= PROBES || next == 0 || side > most {
                return if side > most { 0 } else { most };
            }
            most = next;
        }
        most
    }

    /// How many of a few inputs the solvers answer, and their longest side.
    fn probe(&self, order: &Order, rng: &mut Rng) -> (usize, i64) {
        let workers = [(); PROBES].map(|()| Worker::new(self, rng.fork()));
        let demands = Demands::new(&workers[0], order);
        let deal = |worker| Climber::new(worker, order, &demands).restart(None, false).ok();
        let dealt = side_by_side(workers, self.options.threads, deal, |_| false);
        let sides =
            dealt.iter().flatten().flat_map(|it| &it.puzzles).map(|it| it.rows().max(it.cols()));
        // One that could not even be dealt says nothing against the solvers.
        let is_answered = |it: &&Option<Candidate>| {
            it.as_ref().is_none_or(|it| it.findings.iter().all(|it| !it.is_out_of_steps))
        };
        (dealt.iter().filter(is_answered).count(), sides.max().unwrap_or(0).into())
    }

    fn kinds(&self, brief: &Brief, full: i64, reach: i64) -> Vec<Kind> {
        let is_free = self.is_verdict_free();
        let plain = Order {
            needs_answer: true,
            effort: brief.usual.effort,
            is_varied: !self.is_planted(),
            budget: if is_free { TRIAL_BUDGET } else { BUDGET / 2 },
            ..self.order()
        };
        let is_sized = plain.scale == Scale::Full;
        let kind = |name: &str, order: Order, verdicts: &[Option<bool>]| {
            let scale = if is_sized || matches!(order.scale, Scale::Extreme { .. }) {
                order.scale
            } else {
                plain.scale
            };
            let verdicts = if is_free { verdicts } else { &[None] };
            let orders =
                verdicts.iter().map(|&is_solvable| Order { scale, is_solvable, ..order.clone() });
            Kind::new(name, orders.collect())
        };
        let brief_climb =
            if is_free { plain.effort.into_iter().chain([BEST_OF]).min() } else { plain.effort };
        let at = |scale| Order { scale, ..plain.clone() };
        let large = |scale, shape, is_beyond: bool| match is_beyond {
            true => Order { needs_answer: false, is_varied: false, shape, ..at(scale) },
            false => Order {
                effort: brief_climb,
                is_hardest: is_free,
                is_varied: false,
                allowance: LARGE_ALLOWANCE,
                shape,
                ..at(scale)
            },
        };
        let (any, impossible, unknown) =
            (&[Some(true), Some(false)][..], &[Some(false)][..], &[None][..]);
        let (largest, is_beyond) = (Scale::Largest { most: reach }, reach < full);
        let mut kinds =
            Vec::from_iter(is_sized.then(|| kind("smallest", at(Scale::Least), unknown)));
        kinds.extend(SMALL.map(|most| kind("small", at(Scale::Small { most }), any)));
        for (variable, end) in self.bounds.stated().filter(|_| plain.scale != Scale::Same) {
            let is_size =
                !matches!(variable, Variable::Input(it) if self.bounds.roles[it] != Role::Size);
            let is_beyond = is_beyond && (is_size || brief.has_solution);
            let most = if is_beyond || is_size { FAR } else { reach };
            let (name, scale) = (self.name(variable), Scale::Extreme { variable, end, most });
            kinds.push(match end {
                End::Low => kind(
                    &format!("min-{name}"),
                    Order { is_hardest: is_free, effort: brief_climb, ..at(scale) },
                    any,
                ),
                End::High if is_beyond && !brief.has_solution => {
                    Kind::new(&format!("max-{name}"), Vec::new())
                }
                End::High => {
                    let order = large(scale, None, is_beyond);
                    let easy = Order { is_hardest: false, effort: plain.effort, ..order.clone() };
                    // So many cases cannot all be given one verdict.
                    let is_mixed = is_beyond || self.bounds.is_total(variable);
                    let name = format!("max-{name}");
                    let hard = kind(&name, order, any).orders.into_iter().filter(|_| !is_mixed);
                    Kind::new(&name, hard.chain(kind(&name, easy, unknown).orders).collect())
                }
            });
        }
        let shapes =
            [Shape::Empty, Shape::Crowded].into_iter().chain(Shape::WINDING).filter(|_| is_sized);
        for shape in [None; 2].into_iter().chain(shapes.map(Some)) {
            let name = shape.map_or("large".into(), |it| format!("large-{}", it.name()));
            kinds.push(kind(&name, large(largest, shape, false), any));
            if is_beyond && brief.has_solution {
                kinds.push(kind(
                    &name.replace("large", "full"),
                    large(Scale::Largest { most: full }, shape, true),
                    unknown,
                ));
            }
        }
        if is_free && (!self.model.goals.is_empty() || self.model.is_game()) {
            let name = if self.model.is_game() && self.model.asked.is_none() {
                "not-won"
            } else {
                "impossible"
            };
            let sized = |size, order| Kind {
                label: if is_sized { format!("{size} {name}") } else { name.into() },
                ..kind(name, order, impossible)
            };
            kinds.push(sized("small", at(Scale::Small { most: SMALL[1] })));
            kinds.extend(
                [None, Some(Shape::Barrier)].map(|it| sized("large", large(largest, it, false))),
            );
        }
        let (count, budget) = if brief.usual.is_hardest { (3, BUDGET) } else { (1, BUDGET / 8) };
        let hardest =
            Order { is_patient: brief.usual.is_patient, budget, is_varied: false, ..plain.clone() }
                .hardest();
        let at_full = is_sized.then(|| Order {
            scale: largest,
            needs_length: self.wants_best(),
            allowance: LARGE_ALLOWANCE,
            ..hardest.clone()
        });
        kinds
            .extend((0..count).map(|_| {
                Kind::new("hardest", at_full.iter().chain([&hardest]).cloned().collect())
            }));
        kinds
    }

    pub(super) fn wants_best(&self) -> bool {
        self.options.optimal || self.model.ranking.is_asked()
    }
}

/// Whether the hardest that was found is won at the start.
fn is_trivial(order: &Order, input: &GeneratedInput) -> bool {
    let is_large = !matches!(order.scale, Scale::Extreme { end: End::Low, .. });
    order.is_hardest
        && is_large
        && input.findings.iter().all(|found| {
            found
                .plan
                .as_ref()
                .is_some_and(|it| it.length == 0 && (it.outcome.is_none() || found.positions <= 1))
        })
}
