//! `linear`: moves that each advance some cells round a cycle of prime length.
//!
//! Such moves commute, so a plan is only how often each is made: a solution of linear equations.
//! The cheapest is found by going through the whole null space, while that is small.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::analysis::{Compiled, Grounded, Placement, Possible, Symbol, SymbolSet};

use super::modular::{self, Equations, MAX_PRIME, Solutions};
use super::solver::Setback;
use super::task::Exhausted;
use super::{Attempt, Task};

/// The largest board: the equations take a byte for each pair of cells.
const MAX_CELLS: usize = 20_000;
/// The most solutions that are compared, and the most once any plan will do and there is one.
const MAX_SOLUTIONS: u64 = 1 << 36;
const ENOUGH_SOLUTIONS: u64 = 1 << 16;

/// By how much a move advances each cell that it changes.
type Advance = Vec<(usize, u8)>;

/// The cycles that cells go round.
struct Dials {
    prime: u8,
    /// Each symbol's place on its cycle.
    places: Vec<u8>,
}

pub fn solve(compiled: &Compiled, task: &Task) -> Result<Attempt, Setback> {
    let possible = Possible::coarse(compiled);
    let dials = Dials::new(compiled, &possible)
        .ok_or("the moves do not turn cells round cycles of one prime length")?;
    if compiled.start.len() > MAX_CELLS {
        return Err("the board is too large for elimination".into());
    }
    let targets = targets(compiled, &possible)?;
    let moves = moves(compiled, &possible, &dials)?;
    if moves.len() * targets.len().max(moves.len()) > task.options.memory_limit {
        return Err(Exhausted::Memory.into());
    }
    let mut equations = Equations::new(dials.prime, targets.len(), moves.len());
    for (equation, &(index, target)) in targets.iter().enumerate() {
        equations.add(equation, moves.len(), dials.distance(compiled.start[index], target).into());
    }
    for (unknown, advance) in moves.keys().enumerate() {
        let rows = advance.iter().filter_map(|&(index, amount)| {
            Some((targets.binary_search_by_key(&index, |target| target.0).ok()?, amount))
        });
        rows.for_each(|(equation, amount)| equations.add(equation, unknown, amount.into()));
    }
    let Some(solutions) = equations.solve(task)? else {
        return Ok(Attempt::Impossible(format!(
            "the order of moves does not matter, and no numbers of them add up, modulo {}, to the goal",
            dials.prime
        )));
    };
    let costs = moves.values().map(|ways| compiled.stencil(ways[0]).cost).collect_vec();
    let choice = Choice::among(solutions, &costs, dials.prime, task)?;
    match choice.best {
        Some((_, counts)) => Ok(Attempt::plan(
            compiled,
            arrange(
                compiled,
                moves.values().zip(counts).sorted_by_key(|(ways, _)| ways[0].anchor),
            )?,
            choice.is_exhaustive,
        )),
        None if choice.is_exhaustive => Ok(Attempt::over_limit(choice.fewest, task)),
        None => Ok(Attempt::GaveUp("every plan that was tried is over the limit".into())),
    }
}

impl Dials {
    fn new(compiled: &Compiled, possible: &Possible) -> Option<Self> {
        let cycles = compiled
            .live
            .iter()
            .filter_map(|symbol| compiled.start.iter().position(|&own| own == symbol))
            .map(|index| possible.at(index));
        let cycles = cycles.filter(|cycle| cycle.len() > 1).unique().collect_vec();
        let length = cycles.iter().map(|cycle| cycle.len()).all_equal_value().ok()?;
        let prime = u8::try_from(length).ok().filter(|&length| {
            length <= MAX_PRIME && (2..length).all(|divisor| length % divisor != 0)
        })?;
        let mut places = vec![0; compiled.alphabet.len()];
        cycles.iter().tuple_combinations().all(|(a, b)| (*a & *b).is_empty()).then_some(())?;
        for cycle in cycles {
            let next = |symbol: &Symbol| {
                let mut writes = compiled.stencils.iter().flat_map(|stencil| stencil.writes());
                writes
                    .find(|touch| touch.changed().contains(*symbol))
                    .map(|touch| touch.map.apply(*symbol))
            };
            let round = std::iter::successors(cycle.first(), next).take(length + 1).collect_vec();
            (round.len() > length
                && round[0] == round[length]
                && round.iter().copied().collect::<SymbolSet>() == cycle)
                .then_some(())?;
            round
                .into_iter()
                .zip(0..prime)
                .for_each(|(symbol, place)| places[usize::from(symbol)] = place);
        }
        Some(Self { prime, places })
    }

    fn distance(&self, from: Symbol, to: Symbol) -> u8 {
        (self.places[usize::from(to)] + self.prime - self.places[usize::from(from)]) % self.prime
    }
}

/// The symbol that the goal asks of each cell that it does not leave free.
fn targets(compiled: &Compiled, possible: &Possible) -> Result<Vec<(usize, Symbol)>, &'static str> {
    let permitted = |index| compiled.goal.permitted(index, possible.at(index));
    let bound = (0..compiled.start.len()).filter(|&index| permitted(index) != possible.at(index));
    let targets: Option<Vec<_>> =
        bound.map(|index| Some((index, permitted(index).only()?))).collect();
    targets
        .filter(|targets| !targets.is_empty())
        .ok_or("the goal does not ask one tile of each cell that it cares about")
}

/// For each distinct advance, the placements that make it. One of them must always apply.
fn moves(
    compiled: &Compiled,
    possible: &Possible,
    dials: &Dials,
) -> Result<BTreeMap<Advance, Vec<Placement>>, &'static str> {
    let mut moves = BTreeMap::<Advance, Vec<Placement>>::new();
    for placement in compiled.placements(possible) {
        let amount = |touch: Grounded| {
            touch
                .before
                .iter()
                .map(|symbol| dials.distance(symbol, touch.map.apply(symbol)))
                .all_equal_value()
                .map(|amount| (touch.index, amount))
        };
        let touches = compiled.grounded(placement, possible);
        if touches.clone().filter(|touch| touch.is_test).count() > 1 {
            return Err("some move depends on what several cells hold");
        }
        let advance: Vec<_> = touches
            .map(amount)
            .try_collect()
            .map_err(|_| "what some move does depends on what it finds")?;
        let advance = advance.into_iter().filter(|&(_, amount)| amount != 0).sorted().collect_vec();
        if !advance.is_empty() {
            moves.entry(advance).or_default().push(placement);
        }
    }
    for ways in moves.values_mut() {
        let cheapest = ways.iter().map(|&way| compiled.stencil(way).cost).min();
        ways.retain(|&way| Some(compiled.stencil(way).cost) == cheapest);
        let tests = ways
            .iter()
            .map(|&way| compiled.grounded(way, possible).find(|touch| touch.is_test))
            .collect::<Option<Vec<_>>>();
        let covers = |tests: &[Grounded], index| {
            tests
                .iter()
                .filter(|test| test.index == index)
                .fold(possible.at(index), |left, test| left - test.before)
                .is_empty()
        };
        if tests.is_some_and(|tests| !tests.iter().any(|test| covers(&tests, test.index))) {
            return Err("some move can be made only at certain times, so order matters");
        }
    }
    Ok(moves)
}

/// The best of the solutions that have been compared.
struct Choice {
    /// The cheapest within the limit: its cost and length, and how often it makes each move.
    best: Option<((u64, u64), Vec<u8>)>,
    fewest: u64,
    is_exhaustive: bool,
}

impl Choice {
    /// Steps through the null space in a Gray code: each solution is the last plus one vector.
    fn among(
        solutions: Solutions,
        costs: &[u64],
        prime: u8,
        task: &Task,
    ) -> Result<Self, Exhausted> {
        let Solutions { particular: mut counts, null_space } = solutions;
        let dimensions = null_space.len().min(MAX_SOLUTIONS.ilog(prime.into()) as usize);
        if task.wants_cheapest() && dimensions < null_space.len() {
            return Ok(Self { best: Some(((0, 0), counts)), fewest: 0, is_exhaustive: false });
        }
        let mut choice =
            Self { best: None, fewest: u64::MAX, is_exhaustive: dimensions == null_space.len() };
        let (mut digits, uniform) = (vec![0; dimensions], costs.iter().all_equal_value().ok());
        for step in 0u64.. {
            let length = sum(&counts);
            let cost = uniform.map_or_else(
                || counts.iter().zip(costs).map(|(&count, cost)| u64::from(count) * cost).sum(),
                |cost| cost * length,
            );
            choice.fewest = choice.fewest.min(length);
            if length <= task.limit()
                && choice.best.as_ref().is_none_or(|(best, _)| (cost, length) < *best)
            {
                choice.best = Some(((cost, length), counts.clone()));
            }
            let Some(digit) = digits.iter().position(|&digit| digit + 1 < prime) else { break };
            if step % 4096 == 0 {
                task.tick(4096)?;
            }
            if step > ENOUGH_SOLUTIONS && choice.best.is_some() && !task.wants_cheapest() {
                return Ok(Self { is_exhaustive: false, ..choice });
            }
            digits[..digit].fill(0);
            digits[digit] += 1;
            modular::add(&mut counts, &null_space[digit], prime);
        }
        Ok(choice)
    }
}

/// Narrow sums vectorise best.
fn sum(counts: &[u8]) -> u64 {
    counts
        .chunks(512)
        .map(|chunk| u64::from(chunk.iter().map(|&count| u16::from(count)).sum::<u16>()))
        .sum()
}

/// Makes each move so many times, by whichever of its placements applies at that moment.
fn arrange<'m>(
    compiled: &Compiled,
    counts: impl Iterator<Item = (&'m Vec<Placement>, u8)>,
) -> Result<Vec<Placement>, &'static str> {
    let (mut board, mut plan, mut edits) = (compiled.start.clone(), Vec::new(), Vec::new());
    for ways in counts.flat_map(|(ways, count)| std::iter::repeat_n(ways, count.into())) {
        let way = *ways
            .iter()
            .find(|&&way| compiled.applies(way, &board))
            .ok_or("a move cannot be made")?;
        compiled.edits(way, &board, &mut edits);
        edits.drain(..).for_each(|edit| board[edit.index as usize] = edit.new);
        plan.push(way);
    }
    Ok(plan)
}
